"""Subscripts of tables: which part of a key chooses rows, and which columns."""

from collections.abc import Hashable

from leaklint.domain import names
from leaklint.domain.data import (
    EVERY,
    INDEX,
    Data,
    Reach,
)
from leaklint.domain.facts import loops_in
from leaklint.domain.linear import ONE, Linear
from leaklint.domain.rows import Extent, Interval, Order, Source, Timeline, are_synthetic, union
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    NONE,
    Code,
    Const,
    Derived,
    Items,
    Range,
    Slice,
    Table,
    Unknown,
    Value,
)
from leaklint.effects import rankings
from leaklint.effects.calls.as_rows import fresh, known_data
from leaklint.effects.state import State
from leaklint.effects.tables import masks, row_ranges, sliding
from leaklint.effects.tables.column_keys import choose_columns
from leaklint.effects.values.properties import (
    is_moment,
    number_of,
    settled,
)

_TESTS = ("<", "<=", ">", ">=", "==", "!=", "&", "|", "not")


class Key(Items):
    """The comma-separated parts of a subscript."""


def get_item(state: State, table: Table, key: Value, site: Site, *, via: str = "") -> Value:
    """`via` is `loc` or `iloc` for a subscript that goes through one of those."""
    data = table.data.flattened()
    if isinstance(key, Key) and not via and _is_temporal_by_name_alone(data):
        data = data._replace(timeline=Timeline(), array=True)  # only an array takes `[:, -1]`
        state.store(table, data)
    sliding.note_slices(state, data, key.items if isinstance(key, Key) else (key,), site)
    if isinstance(key, Key) and (share := _share_of_a_later_axis(data, key)):
        cut = row_ranges.sliced(state, data._replace(element=False), share, site)
        return Table(cut._replace(element=data.element))
    row_key, column_key = rows_and_columns(data, settled(key), via)
    if via == "loc" and isinstance(row_key, Slice) and row_key.is_everything:
        row_key = None
    if row_key is None and isinstance(column_key, Const):
        name = column_key.value
        return node_mask(data, name, site) or column(state, table, name, site)
    if row_key is not None:
        data = choose_rows(state, data, row_key, site, by_label=via == "loc")
    if not via and _may_name_columns(settled(key), table.data):
        data = data.blurred()
    if isinstance(key, Key) and len(key.items) > 2 and any(map(_narrows, key.items[1:])):
        # With three axes or more, we cannot tell which steps and which columns are left.
        data = data.each_column(lambda each: each.reaching(Reach.WINDOW))
    if column_key is not None:
        data = choose_columns(data, column_key, by_position=via == "iloc" or data.array)
        if row_key is None and not isinstance(column_key, Items) and not data.grouping:
            return Table(data, (table, EVERY))
    return Table(data)


def _share_of_a_later_axis(data: Data, key: Key) -> Slice | None:
    """`x[:, :, : int(0.8 * x.shape[2])]` splits samples, which lie along that axis."""
    match [each for each in key.items if _narrows(each)]:
        case [Slice() as only] if only is not key.items[0]:
            bounds = filter(None, map(number_of, (only.start, only.stop)))
            is_cut = any(_is_a_share(*term) for bound in bounds for term in bound.terms)
            return only if is_cut and (data.transposed or not data.element) else None
    return None


def _is_a_share(term: Hashable, weight: float) -> bool:
    """Most of an axis, or its last part. Halves and smaller first parts are mostly of features."""
    if isinstance(term, Extent):
        return weight % 1 > 0.5 and abs(weight) < 1
    if type(term) is not tuple or term[0] != "*" or any(map(loops_in, term[1])):
        return False
    return sum(isinstance(each, Extent) for factor in term[1] for each, _ in factor.terms) == 1


def _may_name_columns(key: Value, data: Data) -> bool:
    """A list that we lost track of, and that is not seen to be a mask or positions."""
    if not isinstance(key, Table) or data.series or data.element:
        return False
    own = key.data
    return not (own.series or own.element or own.positions or own.picks)


def node_mask(graph: Data, name: Hashable, site: Site) -> Unknown | None:
    """A graph keeps its `train_mask` beside its features. Each read of it picks the same nodes."""
    is_named = graph.array and names.role_in(name) and names.is_position(name)
    if not is_named or name in graph.columns:
        return None
    mask = Unknown(site, str(name))
    mask.number = Linear.of((graph.rows, name))
    return mask


def _narrows(index: Value) -> bool:
    if isinstance(index, Const):
        return index.value not in (None, ...)
    return not (isinstance(index, Slice) and index.is_everything)


def _is_temporal_by_name_alone(data: Data) -> bool:
    origins = [segment.origin for segment in data.rows if segment.origin.source is not Source.FILE]
    return any(each.events and data.timeline.evidence == each.site for each in origins)


def column(state: State, table: Table, name: Hashable, site: Site) -> Table:
    data = table.data
    if data.series:
        data.mention([name] if names.role_in_path(str(name)) else [])
        return Table(data)
    role = names.role_in(name)
    origin = data.rows[0].origin if len(data.rows) == 1 and not data.rows[0].path else None
    if role and origin and data.array and name not in data.columns and not origin.role:
        # An archive or a dict of arrays, such as `np.load(path)["x_test"]`.
        return Table(fresh(state.rows(origin.source, site, (origin, role), role), array=True))
    data.mention([name])
    series = data.holding(data.column(name), name)
    return Table(series, None if data.element or data.grouping else (table, name))


def rows_and_columns(data: Data, key: Value, via: str) -> tuple[Value | None, Value | None]:
    if isinstance(key, Key):
        rows, *others = map(settled, key.items)
        if isinstance(rows, Const) and rows.value in (None, ...):
            rows = Slice()
        columns = others[0] if len(others) == 1 else None
        if isinstance(columns, Const) and columns.value in (None, ...):
            columns = None
        return (
            None if isinstance(rows, Slice) and rows.is_everything and not via else rows
        ), columns
    if via:
        return key, None
    if data.grouping and not data.grouping.inside:
        return None, key
    return (key, None) if _chooses_rows(data, key) else (None, key)


def _chooses_rows(data: Data, key: Value) -> bool:
    if isinstance(key, Table):
        return key.data.positions or not (key.data.element or _lists_columns(key.data, data))
    if isinstance(key, Const):
        if isinstance(key.value, str):
            return data.timeline.indexed and is_moment(key)
        return (data.array or data.series) and not data.element
    if isinstance(key, Derived):
        is_lost_mask = key.number is not None and _is_a_test(key.number)
        return data.series or is_lost_mask or (bool(loops_in(key.number)) and data.array)
    if isinstance(key, Items):
        rows = any(isinstance(item, Table) and item.data.positions for item in key.items)
        counters = any(isinstance(i, Derived) and loops_in(i.number) for i in key.items)
        return rows or (counters and (data.array or data.series))
    if isinstance(key, Unknown):
        return names.is_position(key.name) or (data.array and _picks_samples(key))
    return isinstance(key, Slice | Range | Code)


def _lists_columns(key: Data, frame: Data) -> bool:
    """A column of a table that the code made up, such as the features beside their importances."""
    is_a_list = key.series and isinstance(key.name, str) and not key.picks
    is_apart = are_synthetic(key.rows) and not are_synthetic(frame.rows)
    return is_a_list and is_apart and not (frame.series or frame.array)


def _picks_samples(key: Unknown) -> bool:
    """It was computed from rows, or is one entry of a split: `dataset[split["train"]]`."""
    return bool(key.inputs or (len(names.words(key.name)) == 1 and names.role_in(key.name)))


def choose_rows(state: State, data: Data, key: Value, site: Site, *, by_label: bool) -> Data:
    if isinstance(key, Code):
        key = state.call(key, site, [Table(data)])
    if isinstance(key, Slice):
        return row_ranges.sliced(state, data, key, site, by_label=by_label)
    if isinstance(key, Range):
        step = NONE if key.stride == ONE else Derived(number=key.stride)
        bounds = Slice(Derived(number=key.start), Derived(number=key.stop), step)
        return row_ranges.sliced(state, data, bounds, site)
    if data.element:
        return row_ranges.component(data) if isinstance(key, Const | Derived) else data
    if isinstance(key, Const) and (flagged := cross_section(data, key.value)):
        return flagged
    if isinstance(key, Const | Derived) and not is_moment(key):
        position = number_of(key)
        if position and (isinstance(key, Const) or (key.number and not _is_a_test(position))):
            return row_ranges.one_row(state, data, position, site)
        if data.rows and data.rows[0].origin.source is Source.SUMMARY:
            return data
    selector = None if isinstance(key, Unknown) else known_data(state, key, site)
    if selector and state.facts.scores:
        data = rankings.filtered(data, selector)
    if selector and (counts := _counted_by(selector)):
        return row_ranges.between(state, data, *counts, site)
    if selector and (selector.rows or selector.picks):
        return masks.selected(state, data, selector, site)
    return masks.unseen_selection(state, data, key, site)


def _counted_by(numbers: Data) -> Interval | None:
    """`arange(start, stop)`, as it was made."""
    if not numbers.positions or numbers.element or numbers.timeline.order is not Order.AS_READ:
        return None
    is_whole = len(numbers.rows) == 1 and not (numbers.rows[0].path or numbers.rows[0].copies)
    return numbers.rows[0].origin.counts if is_whole else None


def _is_a_test(number: Linear) -> bool:
    return any(isinstance(term, tuple) and term[0] in _TESTS for term, _ in number.terms)


def cross_section(data: Data, label: Hashable) -> Data | None:
    """One of the tables that `concat(keys=...)` stacked."""
    levels = data.columns[INDEX].constants if INDEX in data.columns else ()
    rows = union(rows for rows, key in levels if key == label)
    return data._replace(rows=rows) if rows else None
