"""Make a split of rows that are in time order follow that order.

Stratified splits are left: they ask for every class on each side, which time cannot promise.
"""

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.domain.data import Nature
from leaklint.domain.rows import Order, Split
from leaklint.domain.values import Const
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import column_of
from leaklint.fixes import downstream, editing, splits, surroundings, tolerances
from leaklint.fixes.case import Case, Program
from leaklint.fixes.editing import require, sure
from leaklint.fixes.tolerances import Shift
from leaklint.interpret.journal.entries import Event
from leaklint.interpret.journal.results import constant
from leaklint.library.api import Does, Kind

# Each makes `n_splits` folds, as `TimeSeriesSplit` does; with its default.
_FOLD_COUNTS = {"KFold": 5, "ShuffleSplit": 10}
# The latest rows may hold other classes and categories, and numbers beyond the earlier ones.
_LATER_ROWS = Shift.CLASSES | Shift.RANGE
# They only score each fold. `cross_val_predict` needs the earliest rows to be held out too.
_SCORE_FOLDS = ("cross_val_score", "cross_validate")


def hold_out_latest_rows(case: Case) -> Fix:
    found = _splits(case)[0]
    call = splits.split_at(case.program, case.program.only_evaluation(found.site))
    require(all(map(_is_in_time_order, call.arguments)))
    require("stratify" not in call.keywords)
    surroundings.require_same_draws(case.program, call)
    require(not any(_repeats(each, call, found) for each in case.program.journal.events))
    sides = [each for each in case.program.journal.events if _is_cut_by(found, each)]
    require(all(each.held.escaped is None for each in sides))
    downstream.require_uses_bear(case.program, set(sides).__contains__, _LATER_ROWS)
    options = [
        each
        for each in cst.ensure_type(call.node, cst.Call).args
        if each.keyword and each.keyword.value in ("shuffle", "random_state")
    ]
    if not options:
        return Fix("Hold out the latest rows", (editing.add_argument(call, "shuffle=False"),))
    edits = [editing.replace_argument(call, options[0], "shuffle=False")]
    edits += [editing.remove_argument(call, each) for each in options[1:]]
    return Fix("Hold out the latest rows", tuple(edits))


def _repeats(other: Event, call: Event, split: Split) -> bool:
    """Whether another call counts on the same seed to pick the same rows, of ids for example."""
    seed = surroundings.seed_of(call)
    if other is call or other.does is not Does.SPLIT_IN_TWO or seed is None:
        return False
    cuts_a_side = any(_is_cut_by(split, each) for each in other.arguments)
    return surroundings.seed_of(other) == seed and not cuts_a_side


def _is_cut_by(split: Split, table: Event) -> bool:
    rows = table.data.rows if table.data else ()
    return any(part.split is split for segment in rows for part in segment.path)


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
        require(len(call.arguments) <= 1 and "n_folds" not in call.keywords)
        for use in call.held.uses:
            if use.consumer:
                require(use.consumer.argument(None, "cv") is use)
                _require_only_scored(use.consumer)
            else:
                require(use is call)
        surroundings.require_same_draws(program, call)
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
    journal = case.program.journal
    for site in filter(None, (each.timeline.ordered_at for each in found)):
        for sort in journal.evaluations.get(site.place, ()):
            is_sort = sort.does in (Does.SORT, Does.SORT_INDEX)
            require(not is_sort or _compares_times(case.program, sort))
        merges = (each for each in journal.events if each.does is Does.MERGE and each.data)
        sorted_merges = (each for each in merges if sure(each.data).timeline.ordered_at == site)
        require(all(map(_keeps_order, sorted_merges)))
    return found


def _keeps_order(merge: Event) -> bool:
    """An outer merge sorts by its key, and the others follow one of their two tables."""
    left = merge.receiver if merge.receiver and merge.receiver.data else merge.argument(0, "left")
    how = constant(merge.argument(None, "how"), "left")
    is_plain = len(merge.arguments) <= (1 if left is merge.receiver else 2) and not merge.is_starred
    follows_left = is_plain and how in ("inner", "left") and "sort" not in merge.keywords
    return follows_left and left is not None and _is_in_time_order(left)


def _compares_times(program: Program, sort: Event) -> bool:
    """Dates that are still text, or are text again, sort by their spelling."""
    earlier = [each for each in program.journal.events if each.time < sort.time]
    if any(map(_spells_times, earlier)):
        return False
    if sort.does is Does.SORT_INDEX:
        parsers = (Does.TO_TIME, Does.PRICES)
        return any(each.does in parsers or "parse_dates" in each.keywords for each in earlier)
    key = sort.argument(0, "by")
    columns = sure(sure(sort.receiver).data).columns
    first = columns.get(key.contents.names[0]) if key and key.contents.names else None
    return first is not None and first.nature is Nature.TIME


def _spells_times(call: Event) -> bool:
    is_time = call.receiver is not None and column_of(call.receiver.value).nature is Nature.TIME
    is_cast = call.name in ("apply", "astype", "map") and is_time and "datetime" not in call.code
    return is_cast or (call.name == "strftime" and call.data is not None)


def _is_in_time_order(table: Event) -> bool:
    """The interpreter saw it sorted, and nothing out of sight can have moved its rows."""
    is_sorted = table.data is not None and table.data.timeline.order is Order.BY_TIME
    return is_sorted and table.contents.order is not None


def _is_a_count(event: Event) -> bool:
    count = constant(event)
    return isinstance(event.value, Const) and isinstance(count, int) and 1 < count <= 10


def _require_only_scored(call: Event) -> None:
    """The folds go to a validation or a search, and the code never sees their rows."""
    require(tolerances.call_bears(call, _LATER_ROWS))
    for model in tolerances.estimators_in(*(each.value for each in call.operands)):
        # The first fold is short. Weights for the classes say that one of them is rare.
        is_weighted = not {"class_weight", "scale_pos_weight"}.isdisjoint(model.options)
        require(not (is_weighted or tolerances.needs_many_rows(model)))
    if isinstance(call.value, Estimator) and call.value.kind is Kind.SEARCH:
        users = [each.consumer for each in call.held.uses if each.consumer]
        require(call.held.escaped is None and all(e.operands[0].held is call.held for e in users))
        tables = [sure(each.argument(0, "X")) for each in users if each.name == "fit"]
    else:
        require(call.name in _SCORE_FOLDS and call.does and not call.is_starred)
        require("return_indices" not in call.keywords)
        tables = [sure(call.argument(1, "X"))]
    require(tables and all(map(_is_in_time_order, tables)))
