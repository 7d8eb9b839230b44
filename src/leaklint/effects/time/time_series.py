"""Operations that read a row's neighbours in time."""

from collections.abc import Hashable
from math import inf

from leaklint.domain import names
from leaklint.domain.data import BLANK, MYSTERY, Column, Data, Grouping, Nature, Reach, mix
from leaklint.domain.facts import Lookahead, Loop
from leaklint.domain.linear import ONE, ZERO, Linear
from leaklint.domain.rows import Order, Timeline
from leaklint.domain.sites import Site
from leaklint.domain.values import Derived, Instance, Items, Table, Value
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import NOT_CONSTANT, Call, data_effect, effect
from leaklint.effects.tables import masks
from leaklint.effects.tables.column_keys import choose_columns
from leaklint.effects.tables.gaps import filled_by_option
from leaklint.effects.tables.row_ranges import as_windows, between
from leaklint.effects.tables.rowwise import transposed
from leaklint.effects.tables.sliding import overlaps
from leaklint.effects.values.properties import key_of, number_of, taints_of
from leaklint.library.api import Does

# The first and the last row of a window, counted from the row that it belongs to.
Frame = tuple[float, float]
TRAILING: Frame = (-inf, 0)
EARLIER: Frame = (-inf, -1)


def _along_time(call: Call, data: Data) -> Data:
    inside = data.grouping if data.grouping and data.grouping.inside else None
    return data._replace(grouping=inside, picks=None).temporal(None if data.element else call.site)


@data_effect(Does.TIME_SERIES)
def time_series(call: Call, data: Data) -> Value:
    if columns := call.arg("columns"):
        data = choose_columns(data, columns)
    timeline = Timeline(call.site, Order.BY_TIME, indexed=True)
    return Table(data._replace(timeline=timeline, library=call.api.framework.name))


@data_effect(Does.TIME_BINS)
def time_bins(call: Call, data: Data) -> Value:
    timeline = Timeline(data.timeline.evidence or call.site, Order.BY_TIME, indexed=True)
    grouping = None if call.flag("only_reshapes") else Grouping((), by_time=True)
    return filled_by_option(call, data._replace(timeline=timeline, grouping=grouping))


def _age(data: Data) -> int:
    """How many rows the newest of its values lags by. A look ahead that far sees no later row."""
    offsets = {each.offset for each in data.whole.inputs} - {Reach.STATISTIC}
    lags = [-each if isinstance(each, int) else 0 for each in offsets]
    return max(min(lags, default=0), 0)


def looking_ahead(data: Data, frame: Frame, site: Site, *, backwards: bool) -> Data:
    """`data` with the taint of a window, if that reaches later rows."""
    start, end = frame
    reach = -start if backwards else end
    if reach <= _age(data) or data.element:
        return data
    name = "a centred window" if start == -end else "a forward window"
    name = "a window over rows sorted newest first" if backwards else name
    steps = None if reach == inf else int(reach)
    return data.tainted([Lookahead(site, name, steps, evidence=site)])


def holds_own_row(frame: Frame) -> bool:
    return frame[0] <= 0 <= frame[1]


def frame_of(call: Call) -> Frame:
    """The frame that the options of a rolling or cumulative call give."""
    width = call.constant("window")
    if call.flag("center"):
        half = width // 2 if isinstance(width, int) else inf
        return -half, half
    if isinstance(window := call.arg("window"), Instance) and "<ahead>" in window.fields:
        size = number_of(window.fields["<ahead>"])
        return 0, size.constant - 1 if size and not size.terms else inf
    if call.flag("reverse"):
        return 0, inf
    closed = call.constant("closed")
    unknown = closed is NOT_CONSTANT or call.arg("offset")
    return EARLIER if unknown or closed in ("left", "neither", "none") else TRAILING


@effect(Does.FORWARD_WINDOW)
def forward_window(call: Call) -> Value:
    return Instance({"<ahead>": call.arg("window") or Derived()})


def rolling(call: Call, data: Data) -> Value:
    frame = frame_of(call)
    data = looking_ahead(data, frame, call.site, backwards=data.timeline.runs_backwards)
    grouping = Grouping((), window=True, holds_own_row=holds_own_row(frame))
    return Table(_along_time(call, data)._replace(grouping=grouping))


@data_effect(Does.CUMULATE)
def cumulate(call: Call, data: Data) -> Value:
    if call.flag("numbers_rows"):
        keys = data.grouping.keys if data.grouping else ()
        return Table(data.holding(Column(), masks.ORDINAL)._replace(grain=keys, grouping=None))
    frame, temporal = frame_of(call), call.flag("over_time")
    if temporal or data.timeline.evidence:
        data = looking_ahead(data, frame, call.site, backwards=data.timeline.runs_backwards)
    own_row = holds_own_row(frame) and call.constant("takes") is None and not call.along_columns
    result = data.each_column(lambda column: column.windowed(own_row=own_row))
    return Table(result._replace(grouping=None).temporal(call.site if temporal else None))


def shifted(data: Data, periods: Linear, site: Site, name: str) -> Data:
    """Each row takes the value of the row that lies `periods` earlier in time."""
    steps = None if periods.terms else int(periods.constant)
    starts = [
        periods.plus(loop.counts[0].minus(Linear.of(loop)).times(weight))
        for loop, weight in periods.terms
        if isinstance(loop, Loop) and loop.counts and len(periods.terms) == 1
    ]
    if periods.sign() == -1 or any(start.sign() == -1 for start in starts):
        calendar = data.whole.nature is Nature.CALENDAR or names.is_calendar(data.name)
        is_past = steps is not None and -steps <= _age(data)
        if not (calendar or is_past or data.whole.nature is Nature.TIME):
            ahead = Lookahead(
                site, name, steps and -steps, evidence=site, starts_a_window=starts == [ZERO]
            )
            data = data.tainted([ahead])
    else:
        data = data.each_column(lambda column: _lagged(column, steps))
    return data.each_column(
        lambda c: c.shifted(-steps) if steps is not None else c.reaching(Reach.WINDOW)
    )


def _lagged(column: Column, steps: int | None) -> Column:
    """A lag cancels a look ahead that is no longer than itself."""
    undone = {
        taint
        for taint in column.taints
        if isinstance(taint, Lookahead)
        and not taint.fills_gaps
        and not (taint.smooths and taint.steps is None)
        and (steps is None or taint.steps is None or taint.steps <= steps)
    }
    # Its leading gaps can be filled from no later row than their own.
    nature = Nature.FILLED_FORWARD if column.nature is Nature.PLAIN else column.nature
    return column._replace(taints=column.taints - undone, nature=nature)


@effect(Does.SHIFT, Does.DIFFERENCE)
def shift(call: Call) -> Value:
    data, subjects = call.data(), call.state.subjects
    if data is None and subjects and call.flag("by_name") and call.args:
        data = choose_columns(subjects[-1], call.args[0])
    if data is None:
        return call.no_rows()
    # `np.roll` also rotates folds and images, so it says nothing of time by itself.
    if call.flag("wraps_around") and not (data.series and data.timeline.evidence):
        return Table(data.each_column(lambda column: column.reaching(Reach.WINDOW)))
    if data.element or call.along_columns:
        return Table(data.each_column(lambda column: column.reaching(Reach.WINDOW)))
    given = call.arg("periods")
    if isinstance(given, Items) and given.items:
        columns: dict[Hashable, Column] = {
            f"{name}_{key_of(each)}": _moved(call, data, each).column(name)
            for each in given.items
            for name in data.columns
        }
        return Table(_along_time(call, data.having(columns, data.rest and MYSTERY)))
    moved = _moved(call, data, given)
    if call.api.does is Does.DIFFERENCE:
        differences = {
            name: mix([data.columns[name], each]) for name, each in moved.columns.items()
        }
        rest = data.rest and moved.rest and mix([data.rest, moved.rest])
        moved = moved._replace(columns=differences, rest=rest)
    return Table(_along_time(call, moved.holding(moved.whole) if moved.series else moved))


def _moved(call: Call, data: Data, given: Value | None) -> Data:
    periods, name = number_of(given) or Linear(1), f"`{call.name}` by a negative step"
    if call.flag("leads"):
        periods, name = periods.times(-1), f"`{call.name}`"
    # A shift by a frequency moves the time stamps, whatever the order of the rows.
    if data.timeline.runs_backwards and call.arg("freq") is None:
        periods, name = periods.times(-1), f"`{call.name}` on rows sorted newest first"
    return shifted(data, periods, call.site, name)


@data_effect(Does.SMOOTH)
def smooth(call: Call, data: Data) -> Value:
    """A filter or a decomposition, whose value at each row reads both sides of it."""
    evidence = call.site if call.flag("over_time") else data.timeline.evidence
    along_rows = data.series or call.constant("axis") == 0
    sides = call.constant("sides")
    two_sided = (sides is True or sides in (None, 2, "same")) and not key_of(call.arg("origin"))
    if along_rows and two_sided and not data.element and data.whole != BLANK:
        width = call.constant("window")
        steps = width // 2 if isinstance(width, int) else None
        ahead = Lookahead(call.site, f"`{call.name}`", steps, smooths=True, evidence=evidence)
        data = data.tainted([ahead])
    result = data.tainted(taints_of(*call.values) - data.taints).each_column(
        lambda column: column.windowed(own_row=False)
    )
    result = result.holding(result.whole) if result.series else result
    result = result.temporal(None if data.element else evidence)
    if call.flag("components_first"):
        result = transposed(result.having({}, result.whole))
    if count := call.constant("components"):
        return Items(Table(result) for _ in range(count))
    return Table(result)


@data_effect(Does.WINDOWS)
def windows(call: Call, data: Data) -> Value:
    step, width = number_of(call.arg("step")) or ONE, number_of(call.arg("width"))
    is_apart = step != ONE and not (width and overlaps(step, width))
    if data.element or call.constant("axis") != 0 or is_apart:
        return Table(data)
    start, end = (number_of(call.arg(role)) for role in ("start", "end"))
    data = between(call.state, data, start, end, call.site)
    targets = known_data(call.state, call.arg("targets"), call.site)
    label = targets.whole if targets else data.label
    return Table(as_windows(data, call.site)._replace(array=True, label=label))
