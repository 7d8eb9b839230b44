"""One running function or module, and the names that it can see."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

import libcst as cst

from leaklint.domain import names
from leaklint.domain.alternatives import Condition, OneOf, members, pruned
from leaklint.domain.bindings import Binding
from leaklint.domain.data import Data, Nature
from leaklint.domain.facts import Evaluation
from leaklint.domain.heap import Changes
from leaklint.domain.rows import Part, Role, Rows, Side, Source, union
from leaklint.domain.sites import Site
from leaklint.domain.values import Const, Derived, Entries, External, Items, Table, Unknown, Value
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import settled
from leaklint.interpret.forks import for_each_case
from leaklint.interpret.objects import Deferred, Function, Module, Object, Scope
from leaklint.library import lookup
from leaklint.source.statements import Statement

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine


class Flow(Enum):
    NEXT = auto()
    LOOP_EXIT = auto()
    RETURN = auto()
    RAISE = auto()


class Conditional(NamedTuple):
    """The `return` statements that each arm of a condition reached."""

    condition: Condition
    yes: "Returns"
    no: "Returns"


Returns = list[Value | Conditional]


class EarlyExit(NamedTuple):
    """An arm that left a pass or the function. Its writes are merged at the end of that."""

    flow: Flow
    changes: Changes
    condition: Condition
    holds: bool


@dataclass(slots=True)
class Frame:
    machine: "Machine"
    scope: Scope
    statement: Statement
    caller: Site | None = None
    function: Function | None = None
    receiver: Value | None = None
    returns: Returns = field(default_factory=list)
    yielded: Items | None = None
    early_exits: list[EarlyExit] = field(default_factory=list)
    outer_names: dict[Hashable, Scope] = field(default_factory=dict)

    def site(self, node: cst.CSTNode) -> Site:
        # This runs for most nodes, and takes half the time of the constructor.
        return tuple.__new__(Site, (self.statement, node, self.caller))

    def each_case(self, operation: Callable[..., Value], *operands: object) -> Value:
        """`operation(*operands)`, once for each alternative of the values that it reads."""
        if not self.machine.decisions.has_alternatives:
            return operation(*operands)
        result: Value = for_each_case(self.machine, operation, *operands)
        return result

    def read(self, node: cst.Name) -> Value:
        name = node.value
        scope: Scope | None = self.scope
        while scope:
            value = scope.fields.get(name)
            if value is not None:
                return resolved(value)
            scope = scope.parent
        return self._undefined(node)

    def _undefined(self, node: cst.Name) -> Value:
        name, module = node.value, self.scope.module
        if name == "__name__":
            return Const(module.name)
        if name == "__file__":
            return Const(self.machine.resources.as_written(module.path))
        for star in reversed(module.star_imports):
            if isinstance(star, Module) and (found := self.machine.modules.member(star, name)):
                return found
        libraries = [star.path for star in module.star_imports if isinstance(star, External)]
        path = lookup.unimported(name, libraries)
        value = External(path) if path else Unknown(self.site(node), name, Source.UNDEFINED)
        if isinstance(value, Unknown):
            value.born = 0
            use = Site(self.statement, node)
            self.machine.facts.bindings[id(None)].append(Binding(name, use, None, value, True))
        module.scope.fields[name] = value
        return value

    def write(self, name: str, value: Value) -> None:
        self.machine.heap.write(self.outer_names.get(name, self.scope), name, value)

    def note_definition(self, name: str, value: Value) -> None:
        if self.scope.parent is None:
            self.scope.module.definitions.append((name, self.statement, value))
        elif self.function:
            self.scope.module.inner_definitions.append((name, self.statement, value))

    def note_binding(
        self, name: str, value: Value | None, site: Site, *, is_given: bool = False
    ) -> None:
        function = self.function
        # No message is placed where it could use the variables of a class body or comprehension.
        if self.scope.parent is (function.scope if function else None):
            held = value.stored("data") if isinstance(value, Table) else value
            binding = tuple.__new__(
                Binding, (name, site, function and function.node, held, is_given)
            )
            self.machine.facts.bindings[id(self.caller)].append(binding)

    def note_name(self, name: str, value: Value, site: Site) -> None:
        """Remember what the author calls a value, for messages and for roles out of sight."""
        facts = self.machine.facts
        self.note_binding(name, value, site)
        if isinstance(value, Table):
            data = value.data
            # A mask spans every row, and is named for the few that it picks.
            is_mask = data.picks or (names.is_mask(name) and not data.positions)
            if not (data.element or is_mask or data.grouping or _are_predictions(data)):
                facts.name_rows(
                    data.rows, name, site, is_table=not data.series, shown=not data.positions
                )
            if names.is_events(name) and len(data.rows) == 1 and not data.grain:
                data.rows[0].origin.events = True
                if data.has_times:
                    self.machine.store(value, data.temporal(data.rows[0].origin.site))
        elif isinstance(value, Estimator):
            value.variable = value.variable or name
        elif isinstance(value, Object) and (role := names.role_in(name)):
            value.named = value.named or (name, site)
            # The caller of a helper that splits may say that the object's rows are no test set.
            for key in value.fields if role is Role.VALIDATION else ():
                for segment in _held(value.stored(key)):
                    facts.naming_calls.setdefault((segment, role), set()).add(site.caller)
        elif isinstance(value, Unknown):
            if value.name is None or (names.role_in(name) and not names.role_in(value.name)):
                value.name = name
        elif isinstance(value, Derived) and value.number and value.column.nature is Nature.TIME:
            facts.time_names.setdefault(value.number, name)


def _held(field: object) -> Rows:
    """The rows of a table, or of the tables in a list or a dict."""
    found = next(members(field))
    inner = next(members(found.stored("items"))) if isinstance(found, Items) else (found,)
    inner = map(found.stored, found.fields) if isinstance(found, Entries) else inner
    tables = (each for item in inner for each in members(item) if isinstance(each, Table))
    return union(next(members(each.stored("data"))).rows for each in tables)


def _are_predictions(data: Data) -> bool:
    """A model's outputs that are split afterwards, such as embeddings, are another's features."""
    return len(data.parts) == 1 and any(
        isinstance(taint, Evaluation) and _sides(data.rows) <= _sides(taint.features.rows)
        for taint in data.taints
    )


def _sides(rows: Rows) -> set[Part]:
    return {part for each in rows for part in each.path if isinstance(part.side, Side)}


def resolved(value: Value) -> Value:
    if type(value) is OneOf:
        value = pruned(value)
    if type(value) is Deferred:
        value = value.value or value.force()
    return settled(value) if type(value) is Unknown else value
