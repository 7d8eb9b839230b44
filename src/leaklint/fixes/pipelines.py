"""Put a step in a pipeline with the model, so that each fold fits its own."""

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.fixes import editing, syntax
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.scope import Scope, Unit
from leaklint.fixes.stages import Stages, stages_of
from leaklint.library.api import Kind
from leaklint.library.sklearn import SKLEARN

_VALIDATORS = frozenset(
    {"cross_val_score", "cross_validate", "cross_val_predict", "learning_curve"}
)
_SEARCH_RESULTS = frozenset({"best_score_", "best_params_"})


def move_into_pipeline(case: Case) -> Fix:
    found = stages_of(case)
    scope = found.scope
    require(not any(stage.suffix for stage in found.stages))
    validations = {unit: call for unit in found.users for call in _validations(found, unit)}
    require(validations)
    # Other uses keep the statements, which must then leave the raw table as it is.
    stays = _has_other_uses(found, validations)
    if stays:
        made = {name for stage in found.stages for name in stage.outputs}
        require(made.isdisjoint(syntax.variables(*found.stages[0].inputs)))
    steps = ", ".join(stage.code(stage.estimator) for stage in found.stages)
    edits = [] if stays else found.removed()
    for unit, call in validations.items():
        require(found.first.always_precedes(unit))
        found.require_inputs_last_until(_end_of(scope, unit, found.first))
        is_search = syntax.callee(call) == "fit"
        edits += _with_raw_inputs(found, unit, call, 0 if is_search else 1)
        if is_search:
            unit, call = _search_of(found, unit, call)
            edits += _prefixed_grid(scope, unit, call)
        model = sure(syntax.argument(call, 0, "estimator"))
        edits.append(editing.replace(unit, model, f"make_pipeline({steps}, {unit.code(model)})"))
    resamples = any(stage.resamples for stage in found.stages)
    if resamples:
        # imbalanced-learn refuses a pipeline within a pipeline.
        require(not scope.has_word("Pipeline"))
    module = "imblearn.pipeline" if resamples else "sklearn.pipeline"
    edits += editing.imported(scope, found.first, module, "make_pipeline")
    return Fix("Fit the step in each fold, with a pipeline", tuple(edits))


def _validations(found: Stages, unit: Unit) -> list[cst.Call]:
    name, calls = found.features[1], []
    for call in unit.calls:
        owner = syntax.receiver(call)
        made = found.scope.definition(owner, unit)[0] if owner else None
        api = SKLEARN.get(syntax.callee(made) or "")
        is_search = syntax.callee(call) == "fit" and api is not None and api.kind is Kind.SEARCH
        given = syntax.argument(call, 0 if is_search else 1, "X")
        if (is_search or syntax.callee(call) in _VALIDATORS) and syntax.name_of(given) == name:
            # Options for `fit` would need the name of a step.
            require(not syntax.is_starred(call) and (not is_search or len(call.args) <= 2))
            require(syntax.argument(call, None, "params", "fit_params", "return_estimator") is None)
            calls.append(call)
    require(len(calls) <= 1)
    return calls


def _has_other_uses(found: Stages, validations: dict[Unit, cst.Call]) -> bool:
    for stage in found.stages:
        for name in [*stage.outputs, *filter(None, [stage.variable])]:
            for unit in found.scope.readers(name, stage.units[-1]):
                is_input = unit in validations and len(unit.reads(name)) == 1
                if unit not in found.units and not (is_input and name in stage.outputs):
                    return True
    return False


def _end_of(scope: Scope, unit: Unit, first: Unit) -> Unit:
    """The last statement that can run between `first` and `unit`."""
    loops = [each for each in unit.loops if each not in first.within]
    return [each for each in scope.units if loops[0] in each.within][-1] if loops else unit


def _with_raw_inputs(found: Stages, unit: Unit, call: cst.Call, position: int) -> list[Edit]:
    given = [(found.features, syntax.argument(call, position, "X"))]
    if found.target:
        given.append((found.target, syntax.argument(call, position + 1, "y")))
    edits = []
    for (before, after), node in given:
        require(unit.code(sure(node)) == after)
        edits += [editing.replace(unit, sure(node), before)] if before != after else []
    if any(stage.resamples for stage in found.stages):
        require(not syntax.keyword(call, "groups") and syntax.callee(call) != "cross_val_predict")
    return edits


def _search_of(found: Stages, unit: Unit, fit: cst.Call) -> tuple[Unit, cst.Call]:
    """Where a search was made. After its fit, the code may only show what it found."""
    scope, owner = found.scope, sure(syntax.receiver(fit))
    made, made_at = scope.definition(owner, unit)
    require(unit.value is fit)
    for stage in found.stages:
        for name in syntax.variables(stage.estimator):
            require(not scope.changes(name, made_at.position, unit.position))
    require(made_at.position > found.first.position)
    for holder, since in ((owner, made_at), (unit.target, unit)):
        name = syntax.name_of(holder) or ""
        for reader in scope.readers(name, since):
            used = {syntax.attribute_of(reader.parents[each]) for each in reader.reads(name)}
            require(reader is unit or used <= _SEARCH_RESULTS)
            if "best_params_" in used:
                keyed = any(isinstance(each, cst.Subscript) for each in reader.parents)
                starred = any(map(syntax.is_starred, reader.calls))
                require(isinstance(reader.node, cst.Expr) and not keyed and not starred)
    return made_at, cst.ensure_type(made, cst.Call)


def _prefixed_grid(scope: Scope, unit: Unit, search: cst.Call) -> list[Edit]:
    """`make_pipeline` names a step after its class."""
    model = scope.definition(sure(syntax.argument(search, 0, "estimator")), unit)[0]
    kind = sure(syntax.callee(model))
    api = SKLEARN.get(kind)
    require(api and api.kind is Kind.MODEL)
    given = sure(syntax.argument(search, 1, "param_grid", "param_distributions"))
    grid, defined = scope.definition(given, unit)
    if defined is not unit:
        require(scope.readers(sure(syntax.name_of(given)), defined) == [unit])
    edits = []
    for table in syntax.elements_of(grid) or [grid]:
        require(isinstance(table, cst.Dict))
        for entry in cst.ensure_type(table, cst.Dict).elements:
            key = sure(entry.key if isinstance(entry, cst.DictElement) else None)
            text = sure(syntax.string_of(key))
            code = defined.code(key).replace(text, f"{kind.lower()}__{text}", 1)
            edits.append(editing.replace(defined, key, code))
    return edits
