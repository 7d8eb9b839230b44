"""What a call that recorded no fact returned and wrote, to stand in for later calls like it."""

from copy import copy
from typing import Any

from leaklint.domain.alternatives import OneOf
from leaklint.domain.data import Data, Nature
from leaklint.domain.heap import Changes, Mutable, clock
from leaklint.domain.rows import Count, Origin, Rows
from leaklint.domain.values import Code, Const, Derived, External, Table, Unknown, Value
from leaklint.effects.calls.as_rows import as_table
from leaklint.effects.state import State
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import settled
from leaklint.interpret.objects import Bound, Class, Function, Module, Object
from leaklint.interpret.signatures import Signature
from leaklint.source.modules import ModuleFinder


class UnlikeError(Exception):
    """A value cannot be carried over from one call to another, so the call must be inlined."""


class Summary:
    def __init__(
        self, given: Signature, result: Value, writes: Changes, started: int, origins: list[Origin]
    ) -> None:
        """The call began at the time `started`, and made `origins`."""
        self._given, self._started, self._origins = given, started, origins
        self._used_as_rows = []
        for at, value in enumerate(given.values):
            if isinstance(value, Unknown) and value.became:
                self._used_as_rows.append((at, value.became, _sole_data(value.became)))
        # The caller may go on to change what it got, so the summary keeps a copy.
        frozen = _Translation(started, {each: each for each in given.values}, is_same=True)
        self._result = frozen.of(result)
        self._writes = {cell: frozen.of(value) for cell, value in writes.items()}

    def applied(self, state: State, given: Signature) -> tuple[Value, Changes]:
        """The result and the writes of a call whose arguments have the same shape."""
        values = dict(zip(self._given.values, given.values, strict=True))
        tables = list(zip(self._given.tables, given.tables, strict=True))
        translation = _Translation(
            self._started, values, is_same=self._given.details == given.details
        )
        for at, table, data in self._used_as_rows:
            values[table] = made = as_table(state, given.values[at])
            tables.append((data, _sole_data(made)))
        for old, new in tables:
            if translation.rows.setdefault(old.rows, new.rows) != new.rows:
                raise UnlikeError
        translation.origins = {each: copy(each) for each in self._origins}
        writes = {
            (values.get(owner, owner), key): translation.of(value)
            for (owner, key), value in self._writes.items()
        }
        result = translation.of(self._result)
        state.facts.origins += translation.origins.values()
        return result, writes


def _sole_data(value: Value) -> Data:
    data = value.stored("data") if isinstance(value, Table) else None
    if type(data) is not Data:
        raise UnlikeError
    return data


class CoarseSummary:
    """Of a call that also wrote nothing. It serves any later call with the same constants."""

    def __init__(self, given: Signature, result: Value, started: int) -> None:
        made = Signature([result])
        known = {each for table in given.tables for each in table.rows}
        for data in made.tables:
            # A function that cuts a table may be making the sides of a split.
            if not data.element and any(each.path and each not in known for each in data.rows):
                raise UnlikeError
        self._started, self._object = started, None
        if any(isinstance(each, Object | Estimator | Code) for each in made.values):
            if made.tables or not set(made.values).isdisjoint(given.values):
                raise UnlikeError
            self._object = _Translation(started, {}, is_same=True).of(result)

    def result(self) -> Value | None:
        """An object that owes nothing to the arguments, or None if they make the result."""
        made: Value | None = _Translation(self._started, {}, is_same=True).of(self._object)
        return made


def may_study(function: Function, given: Signature, finder: ModuleFinder) -> bool:
    """Whether the index leaves it possible that a call reads, splits, trains or predicts."""
    reached = (each.of if isinstance(each, Object) else each for each in given.values)
    passed = {_key(each) for each in reached if isinstance(each, Class | Function)}
    # No other analysis comes to a function of the entry file, so it must have nothing to report.
    is_own = function.scope.module.name == "__main__"
    return finder.may_study((_key(function), *sorted(passed)), is_own)


def _key(code: Function | Class) -> tuple[str, str]:
    """The index knows a nested function or a lambda only as a part of the code around it."""
    path = str(code.scope.module.path)
    if isinstance(code, Class):
        return path, code.name
    if code.owner:
        return path, f"{code.owner.name}.{code.name}"
    return path, code.statement.full_name


class _Translation:
    """Copies what one call made, with its arguments replaced by those of another."""

    def __init__(self, started: int, values: dict[Any, Any], *, is_same: bool) -> None:
        self.rows: dict[Rows, Rows] = {}
        self.origins: dict[Origin, Origin] | None = None
        self._started = started
        self._values = values
        self._is_same = is_same

    def of(self, value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(self.of, value))
        if type(value) is Data:
            return value if self.origins is None else self._data(value, self.origins)
        if not isinstance(value, Value) or isinstance(value, Const | External | Class | Module):
            return value
        if value not in self._values:
            value = settled(value)
        if value not in self._values:
            self._values[value] = self._copy(value)
        return self._values[value]

    def _copy(self, value: Value) -> Value:
        if isinstance(value, Mutable):
            return self._copy_of_mutable(value) if value.born > self._started else value
        if isinstance(value, OneOf):
            if not self._is_same and value.condition.born < self._started:
                raise UnlikeError
            return OneOf(value.decisions, value.condition, self.of(value.yes), self.of(value.no))
        if isinstance(value, Derived):
            if self._is_same:
                return value
            # A length or a time says where rows are cut. Any other number may be forgotten.
            if value.column.nature in (Nature.TIME, Nature.DURATION) or _is_a_length(value.number):
                raise UnlikeError
            return Derived(value.column, text=value.text)
        if isinstance(value, Bound):
            return Bound(value.function, self.of(value.receiver))
        if isinstance(value, Function) and value.scope.born < self._started:
            return value
        raise UnlikeError

    def _copy_of_mutable(self, value: Any) -> Any:
        if isinstance(value, Estimator) or (isinstance(value, Object) and value.core):
            raise UnlikeError
        made = self._values[value] = copy(value)
        made.born = next(clock)
        made.fields = type(value.fields)({k: self.of(each) for k, each in dict.items(value.fields)})
        if isinstance(made, Table) and made.view_of:
            made.view_of = self.of(made.view_of[0]), made.view_of[1]
        if isinstance(made, Unknown):
            made.number, made.inputs = None, self.of(made.inputs)
            if made.maker and not self._is_same:
                made.maker = (made.maker[0], made), made.maker[1]
        return made

    def _data(self, data: Data, origins: dict[Origin, Origin]) -> Data:
        if data.picks and not self._is_same:
            raise UnlikeError
        if data.rows in self.rows:
            return data._replace(rows=self.rows[data.rows])
        is_new = all(each.origin in origins for each in data.rows)
        is_repeated = self._is_same and not any(
            part.split.random for each in data.rows for part in each.path
        )
        if not (is_new or is_repeated):
            raise UnlikeError
        rows = (each._replace(origin=origins.get(each.origin, each.origin)) for each in data.rows)
        return data._replace(rows=tuple(rows))


def _is_a_length(term: object) -> bool:
    """Whether a number, or a term of one, is computed from the length of some rows."""
    if isinstance(term, Count):
        return True
    return isinstance(term, tuple | frozenset) and any(map(_is_a_length, term))
