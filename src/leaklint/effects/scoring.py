"""Records scores, and the choices that are made with them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from leaklint.domain import names
from leaklint.domain.assumptions import Basis
from leaklint.domain.data import NO_TAINTS, Column, Data, Taints
from leaklint.domain.facts import Evaluation, Loop, Training, in_order
from leaklint.domain.relations import Relation, relate
from leaklint.domain.rows import are_synthetic
from leaklint.domain.scores import (
    Averaged,
    Better,
    Choice,
    Chosen,
    Compared,
    Extreme,
    Rate,
    Residual,
    Score,
    Shown,
    Turned,
    have_rivals,
    presumed_in,
    scores_in,
)
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    Items,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.state import State
from leaklint.effects.values.properties import key_of, names_of, settled, taints_of
from leaklint.library.api import Does, Takes


def trial_loop(state: State) -> Loop | None:
    """The innermost loop over settings, epochs or folds. It may index a grid of made-up numbers.

    Where there is none, a loop over training batches may validate after every so many of them.
    """
    for loop in reversed(state.loops):
        if are_synthetic(loop.over.rows if loop.over else ()):
            return loop
    latest = state.facts.trainings[-1:]
    return next((loop for loop in state.loops[:1] for fit in latest if _feeds(loop, fit)), None)


def _feeds(batches: Loop, training: Training) -> bool:
    return training.order > batches.born and training.features.element and training.target is None


def score(state: State, site: Site, taints: Taints, better: Better = Better.EITHER) -> Derived:
    """Score the predictions among `taints`. The result still leads a `backward()` to them."""
    loop, inputs = trial_loop(state), tuple(scores_in(taints))
    evaluations, depth = in_order(taints, Evaluation), len(state.loops)
    made = [
        Score(site, each, better, loop, depth=depth, inputs=inputs, is_pooled=len(evaluations) > 1)
        for each in evaluations
    ]
    state.facts.scores.extend(made)
    earlier = [taint for taint in taints if isinstance(taint, Score | Averaged)]
    return derived(frozenset([*made, *earlier, *presumed_in(taints)]))


def confirmed(value: Value) -> Value:
    """A value that is used as a score is the one that it was presumed to be."""
    taints = taints_of(value) if isinstance(value, Table | Derived | Unknown) else NO_TAINTS
    if not (found := presumed_in(taints)) or judged_in(taints):
        return value
    kept = (each for each in taints if isinstance(each, Score | Averaged | Turned | Rate))
    return derived(frozenset([*found, *kept]))


@effect(Does.METRIC)
def metric(call: Call) -> Value:
    taints = taints_of(*call.values)
    facts = call.state.facts
    (facts.rated if call.flag("ignores_ids") else facts.compared).append(taints)
    if call.flag("of_curve"):
        taints = frozenset(taint.evaluation for taint in taints if isinstance(taint, Score))
    elif not has_predictions(taints) and (errors := _errors_of_samples(taints)):
        taints = taints.difference(errors).union(each.evaluation for each in errors)
    return score(call.state, call.site, taints, call.api.better)


def _errors_of_samples(taints: Taints) -> list[Score]:
    """A metric that is given each sample's loss takes it for a prediction, as of an anomaly."""
    scores = [each for each in scores_in(taints) if each.better is not Better.CURVE]
    is_summed_up = any(isinstance(taint, Averaged | Extreme) for taint in taints)
    are_losses = all(
        each.evaluation.features.element and each.better in (Better.LOWER, Better.EITHER)
        for each in scores
    )
    return scores if are_losses and not is_summed_up else []


def named_as_score(state: State, name: str, value: Value, site: Site) -> Value:
    """`loss = model(x, y)`: code out of sight has compared the predictions with their labels."""
    if isinstance(value, Table | Derived | Unknown) and names.is_a_score(name):
        taints = taints_of(value)
        if has_predictions(taints) and not (judged_in(taints) or scores_in(taints)):
            state.facts.assume(Basis.METRIC_IN_NAME, site, name)
            return score(state, site, taints)
    return confirmed(value) if state.facts.scores and names.may_be_a_score(name) else value


def judged_in(taints: Taints) -> Taints:
    """The predictions that were compared with their labels."""
    return frozenset(taint.evaluation for taint in taints if isinstance(taint, Residual))


def found_among(label: Value, predicted: Value) -> Taints:
    """`label in top_ten` compares predictions with a label."""
    if not isinstance(label, Table) or has_predictions(label.data.taints):
        return NO_TAINTS
    return frozenset(map(Residual, in_order(taints_of(predicted), Evaluation)))


def are_predictions_and_labels(pair: Sequence[Value]) -> bool:
    """To pair predictions with a feature, with residuals or with others only describes them."""
    others = [each for each in pair if not has_predictions(taints_of(each))]
    if len(pair) != 2 or len(others) != 1 or judged_in(taints := taints_of(*pair)):
        return False
    if not isinstance(other := others[0], Table):
        return not isinstance(other, Const)
    return not any(_is_among(other.data, each.features) for each in in_order(taints, Evaluation))


def _is_among(column: Data, features: Data) -> bool:
    if features.element or column.rows != features.rows:
        return False
    cells = column.whole.inputs
    return not column.series or (bool(cells) and all(map(features.holds, cells)))


def tallied(key: Value, count: Value) -> Value:
    """`counts[label, guess] += 1` compares predictions with their labels."""
    if not (isinstance(key, Items) and len(key.items) == 2):
        return count
    judged = found_among(*key.items) | found_among(*key.items[::-1])
    return with_taints(count, taints_of(count) | judged)


def note_rescaling(rows: Value, by: Value) -> None:
    """A total that only rescales its own residuals, as for weights, is no result."""
    if isinstance(rows, Table) and isinstance(by, Derived):
        for each in scores_in(by.column.taints):
            if Residual(each.evaluation) in rows.data.taints:
                each.shown = Shown.NEVER


def note_printed(call: Call) -> None:
    for each in scores_in(taints_of(*call.values)) if call.state.facts.scores else ():
        each.is_printed = True


def as_scale(symbol: str, left: Value, right: Value) -> Value:
    """A number that was taken from other rows' predictions only shifts or rescales these."""
    if symbol not in ("-", "/") or not (isinstance(left, Table) and type(right) is Derived):
        return right
    taints = right.column.taints
    if not (has_predictions(taints) and (own := in_order(left.data.taints, Evaluation))):
        return right
    others = {
        each
        for each in in_order(taints, Evaluation)
        if all(relate(each.features.rows, it.features.rows) is Relation.DISJOINT for it in own)
    }
    return with_taints(right, taints - others)


def has_predictions(taints: Taints) -> bool:
    return any(isinstance(taint, Evaluation) for taint in taints)


def without_predictions(taints: Taints) -> Taints:
    return frozenset(taint for taint in taints if not isinstance(taint, Evaluation | Residual))


class RowExtremes(Table):
    """Each row's highest output. PyTorch pairs these values with their positions: the classes."""


def of_each_row(call: Call, data: Data) -> Table:
    is_extreme = call.api.does is Does.STATISTIC and call.constant("takes") is Takes.HIGHEST
    return RowExtremes(data) if is_extreme and has_predictions(data.taints) else Table(data)


def per_batch(symbol: str, left: Value, right: Value) -> Value | None:
    """A score that is divided or weighted by the size of a batch is still one number."""
    if symbol not in ("/", "*"):
        return None
    for total, size in ((left, right), (right, left)):
        if isinstance(total, Derived) and isinstance(size, Table) and size.data.element:
            divides = symbol == "/" and total is left
            if scores_in(total.column.taints) and (
                divides or not has_predictions(size.data.taints)
            ):
                return derived(total.column.taints)
    return None


def running_total(state: State, site: Site, start: Value, term: Value) -> Value | None:
    """`correct += guess == label`, from zero, adds the residuals of single rows up to a score."""
    is_row = state.loops and (
        term.data.element if isinstance(term, Table) else type(term) is Derived
    )
    if is_row and (key_of(start) == 0 or (isinstance(start, Derived) and not taints_of(start))):
        if judged := judged_in(taints_of(term)):
            return score(state, site, judged)
    return None


def recomputed(result: Value, symbol: str, left: Value, right: Value) -> Value:
    """The result of arithmetic, tainted with what that does to the meaning of its scores."""
    if not isinstance(result, Derived) or symbol not in ("-", "*", "/"):
        return result
    ours, theirs = (scores_in(taints_of(side)) for side in (left, right))
    taints = result.column.taints
    if (symbol == "-" and isinstance(left, Const)) or (symbol == "*" and key_of(right) == -1):
        return with_taints(result, taints.union(map(Turned, ours + theirs)))
    if symbol == "/" and any(each.better in (Better.NEITHER, Better.CURVE) for each in theirs):
        return with_taints(result, taints | {Rate()})
    return result


def compared(result: Value, left: Value, right: Value) -> Value:
    """The result of `<` or `>`, tainted with the scores that it ranks."""
    taints = taints_of(left, right)
    scores = presumed_in(taints) + ([] if has_predictions(taints) else scores_in(taints))
    if not scores:
        return result
    ours, theirs = (
        {each.evaluation.features.rows for each in scores_in(taints_of(side))}
        for side in (left, right)
    )
    if ours and theirs and ours.isdisjoint(theirs) and not have_rivals(scores):
        return result  # one model on two sets of rows, as in a check for overfitting
    both_vary = all(isinstance(settled(each), Derived | Table) for each in (left, right))
    return with_taints(result, taints_of(result) | {Compared(tuple(scores), both_vary)})


def note_threshold(state: State, site: Site, left: Value, right: Value) -> None:
    """A cut-off that was read from a curve is chosen, unless a loop is trying each of them."""
    loop = trial_loop(state)
    for predicted, cut in (map(taints_of, pair) for pair in ((left, right), (right, left))):
        curves = [
            each
            for each in scores_in(cut)
            if each.better is Better.CURVE and not (loop and loop.born > each.order)
        ]
        if curves and has_predictions(predicted) and not has_predictions(cut):
            choose(state, site, Chosen.EXTREME, cut, curves)


def uncompared(result: Value) -> Value:
    taints = taints_of(result)
    return with_taints(result, frozenset(m for m in taints if not isinstance(m, Compared)))


def with_taints(value: Value, taints: Taints) -> Value:
    """`value`, having lost or gained taints so that it has these."""
    old = taints_of(value)

    def changed(column: Column) -> Column:
        return column._replace(taints=(column.taints & taints) | (taints - old))

    if taints != old and isinstance(value, Derived):
        return replace(value, column=changed(value.column))
    if taints != old and isinstance(value, Table):
        return Table(value.data.each_column(changed))
    return value


def note_key(key: Value, value: Value) -> None:
    if isinstance(key, Const) and isinstance(key.value, str):
        for each in scores_in(taints := taints_of(value)):
            each.keys[key.value] = not has_predictions(taints)


def note_keys(fields: Mapping[Any, Value]) -> None:
    for key, value in fields.items():
        note_key(Const(key), value)


def _column_at(position: int) -> Const:
    """The key of a column of results that has no name."""
    return Const(f"[{position}]")


def note_row(row: Value) -> None:
    """A list of scores that joins a table of results puts each in a column."""
    if isinstance(row, Items) and not row.is_open:
        for position, item in enumerate(row.items):
            note_key(_column_at(position), item)
    elif isinstance(row, Entries):
        note_keys(row.fields)
        for each in scores_in(taints_of(row)):
            each.beside.update(key for key in row.fields if isinstance(key, str))


def in_column(value: Value, position: int) -> Value:
    """`results[:, 0]` holds only the scores that stand first in their rows."""
    if isinstance(value, Items) and scores_in(taints := taints_of(value)):
        value = derived(taints)
    return under_key(value, _column_at(position))


def under_key(value: Value, key: Value) -> Value:
    """One column of a table of results holds only the scores that were stored under its name."""
    taints = taints_of(value) if isinstance(value, Derived | Table) else NO_TAINTS
    if any(each.keys.get(key_of(key)) for each in scores_in(taints)):
        taints = without_predictions(taints)
    value = with_taints(value, taints - under_other_keys(taints, key)) if taints else value
    return confirmed(value) if names.may_be_a_score(key_of(key)) else value


def under_other_keys(taints: Taints, key: Value | None) -> Taints:
    scores, wanted = scores_in(taints), (names_of(key) or [None])[0]
    others = [each for each in scores if wanted not in each.keys]
    is_a_column = len(others) < len(scores) or all(wanted in each.beside for each in scores)
    return frozenset([*others, *map(Averaged, others)] if is_a_column else ())


def averaged(state: State, scores: list[Score]) -> Derived:
    state.facts.averaged.update(scores)
    return derived(frozenset(map(Averaged, scores)))


@effect(Does.SET_LIMITS)
def set_limits(call: Call) -> Value:
    taints = taints_of(*call.values)
    call.state.facts.plotted.update(taints)
    call.state.facts.layout.update(taints)
    return Derived()


def choose(
    state: State,
    site: Site,
    how: Chosen,
    taints: Taints,
    scores: Iterable[Score] | None = None,
    extreme: Extreme | None = None,
) -> None:
    """Record a choice by `scores`, or else by all the scores among `taints`."""
    scores = scores_in(taints) if scores is None else scores
    # The highest cell of a confusion matrix is no winner, but a ratio of its cells may be compared.
    any_will_do = how is not Chosen.EXTREME or Rate() in taints
    if ranked := tuple(s for s in scores if any_will_do or s.better is not Better.NEITHER):
        averages = any(isinstance(taint, Averaged) for taint in taints)
        sites = tuple(each.site for each in ranked)
        state.facts.choices.append(Choice(site, how, ranked, sites, averages, extreme))
