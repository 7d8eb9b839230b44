"""Whether an estimator that was fitted on one table can be applied to another."""

import libcst as cst

from leaklint.domain.rows import Source
from leaklint.fixes import estimators, syntax, tables
from leaklint.fixes.alignment import value_for
from leaklint.fixes.case import Case
from leaklint.fixes.changes import changes_before
from leaklint.fixes.editing import require, sure
from leaklint.fixes.estimators import Fit
from leaklint.fixes.history import history_of, keeps_link
from leaklint.fixes.scope import Unit

_NARROWERS = frozenset({"values", "reshape", "to_numpy", "copy", "astype"})


def take_the_same_columns(case: Case, earlier: Fit, later: Fit) -> bool:
    if _are_made_alike(case, earlier, later):
        return True
    first, second = earlier.data[0], later.data[0]
    names = [sure(syntax.root_name(_unwrapped(each))) for each in (first, second)]
    if syntax.shape(first, {names[0]: ""}) != syntax.shape(second, {names[1]: ""}):
        return _feed_one_model(case, earlier, later)
    others = syntax.variables(first) - {names[0]}
    require(later.scope.is_steady(others, earlier.unit, later.unit))
    columns = tables.columns_in(_unwrapped(first))
    before = history_of(earlier.scope, names[0], earlier.unit, columns)
    after = history_of(later.scope, names[1], later.unit, columns)
    if before.shapes == after.shapes and (columns or before.source is after.source):
        return True
    if not columns and _chooses_alike(earlier, later, names):
        return True
    return not columns and _feed_one_model(case, earlier, later)


def _unwrapped(node: cst.BaseExpression) -> cst.BaseExpression:
    while isinstance(node, cst.Call) and tables.is_function(node) and node.args:
        node = node.args[0].value
    return node


def _chooses_alike(earlier: Fit, later: Fit, names: list[str]) -> bool:
    """Whether both tables are `table[columns]`, for one list of columns."""
    keys = []
    for fit, name in zip((earlier, later), names, strict=True):
        value, unit = fit.scope.definition(fit.data[0], fit.unit)
        if unit is not fit.unit and fit.scope.changes(name, unit.position + 1, fit.unit.position):
            return False
        links = syntax.chain(value)[1:]
        if not links or not isinstance(links[0], cst.Subscript) or len(links[0].slice) > 1:
            return False
        if not {syntax.callee(n) or syntax.attribute_of(n) for n in links[1:]} <= _NARROWERS:
            return False
        keys.append((syntax.index_of(links[0]), unit))
    (first, start), (second, end) = keys
    if not isinstance(first, cst.Name | cst.List) or second is None:
        return False
    steady = later.scope.is_steady(syntax.variables(first), start, end)
    return steady and syntax.shape(first) == syntax.shape(second)


def _feed_one_model(case: Case, earlier: Fit, later: Fit) -> bool:
    """Scaled tables that one model takes as they are have the same columns."""
    if not estimators.keeps_columns(case, later):
        return False
    return any(
        _is_given_to(later, trial.evaluation.site.node)
        and any(_is_given_to(earlier, each.site.node) for each in trial.trainings)
        for trial in case.record.trials
    )


def _is_given_to(fit: Fit, call: cst.CSTNode) -> bool:
    given = syntax.argument(call, 0, "X", "x") if isinstance(call, cst.Call) else None
    result = fit.chained or fit.call
    name = syntax.name_of(fit.unit.target) if fit.unit.value is result else None
    if given is result or not name or syntax.name_of(given) != name:
        return given is result
    readers = fit.scope.readers(name, fit.unit)
    return any(
        call in each.parents and fit.scope.binding(name, each) is fit.unit for each in readers
    )


def _are_made_alike(case: Case, earlier: Fit, later: Fit) -> bool:
    """Whether both tables come from one fitted transformer, or are one function's summaries."""
    (first, start), (second, end) = _maker(earlier), _maker(later)
    if not (isinstance(first, cst.Call) and isinstance(second, cst.Call)):
        return False
    owner = syntax.name_of(syntax.receiver(second))
    if owner and syntax.callee(second) == "transform":
        between = later.scope.units[start.position + 1 : end.position + 1]
        same = syntax.name_of(syntax.receiver(first)) == owner and start.position <= end.position
        transforms = syntax.callee(first) in ("transform", "fit_transform")
        return same and transforms and not any(estimators.refits(u, owner) for u in between)
    steps = [estimators.steps_of(case, fit)[0] for fit in (earlier, later)]
    summaries = all(each.origin.source is Source.SUMMARY for step in steps for each in step.rows)
    alike = steps[0].data.columns.keys() == steps[1].data.columns.keys()
    function = syntax.name_of(first.func)
    return summaries and alike and function is not None and function == syntax.name_of(second.func)


def _maker(fit: Fit) -> tuple[cst.BaseExpression | None, Unit]:
    """The expression that last gave a fit's table its columns and values."""
    node, unit = fit.data[0], fit.unit
    while True:
        first, *links = syntax.chain(node)
        rows_only = all(keeps_link(link, None) for link in links)
        if not (rows_only and isinstance(first, cst.Name)):
            return (first if rows_only else node), unit
        last = next(changes_before(fit.scope, first.value, unit), None)
        if last is None or last.unit is not fit.scope.binding(first.value, unit):
            return None, unit
        value, unit = value_for(last.unit, first.value), last.unit
        if value is None:
            return None, unit
        node = value
