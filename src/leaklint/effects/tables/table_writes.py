"""Writes to the rows and the columns of a table."""

from collections.abc import Hashable

from leaklint.domain import names
from leaklint.domain.data import (
    MYSTERY,
    Column,
    Data,
    Nature,
    Reach,
    mix,
    unseen_columns,
)
from leaklint.domain.facts import loops_in
from leaklint.domain.rows import Source, restrict
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    Const,
    Derived,
    Labels,
    Slice,
    Table,
    Value,
)
from leaklint.effects.calls.applying import note_operands
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.state import State, spread
from leaklint.effects.tables import masks, row_ranges, sliding
from leaklint.effects.tables.column_keys import built_name, looking_ahead
from leaklint.effects.tables.table_subscripts import rows_and_columns
from leaklint.effects.values.properties import (
    column_of,
    names_of,
    settled,
    taints_of,
)


def set_item(
    state: State, table: Table, key: Value, value: Value, site: Site, *, via: str = ""
) -> None:
    data = table.data
    row_key, column_key = rows_and_columns(data, settled(key), via)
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
        ahead = looking_ahead(given.taints) if given and not data.series else ()
        if ahead and (built := built_name(column_key)):
            data = data.assign(built, data.column(built).tainted(ahead))
        if given and _is_part(given, data):
            data = data.temporal(given.timeline.evidence)
    else:
        for name in wanted:
            new = new_column(_written_rows(state, data, row_key, given, site), name, value, given)
            if not replaces:
                chooser = column_of(row_key) if isinstance(row_key, Table) else MYSTERY
                if isinstance(row_key, Table) and row_key.data.element:
                    chooser = MYSTERY.tainted(chooser.taints)  # One row's label tests nothing.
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
