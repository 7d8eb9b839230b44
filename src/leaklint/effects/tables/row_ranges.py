"""Chooses rows by position: slices, single rows and windows."""

from collections.abc import Hashable
from functools import reduce
from itertools import pairwise

from leaklint.domain.data import INDEX, Column, Data, Reach
from leaklint.domain.facts import (
    Lookahead,
    Loop,
    Step,
    in_order,
    is_of_one_pass,
    loops_in,
    moves_with_a_loop,
)
from leaklint.domain.linear import INSTANT, ONE, ZERO, Linear
from leaklint.domain.relations import overlap
from leaklint.domain.rows import (
    Count,
    Extent,
    Interval,
    Order,
    Role,
    Rows,
    Split,
    Style,
    Windows,
    counted,
    length,
    periods,
    resampled,
    restrict,
    without_cuts,
)
from leaklint.domain.sites import Site
from leaklint.domain.values import Const, Derived, Items, Slice, Table, Value
from leaklint.effects.state import State
from leaklint.effects.tables.sliding import note_bounds, overlaps
from leaklint.effects.values.properties import column_of, is_moment, key_of, number_of

_MAX_MEASURED_CUTS = 24
_MAX_BLOCKS = 10
_SMALLEST_TABLE = 20
_REVERSED = {Order.BY_TIME: Order.NEWEST_FIRST, Order.NEWEST_FIRST: Order.BY_TIME}


class Blocks(Items):
    """Rows in equal parts. The one that a loop has come to is a fold, apart from the others."""

    def __init__(self, state: State, data: Data, count: Hashable, site: Site) -> None:
        self._state, self._data, self._count = state, data._replace(picks=None), count
        self._split = Split(site, Style.OPAQUE, fold=True)
        if isinstance(count, int) and 1 < count <= _MAX_BLOCKS:
            total = row_count(data.rows)
            edges = [None, *(total.times(at / count) for at in range(1, count)), None]
            blocks = [Table(between(state, data, *pair, site)) for pair in pairwise(edges)]
        else:
            blocks = [self.fold(at) for at in (0, 1)]
        super().__init__(blocks, is_open=True)
        self._made = self.items

    def copy(self) -> Items:
        if self._made != self.items:
            return super().copy()
        return Blocks(self._state, self._data, self._count, self._split.site)

    def fold(self, which: Hashable) -> Table:
        state, data = self._state, self._data
        cut = ("blocks", data.rows, self._count, data.timeline.arrangement)
        return Table(data._replace(rows=restrict(data.rows, state.part(cut, which, self._split))))

    def item(self, key: Value) -> Value:
        is_listed = self._count == len(self.items)
        if not isinstance(key, Slice):
            at = key_of(key)
            if is_listed and isinstance(at, int) and -len(self.items) <= at < len(self.items):
                return self.items[at]
            return self.fold(at)
        start, stop = key_of(key.start), key_of(key.stop)
        if is_listed and isinstance(start, int | None) and isinstance(stop, int | None):
            return Items(self.items[start:stop])
        return Items([self.fold((start, stop))], is_open=True)


class Shape(Items):
    """The number of rows, and one value for all the other sizes."""

    def __init__(self, data: Data) -> None:
        self._rows = data.rows if data.transposed or not data.element else ()
        is_known = data.rows and not data.element
        count = Derived(number=row_count(data.rows) if is_known else None)
        # A data frame has two axes. An array, a sample or a column may have any number.
        self.lists_all = not (data.array or data.element or data.series)
        super().__init__([count, self.of_later_axis(None)])

    def of_later_axis(self, axis: int | None) -> Derived:
        return Derived(number=Linear.of(Extent(self._rows, axis)) if self._rows else None)


def row_count(rows: Rows) -> Linear:
    """A leading slice is as long as its bound, so that `d[len(d[:k]):]` is `d[k:]`."""
    if len(rows) > 1:
        return reduce(Linear.plus, (row_count((segment,)) for segment in rows))
    if rows and 0 < len(rows[0].path) < _MAX_MEASURED_CUTS:
        last = rows[0].path[-1]
        if last.split.style is Style.POSITION and isinstance(last.side, Interval):
            whole = row_count((rows[0]._replace(path=rows[0].path[:-1]),))
            return (last.side.high or whole).minus(last.side.low or ZERO)
    return length(rows)


def sliced(
    state: State, data: Data, key: Slice, site: Site, *, by_label: bool = False, closed: bool = True
) -> Data:
    low, high = number_of(key.start), number_of(key.stop)
    chunk = data.element and visited_rows(data) != data.rows and not data.timeline.windows
    if key.is_everything:
        return data
    if data.element and not (chunk and loops_in(low)):
        # A slice of one row, such as `row[:-1]`, has some of its cells.
        return data if chunk or data.series or data.timeline.windows else data.blurred()
    dated = is_moment(key.start) or is_moment(key.stop)
    if dated or (by_label and data.timeline.indexed):
        split = Split(site, Style.TIME, column=INDEX)
        end = high.moved(INSTANT) if high and closed else high
        part = state.part(("value", INDEX), Interval(low, end), split)
        return data._replace(rows=restrict(data.rows, part)).temporal(site)
    if not (isinstance(key.step, Const) and key.step.value in (None, 1)):
        return _strided(state, data, key, site)
    if low and high and loops_in(low) and not loops_in(high.minus(low)):
        return _window(state, data, low, high, site)
    return between(state, data, low, high, site)


def between(state: State, data: Data, low: Linear | None, high: Linear | None, site: Site) -> Data:
    total = row_count(data.rows)
    low, high = (
        total.plus(bound) if bound and _counts_from_the_end(bound) else bound
        for bound in (low, high)
    )
    low = None if low == ZERO else low
    high = None if high == total else high
    if low is None and high is None:
        return data
    rows = data.rows
    if data.timeline.order is Order.AS_READ and (layer := _one_layer(data, low, high)):
        return data._replace(rows=layer, picks=None)
    if len(rows) > 1 and data.timeline.order is Order.AS_READ:
        rows, low, high = _unstacked(state, rows, low, high)
    if low or high:
        drawn = data.positions and data.timeline.order is Order.SHUFFLED
        split = Split(site, Style.RANDOM if drawn else Style.POSITION, data.timeline)
        axis = ("position", rows, data.timeline.arrangement)
        rows = restrict(rows, state.part(axis, Interval(low, high), split))
    return data._replace(rows=rows, picks=None)


def _one_layer(data: Data, low: Linear | None, high: Linear | None) -> Rows:
    """Rows that were stacked on themselves, and are cut at the seam, hold no copies any more."""
    copies = data.rows[0].copies[-1] if data.rows and data.rows[0].copies else None
    if copies and copies.site == data.stacked and data.rows == resampled(copies.rows, copies):
        if {low, high} == {None, row_count(copies.rows)}:
            return copies.rows
    return ()


def _counts_from_the_end(bound: Linear) -> bool:
    lengths = [isinstance(term, Count) and weight < 0 for term, weight in bound.terms]
    return bound.sign() == -1 or (bool(lengths) and all(lengths))


def one_row(state: State, data: Data, position: Linear, site: Site) -> Data:
    """The row at a loop's counter stands for each of the rows that the loop visits."""
    for loop in loops_in(position):
        if loop.over is None:
            loop.over = data
        offset = position.minus(Linear.of(loop))
        if loop.counts and loop.stride == ONE:
            # An inner loop may read a window row by row.
            note_bounds(state, data, loop.counts[0].plus(offset), loop.counts[1].plus(offset), site)
        if loop.counts and not data.element and len(data.rows) == 1 and not loops_in(offset):
            # A constant offset only reaches a neighbour. Any other moves the whole range.
            low, high = (bound.plus(offset) if offset.terms else bound for bound in loop.counts)
            data = between(state, data, low, high, site)
        if offset != ZERO:
            data = data.each_column(lambda column: column.reaching(Reach.WINDOW))
    return data._replace(element=True, picks=None)


def component(data: Data) -> Data:
    """One item of an array of modes is a series over the rows that were decomposed."""
    if data.transposed and any(each.smooths for each in in_order(data.taints, Lookahead)):
        return data.holding(data.whole)._replace(element=False, transposed=False)
    return data


def visited_rows(element: Data) -> Rows:
    """The rows of an element, over all the passes of the loop that it came from."""

    return without_cuts(element.rows, is_of_one_pass)


def as_windows(data: Data, site: Site) -> Data:
    data = data.in_windows(Windows(site)).temporal(site)
    return data.each_column(lambda column: column.reaching(Reach.WINDOW))


def _window(state: State, data: Data, low: Linear, high: Linear, site: Site) -> Data:
    loop = loops_in(low)[0]
    width = high.minus(low)
    slides = overlaps(_step(loop, low), width)
    visited = one_row(state, data, Linear.of(loop), site)
    if not slides:
        visited = visited if width == ONE else data._replace(element=True)
    if width == ONE and low != Linear.of(loop):
        visited = visited.each_column(lambda column: column.reaching(Reach.WINDOW))
    # Within one pass of the loop the slice is apart from its neighbours, as in a backtest.
    axis = ("position", data.rows, data.timeline.arrangement)
    part = state.part(axis, Interval(low, high), Split(site, Style.POSITION, data.timeline))
    visited = visited._replace(rows=restrict(visited.rows, part))
    return as_windows(visited, site) if slides else visited


def _step(loop: Loop, bound: Linear) -> Linear:
    """How far a bound moves on each pass of a loop."""
    return loop.stride.times(dict(bound.terms)[loop])


def clock_window(value: Value, loops: list[Loop], site: Site) -> Data | None:
    """A value as one window, if it is read from a period that overlaps the next pass's."""
    column = column_of(value)
    steps = [step for step in in_order(column.taints, Step) if _slides(step.rows, loops)]
    data = value.data if isinstance(value, Table) else None
    if steps and not any(step.keys or not step.by_hand for step in steps):
        data = steps[0].data.remade().holding(Column(column.taints.difference(steps)))
    if data is None or data.element or not _slides(data.rows, loops):
        return None

    rows = without_cuts(data.rows, moves_with_a_loop)
    return as_windows(data._replace(rows=rows, element=True), site)


def _slides(rows: Rows, loops: list[Loop]) -> bool:
    bounds = periods(rows)
    return any(
        high.minus(low).compare(_step(loop, low).moved(INSTANT)) == 1
        for low, _ in bounds
        for _, high in bounds
        if low and high and not loops_in(high.minus(low))
        for loop in loops_in(low)
        if loop in loops
    )


def reversed_rows(data: Data) -> Data:
    order = _REVERSED.get(data.timeline.order, data.timeline.order)
    arrangement = ("reversed", data.timeline.arrangement)
    return data._replace(timeline=data.timeline._replace(order=order, arrangement=arrangement))


def _strided(state: State, data: Data, key: Slice, site: Site) -> Data:
    step = number_of(key.step)
    if step and step.sign() == -1:
        return reversed_rows(data)
    side: Hashable = number_of(key.start) or ZERO
    part = state.part(("stride", data.rows, step), side, Split(site, Style.VALUE))
    return data._replace(rows=restrict(data.rows, part))


def _unstacked(
    state: State, rows: Rows, low: Linear | None, high: Linear | None
) -> tuple[Rows, Linear | None, Linear | None]:
    """Undo a concatenation where a bound falls on one of its seams."""
    start, stop = (_seam(rows, bound) for bound in (low, high))
    if start is not None or stop is not None:
        kept = rows[start:stop]
        return kept or rows, None if start else low, None if stop or start else high
    seam = _seam_by_role(state, rows)
    bounds = [bound for bound in (low, high) if bound]
    fractional = any(abs(weight) != 1 for bound in bounds for _, weight in bound.terms)
    trims = all(not bound.terms and bound.constant < _SMALLEST_TABLE for bound in bounds)
    if (
        seam is None
        or trims
        or fractional
        or any(_is_product(term) for b in bounds for term, _ in b.terms)
    ):
        return rows, low, high
    # A literal or unknown bound on training and test rows stacked is taken to be the seam.
    if high is None or (low and not low.terms and high.terms):
        return rows[seam:], None, None
    if low is None:
        return rows[:seam], None, None if high.terms else high
    return rows[:seam], low, high


def _is_product(term: Hashable) -> bool:
    return isinstance(term, tuple) and term[0] is not Table


def _seam(rows: Rows, bound: Linear | None) -> int | None:
    if bound is None:
        return None
    head, tail = counted(Linear(0, bound.terms)), counted(row_count(rows).minus(bound))
    for seam in range(1, len(rows)):
        before, after = rows[:seam], rows[seam:]
        if row_count(before) == bound:
            return seam
        if head and all(overlap((each,), head) for each in before) and not overlap(after, head):
            return seam
        if tail and all(overlap((each,), tail) for each in after) and not overlap(before, tail):
            return seam
    return None


def _seam_by_role(state: State, rows: Rows) -> int | None:
    roles = [state.facts.role(segment) for segment in rows]
    for seam in range(len(rows) - 1, 0, -1):
        if roles[seam] is not roles[seam - 1] and roles[seam] in (Role.TEST, Role.VALIDATION):
            return seam
    return 1 if roles[0] is Role.TEST and roles[1] is Role.TRAIN else None
