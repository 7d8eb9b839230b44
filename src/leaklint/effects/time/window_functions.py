"""Column expressions that are computed over a window: Spark's and polars' `over` and `rolling`."""

from math import inf

from leaklint.domain.data import Column, Data, Grouping, Input, Reach
from leaklint.domain.facts import Learns, Lookahead, Step
from leaklint.domain.values import Derived, External, Items, Table, Value
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.tables.ordering import keys_of, sort
from leaklint.effects.tables.statistics import learn
from leaklint.effects.time import time_series
from leaklint.effects.time.time_series import EARLIER, TRAILING, Frame
from leaklint.effects.values.properties import column_of, number_of
from leaklint.library.api import Does

_NAMED_BOUNDS = {"unboundedPreceding": -inf, "currentRow": 0, "unboundedFollowing": inf}


@effect(Does.WINDOW_CLAUSE)
def window_clause(call: Call) -> Value:
    """A window's definition is a table with no rows, which is grouped, sorted and given a frame."""
    if not call.is_method:
        call = call.with_args(Table(Data((), {}, grouping=Grouping(()))), *call.args)
    data = call.data()
    if data is None or data.rows or data.grouping is None:
        return call.arg(0) or Derived()
    clause = call.constant("clause")
    if clause == "order":
        return sort(call, data)
    if clause == "partition":
        keys = tuple(key for value in call.args[1:] for key in keys_of(value))
        return Table(data._replace(grouping=data.grouping._replace(keys=keys)))
    start, end = (_bound(call.arg(role)) for role in ("start", "end"))
    frame = EARLIER if end is None else (-inf if start is None else start, end)
    return Table(data._replace(grouping=data.grouping._replace(frame=frame)))


def _bound(value: Value | None) -> float | None:
    if isinstance(value, External):
        return _NAMED_BOUNDS.get(value.path.rpartition(".")[2])
    number = number_of(value)
    return number.constant if number and not number.terms else None


@effect(Does.OVER)
def over(call: Call) -> Value:
    """`mean().over(key)`: the statistic that was just taken is one for each group or window."""
    value, given, subjects = call.args[0], call.arg(1), call.state.subjects
    keys = tuple(keys_of(Items(call.args[1:])))
    if isinstance(given, Table) and not given.data.rows and (window := given.data.grouping):
        keys, backwards = window.keys, given.data.timeline.runs_backwards
        if isinstance(value, Table):
            turned = backwards != value.data.timeline.runs_backwards
            return Table(_turned(call, value.data)) if turned else value
        frame = window.frame or (TRAILING if given.data.timeline.ordered_at else (-inf, inf))
        if subjects and frame != (-inf, inf):
            return _over_frame(call, value, frame, backwards=backwards)
    column = column_of(value)
    learned = any(isinstance(taint, Step) for taint in column.taints)
    if isinstance(value, Derived) and subjects and not learned:
        column = column.tainted([learn(call, subjects[-1])])
    for step in _just_taken(call, column):
        step.keys, step.is_applied = step.keys or keys, True
    return value if isinstance(value, Table) else Derived(column.reaching(Reach.GROUP))


@effect(Does.ROLLING)
def rolling(call: Call) -> Value:
    value = call.arg("data")
    if isinstance(value, Derived) and call.state.subjects:
        offset = call.constant("offset")
        starts_later = isinstance(offset, str) and not offset.startswith("-")
        frame = (1, inf) if starts_later else time_series.frame_of(call)
        return _over_frame(call, value, frame, backwards=False)
    data = call.data()
    return time_series.rolling(call, data) if data else call.no_rows()


def _just_taken(call: Call, column: Column) -> list[Step]:
    steps = [taint for taint in column.taints if isinstance(taint, Step)]
    return [step for step in steps if step.site.statement is call.site.statement]


def _over_frame(call: Call, statistic: Value, frame: Frame, *, backwards: bool) -> Value:
    column = column_of(statistic)
    taken = _just_taken(call, column)
    for step in taken:
        step.learns = Learns.DESCRIPTION
    cells = frozenset(Input(each.table, each.name) for each in column.inputs)
    column = Column(column.taints.difference(taken), cells, column.nature)
    own_row = time_series.holds_own_row(frame)
    series = call.state.subjects[-1].holding(column.windowed(own_row=own_row))
    return Table(time_series.looking_ahead(series, frame, call.site, backwards=backwards))


def _turned(call: Call, data: Data) -> Data:
    """Over the opposite order, a lag is a lead and a lead is a lag."""
    column = data.whole
    offsets = [each.offset for each in column.inputs if isinstance(each.offset, int)]
    own = {
        taint
        for taint in column.taints
        if isinstance(taint, Lookahead) and taint.site.statement is call.site.statement
    }
    column = column._replace(taints=column.taints - own).reaching(Reach.WINDOW)
    if offsets and max(offsets) < 0:
        name = "a lag over rows sorted newest first"
        column = column.tainted([Lookahead(call.site, name, -min(offsets), evidence=call.site)])
    return data.holding(column)
