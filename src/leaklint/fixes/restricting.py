"""Let a step learn from the training rows alone, and leave it where it is."""

from contextlib import suppress
from functools import lru_cache

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.domain.facts import Learns
from leaklint.domain.names import role_in
from leaklint.domain.rows import Order, Role, covers
from leaklint.fixes import editing, estimators, splits, syntax, tables
from leaklint.fixes.alignment import (
    Layout,
    Placed,
    counted_rows,
    layout_of,
    leading_member,
    value_for,
)
from leaklint.fixes.borrowing import statistics_of
from leaklint.fixes.case import Case
from leaklint.fixes.editing import UnfixableError, require, sure
from leaklint.fixes.estimators import APPLIES, Fit
from leaklint.fixes.scope import Scope, Unit
from leaklint.fixes.splits import HoldOut

_DRAW_COMMENT = "# The same options as the train/test split, so that these are its training rows."


def fit_on_training_member(case: Case) -> Fix:
    """`fit(vstack([train, test]))` becomes `fit(train)`."""
    fit = _fit(case)
    require(fit.method not in APPLIES and not fit.chained)
    texts, edits = [], []
    for given in fit.data:
        value, unit = fit.scope.definition(given, fit.unit)
        member = _training_member(case, tables.stacked(value))
        if unit is not fit.unit:
            name = sure(syntax.name_of(given))
            require(fit.scope.is_steady(syntax.variables(member) - {name}, unit, fit.unit))
            require(fit.scope.readers(name, unit) == [fit.unit] and len(fit.unit.reads(name)) == 1)
            require(name not in syntax.variables(member))
            edits.append(editing.remove(unit))
        texts.append(unit.code(member))
    return Fix(f"Fit on `{texts[0]}` alone", (*edits, *_refitted(fit, texts)))


def _training_member(case: Case, members: list[cst.BaseExpression]) -> cst.BaseExpression:
    rows, facts = case.steps[0].rows, case.record.facts
    require(len(members) == len(rows))
    held_out = tuple(each for exposure in case.exposures for each in exposure.held_out)
    kept = [
        member
        for member, segment in zip(members, rows, strict=True)
        if not covers(held_out, (segment,)) and not facts.is_held_out(segment)
    ]
    require(len(kept) == 1)
    return kept[0]


def fit_on_training_side(case: Case) -> Fix:
    """After the split, `fit(X)` becomes `fit(X_train)`."""
    fit = _fit(case)
    earlier = [
        each for each in fit.scope.with_word("train_test_split") if tables.is_split(each.value)
    ]
    unit = sure(next((each for each in reversed(earlier) if each.always_precedes(fit.unit)), None))
    split = HoldOut(fit.scope, unit, cst.ensure_type(unit.value, cst.Call))
    arrays = {syntax.shape(each): each for each in split.arrays}
    texts = [split.sides(sure(arrays.get(syntax.shape(each))))[0] for each in fit.data]
    require(fit.scope.is_steady(syntax.variables(*fit.data), unit, fit.unit))
    require(fit.scope.is_steady(set(texts), fit.scope.units[unit.position + 1], fit.unit))
    return Fix(f"Fit on `{texts[0]}` alone", tuple(_refitted(fit, texts)))


def learn_from_leading_rows(case: Case) -> Fix:
    """Where the training rows come first, as after `concat([train, test])`, slice them off."""
    scope, unit, operands = _operands(case)
    layouts = {layout_of(scope, each, unit) for each in operands}
    require(len(layouts) == 1)
    count = leading_count(case, scope, unit, layouts.pop())
    title = f"Learn from the first `{count}` rows, which are the training rows"
    if case.steps[0].learns is not Learns.STATISTIC:
        fit = _fit(case)
        return Fix(title, tuple(_refitted(fit, [_sliced(unit, each, count) for each in operands])))
    edits = [
        editing.append(unit, each.operand, f"{'.iloc' if each.is_pandas else ''}[:{count}]")
        for each in statistics_of(case)[2]
    ]
    return Fix(title, tuple(edits))


def leading_count(case: Case, scope: Scope, at: Unit, rows: Layout) -> str:
    require(rows.limit is None)
    if not rows.members:
        return _count_in_slice(scope, at, rows)
    require(_training_member(case, rows.members) is rows.members[0])
    return _length_of_first(scope, rows, at)


def _length_of_first(scope: Scope, stack: Layout, at: Unit) -> str:
    """The length of the first table of a stack, from a variable that still tells it."""
    wanted, table = leading_member(scope, stack), syntax.chain(stack.members[0])[0]
    name = syntax.name_of(table)
    deleted = any(isinstance(each.node, cst.Del) for each in scope.bindings(name or ""))
    if name and not deleted and layout_of(scope, table, at) == wanted:
        return f"{name}.shape[0]" if scope.has_word("sparse") else f"len({name})"
    for unit in scope.mentioning(name or ""):
        counter = syntax.name_of(unit.target)
        if counter and unit.value and scope.binding(counter, at) is unit:
            if counted_rows(scope, unit.value, unit) == wanted:
                return counter
    raise UnfixableError


def _count_in_slice(scope: Scope, at: Unit, rows: Layout) -> str:
    """The `n` of a later `train = data[:n]`."""
    slices = (
        layout_of(scope, *each)
        for each in _training_slices(scope)
        if each.unit.position > at.position
    )
    counts = {
        _available_count(scope, each, at) for each in slices if each.limit and each.whole == rows
    }
    require(len(counts) == 1)
    return counts.pop()


@lru_cache(maxsize=4)
def _training_slices(scope: Scope) -> list[Placed]:
    return [
        Placed(value, unit)
        for unit in scope.units
        for write in unit.writes
        if role_in(write.name) is Role.TRAIN and (value := value_for(unit, write.name))
        if any(map(_is_slice, syntax.chain(value)))
    ]


def _is_slice(link: cst.BaseExpression) -> bool:
    return isinstance(link, cst.Subscript) and syntax.index_of(link) is None


def _available_count(scope: Scope, rows: Layout, at: Unit) -> str:
    node, unit = sure(rows.limit)
    if unit.position < at.position:
        require(unit.always_precedes(at) and scope.is_steady(syntax.variables(node), unit, at))
        return unit.code(node)
    return splits.available(scope, node, unit, at)


def learn_from_drawn_rows(case: Case) -> Fix:
    """Where the step cannot move, make the split's choice of rows before it as well."""
    scope, unit, operands = _operands(case)
    split, count = split_of_rows(case, scope, unit, operands)
    title = "Learn from the rows that the split trains on"
    if case.steps[0].learns is not Learns.STATISTIC:
        return Fix(title, tuple(_fitted_on_draw(case, split, count)))
    statistics = statistics_of(case)[2]
    if all(each.is_pandas for each in statistics):
        name, edits = drawn_positions(case, split, unit, statistics[0].table)
        edits += [editing.append(unit, each.operand, f".iloc[{name}]") for each in statistics]
        return Fix(title, tuple(edits))
    require(len({syntax.shape(each) for each in operands}) == 1)
    (name,), edits = drawn_tables(case, split, unit, operands[:1], count)
    return Fix(title, (*edits, *(editing.replace(unit, each, name) for each in operands)))


def split_of_rows(
    case: Case, scope: Scope, at: Unit, data: list[cst.BaseExpression]
) -> tuple[HoldOut, str | None]:
    """The split of these very rows; or of the first of them, with their number."""
    split = splits.hold_out_of(case)
    # A split that is itself about to be fixed, to follow time, must not be copied as it is.
    cuts = (each.split for each in case.separators if not each.split.fold)
    require(not any(each.random and each.timeline.order is Order.BY_TIME for each in cuts))
    layouts = {layout_of(scope, each, at) for each in data}
    require(split.scope is scope and len(layouts) == 1)
    return split, _count_within(scope, split.layout, layouts.pop(), at)


def _count_within(scope: Scope, part: Layout, rows: Layout, at: Unit) -> str | None:
    if part == rows:
        return None
    if part.whole == rows:
        return _available_count(scope, part, at)
    require(leading_member(scope, rows) == part)
    return _length_of_first(scope, rows, at)


def _fitted_on_draw(case: Case, split: HoldOut, count: str | None) -> list[Edit]:
    fit = _fit(case)
    names, edits = drawn_tables(case, split, fit.unit, fit.data, count)
    return [*edits, *_refitted(fit, names)]


def drawn_tables(
    case: Case, split: HoldOut, at: Unit, data: list[cst.BaseExpression], count: str | None
) -> tuple[list[str], list[Edit]]:
    """Splitting the step's own input works for frames, arrays, sparse matrices and lists."""
    require(isinstance(at.node, cst.BaseSmallStatement) and at.within == split.unit.within)
    call, edits = splits.repeated(split, at, split.layout)
    texts = [_sliced(at, each, count) if count else at.code(each) for each in data]
    require(not any("\n" in each for each in texts))
    words = [sorted(tables.columns_in(each) or ()) for each in data]
    names = [
        case.program.new_name(
            (at, each), own[0] if len(own) == 1 else syntax.root_name(each) or "data", "fit"
        )
        for each, own in zip(data, words, strict=True)
    ]
    targets = ", ".join(f"{name}, {_discard(case)}" for name in names)
    line = f"{targets} = {call.replace('{}', ', '.join(texts), 1)}"
    return names, [*edits, editing.insert_before(at, [_DRAW_COMMENT, line])]


def drawn_positions(
    case: Case, split: HoldOut, at: Unit, table: cst.Name
) -> tuple[str, list[Edit]]:
    """One draw serves every statistic of these rows, so an earlier one is reused."""
    scope, rows = split.scope, split.layout
    if name := _existing_draw(split, at):
        return name, []
    place = at.outermost_apart_from(split.unit)
    draws = case.program.draws[split.unit]
    draw = next(
        (each for each in draws if each[0] is place or each[0].always_precedes(place)), None
    )
    if draw is None:
        count = _count_within(scope, rows, layout_of(scope, table, place), place)
        if count is None or count.isdigit():
            count = f"len({table.value}[:{count}])" if count else f"len({table.value})"
        numpy = editing.alias_of(scope, place, "numpy")
        draw = (place, f"{numpy}.arange({count})" if numpy else f"list(range({count}))")
    place, positions = draw
    call, edits = splits.repeated(split, place, rows)
    name = case.program.new_name((split.unit, place), "train", "rows")
    line = f"{name}, {_discard(case)} = {call.replace('{}', positions, 1)}"
    edits.append(editing.insert_before(place, [_DRAW_COMMENT, line]))
    draws += [] if draw in draws else [draw]
    return name, edits


def _existing_draw(split: HoldOut, at: Unit) -> str | None:
    scope = split.scope
    for unit in scope.with_word("train_test_split"):
        call, targets = unit.value, syntax.elements_of(unit.target)
        if not (isinstance(call, cst.Call) and len(targets) == 2 and unit.always_precedes(at)):
            continue
        with suppress(UnfixableError):
            name, positions = sure(syntax.name_of(targets[0])), sure(syntax.argument(call, 0))
            count = positions
            for wrapper in (
                ["arange"] if syntax.callee(positions) == "arange" else ["list", "range"]
            ):
                require(syntax.callee(count) == wrapper)
                given = syntax.positional(cst.ensure_type(count, cst.Call))
                require(len(given) == 1)
                count = given[0]
            drawn = counted_rows(scope, count, unit)
            require(drawn and drawn.key == split.layout.key)
            require(scope.changes(name, unit.position, at.position) == [unit])
            wanted, edits = splits.repeated(split, unit, split.layout)
            require(not edits and wanted.replace("{}", unit.code(positions), 1) == unit.code(call))
            return name
    return None


def _discard(case: Case) -> str:
    scope = case.program.scope
    is_used = any(each.reads("_") for each in scope.mentioning("_") if not each.is_definition)
    is_imported = any(editing.source_of(each) for each in scope.changes("_"))
    return case.program.new_name("_", "unused") if is_used or is_imported else "_"


def _fit(case: Case) -> Fit:
    fit = estimators.fit_of(case)
    estimators.require_fewer_rows_work(case, fit)
    # These describe the rows of the fit, of which there would be fewer than the code expects.
    own_rows = ("labels_", "embedding_", "negative_outlier_factor_")
    require(not any(map(fit.scope.has_word, own_rows)))
    return fit


def _operands(case: Case) -> tuple[Scope, Unit, list[cst.BaseExpression]]:
    require(case.steps and case.runs_once)
    if case.steps[0].learns is Learns.STATISTIC:
        scope, unit, statistics = statistics_of(case)
        return scope, unit, [each.operand for each in statistics]
    fit = _fit(case)
    return fit.scope, fit.unit, fit.data


def _sliced(unit: Unit, node: cst.BaseExpression, count: str) -> str:
    code = unit.code(node)
    return f"{code}[:{count}]" if syntax.is_atom(node) else f"({code})[:{count}]"


def _refitted(fit: Fit, texts: list[str]) -> list[Edit]:
    """Fit on other data. What the call used to apply the estimator to, it still does."""
    unit, call = fit.unit, fit.call
    if fit.method not in APPLIES:
        return [editing.replace(unit, *each) for each in zip(fit.data, texts, strict=True)]
    edits = [editing.rename_method(unit, call, f"fit({', '.join(texts)}).{APPLIES[fit.method]}")]
    return edits + [editing.remove_argument(unit, call, each) for each in call.args[1:]]
