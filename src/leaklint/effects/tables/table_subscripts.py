"""Subscripts of tables: which part of a key chooses rows, and which columns."""

from collections.abc import Hashable

from leaklint.domain import names
from leaklint.domain.column_names import history_in, is_the_target
from leaklint.domain.data import (
    EVERY,
    INDEX,
    MYSTERY,
    BuiltName,
    Column,
    Data,
    Nature,
    Reach,
    SomeName,
    Taints,
    mix,
    unseen_columns,
)
from leaklint.domain.facts import Learns, Lookahead, Step, in_order, loops_in
from leaklint.domain.linear import ONE, Linear
from leaklint.domain.relations import covers
from leaklint.domain.rows import Source, Timeline, are_synthetic, restrict, union
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    MAX_ITEMS,
    NONE,
    Code,
    Const,
    Derived,
    Items,
    Labels,
    Range,
    Slice,
    Table,
    Unknown,
    Value,
)
from leaklint.effects import rankings
from leaklint.effects.calls.applying import note_applied, note_operands
from leaklint.effects.calls.as_rows import fresh, known_data
from leaklint.effects.state import State, spread
from leaklint.effects.tables import masks, row_ranges, sliding
from leaklint.effects.values.labels import spliced
from leaklint.effects.values.properties import (
    column_of,
    is_moment,
    key_of,
    names_of,
    number_of,
    settled,
    taints_of,
    text_of,
)

_MAX_LISTED_COLUMNS = 64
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
    row_key, column_key = _parts(data, settled(key), via)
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


def _parts(data: Data, key: Value, via: str) -> tuple[Value | None, Value | None]:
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
        return data.series or (bool(loops_in(key.number)) and data.array)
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
        return component(data) if isinstance(key, Const | Derived) else data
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
    if selector and (selector.rows or selector.picks):
        return masks.selected(state, data, selector, site)
    return masks.unseen_selection(state, data, key, site)


def component(data: Data) -> Data:
    """One item of an array of modes is a series over the rows that were decomposed."""
    if data.transposed and any(each.smooths for each in in_order(data.taints, Lookahead)):
        return data.holding(data.whole)._replace(element=False, transposed=False)
    return data


def _is_a_test(number: Linear) -> bool:
    return any(isinstance(term, tuple) and term[0] in _TESTS for term, _ in number.terms)


def cross_section(data: Data, label: Hashable) -> Data | None:
    """One of the tables that `concat(keys=...)` stacked."""
    levels = data.columns[INDEX].constants if INDEX in data.columns else ()
    rows = union(rows for rows, key in levels if key == label)
    return data._replace(rows=rows) if rows else None


def choose_columns(data: Data, key: Value, *, by_position: bool = False) -> Data:
    if data.series or (isinstance(key, Slice) and key.is_everything):
        return data
    if by_position and isinstance(key, Slice) and not any(isinstance(n, str) for n in data.columns):
        start, stop = key_of(key.start) or 0, key_of(key.stop)
        if isinstance(start, int) and isinstance(stop, int) and key_of(key.step) is None:
            if 0 <= start < stop <= _MAX_LISTED_COLUMNS and data.rest:
                return data.having(dict(enumerate(map(data.column, range(start, stop)))))
        if isinstance(start, int) and start > 0 and key_of(key.stop) is key_of(key.step) is None:
            if data.rest and not data.element:
                return data.blurred().assign(-1, data.column(-1))
    wanted = names_of(key)
    if wanted is not None:
        if by_position and not all(isinstance(n, str) or n in data.columns for n in wanted):
            data = _by_position(data, wanted)
        data.mention(wanted)
        if isinstance(key, Const):
            return data.holding(data.column(key.value), key.value)
        return data.select(wanted)
    key = spliced(key)
    note_applied(taints_of(key), data)
    sure = key.held if isinstance(key, Labels) else frozenset()
    if isinstance(key, Labels) and key.has_no_others:
        return data.select(sorted(sure, key=str)).tainted(key.taints)
    if isinstance(key, Labels):
        other = key.data
        data = data if other.rows == data.rows else aligned(data)
        absent = key.without | (other.dropped - other.columns.keys())
        if other.rest is None and not key.single:
            data = data.select(name for name in other.columns if name not in absent)
        data = data.drop(absent).tainted(key.taints)
        added_since = data.columns.keys() - other.columns.keys()
        if key.complete and other.rest in (None, data.rest) and not added_since:
            return data
        if key.all_but and not added_since:
            return data.blurred(sure).tainted(taints_of(key) | _surely_kept(data, key.all_but))
    for taint in data.taints - (data.rest.taints if data.rest else frozenset()):
        if isinstance(taint, Step):
            taint.may_be_left_out = True
    chosen = _at_most(data, key).blurred(sure)
    for member in key.items if isinstance(key, Items) else (key,):
        # A list that is only partly known still holds the columns that it spells out.
        for name in _spelt_out(data, member):
            if ahead := _looking_ahead(data.column(name).taints):
                chosen = chosen.assign(name, chosen.column(name).tainted(ahead))
    if is_the_target(key):
        # Whichever column it is, it is one of the table's own.
        cells = data.column(SomeName(key)).inputs
        return data.holding(Column(chosen.taints, cells), SomeName(key))
    return chosen.tainted(taints_of(key))


def _at_most(data: Data, key: Value) -> Data:
    """`[c for c in wanted if c in df]` may lack some of the names, and holds no others."""
    if isinstance(key, Items) and key.has_no_others and len(key.items) < MAX_ITEMS:
        listed = [each.value for each in key.items if type(each) is Const]
        if listed and len(listed) == len(key.items) and all(type(n) is str for n in listed):
            return data.select(listed)
    return data


def _spelt_out(data: Data, key: Value) -> list[Hashable]:
    if isinstance(key, Labels):
        return [name for name in key.sure - key.without if name not in data.columns]
    if built := built_name(key):
        return [built, *(name for name in history_in(data) if built.fits(name, surely=True))]
    return [text] if (text := text_of(key)) else []


def built_name(key: Value | None) -> BuiltName | None:
    text = text_of(key) or ""
    return (
        BuiltName(text) if isinstance(key, Derived) and "*" in text and names.words(text) else None
    )


def _looking_ahead(taints: Taints) -> list[Lookahead]:
    return [taint for taint in in_order(taints, Lookahead) if taint.needs_proof]


def _surely_kept(data: Data, dropped: int) -> set[Lookahead]:
    """Of more columns that look ahead than are dropped, one stays."""
    ahead = [found for each in data.columns.values() if (found := _looking_ahead(each.taints))]
    # The place is certain only if one line made them all.
    one_place = len({taint.site.place for taints in ahead for taint in taints}) == 1
    return {ahead[0][0]} if len(ahead) > dropped and one_place else set()


def aligned(data: Data) -> Data:
    """Dummy columns that are made to match another table's have learned nothing of their own."""
    own = {
        taint
        for taint in data.taints
        if isinstance(taint, Step)
        and taint.learns is Learns.DUMMIES
        and covers(data.rows, taint.rows)
    }
    return data.cleared(own)


def _by_position(data: Data, positions: list[Hashable]) -> Data:
    """Any named column may be the one at a position."""
    if data.rest is None and all(isinstance(name, str) for name in data.columns):
        known = list(data.columns.values())
        if all(isinstance(at, int) and -len(known) <= at < len(known) for at in positions):
            return data.having({at: known[at] for at in positions if isinstance(at, int)})
    named: dict[Hashable, Column] = {n: c for n, c in data.columns.items() if isinstance(n, str)}
    if not named and data.rest:
        return data
    vague = data.having(named, data.rest).blurred().remade()
    numbered = {name: each for name, each in data.columns.items() if name not in named}
    return vague._replace(columns=numbered)


def set_item(
    state: State, table: Table, key: Value, value: Value, site: Site, *, via: str = ""
) -> None:
    data = table.data
    row_key, column_key = _parts(data, settled(key), via)
    given = known_data(state, value, site)
    # One given row takes a seed, and a whole column a result. Neither is a fill.
    if not (isinstance(row_key, Const) or (row_key is None and isinstance(value, Derived))):
        note_operands(state, (table, value))
    if isinstance(row_key, Table) and (flags := masks.flagged(state, data, row_key.data, value)):
        state.store(table, flags)
        return
    blank = all(segment.origin.placeholder for segment in data.rows)
    if given and isinstance(row_key, Derived) and _is_a_whole_table(given):
        given = given._replace(rows=())  # Its rows become the values of one row.
    if given and given.rows and (blank or (given.element and _is_made_up(data))):
        if isinstance(row_key, Derived) and not given.timeline.windows:
            given = given.in_windows(sliding.windows_of(given, loops_in(row_key.number)))
        data = _filled_from(state, data, given, row_key)
    elif not data.rows:
        data = data._replace(rows=state.rows(Source.UNKNOWN, site))
        data.rows[0].origin.placeholder = True
    replaces = row_key is None or (isinstance(row_key, Slice) and row_key.is_everything)
    wanted = names_of(column_key) if not data.series else None
    if wanted is None or (via == "iloc" and not all(name in data.columns for name in wanted)):
        added = taints_of(value, row_key, column_key).union(
            given.taints if given else (), *state.criteria
        )
        # Taints that the table has already came with the columns that were read from it.
        added = frozenset(
            taint for taint in added - data.taints if data.series or not taint.needs_proof
        )
        spared = column_key.without if isinstance(column_key, Labels) else ()
        changed = spread(
            data if data.rest or data.series else data._replace(rest=unseen_columns()), added
        )
        data = changed._replace(
            columns={n: data.columns[n] if n in spared else c for n, c in changed.columns.items()}
        )
        ahead = _looking_ahead(given.taints) if given and not data.series else ()
        if ahead and (built := built_name(column_key)):
            data = data.assign(built, data.column(built).tainted(ahead))
        if given and _is_part(given, data):
            data = data.temporal(given.timeline.evidence)
    else:
        for name in wanted:
            new = new_column(_written_rows(state, data, row_key, given, site), name, value, given)
            if not replaces:
                chooser = column_of(row_key) if isinstance(row_key, Table) else MYSTERY
                new = _partly_written(data, name, new, chooser)
            data = with_column(state, data, name, new, given, site)
    state.store(table, data)


def _is_a_whole_table(data: Data) -> bool:
    return not (data.element or data.timeline.windows or any(each.path for each in data.rows))


def _is_made_up(data: Data) -> bool:
    return data.rows[0].origin.source is Source.SYNTHETIC


def _written_rows(
    state: State, data: Data, row_key: Value | None, given: Data | None, site: Site
) -> Data:
    """Values of the very rows that a mask picks stay in their rows."""
    picked = masks.picks_of(state, row_key.data, site)[0] if isinstance(row_key, Table) else ()
    return data._replace(rows=picked) if given and given.rows == picked else data


def _partly_written(data: Data, name: Hashable, new: Column, chooser: Column) -> Column:
    """The other rows keep what the table held, until a second case of one test defines them."""
    old = data.column(name) if name in data.columns or data.rest else Column()
    written = mix([new, chooser])
    is_next_case = bool(new.constants) and old.unwritten and chooser.inputs <= old.inputs
    if is_next_case:
        old = old._replace(inputs=old.inputs - old.unwritten)
    is_first = name not in data.columns and not any(name in e.origin.mentioned for e in data.rows)
    unwritten = old.inputs if is_first else frozenset()
    return mix([old, written])._replace(nature=old.nature, unwritten=unwritten)


def _filled_from(state: State, data: Data, given: Data, row_key: Value | None) -> Data:
    """An array that was allocated takes on the rows that are written into it."""
    per_row = isinstance(row_key, Derived | Slice) or (
        isinstance(row_key, Table) and row_key.data.element
    )
    rows = (
        restrict(row_ranges.visited_rows(given), *(part for _, part in state.guards))
        if per_row
        else given.rows
    )
    timeline = given.timeline
    return data._replace(rows=rows, timeline=timeline, element=given.element and not per_row)


def new_column(data: Data, name: Hashable, value: Value, given: Data | None) -> Column:
    if isinstance(value, Const):
        return Column(constants=((data.rows, value.value),))
    if given is None:
        scalar = column_of(value)
        return scalar if isinstance(value, Derived) else mix([scalar, MYSTERY])
    found = given.columns.get(name) or given.whole
    same_rows = given.rows == data.rows or given.element or given.grain
    return found if same_rows else found.reaching(Reach.WINDOW) if _is_part(given, data) else found


def _is_part(given: Data, data: Data) -> bool:
    """Rows of the same table at other positions, as in `d["next"] = d.x.values[1:]`."""
    return bool(given.rows and data.rows) and given.rows[0].origin is data.rows[0].origin


def with_column(
    state: State, data: Data, name: Hashable, new: Column, given: Data | None, site: Site
) -> Data:
    data.mention([name])
    data = data.assign(name, new.identified(name))
    if new.nature is Nature.TIME and is_event_time(state, data, name):
        data = data.temporal(site)
    related = given is not None and _is_part(given, data)
    return data.temporal(given.timeline.evidence if given and related else None)


def is_event_time(state: State, data: Data, name: Hashable) -> bool:
    logged = any(segment.origin.events for segment in data.rows) and not names.is_birth(name)
    return logged or names.is_event_stamp(name) or name in state.hints.time_columns
