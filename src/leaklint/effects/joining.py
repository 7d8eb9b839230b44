"""Merges the values that the two arms of a condition leave in one place.

Where one value can stand for both, it has the taints of either. Where none can, the result is a
`OneOf`: training-or-test rows are not training-plus-test rows. Neither arm is preferred.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Any

from leaklint.domain import names
from leaklint.domain.alternatives import (
    Condition,
    OneOf,
    allow_alternatives,
    assuming,
    members,
    pruned,
    varies,
)
from leaklint.domain.data import MYSTERY, Data, mix
from leaklint.domain.heap import UNSET
from leaklint.domain.linear import ZERO
from leaklint.domain.relations import covers, overlap
from leaklint.domain.rows import ANY_TIME, Count, Rows, Segment, Source, Split, Style, restrict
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
from leaklint.effects.bounds import bounded
from leaklint.effects.state import State
from leaklint.effects.values.merging import common_nature, form_of, information, merge_tables
from leaklint.effects.values.properties import column_of, is_moment, settled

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
    # The outermost condition must be the oldest, or each join would repeat the members below it.
    conditions = [
        state.decisions.shared((asked, at)) if asked else Condition() for at in range(len(others))
    ]
    for value, condition in zip(others[::-1], conditions[::-1], strict=True):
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
            yes, no = assuming(yes, self.condition, True), assuming(no, self.condition, False)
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
            arms = (self.of(assuming(yes, first, b), assuming(no, first, b)) for b in (True, False))
            return _Join(self.state, first)._apart(*arms)
        if not self.exact:
            ranks = [min(map(information, members(each))) for each in (yes, no)]
            if min(ranks) < max(ranks):
                return yes if ranks[0] > ranks[1] else no
        return self._apart(yes, no)

    def _apart(self, yes: Any, no: Any, *, parts_rows: bool = False) -> Any:
        if self.condition is None or yes is no:
            return yes
        self.condition.parts_rows |= parts_rows
        both = OneOf(self.state.decisions, self.condition, yes, no)
        return bounded(both, partial(join, self.state))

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
        best, other = sorted((yes, no), key=information, reverse=True)
        if isinstance(best, Table) and best.data.element:
            # The test that chose between them is an input too, and we have not traced it.
            return Table(best.data.holding(mix([best.data.whole, column_of(other), MYSTERY])))
        if isinstance(other, Const) and other.value is None:
            return best
        if isinstance(best, Const | Derived):
            ours, theirs = column_of(best), column_of(other)
            return Derived(mix([ours, theirs])._replace(nature=common_nature(ours, theirs)))
        if information(best) > information(other):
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
            return merge_tables(yes, no)._replace(rows=rows) if rows else None
        if form_of(yes) != form_of(no):
            return None
        rows = yes.rows if yes.rows == no.rows else self._either_selection(yes.rows, no.rows)
        return merge_tables(yes, no)._replace(rows=rows) if rows else None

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
