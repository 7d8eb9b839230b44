"""Let an estimator learn from the training rows alone, and leave the call where it is."""

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.domain.relations import overlap
from leaklint.fixes import editing, estimators, splits
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.estimators import APPLIES, Fit
from leaklint.interpret.journal.contents import Contents, Form
from leaklint.interpret.journal.entries import Event, Run
from leaklint.library.api import Does


def fit_on_training_member(case: Case) -> Fix:
    """`fit(vstack([train, test]))` becomes `fit(train)`."""
    fit, program = _fit(case), case.program
    require(fit.call.name not in APPLIES and len(fit.call.arguments) == 1)
    stack = sure(fit.data.held.made)
    require(stack.contents is fit.data.contents)
    kept = [each for each in stack.members if _is_training(case, each)]
    require(len(kept) == 1)
    member, edits = kept[0], []
    program.require_same_at(member, fit.run)
    for each in stack.members:
        # Fitted on a frame, an estimator takes only frames with the same columns.
        require(each.contents.layout == member.contents.layout)
        # Tables that were computed alike have one number type, which their stack then shares.
        require(each.contents.values == member.contents.values)
    applied = [
        sure(each.consumer).arguments[0].contents
        for each in fit.later_uses
        if estimators.is_applied(each) and sure(each.consumer).arguments
    ]
    is_shared = all(each.contents.has_columns_of(member.contents) for each in stack.members)
    require(is_shared or any(each.has_columns_of(member.contents) for each in applied))
    require(all(each.layout == member.contents.layout for each in applied) or is_shared)
    name = editing.assigned_name(stack)
    if name and stack.held.uses == [stack, fit.data] and name not in member.code:
        program.readers(program.runs_once(stack).run, name)
        edits.append(editing.remove(stack.run))
    edits.append(editing.replace(fit.data, _in_type_of(case, stack, member, fit.run)))
    return Fix(f"Fit on `{member.code}` alone", tuple(edits))


def _in_type_of(case: Case, stack: Event, member: Event, run: Run) -> str:
    """NumPy stacks frames into an array, and a fit on a frame would record its columns' names."""
    require(stack.keywords.keys() <= {"axis", "ignore_index"})
    form = member.contents.form
    if stack.contents.form is not Form.ARRAY:
        require(stack.name in ("append", "concat") or isinstance(stack.node, cst.BinaryOperation))
        require(all(each.contents.form is form for each in stack.members))
        return member.code
    if form is Form.ARRAY:
        return member.code
    if form is Form.FRAME:
        return f"{editing.atom(member)}.to_numpy()"
    numpy = sure(stack.receiver).code
    require(form is Form.OTHER and case.program.is_constant(numpy, run, "numpy"))
    require(case.program.is_bound(numpy, run))
    return f"{numpy}.asarray({member.code})"


def _is_training(case: Case, member: Event) -> bool:
    rows = sure(member.data).rows
    is_held_out = any(map(case.record.facts.is_held_out, rows))
    return not (is_held_out or overlap(case.held_out, rows))


def fit_on_training_side(case: Case) -> Fix:
    """After the split, `fit(X)` becomes `fit(X_train)`."""
    fit, program = _fit(case), case.program
    made = (each.consumer for each in fit.data.held.uses if each.time < fit.call.start)
    calls = [each for each in made if each and each.does is Does.SPLIT_IN_TWO]
    require(len(calls) == 1)
    split, texts = splits.split_at(program, calls[0]), []
    for given in fit.call.arguments:
        same = (each for each in split.arguments if each.contents is given.contents)
        name = splits.sides(split, sure(next(same, None)))[0]
        side = sure(program.holder(name, fit.run))
        require(side.made is split and side.at(fit.run.start) is side.history[0][1])
        texts.append(name)
    return Fix(f"Fit on `{texts[0]}` alone", tuple(_refitted(fit, texts)))


def fit_on_leading_rows(case: Case) -> Fix:
    """After `both = concat([train, test])`, fit on `both[:len(train)]`."""
    fit = _fit(case)
    require(len(fit.call.arguments) == 1)
    case.program.require_same_at(fit.data, fit.run)
    rows = leading_rows(case, fit.data)
    text = editing.atom(fit.data) + rows
    return Fix(f"Fit on `{text}`, the training rows", tuple(_refitted(fit, [text])))


def leading_rows(case: Case, stack: Event) -> str:
    """The subscript that takes the training table back out of a stack that starts with it."""
    first = sure(sure(stack.contents.order).first)
    form = stack.contents.form
    require(form is not Form.OTHER)
    for each in case.program.journal.events:
        member = each.members[0] if each.members else None
        if (
            member
            and member.contents.order is first
            and each.contents.order is stack.contents.order
        ):
            require(_is_training(case, member))
            require(not any(_is_training(case, other) for other in each.members[1:]))
            for other in each.members[1:]:
                _require_no_empty_column(case, stack, member.contents, other.contents)
            tables = (e.code for e in member.tree() if isinstance(e.node, cst.Name) and e.data)
            name = next(tables, "")
            table = sure(case.program.holder(name, stack.run)).at(stack.run.start)
            require(table.order is first and table.form is not Form.OTHER)
            has_len = case.program.is_constant("len", stack.run, "builtins.len")
            count = (
                f"len({name})" if has_len and table.form is not Form.ARRAY else f"{name}.shape[0]"
            )
            return f"[:{count}]" if form is Form.ARRAY else f".iloc[:{count}]"
    raise editing.UnfixableError


def _require_no_empty_column(case: Case, stack: Event, training: Contents, other: Contents) -> None:
    """A column that only the held-out table has is empty in the training rows of their stack."""
    targets = {name for e in case.record.facts.trainings if e.target for name in e.target.columns}
    # The held-out file has no target to drop.
    lacking = set(training.dropped - other.dropped - targets)
    if training.layout != other.layout:
        require(training.files or not other.files)
        named = {name for name in other.columns if name not in training.columns}
        lacking |= named if other.files or not training.files else set()
    lacking -= stack.contents.dropped
    require(lacking.isdisjoint(stack.picked) if stack.picked else not lacking)


def _fit(case: Case) -> Fit:
    fit = estimators.fit_of(case)
    require(fit.call.name != "partial_fit")
    estimators.require_other_rows_work(case.program, fit)
    return fit


def _refitted(fit: Fit, texts: list[str]) -> list[Edit]:
    """Fit on other data. What the call used to apply the estimator to, it still does."""
    call = fit.call
    if call.name in APPLIES:
        return editing.with_method(call, f"fit({', '.join(texts)}).{APPLIES[call.name]}")
    return [editing.replace(*each) for each in zip(call.arguments, texts, strict=True)]
