"""Arithmetic, comparison and logic on abstract values."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from leaklint.domain import names
from leaklint.domain.column_names import is_the_target
from leaklint.domain.data import MYSTERY, Column, Data, Nature, Reach, mix
from leaklint.domain.facts import AsOf, Elapsed, Evaluation, Step, in_order
from leaklint.domain.linear import Linear, product
from leaklint.domain.rows import Resampled, Resampling, Source, resampled
from leaklint.domain.scores import Residual
from leaklint.domain.sites import Site
from leaklint.domain.values import Const, Derived, Items, Labels, Table, Unknown, Value
from leaklint.effects import scoring
from leaklint.effects.calls.applying import note_operands
from leaklint.effects.calls.as_rows import as_data, known_data, looks_like_data, principal
from leaklint.effects.calls.forecasts import match_forecasts
from leaklint.effects.state import State
from leaklint.effects.tables import masks
from leaklint.effects.tables.combining import stack
from leaklint.effects.tables.groups import mask_of_group
from leaklint.effects.values import labels
from leaklint.effects.values.properties import (
    column_of,
    is_moment,
    key_of,
    number_of,
    settled,
    taints_of,
    text_of,
)

_FOLD: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
_PLACEHOLDER = re.compile(r"%([-+ #.\d]*)[a-z]")
_MAX_FOLDED = 10**18
_MAX_TEXT = 1000
_MAX_PIECES = 200


def binary(state: State, symbol: str, left: Value, right: Value, site: Site) -> Value:
    left, right = settled(left), settled(right)
    if symbol == "+" and (total := scoring.running_total(state, site, left, right)):
        return total
    if not state.facts.scores:
        return _binary(state, symbol, left, right, site)
    if symbol in masks.FLIPPED:
        scoring.note_threshold(state, site, left, right)
        return scoring.compared(_binary(state, symbol, left, right, site), left, right)
    scoring.note_rescaling(left, right)
    result = scoring.per_batch(symbol, left, right) or _binary(state, symbol, left, right, site)
    return scoring.recomputed(result, symbol, left, right)


def _binary(state: State, symbol: str, left: Value, right: Value, site: Site) -> Value:
    if (
        isinstance(left, Const)
        and isinstance(right, Const)
        and (found := _fold(symbol, left, right))
    ):
        return found
    if isinstance(left, Items | Labels) or isinstance(right, Items | Labels):
        listed = _of_lists(state, symbol, left, right, site)
        if listed:
            return listed
    if symbol == "%" and (filled := _filled(left, right)):
        return filled
    if symbol in ("+", "/", "%") and not (is_moment(left) or is_moment(right)):
        texts = [text_of(each) for each in (left, right)]
        if any(isinstance(key_of(each), str) or _has_text(each) for each in (left, right)) and not (
            isinstance(left, Table) or isinstance(right, Table)
        ):
            between = {"+": [], "/": ["/"], "%": [""]}[symbol]
            return text([texts[0] or "*", *between, texts[1] or "*"], (left, right))
    if symbol in masks.FLIPPED and isinstance(left, Unknown) and isinstance(right, Unknown):
        # Tables of different sides cannot be put in order. Their bounds and their sizes can.
        if names.role_in(left.name) is not names.role_in(right.name):
            return _scalar(state, symbol, left, right, site)
    first, second = (_operand(state, a, b, site) for a, b in ((left, right), (right, left)))
    if first is None and second is None:
        return _scalar(state, symbol, left, right, site)
    note_operands(state, (left, right), operator=symbol)
    if symbol == "-" and first is None and second is not None:
        return Table(_elapsed(state, left, second, site))
    if symbol in _COMPARISONS and (first is None or second is None):
        flipped = masks.FLIPPED.get(symbol, symbol)
        data, symbol, other = (first, symbol, right) if first else (second, flipped, left)
        assert data is not None
        return Table(masks.comparison(state, data, symbol, other, site))
    if first and second:
        for data, item in ((first, second), (second, first)) if symbol in ("==", "!=") else ():
            if mask := mask_of_group(state, data, item, site):
                return Table(mask if symbol == "==" else masks.negated(mask))
        if symbol in ("&", "|") and first.rows and second.rows:
            mask = _logical(state, symbol, first, second, site)
            if state.facts.evaluations and scoring.are_predictions_and_labels((left, right)):
                # One cell of a confusion matrix.
                mask = mask.tainted(map(Residual, in_order(mask.taints, Evaluation)))
            return Table(mask)
        if symbol == "+" and _are_lists_of_rows(first, second):
            return Table(stack(state, [first, second], site))
    result = elementwise(state, [left, scoring.as_scale(symbol, left, right)], site)
    if symbol == "-" and second and second.series and isinstance(result, Table):
        return Table(
            result.data.each_column(lambda each: _left_out(each, column_of(left), second.whole))
        )
    if isinstance(result, Table) and symbol == "@":
        return Table(result.data.remade())
    return result


def _left_out(difference: Column, total: Column, own: Column) -> Column:
    """A running total or a group's total, less the row's own value, no longer holds that value."""
    held = {each.in_window for each in own.inputs}
    grouped = own.reaching(Reach.GROUP).inputs
    if own.inputs.isdisjoint(total.inputs) and (held <= total.inputs or grouped <= total.inputs):
        inputs = (difference.inputs - held - own.inputs) | own.reaching(Reach.WINDOW).inputs
        return difference._replace(inputs=inputs)
    return difference


def _has_text(value: Value) -> bool:
    return isinstance(value, Derived) and value.text is not None


def text(pieces: Sequence[str], parts: Sequence[Value]) -> Value:
    """A string made of `parts`, which shows as `pieces`."""
    joined = "".join(pieces)[-_MAX_TEXT:]
    is_whole = len(joined) < _MAX_TEXT and "*" not in joined
    if all(isinstance(part, Const) for part in parts) and is_whole:
        return Const(joined)
    identity = Linear.of(("text", joined, tuple(map(key_of, parts))))
    inner = [
        part.pieces if isinstance(part, Derived) and part.pieces else (part,) for part in parts
    ]
    known = [piece.strip() for piece in pieces] == [_shown(part).strip() for part in parts]
    known &= sum(map(len, inner)) <= _MAX_PIECES
    return Derived(
        Column(taints_of(*parts)), identity, text=joined, pieces=sum(inner, ()) if known else ()
    )


def joined(parts: Sequence[Value]) -> Value:
    return text([_shown(part) for part in parts], parts)


def _shown(part: Value) -> str:
    written = text_of(part)
    return "*" if written is None else written


def _filled(template: Value, given: Value) -> Value | None:
    """`"fold_%d.csv" % fold`."""
    if not isinstance(template, Const) or not isinstance(template.value, str):
        return None
    values = given.items if isinstance(given, Items) else (given,)
    first, *rest = _PLACEHOLDER.split(template.value)
    if len(rest) != 2 * len(values):
        return None
    parts: list[Value] = [Const(first)]
    for layout, literal, value in zip(rest[::2], rest[1::2], values, strict=True):
        parts += [text(["*"], [value]) if layout else value, Const(literal)]
    return joined(parts)


def _fold(symbol: str, left: Const, right: Const) -> Const | None:
    numbers = all(isinstance(each.value, int | float) for each in (left, right))
    if symbol not in _FOLD or not (numbers or symbol in ("==", "!=")):
        return None
    try:
        value = _FOLD[symbol](left.value, right.value)
    except ArithmeticError:
        return None
    return Const(value) if abs(value) < _MAX_FOLDED else None


def _operand(state: State, value: Value, other: Value, site: Site) -> Data | None:
    """An unknown value counts as rows when it meets a statistic or is compared to predictions."""
    if isinstance(value, Table):
        return value.data
    if not isinstance(value, Unknown):
        return None
    if names.is_as_of(value.name) or is_moment(other):
        return None
    if isinstance(other, Table):
        predicted = any(isinstance(taint, Evaluation) for taint in other.data.taints)
        named = (
            names.role_in(value.name)
            and looks_like_data(value)
            and other.data.array
            and not other.data.series
        )
        return as_data(state, value, site) if predicted or named else None
    meets_statistic = any(isinstance(taint, Step) for taint in taints_of(other))
    both_named = isinstance(other, Unknown) and names.role_in(other.name) and looks_like_data(value)
    return as_data(state, value, site) if meets_statistic or both_named else None


def _are_lists_of_rows(first: Data, second: Data) -> bool:
    """Arrays of different rows cannot be added, so `+` joins them as lists."""
    predicted = any(isinstance(taint, Evaluation) for taint in first.taints | second.taints)
    sources = {segment.origin.source for segment in first.rows + second.rows}
    return (
        first.array
        and second.array
        and not (first.element or second.element or predicted)
        and bool(first.rows and second.rows)
        and sources.isdisjoint({Source.SYNTHETIC, Source.SUMMARY})
        and first.rows != second.rows
        and first.timeline.evidence is None
    )


def _of_lists(state: State, symbol: str, left: Value, right: Value, site: Site) -> Value | None:
    if isinstance(left, Items) and isinstance(right, Items) and symbol in ("+", "|"):
        longer = Items(left.items + right.items, is_open=left.is_open or right.is_open)
        is_whole = len(longer.items) == len(left.items) + len(right.items)
        is_listed = all(each.has_no_others or not each.is_open for each in (left, right))
        longer.has_no_others = longer.is_open and is_whole and is_listed
        return longer
    if symbol == "*" and isinstance(right, Items):
        left, right = right, left
    if symbol == "*" and isinstance(left, Items):
        count = right.value if isinstance(right, Const) else None
        if count != 1 and (repeated := _repeated_rows(state, left, site)):
            return repeated
        if isinstance(count, int) and count * len(left.items) <= 16:
            return Items(left.items * count, is_open=left.is_open)
        tables = any(isinstance(item, Table) for item in left.items)
        return Items(left.items * (1 + tables), is_open=not tables)
    lists = [each for each in (left, right) if isinstance(each, Labels) and not each.single]
    if symbol in ("+", "|") and lists:
        data = lists[0].data
        both = labels.union([labels.as_labels(each, data) for each in (left, right)], data)
        if both.complete or any(each.held or each.lacking & both.lacking for each in lists):
            return both
    if isinstance(left, Labels):
        if symbol in ("-", "!=", "&") and not left.single:
            keep = labels.among if symbol == "&" else labels.excluding
            return keep(left, labels.as_labels(right, left.data))
        return None if left.single and text_of(right) else Derived(Column(taints_of(left, right)))
    if symbol == "+" and (joined := _with_a_setting(left, right) or _with_a_setting(right, left)):
        return joined
    if symbol == "+":
        found = [known_data(state, each, site) for each in (left, right)]
        if found[0] and found[1] and _are_lists_of_rows(found[0], found[1]):
            return Table(stack(state, [found[0], found[1]], site))
    return None


def _repeated_rows(state: State, samples: Items, site: Site) -> Table | None:
    """`rare * 5`, where a loop has collected rows."""
    is_collected = samples.is_open and not samples.within_a_row and bool(samples.items)
    if not (is_collected and all(type(e) is Table and e.data.element for e in samples.items)):
        return None
    data = known_data(state, samples, site)
    assert data is not None
    copies = Resampling(site, "repetition", Resampled.DUPLICATED, data.rows)
    return Table(data._replace(rows=resampled(data.rows, copies)))


def _with_a_setting(known: Value, other: Value) -> Items | None:
    """`["id"] + settings.dropped`."""
    if not (isinstance(known, Items) and isinstance(other, Unknown)) or looks_like_data(other):
        return None
    has_names = any(isinstance(key_of(each), str) or is_the_target(each) for each in known.items)
    return Items([*known.items, other], is_open=True) if has_names else None


def _logical(state: State, symbol: str, first: Data, second: Data, site: Site) -> Data:
    mask = first.holding(mix([first.whole, second.whole])).temporal(second.timeline.evidence)
    if symbol == "&":
        return mask._replace(picks=masks.both(state, first, second, site))
    first, second = (
        masks.negated(each._replace(picks=masks.picks_of(state, each, site)))
        for each in (first, second)
    )
    return mask._replace(picks=masks.both(state, first, second, site)[::-1])


def _scalar(state: State, symbol: str, left: Value, right: Value, site: Site) -> Value:
    columns = [column_of(left), column_of(right)]
    for step in in_order(columns[1].taints, Step) if symbol == "/" else ():
        step.may_be_a_size &= step.data.whole.nature is Nature.LENGTH  # `1 / top` is a scale
    a, b = number_of(left), number_of(right)
    number = _arithmetic(symbol, a, b) if a and b else None
    if number and max(map(abs, [number.constant, *(w for _, w in number.terms)])) > _MAX_FOLDED:
        number = None
    if symbol in _COMPARISONS:
        return Derived(mix(columns), Linear.of((symbol, key_of(left), key_of(right))))
    natures = [Nature.TIME if is_moment(each) else column_of(each).nature for each in (left, right)]
    if symbol == "-" and natures[1] is Nature.TIME:
        _note_recency(state, left, columns[1], site)
        return Derived(mix(columns)._replace(nature=Nature.DURATION), number)
    named = isinstance(left, Unknown) and names.is_as_of(left.name)
    if symbol in ("+", "-") and (named or Nature.TIME in natures or natures[1] is Nature.DURATION):
        lasting = natures[0] is Nature.DURATION and natures[1] is not Nature.TIME
        column = mix(columns)._replace(nature=Nature.DURATION if lasting else Nature.TIME)
        return Derived(column, number, a if symbol == "-" else None)
    if Nature.DURATION in natures and symbol == "*":
        return Derived(mix(columns)._replace(nature=Nature.DURATION), number)
    unknown = [each for each in (left, right) if isinstance(each, Unknown)]
    if unknown and not any(column.taints for column in columns):
        # It may yet turn out to be rows, as in `X_test / 255`.
        result = Unknown(site, inputs=tuple(filter(looks_like_data, unknown)))
        result.number = number or result.number
        return result
    return Derived(mix(columns), number)


def _arithmetic(symbol: str, a: Linear, b: Linear) -> Linear:
    if symbol in ("+", "-"):
        return a.plus(b) if symbol == "+" else a.minus(b)
    if symbol == "*":
        return product(a, b)
    if symbol in ("/", "//") and not b.terms and b.constant:
        return a.times(1 / b.constant)
    return Linear.of((symbol, (a, b)))


def _elapsed(state: State, moment: Value, stamps: Data, site: Site) -> Data:
    result = _combined(stamps, [column_of(moment)])
    number = number_of(moment)
    named = isinstance(moment, Unknown) and names.is_as_of(moment.name)
    dated = is_moment(moment) or named or masks.is_timelike(state, stamps.whole, stamps.name)
    if not dated or number is None or (isinstance(moment, Const) and not is_moment(moment)):
        return result
    _note_recency(state, moment, stamps.whole, site)
    column = result.whole.tainted([Elapsed(number)])._replace(nature=Nature.DURATION)
    return result.holding(column)


def _note_recency(state: State, moment: Value, stamps: Column, site: Site) -> None:
    number = number_of(moment)
    if number and not any(isinstance(taint, Step) for taint in taints_of(moment)):
        for taint in in_order(stamps.taints, Step):
            if taint.keys and taint.is_learned:
                state.facts.as_ofs.append(AsOf(site, taint, number))


def elementwise(state: State, operands: Sequence[Value], site: Site) -> Value:
    """A value computed row by row from all of `operands`."""
    found = [
        known_data(state, each, site) if isinstance(settled(each), Table | Items) else None
        for each in operands
    ]
    if not any(found):
        found = [known_data(state, each, site) for each in operands]
    if state.facts.evaluations:
        match_forecasts(operands)
    tables = [data for data in found if data]
    main = principal(tables)
    if main is None:
        return Derived(mix(map(column_of, operands)))
    note_operands(state, operands)
    others = [
        data.whole if data else _untraced(each)
        for each, data in zip(operands, found, strict=True)
        if data is not main
    ]
    if len(tables) > 1:
        taints = [data.taints for data in tables]
        predicted = [[taint for taint in each if isinstance(taint, Evaluation)] for each in taints]
        if not all(predicted) and len({data.element for data in tables}) == 1:
            others.append(
                Column(frozenset(Residual(taint) for each in predicted for taint in each))
            )
        if sum(map(bool, taints)) > 1:
            state.facts.compared.append(frozenset().union(*taints))
    result = _combined(main, others)
    if state.subjects and result.series:
        # A column expression is named after its first column.
        result = result.holding(result.whole, main.name)
    for data in tables:
        result = result.temporal(data.timeline.evidence if data.rows == main.rows else None)
    return Table(result)


def _untraced(value: Value) -> Column:
    column = column_of(value)
    return mix([column, MYSTERY]) if isinstance(value, Unknown) else column


def _combined(main: Data, others: list[Column]) -> Data:
    if not main.series:
        added = mix(others).taints - main.taints
        if main.rest and any(each.nature is Nature.RANDOM for each in others):
            main = main._replace(rest=mix([main.rest, MYSTERY]))
        return main.tainted(added)._replace(picks=None, positions=False)
    column = mix([main.whole, *others])
    natures = [each.nature for each in (main.whole, *others)]
    if natures.count(Nature.TIME) == 1:
        return main.holding(column._replace(nature=Nature.TIME), main.name)
    if natures[0] in (Nature.CALENDAR, Nature.MISSING) and not mix(others).inputs:
        column = column._replace(nature=natures[0])
    return main.holding(
        column._replace(nature=Nature.DURATION) if Nature.TIME in natures else column
    )


def unary(state: State, symbol: str, value: Value, site: Site) -> Value:
    value = settled(value)
    if isinstance(value, Table):
        if symbol != "~":
            return Table(value.data)
        return Table(
            masks.negated(value.data._replace(picks=masks.picks_of(state, value.data, site)))
        )
    if isinstance(value, Labels) and symbol == "~":
        return labels.excluding(Labels(value.data), value)
    if isinstance(value, Unknown) and symbol == "~" and names.is_mask(value.name):
        if names.role_in(value.name):  # the other rows do not have that role
            return Unknown(site, "mask")
    if symbol == "-":
        return binary(state, "*", value, Const(-1), site)
    return value
