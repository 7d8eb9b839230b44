"""Puts tables together: one under another, side by side, or joined on a key."""

from collections.abc import Hashable, Sequence

from leaklint.domain import names
from leaklint.domain.data import (
    INDEX,
    NO_TAINTS,
    Column,
    Data,
    Nature,
    Reach,
    Taints,
    Variants,
    mix,
)
from leaklint.domain.facts import Lookahead, Step, loops_in
from leaklint.domain.relations import covers, overlap
from leaklint.domain.rows import (
    Order,
    Resampled,
    Resampling,
    Source,
    resampled,
    snapshot_time,
    union,
)
from leaklint.domain.sites import Site
from leaklint.domain.values import NONE, Derived, Entries, Items, Table, Unknown, Value
from leaklint.effects.calls.as_rows import as_data, known_data, principal
from leaklint.effects.calls.call import NOT_CONSTANT, Call, data_effect, effect
from leaklint.effects.state import State
from leaklint.effects.tables.masks import unseen_selection, without
from leaklint.effects.tables.row_ranges import visited_rows
from leaklint.effects.values.properties import column_of, names_of, taints_of
from leaklint.library.api import Does

# How the names of ways to put tables side by side begin.
_ACROSS = ("columns", "horizontal", "align")


def stack(state: State, tables: Sequence[Data], site: Site) -> Data:
    if state.loops and not tables[0].element:
        # A table that grows by one window on each pass holds the windows of all the passes.
        tables = [
            data._replace(rows=visited_rows(data), element=False)
            if data.element and data.timeline.windows
            else data
            for data in tables
        ]
    tables = [data for data in tables if data.rows] or tables[:1]
    first, snapshots = tables[0], site if _are_snapshots(state, tables) else None
    if len(tables) == 1:
        return first._replace(grouping=None).temporal(snapshots)
    rows = union(data.rows for data in tables)
    _note_confined_steps(tables)
    if _are_copies(tables):
        same = tables[0].columns == tables[1].columns and tables[0].rest == tables[1].rest
        how = Resampled.DUPLICATED if same else Resampled.AUGMENTED
        rows = resampled(rows, Resampling(site, "concatenation", how, rows))
    if all(data.series for data in tables):
        result = first.holding(_stacked([data.whole for data in tables]), first.name)
    else:
        known = dict.fromkeys(name for data in tables for name in data.columns)
        columns = {
            name: _stacked([data.column(name) for data in tables if data.may_have(name)])
            for name in known
        }
        rests = [data.rest for data in tables if data.rest]
        result = first.having(columns, mix(rests) if rests else None)
    evidence = next(
        (data.timeline.evidence for data in tables if data.timeline.evidence), snapshots
    )
    timeline = first.timeline._replace(
        evidence=evidence, order=Order.AS_READ, arrangement=None, ordered_at=None
    )
    return result._replace(
        rows=rows,
        dropped=frozenset().union(*(data.dropped for data in tables)),
        timeline=timeline,
        stacked=site,
        grouping=None,
        positions=first.positions,
        label=first.label,
        element=all(data.element for data in tables),
    )


def _are_snapshots(state: State, tables: Sequence[Data]) -> bool:
    """Whether they summarise events as of several times, such as those of a loop that has ended."""
    summaries = [data.rows for data in tables if data.rows and data.rows[0].origin.summarises]
    times = set(filter(None, map(snapshot_time, summaries)))
    return len(times) > 1 or any(loop not in state.loops for t in times for loop in loops_in(t))


def _note_confined_steps(tables: Sequence[Data]) -> None:
    """Columns do not say which of their rows a step shaped, so that is kept beside them."""
    taints = [data.taints for data in tables]
    for taint in frozenset().union(*taints) - frozenset.intersection(*taints):
        if isinstance(taint, Step):
            shaped = (data.rows for data, own in zip(tables, taints, strict=True) if taint in own)
            taint.confined_to = union([taint.confined_to, *shaped])


def _are_copies(tables: Sequence[Data]) -> bool:
    """Whether the same rows, with the same columns, stand in the stack twice."""
    return not tables[0].element and any(
        (a.rows == b.rows or _is_one_class_of(a, b) or _is_one_class_of(b, a))
        and a.name == b.name
        and not (a.series and a.rows[0].origin.source in (Source.SYNTHETIC, Source.SUMMARY))
        and _have_the_same_columns(a, b)
        for at, a in enumerate(tables[:8])
        for b in tables[at + 1 : 8]
    )


def _have_the_same_columns(a: Data, b: Data) -> bool:
    if a.columns.keys() == b.columns.keys():
        return a.whole.inputs == b.whole.inputs or (a.array and b.array)
    # One is a copy of the other, with some columns worked out anew from their own values.
    named = a.columns.keys() | b.columns.keys()
    is_copy = a.rest is not None and a.rest == b.rest and a.dropped == b.dropped
    return is_copy and all(a.column(name).inputs == b.column(name).inputs for name in named)


def _is_one_class_of(some: Data, whole: Data) -> bool:
    """`concat([d, d[d.y == 1]])` doubles one class, unless it was dropped from `d` meanwhile."""
    if len(some.rows) != 1 or some.timeline.disturbed != whole.timeline.disturbed:
        return False
    return any(
        part.is_category and part not in each.path and covers((each,), some.rows)
        for each in whole.rows[:1]
        for part in some.rows[0].path[-1:]
    )


def _stacked(columns: list[Column]) -> Column:
    flags = tuple(flag for column in columns for flag in column.constants)
    complete = all(column.constants for column in columns)
    return mix(columns)._replace(nature=columns[0].nature, constants=flags if complete else ())


def side_by_side(tables: Sequence[Data], main: Data | None = None) -> Data:
    main = main or principal(tables) or tables[0]
    columns: dict[Hashable, Column] = {}
    rests = [data.rest for data in tables if data.rest]
    for data in tables:
        for name, column in data.columns.items():
            if name is None:
                rests.append(column)
            else:
                columns[name] = mix([columns[name], column]) if name in columns else column
    opened = [data for data in tables if data.rest]
    dropped = frozenset().union(*(data.dropped for data in opened))
    result = main.having(columns, rests[0] if len(rests) == 1 else mix(rests) if rests else None)
    for data in tables:
        result = result.temporal(data.timeline.evidence if data.rows == main.rows else None)
    return result._replace(dropped=dropped, grouping=None)


def _tables(call: Call, value: Value | None) -> list[Data]:
    if isinstance(value, Entries):
        value = Items(value.fields.values())
    members: Sequence[Value | None] = [value]
    if isinstance(value, Items):
        collected = value.is_open and any(
            isinstance(i, Table) and i.data.element for i in value.items
        )
        members = [value] if collected else value.items
    return [data for each in members if (data := as_data(call.state, each, call.site))]


@effect(Does.CONCATENATE, Does.STACK, Does.SIDE_BY_SIDE)
def concatenate(call: Call) -> Value:
    given = call.arg("parts")
    tables = _tables(call, given)
    if not tables:
        return call.no_rows()
    axis = call.constant("axis")
    is_inner = axis is NOT_CONSTANT or (isinstance(axis, int) and axis != 0)
    across = is_inner or str(axis).startswith(_ACROSS)
    if call.api.does is Does.SIDE_BY_SIDE:
        # On one-dimensional arrays, `hstack` puts one after the other.
        across = len(tables) < 2 or not _are_apart(tables[0], tables[1])
    elif call.api.does is Does.STACK and all(data.series for data in tables):
        across = all(data.rows == tables[0].rows for data in tables)
    extra = taints_of(given).difference(*(data.taints for data in tables))
    if call.api.does is not Does.SIDE_BY_SIDE and not is_inner:
        extra |= variants_in(call, given)
    if across:
        return Table(side_by_side(tables).tainted(extra))
    data = stack(call.state, tables, call.site).tainted(extra)
    if isinstance(given, Items) and given.is_open and not given.within_a_row:
        data = _with_inner_windows(call, data, given)
    keys = list(given.fields) if isinstance(given, Entries) else names_of(call.arg("keys"))
    if keys and not data.series:
        levels = tuple(zip((each.rows for each in tables), keys, strict=False))
        data = data.assign(INDEX, Column(constants=levels))
    return Table(data)


def variants_in(call: Call, given: Value | None) -> Taints:
    """Several results for one sample are put one under another. Joined, they are one longer."""
    parts = given.items if isinstance(given, Items) and not given.is_open else ()
    if call.api.does is Does.CONCATENATE and not all(isinstance(each, Items) for each in parts):
        return NO_TAINTS
    tables = [known_data(call.state, each, call.site) for each in parts]
    # Named fields describe the sample together.
    rows = {e.rows if e and e.element and not isinstance(e.name, str) else () for e in tables}
    return frozenset([Variants()] if len(parts) > 1 and len(rows) == 1 and all(rows) else ())


def _with_inner_windows(call: Call, data: Data, parts: Items) -> Data:
    """Joined along the first axis, the windows of each sample become rows of their own."""
    for part in parts.items[:1]:
        own = known_data(call.state, part, call.site)
        if own and own.timeline.inner_windows and not (own.element and call.flag("adds_axis")):
            return data.in_windows(own.timeline.inner_windows)
    return data


def _are_apart(first: Data, second: Data) -> bool:
    origins = [{segment.origin for segment in data.rows} for data in (first, second)]
    related = origins[0] == origins[1] or all(o.role for each in origins for o in each)
    return related and bool(origins[0]) and not overlap(first.rows, second.rows)


@effect(Does.APPEND)
def append(call: Call) -> Value:
    other = call.arg("other")
    members = other.items if isinstance(other, Items) and not other.is_open else [other]
    first = call.arg("data")
    if isinstance(other, Entries) and isinstance(first, Table):
        members = [Table(_record(call, other))]
    together = Items(each for each in (first, *members) if each is not None)
    result = concatenate(
        call.with_args(together, call.arg("axis") or NONE).read_as(Does.CONCATENATE)
    )
    if call.flag("grows_lists") and isinstance(first, Table) and first.data.array:
        # A list grows in place; a frame that we took for one returns the longer table.
        is_list = first.data.rest is None or not isinstance(other, Table | Unknown | Entries)
        if isinstance(result, Table) and is_list:
            call.mutate(result.data)
    return result


def _record(call: Call, entries: Entries) -> Data:
    """The rows that a loop appends as dicts. One that holds statistics describes no single row."""
    columns = {key: column_of(value) for key, value in entries.fields.items()}
    row = known_data(call.state, entries, call.site)
    summarises = any(isinstance(v, Derived) and taints_of(v) for v in entries.fields.values())
    rows = (
        call.state.rows(Source.UNKNOWN, call.site, call.site.place)
        if summarises or not row
        else row.rows
    )
    return Data(rows, {key: each.identified(key) for key, each in columns.items()})


@data_effect(Does.MERGE, Does.MERGE_AS_OF)
def merge(call: Call, left: Data) -> Value:
    others = _tables(call, call.arg("other"))
    if not others:
        return Table(left.tainted(taints_of(*call.values)))
    keys = names_of(call.arg("keys")) or []
    left.mention(keys)
    if call.api.does is Does.MERGE_AS_OF:
        if call.constant("direction") in ("forward", "nearest"):
            ahead = Lookahead(call.site, call.name, fills_gaps=True, evidence=call.site)
            others = [data.tainted([ahead]) for data in others]
        left = left.temporal(call.site)
    if any(map(names.may_order_time, keys)) and overlap(left.rows, others[0].rows):
        # Joining a table to itself, on periods that were moved on, is a way to make lags.
        others = [data.each_column(lambda each: each.reaching(Reach.WINDOW)) for data in others]
    how = call.constant("how")
    if left.rows and covers(left.rows, others[0].rows) and left.rows != others[0].rows:
        # A join with some of the table's own rows is how those are picked out or left out.
        if how in ("anti", "left_anti", "leftanti"):
            return Table(left._replace(rows=without(call.state, left, others[0].rows)[1]))
        if call.arg("indicator"):
            return Table(unseen_selection(call.state, left, Derived(), call.site))
    main = others[0] if how == "right" else left
    roles = [data.rows and call.state.facts.role(data.rows[0]) for data in (left, others[0])]
    if (
        _is_finer(others[0], left)
        or not left.parts
        or (roles[1] and not roles[0] and not others[0].grain)
    ):
        main = others[0]
    if keys and call.constant("validate") in ("m:1", "many_to_one"):
        note_repeats(call, main, keys[0])
    joined = side_by_side([left, *others], main)
    for key in keys:
        joined = joined.assign(key, main.column(key))
    return Table(joined._replace(array=False))


def _is_finer(right: Data, left: Data) -> bool:
    """Whether `left` is a summary of the very rows that it is joined to."""
    return bool(left.rows) and any(
        segment.origin is summarised.origin
        for summarised in left.rows[0].origin.summarises
        for segment in right.rows
    )


def note_repeats(call: Call, data: Data, key: Hashable) -> None:
    """The code shows that one entity has many rows."""
    if names.is_entity(key) and data.grain != (key,) and data.column(key).nature is Nature.PLAIN:
        for segment in data.rows:
            call.state.facts.repeats.setdefault(segment.origin, (key, call.site))
