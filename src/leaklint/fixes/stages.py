"""Whole-table steps that hand their result from one to the next, and so can move together."""

from typing import NamedTuple

import libcst as cst

from leaklint.core.spans import Edit
from leaklint.domain.sites import Site
from leaklint.fixes import editing, estimators, syntax
from leaklint.fixes.case import Case
from leaklint.fixes.editing import UnfixableError, require, sure
from leaklint.fixes.scope import Scope, Unit
from leaklint.lineage.copies import copies_across

_RESAMPLES = frozenset({"fit_resample", "fit_sample"})
_DENSIFIERS = frozenset({"toarray", "todense"})


class Stage(NamedTuple):
    """`X = step.fit_transform(X)`, the same as a fit and a transform, or a resampling."""

    units: tuple[Unit, ...]
    estimator: cst.BaseExpression
    method: str
    inputs: list[cst.BaseExpression]
    outputs: list[str]
    suffix: str = ""

    @property
    def resamples(self) -> bool:
        return self.method in _RESAMPLES

    @property
    def variable(self) -> str | None:
        return syntax.name_of(self.estimator)

    def code(self, node: cst.CSTNode) -> str:
        return self.units[0].code(node)


class Stages(NamedTuple):
    """`users` read what the last stage gave."""

    scope: Scope
    stages: list[Stage]
    users: list[Unit]

    @property
    def first(self) -> Unit:
        return self.stages[0].units[0]

    @property
    def units(self) -> list[Unit]:
        return [unit for stage in self.stages for unit in stage.units]

    @property
    def features(self) -> tuple[str, str]:
        """The text of the features before the stages, and their variable after."""
        return self.stages[0].code(self.stages[0].inputs[0]), self.stages[-1].outputs[0]

    @property
    def target(self) -> tuple[str, str] | None:
        """The same for the target, if any stage takes it."""
        takers = [each for each in self.stages if len(each.inputs) > 1]
        if not takers:
            return None
        before = after = takers[0].code(takers[0].inputs[1])
        for stage in takers:
            require(stage.code(stage.inputs[1]) == after)
            after = stage.outputs[1] if stage.resamples else after
        return before, after

    def require_inputs_last_until(self, end: Unit) -> None:
        """Once the stages are gone, what they took must still be there, unchanged."""
        made = {name for stage in self.stages for name in stage.outputs}
        names = syntax.variables(*self.stages[0].inputs)
        for stage in self.stages:
            names |= syntax.variables(stage.estimator, *stage.inputs) - made
        for name in names | made:
            start = min(u.position for u in self.units if name in u.variables)
            changes = self.scope.changes(name, start, end.position)
            require(all(each in self.units for each in changes))

    def removed(self) -> list[Edit]:
        return [editing.remove(unit) for unit in self.units]


def stages_of(case: Case) -> Stages:
    site = _resampling_site(case) if case.finding.code == "LK201" else _step_site(case)
    scope, unit = case.program.locate(site)
    stages = [_stage_at(case, scope, unit)]
    while True:
        last = stages[-1]
        users = _users(scope, last.outputs[0], last.units[-1])
        try:
            following = _stage_at(case, scope, users[0]) if users else None
        except UnfixableError:
            following = None
        if not following or list(following.units) != users or users[0].within != unit.within:
            return Stages(scope, stages, users)
        require(syntax.name_of(following.inputs[0]) == last.outputs[0])
        stages.append(following)


def _users(scope: Scope, name: str, after: Unit) -> list[Unit]:
    users = scope.readers(name, after)
    require(all(each.position > after.position and not each.is_definition for each in users))
    return users


def _step_site(case: Case) -> Site:
    estimators.fit_of(case)
    return case.steps[0].site


def _resampling_site(case: Case) -> Site:
    sites = (copies.site for _, copies in copies_across(case.record))
    return sure(next((each for each in sites if each.span == case.finding.span), None))


def _stage_at(case: Case, scope: Scope, unit: Unit) -> Stage:
    call, suffix = _bare(unit)
    method, estimator = sure(syntax.callee(call)), sure(syntax.receiver(call))
    inputs = syntax.positional(call)
    require(inputs and len(inputs) == len(call.args))
    if method in _RESAMPLES:
        outputs = [sure(syntax.name_of(each)) for each in syntax.elements_of(unit.target)]
        require(len(outputs) == len(inputs) == 2 and isinstance(estimator, cst.Name | cst.Call))
        return Stage((unit,), estimator, method, inputs, outputs)
    units, applied = (unit,), call
    if method == "fit":
        applied, suffix, after = _transform_after(scope, unit, call)
        return _transformer(case, (unit, after), call, applied, suffix)
    if method == "transform" and isinstance(estimator, cst.Call):
        require(syntax.callee(estimator) == "fit")
        call = estimator
    else:
        require(method == "fit_transform")
    return _transformer(case, units, call, applied, suffix)


def _transformer(
    case: Case, units: tuple[Unit, ...], call: cst.Call, applied: cst.Call, suffix: str
) -> Stage:
    fit = estimators.fit_at(case, Site(units[0].statement, call))
    estimators.require_fewer_rows_work(case, fit)
    require(isinstance(fit.estimator, cst.Name | cst.Call))
    require(syntax.shape(sure(syntax.argument(applied, 0))) == syntax.shape(fit.data[0]))
    output = sure(syntax.name_of(units[-1].target))
    return Stage(units, fit.estimator, "fit_transform", fit.data, [output], suffix)


def _bare(unit: Unit) -> tuple[cst.Call, str]:
    """A statement's call, and the `.toarray()` that may follow it."""
    value, suffix = unit.value, ""
    if syntax.callee(value) in _DENSIFIERS:
        value, suffix = syntax.receiver(value), f".{syntax.callee(value)}()"
    if not isinstance(value, cst.Call):
        raise UnfixableError
    return value, suffix


def _transform_after(scope: Scope, unit: Unit, fit: cst.Call) -> tuple[cst.Call, str, Unit]:
    name = sure(syntax.name_of(syntax.receiver(fit)))
    require(unit.target is None or syntax.name_of(unit.target) == name)
    after = sure(next(iter(_users(scope, name, unit)), None))
    call, suffix = _bare(after)
    require(syntax.callee(call) == "transform" and syntax.name_of(syntax.receiver(call)) == name)
    require(len(call.args) == 1 and after.within == unit.within)
    return call, suffix, after
