"""Who holds which object, what a write reaches, and what has escaped from sight."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from leaklint.domain.alternatives import OneOf
from leaklint.domain.data import Taints
from leaklint.domain.heap import Mutable, clock
from leaklint.domain.relations import Relation, relate
from leaklint.domain.values import Const, External, Indexer, Table, Unknown, Value, Zipped
from leaklint.effects.values.objects import Estimator, Method, Partial
from leaklint.effects.values.properties import taints_of
from leaklint.interpret.journal.contents import Contents, Term, term, unique
from leaklint.interpret.journal.entries import Binding, Guards, Run, Tracked
from leaklint.interpret.objects import Bound, Class, Deferred, Function, Module, Object, Scope
from leaklint.source.nodes import free_names

Variable = tuple[Scope, str]


class Escape(NamedTuple):
    time: int
    taints: Taints
    # Code out of sight has it. Otherwise the journal only lost track of who holds it.
    is_unseen: bool


class Memory:
    def __init__(self) -> None:
        self.bindings: dict[Variable, list[Binding]] = defaultdict(list)
        # Variables that code out of sight may read or assign, each from some time on.
        self.loose: dict[Variable, int] = {}
        # Functions that code out of sight may call.
        self.callbacks: set[Function] = set()
        self.escapes: list[Escape] = []
        self.changes: list[tuple[int, Tracked]] = []
        # What the program gave to calls that write files, the paths among it.
        self.saved: set[Term] = set()
        self._objects: dict[Value, Tracked] = {}
        self._unknowns: list[Unknown] = []

    def find(self, value: Value) -> Tracked | None:
        if isinstance(value, Table | Estimator) and value not in self._objects:
            for each in self._unknowns:
                if each.became is value:
                    self._objects[value] = self._objects[each]
                    self._objects[value].value = value
        return self._objects.get(value)

    def track(
        self, value: Value, contents: Contents, guards: Guards, views: Iterable[Tracked] = ()
    ) -> Tracked:
        made = Tracked(value, guards, [(next(clock), contents)])
        made.bases = list(dict.fromkeys(b for each in views for b in each.bases or [(each, None)]))
        self.remember(value, made)
        return made

    def remember(self, value: Value, held: Tracked) -> None:
        if value not in self._objects and not isinstance(value, Const):
            self._objects[value] = held
            self._unknowns += [value] if isinstance(value, Unknown) else []

    def hand_over(self, value: Value, old: Tracked, new: Tracked) -> None:
        if self._objects.get(value) is old:
            self._objects[value] = new

    def keep(self, held: Tracked) -> None:
        """The object outlives its statement, so later writes to its bases may show in it."""
        for base, _ in held.bases:
            if held not in base.views:
                base.views.append(held)

    def within(self, value: Value) -> list[Tracked]:
        """The objects that a container holds, at any depth."""
        return [held for each in reach(value) if each is not value and (held := self.find(each))]

    def bind(self, scope: Scope, name: str, binding: Binding) -> None:
        self.bindings[scope, name].append(binding)
        if binding.held:
            self.keep(binding.held)
            if (scope, name) in self.loose:
                self.escape(binding.held, is_unseen=True)

    def home(self, scope: Scope, name: str) -> Scope:
        while scope.parent and name not in scope.fields and (scope, name) not in self.bindings:
            scope = scope.parent
        return scope

    def reaching(
        self, scope: Scope, name: str, guards: Guards, time: int, without: Sequence[Run] = ()
    ) -> list[Binding]:
        """The assignments that a read may see, the latest first."""
        found = []
        for binding in reversed(self.bindings.get((scope, name), ())):
            if binding.time < time and binding.run not in without:
                found.append(binding)
                if binding.guards <= guards:
                    break
        return found

    def resolve(self, name: str, run: Run, without: Sequence[Run] = ()) -> Tracked | None:
        """The object that a variable is sure to hold as a statement starts."""
        scope, time = self.home(run.scope, name), run.start
        found = self.reaching(scope, name, run.guards, time, without)
        is_sure = len(found) == 1 and found[0].guards <= run.guards
        return found[0].held if is_sure and self.loose.get((scope, name), time) >= time else None

    def change(self, held: Tracked, new: Contents, run: Run, column: Hashable = None) -> None:
        """A write to an object, or to just one column of it."""
        self._set(held, new, run)
        for base, part in held.bases or [(held, None)]:
            touched = column if part is None else part
            for other in dict.fromkeys([base, *base.views]):
                own = next((name for each, name in other.bases if each is base), None)
                elsewhere = None not in (own, touched) and own != touched
                if other is held or elsewhere or _have_other_rows(held, other):
                    continue
                if touched is None or own is not None:
                    self._set(other, Contents(), run)
                else:
                    # `df["a"].fillna(0, inplace=True)` is meant for the whole column.
                    is_column = other is base and part is not None and held not in base.views
                    is_column = is_column and new.order is other.now.order
                    value = new.rest if is_column else unique()
                    self._set(other, other.now.assign(touched, value), run)

    def _set(self, held: Tracked, new: Contents, run: Run) -> None:
        if extra := run.guards - held.guards:
            new = new.or_else(held.now, term(*sorted(extra)))
        held.history.append((next(clock), replace(new, names=None)))
        self.changes.append((next(clock), held))

    def escape(self, held: Tracked, *, is_unseen: bool = False) -> None:
        bases = [base for base, _ in held.bases] or [held]
        for each in (held, *bases, *(view for base in bases for view in base.views)):
            self._lose(each)
        self.escape_value(held.value, is_unseen=is_unseen)

    def escape_value(self, value: Value, *, is_unseen: bool) -> None:
        self.escapes.append(Escape(next(clock), taints_of(*reach(value)), is_unseen))
        for each in reach(value):
            if (held := self.find(each)) and held.escaped is None and self._lose(held):
                self.escape(held, is_unseen=is_unseen)
            for function in _functions(each):
                if function not in self.callbacks:
                    self.callbacks.add(function)
                    for name in free_names(function.node):
                        self.loosen(function.scope, name)

    def _lose(self, held: Tracked) -> bool:
        is_new = held.escaped is None and not isinstance(held.value, Const | External | Module)
        held.escaped = next(clock) if is_new else held.escaped
        return is_new

    def loosen(self, scope: Scope, name: str) -> None:
        scope = self.home(scope, name)
        if (scope, name) not in self.loose and not _is_import(scope, name):
            self.loose[scope, name] = next(clock)
            self.mention(scope, name)

    def mention(self, scope: Scope, name: str) -> None:
        """Code that the interpreter did not run names a variable."""
        scope = self.home(scope, name)
        for binding in self.reaching(scope, name, frozenset(), next(clock)):
            if binding.held:
                self.escape(binding.held, is_unseen=True)
        value = scope.stored(name)
        if isinstance(value, Deferred) and value.value is None:
            for defined, statement, _ in scope.module.definitions:
                for node in statement.parse() if defined == name else ():
                    for each in free_names(node):
                        self.loosen(scope, each)
        elif isinstance(value, Value):
            self.escape_value(value, is_unseen=True)


def reach(value: Value) -> list[Value]:
    """A value, and then all that can be got from it."""
    found: dict[Value, None] = {}
    pending: list[Any] = [value]
    while pending:
        each = pending.pop()
        if isinstance(each, OneOf):
            pending += (each.yes, each.no)
        elif isinstance(each, tuple | list):
            pending += each
        elif isinstance(each, Value) and each not in found:
            found[each] = None
            pending += _parts(each)
    return list(found)


def _parts(value: Value) -> Iterable[Any]:
    if isinstance(value, Table | Const):
        return ()
    if isinstance(value, Estimator):
        return (value.args, value.children, *value.options.values())
    if isinstance(value, Unknown):
        return (value.became, *map(value.stored, value.fields))
    if isinstance(value, Mutable):
        return map(value.stored, value.fields)
    if isinstance(value, Partial):
        return (value.function, value.args, *value.kwargs.values())
    if isinstance(value, Bound):
        return (value.function, value.receiver)
    if isinstance(value, Method):
        return (value.receiver,)
    if isinstance(value, Indexer):
        return (value.table,)
    if isinstance(value, Deferred):
        return (value.value,)
    return value.parts if isinstance(value, Zipped) else ()


def _functions(value: Value) -> Iterator[Function]:
    kind = value.of if isinstance(value, Object) else value
    owners = kind.lineage() if isinstance(kind, Class) else []
    for each in (value, *(member for owner in owners for member in owner.scope.fields.values())):
        if isinstance(each, Function):
            yield each


def _is_import(scope: Scope, name: str) -> bool:
    value = scope.stored(name)
    is_defined = any(defined == name for defined, _, _ in scope.module.definitions)
    return isinstance(value, External) or (isinstance(value, Deferred) and not is_defined)


def _have_other_rows(first: Tracked, second: Tracked) -> bool:
    a, b = first.value, second.value
    if not (isinstance(a, Table) and isinstance(b, Table)):
        return False
    origins = [{each.origin for each in table.data.rows} for table in (a, b)]
    return origins[0] == origins[1] and relate(a.data.rows, b.data.rows) is Relation.DISJOINT
