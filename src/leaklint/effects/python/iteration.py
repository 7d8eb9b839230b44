"""What a loop sees of a value, and what a list becomes when a loop appends to it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from operator import is_

from leaklint.domain.alternatives import chosen
from leaklint.domain.data import MYSTERY, BuiltName, Column, Data, Nature, Variants
from leaklint.domain.facts import Loop
from leaklint.domain.linear import ONE, Linear
from leaklint.domain.names import is_time, role_in
from leaklint.domain.relations import overlap
from leaklint.domain.rows import (
    Part,
    Resampled,
    Resampling,
    Side,
    Source,
    Split,
    Style,
    are_synthetic,
    counted,
    resampled,
    restrict,
)
from leaklint.domain.scores import Score
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    ANY_KEY,
    MAX_ITEMS,
    Const,
    Derived,
    Entries,
    External,
    Instance,
    Items,
    Labels,
    Range,
    Table,
    Unknown,
    Value,
    Zipped,
    derived,
)
from leaklint.effects.bounds import one_of_each_kind
from leaklint.effects.calls.as_rows import as_data, fresh, known_data
from leaklint.effects.state import State
from leaklint.effects.tables.row_ranges import Blocks, clock_window, component, visited_rows
from leaklint.effects.tables.sliding import windows_of
from leaklint.effects.tables.sources import lines_of
from leaklint.effects.values.labels import spliced
from leaklint.effects.values.properties import column_of, settled, taints_of
from leaklint.source.uses import only_repeats

_MAX_UNROLLED = 40
_MAX_UNROLLED_NUMBERS = 3
_MAX_OPEN_ITEMS = 12


def listed(value: Value) -> list[Value] | None:
    """The items, where all of them are known."""
    if isinstance(value, Items):
        return None if value.is_open else list(value.items)
    if isinstance(value, Entries):
        return None if ANY_KEY in value.fields or value.is_open else keys_in(value)
    if isinstance(value, Labels) and value.complete and value.data.rest is None:
        return [Const(name) for name in value.data.columns if name not in value.without]
    if (
        isinstance(value, Range)
        and value.stride == ONE
        and not (value.start.terms or value.stop.terms)
    ):
        numbers = range(int(value.start.constant), int(value.stop.constant))
        return [Const(n) for n in numbers] if _are_few(numbers) else None
    if isinstance(value, Zipped):
        parts = [items for part in value.parts if (items := listed(settled(part))) is not None]
        if parts and len(parts) == len(value.parts):
            numbers_too = [[Const(n) for n in range(len(parts[0]))]] if value.numbered else []
            return [Items(row) for row in zip(*numbers_too, *parts, strict=False)]
    return None


def keys_in(entries: Entries) -> list[Value]:
    return [
        Derived(Column(nature=Nature.TIME), key)
        if isinstance(key, Linear)
        else Derived()
        if key is ANY_KEY
        else Derived(text=key.text)
        if isinstance(key, BuiltName)
        else Const(key)
        for key in entries.fields
    ]


def unrolled(value: Value, room: int) -> list[Value] | None:
    """The items of a loop that is worth running once for each of them."""
    items = listed(value)
    if items is None or len(items) > min(room, _MAX_UNROLLED):
        return None
    numbers = [i.value for i in items if isinstance(i, Const) and isinstance(i.value, int | float)]
    return items if len(numbers) < len(items) or _are_few(numbers) else None


def _are_few(numbers: Sequence[float]) -> bool:
    """Numbers are mostly settings, of which one stands for all. Negative ones may be shifts."""
    signed = bool(numbers) and min(numbers[0], numbers[-1]) < 0
    return len(numbers) <= _MAX_UNROLLED_NUMBERS * (4 if signed else 1)


def typical_items(state: State, value: Value, loop: Loop) -> list[Value]:
    """Values that stand for all the items of a loop that is not unrolled."""
    value = lines_of(state, value) or spliced(settled(value))
    counter = Derived(number=Linear.of(loop))
    if isinstance(value, Range):
        loop.counts, loop.stride = (value.start, value.stop), value.stride
        if rows := counted(value.stop):
            loop.over = fresh(rows, array=True)
        return [counter]
    if isinstance(value, Zipped):
        parts = [typical_items(state, part, loop) for part in value.parts]
        longest = max(map(len, parts), default=1)
        start = [counter] if value.numbered else []
        return [Items([*start, *(p[min(at, len(p) - 1)] for p in parts)]) for at in range(longest)]
    if isinstance(value, Labels):
        return [Labels(value.data, value.without, False, value.taints, single=True)]
    if isinstance(value, Blocks):
        return [value.fold(counter.number)]
    if isinstance(value, Items):
        varied = [item for item in value.items if not isinstance(item, Const)]
        for item in varied:
            data = known_data(state, item, loop.site)
            if data and data.element:
                loop.over, loop.also_over = data, loop.also_over + data.rows
            elif data and data.positions and data.rows and data.rows[0].path:
                split = data.rows[0].path[-1].split
                split.loop, loop.over_folds = loop, split.fold
        return one_of_each_kind(varied) or [Derived(number=Linear.of(("item", loop)))]
    if isinstance(value, Table | Instance) and (data := known_data(state, value, loop.site)):
        return [_row_of(data, loop)]
    if isinstance(value, Instance) and (method := state.own_method(value, "__iter__")):
        if not isinstance(iterator := chosen(state.call(method, loop.site)), Instance):
            return typical_items(state, iterator, loop)
    if isinstance(value, Unknown):
        if data := known_data(state, value, loop.site):
            return [_row_of(data, loop)]
        item = Unknown(loop.site)
        item.taints, item.element, item.loaded = value.taints, True, value.loaded
        return [item]
    return [value if isinstance(value, External) else derived(taints_of(value))]


def _row_of(data: Data, loop: Loop) -> Value:
    if data.grouping and not data.grouping.inside:
        group = data._replace(grouping=data.grouping._replace(inside=True))
        return Items([Derived(), Table(group)])
    if (mode := component(data)) is not data:
        return Table(mode)
    logged = any(
        segment.origin.source is Source.UNDEFINED and segment.origin.events for segment in data.rows
    )
    if not (data.array or data.series or data.element or logged):
        return Labels(data, complete=False, single=True)
    made_up = are_synthetic(data.rows)
    listed_times = made_up or data.grain == (data.name,)
    if listed_times and data.series and (data.whole.nature is Nature.TIME or is_time(data.name)):
        spacing = data.timeline.arrangement
        loop.stride = spacing if isinstance(spacing, Linear) else Linear.of(("step", loop))
        return Derived(Column(nature=Nature.TIME), Linear.of(loop))
    if made_up and (data.positions or data.rest is MYSTERY):
        return Derived(Column(data.taints), Linear.of(loop))  # a grid of settings
    loop.over = data
    return Table(data._replace(element=True))


def collect(
    state: State, items: Items, value: Value, site: Site, *, is_spliced: bool = False
) -> None:
    """Append to a list. A value that is spliced in is one of the items of another list."""
    value, earlier = settled(value), items.items
    if state.criteria and isinstance(value, Const | Labels | Derived):
        value = derived(taints_of(value).union(*state.criteria))
    loops = [loop for loop in state.loops if loop.born > items.born]
    symbolic = [loop for loop in loops if not loop.unrolled]
    if symbolic or len(earlier) >= MAX_ITEMS:
        state.heap.write(items, "open", True)
        row = _as_row(state, value, symbolic, site)
        sliding = [loop for loop in symbolic if loop.windows]
        if row:
            if _is_within_a_row(state, items, row):
                items.within_a_row = True
                row = row.in_windows(
                    row.timeline.windows, windows_of(row, sliding) or row.timeline.inner_windows
                )
            else:
                windows = row.timeline.inner_windows if is_spliced else None
                row = row.in_windows(
                    row.timeline.windows or windows_of(row, sliding) or windows,
                    row.timeline.inner_windows,
                )
                if not _is_one_field(value, row):
                    earlier, row = _with_copies(state, earlier, row, loops, site)
            value = Table(row)
        elif isinstance(value, Table):
            value = _from_some_pass(state, value, symbolic, items)
        elif type(value) is Items and not value.is_open and symbolic and _guards(state, symbolic):
            value = Items(_guarded(state, each, symbolic, site) for each in value.items)
        if sliding and not row:
            value = _as_window(state, value, sliding, items, site)
        if len(earlier) >= _MAX_OPEN_ITEMS:
            earlier, value = earlier[:-1], _absorbed(earlier[-1], value)
    state.heap.write(items, "items", (*earlier, value))


def _as_window(state: State, value: Value, loops: list[Loop], items: Items, site: Site) -> Value:
    """What a pass makes of its window, if that is a list or keeps the rows of the whole table."""
    if type(value) is Items:
        parts = [
            e if isinstance(e, Items) else _as_window(state, e, loops, items, site)
            for e in value.items
        ]
        if all(map(is_, parts, value.items)):
            return value
        if value.is_open:  # The rows of the window, one by one.
            parts = [
                Table(e.data.temporal(site)) if type(e) is Table and e.data.timeline.windows else e
                for e in parts
            ]
        marked = Items(parts, is_open=value.is_open)
        marked.within_a_row = value.within_a_row
        return marked
    data = known_data(state, value, site) if isinstance(value, Table | Unknown) else None
    if data is None or data.timeline.windows or not (windows := windows_of(data, loops)):
        return value
    if data.element and not _is_within_a_row(state, items, data):
        return Table(data.in_windows(windows))
    return Table(data.in_windows(None, windows))


def _from_some_pass(state: State, piece: Table, loops: list[Loop], items: Items) -> Table:
    """Each pass of a loop makes its own cut, so the pieces of two lists need not be of one pass."""

    def of_some_pass(part: Part) -> tuple[Part, ...]:
        if part.split.fold or part.split.loop not in loops:
            return (part,)
        some = state.part((part.cut, items), part.side, replace(part.split, style=Style.OPAQUE))
        # A group is the same on whichever pass it is cut, but a list may hold only some groups.
        return (part, some) if part.is_a_group else (some,)

    rows = tuple(
        each._replace(path=sum(map(of_some_pass, each.path), ())) for each in piece.data.rows
    )
    return piece if rows == piece.data.rows else Table(piece.data._replace(rows=rows))


def _is_one_field(value: Value, row: Data) -> bool:
    """Ids, flags and counts that a pass appends twice may describe two samples of one entity."""
    return isinstance(value, Const | Derived) or isinstance(row.name, str)


def _is_within_a_row(state: State, items: Items, row: Data) -> bool:
    """A list that is made anew for each row, such as the words of one text, is no table."""
    origins = {segment.origin for segment in row.rows}
    return any(
        loop.over
        and loop.born < items.born
        and any(each.origin in origins for each in (*loop.over.rows, *loop.also_over))
        for loop in state.loops
    )


def _absorbed(kept: Value, other: Value) -> Value:
    if isinstance(kept, Table):
        return Table(kept.data.tainted(taints_of(other)))
    return derived(taints_of(kept, other))


def _as_row(state: State, value: Value, loops: list[Loop], site: Site) -> Data | None:
    over = next((loop.over for loop in loops if loop.over), None)
    if window := clock_window(value, loops, site):
        return window
    if isinstance(value, Unknown) and (value.inputs or value.element):
        row = as_data(state, value, site)
    elif over and isinstance(value, Table) and _is_drawn_in(loops[0], value):
        row = over.remade().having({}, value.data.whole)._replace(element=True)
    elif isinstance(value, Table | Entries):
        row = known_data(state, value, site)
    elif isinstance(value, Derived) and _is_counter(value, loops) and over:
        row = over.holding(Column())._replace(element=True, positions=True)
    elif over and isinstance(value, Const | Derived):
        scored = any(isinstance(taint, Score) for taint in taints_of(value))
        row = None if scored else over.remade().holding(column_of(value))._replace(element=True)
    else:
        return None
    if row is None or not row.element:
        return None
    if over and row.rows and row.rows[0].origin.source in (Source.SUMMARY, Source.SYNTHETIC):
        # Entities that a splitter has drawn keep their side.
        if not any(isinstance(part.side, Side) for part in row.rows[0].path):
            row = row._replace(rows=over.rows)
    guards = _guards(state, loops)
    if over is None and isinstance(value, Entries):
        # The loop visits no table, so its records only borrow values from some rows of one.
        guards.append(state.part(("records", loops[0]), True, Split(site, Style.OPAQUE)))
    return row._replace(rows=restrict(visited_rows(row), *guards))


def _guards(state: State, loops: list[Loop]) -> list[Part]:
    return [part for born, part in state.guards if born > loops[0].born]


def _guarded(state: State, field: Value, loops: list[Loop], site: Site) -> Value:
    """A field of a tuple that is collected under a test is of the rows that pass it."""
    data = known_data(state, field, site) if isinstance(field, Table | Unknown) else None
    if data is None or not data.element:
        return field
    return Table(data._replace(rows=restrict(data.rows, *_guards(state, loops))))


def _is_drawn_in(loop: Loop, array: Table) -> bool:
    """An array that each pass allocates and fills, such as one image or one padded text."""
    return array.born > loop.born and all(each.origin.placeholder for each in array.data.rows)


def _is_counter(value: Derived, loops: list[Loop]) -> bool:
    return any(value.number == Linear.of(loop) for loop in loops)


def _with_copies(
    state: State, earlier: tuple[Value, ...], row: Data, loops: list[Loop], site: Site
) -> tuple[tuple[Value, ...], Data]:
    """A pass that appends several variants of one row augments the data."""
    # A loop over rows that runs anew for each listed item, such as a file pattern, has its own.
    relisted = dropwhile(lambda loop: not loop.unrolled, loops)
    visit = next((loop for loop in relisted if loop.over and not loop.unrolled), loops[0])
    twins = [
        item
        for item in earlier
        if isinstance(item, Table)
        and item.born > max(visit.born, state.handling_since)
        and item.data.element
        and item.data.name == row.name
        and overlap(item.data.rows, row.rows)
    ]
    if row.timeline.windows or loops[0].unrolled:
        return earlier, row
    if not (twins or (len(loops) > 1 and loops[0].over and _makes_variants(loops[-1]))):
        return earlier, row
    known = [copy for twin in twins for copy in twin.data.rows[0].copies[-1:]]
    copy = next((each for each in known if each.how is Resampled.AUGMENTED), None)
    copy = copy or Resampling(site, "augmentation", Resampled.AUGMENTED, row.rows)

    def copied(data: Data) -> Data:
        done = copy in data.rows[0].copies
        return data if done else data._replace(rows=resampled(data.rows, copy))

    items = tuple(
        Table(copied(item.data)) if isinstance(item, Table) and item in twins else item
        for item in earlier
    )
    return items, copied(row)


def _makes_variants(loop: Loop) -> bool:
    """Whether a loop within one row goes over its variants, and not over its parts."""
    if loop.over:
        return loop.over.element and Variants() in loop.over.taints
    if loop.counts is None:
        return False
    return not loop.counts[1].terms or only_repeats(loop.site.statement, loop.site.node)


def unpack(value: Value, names: list[str | None]) -> list[Value]:
    """One value for each of the targets of an unpacking assignment."""
    value, count = settled(value), len(names)
    items = listed(value)
    if items is not None and len(items) == count:
        return items
    if isinstance(value, Items) and len(value.items) == 1:
        # `x, y = [each.to(device) for each in batch]`: the one item stands for different parts.
        value = value.items[0] if isinstance(value.items[0], Table | Unknown) else value
    if isinstance(value, Items) and value.is_open and len(value.items) < count:
        if any(isinstance(each, Instance) for each in value.items):
            # One object stands for those of all the passes, whose rows we cannot tell apart.
            return [Derived() for _ in names]
    if items and all(isinstance(each, Table) for each in items) and 1 < len(items) < count:
        # A split gave more sides than we know of. The others are not the last one again.
        return [*items, *(Derived() for _ in names[len(items) :])]
    if isinstance(value, Items) and value.items:
        return [value.items[min(at, len(value.items) - 1)] for at in range(count)]
    if isinstance(value, Table):
        data = value.data
        if data.label is not None:
            return [
                Table(data._replace(label=None)),
                *[Table(data.holding(data.label))] * (count - 1),
            ]
        whole = data.remade() if data.element else data
        return [
            Table(whole if at == 0 or not data.element else data.remade()) for at in range(count)
        ]
    if isinstance(value, External):
        return [value] * count
    if isinstance(value, Unknown):
        return [_piece(value, at, name, count) for at, name in enumerate(names)]
    return [derived(taints_of(value)) for _ in names]


def _piece(whole: Unknown, at: int, name: str | None, count: int) -> Unknown:
    aligned = len(whole.inputs) == count
    inputs = (whole.inputs[at],) if aligned else whole.inputs
    if whole.loaded and role_in(whole.name) and not role_in(name):
        inputs = (whole,)  # the features or the labels of one side's file
    piece = Unknown(whole.site, name, whole.source, inputs)
    piece.taints = taints_of(*inputs) if aligned else whole.taints
    piece.loaded, piece.element, piece.given = whole.loaded, whole.element, whole.given
    piece.maker = whole.maker and (whole.maker[0], at)
    return piece
