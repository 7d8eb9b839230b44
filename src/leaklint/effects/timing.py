"""Times, durations, and operations that read a row's neighbours in time."""

import re

from leaklint.domain import names
from leaklint.domain.data import Column, Data, Grouping, Nature, Reach, mix
from leaklint.domain.facts import Lookahead, loops_in
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Latest, Order, Timeline
from leaklint.domain.values import Const, Derived, Table, Unknown, Value
from leaklint.effects import masks
from leaklint.effects.calls import Call, data_effect, effect
from leaklint.effects.coercion import known_data
from leaklint.effects.reading import column_of, day_number, key_of, number_of
from leaklint.effects.slicing import as_windows
from leaklint.effects.sources import made_up
from leaklint.library.api import Does

_DAYS_IN = {
    **dict.fromkeys(("d", "day", "days"), 1.0),
    **dict.fromkeys(("w", "week", "weeks"), 7.0),
    **dict.fromkeys(("h", "hour", "hours"), 1 / 24),
    **dict.fromkeys(("min", "minute", "minutes"), 1 / 1440),
    **dict.fromkeys(("s", "second", "seconds"), 1 / 86400),
    **dict.fromkeys(("month", "months"), 30.0),
    **dict.fromkeys(("year", "years"), 365.0),
}
_DURATION = re.compile(r"\s*(\d{1,9})\s*([a-z]+)\s*")


def moment(number: Linear | None) -> Derived:
    return Derived(Column(nature=Nature.TIME), number)


@effect(Does.TO_TIME)
def to_time(call: Call) -> Value:
    value = call.arg(0, "arg", "data", "start")
    if call.name == "date_range":
        stamps = made_up(call).holding(Column(nature=Nature.TIME))
        return Table(stamps)
    if call.name == "Timestamp" and len(call.args) > 2:
        return date(call)
    if isinstance(value, Const) and value.value in ("now", "today"):
        return now(call)
    if isinstance(value, Unknown) and not value.inputs:
        return moment(value.number)
    data = known_data(call.world, value, call.site)
    if data is None:
        return moment(number_of(value) or Linear.of(key_of(value)))
    stamps = data.holding(data.whole._replace(nature=Nature.TIME), data.name)
    return Table(stamps._replace(positions=data.positions))


@effect(Does.DATE)
def date(call: Call) -> Value:
    parts = [call.constant(at, unit) for at, unit in enumerate(("year", "month", "day"))]
    known = day_number(*parts) if all(isinstance(part, int) for part in parts) else None
    return moment(known or Linear.of(("date", *map(key_of, call.values))))


@effect(Does.NOW)
def now(call: Call) -> Value:
    return moment(Linear.of(Latest()))


@effect(Does.DURATION)
def duration(call: Call) -> Value:
    amount, unit = call.arg(0, "value"), call.constant(1, "unit", default="days")
    if isinstance(amount, Table):
        return Table(amount.data.holding(amount.data.whole._replace(nature=Nature.DURATION)))
    for keyword, value in call.kwargs.items():
        if keyword in _DAYS_IN:
            amount, unit = value, keyword
    if isinstance(amount, Const) and (found := _DURATION.fullmatch(str(amount.value).lower())):
        amount, unit = Const(int(found[1])), found[2]
    number = number_of(amount) or Linear.of(key_of(amount))
    days = number.times(_DAYS_IN.get(str(unit).lower(), 1))
    return Derived(Column(column_of(amount).marks, nature=Nature.DURATION), days)


def _along_time(call: Call, data: Data) -> Data:
    inside = data.grouping if data.grouping and data.grouping.inside else None
    return data._replace(grouping=inside, picks=None).temporal(None if data.element else call.site)


@data_effect(Does.TIME_BINS)
def time_bins(call: Call, data: Data) -> Value:
    timeline = Timeline(data.timeline.evidence or call.site, Order.BY_TIME, indexed=True)
    grouping = None if call.name == "asfreq" else Grouping((), by_time=True)
    return filled_by_option(call, data._replace(timeline=timeline, grouping=grouping))


def filled_by_option(call: Call, data: Data) -> Value:
    backward = call.constant(None, "method") in ("bfill", "backfill", "nearest")
    return fill_backward(call.with_args(), data) if backward else Table(data)


@data_effect(Does.ROLLING)
def rolling(call: Call, data: Data) -> Value:
    windows = _along_time(call, _centred(call, data))
    return Table(windows._replace(grouping=Grouping((), window=True)))


def _centred(call: Call, data: Data) -> Data:
    if call.constant(None, "center") is not True:
        return data
    width = call.constant(1, "window", "window_size")
    reach = width // 2 if isinstance(width, int) else None
    return data.marked([Lookahead(call.site, "a centred window", reach, evidence=call.site)])


@data_effect(Does.CUMULATE)
def cumulate(call: Call, data: Data) -> Value:
    if call.name in ("cumcount", "ngroup"):
        data = data.holding(Column(), masks.ORDINAL)._replace(
            grain=data.grouping.keys if data.grouping else ()
        )
    result = _centred(call, data).each_column(lambda column: column.reaching(Reach.WINDOW))
    result = result._replace(grouping=None)
    return Table(result.temporal(call.site if call.name.startswith(("rolling", "ewm")) else None))


def _shifted(call: Call, data: Data) -> Data:
    periods = number_of(call.arg(1, "periods", "n")) or Linear(1)
    steps = None if periods.terms else int(periods.constant)
    starts = [
        loop.counts[0] for loop in loops_in(periods) if loop.counts and periods == Linear.of(loop)
    ]
    if periods.sign() == -1 or any(start.sign() == -1 for start in starts):
        calendar = data.whole.nature is Nature.CALENDAR or names.is_calendar(data.name)
        if not (calendar or data.whole.nature is Nature.TIME):
            reach = steps and -steps
            ahead = Lookahead(call.site, f"`{call.name}` by a negative step", reach)
            ahead.evidence = call.site
            data = data.marked([ahead])
    else:
        data = data.each_column(lambda column: _lagged(column, steps))
    return data.each_column(
        lambda c: c.shifted(-steps) if steps is not None else c.reaching(Reach.WINDOW)
    )


def _lagged(column: Column, steps: int | None) -> Column:
    """A lag cancels a look ahead that is no longer than itself."""
    undone = {
        mark
        for mark in column.marks
        if isinstance(mark, Lookahead)
        and not mark.fills_gaps
        and (steps is None or mark.steps is None or mark.steps <= steps)
    }
    return column._replace(marks=column.marks - undone)


@data_effect(Does.SHIFT, Does.DIFFERENCE)
def shift(call: Call, data: Data) -> Value:
    if data.element or call.constant(None, "axis") in (1, "columns"):
        return Table(data.each_column(lambda column: column.reaching(Reach.WINDOW)))
    moved = _shifted(call, data)
    if call.api.does is Does.DIFFERENCE:
        columns = {name: mix([data.columns[name], each]) for name, each in moved.columns.items()}
        rest = data.rest and moved.rest and mix([data.rest, moved.rest])
        moved = moved._replace(columns=columns, rest=rest)
    return Table(_along_time(call, moved.holding(moved.whole) if moved.series else moved))


def _ungrouped(data: Data) -> Data:
    return data if data.grouping is None or data.grouping.inside else data._replace(grouping=None)


@data_effect(Does.FILL_FORWARD)
def fill_forward(call: Call, data: Data) -> Value:
    def filled(column: Column) -> Column:
        plain = column.nature is Nature.PLAIN
        return column._replace(nature=Nature.FILLED_FORWARD) if plain else column

    return call.result(_ungrouped(data).each_column(filled))


@data_effect(Does.FILL_BACKWARD, Does.INTERPOLATE)
def fill_backward(call: Call, data: Data) -> Value:
    if call.constant(1, "method") in ("pad", "ffill"):
        return fill_forward(call, data)
    if data.element or call.constant(None, "axis") in (1, "columns"):
        return call.result(data)
    name = "`interpolate`" if call.api.does is Does.INTERPOLATE else "a backward fill"
    ahead = Lookahead(call.site, name, fills_gaps=True, evidence=data.timeline.evidence)

    def filled(column: Column) -> Column:
        return column if column.nature is not Nature.PLAIN else column.marked([ahead])

    return call.result(_ungrouped(data).each_column(filled))


@data_effect(Does.WINDOWS)
def windows(call: Call, data: Data) -> Value:
    if data.element or call.constant(None, "axis", "dimension", default=0) != 0:
        return Table(data)
    return Table(as_windows(data, call.site)._replace(array=True))
