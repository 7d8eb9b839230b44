"""Chooses rows by their values: comparisons, masks and index arrays."""

import re
from collections.abc import Hashable

from leaklint.domain import names
from leaklint.domain.assumptions import Basis
from leaklint.domain.data import BLANK, Column, Data, Nature, Taints, mix
from leaklint.domain.facts import Elapsed, Learns, Step, TimeTest
from leaklint.domain.linear import INSTANT, Linear
from leaklint.domain.relations import covers, intersect
from leaklint.domain.rows import (
    ANY_TIME,
    Interval,
    Order,
    Part,
    Rows,
    Side,
    Source,
    Split,
    Style,
    Timeline,
    Windows,
    are_synthetic,
    length,
    restrict,
    union,
)
from leaklint.domain.sites import Site
from leaklint.domain.values import Const, Derived, Items, Table, Unknown, Value
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call, data_effect
from leaklint.effects.state import State
from leaklint.effects.values.properties import column_of, is_moment, key_of, names_of, number_of
from leaklint.library.api import Does

_DRAWS = (Style.RANDOM, Style.BLOCKS, Style.FORWARD, Style.POSITION)
ORDINAL = "<place in its group>"
SORTED = "<sorted>"
FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_QUERY_TEST = re.compile(
    r"""\s*\(?\s*`?(\w+)`?\s*(<=|>=|==?|!=|<|>)\s*(@[\w.]+|'[^']*'|"[^"]*"|-?\d+\.?\d*)\s*\)?\s*"""
)


def is_timelike(state: State, column: Column, name: Hashable) -> bool:
    if names.is_birth(name) or column.nature in (Nature.CALENDAR, Nature.DURATION):
        return False
    return column.nature is Nature.TIME or names.is_time(name) or name in state.hints.time_columns


def shows_time(state: State, data: Data, name: Hashable, site: Site) -> bool:
    """`is_timelike`, for an operation that will count as evidence that the rows are temporal."""
    column = data.whole if name == data.name else data.column(name)
    dated = is_timelike(state, column, name)
    if dated and column.nature is not Nature.TIME and name not in state.hints.time_columns:
        state.facts.assume(Basis.TIME_IN_NAME, site, name)
    return dated


def summary_of(state: State, data: Data, keys: tuple[Hashable, ...], site: Site) -> Data:
    """Rows of their own, one for each group. They are temporal only if the keys hold a time."""
    rows = state.rows(Source.SUMMARY, site, ("summary", data.rows, keys))
    origin = rows[0].origin
    origin.summarises, origin.keys = data.rows, keys
    origin.mentioned.update(keys)
    dated = any(shows_time(state, data, key, site) for key in keys)
    timeline = Timeline(site, indexed=len(keys) == 1) if dated else Timeline()
    return data._replace(
        rows=rows, timeline=timeline, grain=keys, grouping=None, stacked=None, array=False
    )


def comparison(state: State, data: Data, operator: str, other: Value, site: Site) -> Data:
    """The mask `data <operator> other`, where `other` is not rows."""
    column, name = data.whole, data.name
    is_drawn = column.nature is Nature.RANDOM
    # An array that is compared with one value, such as fold numbers, is a column of its own.
    is_column = data.array and operator in ("==", "!=") and not (data.element or data.columns)
    if not (data.series or is_drawn or is_column):
        return data.tainted(column_of(other).taints)
    tested = mix([column, column_of(other)])
    mask = data.holding(tested._replace(nature=Nature.RANDOM) if is_drawn else tested)
    axis = name if name is not None else column.inputs
    if data.picks and operator in ("==", "!=") and key_of(other) in (True, False):
        return data if (operator == "==") == bool(key_of(other)) else negated(data)
    if is_drawn and operator in ("==", "!="):
        value = key_of(other)
        is_flag = value in (True, False)
        yes, no = _drawn(state, data, True if is_flag else ("is", value), site)
        is_same = (operator == "==") == (bool(value) or not is_flag)
        return mask._replace(picks=(yes, no) if is_same else (no, yes))
    dated = (is_moment(other) and not names.is_birth(name)) or shows_time(state, data, name, site)
    if operator == "==" and dated and (day := number_of(other)):
        split = Split(site, Style.TIME, data.timeline, column=name)
        on_the_day = state.part(("value", axis), Interval(day, day.moved(INSTANT)), split)
        yes, no = sides(state, data.rows, (axis, day), split)
        return mask._replace(picks=(restrict(yes, on_the_day), no))
    if operator in ("==", "!="):
        flagged = _by_constant(data, [key_of(other)]) if isinstance(other, Const) else None
        split = Split(site, Style.VALUE, column=name)
        if name == ORDINAL and len(data.grain) == 1:
            split.column, split.thinned_side = data.grain[0], True
            return mask._replace(picks=sides(state, data.rows, split, split))
        yes, no = flagged or sides(state, data.rows, (axis, key_of(other)), split)
        if not flagged:
            yes = restrict(yes, state.part(("category", axis), key_of(other), split))
        return mask._replace(picks=(yes, no) if operator == "==" else (no, yes))
    bound = number_of(other)
    if bound is None or operator not in FLIPPED:
        return mask
    style = Style.TIME if dated else Style.VALUE
    split = _by_lot(data, site) if is_drawn else Split(site, style, data.timeline, column=name)
    is_age = operator[0] == ">" and any(isinstance(taint, Elapsed) for taint in column.taints)
    if not dated and (is_age or column.nature is Nature.CALENDAR or names.may_order_time(name)):
        split.may_end_at = (ANY_TIME,)
    elif split.style is Style.VALUE and isinstance(other, Const) and not column.constants:
        split.bounds_a_measure = names.is_measure(name)
    split.looks_back_from = other.looks_back_from if isinstance(other, Derived) else None
    edge = bound.moved(INSTANT) if operator in ("<=", ">") else bound
    below, above = (
        restrict(data.rows, state.part(("value", axis), interval, split))
        for interval in (Interval(None, edge), Interval(edge, None))
    )
    if dated and data.rows not in (below, above):
        test = TimeTest(split, data.rows, bound, data.element)
        state.facts.time_tests.append(test)
        mask = mask.tainted([test])
    mask = mask._replace(picks=(below, above) if operator[0] == "<" else (above, below))
    return mask.temporal(site if dated else None)


def _drawn(state: State, lots: Data, winner: Hashable, site: Site) -> tuple[Rows, Rows]:
    """The rows whose random value is the winning one, and the others."""
    return sides(state, lots.rows, ("drawn", lots.whole.inputs, winner), _by_lot(lots, site))


def _by_lot(lots: Data, site: Site) -> Split:
    """Two tests of the same random values are not two draws, so they share a seed."""
    return Split(site, Style.RANDOM, lots.timeline, seed=lots.whole.inputs)


def _are_lots(data: Data) -> bool:
    return data.whole.nature is Nature.RANDOM


def has_one_value(rows: Rows, name: Hashable) -> bool:
    """Whether the rows were chosen for one category of a column."""
    path = rows[0].path if len(rows) == 1 and name is not None else ()
    return any(part.is_category and part.split.column == name for part in path)


def time_tests(taints: Taints) -> list[TimeTest]:
    return [taint for taint in taints if isinstance(taint, TimeTest)]


def sides(state: State, rows: Rows, cut: Hashable, split: Split) -> tuple[Rows, Rows]:
    yes, no = (restrict(rows, state.part(cut, side, split)) for side in (True, False))
    return yes, no


def negated(mask: Data) -> Data:
    return mask._replace(picks=mask.picks and mask.picks[::-1])


def both(state: State, first: Data, second: Data, site: Site) -> tuple[Rows, Rows]:
    """What `first & second` picks, and what it leaves."""
    a, b = picks_of(state, first, site)[0], picks_of(state, second, site)[0]
    cut: Hashable = ("both", a, b)
    if len(a) == len(b) == len(first.rows) == 1:
        # The same two tests are one cut, whichever part of a table they are put to.
        cut = ("both", frozenset((*a[0].path, *b[0].path)).difference(first.rows[0].path))
    split = Split(site, Style.VALUE, joins_tests=True)
    if _are_lots(first) and first.whole.inputs == second.whole.inputs:
        split = _by_lot(first, site)
    return sides(state, intersect(a, b), cut, split)[0], sides(state, first.rows, cut, split)[1]


def picks_of(state: State, mask: Data, site: Site) -> tuple[Rows, Rows]:
    if mask.picks:
        return mask.picks
    if mask.positions:
        return mask.rows, ()
    if mask.series and _are_lots(mask):
        return _drawn(state, mask, True, site)
    read = [each.name for each in mask.whole.inputs]
    split = Split(site, Style.OPAQUE)
    if any(not isinstance(name, str) or names.may_order_time(name) for name in read):
        split.may_end_at = (ANY_TIME,)
    # We cannot read the test, so another mask of the same columns may pick any other rows.
    return sides(state, mask.rows, ("mask", state.identity(mask.columns)), split)


def selected(state: State, data: Data, selector: Data, site: Site) -> Data:
    """`data[selector]`, for a mask or an array of positions."""
    if selector.element:
        return data._replace(rows=_picked(data, selector.rows), element=True)
    chosen = picks_of(state, selector, site)[0]
    timeline = data.timeline
    followed = {part.split for segment in chosen for part in segment.path}
    criteria = selector.taints
    data = data.tainted(test for test in time_tests(criteria) if test.split not in followed)
    data = ranked_by(data, criteria)
    last = chosen[0].path[-1] if chosen and chosen[0].path else None
    if last and last.split.thinned_side is last.side:
        return summary_of(state, data, (last.split.column,), site)
    if selector.grain and not selector.picks and not selector.positions and not data.grain:
        return summary_of(state, data, selector.grain, site)  # `loc[groupby(...).idxmax()]`
    if selector.positions and (
        selector.timeline.order is Order.SHUFFLED or selector.name == SORTED
    ):
        timeline = selector.timeline._replace(evidence=timeline.evidence, windows=timeline.windows)
    elif selector.positions and timeline.runs_backwards and not selector.timeline.runs_backwards:
        timeline = timeline._replace(order=Order.AS_READ, arrangement=None)
    elif timeline.order is Order.BY_OTHER_KEY and not selector.positions:
        timeline = timeline._replace(order=Order.AS_READ)
    rows = _picked(data, chosen, timeline.evidence, timeline.windows)
    picked = data._replace(rows=rows, timeline=timeline, picks=None)
    return picked.temporal(selector.timeline.evidence if selector.picks else None)


def ranked_by(data: Data, criteria: Taints) -> Data:
    """In a table of features and their importances, those decide which names come out."""
    if not (criteria and data.rows and are_synthetic(data.rows)):
        return data
    return data.tainted(each for each in criteria if isinstance(each, Step) and each.saw_target)


def _picked(
    data: Data, chosen: Rows, evidence: Site | None = None, windows: Windows | None = None
) -> Rows:
    if chosen and chosen[0].origin.source is Source.SUMMARY and not chosen[0].path:
        return data.rows
    for segment in chosen:
        for part in segment.path[-1:]:
            # Positions are often cut before anyone says what they index.
            known = part.split.timeline
            part.split.timeline = known._replace(
                evidence=known.evidence or evidence, windows=known.windows or windows
            )
    return intersect(data.rows, chosen)


def unseen_selection(state: State, data: Data, key: Value, site: Site) -> Data:
    part = state.part(
        ("unseen index", key_of(key)), True, Split(site, Style.OPAQUE, may_end_at=(ANY_TIME,))
    )
    rows = restrict(data.rows, part)
    if isinstance(key, Unknown) and names.role_in(key.name) and key.name:
        state.facts.name_rows(rows, key.name, site)
    return data._replace(rows=rows, picks=None)


def without(state: State, data: Data, other: Rows) -> tuple[Rows, Rows]:
    """The rows that `other` has too, and the rest."""
    inside = intersect(data.rows, other, with_copies=True)
    extra = [part for each in inside for part in each.path if part not in data.rows[0].path]
    own = list(dict.fromkeys(extra))
    if not own:
        rest = tuple(segment for segment in data.rows if not covers(other, (segment,)))
        return inside, rest or data.rows
    if len(own) == 1 and (opposite := opposite_of(own[0])):
        if own[0].split.style is Style.RANDOM:
            state.facts.splits.append((own[0].split, data))
        return inside, restrict(data.rows, opposite)
    return inside, restrict(data.rows, Part(own[-1].cut, ("not", own[-1].side), own[-1].split))


def labelled_in(state: State, data: Data, labels: Data, site: Site) -> Rows:
    """The rows of `data` that an index names. A sample that is renumbered names the first ones."""
    known = {part for each in data.rows for part in each.path}
    since = {part for each in labels.timeline.renumbered for part in each.path} - known
    if not (labels.positions and any(part.split.random for part in since)):
        return labels.rows
    axis = ("position", data.rows, data.timeline.arrangement)
    first = Interval(None, length(labels.rows))
    return restrict(data.rows, state.part(axis, first, Split(site, Style.POSITION, data.timeline)))


def opposite_of(part: Part) -> Part | None:
    side = part.side
    if isinstance(side, bool):
        return Part(part.cut, not side, part.split)
    if isinstance(side, Side):
        return Part(part.cut, Side.KEPT if side is Side.HELD_OUT else Side.HELD_OUT, part.split)
    if isinstance(side, Interval) and None in side:
        return Part(part.cut, Interval(side.high, side.low), part.split)
    return None


def _by_constant(data: Data, wanted: list[Hashable]) -> tuple[Rows, Rows] | None:
    """Undo a concatenation by a flag column that each of its tables was given."""
    flags = data.whole.constants
    if len({value for _, value in flags}) < 2:
        return None
    yes = union(rows for rows, value in flags if value in wanted)
    no = union(rows for rows, value in flags if value not in wanted)
    return intersect(data.rows, yes), intersect(data.rows, no)


@data_effect(Does.IS_IN)
def is_in(call: Call, data: Data) -> Value:
    state, values = call.state, call.arg("values")
    if isinstance(values, Items) and data.series and len(names_of(values) or ()) == 1:
        return Table(comparison(state, data, "==", values.items[0], call.site))
    if data.series and _are_lots(data):
        return Table(data._replace(picks=_drawn(state, data, ("in", key_of(values)), call.site)))
    column = mix([data.whole, Column(column_of(values).taints)])
    other = known_data(state, values, call.site)
    picks = _by_constant(data, names_of(values) or []) if isinstance(values, Items) else None
    if other and other.rows and data.rows:
        same_table = other.rows[0].origin is data.rows[0].origin
        drawn = any(part.split.style in _DRAWS for part in other.rows[0].path[-1:])
        if other.positions or drawn:
            picks = without(state, data, labelled_in(state, data, other, call.site))
            if not other.positions:
                for part in other.rows[0].path[0 if not same_table else -1 :]:
                    part.split.grouped, part.split.column = True, part.split.column or data.name
        if not same_table:
            # Being among the entities of a period is a summary of that period.
            step = Step(call.site, call.name, Learns.DESCRIPTION, other, keys=(other.name,))
            column = column.tainted([step])
    if picks is None or picks[0] == picks[1]:
        split = Split(call.site, Style.VALUE, column=data.name)
        if data.whole.nature is not Nature.PLAIN or names.may_order_time(data.name):
            split.may_end_at = (ANY_TIME,)
        picks = sides(
            state,
            data.rows,
            (data.name, "in", (other.rows, other.name) if other else key_of(values)),
            split,
        )
    return Table(data.holding(column)._replace(picks=picks))


@data_effect(Does.IS_MISSING, Does.IS_PRESENT)
def is_missing(call: Call, data: Data) -> Value:
    mask = data.each_column(lambda column: Column(nature=Nature.MISSING, inputs=column.inputs))
    split = Split(call.site, Style.VALUE, column=data.name, tests_missing=True)
    picks = sides(call.state, data.rows, ("missing", data.name), split)
    mask = mask._replace(picks=picks)
    return Table(mask if call.api.does is Does.IS_MISSING else negated(mask))


@data_effect(Does.BETWEEN)
def is_between(call: Call, data: Data) -> Value:
    low, high = call.arg("low"), call.arg("high")
    if low is None or high is None:
        return Table(data)
    closed = call.constant("inclusive") in ("both", "right", True)
    first = comparison(call.state, data, ">=", low, call.site)
    second = comparison(call.state, data, "<=" if closed else "<", high, call.site)
    return Table(second._replace(picks=both(call.state, first, second, call.site)))


@data_effect(Does.QUERY)
def query(call: Call, data: Data) -> Value:
    """The interpreter passes the variables that the text names with `@` as keywords."""
    text = call.constant("text")
    clauses = re.split(r" and | AND |&", text) if isinstance(text, str) else [""]
    for clause in clauses:
        found = _QUERY_TEST.fullmatch(clause)
        operand = found and _query_operand(call, found[3])
        if found and operand:
            series = data.holding(data.column(found[1]), found[1])
            mask = comparison(
                call.state, series, "==" if found[2] == "=" else found[2], operand, call.site
            )
            data = selected(call.state, data, mask, call.site)
        else:
            split = Split(call.site, Style.OPAQUE, may_end_at=(ANY_TIME,))
            rows, _ = sides(call.state, data.rows, (key_of(call.arg("text")), clause), split)
            data = data._replace(rows=rows)
    return call.result(data)


def _query_operand(call: Call, text: str) -> Value | None:
    if text[0] == "@":
        return call.kwargs.get(text)
    return Const(text[1:-1] if text[0] in "'\"" else float(text))


@data_effect(Does.OTHER_POSITIONS)
def other_positions(call: Call, data: Data) -> Value:
    other = call.data("other")
    if not data.rows:
        return Table(data)
    if other is None:
        lost = Derived(number=Linear.of(("not", key_of(call.arg("other")))))
        return Table(unseen_selection(call.state, data, lost, call.site))
    return Table(data._replace(rows=without(call.state, data, other.rows)[1]))


def flagged(state: State, blank: Data, chosen: Data, value: Value) -> Data | None:
    """`mask[positions] = True`, on an array that was just allocated for the rows."""
    is_blank = blank.array and not (blank.picks or blank.columns) and blank.rest == BLANK
    if not (
        is_blank and chosen.positions and not chosen.element and covers(blank.rows, chosen.rows)
    ):
        return None
    if not (isinstance(value, Const) and isinstance(value.value, bool)):
        return None
    inside, rest = without(state, blank, chosen.rows)
    return blank.holding(BLANK)._replace(picks=(inside, rest) if value.value else (rest, inside))


def positions_of(data: Data, rows: Rows | None = None) -> Data:
    return data.holding(BLANK)._replace(rows=rows or data.rows, positions=True, array=True)
