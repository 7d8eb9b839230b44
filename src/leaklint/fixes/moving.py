"""Split first: move a step below the split, fit it on the training side and apply it to both."""

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.domain.sites import Site
from leaklint.fixes import editing, estimators, splits, syntax, tables
from leaklint.fixes.borrowing import statistics_of
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.history import keeps
from leaklint.fixes.scope import Scope, Unit
from leaklint.fixes.splits import HoldOut
from leaklint.fixes.stages import Stages, stages_of

# Each takes three lines below the split, so more than these read better with one early draw.
_MAX_FILLS_MOVED = 5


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


def move_fill_after_split(case: Case) -> Fix:
    """`df["a"] = df["a"].fillna(df["a"].mean())`, where nothing before the split needs it."""
    scope, unit, statistics = statistics_of(case)
    require(len(statistics) == 1 and case.runs_once)
    require(case.program.leaking_statistics <= _MAX_FILLS_MOVED)
    statistic, split = statistics[0], splits.hold_out_of(case)
    table, columns = statistic.table.value, statistic.columns
    require(split.scope is scope and split.unit.within == unit.within and not unit.loops)
    require(unit.position < split.unit.position and _fills_with(unit, statistic))
    train, test = split.sides(_carrier(scope, unit, split, table, columns))

    code = editing.rewritten(unit, statistic.whole, {statistic.table: train})
    kind = "mode" if statistic.name == "value_counts" else statistic.name
    column = next(iter(columns)) if columns else None
    name = case.program.new_name(unit, column or "train", kind)
    values = f"{{{editing.quoted(unit, column)}: {name}}}" if column else name
    lines = [f"{name} = {code}{editing.comment_of(unit)}"]
    lines += [f"{side} = {side}.fillna({values})" for side in (train, test)]
    edits = (editing.remove(unit, keep_comment=False), editing.insert_after(split.unit, lines))
    return Fix(f"Split first, then fill gaps from `{train}` alone", edits)


def _fills_with(unit: Unit, statistic: tables.Statistic) -> bool:
    """Whether a statement does nothing but fill the gaps of what the statistic describes."""
    call, operand = unit.value, statistic.operand
    if not isinstance(call, cst.Call) or syntax.callee(call) != "fillna":
        return False
    in_place = syntax.name_of(syntax.argument(call, None, "inplace")) == "True"
    filled = [syntax.receiver(call), *([] if in_place else [unit.target])]
    return (
        (operand is statistic.table or tables.one_column(operand) is not None)
        and syntax.argument(call, 0, "value") is statistic.whole
        and len(call.args) == 1 + in_place
        and (unit.target is None) == in_place
        and syntax.variables(statistic.whole) <= {statistic.table.value, "np"}
        and all(
            each
            and syntax.root_name(each) == statistic.table.value
            and len(syntax.chain(each)) == len(syntax.chain(operand))
            and tables.selected(each) == statistic.columns
            for each in filled
        )
    )


def _carrier(
    scope: Scope, fill: Unit, split: HoldOut, table: str, columns: tables.Columns
) -> cst.BaseExpression:
    """The one argument of the split that holds the columns, which nothing else may read."""
    carriers, pending = [], [(table, fill)]
    while pending:
        name, since = pending.pop()
        for unit in scope.readers(name, since):
            require(not unit.is_definition)
            for node in unit.reads(name):
                use = _use_of(unit, node)
                if _avoids(use, columns):
                    continue
                require(unit.position <= split.unit.position and keeps(use, columns))
                require(
                    all(
                        isinstance(k, cst.Subscript) or syntax.callee(k) in ("drop", "copy")
                        for k in syntax.chain(use)[1:]
                    )
                )
                if unit is split.unit:
                    require(use in split.arrays)
                    carriers.append(use)
                else:
                    require(use is unit.value and unit.within == fill.within)
                    pending.append((sure(syntax.name_of(unit.target)), unit))
    require(len(carriers) == 1)
    return carriers[0]


def _use_of(unit: Unit, node: cst.Name) -> cst.BaseExpression:
    """The longest chain that starts at a variable."""
    chains = (each for each in unit.ancestors(node) if isinstance(each, cst.BaseExpression))
    return [node, *(each for each in chains if syntax.chain(each)[0] is node)][-1]


def _avoids(use: cst.BaseExpression, columns: tables.Columns) -> bool:
    picked = tables.columns_in(use)
    links = syntax.chain(use)[1:2]
    is_label = any(syntax.attribute_of(each) in ("columns", "shape") for each in links)
    return is_label or bool(columns and picked and columns.isdisjoint(picked))
