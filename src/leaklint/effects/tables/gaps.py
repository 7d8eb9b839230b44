"""Fills missing values: with a given value, a statistic, or a neighbouring row."""

from leaklint.domain.data import RECODED, Column, Data, Nature, mix
from leaklint.domain.facts import Lookahead, Step
from leaklint.domain.values import Entries, Table, Value
from leaklint.effects.calls.call import Call, data_effect
from leaklint.effects.tables.ordering import filter_rows
from leaklint.effects.tables.statistics import as_method, statistic
from leaklint.effects.values.properties import column_of, taints_of
from leaklint.library.api import Does

_FILL_STATISTICS = ("mean", "min", "max")


@data_effect(Does.FILL)
def fill(call: Call, data: Data) -> Value:
    method = call.constant("method")
    if method in ("bfill", "backfill", "backward"):
        return fill_backward(call, data)
    if method in ("ffill", "pad", "forward"):
        return fill_forward(call, data)
    if call.flag("conditional") and len(call.args) == 2 and call.state.subjects[-1:] == [data]:
        if not data.series and isinstance(call.args[1], Table) and call.args[1].data.series:
            return filter_rows(call.read_as(Does.FILTER), data)
    values = [*call.args[1:], *call.kwargs.values()]
    if method in _FILL_STATISTICS:
        values = [statistic(as_method(call, method).with_args(Table(data)))]
    for taint in taints_of(*values) if call.flag("fills_gaps") else ():
        if isinstance(taint, Step):
            taint.fills_gaps = True
    if call.flag("recodes"):
        data.mention([(RECODED, data.name)])
    given = call.arg("value")
    if isinstance(given, Entries) and not data.series:
        for name, value in given.fields.items():
            filled = _filled(data.column(name), [value])
            data = (
                data.assign(name, filled) if isinstance(name, str) else data.tainted(filled.taints)
            )
    elif data.series:
        data = data.holding(_filled(data.whole, values), data.name)
    else:
        data = data.tainted(taints_of(*values) - data.taints)
    return call.result(data)


def _filled(column: Column, values: list[Value]) -> Column:
    return mix([column, *map(column_of, values)])._replace(nature=column.nature)


def filled_by_option(call: Call, data: Data) -> Value:
    backward = call.constant("method") in ("bfill", "backfill", "nearest")
    return fill_backward(call.with_args(), data) if backward else Table(data)


def _ungrouped(data: Data) -> Data:
    return data if data.grouping is None or data.grouping.inside else data._replace(grouping=None)


@data_effect(Does.FILL_FORWARD)
def fill_forward(call: Call, data: Data) -> Value:
    if data.timeline.runs_backwards:
        return _from_later_rows(call, data, "a forward fill of rows sorted newest first")
    return _from_earlier_rows(call, data)


@data_effect(Does.FILL_BACKWARD, Does.INTERPOLATE)
def fill_backward(call: Call, data: Data) -> Value:
    # A spline of order zero holds the last value.
    if call.constant("method") in ("pad", "ffill", "zero", "previous"):
        return fill_forward(call, data)
    # Past the last known value there is nothing to interpolate towards.
    if call.constant("area") == "outside" and call.constant("direction") in (None, "forward"):
        return fill_forward(call, data)
    if call.api.does is Does.INTERPOLATE:
        return _from_later_rows(call, data, "`interpolate`")
    if data.timeline.runs_backwards:
        return _from_earlier_rows(call, data)
    return _from_later_rows(call, data, "a backward fill")


def _from_earlier_rows(call: Call, data: Data) -> Value:
    def filled(column: Column) -> Column:
        plain = column.nature is Nature.PLAIN
        return column._replace(nature=Nature.FILLED_FORWARD) if plain else column

    return call.result(_ungrouped(data).each_column(filled))


def _from_later_rows(call: Call, data: Data, name: str) -> Value:
    if data.element or call.along_columns:
        return call.result(data)
    ahead = Lookahead(call.site, name, fills_gaps=True, evidence=data.timeline.evidence)

    def filled(column: Column) -> Column:
        return column if column.nature is not Nature.PLAIN else column.tainted([ahead])

    return call.result(_ungrouped(data).each_column(filled))
