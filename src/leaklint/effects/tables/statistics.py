"""Computation across rows: statistics, rescaling, category mappings and group summaries."""

from collections.abc import Hashable
from dataclasses import replace

from leaklint.domain import names
from leaklint.domain.data import (
    DUMMIES,
    EVERY,
    Column,
    Data,
    Grouping,
    Input,
    Listed,
    Nature,
    Reach,
    Taint,
    mix,
)
from leaklint.domain.facts import AsOf, Elapsed, Evaluation, Learns, Step, in_order
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Latest, Order, Source
from leaklint.domain.values import Const, Derived, Entries, Items, Table, Value
from leaklint.effects import rankings, scoring
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import EFFECTS, NO_API, NOT_CONSTANT, Call, data_effect, effect
from leaklint.effects.tables.column_keys import choose_columns
from leaklint.effects.tables.combining import note_repeats
from leaklint.effects.tables.groups import group_keys
from leaklint.effects.tables.masks import is_timelike, summary_of, time_tests
from leaklint.effects.tables.operators import elementwise
from leaklint.effects.tables.ordering import keys_of
from leaklint.effects.values.objects import CALLABLE
from leaklint.effects.values.properties import column_of, is_moment, key_of, names_of, taints_of
from leaklint.library import lookup
from leaklint.library.api import Better, Does, Takes

_EARLIEST = (Takes.LOWEST, Takes.FIRST)
_LATEST = (Takes.HIGHEST, Takes.LAST)
_KEEP_TIME = (*_EARLIEST, *_LATEST, Takes.AVERAGE, Takes.QUANTILE)


def as_method(call: Call, name: str) -> Call:
    """The call of the method that a string names, as in `agg("max")`."""
    return replace(call, name=name, api=lookup.method(name) or NO_API, args=(), kwargs={})


def _gives_a_time(call: Call, column: Column, name: Hashable) -> bool:
    keeps = call.constant("takes") in _KEEP_TIME and call.api.does is not Does.ARG_EXTREME
    return keeps and is_timelike(call.state, column, name)


def learn(call: Call, data: Data, learns: Learns = Learns.STATISTIC) -> Step:
    keys = group_keys(call.state, data)
    step = Step(call.site, call.name, learns, data, keys=keys)
    # A group's first value comes before all its others.
    if call.constant("takes") is Takes.FIRST:
        step.learns = Learns.DESCRIPTION
    call.state.record(step)
    for elapsed in in_order(data.taints, Elapsed) if keys else ():
        call.state.facts.as_ofs.append(AsOf(call.site, step, elapsed.moment))
    return step


def _across_rows(call: Call, data: Data) -> bool:
    if data.element:
        return False
    axis = call.arg("axis")
    axes = names_of(axis) if axis else [0]
    return axes is not None and (0 in axes or "index" in axes or "rows" in axes)


def _across_variants(call: Call, data: Data) -> bool:
    """The first axis of a list of columns, or of several models' outputs, is that of the list."""
    given = call.arg(0)
    if not (isinstance(given, Items) and call.arg("axis") and call.constant("axis") == 0):
        return False
    parts = [known_data(call.state, each, call.site) for each in given.items]
    # Each pass of a loop may have read another file, with one sample in it.
    is_fixed = not (given.is_open and any(each.origin.one_of_many for each in data.rows))
    return is_fixed and all(
        each and each.rows == data.rows and not (each.element or each.grouping) for each in parts
    )


@effect(Does.STATISTIC, Does.QUANTILE, Does.TOTAL, Does.ARG_EXTREME)
def statistic(call: Call) -> Value:
    if call.flag("variadic") and len(call.args) > 1:
        if any(isinstance(each, Derived) and is_moment(each) for each in call.args):
            return Derived(Column(taints_of(*call.args), nature=Nature.TIME))
        clips = any(isinstance(each, Const) for each in call.args)
        return rankings.summarised(call, taints_of(*call.args if not clips else ())) or elementwise(
            call.state, call.args, call.site
        )
    if call.flag("may_score") and scoring.are_predictions_and_labels(call.args[:2]):
        return scoring.score(call.state, call.site, taints_of(*call.args[:2]), Better.NEITHER)
    first = call.arg(0)
    if isinstance(first, Const) and call.state.subjects and call.flag("by_name"):
        call = call.with_args(Table(choose_columns(call.state.subjects[-1], first)))
    elif not call.args and call.state.subjects:
        call = call.with_args(Table(call.state.subjects[-1]))
    if scored := rankings.summarised(call, rankings.candidates_in(call.arg(0))):
        return scored
    data = call.data()
    if data is None:
        return call.no_rows()
    if chosen := call.arg("columns"):
        several = data.grouping and len(call.args) > 2
        data = choose_columns(data, Items(call.args[1:]) if several else chosen)
    if data.grouping and not data.grouping.inside:
        return Table(_summary(call, data))
    if call.flag("of_shape") and not (data.element or _across_rows(call, data)):
        return Derived()  # `x.size(1)` is one number, and not one for each row
    if not _across_rows(call, data) or _across_variants(call, data):
        return scoring.of_each_row(call, data.holding(mix([data.whole]).reaching(Reach.WINDOW)))
    # `max(texts, key=len)` picks one item, and estimates nothing.
    estimates = call.api.does in (Does.STATISTIC, Does.QUANTILE) and call.arg("key") is None
    return _single_value(call, data, learned=estimates)


def _single_value(call: Call, data: Data, *, learned: bool) -> Value:
    whole, takes = data.whole, call.constant("takes")
    dated = data.series and _gives_a_time(call, whole, data.name)
    if dated and not data.grouping:
        term = (
            Latest(data.rows) if takes in _LATEST else (call.name, data.rows, key_of(call.arg("q")))
        )
        return Derived(Column(nature=Nature.TIME), Linear.of(term))
    predicted = any(isinstance(taint, Evaluation) for taint in whole.taints) and (
        data.series or not data.columns
    )
    gives_bins = isinstance(call.arg("q"), Table)
    may_cut = learned and not (gives_bins or call.flag("may_score"))
    if predicted and may_cut and data.stacked and len(data.rows) > 1:
        # A cut-off that is taken from the predictions for several sets of rows.
        return Derived(Column(frozenset([learn(call, data)])))
    if predicted or whole.nature is Nature.MISSING or data.positions or _is_noise(data):
        return Derived(Column(whole.taints))
    per_group = data.grouping or group_keys(call.state, data)
    column = whole.reaching(Reach.GROUP if per_group else Reach.STATISTIC)
    inputs = frozenset() if takes is Takes.COUNT else column.inputs
    column = Column(whole.taints if data.series else frozenset(), inputs)
    if learned or per_group:
        step = learn(call, data)
        step.is_applied = data.grouping is not None
        step.may_be_a_size = takes is Takes.HIGHEST or whole.nature is Nature.LENGTH
        if dated and takes in _EARLIEST:
            step.learns = Learns.DESCRIPTION
        # A variance stands for the mean inside it, so that the two are applied or left together.
        inner = {each for each in column.taints if _is_summed_up_by(each, step)}
        column = column._replace(taints=column.taints - inner | {step})
    return Derived(column._replace(nature=Nature.TIME if dated else Nature.PLAIN))


def _is_summed_up_by(taint: Taint, outer: Step) -> bool:
    if not (isinstance(taint, Step) and taint.is_statistic):
        return False
    return not (taint.keys or taint.saw_target or outer.keys) and taint.rows == outer.rows


def _is_noise(data: Data) -> bool:
    """Random numbers that were drawn for real rows say nothing of them. Made-up rows are data."""
    made_up = any(each.origin.source is Source.SYNTHETIC for each in data.rows)
    return data.series and data.whole.nature is Nature.RANDOM and not made_up


def _summary(call: Call, data: Data) -> Data:
    """One row for each group, time bin or window."""
    grouping = data.grouping
    assert grouping is not None
    if grouping.by_time:
        return _binned(data)
    if grouping.window:
        own_row = grouping.holds_own_row and call.constant("takes") is not Takes.COUNT
        windowed = data.each_column(lambda column: column.windowed(own_row=own_row))
        return windowed._replace(grouping=None)
    result = summary_of(call.state, data, grouping.keys, call.site)
    step = learn(call, data)
    if call.constant("takes") is Takes.COUNT and not data.series:
        return result.holding(Column(frozenset([step]), frozenset([Input(step, call.name)])))
    columns = {key: _aggregated(call, data, key, step) for key in data.columns}
    rest = data.rest and _summed_up(data.rest, Input(step, EVERY)).tainted([step])
    return result._replace(columns=columns, rest=rest)


def _binned(data: Data) -> Data:
    table = object()
    columns = {name: _summed_up(each, Input(table, name)) for name, each in data.columns.items()}
    rest = data.rest and _summed_up(data.rest, Input(table, EVERY))
    return data._replace(columns=columns, rest=rest, grouping=None)


def _summed_up(source: Column, cell: Input) -> Column:
    """A column of a summary is an input in its own right."""
    column = source.reaching(Reach.GROUP)
    return column._replace(inputs=column.inputs | {cell})


def _aggregated(call: Call, data: Data, key: Hashable, step: Step) -> Column:
    source, takes = data.column(key), call.constant("takes")
    dated = _gives_a_time(call, source, key)
    if dated and takes in _EARLIEST and data.series:
        step.learns = Learns.DESCRIPTION
    inputs = frozenset() if takes is Takes.COUNT else source.reaching(Reach.GROUP).inputs
    nature = Nature.TIME if dated else Nature.PLAIN
    return Column(source.taints | {step}, inputs | {Input(step, (key, call.name))}, nature)


@data_effect(Does.GROUP)
def group(call: Call, data: Data) -> Value:
    given = call.arg("by")
    keys = tuple(keys_of(Items(call.args[1:]) if len(call.args) > 2 else given)) or (None,)
    if call.constant("level") == 0 and data.series and not data.timeline.indexed:
        # The groups are the rows that `explode` or `stack` multiplied.
        return Table(data._replace(grouping=Grouping((), window=True)))
    data.mention(keys)
    by = [given, *(Derived(data.columns[key]) for key in keys if key in data.columns)]
    data = data.tainted(time_tests(taints_of(*by)))
    if len(keys) == 1 and not data.series:
        note_repeats(call, data, keys[0])
    timeline = data.timeline
    if timeline.order is Order.BY_OTHER_KEY:
        timeline = timeline._replace(order=Order.AS_READ)
    for member in given.items if isinstance(given, Items) else [given]:
        if (
            isinstance(member, Table)
            and member.data.whole.nature is Nature.TIME
            and not data.series
        ):
            data = data.assign(member.data.name, member.data.whole)
    return Table(data._replace(grouping=Grouping(keys), timeline=timeline))


@data_effect(Does.AGGREGATE)
def aggregate(call: Call, data: Data) -> Value:
    grouping = data.grouping
    if grouping is None and call.along_columns:
        return Table(data.holding(mix([data.whole]).reaching(Reach.WINDOW)))
    if grouping is None or grouping.inside:
        return _single_value(as_method(call, "agg"), data, learned=True)
    if grouping.window or grouping.by_time:
        summary, functions = _summary(call, data), names_of(call.arg("function"))
        if data.series and isinstance(call.arg("function"), Items) and functions:
            return Table(summary.having({each: _summary(call, data).whole for each in functions}))
        return Table(summary if data.series and functions else summary.blurred())
    how = call.arg("function")
    result = summary_of(call.state, data, grouping.keys, call.site)
    if _only_gathers(data, how):
        return Table(result)
    if isinstance(how, CALLABLE):
        applied = _per_group(call, data, how)
        if isinstance(applied, Table) and call.api.does is not Does.AGGREGATE:
            if applied.data.rows and applied.data.rows[0].origin is data.rows[0].origin:
                return Table(applied.data._replace(grouping=None, element=False))
            return Table(result.having(applied.data.columns, applied.data.rest))
        column = column_of(applied)
        return Table(
            result.holding(column, data.name) if data.series else result.having({}, column)
        )
    if isinstance(how, Const):
        return Table(_summary(as_method(call, str(how.value)), data))
    requests = _requests(call, data, how)
    if not requests:
        return Table(_summary(as_method(call, "agg"), data).remade())
    columns = {name: _requested(call, data, key, each) for name, key, each in requests}
    several = any(isinstance(each, Items) for _, _, each in requests)
    return Table(result.having(columns, mix(columns.values()) if several else None))


def _only_gathers(data: Data, how: Value | None) -> bool:
    """In polars, `agg("name")` lists each group's values, and computes nothing."""
    return isinstance(how, Const) and how.value in data.columns and not lookup.method(how.value)


def _requests(call: Call, data: Data, how: Value | None) -> list[tuple[Hashable, Hashable, Value]]:
    """Each output column, the column that it summarises, and how."""
    if isinstance(how, Entries):
        return [(key, key, each) for key, each in how.fields.items()]
    members = how.items if isinstance(how, Items) else call.args[1:]
    requests: list[tuple[Hashable, Hashable, Value]] = [
        (each.data.name if isinstance(each, Table) else key_of(each), data.name, each)
        for each in members
    ]
    for name, each in call.kwargs.items():
        if isinstance(each, Items) and len(each.items) == 2:
            requests.append((name, key_of(each.items[0]), each.items[1]))
        else:
            requests.append((name, data.name, each))
    return requests


def _requested(call: Call, data: Data, key: Hashable, how: Value) -> Column:
    if isinstance(how, Table | Derived) and column_of(how).taints:
        return column_of(how)
    series = data if key is None else data.holding(data.column(key), key)
    if isinstance(how, CALLABLE):
        column = column_of(_per_group(call, series, how))
        for taint in column.taints - series.taints:
            if isinstance(taint, Step):
                taint.site = call.site
        if not any(isinstance(taint, Step) and taint.keys for taint in column.taints):
            column = column.reaching(Reach.GROUP).tainted([learn(call, series)])
        return column._replace(inputs=column.inputs | {Input(object(), key)})
    call = as_method(call, str(how.value) if isinstance(how, Const) else "agg")
    return _aggregated(call, series, key, learn(call, series))


def _per_group(call: Call, data: Data, function: Value) -> Value:
    inside = data.grouping and data.grouping._replace(inside=True)
    return call.state.call(function, call.site, [Table(data._replace(grouping=inside))])


@data_effect(Does.TRANSFORM)
def transform(call: Call, data: Data) -> Value:
    how = call.arg("function")
    if isinstance(how, CALLABLE):
        applied = _per_group(call, data, how)
        if isinstance(applied, Table):
            return Table(applied.data._replace(rows=data.rows, grouping=None))
        return Table(data.holding(column_of(applied), data.name)._replace(grouping=None))
    call = as_method(call, str(how.value)) if isinstance(how, Const) else call
    summarises = call.api.does in (Does.STATISTIC, Does.QUANTILE, Does.TOTAL, Does.TRANSFORM)
    if call.api is not NO_API and not summarises:
        return EFFECTS[call.api.does](call.with_args(Table(data)))
    if data.grouping is None:
        return Table(data)
    summary = _summary(call, data)
    return Table(data._replace(columns=summary.columns, rest=summary.rest, grouping=None))


@data_effect(Does.PIVOT)
def pivot(call: Call, data: Data) -> Value:
    keys = tuple(keys_of(call.arg("index"))) or (None,)
    if call.flag("only_reshapes"):
        return Table(summary_of(call.state, data, keys, call.site).remade())
    values = call.arg("values")
    data = choose_columns(data, values).tainted(time_tests(data.taints)) if values else data
    return Table(_summary(call, data._replace(grouping=Grouping(keys))).remade())


@effect(Does.CROSS_TABULATE)
def cross_tabulate(call: Call) -> Value:
    """Of predictions it is a confusion matrix. Of two columns, it sums one up by the other."""
    scored = scoring.metric(call)
    keys, counted = call.data(), call.data("values") or call.data("columns")
    if taints_of(scored) or not (keys and counted and keys.name and keys.rows == counted.rows):
        return scored
    return Table(_summary(call, counted._replace(grouping=Grouping((keys.name,)))).remade())


def _is_windowed(data: Data) -> bool:
    return data.grouping is not None and data.grouping.window


@effect(Does.CORRELATION)
def correlation(call: Call) -> Value:
    if call.flag("may_score") and scoring.are_predictions_and_labels(call.args[:2]):
        return scoring.score(call.state, call.site, taints_of(*call.args[:2]), Better.HIGHER)
    data = call.data()
    if data is None or data.element or call.along_columns or _is_windowed(data):
        return elementwise(call.state, call.args, call.site)
    step = learn(call, data)
    step.saw_target = True
    if not any(isinstance(other, Table) for other in call.values[1:]):
        step.looked_up = set()
    return Derived(Column(frozenset([step])))


@data_effect(Does.FREQUENCIES)
def frequencies(call: Call, data: Data) -> Value:
    if data.element or any(isinstance(taint, Evaluation) for taint in data.taints):
        return call.no_rows()
    step = learn(call, data)
    step.keys = step.keys or (data.name,)
    return Derived(Column(frozenset([step])))


@data_effect(Does.RESCALE, Does.RESCALE_ROWS, Does.BIN)
def rescale(call: Call, data: Data) -> Value:
    does = call.api.does
    if does is Does.BIN:
        learned = (
            isinstance(call.constant("bins"), int) and data.whole.nature is not Nature.CALENDAR
        )
    elif does is Does.RESCALE_ROWS:
        learned = call.constant("axis") == 0
    else:
        axis = call.constant("axis")
        within_rows = axis in (1, "columns", NOT_CONSTANT) or (axis == -1 and not data.series)
        learned = not within_rows and call.arg("parameters") is None
    if data.grouping and names.is_period(data.name):
        learned = False  # the rank of a time within its group counts the earlier rows
    taints = taints_of(*call.values[1:])
    if learned and not data.element and not _is_windowed(data):
        taints |= {learn(call, data)}
    if does is Does.BIN:
        taints |= {Listed()}
    result = data.tainted(taints)
    if data.grouping and not data.grouping.inside:
        result = result._replace(grouping=None)
    return Table(result)


@data_effect(Does.DUMMIES)
def dummies(call: Call, data: Data) -> Value:
    if data.element:
        return Table(data)
    if call.arg("categories"):
        return Table(data.tainted([Listed()]))
    chosen = names_of(call.arg("columns"))
    columns = [data.whole] if data.series else [data.column(name) for name in chosen or ()]
    is_listed = columns and all(Listed() in each.taints for each in columns)
    steps = [] if is_listed else [learn(call, data, Learns.DUMMIES)]
    if data.series:
        encoded = data.whole.tainted(steps)
        return Table(data.having({}, encoded) if call.flag("as_frame") else data.holding(encoded))
    if chosen is None:
        return Table(data.encoded(steps))
    data.mention(chosen)
    made: dict[Hashable, Column] = {
        (DUMMIES, name): Column(data.column(name).taints.union(steps)) for name in chosen
    }
    if not call.arg("drops_one") or call.constant("drops_one") is False:
        data.mention(made)  # Each of a column's dummies follows from the others.
    data = data.drop(chosen)
    return Table(data._replace(columns=dict(data.columns) | made))
