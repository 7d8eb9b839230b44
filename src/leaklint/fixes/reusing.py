"""Apply the transformer or clusterer that was fitted on the training rows, and do not refit it."""

from contextlib import suppress

import libcst as cst

from leaklint.core.findings import Fix, Stage
from leaklint.core.spans import Edit
from leaklint.domain.facts import Learns, Step
from leaklint.domain.relations import overlap
from leaklint.fixes import editing, estimators
from leaklint.fixes.case import Case, Program
from leaklint.fixes.editing import UnfixableError, require, sure
from leaklint.fixes.estimators import APPLIES, Fit
from leaklint.interpret.journal.entries import Event
from leaklint.library.api import Kind


def reuse_fitted(case: Case) -> Fix:
    program = case.program
    later = estimators.fit_of(case) if case.steps else _refit_on_later_snapshot(case)
    estimators.require_other_rows_work(program, later, is_refitted=False)
    for step in reversed(case.record.facts.steps):
        with suppress(UnfixableError):
            require(step.name == later.steps[0].name and _is_training(case, step, later))
            earlier = estimators.fit_at(program, step.site)
            require(earlier.call.time < later.call.time and earlier.run.guards <= later.run.guards)
            _require_alike(case, earlier, later)
            name, edits = _shared(program, earlier, later)
            return Fix(f"Reuse `{name}` as it was fitted on the training rows", tuple(edits))
    raise UnfixableError


def _refit_on_later_snapshot(case: Case) -> Fit:
    steps = [step for step in case.record.facts.steps if step.learns is Learns.CLUSTERS]
    found = sure(next((step for step in steps if step.site.span == case.finding.span), None))
    return estimators.fit_at(case.program, found.site)


def _is_training(case: Case, step: Step, later: Fit) -> bool:
    if not case.steps:
        return any(e.span == step.site.span and e.stage is Stage.TRAIN for e in case.finding.trace)
    trainings = [each for e in case.exposures if e.assessment for each in e.assessment.trainings]
    # The step must be the one that shaped what the models learned from.
    shaped = [
        step in each.features.taints or (each.target is not None and step in each.target.taints)
        for each in trainings
        if each.supervised
    ]
    apart = not overlap(step.rows, later.steps[0].rows)
    return all(shaped) and apart and overlap(step.rows, case.trained)


def _require_alike(case: Case, earlier: Fit, later: Fit) -> None:
    """The two estimators have the same settings, and their tables the same columns and units."""
    settings = [fit.owner.held.history[0][1].whole for fit in (earlier, later)]
    first, second = earlier.data.contents, later.data.contents
    require(settings[0] == settings[1] and first.values == second.values)
    require((first.layout, first.form) == (second.layout, second.form))
    require(first.has_columns_of(second) or _line_up(case, earlier, later))


def _line_up(case: Case, earlier: Fit, later: Fit) -> bool:
    """Tables from two files have the same columns if one model takes both as they are."""
    assessments = [
        each.assessment for each in case.exposures if each.assessment and each.assessment.trainings
    ]
    if not assessments:
        # A fragment's variables come from code out of sight, which made them for this step.
        return all(fit.data.held.made is None for fit in (earlier, later))
    sites = ((earlier, assessments[0].trainings[-1].site), (later, assessments[0].evaluation.site))
    return later.estimator.kind is Kind.SCALER and all(
        any(
            (features := call.argument(0, "X", "x")) and features.contents.has_columns_of(given)
            for call in case.program.journal.evaluations.get(site.place, ())
        )
        for fit, site in sites
        if (given := fit.data.contents)
    )


def _shared(program: Program, earlier: Fit, later: Fit) -> tuple[str, list[Edit]]:
    kept, refitted = earlier.owner.held, later.owner.held
    uses = [later.owner, *(each for each in later.later_uses if each is not later.call)]
    fitted = next(state for time, state in kept.history if time > earlier.call.time)
    require(kept.at(later.owner.time) is fitted and kept.escaped is None)
    if kept is refitted:
        require(later.owner.held.made is not later.owner)
        return later.owner.code, _applied(program, later, later.owner.code, uses[1:])

    require(later.call.name != "partial_fit" and len(refitted.history) == 2)
    require(all(kept.at(each.time) is fitted for each in uses))
    made, edits = sure(refitted.made), []
    require(all(each is made or each.time >= later.owner.time for each in refitted.uses))
    is_named_apart = made is not later.owner
    if is_named_apart:
        # `scaler = StandardScaler()` made the second one, and would hide the first.
        program.readers(program.runs_once(made).run, sure(editing.assigned_name(made)))
        require(made.run.is_beside(later.run))
        edits.append(editing.remove(made.run))
    if kept.made is earlier.owner and not _has_variable(earlier):
        require(earlier.run.scope is later.run.scope and earlier.run is not later.run)
        program.require_same_at(earlier.owner, earlier.run)
        name = estimators.name_for(program, earlier)
        edits += [
            editing.insert_before(earlier.run, [f"{name} = {earlier.owner.code}"]),
            editing.replace(earlier.owner, name),
        ]
    else:
        start = made.run if made.time > earlier.call.time else later.run
        name = sure(next((n for n, held in program.variables(start) if held is kept), None))
        for each in uses:
            holder = program.holder(name, each.run)
            require(holder is kept or (holder is refitted and each.code == name))
    require(all(each.run.scope is later.run.scope for each in uses))
    return name, edits + _applied(program, later, name, uses[1:])


def _has_variable(earlier: Fit) -> bool:
    return any(each.binding for each in earlier.later_uses) or (
        earlier.call.name == "fit" and editing.assigned_name(earlier.call) is not None
    )


def _applied(program: Program, fit: Fit, name: str, uses: list[Event]) -> list[Edit]:
    """Drop the fit, and send each use of its estimator to the one in `name`."""
    call, run = fit.call, fit.run
    if call.name in APPLIES:
        edits = editing.with_method(call, APPLIES[call.name])
        edits += [] if fit.owner.code == name else [editing.replace(fit.owner, name)]
    elif call.consumer:
        edits, uses = [], [call, *uses]
    else:
        variable = editing.assigned_name(call)
        require(variable or isinstance(run.node, cst.Expr))
        if variable:
            require(all(each in uses for each in program.readers(run, variable)))
        edits = [editing.remove(run)]
    for each in uses:
        user = each.consumer
        is_labels = user and isinstance(user.node, cst.Attribute) and user.code.endswith(".labels_")
        if user and is_labels:
            program.require_same_at(fit.data, program.runs_once(user).run)
            edits.append(editing.replace(user, f"{name}.predict({fit.data.code})"))
        else:
            # `scaler.mean_` described the held-out rows, and would describe the training ones.
            require(estimators.is_applied(each))
            if each.code != name:
                edits.append(editing.replace(program.runs_once(each), name))
    return edits
