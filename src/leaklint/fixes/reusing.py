"""Apply the transformer or clusterer that was fitted on the training rows, and do not refit it."""

import libcst as cst

from leaklint.core.findings import Fix, Stage
from leaklint.core.spans import Edit
from leaklint.domain.facts import Learns, Step
from leaklint.domain.rows import overlap
from leaklint.fixes import editing, estimators, syntax
from leaklint.fixes.case import Case
from leaklint.fixes.columns import take_the_same_columns
from leaklint.fixes.editing import UnfixableError, require, sure
from leaklint.fixes.estimators import APPLIES, Fit
from leaklint.fixes.scope import Unit


def reuse_fitted(case: Case) -> Fix:
    later = estimators.fit_of(case) if case.steps else _fit_at_finding(case)
    estimators.require_new_rows_work(case, later)
    for earlier in training_fits(case, later):
        try:
            require(take_the_same_columns(case, earlier, later))
            name, edits = _shared_estimator(case, earlier, later)
            edits += _applied(later, name)
        except UnfixableError:
            continue
        return Fix(f"Reuse `{name}` as it was fitted on the training rows", tuple(edits))
    raise UnfixableError


def _fit_at_finding(case: Case) -> Fit:
    """A clusterer refitted on a later snapshot, which no model need judge."""
    steps = [step for step in case.record.facts.steps if step.learns is Learns.CLUSTERS]
    found = [step for step in steps if step.site.span == case.finding.span]
    require(len(found) == 1)
    return estimators.fit_at(case, found[0].site)


def training_fits(case: Case, later: Fit) -> list[Fit]:
    """Earlier fits of the same kind of estimator on training rows, the latest first."""
    own = estimators.steps_of(case, later)[0]
    shown = {each.span for each in case.finding.trace if each.stage is Stage.TRAIN}

    def is_training(step: Step) -> bool:
        if not case.steps:
            return step.site.span in shown
        return overlap(step.rows, case.trained) and not overlap(step.rows, own.rows)

    fits = {}
    for step in case.record.facts.steps:
        alike = step.name == own.name or (step.learns is own.learns is Learns.CLUSTERS)
        if alike and is_training(step):
            try:
                fit = estimators.fit_at(case, step.site)
            except UnfixableError:
                continue
            if fit.scope is later.scope and fit.unit.always_precedes(later.unit):
                fits[fit.unit.position] = fit
    return [fits[position] for position in sorted(fits, reverse=True)]


def _holder(fit: Fit) -> str | None:
    """The variable that names the estimator once it is fitted."""
    keeps_result = fit.method == "fit" and fit.unit.value is fit.call
    return fit.variable or (syntax.name_of(fit.unit.target) if keeps_result else None)


def _shared_estimator(case: Case, earlier: Fit, later: Fit) -> tuple[str, list[Edit]]:
    scope, name, edits = later.scope, _holder(earlier), []
    if name is None:
        require(isinstance(earlier.estimator, cst.Call))
        name = estimators.name_for(case, earlier.unit, earlier.estimator)
        line = f"{name} = {earlier.unit.code(earlier.estimator)}"
        edits += [
            editing.insert_before(earlier.unit, [line]),
            editing.replace(earlier.unit, earlier.estimator, name),
        ]
    own = later.variable
    made = scope.binding(own, later.unit) if own else None
    if own != name or (made and made.position > earlier.unit.position):
        require(_is_built_alike(earlier, later))
        if own and made and isinstance(made.value, cst.Call) and made.value is later.constructor:
            rest = [each for each in scope.readers(own, made) if each is not later.unit]
            if own == name or not rest:
                require(made.within == later.unit.within)
                require(all(each.position > later.unit.position for each in rest))
                edits.append(editing.remove(made))
            else:
                require(later.method == "fit")
        else:
            require(own is None)
    for unit in scope.mentioning(name):
        between = earlier.unit.position < unit.position < later.unit.position
        repeats = any(
            loop in unit.within and loop not in earlier.unit.within for loop in later.unit.loops
        )
        if (between or repeats or unit.is_definition) and unit not in (made, later.unit):
            require(not estimators.refits(unit, name))
    return name, edits


def _is_built_alike(earlier: Fit, later: Fit) -> bool:
    def settings(fit: Fit) -> tuple[str | None, list[tuple[str, ...]]]:
        made = fit.constructor
        given = made.args if isinstance(made, cst.Call) else ()
        shapes = [syntax.shape(a) for a in given if syntax.name_of(a.keyword) != "random_state"]
        return syntax.callee(made), sorted(shapes)

    return settings(earlier) == settings(later) and settings(later)[0] is not None


def _applied(fit: Fit, name: str) -> list[Edit]:
    unit, call = fit.unit, fit.call
    data = unit.code(fit.data[0])
    if fit.method in APPLIES:
        edits = [editing.rename_method(unit, call, APPLIES[fit.method])]
        edits += [editing.remove_argument(unit, call, each) for each in call.args[1:]]
        return edits + (
            [] if fit.variable == name else [editing.replace(unit, fit.estimator, name)]
        )
    parent = unit.parents[call]
    if syntax.attribute_of(parent) == "labels_":
        return [editing.replace(unit, parent, f"{name}.predict({data})")]
    if fit.chained:
        return [editing.replace(unit, call, name)]
    require(unit.value is call and (unit.target is None or isinstance(unit.target, cst.Name)))
    require(len(unit.within) == 0 or _has_neighbour(fit))
    edits = [editing.remove(unit)]
    for holder in {fit.variable, syntax.name_of(unit.target)} - {None}:
        for reader in fit.scope.readers(sure(holder), unit):
            edits += _redirected(fit, reader, sure(holder), name)
    return edits


def _has_neighbour(fit: Fit) -> bool:
    return any(each.within == fit.unit.within and each is not fit.unit for each in fit.scope.units)


def _redirected(fit: Fit, reader: Unit, holder: str, name: str) -> list[Edit]:
    """Make a later use of the refitted estimator a use of the one that is kept."""
    require(not reader.is_definition)
    require(
        holder == name
        or not any(
            estimators.refits(each, name) or estimators.refits(each, holder)
            for each in fit.scope.units[fit.unit.position + 1 : reader.position + 1]
        )
    )
    edits = []
    for node in reader.reads(holder):
        parent = reader.parents[node]
        if syntax.attribute_of(parent) == "labels_":
            data = fit.data[0]
            require(not estimators.refits(reader, holder))
            require(fit.scope.is_steady(syntax.variables(data), fit.unit, reader))
            edits.append(editing.replace(reader, parent, f"{name}.predict({fit.unit.code(data)})"))
        elif holder != name:
            edits.append(editing.replace(reader, node, name))
    return edits
