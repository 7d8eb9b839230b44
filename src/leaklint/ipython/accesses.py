"""Which variables a statement reads, binds and changes in place."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

FIT = "fit"
_FITTING = frozenset({"fit", "fit_transform", "fit_predict", "fit_resample", "adapt"})
_CHANGING = frozenset(
    "add append clear compile extend insert load_state_dict load_weights partial_fit pop remove "
    "set_params setdefault sort update".split()
)
_SAVING = ("to_", "save", "dump", "write", "open")
_LOADING = ("read", "load", "scan", "open")
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Change(NamedTuple):
    name: str
    # What is replaced, such as one column or the fitted state. None if the change adds up.
    part: str | None


@dataclass
class Access:
    # The names whose values come from before the statement.
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[Change] = field(default_factory=set)
    deletes: set[str] = field(default_factory=set)
    # For `both = [train, test]`: a change through `both` reaches `train` and `test`.
    aliases: dict[str, set[str]] = field(default_factory=dict)
    # The code of each argument that may name a file.
    saves: set[str] = field(default_factory=set)
    loads: set[str] = field(default_factory=set)
    # Each call of a plain name, with the variables that it is given, by position or keyword.
    calls: list[tuple[str, dict[int | str, str]]] = field(default_factory=list)
    functions: dict[str, "Function"] = field(default_factory=dict)


class Function(NamedTuple):
    """What a function, or the methods of a class, do when called."""

    parameters: tuple[str, ...]
    reads: frozenset[str]
    # To its parameters and to globals.
    changes: frozenset[Change]


def access_of(statements: Iterable[ast.AST]) -> Access:
    reader = _Reader()
    reader.visit_all(statements)
    return reader.access


class _Reader(ast.NodeVisitor):
    """Visits in the order of evaluation, so that a name that is bound first is not a read."""

    def __init__(self) -> None:
        self.access = Access()
        self.globals: set[str] = set()

    def visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node is not None:
                self.visit(node)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self._read([node.id])
        elif isinstance(node.ctx, ast.Store):
            self.access.binds.add(node.id)
        else:
            self.access.deletes.add(node.id)

    def visit_alias(self, node: ast.alias) -> None:
        self.access.binds.add(node.asname or node.name.partition(".")[0])

    def visit_Global(self, node: ast.Global) -> None:
        self.globals.update(node.names)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit_all([node.value, *node.targets])
        for target in node.targets:
            if isinstance(target, ast.Name) and isinstance(node.value, ast.Lambda):
                self.access.functions[target.id] = _function(node.value)
            self._alias(target, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> None:
        if node.value:
            self.visit_Assign(ast.Assign([node.target], node.value, lineno=node.lineno))

    visit_NamedExpr = visit_AnnAssign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._read(name.id for name in ast.walk(node.target) if isinstance(name, ast.Name))
        self.visit_all([node.value, node.target])

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        self.visit_all([node.iter, node.target])
        self._alias(node.target, node.iter)
        self.visit_all([*node.body, *node.orelse])

    visit_AsyncFor = visit_For

    def visit_If(self, node: ast.If) -> None:
        self.visit(node.test)
        before = set(self.access.binds)
        self.visit_all(node.body)
        in_body, self.access.binds = self.access.binds, before
        self.visit_all(node.orelse)
        self.access.binds |= in_body

    def visit_Subscript(self, node: ast.Subscript | ast.Attribute) -> None:
        if isinstance(node.ctx, ast.Load):
            self.generic_visit(node)
        else:
            self._change(node, "")

    visit_Attribute = visit_Subscript

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        given: dict[int | str, ast.expr] = dict(enumerate(node.args))
        given.update((each.arg, each.value) for each in node.keywords if each.arg)
        if isinstance(node.func, ast.Name):
            verb = node.func.id
            names = {key: each.id for key, each in given.items() if isinstance(each, ast.Name)}
            self.access.calls.append((verb, names))
        elif isinstance(node.func, ast.Attribute):
            verb = node.func.attr
            if verb in _FITTING:
                self._change(node.func.value, FIT)
            elif verb in _CHANGING or "inplace" in given:
                self._change(node.func.value, None)
        else:
            return
        for verbs, files in ((_SAVING, self.access.saves), (_LOADING, self.access.loads)):
            if verb.startswith(verbs):
                files.update(map(ast.unparse, node.args))

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.visit_all([*node.decorator_list, *node.args.defaults, *node.args.kw_defaults])
        self.access.binds.add(node.name)
        self.access.functions[node.name] = _function(node)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        body = access_of(node.body)
        self.visit_all([*node.decorator_list, *node.bases])
        self._read(body.reads)
        self.access.binds.add(node.name)
        self.access.functions[node.name] = Function((), _reads_when_called(body), frozenset())

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._read(_function(node).reads)

    def visit_ListComp(self, node: _Comprehension) -> None:
        outside = set(self.access.binds)
        for loop in node.generators:
            self.visit_all([loop.iter, loop.target, *loop.ifs])
        self.visit_all([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self.access.binds = outside

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _read(self, names: Iterable[str]) -> None:
        self.access.reads.update(name for name in names if name not in self.access.binds)

    def _alias(self, target: ast.expr, value: ast.expr) -> None:
        held = {name for each in _held_names(value) for name in self._with_aliases(each)}
        if isinstance(target, ast.Name | ast.Tuple):
            self.access.aliases.update(dict.fromkeys(_held_names(target), held))

    def _with_aliases(self, name: str) -> set[str]:
        return {name, *self.access.aliases.get(name, ())}

    def _change(self, target: ast.expr, part: str | None) -> None:
        while isinstance(target, ast.Attribute | ast.Subscript):
            if isinstance(target, ast.Attribute):
                step = target.attr
            elif isinstance(target.slice, ast.Constant):
                step = repr(target.slice.value)
            else:
                self.visit(target.slice)
                step, part = "", None
            part = None if part is None else f"{step}.{part}"
            target = target.value
        if isinstance(target, ast.Name):
            self.access.changes.update(Change(name, part) for name in self._with_aliases(target.id))


def _function(node: _Function) -> Function:
    reader = _Reader()
    declared = node.args
    parameters = tuple(each.arg for each in (*declared.posonlyargs, *declared.args))
    parameters += tuple(each.arg for each in declared.kwonlyargs)
    reader.visit_all(node.body if isinstance(node.body, list) else [node.body])
    body = reader.access
    own = body.binds - reader.globals
    changes = {each for each in body.changes if each.name in parameters or each.name not in own}
    changes.update(Change(name, "") for name in body.binds & reader.globals)
    reads = (_reads_when_called(body) - own).difference(parameters)
    return Function(parameters, reads, frozenset(changes))


def _reads_when_called(body: Access) -> frozenset[str]:
    return frozenset(body.reads).union(*(inner.reads for inner in body.functions.values()))


def _held_names(value: ast.expr) -> Iterator[str]:
    """The variables whose very objects a value holds."""
    match value:
        case ast.Name(id=name):
            yield name
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(values=items):
            for item in items:
                yield from _held_names(item)
        case ast.Call(func=ast.Attribute(value=holder, attr="items" | "values")):
            yield from _held_names(holder)
        case ast.Call(func=ast.Name(id="enumerate" | "zip"), args=items):
            yield from _held_names(ast.Tuple(items))
