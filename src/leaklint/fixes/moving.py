"""Split first: move a step below the split, fit it on the training side and apply it to both."""

from collections.abc import Callable
from typing import NamedTuple

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.domain.values import Items
from leaklint.effects.values.objects import Estimator
from leaklint.fixes import (
    downstream,
    editing,
    estimators,
    row_counts,
    splits,
    surroundings,
    tolerances,
)
from leaklint.fixes.case import Case, Program
from leaklint.fixes.editing import require, sure
from leaklint.fixes.statistics import Statistic, statistics_of
from leaklint.fixes.tolerances import Shift
from leaklint.interpret.journal.contents import Form
from leaklint.interpret.journal.entries import Event, Run
from leaklint.interpret.journal.results import constant, filled
from leaklint.library import guarantees
from leaklint.library.api import Does, Kind
from leaklint.lineage.copies import copies_across
from leaklint.source import nodes


class Stage(NamedTuple):
    """`X = step.fit_transform(X)`, the same as a fit and a transform, or a resampling."""

    runs: list[Run]
    call: Event
    # For each argument of the call that it replaces, the reads of its result.
    readers: list[list[Event]]
    suffix: str = ""

    @property
    def owner(self) -> Event:
        return sure(self.call.receiver)

    def raw_inputs(self, program: Program, user: Event) -> list[Edit]:
        """Give a call what the stage took, in place of what it gave."""
        require(all(run.always_precedes(user.run) and run.is_beside(user.run) for run in self.runs))
        edits = []
        for given, reads in zip(self.call.arguments, self.readers, strict=False):
            require(given.contents.order or given.picked or isinstance(given.value, Items))
            require(given.data or (given.held.made and given.held.made.code.startswith("[")))
            program.require_same_at(given, user.run, without=self.runs)
            own = [each for each in reads if each.consumer is user and each.code != given.code]
            edits += [editing.replace(each, given.code) for each in own]
        if self.owner.held.made is self.owner:
            program.require_same_at(self.owner, user.run, without=self.runs)
        else:
            require(program.holder(self.owner.code, user.run) is self.owner.held)
            uses = (each for each in self.owner.held.uses if each.run not in self.runs)
            require(not any(self.call.time < each.time < user.time for each in uses))
        return edits


def transformer_stage(case: Case) -> Stage:
    program, fit = case.program, estimators.fit_of(case)
    estimators.require_other_rows_work(program, fit)
    applied, runs = fit.call, [fit.run]
    if fit.call.name == "fit":
        use = sure(next(iter(fit.later_uses), None))
        applied = program.runs_once(sure(use.consumer))
        require(applied.name == "transform" and not applied.keywords)
        require(applied.arguments and applied.arguments[0].code == fit.data.code)
        if applied.run is not fit.run:
            require(isinstance(fit.run.node, cst.Expr) and fit.call.consumer is None)
            require(use.code == fit.owner.code)
            runs.append(applied.run)
    else:
        require(fit.call.name == "fit_transform")
    user, suffix = applied.consumer, ""
    if user and user.name == "toarray" and user.receiver is applied and len(user.operands) == 1:
        applied, suffix = user, ".toarray()"
    # Given an array, a step that is set to give frames would number each side's rows afresh.
    gives_frames = any(each.name == "set_output" for each in program.journal.events)
    require(not gives_frames or fit.data.contents.form is Form.FRAME)
    name = sure(editing.assigned_name(applied))
    readers = program.readers(applied.run, name)
    if fit.estimator.kind is Kind.SCALER and fit.data.code == name and not fit.estimator.options:
        # With the step gone, the variable holds a table of the same shape.
        has_shape = fit.data.contents.form in (Form.FRAME, Form.ARRAY)
        readers = [each for each in readers if not (has_shape and _is_shape(each.consumer))]
    return Stage(runs, fit.call, [readers], suffix)


def _is_shape(event: Event | None) -> bool:
    node = event.node if event else None
    return isinstance(node, cst.Attribute) and node.attr.value == "shape"


def sampler_stage(case: Case) -> Stage:
    program = case.program
    found = (each for each, *_ in copies_across(case.record) if each.site.span == case.finding.span)
    copies = sure(next(found, None))
    call = program.only_evaluation(copies.site)
    owner, node = sure(call.receiver), call.run.node
    require(isinstance(owner.value, Estimator) and tolerances.samples_any_classes(owner.value))
    require(owner.held.made and owner.held.escaped is None)
    require(call.name in ("fit_resample", "fit_sample") and not call.keywords)
    require(isinstance(node, cst.Assign) and node.value is call.node)
    names = [each.value for each in nodes.targets(node) if isinstance(each, cst.Name)]
    require(len(set(names)) == len(nodes.targets(node)) == len(call.arguments) == 2)
    require(all(map(_keeps_its_type, call.arguments)))
    require(_keeps_its_shape(program, call.arguments[1]))
    require(not any(each.time > call.time for each in owner.held.uses))

    def is_resampled(event: Event) -> bool:
        return event.data is not None and any(copies in each.copies for each in event.data.rows)

    row_counts.require_rows_may_change(program.journal.events, is_resampled)
    # The held-out rows are no longer balanced, and may lack a rare class.
    downstream.require_uses_bear(program, is_resampled, Shift.CLASSES | Shift.FEWER_ROWS)
    # A sampler numbers its rows afresh, so the two sides would come to share labels.
    require(not any(_uses_row_labels(each, is_resampled) for each in program.journal.events))
    surroundings.require_same_draws(program, call)
    return Stage([call.run], call, [program.readers(call.run, name) for name in names])


def _keeps_its_type(given: Event) -> bool:
    """A sampler makes an array of a tuple, say, and the held-out side will no longer pass it."""
    made = given.held.made
    is_library_table = (
        made is not None
        and not made.is_followed
        and (
            made.does is Does.DATASET
            or made.name in ("fit_transform", "get_dummies", "toarray", "transform")
        )
    )
    return given.contents.form is not Form.OTHER or is_library_table


def _keeps_its_shape(program: Program, target: Event) -> bool:
    """A sampler flattens an array of one column, which the held-out labels would then remain."""
    if target.contents.form in (Form.FRAME, Form.SERIES):
        return True
    earlier = (each for each in program.journal.events if each.time < target.time)
    is_reshaped = any(each.name in ("expand_dims", "reshape") for each in earlier)
    return target.data is not None and target.data.series and not is_reshaped


def _uses_row_labels(event: Event, is_resampled: Callable[[Event], bool]) -> bool:
    if any(map(is_resampled, event.members)):
        renumbers = constant(event.argument(None, "ignore_index")) is True
        return event.contents.form is not Form.ARRAY and not renumbers
    name = event.node.attr.value if isinstance(event.node, cst.Attribute) else event.name
    shows = name == "reset_index" and constant(event.argument(None, "drop")) is not True
    return (shows or name in guarantees.USE_ROW_LABELS) and any(map(is_resampled, event.operands))


def move_transformer(case: Case) -> Fix:
    stage = transformer_stage(case)
    split, name = _only_reader(case.program, stage), stage.owner.code
    require(len(stage.readers[0]) == 1)
    train, test = splits.sides(split, stage.readers[0][0])
    lines, given = [], train
    if stage.owner.held.made is stage.owner:
        name = estimators.name_for(case.program, estimators.fit_of(case))
        lines.append(f"{name} = {stage.owner.code}")
    for target in stage.call.arguments[1:]:
        same = (each for each in split.arguments if each.contents is target.contents)
        given += f", {splits.sides(split, sure(next(same, None)))[0]}"
    require(name not in nodes.assigned(split.run.node))
    lines.append(f"{train} = {name}.fit_transform({given}){stage.suffix}{_comments(stage.runs)}")
    lines.append(f"{test} = {name}.transform({test}){stage.suffix}")
    edits = stage.raw_inputs(case.program, split) + _moved(stage.runs, split, lines)
    return Fix(f"Split first, then fit on `{train}` alone", tuple(edits))


def move_sampler(case: Case) -> Fix:
    stage = sampler_stage(case)
    split = _only_reader(case.program, stage)
    require(split.arguments == [sure(next(iter(reads), None)) for reads in stage.readers])
    # Rows in the order of their classes would leave the sampler a single class.
    require(constant(split.argument(None, "shuffle"), True) is True)
    surroundings.require_same_draws(case.program, split)
    sizes = (constant(split.argument(None, each)) for each in ("test_size", "train_size"))
    require(all(each is None or isinstance(each, float) for each in sizes))
    require(stage.owner.code not in nodes.assigned(split.run.node))
    both = ", ".join(splits.sides(split, each)[0] for each in split.arguments)
    line = f"{both} = {stage.owner.code}.{stage.call.name}({both}){_comments(stage.runs)}"
    edits = stage.raw_inputs(case.program, split) + _moved(stage.runs, split, [line])
    return Fix("Split first, then resample the training rows alone", tuple(edits))


def _only_reader(program: Program, stage: Stage) -> Event:
    users = {each.consumer for reads in stage.readers for each in reads}
    require(len(users) == 1)
    return splits.split_at(program, sure(users.pop()))


def _comments(runs: list[Run]) -> str:
    return "".join(map(editing.comment_of, runs))


def _moved(runs: list[Run], split: Event, lines: list[str]) -> list[Edit]:
    removed = [editing.remove(each, keep_comment=False) for each in runs]
    return [*removed, editing.insert_after(split.run, lines)]


def move_fill(case: Case) -> Fix:
    """`df["a"] = df["a"].fillna(df["a"].mean())`, where only the split takes the filled column."""
    program, found = case.program, statistics_of(case)
    require(len(found) == len(found[0]) == len(case.steps) == 1)
    statistic = found[0][0]
    run, column = statistic.call.run, _filled_column(program, statistic)
    carrier = _carrier(case, run)
    split = splits.split_at(program, sure(carrier.consumer))
    require(split.run.is_beside(run) and carrier.contents.form is Form.FRAME)
    table = statistic.table.held.at(run.end)
    require(carrier.contents.column(column) == table.column(column))
    require(table.order and carrier.contents.order is table.order)

    train, test = splits.sides(split, carrier)
    name = program.new_name(run, column, statistic.call.name)
    code = editing.rewritten(statistic.whole, statistic.table, train)
    values = f"{{{editing.quoted(run, column)}: {name}}}"
    lines = [f"{name} = {code}{_comments([run])}"]
    lines += [f"{side} = {side}.fillna({values})" for side in (train, test)]
    edits = _moved([run], split, lines)
    return Fix(f"Split first, then fill gaps from `{train}` alone", tuple(edits))


def _filled_column(program: Program, statistic: Statistic) -> str:
    """The statement changes one column of one table, and only by filling it with the statistic."""
    run, table = statistic.call.run, statistic.table.held
    require(len(statistic.subject.picked) == 1 and statistic.subject.contents.form is Form.SERIES)
    column = str(statistic.subject.picked[0])
    names = {each.code for each in statistic.whole.tree() if isinstance(each.node, cst.Name)}
    require(names == {statistic.table.code} and not table.bases)
    # `df["a"].fillna(v, inplace=True)` fills `df` in pandas 2, and nothing in pandas 3.
    in_place = (sure(each.receiver) for each in run.events if "inplace" in each.keywords)
    require(all(each.held is table for each in in_place))
    before, after = table.at(run.start), table.at(run.end)
    value = filled(before.column(column), statistic.whole.contents.values)
    require(after.whole == before.assign(column, value).whole)
    require(
        all(
            each.held is table
            for each in run.events
            if isinstance(each.node, cst.Name) and each.data
        )
    )
    require(
        all(
            each is table or each.made in run.events
            for time, each in program.journal.memory.changes
            if run.start < time < run.end
        )
    )
    require(len(nodes.targets(run.node)) <= 1 and not nodes.assigned(run.node))
    return column


def _carrier(case: Case, fill: Run) -> Event:
    """The one argument of the split that holds the column, which nothing else may read."""
    step, journal = case.steps[0], case.program.journal

    def is_whole(event: Event) -> bool:
        is_split = event.data is not None and event.data.rows != step.rows
        return step in event.taints and event.time > fill.end and not is_split

    require(not any(step in each.taints for each in journal.memory.escapes))
    carriers = []
    for event in filter(is_whole, journal.events):
        user = event.consumer
        if event.does is Does.SPLIT_IN_TWO:
            continue
        if user is None:
            # It is given a name, or another of its columns is assigned.
            targets = nodes.targets(event.run.node)
            is_owner = any(getattr(each, "value", None) is event.node for each in targets)
            require(editing.assigned_name(event) or is_owner)
        elif user.does is Does.SPLIT_IN_TWO:
            carriers.append(event)
        else:
            narrows = user.does is Does.DROP or user.name == "copy" or len(user.picked) > 0
            is_kept = is_whole(user) and user.contents.form is Form.FRAME
            require(narrows and (is_kept or step not in user.taints) and event is user.operands[0])
    require(len(carriers) == 1)
    return carriers[0]
