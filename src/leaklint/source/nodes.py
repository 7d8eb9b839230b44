"""The parts of a piece of code, and the variables that it names."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache

import libcst as cst

_LAYOUT = ("whitespace", "lpar", "rpar", "comma", "leading", "trailing", "lines", "header")
# `x.name` and `f(name=1)` mention no variable.
_NOT_VARIABLES = ("attr", "keyword", "footer")
# `isinstance` is slow on LibCST's abstract classes.
_NODES = frozenset(
    e for e in vars(cst).values() if isinstance(e, type) and issubclass(e, cst.CSTNode)
)


@cache
def _code_fields(kind: type[cst.CSTNode]) -> tuple[str, ...]:
    names = (field.name for field in fields(kind))
    return tuple(name for name in names if not name.startswith(_LAYOUT + _NOT_VARIABLES))


def children(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for name in _code_fields(type(node)):
        value = getattr(node, name)
        for each in value if type(value) in (list, tuple) else (value,):
            if type(each) in _NODES:
                yield each


def walk(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(list(children(node)))


def statements_in(block: Iterable[cst.CSTNode]) -> list[cst.CSTNode]:
    """The statements of a block, with each line taken apart."""
    lines = (each.body if isinstance(each, cst.SimpleStatementLine) else [each] for each in block)
    return [statement for line in lines for statement in line]


def name_of(node: cst.BaseExpression) -> str:
    """The last name of `a`, `a.b` or `a.b(...)`. Empty for any other expression."""
    if type(node) is cst.Call:
        node = node.func
    if type(node) is cst.Attribute:
        node = node.attr
    return node.value if type(node) is cst.Name else ""


def targets(node: cst.CSTNode) -> list[cst.BaseExpression]:
    """What a statement or a clause assigns to, with tuples taken apart."""
    if isinstance(node, cst.Tuple | cst.List):
        return [each for element in node.elements for each in targets(element.value)]
    if isinstance(node, cst.Assign):
        return [each for target in node.targets for each in targets(target.target)]
    if isinstance(node, cst.With):
        return [each for item in node.items if item.asname for each in targets(item.asname.name)]
    if isinstance(node, cst.AnnAssign | cst.AugAssign | cst.For | cst.CompFor | cst.Del):
        return targets(node.target)
    return [node] if isinstance(node, cst.Name | cst.Attribute | cst.Subscript) else []


def assigned(node: cst.CSTNode) -> set[str]:
    return {each.value for each in targets(node) if isinstance(each, cst.Name)}


def free_names(node: cst.CSTNode) -> set[str]:
    """The variables that code mentions, less those that are local to its functions."""
    if isinstance(node, cst.Name):
        return {node.value}
    if not isinstance(node, cst.FunctionDef | cst.Lambda):
        names = set().union(*map(free_names, children(node)))
        clause = getattr(node, "for_in", None)
        return names - (assigned(clause) - free_names(clause.iter)) if clause else names
    parameters = [each for each in children(node.params) if isinstance(each, cst.Param)]
    inside = list(_in_own_scope(node.body))
    declared = [each for each in inside if isinstance(each, cst.Global | cst.Nonlocal)]
    local = {each.name.value for each in parameters}.union(*map(assigned, inside))
    defaults = (free_names(each.default) for each in parameters if each.default)
    return (free_names(node.body) - local).union(*defaults, *map(free_names, declared))


def _in_own_scope(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for each in children(node):
        if not isinstance(each, cst.FunctionDef | cst.ClassDef | cst.BaseExpression):
            yield each
            yield from _in_own_scope(each)


def shape(node: cst.CSTNode) -> list[str]:
    """What two pieces of code share if they differ only in layout and quotes."""
    tokens = []
    for each in walk(node):
        text = each.raw_value if isinstance(each, cst.SimpleString) else getattr(each, "value", "")
        label = getattr(each, "attr", None) or getattr(each, "keyword", None)
        tokens += [type(each).__name__, label.value if label else ""]
        tokens.append(text if isinstance(text, str) else "")
    return tokens
