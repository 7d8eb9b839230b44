"""Small questions about LibCST expressions."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from functools import cache

import libcst as cst

_LAYOUT = ("whitespace", "lpar", "rpar", "comma", "leading", "trailing", "lines", "header")
_OWN_SCOPES = (cst.Lambda, cst.ListComp, cst.SetComp, cst.DictComp, cst.GeneratorExp)


@cache
def _code_fields(kind: type[cst.CSTNode]) -> tuple[str, ...]:
    """`x.name` and `f(name=1)` mention no variable, so those fields are left out with layout."""
    return tuple(
        field.name
        for field in fields(kind)
        if not field.name.startswith(_LAYOUT) and field.name not in ("attr", "keyword", "footer")
    )


def children(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for name in _code_fields(type(node)):
        value = getattr(node, name)
        for each in value if isinstance(value, list | tuple) else (value,):
            if isinstance(each, cst.CSTNode):
                yield each


def walk(*roots: cst.CSTNode) -> Iterator[cst.CSTNode]:
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(list(children(node)))


def variables(*roots: cst.CSTNode) -> set[str]:
    return {node.value for node in walk(*roots) if isinstance(node, cst.Name)}


def has_own_scope(node: cst.CSTNode) -> bool:
    return isinstance(node, _OWN_SCOPES)


def name_of(node: cst.CSTNode | None) -> str | None:
    return node.value if isinstance(node, cst.Name) else None


def callee(node: cst.CSTNode | None) -> str | None:
    """The last name of what a call calls."""
    if not isinstance(node, cst.Call):
        return None
    return node.func.attr.value if isinstance(node.func, cst.Attribute) else name_of(node.func)


def receiver(node: cst.CSTNode | None) -> cst.BaseExpression | None:
    """What a method is called on."""
    if isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
        return node.func.value
    return None


def chain(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """`a.b().c[0]` as `a`, `a.b()`, `a.b().c`, `a.b().c[0]`."""
    links = [node]
    while (
        inner := node.value if isinstance(node, cst.Attribute | cst.Subscript) else receiver(node)
    ):
        links.append(node := inner)
    return links[::-1]


def root_name(node: cst.BaseExpression) -> str | None:
    return name_of(chain(node)[0])


def positional(call: cst.Call) -> list[cst.BaseExpression]:
    return [each.value for each in call.args if not each.keyword and not each.star]


def keyword(call: cst.Call, name: str) -> cst.Arg | None:
    return next((each for each in call.args if name_of(each.keyword) == name), None)


def argument(call: cst.Call, position: int | None, *names: str) -> cst.BaseExpression | None:
    given = positional(call)
    if position is not None and position < len(given):
        return given[position]
    return next((each.value for each in call.args if name_of(each.keyword) in names), None)


def is_starred(call: cst.Call) -> bool:
    return any(each.star for each in call.args)


def string_of(node: cst.CSTNode | None) -> str | None:
    return node.raw_value if isinstance(node, cst.SimpleString) else None


def strings_of(node: cst.CSTNode | None) -> frozenset[str] | None:
    """The names in `"a"` or `["a", "b"]`."""
    items = [each.value for each in node.elements] if isinstance(node, cst.List) else [node]
    found = [text for item in items if (text := string_of(item)) is not None]
    return frozenset(found) if len(found) == len(items) else None


def index_of(node: cst.Subscript, axis: int = 0) -> cst.BaseExpression | None:
    part = node.slice[axis].slice if axis < len(node.slice) else None
    return part.value if isinstance(part, cst.Index) else None


def attribute_of(node: cst.CSTNode | None) -> str | None:
    return node.attr.value if isinstance(node, cst.Attribute) else None


def elements_of(node: cst.CSTNode | None) -> list[cst.BaseExpression]:
    return [each.value for each in node.elements] if isinstance(node, cst.List | cst.Tuple) else []


def is_atom(node: cst.BaseExpression) -> bool:
    """Whether `.name` or `[index]` may follow the expression's text without parentheses."""
    return isinstance(node, cst.Name | cst.Attribute | cst.Subscript | cst.Call | cst.List)


def shape(node: cst.CSTNode, renamed: Mapping[str, str] | None = None) -> tuple[str, ...]:
    """What two expressions share if they differ only in layout, quotes and renamed variables."""
    tokens = []
    for each in walk(node):
        if isinstance(each, cst.Name):
            tokens.append((renamed or {}).get(each.value, each.value))
        elif isinstance(each, cst.SimpleString):
            tokens.append(repr(each.raw_value))
        elif isinstance(each, cst.Integer | cst.Float | cst.FormattedStringText):
            tokens.append(each.value)
        elif isinstance(each, cst.Arg):
            tokens.append(f"{name_of(each.keyword)}=")
        else:
            tokens.append(attribute_of(each) or type(each).__name__)
    return tuple(tokens)
