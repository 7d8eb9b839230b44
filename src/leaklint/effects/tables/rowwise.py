"""Operations that keep the rows and compute each from itself."""

from leaklint.domain.data import (
    BLANK,
    MYSTERY,
    RECODED,
    Data,
    Listed,
    Nature,
    Reach,
    Variants,
    mix,
    unseen_columns,
)
from leaklint.domain.facts import Learns, Step, in_order
from leaklint.domain.relations import covers
from leaklint.domain.rows import Source, Timeline
from leaklint.domain.values import Const, Derived, Entries, External, Items, Range, Table, Value
from leaklint.effects import rankings
from leaklint.effects.calls.as_rows import as_data, known_data, with_windows_of
from leaklint.effects.calls.call import Call, data_effect, effect
from leaklint.effects.tables import masks, operators
from leaklint.effects.tables.column_keys import choose_columns
from leaklint.effects.tables.columns import renamed
from leaklint.effects.tables.combining import side_by_side, variants_in
from leaklint.effects.tables.sampling import positions_in
from leaklint.effects.tables.sources import made_up
from leaklint.effects.tables.statistics import aggregate
from leaklint.effects.tables.table_subscripts import choose_rows
from leaklint.effects.values.objects import CALLABLE, Estimator
from leaklint.effects.values.properties import column_of, is_moment, key_of, names_of, taints_of
from leaklint.library.api import Does


@data_effect(Does.SAME)
def same(call: Call, data: Data) -> Value:
    wanted = call.constant("wanted")
    if call.flag("recodes"):
        data.mention([(RECODED, data.name)])
    if library := call.constant("library"):
        data = data._replace(library=library)
    if call.flag("as_frame"):
        data = data.having({wanted if isinstance(wanted, str) else data.name: data.whole})
    elif isinstance(wanted, str) and wanted.startswith("datetime64") and data.series:
        data = data.holding(data.whole._replace(nature=Nature.TIME), data.name)
    return call.result(data)


@effect(Does.ARRAY)
def array(call: Call) -> Value:
    value = call.arg("data")
    if isinstance(value, Range):
        return positions_in(call, value)
    data = call.data()
    if data is None:
        return value if isinstance(value, Items | Derived) else call.no_rows()
    if call.flag("reshapes"):
        data = _as_sequences(call, data)
    elif isinstance(value, Items) and all(map(_is_one_whole_file, value.items)):
        # Each file becomes one row, so a step on one file only describes its row.
        for step in in_order(data.taints, Step):
            if len(step.rows) == 1 and covers(data.rows, step.rows):
                step.learns = Learns.DESCRIPTION
    if isinstance(value, Items) and value.is_open and all(map(_holds_windows, value.items)):
        data = data._replace(timeline=Timeline())  # All the windows of a recording are one row.
    data = with_windows_of(value, data.flattened()).tainted(variants_in(call, value))
    return Table(data._replace(array=True, library=call.constant("library") or data.library))


def _holds_windows(value: Value) -> bool:
    return isinstance(value, Table) and bool(value.data.timeline.windows and not value.data.element)


def _is_one_whole_file(value: Value) -> bool:
    if not isinstance(value, Table) or value.data.element or len(value.data.rows) != 1:
        return False
    return bool(value.data.rows[0].origin.one_of_many) and not value.data.rows[0].path


def _as_sequences(call: Call, data: Data) -> Data:
    """`reshape(-1, steps, width)` of entities' rows puts each entity's history in one row."""
    shape = names_of(Items(call.args[1:3])) or names_of(call.arg("shape")) or []
    by_steps = len(shape) > 1 and shape[0] == -1 and isinstance(shape[1], int) and shape[1] > 1
    repeats = data.rows and call.state.facts.repeats.get(data.rows[0].origin)
    if not (by_steps and repeats and (len(call.args) > 3 or len(data.parts) == 1)):
        return data
    own = {taint for taint in data.taints if isinstance(taint, Step) and repeats[0] in taint.keys}
    return data.cleared(own)._replace(timeline=data.timeline._replace(evidence=None))


@effect(Does.FRAME)
def frame(call: Call) -> Value:
    state, value = call.state, call.arg("data")
    if call.flag("as_series") and value is None and not isinstance(call.arg("name"), Const):
        value = call.arg("name")  # polars takes the values first if there is no name
    labels = call.arg("columns")
    index = known_data(state, call.arg("index"), call.site)
    if isinstance(value, Derived) and any(isinstance(taint, Step) for taint in value.column.taints):
        return value
    if isinstance(value, Entries):
        data = _from_entries(call, value)
    elif (found := as_data(state, value, call.site)) is None:
        empty = value is None or (isinstance(value, Items) and not value.items)
        rows = (
            index.rows
            if index
            else ()
            if empty
            else state.rows(Source.SYNTHETIC if names_of(value) else Source.UNKNOWN, call.site)
        )
        column = mix([column_of(value), MYSTERY])
        data = Data(rows, {}, None if empty and labels is None else column)
    elif call.flag("as_series"):
        name = call.constant("name") or found.name
        data = found.holding(found.whole, name)._replace(positions=found.positions)
    elif labels is not None and (found.array or found.series):
        data = renamed(found, labels)
    elif labels is not None and isinstance(value, Table):
        data = choose_columns(found, labels)  # those of a frame are picked, and not renamed
    else:
        data = found._replace(series=False)
    if index and index.whole.nature is Nature.TIME:
        data = data._replace(timeline=data.timeline._replace(indexed=True)).temporal(call.site)
    is_of_rows = isinstance(value, Items) and not value.within_a_row
    element = data.element and not (data.transposed or is_of_rows)
    library = call.api.framework.name
    data = data._replace(array=False, element=element, transposed=False, library=library)
    return Table(transposed(data) if _are_columns(value) else data)


def _are_columns(value: Value | None) -> bool:
    """Named columns of one table. A frame that is made from a list of them has each as a row."""
    if not isinstance(value, Items) or value.is_open or len(value.items) < 2:
        return False
    found = [each.data for each in value.items if isinstance(each, Table)]
    columns = [each for each in found if each.series and each.name and not each.element]
    return len(columns) == len(value.items) and len({each.rows for each in columns}) == 1


def _from_entries(call: Call, entries: Entries) -> Data:
    found = {key: known_data(call.state, value, call.site) for key, value in entries.fields.items()}
    tables = [data.holding(data.whole, key) for key, data in found.items() if data and data.rows]
    data = side_by_side(tables) if tables else made_up(call).having({})
    if data.rows[0].origin.source is Source.SYNTHETIC:
        data = data._replace(rows=made_up(call).rows)
    for key, value in entries.fields.items():
        if key not in data.columns:
            column = column_of(value)
            data = data.assign(key, column._replace(inputs=column.inputs | MYSTERY.inputs))
        if data.rows[0].origin.source is Source.SYNTHETIC:
            own = made_up(call, unseen_columns()).column(key)
            data = data.assign(key, data.column(key)._replace(inputs=own.inputs))
    return data


@effect(Does.LABELLED)
def labelled(call: Call) -> Value:
    """Features and labels in one object, such as a `DMatrix` or a `TensorDataset`."""
    first = call.arg("data")
    if isinstance(first, Items) and len(first.items) == 2 and not first.is_open:
        call = call.with_args(*first.items)
    data, label = call.data(), call.data("target")
    if data is None:
        return call.no_rows()
    library = call.constant("library") or data.library
    column = label.whole if label else BLANK
    if len(call.args) > 2:
        column = column.reaching(Reach.WINDOW)  # Any of the later arrays may be the label.
    return Table(data._replace(array=True, label=column, library=library))


@data_effect(Does.BATCHES)
def batches(call: Call, data: Data) -> Value:
    sampler = call.arg("sampler") or call.arg("batch_sampler")
    if isinstance(sampler, Table) and sampler.data.positions:
        data = choose_rows(call.state, data, sampler, call.site, by_label=False)
    elif sampler and not isinstance(sampler, Estimator):
        data = masks.unseen_selection(call.state, data, sampler, call.site)
    return Table(data._replace(array=True))


@effect(Does.ELEMENTWISE)
def elementwise(call: Call) -> Value:
    symbol = call.constant("operator")
    if symbol == "~" and call.args:
        return operators.unary(call.state, symbol, call.args[0], call.site)
    if symbol and len(call.args) == 2:
        return operators.binary(call.state, symbol, call.args[0], call.args[1], call.site)
    if call.constant("takes") and all(isinstance(e, Derived | External) for e in call.args):
        if best := rankings.summarised(call, taints_of(*call.args)):
            return best
    return operators.elementwise(call.state, call.values, call.site)


class PerAxis(Table):
    """Positions in a tuple that has an array for each axis. Its first item is all the rows'."""


@effect(Does.WHERE)
def where(call: Call) -> Value:
    mask = known_data(call.state, call.arg(0), call.site)
    if len(call.args) != 1 or mask is None:
        return operators.elementwise(call.state, call.values, call.site)
    found = masks.positions_of(mask, masks.picks_of(call.state, mask, call.site)[0])
    return PerAxis(found) if call.flag("per_axis") else Table(found)


@data_effect(Does.REMAKE)
def remake(call: Call, data: Data) -> Value:
    if call.flag("keeps_columns"):
        return Table(data._replace(array=data.array or call.constant("orient") == "records"))
    return Table(data.remade(taints_of(*call.values))._replace(grouping=None))


@data_effect(Does.TRANSPOSE)
def transpose(call: Call, data: Data) -> Value:
    axes = [axis for each in call.args[1:] for axis in names_of(each) or ()]
    if 0 in axes and (axes[0] or len(axes) == 2):
        data = data.regrouped()
    return Table(data if call.values[1:] else transposed(data))


def transposed(data: Data) -> Data:
    """Across the first axis of a transposed table is along one row. One sample stays one."""
    data = data.regrouped()
    if data.series or (data.element and not data.transposed):
        return data.cleared([Variants()]) if Variants() in data.taints else data
    return data._replace(element=not data.element, transposed=not data.transposed)


@data_effect(Does.PIPE)
def pipe(call: Call, data: Data) -> Value:
    if len(call.args) < 2:
        return Table(data)
    return call.state.call(call.args[1], call.site, [call.args[0], *call.args[2:]], call.kwargs)


@data_effect(Does.APPLY, Does.APPLY_ELEMENTS)
def apply(call: Call, data: Data) -> Value:
    if data.grouping and not data.grouping.inside:
        return aggregate(call, data)
    function = call.arg("function")
    data.mention([(RECODED, data.name)])
    if not isinstance(function, CALLABLE):
        mapped = mix([data.whole, column_of(function)])
        if data.series and isinstance(function, Entries) and not function.is_open:
            texts = [type(key_of(each)) is str for each in function.fields.values()]
            mapped = mapped.tainted([Listed()]) if texts and all(texts) else mapped
        return Table(
            data.holding(mapped, data.name) if data.series else data.tainted(mapped.taints)
        )
    by_row = call.along_columns
    per_element = data.series or by_row or call.api.does is Does.APPLY_ELEMENTS
    extra = call.arg("extra")
    own = {name for role in ("function", "axis", "extra", "raw") for name in call.keywords(role)}
    options = {name: value for name, value in call.kwargs.items() if name not in own}
    more = extra.items if isinstance(extra, Items) else ()
    if per_element:
        result = call.state.call_per_row(function, call.site, data, more, options)
    else:
        result = call.state.call(function, call.site, [Table(data), *more], options)
    column = column_of(result)
    if not per_element and not isinstance(result, Table):
        return Derived(column)
    if data.series:
        nature = Nature.TIME if is_moment(result) else column.nature
        name = data.name if nature is Nature.TIME else None
        return Table(data.holding(mix([data.whole, column])._replace(nature=nature), name))
    if by_row and not (isinstance(result, Table) and not result.data.series):
        traced = isinstance(result, Table) or column.inputs
        return Table(data.holding(column if traced else mix([column, MYSTERY])))
    changed = data.tainted(column.taints - data.taints)
    return Table(changed.blurred() if by_row else changed)
