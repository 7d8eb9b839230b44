"""Split first: move a step below the split, fit it on the training side and apply it to both."""

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.domain.sites import Site
from leaklint.fixes import editing, estimators, splits, syntax, tables
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.scope import Unit
from leaklint.fixes.splits import HoldOut
from leaklint.fixes.stages import Stages, stages_of


def move_steps_after_split(case: Case) -> Fix:
    found = stages_of(case)
    scope, first = found.scope, found.first
    unit = sure(next((each for each in found.users if tables.is_split(each.value)), None))
    split = splits.hold_out_at(case, Site(unit.statement, unit.value))
    require(unit.within == first.within)
    found.require_inputs_last_until(unit)
    features, target = found.features, found.target
    edits = _with_raw_inputs(split, [features, *([target] if target else [])])

    onlookers = _onlookers(found, unit)
    if onlookers:
        # What is only printed can stay as it is, since it reaches no model.
        taken = syntax.variables(*(each for stage in found.stages for each in stage.inputs))
        require(len(found.stages) == 1 and found.stages[0].resamples)
        require(taken.isdisjoint(found.stages[0].outputs) and all(map(_only_shows, onlookers)))

    train, test = split.sides(_array(split, features[1]))
    labels = split.sides(_array(split, target[1]))[0] if target else ""
    lines = []
    for stage in found.stages:
        name = stage.variable or stage.code(stage.estimator)
        if stage.variable:
            readers = scope.readers(name, stage.units[0])
            early = [each for each in readers if each.position <= unit.position]
            require(onlookers or all(each in found.units for each in early))
        elif not stage.resamples:
            constructor, name = name, estimators.name_for(case, stage.units[0], stage.estimator)
            lines.append(f"{name} = {constructor}")
        given = f"{train}, {labels}" if len(stage.inputs) > 1 else train
        comment = "" if onlookers else "".join(map(editing.comment_of, stage.units))
        if stage.resamples:
            lines.append(f"{given} = {name}.{stage.method}({given}){comment}")
        else:
            lines.append(f"{train} = {name}.fit_transform({given}){stage.suffix}{comment}")
            lines.append(f"{test} = {name}.transform({test}){stage.suffix}")
    require(not any(each.resamples for each in found.stages) or len(split.arrays) == 2)
    if not onlookers:
        edits += [editing.remove(each, keep_comment=False) for each in found.units]
    verb = "resample" if found.stages[0].resamples else "fit on"
    return Fix(
        f"Split first, then {verb} `{train}` alone", (*edits, editing.insert_after(unit, lines))
    )


def _array(split: HoldOut, code: str) -> cst.BaseExpression:
    return sure(next((each for each in split.arrays if split.unit.code(each) == code), None))


def _with_raw_inputs(split: HoldOut, renamings: list[tuple[str, str]]) -> list[Edit]:
    unit, edits = split.unit, []
    for before, after in renamings:
        array = _array(split, after)
        stratify = syntax.argument(split.call, None, "stratify")
        uses = [array, *([stratify] if stratify and unit.code(stratify) == after else [])]
        require(not isinstance(array, cst.Name) or len(unit.reads(after)) == len(uses))
        edits += [editing.replace(unit, each, before) for each in uses if before != after]
    return edits


def _onlookers(found: Stages, split: Unit) -> list[Unit]:
    """The statements, other than the split and the stages, that read what a stage gave."""
    return [
        reader
        for stage in found.stages
        for name in stage.outputs
        for reader in found.scope.readers(name, stage.units[-1])
        if reader is not split and reader not in found.units
    ]


def _only_shows(unit: Unit) -> bool:
    return (
        isinstance(unit.node, cst.Expr)
        and not unit.writes
        and not any("fit" in (syntax.callee(call) or "") for call in unit.calls)
    )
