"""Merges the values that the two arms of a condition leave in one place.

Where one value can stand for both, it has the taints of either. Where none can, the result is a
`OneOf`: training-or-test rows are not training-plus-test rows. Neither arm is preferred.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import zip_longest
from typing import Any

from leaklint.domain import names
from leaklint.domain.alternatives import (
    Condition,
    OneOf,
    allow_alternatives,
    members,
    pruned,
    varies,
)
from leaklint.domain.data import MYSTERY, Column, Data, Nature, mix
from leaklint.domain.heap import UNSET
from leaklint.domain.linear import ZERO
from leaklint.domain.rows import (
    ANY_TIME,
    Count,
    Order,
    Rows,
    Segment,
    Side,
    Source,
    Split,
    Style,
    covers,
    overlap,
    pooled,
    restrict,
)
from leaklint.domain.values import (
    NONE,
    Const,
    Derived,
    Entries,
    External,
    Items,
    Table,
    Unknown,
    Value,
)
from leaklint.effects.state import State
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import column_of, is_moment, settled

MAX_ALTERNATIVES = 8
# A row of `if` statements doubles the alternatives each time, so it has a lower bound.
_MAX_COMBINATIONS = 4
_MAX_NESTING = 3
_LOOKED_UP = (Source.SUMMARY, Source.SYNTHETIC)


def join(state: State, yes: Any, no: Any, condition: Condition | None = None) -> Any:
    """With no condition, `yes` takes precedence."""
    exact = condition is not None and condition.parts_rows
    joined = _Join(state, condition, exact).of(yes, no)
    if condition and condition.parts_rows and not exact:
        return _Join(state, condition, exact=True).of(yes, no)
    return joined


def one_of(state: State, values: Sequence[Value], asked: Hashable = None) -> Value:
    """One of `values`, we do not know which. Equal questions pick the same one."""
    *others, result = values
    for at, value in reversed(list(enumerate(others))):
        condition = state.decisions.shared((asked, at)) if asked else Condition()
        result = join(state, value, result, condition)
    chosen: Value = pruned(result)
    return chosen


@dataclass(slots=True)
class _Join:
    state: State
    condition: Condition | None
    # Keep apart all that may bear on rows, even where one value could stand for both.
    exact: bool = False
    depth: int = 0

    def of(self, yes: Any, no: Any) -> Any:
        if type(yes) is OneOf or type(no) is OneOf:
            yes, no = _given(yes, self.condition, True), _given(no, self.condition, False)
        if yes is no:
            return yes
        if yes is UNSET or no is UNSET:
            given = no if yes is UNSET else yes
            if not (self.exact and any(map(_holds_rows, members(given)))):
                return given
            # Rows that only one arm sets apart must not meet the other arm's training rows.
            yes, no = (NONE if each is UNSET else each for each in (yes, no))
        if type(yes) is OneOf or type(no) is OneOf:
            return self._alternatives(yes, no)
        if isinstance(yes, Value):
            return self._values(settled(yes), settled(no))
        if isinstance(yes, Data):
            return self._data(yes, no) or self._apart(yes, no, parts_rows=yes.rows != no.rows)
        if isinstance(yes, tuple) and all(isinstance(item, Value) for item in yes + no):
            if self.exact and len(yes) != len(no):
                return self._apart(yes, no)
            inner = replace(self, depth=self.depth + 1)
            return tuple(inner.of(*pair) for pair in zip_longest(yes, no, fillvalue=UNSET))
        if isinstance(yes, tuple) and yes and no and yes != no:
            return self._apart(yes, no, parts_rows=True)
        return yes or no

    def _alternatives(self, yes: Any, no: Any) -> Any:
        """Conditions that are older than this one stay outermost, so that their arms pair up."""
        tested = [each.condition for each in (yes, no) if type(each) is OneOf]
        first = min(tested, key=lambda condition: condition.born)
        if self.condition is None or first.born < self.condition.born:
            arms = (self.of(_given(yes, first, b), _given(no, first, b)) for b in (True, False))
            return _Join(self.state, first)._apart(*arms)
        if not self.exact:
            ranks = [min(map(_information, members(each))) for each in (yes, no)]
            if min(ranks) < max(ranks):
                return yes if ranks[0] > ranks[1] else no
        return self._apart(yes, no)

    def _apart(self, yes: Any, no: Any, *, parts_rows: bool = False) -> Any:
        if self.condition is None or yes is no:
            return yes
        self.condition.parts_rows |= parts_rows
        both = OneOf(self.state.decisions, self.condition, yes, no)
        combines = type(yes) is type(no) is OneOf
        if both.size > (_MAX_COMBINATIONS if combines else MAX_ALTERNATIVES):
            return _within_bound(_with_alike_merged(self.state, both))
        return both

    def _values(self, yes: Value, no: Value) -> Any:
        if yes is no or _are_equal(yes, no):
            return yes
        if isinstance(yes, Table) and isinstance(no, Table):
            ours, theirs = pruned(yes.stored("data")), pruned(no.stored("data"))
            if type(ours) is OneOf or type(theirs) is OneOf:
                return self._apart(yes, no)
            if data := self._data(ours, theirs):
                return yes if data is ours else no if data is theirs else Table(data)
            return self._apart(yes, no, parts_rows=ours.rows != theirs.rows)
        if self.depth < _MAX_NESTING:
            if isinstance(yes, Items) and isinstance(no, Items):
                return self._items(yes, no)
            if isinstance(yes, Entries) and isinstance(no, Entries):
                return self._entries(yes, no)
        if self.exact and not (_is_blank(yes) and _is_blank(no)):
            return self._apart(yes, no)
        best, other = sorted((yes, no), key=_information, reverse=True)
        if isinstance(best, Table) and best.data.element:
            # The test that chose between them is an input too, and we have not traced it.
            return Table(best.data.holding(mix([best.data.whole, column_of(other), MYSTERY])))
        if isinstance(other, Const) and other.value is None:
            return best
        if isinstance(best, Const | Derived):
            ours, theirs = column_of(best), column_of(other)
            return Derived(mix([ours, theirs])._replace(nature=_nature(ours, theirs)))
        if _information(best) > _information(other):
            return best
        if isinstance(yes, Unknown) and isinstance(no, Unknown):
            if _is_blank(yes) or _is_blank(no) or _have_one_source(yes, no):
                return min(yes, no, key=lambda each: (_is_blank(each), each.born))
        return self._apart(yes, no)

    def _items(self, yes: Items, no: Items) -> Any:
        ours, theirs = pruned(yes.stored("items")), pruned(no.stored("items"))
        plain = type(yes) is type(no) is Items and type(ours) is type(theirs) is tuple
        if not self.exact and not (ours and theirs):
            return yes if ours else no
        if not plain or len(ours) != len(theirs):
            if self.exact or not plain or not all(type(each) is Const for each in ours + theirs):
                return self._apart(yes, no)
        if self.exact and (yes.is_open or no.is_open or not ours):
            return self._apart(yes, no)
        if yes.is_open and no.is_open and any(map(_are_other_rows, ours, theirs)):
            # Each list was collected from its own rows, and neither stands for the other.
            return self._apart(yes, no, parts_rows=True)
        joined = Items(self.of(ours, theirs), is_open=yes.is_open or no.is_open)
        if varies(joined.stored("items")):
            allow_alternatives(joined)
        return joined

    def _entries(self, yes: Entries, no: Entries) -> Entries:
        inner = replace(self, depth=self.depth + 1)
        keys = dict.fromkeys([*yes.fields, *no.fields])
        joined = Entries({key: inner.of(yes.stored(key), no.stored(key)) for key in keys})
        if any(map(varies, joined.fields.values())):
            allow_alternatives(joined)
        return joined

    def _data(self, yes: Data, no: Data) -> Data | None:
        """One table for both, if they hold the same rows in the same form."""
        if yes is no or not no.rows:
            return yes
        if not yes.rows:
            return no
        if self.exact:
            return yes if yes == no else None
        if yes.element and no.element:
            rows = _rows_of_elements(yes, no)
            return _merged(yes, no)._replace(rows=rows) if rows else None
        if _form(yes) != _form(no):
            return None
        rows = yes.rows if yes.rows == no.rows else self._either_selection(yes.rows, no.rows)
        return _merged(yes, no)._replace(rows=rows) if rows else None

    def _either_selection(self, yes: Rows, no: Rows) -> Rows | None:
        """Rows that differ only in what unseen code chose are what more unseen code chose."""
        if len(yes) != len(no) or self.condition is None:
            return None
        rows, unseen = [], []
        for ours, theirs in zip(yes, no, strict=True):
            shared = tuple(part for part in ours.path if part in theirs.path)
            if ours._replace(path=shared) != theirs._replace(path=shared):
                return None
            unseen += [part.split for part in ours.path + theirs.path if part not in shared]
            rows.append(ours._replace(path=shared))
        if not unseen or any(split.style is not Style.OPAQUE or split.fold for split in unseen):
            return None
        split = Split(unseen[0].site, Style.OPAQUE, may_end_at=(ANY_TIME,))
        return restrict(tuple(rows), self.state.part((self.condition, *rows), True, split))


def _given(value: Any, condition: Condition | None, holds: bool) -> Any:
    """`value` where the condition has that outcome."""
    if type(value) is not OneOf or type(value := pruned(value)) is not OneOf:
        return value
    if value.condition is condition:
        return _given(value.yes if holds else value.no, condition, holds)
    yes, no = _given(value.yes, condition, holds), _given(value.no, condition, holds)
    if yes is value.yes and no is value.no:
        return value
    return yes if yes is no else OneOf(value.decisions, value.condition, yes, no)


def _are_other_rows(a: Value, b: Value) -> bool:
    tables = [pruned(each.stored("data")) for each in (a, b) if isinstance(each, Table)]
    return len({data.rows for data in tables if isinstance(data, Data) and data.rows}) > 1


def _holds_rows(value: Any) -> bool:
    if isinstance(value, Items):
        return any(isinstance(item, Table) for item in value.items)
    return isinstance(value, Table)


def _are_equal(a: Value, b: Value) -> bool:
    if isinstance(a, Derived) and isinstance(b, Derived):
        return (a.column, a.number, a.text) == (b.column, b.number, b.text)
    if isinstance(a, External) and isinstance(b, External):
        return a.path == b.path
    return isinstance(a, Const) and isinstance(b, Const) and a.value == b.value


def _information(value: object) -> int:
    if isinstance(value, Const):
        return int(value.value is not None)
    return 2 if isinstance(value, Unknown) else 3 if isinstance(value, Derived) else 4


def _is_blank(value: Value) -> bool:
    """Whether nothing that bears on rows is known of it, so that another can stand for it."""
    if isinstance(value, Derived):
        counts = any(isinstance(term, Count) for term, _ in (value.number or ZERO).terms)
        return not (value.column.taints or value.text or counts or is_moment(value))
    if isinstance(value, Unknown):
        named = names.role_in(value.name) or names.is_events(value.name)
        return not (value.inputs or value.taints or value.loaded or named)
    return False


def _have_one_source(a: Unknown, b: Unknown) -> bool:
    """Whether unseen code made both from one value, and gave them the same taints."""
    return (a.taints, a.loaded) == (b.taints, b.loaded) and _source(a) is _source(b)


def _source(value: Value) -> Value:
    while isinstance(value, Unknown) and value.inputs:
        value = value.inputs[0]
    return value


def _form(data: Data) -> Hashable:
    line = data.timeline
    shape = (data.element, data.series, data.positions, data.picks, data.grouping)
    disorder = None if line.order in (Order.AS_READ, Order.BY_TIME) else line.order
    return (*shape, disorder, line.windows is None)


def _rows_of_elements(yes: Data, no: Data) -> tuple[Segment, ...] | None:
    """Single rows, taken under a test, may be any of the rows that the test looked at."""
    if yes.rows == no.rows or covers(yes.rows, no.rows):
        return yes.rows
    if covers(no.rows, yes.rows):
        return no.rows
    ours, theirs = yes.rows[0], no.rows[0]
    if ours.origin is not theirs.origin:
        # A value that is looked up in a summary, or made up, belongs to the row that asked for it.
        own = [each.rows for each in (yes, no) if each.rows[0].origin.source not in _LOOKED_UP]
        return own[0] if len(own) == 1 else None
    if overlap(yes.rows, no.rows):
        return None
    shared = tuple(part for part in ours.path if part in theirs.path)
    return (Segment(ours.origin, shared, ours.copies or theirs.copies),)


def _merged(yes: Data, no: Data) -> Data:
    if yes.series or no.series:
        name = yes.name if yes.name == no.name else None
        merged = yes.holding(_either(yes.whole, no.whole), name)._replace(
            positions=yes.positions and no.positions, picks=yes.picks
        )
    else:
        dropped = yes.dropped | no.dropped
        columns = {
            name: _either(yes.columns.get(name), no.columns.get(name))
            for name in {**yes.columns, **no.columns}
            if name not in dropped or (name in yes.columns and name in no.columns)
        }
        rest = _either(yes.rest, no.rest) if yes.rest or no.rest else None
        label = _either(yes.label, no.label) if yes.label or no.label else None
        merged = yes._replace(columns=columns, rest=rest, dropped=dropped, label=label)
    timeline = yes.timeline._replace(
        indexed=yes.timeline.indexed or no.timeline.indexed,
        disturbed=max(yes.timeline.disturbed, no.timeline.disturbed),
    )
    if timeline.arrangement != no.timeline.arrangement:
        timeline = timeline._replace(
            arrangement=frozenset((timeline.arrangement, no.timeline.arrangement))
        )
    return merged._replace(
        array=yes.array or no.array, stacked=yes.stacked or no.stacked, timeline=timeline
    ).temporal(no.timeline.evidence)


def _either(a: Column | None, b: Column | None) -> Column:
    if a is None or b is None or a is b:
        return a or b or MYSTERY
    inputs = a.inputs & b.inputs
    if inputs != a.inputs or inputs != b.inputs:
        inputs |= MYSTERY.inputs
    return Column(a.taints | b.taints, inputs, _nature(a, b))


def _nature(a: Column, b: Column) -> Nature:
    """A column that one arm parses as dates holds dates in the other too."""
    known = {a.nature, b.nature} - {Nature.PLAIN}
    return known.pop() if len(known) == 1 else Nature.PLAIN


def _with_alike_merged(state: State, value: Any) -> Any:
    """Drops the conditions that only choose among members that are alike."""
    value = pruned(value)
    if type(value) is not OneOf:
        return value
    kinds = map(_likeness, members(value))
    first = next(kinds)
    if all(each == first for each in kinds):
        return _stand_in(state, sorted(members(value), key=_rank))
    yes, no = _with_alike_merged(state, value.yes), _with_alike_merged(state, value.no)
    return OneOf(state.decisions, value.condition, yes, no)


def one_of_each_kind(values: Sequence[Value]) -> list[Value]:
    """The values that stand for a list that is too long to visit whole, whatever its order."""
    if len(values) <= _MAX_COMBINATIONS:
        return list(values)
    kinds = {_likeness(each): each for each in sorted(values, key=_rank)[::-1]}
    kept = sorted(kinds.values(), key=_rank)[:MAX_ALTERNATIVES]
    return [each for each in dict.fromkeys(values) if each in kept]


def _within_bound(value: Any) -> Any:
    """Drops members until few enough are left: those that repeat another, then the least known.

    The outcome that led to a dropped member is dropped for all values, so that they stay paired.
    """
    while len(ranked := sorted(members(value), key=_rank)) > MAX_ALTERNATIVES:
        for alike in (_likeness, _history):
            first = {alike(member): member for member in reversed(ranked)}
            ranked.sort(key=lambda member: first[alike(member)] is not member)
        condition, holds = _last_step_to(value, ranked[-1]) or (value.condition, False)
        condition.followed = not holds
    return _given(value, None, True)


def _last_step_to(value: Any, member: Any) -> tuple[Condition, bool] | None:
    if type(value := pruned(value)) is not OneOf:
        return None
    for holds, arm in ((False, value.no), (True, value.yes)):
        if pruned(arm) is member:
            return value.condition, holds
    return _last_step_to(value.no, member) or _last_step_to(value.yes, member)


def _rank(member: Any) -> tuple[int, str]:
    """An order that does not depend on which arm came first."""
    named = getattr(member, "of", member)
    return -_information(member), str(getattr(named, "name", None) or getattr(named, "path", ""))


def _likeness(member: Any) -> Hashable:
    data = member.data if isinstance(member, Table) else member
    if isinstance(data, Data):
        sides = [p.side for each in data.rows for p in each.path if isinstance(p.side, Side)]
        origins = frozenset(each.origin for each in data.rows)
        return (origins, frozenset(sides), data.series, data.element, data.positions)
    if isinstance(member, Estimator) and not (member.fields or member.children):
        return (Estimator, member.kind)
    if isinstance(member, Const | Derived | Unknown):
        return Derived
    if isinstance(member, Items):
        return (
            Items,
            *dict.fromkeys(
                _likeness(each)
                for each in member.items
                if each is not member and not isinstance(each, Items)
            ),
        )
    return type(member).__name__ if isinstance(member, tuple | Entries) else id(member)


def _history(member: Any) -> Hashable:
    """What was done to a table's rows, or to a model's, wherever they came from."""
    data = member.data if isinstance(member, Table) else member
    if isinstance(data, Data):
        paths = frozenset((each.copies, *(p.side for p in each.path)) for each in data.rows)
        return (paths, data.taints, data.stacked, _form(data))
    if isinstance(member, Estimator) and (member.steps or member.trainings):
        seen = [*(each.data for each in member.steps), *(e.features for e in member.trainings)]
        return (member.kind, *map(_history, seen))
    return _likeness(member)


def _stand_in(state: State, group: list[Any]) -> Any:
    first = group[0]
    if isinstance(first, Table | Data):
        tables = [each.data if isinstance(each, Table) else each for each in group]
        data = reduce(_merged, tables)
        data = data._replace(rows=pooled([s for each in tables for s in each.rows]), picks=None)
        return Table(data) if isinstance(first, Table) else data
    if isinstance(first, tuple) and not all(isinstance(x, Value) for each in group for x in each):
        # Fits: a model may have had any of them.
        fits = dict.fromkeys(fit for each in group for fit in each)
        return tuple(sorted(fits, key=lambda fit: fit.order))
    return reduce(lambda a, b: join(state, a, b), group)
