"""The order of rows, their index, and choices of rows that are written as calls."""

import re
from collections.abc import Hashable

from leaklint.domain import names
from leaklint.domain.assumptions import Basis
from leaklint.domain.column_names import history_in, names_the_time, setting_name
from leaklint.domain.data import MYSTERY, NO_TAINTS, Column, Data, Nature
from leaklint.domain.linear import ZERO, Linear
from leaklint.domain.rows import ANY_TIME, Order, Split, Style, Timeline
from leaklint.domain.values import (
    NONE,
    Const,
    Derived,
    Items,
    Labels,
    Slice,
    Table,
    Unknown,
    Value,
    Zipped,
    derived,
)
from leaklint.effects import rankings
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call, data_effect, effect
from leaklint.effects.tables import masks, row_ranges
from leaklint.effects.tables.column_keys import choose_columns
from leaklint.effects.tables.combining import note_repeats
from leaklint.effects.tables.masks import summary_of
from leaklint.effects.tables.table_subscripts import choose_rows, cross_section
from leaklint.effects.values.labels import matching
from leaklint.effects.values.properties import (
    column_of,
    key_of,
    names_of,
    number_of,
    taints_of,
    text_of,
)
from leaklint.library.api import Does


def is_time_column(call: Call, data: Data, name: Hashable) -> bool:
    return masks.shows_time(call.state, data, name, call.site)


def keys_of(value: Value | None) -> list[Hashable]:
    """The columns to sort or group by, given as names or as series. None is one we cannot name."""
    members = value.items if isinstance(value, Items) else [value] if value else []
    return [m.data.name if isinstance(m, Table) else (names_of(m) or [None])[0] for m in members]


@data_effect(Does.SORT)
def sort(call: Call, data: Data) -> Value:
    if data.transposed:
        return call.result(rankings.ranked_anew(call, data))  # this orders the columns
    keys = keys_of(call.arg("by")) or [data.name]
    if call.flag("variadic"):
        keys = [key for value in call.args[1:] for key in keys_of(value)] or keys
    return _sorted_by(call, data, keys)


@data_effect(Does.FIRST_IN_ORDER)
def first_in_order(call: Call, data: Data) -> Value:
    ordered = sort(call, data)
    assert isinstance(ordered, Table)
    return head_or_tail(call.read_as(Does.HEAD), ordered.data)


def _sorted_by(call: Call, data: Data, keys: list[Hashable]) -> Value:
    data.mention(keys)
    keys = [key for key in keys if not masks.has_one_value(data.rows, key)] or keys
    data = masks.ranked_by(rankings.ranked_anew(call, data), data.select(keys).taints)
    dated = [is_time_column(call, data, key) for key in keys]
    if keys == [None] and not data.series and names_the_time(by := call.arg("by")):
        call.state.facts.assume(Basis.TIME_IN_NAME, call.site, setting_name(by))
        dated = [True]
    knows_time = data.timeline.indexed or data.has_times
    if dated[0]:
        order = _direction(call)
    elif (any(dated) or knows_time) and keys[0] and not names.may_order_time(keys[0]):
        order = Order.BY_OTHER_KEY
    else:
        order = Order.AS_READ
    backwards = any(dated) and _direction(call, dated.index(True)) is Order.NEWEST_FIRST
    arrangement = (*keys, *[Order.NEWEST_FIRST] * backwards)
    timeline = data.timeline._replace(order=order, ordered_at=call.site, arrangement=arrangement)
    ordered = data._replace(timeline=timeline).disturbed()
    return call.result(ordered.temporal(call.site if any(dated) else None))


@effect(Does.ARG_SORT)
def arg_sort(call: Call) -> Value:
    data = call.data()
    if data is None:
        given = call.arg("data")
        ranks = rankings.ranking(call, taints_of(given)) if isinstance(given, Items) else NO_TAINTS
        return derived(taints_of(*call.values) | ranks)
    if not data.series or data.element:
        return Table(data)
    ordered = sort(call.with_args(Table(data)), data)
    assert isinstance(ordered, Table)
    return Table(ordered.data.holding(Column(data.taints), masks.SORTED)._replace(positions=True))


@data_effect(Does.TRUNCATE)
def truncate(call: Call, data: Data) -> Value:
    key = Slice(call.arg("before") or NONE, call.arg("after") or NONE)
    closed = not call.flag("ends_before")
    return Table(row_ranges.sliced(call.state, data, key, call.site, by_label=True, closed=closed))


def _direction(call: Call, at: int = 0) -> Order:
    """The direction of one of a sort's keys."""
    ascending = names_of(call.arg("ascending")) or [True]
    descending = names_of(call.arg("descending")) or [call.flag("descending")]
    key = call.arg(at + 1)
    tainted = isinstance(key, Table) and not key.data.rows and key.data.timeline.runs_backwards
    forwards = ascending[: at + 1][-1] and not descending[: at + 1][-1] and not tainted
    return Order.BY_TIME if forwards else Order.NEWEST_FIRST


@effect(Does.DESCENDING)
def descending_key(call: Call) -> Value:
    """A sort key such as Spark's `desc("date")`: a column with an order and no rows."""
    value = call.arg(0)
    columns = {next(iter(keys_of(value)), None): column_of(value)}
    return Table(Data((), columns, series=True, timeline=Timeline(order=Order.NEWEST_FIRST)))


@data_effect(Does.REVERSE)
def reverse(call: Call, data: Data) -> Value:
    along_rows = call.constant("axis") == 0 and not data.element
    return call.result(row_ranges.reversed_rows(data) if along_rows else data)


@data_effect(Does.SORT_INDEX)
def sort_index(call: Call, data: Data) -> Value:
    if call.along_columns:
        return call.result(data)
    if data.timeline.indexed and (levels := data.timeline.levels):
        numbered: dict[Hashable, Hashable] = dict(enumerate(levels))
        first = [numbered.get(each, each) for each in keys_of(call.arg("level"))]
        return _sorted_by(call, data, list(dict.fromkeys([*first, *levels])))
    order = _direction(call) if data.timeline.indexed else Order.AS_READ
    timeline = data.timeline._replace(order=order, ordered_at=call.site, arrangement=None)
    return call.result(data._replace(timeline=timeline))


def indexed_by(call: Call, data: Data, name: Hashable) -> Data:
    data.mention([name])
    if not is_time_column(call, data, name):
        return data
    return data._replace(timeline=data.timeline._replace(indexed=True)).temporal(call.site)


@data_effect(Does.SET_INDEX)
def set_index(call: Call, data: Data) -> Value:
    given = call.arg("keys")
    data = data._replace(timeline=data.timeline._replace(renumbered=()))
    if isinstance(given, Table):
        dated = indexed_by(call, given.data, given.data.name).timeline.indexed
        timeline = data.timeline._replace(indexed=dated, levels=())
        return call.result(data._replace(timeline=timeline).temporal(call.site if dated else None))
    keys = keys_of(given)
    for name in keys:
        data = indexed_by(call, data, name)
    data = data._replace(timeline=data.timeline._replace(levels=(*keys,) if keys[1:] else ()))
    return call.result(data.drop(keys) if call.constant("drop") else data)


@data_effect(Does.RESET_INDEX)
def reset_index(call: Call, data: Data) -> Value:
    if data.series and not call.constant("drop"):
        name = call.constant("name") or data.name
        # The other columns of a named summary are its keys, which hold nothing of its values.
        only_keys = data.grain and isinstance(name, str)
        rest = None if only_keys else data.whole._replace(nature=Nature.PLAIN)
        data = data.having({name: data.whole}, rest)
    timeline = data.timeline._replace(indexed=False, levels=(), renumbered=data.rows)
    return call.result(data._replace(timeline=timeline))


@data_effect(Does.HEAD, Does.TAIL, Does.SKIP)
def head_or_tail(call: Call, data: Data) -> Value:
    count, length = number_of(call.arg("count")) or Linear(5), number_of(call.arg("length"))
    if call.constant("axis") not in (None, 0):
        return Table(data if data.series else data.blurred())
    if data.series and not data.array and "length" in call.api.parameters:
        return Table(data)  # it may be `str.slice`, which cuts each text
    end = count.plus(length) if length else None
    if offset := number_of(call.arg("offset")):
        return Table(row_ranges.between(call.state, data, offset, offset.plus(count), call.site))
    if data.grouping and (count == Linear(1) or call.flag("single")):
        return Table(summary_of(call.state, data, data.grouping.keys, call.site))
    if data.grouping:
        side = (call.api.does, count)
        split = Split(call.site, Style.OPAQUE, may_end_at=(ANY_TIME,))
        rows, _ = masks.sides(call.state, data.rows, side, split)
        return Table(data._replace(rows=rows, grouping=None))
    if count == Linear(1) and call.api.does is not Does.SKIP and call.state.facts.scores:
        is_head = call.api.does is Does.HEAD
        rankings.note_end_taken(call.state, call.site, Table(data), first=is_head)
    bounds = {
        Does.HEAD: (ZERO, count),
        Does.TAIL: (count.times(-1), None),
        Does.SKIP: (count, None if end == ZERO else end),
    }
    return Table(row_ranges.between(call.state, data, *bounds[call.api.does], call.site))


@data_effect(Does.TAKE)
def take(call: Call, data: Data) -> Value:
    key = call.arg("indices")
    if key is None or call.constant("axis") != 0:
        return Table(data.blurred())
    if not isinstance(key, Table | Items | Unknown) and (count := number_of(key)):
        return Table(row_ranges.between(call.state, data, None, count, call.site))
    return Table(choose_rows(call.state, data, key, call.site, by_label=False))


@data_effect(Does.FILTER)
def filter_rows(call: Call, data: Data) -> Value:
    chosen = call.arg("chosen")
    if call.flag("takes_text") and text_of(chosen):
        return masks.query(call.read_as(Does.QUERY), data)
    if not isinstance(chosen, Table | Unknown | Derived):
        whole_groups = data.grouping is not None
        if isinstance(word := call.constant("like"), str):
            chosen = matching(Labels(data), re.escape(word))
        elif isinstance(pattern := call.constant("regex"), str):
            chosen = matching(Labels(data), pattern)
        columns = data if whole_groups else choose_columns(data, chosen or Derived())
        return Table(columns._replace(grouping=None))
    for condition in call.args[1:]:
        data = choose_rows(call.state, data, condition, call.site, by_label=False)
    return Table(data)


@data_effect(Does.DROP_MISSING)
def drop_missing(call: Call, data: Data) -> Value:
    if call.along_columns:
        # A shifted column has a few gaps, so it goes unless only the emptiest do.
        is_lenient = call.constant("how") == "all" or call.arg("thresh")
        return call.result(data.blurred(history_in(data) if is_lenient else ()))
    subset = names_of(call.arg("subset")) or []
    if len(subset) == 1 and (len(data.rows) > 1 or _is_recoded(data, subset[0])):
        # This may be what sets the unlabelled rows apart, such as the test rows of a stack.
        split = Split(call.site, Style.VALUE, column=subset[0], tests_missing=True)
        data = data._replace(
            rows=masks.sides(call.state, data.rows, ("missing", subset[0]), split)[1]
        )
    return call.result(data.disturbed())


def _is_recoded(data: Data, name: Hashable) -> bool:
    """A column that is made from one other is missing where that has a value with no code."""
    inputs = data.column(name).inputs
    return len(inputs) == 1 and all(each.offset == 0 and each.name != name for each in inputs)


@data_effect(Does.CROSS_SECTION)
def take_cross_section(call: Call, data: Data) -> Value:
    key = call.arg("key") or Derived()
    return Table(
        cross_section(data, key_of(key)) or masks.unseen_selection(call.state, data, key, call.site)
    )


@data_effect(Does.DELETE)
def delete(call: Call, data: Data) -> Value:
    if call.constant("axis") != 0:
        return Table(data.blurred())
    positions = call.arg("indices")
    rest = without_rows(call, data, positions)
    if positions and not isinstance(positions, Const) and rest.rows == data.rows:
        # Positions that we cannot follow may be those of the held-out rows.
        rest = masks.unseen_selection(call.state, rest, positions, call.site)
    return Table(rest)


def without_rows(call: Call, data: Data, positions: Value | None) -> Data:
    other = known_data(call.state, positions, call.site) if isinstance(positions, Table) else None
    if other is None or not (other.positions and other.rows and data.rows) or other.element:
        return data.disturbed()
    named = masks.labelled_in(call.state, data, other, call.site)
    return data._replace(rows=masks.without(call.state, data, named)[1])


@data_effect(Does.ROWS)
def each_row(call: Call, data: Data) -> Value:
    rows = Table(data._replace(array=True))
    return Zipped((Table(masks.positions_of(data)), rows)) if call.flag("with_index") else rows


@data_effect(Does.COLUMNS)
def each_column(call: Call, data: Data) -> Value:
    if data.series:
        return Zipped((Table(masks.positions_of(data)), Table(data)))
    pair = Items([Labels(data, complete=False, single=True), Table(data.blurred())])
    return Items([pair], is_open=True)


@data_effect(Does.UNIQUE)
def unique(call: Call, data: Data) -> Value:
    if not data.series and (data.array or not call.is_method):
        return Derived()
    if not data.series:
        # Where frames have no such method, this is one column whose name is not known.
        return deduplicate(call, data) if call.flag("of_frames") else Table(data)
    values = summary_of(call.state, data, (data.name,), call.site)
    return Table(values.holding(data.whole._replace(taints=frozenset()), data.name))


@data_effect(Does.DEDUPLICATE)
def deduplicate(call: Call, data: Data) -> Value:
    subset = names_of(call.arg("subset"))
    keys = subset or (list(data.columns) if data.rest is None else [])
    data.mention(keys)
    if len(keys) == 1 and (
        names.is_entity(keys[0]) or keys[0] in call.state.hints.group_columns or not subset
    ):
        return call.result(summary_of(call.state, data, tuple(keys), call.site))
    call.state.facts.deduplications.append((call.site, data.rows))
    if keys and _leaves_no_history(call, data, keys, is_whole_row=not subset):
        data = data._replace(timeline=Timeline(disturbed=data.timeline.disturbed))
    return call.result(data.disturbed())


def _leaves_no_history(call: Call, data: Data, keys: list[Hashable], *, is_whole_row: bool) -> bool:
    """What stays is pairs of entities, with nothing of when they met, or each one's latest row."""
    if is_whole_row:
        return all(names.is_entity(key) or names.words(key)[1:] == ("idx",) for key in keys)
    keeps_latest = call.constant("keep") == "last" or data.timeline.runs_backwards
    is_dated = any(names.may_order_time(key) or is_time_column(call, data, key) for key in keys)
    return bool(keeps_latest and data.timeline.ordered_at) and not is_dated


@data_effect(Does.DUPLICATED)
def duplicated(call: Call, data: Data) -> Value:
    keys = names_of(call.arg("subset")) or [data.name]
    if len(keys) == 1:
        note_repeats(call, data, keys[0])
    split = Split(call.site, Style.VALUE)
    if names.is_entity(keys[0]) and len(keys) == 1 and call.constant("keep") is not False:
        split.column, split.thinned_side = keys[0], False
    picks = masks.sides(call.state, data.rows, ("duplicated", tuple(keys)), split)
    return Table(data.holding(MYSTERY)._replace(picks=picks))
