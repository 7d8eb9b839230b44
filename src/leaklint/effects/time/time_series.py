"""Operations that read a row's neighbours in time."""

from leaklint.domain import names
from leaklint.domain.data import Column, Data, Grouping, Nature, Reach, mix
from leaklint.domain.facts import Lookahead, loops_in
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Order, Timeline
from leaklint.domain.values import Table, Value
from leaklint.effects.calls.call import Call, data_effect
from leaklint.effects.tables import masks
from leaklint.effects.tables.gaps import filled_by_option
from leaklint.effects.tables.row_ranges import as_windows
from leaklint.effects.values.properties import number_of
from leaklint.library.api import Does


def _along_time(call: Call, data: Data) -> Data:
    inside = data.grouping if data.grouping and data.grouping.inside else None
    return data._replace(grouping=inside, picks=None).temporal(None if data.element else call.site)


@data_effect(Does.TIME_BINS)
def time_bins(call: Call, data: Data) -> Value:
    timeline = Timeline(data.timeline.evidence or call.site, Order.BY_TIME, indexed=True)
    grouping = None if call.flag("only_reshapes") else Grouping((), by_time=True)
    return filled_by_option(call, data._replace(timeline=timeline, grouping=grouping))


@data_effect(Does.ROLLING)
def rolling(call: Call, data: Data) -> Value:
    windows = _along_time(call, _centred(call, data))
    return Table(windows._replace(grouping=Grouping((), window=True)))


def _centred(call: Call, data: Data) -> Data:
    if not call.flag("center"):
        return data
    width = call.constant("window")
    reach = width // 2 if isinstance(width, int) else None
    return data.marked([Lookahead(call.site, "a centred window", reach, evidence=call.site)])


@data_effect(Does.CUMULATE)
def cumulate(call: Call, data: Data) -> Value:
    if call.flag("numbers_rows"):
        data = data.holding(Column(), masks.ORDINAL)._replace(
            grain=data.grouping.keys if data.grouping else ()
        )
    result = _centred(call, data).each_column(lambda column: column.reaching(Reach.WINDOW))
    result = result._replace(grouping=None)
    return Table(result.temporal(call.site if call.flag("over_time") else None))


def _shifted(call: Call, data: Data) -> Data:
    periods = number_of(call.arg("periods")) or Linear(1)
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
    if data.element or call.along_columns:
        return Table(data.each_column(lambda column: column.reaching(Reach.WINDOW)))
    moved = _shifted(call, data)
    if call.api.does is Does.DIFFERENCE:
        columns = {name: mix([data.columns[name], each]) for name, each in moved.columns.items()}
        rest = data.rest and moved.rest and mix([data.rest, moved.rest])
        moved = moved._replace(columns=columns, rest=rest)
    return Table(_along_time(call, moved.holding(moved.whole) if moved.series else moved))


@data_effect(Does.WINDOWS)
def windows(call: Call, data: Data) -> Value:
    if data.element or call.constant("axis") != 0:
        return Table(data)
    return Table(as_windows(data, call.site)._replace(array=True))
