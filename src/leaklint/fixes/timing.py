"""Make a split of rows that are in time order follow that order."""

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.domain.rows import Order, Split
from leaklint.domain.values import Const
from leaklint.effects.values.objects import Estimator
from leaklint.fixes import editing, splits
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.interpret.journal.entries import Event
from leaklint.interpret.journal.results import constant
from leaklint.library.api import Kind

# Each makes `n_splits` folds, as `TimeSeriesSplit` does; with its default.
_FOLD_COUNTS = {"KFold": 5, "StratifiedKFold": 5, "ShuffleSplit": 10, "StratifiedShuffleSplit": 10}
# They only score each fold. `cross_val_predict` needs the earliest rows to be held out too.
_SCORE_FOLDS = ("cross_val_score", "cross_validate")


def hold_out_latest_rows(case: Case) -> Fix:
    found = _splits(case)[0]
    call = splits.split_at(case.program, case.program.only_evaluation(found.site))
    require(all(map(_is_in_time_order, call.arguments)))
    # A generator that this call no longer draws from would give other numbers later.
    require(isinstance(constant(call.argument(None, "random_state")), int | None))
    options = [
        each
        for each in cst.ensure_type(call.node, cst.Call).args
        if each.keyword and each.keyword.value in ("shuffle", "random_state", "stratify")
    ]
    if not options:
        return Fix("Hold out the latest rows", (editing.add_argument(call, "shuffle=False"),))
    edits = [editing.replace_argument(call, options[0], "shuffle=False")]
    edits += [editing.remove_argument(call, each) for each in options[1:]]
    return Fix("Hold out the latest rows", tuple(edits))


def use_forward_folds(case: Case) -> Fix:
    program, found = case.program, _splits(case)[0]
    call = program.only_evaluation(found.built or found.site)
    if call.name in _SCORE_FOLDS:
        _require_only_scored(call)
        require(len(call.arguments) <= 3)
        folds = call.argument(None, "cv")
        require(folds is None or _is_a_count(folds))
        if folds:
            edit = editing.replace(folds, f"TimeSeriesSplit(n_splits={folds.code})")
        else:
            edit = editing.add_argument(call, "cv=TimeSeriesSplit()")
    else:
        require(call.name in _FOLD_COUNTS and call.held.escaped is None and not call.is_starred)
        require(isinstance(constant(call.argument(2, "random_state")), int | None))
        require(len(call.arguments) <= 1 and "n_folds" not in call.keywords)
        for use in call.held.uses:
            if use.consumer:
                require(use.consumer.argument(None, "cv") is use)
                _require_only_scored(use.consumer)
            else:
                require(use is call)
        count = call.argument(0, "n_splits")
        require(count is None or _is_a_count(count))
        given = count.code if count else _FOLD_COUNTS[call.name]
        edit = editing.replace(call, f"TimeSeriesSplit(n_splits={given})")
    names = ("sklearn.model_selection", "TimeSeriesSplit")
    edits = editing.imported(program.journal, call.run, *names, program.words)
    return Fix("Use `TimeSeriesSplit`", (*edits, edit))


def _splits(case: Case) -> list[Split]:
    found = [e for e in case.record.splits if (e.built or e.site).span == case.finding.span]
    require(found and all(each.timeline.order is Order.BY_TIME for each in found))
    return found


def _is_in_time_order(table: Event) -> bool:
    """The interpreter saw it sorted, and nothing out of sight can have moved its rows."""
    is_sorted = table.data is not None and table.data.timeline.order is Order.BY_TIME
    return is_sorted and table.contents.order is not None


def _is_a_count(event: Event) -> bool:
    count = constant(event)
    return isinstance(event.value, Const) and isinstance(count, int) and count > 1


def _require_only_scored(call: Event) -> None:
    """The folds go to a validation or a search, and the code never sees their rows."""
    if isinstance(call.value, Estimator) and call.value.kind is Kind.SEARCH:
        users = [each.consumer for each in call.held.uses if each.consumer]
        require(call.held.escaped is None and all(e.operands[0].held is call.held for e in users))
        tables = [sure(each.argument(0, "X")) for each in users if each.name == "fit"]
    else:
        require(call.name in _SCORE_FOLDS and call.does and not call.is_starred)
        require("return_indices" not in call.keywords)
        tables = [sure(call.argument(1, "X"))]
    require(tables and all(map(_is_in_time_order, tables)))
