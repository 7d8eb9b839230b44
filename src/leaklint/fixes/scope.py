"""The statements of one module or function, in order, and the variables that each one changes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import libcst as cst

from leaklint.core.spans import Span
from leaklint.fixes import syntax
from leaklint.source.statements import Statement

_MUTATORS = frozenset("append extend insert pop remove sort update clear reverse resize".split())
_SHUFFLERS = frozenset({"shuffle"})
_DEFINITIONS = (cst.FunctionDef, cst.ClassDef)


class Write(NamedTuple):
    """A change to a variable. `target` is the bare name only if the variable is bound anew."""

    name: str
    target: cst.BaseExpression
    in_place: bool


@dataclass(eq=False)
class Unit:
    """A simple statement, the header of a compound one, or a whole definition."""

    statement: Statement
    node: cst.CSTNode
    parts: Sequence[cst.CSTNode]
    # The headers of the blocks around it, outermost first.
    within: tuple["Unit", ...]
    position: int

    @cached_property
    def parents(self) -> dict[cst.CSTNode, cst.CSTNode]:
        parents = dict.fromkeys((part for part in self.parts if part is not self.node), self.node)
        for node in syntax.walk(*self.parts):
            parents.update(dict.fromkeys(syntax.children(node), node))
        return parents

    @cached_property
    def variables(self) -> set[str]:
        return {node.value for node in self.parents if isinstance(node, cst.Name)}

    @cached_property
    def calls(self) -> list[cst.Call]:
        return [node for node in self.parents if isinstance(node, cst.Call)]

    @cached_property
    def writes(self) -> list[Write]:
        node = self.node
        if isinstance(node, _DEFINITIONS):
            return [Write(node.name.value, node.name, in_place=False)]
        found = [
            (target, isinstance(node, cst.AugAssign) or not isinstance(target, cst.Name))
            for each in (node, *self.parents)
            for whole in _targets(each)
            for target in _unpacked(whole)
        ]
        found += [(target, True) for call in self.calls if (target := self._mutated(call))]
        return [Write(name, *each) for each in found if (name := syntax.root_name(each[0]))]

    @property
    def span(self) -> Span:
        return self.statement.span(self.node)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITIONS)

    @property
    def loops(self) -> tuple["Unit", ...]:
        return tuple(each for each in self.within if isinstance(each.node, cst.For | cst.While))

    @property
    def target(self) -> cst.BaseExpression | None:
        """The left side of a plain assignment."""
        node = self.node
        plain = isinstance(node, cst.Assign) and len(node.targets) == 1
        return node.targets[0].target if isinstance(node, cst.Assign) and plain else None

    @property
    def value(self) -> cst.BaseExpression | None:
        return self.node.value if isinstance(self.node, cst.Assign | cst.Expr) else None

    def code(self, node: cst.CSTNode) -> str:
        return self.statement.code(node)

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node in self.parents:
            yield (node := self.parents[node])

    def outermost_apart_from(self, other: "Unit") -> "Unit":
        """This statement, or the largest block around it that does not also hold `other`."""
        return next((each for each in self.within if each not in other.within), self)

    def mentions(self, name: str) -> list[cst.Name]:
        return [node for node in self.parents if isinstance(node, cst.Name) and node.value == name]

    def reads(self, name: str) -> list[cst.Name]:
        bound = [write.target for write in self.writes if not write.in_place]
        return [node for node in self.mentions(name) if node not in bound]

    def binds(self, name: str) -> bool:
        return any(write.name == name and not write.in_place for write in self.writes)

    def always_precedes(self, other: "Unit") -> bool:
        blocks = [each for each in self.within if not isinstance(each.node, cst.With)]
        return self.position < other.position and all(each in other.within for each in blocks)

    @cached_property
    def altered_inside(self) -> set[str]:
        """For a definition, the variables whose objects its body changes in place."""
        targets = [leaf for n in self.parents for whole in _targets(n) for leaf in _unpacked(whole)]
        altered = [each for each in targets if not isinstance(each, cst.Name)]
        altered += [call for call in self.calls if syntax.keyword(call, "inplace")]
        return {name for each in altered if (name := syntax.root_name(each))}

    def _mutated(self, call: cst.Call) -> cst.BaseExpression | None:
        name = syntax.callee(call)
        in_place = syntax.argument(call, None, "inplace")
        if in_place is not None and syntax.name_of(in_place) != "False":
            return syntax.receiver(call)
        if name in _SHUFFLERS and call is self.value and isinstance(self.node, cst.Expr):
            return syntax.argument(call, 0)
        unused = call is self.value and isinstance(self.node, cst.Expr)
        return syntax.receiver(call) if name == "pop" or (name in _MUTATORS and unused) else None


def _targets(node: cst.CSTNode) -> list[cst.BaseExpression]:
    if isinstance(node, cst.AssignTarget | cst.AugAssign | cst.AnnAssign | cst.NamedExpr):
        return [node.target]
    if isinstance(node, cst.For | cst.Del):
        return [node.target]
    if isinstance(node, cst.ImportAlias) and not node.asname:
        return [syntax.chain(node.name)[0]]
    return [node.name] if isinstance(node, cst.AsName) else []


def _unpacked(target: cst.BaseExpression) -> list[cst.BaseExpression]:
    return [leaf for each in syntax.elements_of(target) for leaf in _unpacked(each)] or [target]


class Scope:
    def __init__(
        self,
        body: Sequence[tuple[Statement, cst.CSTNode]],
        outer: "Scope | None" = None,
        function: cst.FunctionDef | None = None,
    ) -> None:
        self.outer = outer
        self.name = function.name.value if function else None
        self.parameters = syntax.variables(function.params) if function else set()
        self.units: list[Unit] = []
        for statement, node in body:
            self._add(statement, node, ())
        self._by_statement: dict[Statement, list[Unit]] = defaultdict(list)
        for unit in self.units:
            self._by_statement[unit.statement].append(unit)
        self._by_word: dict[str, list[Statement]] = defaultdict(list)
        for statement in self._by_statement:
            for word in statement.names:
                self._by_word[word].append(statement)
        self._mentioning: dict[str, list[Unit]] = {}
        self._changing: dict[str, list[Unit]] = {}
        self._binding: dict[str, list[Unit]] = {}
        self._inner: dict[tuple[Statement, cst.FunctionDef], Scope] = {}

    @property
    def module(self) -> "Scope":
        return self.outer.module if self.outer else self

    def locate(self, statement: Statement, node: cst.CSTNode) -> "tuple[Scope, Unit] | None":
        """The innermost scope and statement that hold a node."""
        for unit in self._by_statement.get(statement, ()):
            if node not in unit.parents:
                continue
            around = [each for each in unit.ancestors(node) if isinstance(each, cst.FunctionDef)]
            if not around:
                return None if unit.is_definition else (self, unit)
            return self.inner(statement, around[-1]).locate(statement, node)
        return None

    def inner(self, statement: Statement, function: cst.FunctionDef) -> "Scope":
        if (key := (statement, function)) not in self._inner:
            self._inner[key] = Scope([(statement, function.body)], self, function)
        return self._inner[key]

    def defines(self, name: str) -> bool:
        return any(each.is_definition for each in self.changes(name))

    def unit_of(self, statement: Statement, node: cst.CSTNode) -> Unit | None:
        found = self.locate(statement, node)
        return found[1] if found and found[0] is self else None

    def has_word(self, word: str) -> bool:
        return word in self.module._by_word

    def uses_word(self, word: str, after: Unit) -> bool:
        """Whether a word occurs, other than in an import, in code that may run after `after`."""
        return any(
            self.outer or after.loops or each.is_definition or each.position >= after.position
            for each in self.module.with_word(word)
            if not isinstance(each.node, cst.Import | cst.ImportFrom)
        )

    def with_word(self, word: str) -> list[Unit]:
        return [unit for each in self._by_word.get(word, ()) for unit in self._by_statement[each]]

    def mentioning(self, name: str) -> list[Unit]:
        if name not in self._mentioning:
            self._mentioning[name] = [u for u in self.with_word(name) if name in u.variables]
        return self._mentioning[name]

    def changes(self, name: str, start: int = 0, end: int | None = None) -> list[Unit]:
        """The statements from position `start` up to `end` that bind or alter a variable."""
        if name not in self._changing:
            self._changing[name] = [
                unit
                for unit in self.mentioning(name)
                if any(write.name == name for write in unit.writes)
            ]
        units = self._changing[name]
        first, last = (
            bisect_left(units, bound, key=lambda unit: unit.position)
            for bound in (start, len(self.units) if end is None else end)
        )
        return units[first:last]

    def bindings(self, name: str) -> list[Unit]:
        if name not in self._binding:
            self._binding[name] = [unit for unit in self.changes(name) if unit.binds(name)]
        return self._binding[name]

    def binding(self, name: str, at: Unit) -> Unit | None:
        """The one statement that gives a variable the object that it names at `at`."""
        bindings = self.bindings(name)
        end = bisect_left(bindings, at.position, key=lambda unit: unit.position)
        last = bindings[end - 1] if end else None
        if last is None or not last.always_precedes(at):
            return None
        loops = [loop for loop in at.loops if loop not in last.within and loop is not last]
        return None if loops and any(loops[0] in each.within for each in bindings[end:]) else last

    def definition(self, node: cst.BaseExpression, at: Unit) -> tuple[cst.BaseExpression, Unit]:
        """What a variable was assigned, and where. Any other expression stands for itself."""
        unit = self.binding(node.value, at) if isinstance(node, cst.Name) else None
        if unit and unit.value and isinstance(unit.target, cst.Name):
            return unit.value, unit
        return node, at

    def module_level(self, node: cst.BaseExpression, at: Unit) -> cst.BaseExpression:
        """Like `definition`, but a function also sees the constants of its module."""
        name = syntax.name_of(node)
        if name and self.outer and not self.changes(name) and name not in self.parameters:
            bound = self.module.changes(name)
            return (bound[0].value if len(bound) == 1 else None) or node
        return self.definition(node, at)[0]

    def is_steady(self, names: set[str], first: Unit, last: Unit) -> bool:
        """Whether variables hold the same values just before both statements."""
        start, end = sorted((first.position, last.position))
        return not any(self.changes(name, start, end) for name in names)

    def readers(self, name: str, after: Unit) -> list[Unit]:
        """The statements that may see the value that a variable has after `after`."""
        found, replaced = [], False
        for unit in self.mentioning(name):
            repeats = bool(after.loops) and after.loops[0] in unit.within
            follows = unit.position > after.position and not replaced
            if unit.is_definition:
                found += [unit] if _is_free(name, unit) else []
            elif unit.reads(name) and (follows or (repeats and unit.position <= after.position)):
                found.append(unit)
            if follows and unit.binds(name) and all(each in after.within for each in unit.within):
                replaced = True
        return found

    def _add(self, statement: Statement, node: cst.CSTNode, within: tuple[Unit, ...]) -> None:
        if isinstance(node, cst.SimpleStatementLine | cst.BaseSuite):
            for each in node.body:
                self._add(statement, each, within)
            return
        is_whole = isinstance(node, (cst.BaseSmallStatement, *_DEFINITIONS))
        parts = list(syntax.children(node))
        blocks = [] if is_whole else [each for each in parts if isinstance(each, _BLOCKS)]
        header = [each for each in parts if each not in blocks]
        unit = Unit(statement, node, header, within, len(self.units))
        self.units.append(unit)
        for block in blocks:
            # An `else` is a block of its own, and no part of the `if` before it.
            self._add(statement, block, (*within, unit) if _is_body(block) else within)


_BLOCKS = (
    cst.BaseSuite,
    cst.If,
    cst.Else,
    cst.ExceptHandler,
    cst.ExceptStarHandler,
    cst.Finally,
    cst.MatchCase,
)


def _is_body(block: cst.CSTNode) -> bool:
    return isinstance(block, cst.BaseSuite)


def _is_free(name: str, definition: Unit) -> bool:
    """Whether a function or class may read a variable of the scope around it."""
    node = definition.node
    if not isinstance(node, cst.FunctionDef):
        return True
    inner = list(definition.parents)
    if any(isinstance(each, cst.Global | cst.Nonlocal) for each in inner):
        return True
    own = [each.name for each in inner if isinstance(each, cst.Param)]
    defaults = [each.default for each in inner if isinstance(each, cst.Param) and each.default]
    assigned = [leaf for each in inner for whole in _targets(each) for leaf in _unpacked(whole)]
    return name in syntax.variables(*defaults) or name not in map(syntax.name_of, own + assigned)
