"""Replace a scaling function, which keeps nothing, with the scaler that it stands for."""

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.fixes import editing, restricting, syntax, tables
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure

_SCALERS = {
    "scale": "StandardScaler",
    "minmax_scale": "MinMaxScaler",
    "maxabs_scale": "MaxAbsScaler",
    "robust_scale": "RobustScaler",
}


def scale_as_in_training(case: Case) -> Fix:
    """`model.fit(scale(X_train), y)` and then `model.predict(scale(X_test))`."""
    require(case.is_one_call)
    scope, unit, call = case.call_at(case.steps[0].site)
    scaler = sure(_SCALERS.get(syntax.callee(call) or ""))
    trial = sure(case.exposures[0].trial)
    require(trial.trainings and _features(trial.evaluation.site.node) is call)
    other_scope, training, fit = case.call_at(trial.trainings[-1].site)
    scaled = _features(fit)
    require(isinstance(scaled, cst.Call) and syntax.shape(scaled.func) == syntax.shape(call.func))
    before, after = cst.ensure_type(scaled, cst.Call).args, call.args
    require(len(before) == len(after) == 1 and other_scope is scope)
    require(training.always_precedes(unit))
    require(scope.is_steady(syntax.variables(before[0]), training, unit))

    train, test = training.code(before[0].value), unit.code(after[0].value)
    edits = editing.imported(scope, unit, "sklearn.preprocessing", scaler)
    edits.append(editing.replace(unit, call, f"{scaler}().fit({train}).transform({test})"))
    return Fix(f"Scale with the statistics of `{train}`", tuple(edits))


def scale_on_drawn_rows(case: Case) -> Fix:
    """`X = scale(X)` before the split."""
    require(case.is_one_call)
    scope, unit, call = case.call_at(case.steps[0].site)
    scaler, data = sure(_SCALERS.get(syntax.callee(call) or "")), syntax.positional(call)
    require(len(data) == len(call.args) == 1 and unit.value is call)
    split, count = restricting.split_of_rows(case, scope, unit, data)
    # The function also takes a single column, which a scaler does not. Features have two axes.
    name = sure(syntax.name_of(unit.target))
    require(syntax.name_of(split.arrays[0]) == name and scope.binding(name, split.unit) is unit)
    require(
        not case.steps[0].data.series and not any(map(tables.one_column, syntax.chain(data[0])))
    )

    (train,), edits = restricting.drawn_tables(case, split, unit, data, count)
    edits += editing.imported(scope, unit, "sklearn.preprocessing", scaler)
    edits.append(editing.replace(unit, call.func, f"{scaler}().fit({train}).transform"))
    return Fix("Scale with the statistics of the rows that the split trains on", tuple(edits))


def _features(call: cst.CSTNode) -> cst.BaseExpression | None:
    return syntax.argument(call, 0, "X") if isinstance(call, cst.Call) else None
