"""Records scores, and the choices that are made with them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from leaklint.domain.data import NO_MARKS, Column, Data, Marks
from leaklint.domain.facts import Evaluation, Loop, in_order
from leaklint.domain.rows import Interval, Segment, Source, Style
from leaklint.domain.scores import (
    Averaged,
    Better,
    Choice,
    Chosen,
    Compared,
    Extreme,
    Ranked,
    Residual,
    Score,
    Shown,
    have_rivals,
    scores_in,
)
from leaklint.domain.sites import Site
from leaklint.domain.values import Code, Const, Derived, Items, Table, Value, derived
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.values.properties import marks_of, names_of, settled
from leaklint.effects.world import World
from leaklint.library.api import Does, Takes


def trial_loop(world: World) -> Loop | None:
    """The innermost loop over settings, epochs or folds. It may index a grid of made-up numbers."""
    for loop in reversed(world.loops):
        rows = loop.over.rows if loop.over else ()
        if all(each.origin.source is Source.SYNTHETIC for each in rows):
            return loop
    return None


def score(world: World, site: Site, marks: Marks, better: Better = Better.EITHER) -> Derived:
    """Score the predictions among `marks`. The result still leads a `backward()` to them."""
    loop, inputs = trial_loop(world), tuple(scores_in(marks))
    made = [Score(site, each, better, loop, inputs=inputs) for each in in_order(marks, Evaluation)]
    world.facts.scores.extend(made)
    earlier = [mark for mark in marks if isinstance(mark, Score | Averaged)]
    return derived(frozenset([*made, *earlier]))


@effect(Does.METRIC)
def metric(call: Call) -> Value:
    marks = marks_of(*call.values)
    call.world.facts.compared.append(marks)
    if call.flag("of_curve"):
        marks = frozenset(mark.evaluation for mark in marks if isinstance(mark, Score))
    return score(call.world, call.site, marks, call.api.better)


def judged_in(marks: Marks) -> Marks:
    """The predictions that were compared with their labels."""
    return frozenset(mark.evaluation for mark in marks if isinstance(mark, Residual))


def found_among(label: Value, predicted: Value) -> Marks:
    """`label in top_ten` compares predictions with a label."""
    if not isinstance(label, Table) or _has_predictions(label.data.marks):
        return NO_MARKS
    return frozenset(map(Residual, in_order(marks_of(predicted), Evaluation)))


def tallied(key: Value, count: Value) -> Value:
    """`counts[label, guess] += 1` compares predictions with their labels."""
    if not (isinstance(key, Items) and len(key.items) == 2):
        return count
    judged = found_among(*key.items) | found_among(*key.items[::-1])
    return _with_marks(count, marks_of(count) | judged)


def note_rescaling(rows: Value, by: Value) -> None:
    """A total that only rescales its own residuals, as for weights, is no result."""
    if isinstance(rows, Table) and isinstance(by, Derived):
        for each in scores_in(by.column.marks):
            if Residual(each.evaluation) in rows.data.marks:
                each.shown = Shown.NEVER


def _has_predictions(marks: Marks) -> bool:
    return any(isinstance(mark, Evaluation) for mark in marks)


class RowExtremes(Table):
    """Each row's highest output. PyTorch pairs these values with their positions: the classes."""


def of_each_row(call: Call, data: Data) -> Table:
    is_extreme = call.api.does is Does.STATISTIC and call.constant("takes") is Takes.HIGHEST
    return RowExtremes(data) if is_extreme and _has_predictions(data.marks) else Table(data)


def per_batch(symbol: str, left: Value, right: Value) -> Value | None:
    """A score that is divided or weighted by the size of a batch is still one number."""
    if symbol not in ("/", "*"):
        return None
    for total, size in ((left, right), (right, left)):
        if isinstance(total, Derived) and isinstance(size, Table) and size.data.element:
            divides = symbol == "/" and total is left
            if scores_in(total.column.marks) and (divides or not _has_predictions(size.data.marks)):
                return derived(total.column.marks)
    return None


def compared(result: Value, left: Value, right: Value) -> Value:
    """The result of `<` or `>`, marked with the scores that it ranks."""
    marks = marks_of(left, right)
    if not (scores := scores_in(marks)) or _has_predictions(marks):
        return result
    ours, theirs = (
        {each.evaluation.features.rows for each in scores_in(marks_of(side))}
        for side in (left, right)
    )
    if ours and theirs and ours.isdisjoint(theirs) and not have_rivals(scores):
        return result  # one model on two sets of rows, as in a check for overfitting
    both_vary = all(isinstance(settled(each), Derived | Table) for each in (left, right))
    return _with_marks(result, marks_of(result) | {Compared(tuple(scores), both_vary)})


def uncompared(result: Value) -> Value:
    marks = marks_of(result)
    return _with_marks(result, frozenset(m for m in marks if not isinstance(m, Compared)))


def _with_marks(value: Value, marks: Marks) -> Value:
    """`value`, having lost or gained marks so that it has these."""
    old = marks_of(value)

    def changed(column: Column) -> Column:
        return column._replace(marks=(column.marks & marks) | (marks - old))

    if marks != old and isinstance(value, Derived):
        return replace(value, column=changed(value.column))
    if marks != old and isinstance(value, Table):
        return Table(value.data.each_column(changed))
    return value


def note_key(key: Value, value: Value) -> None:
    if isinstance(key, Const) and isinstance(key.value, str):
        for each in scores_in(marks_of(value)):
            each.keys.add(key.value)


def under_key(value: Value, key: Value) -> Value:
    """One column of a table of results holds only the scores that were stored under its name."""
    marks = marks_of(value) if isinstance(value, Derived | Table) else NO_MARKS
    return _with_marks(value, marks - _under_other_keys(marks, key)) if marks else value


def _under_other_keys(marks: Marks, key: Value | None) -> Marks:
    scores, wanted = scores_in(marks), (names_of(key) or [None])[0]
    others = [each for each in scores if wanted not in each.keys]
    return frozenset([*others, *map(Averaged, others)] if len(others) < len(scores) else ())


def _ranked_by(call: Call, marks: Marks) -> list[Score]:
    """The scores that a sort or an extreme looks at, given its column or its key function."""
    scores = scores_in(marks - _under_other_keys(marks, call.arg("by")))
    key, values = call.arg("key"), call.arg(0)
    if scores and isinstance(key, Code):
        item = values.items[-1] if isinstance(values, Items) and values.items else derived(marks)
        looked_at = scores_in(marks_of(call.world.call(key, call.site, [item])))
        sites = {each.site for each in looked_at}
        scores = [each for each in scores if each.site in sites] or scores
    return scores


def summarised(call: Call, marks: Marks) -> Value | None:
    """A total of residuals is a score, and an extreme of scores is a choice."""
    if not marks:
        return None
    world, takes = call.world, call.constant("takes")
    is_extreme = takes in (Takes.HIGHEST, Takes.LOWEST)
    if (judged := judged_in(marks)) and call.constant("axis") not in (1, -1) and not is_extreme:
        return score(world, call.site, judged)
    if not scores_in(marks) or _has_predictions(marks):
        return None
    if takes in (Takes.AVERAGE, Takes.SUM):
        return averaged(world, scores_in(marks))
    if not is_extreme or call.constant("axis") in (1, -1):
        return derived(marks)
    scores, highest = _ranked_by(call, marks), takes is Takes.HIGHEST
    if call.api.does is Does.ARG_EXTREME or call.arg("key"):
        choose(world, call.site, Chosen.EXTREME, marks, _best_at(scores, highest=highest))
        return derived(marks)
    extreme = Extreme(highest, tuple(scores))
    world.facts.extremes.append(extreme)
    best = [each for each in _best_at(scores, highest=highest) if each.better is not Better.CURVE]
    choose(world, call.site, Chosen.EXTREME, marks, best, extreme)
    return derived(marks | {extreme})


def _best_at(scores: Sequence[Score], *, highest: bool) -> list[Score]:
    worst = Better.LOWER if highest else Better.HIGHER
    return [each for each in scores if each.better is not worst]


def ranking(call: Call, marks: Marks) -> Marks:
    """What sorting adds to values with these marks."""
    descending = call.flag("descending") or call.constant("ascending") is False
    scores = _ranked_by(call, marks)
    return frozenset([Ranked(descending, tuple(scores))] if scores else ())


def filtered(data: Data, mask: Data) -> Data:
    """Rows that are looked up by a value need not hold the winner."""
    ranks = {mark for mark in mask.marks if isinstance(mark, Ranked)}
    if not ranks or not mask.picks or not any(map(_is_looked_up, mask.picks[0])):
        return data
    return data.each_column(lambda column: column._replace(marks=column.marks - ranks))


def _is_looked_up(segment: Segment) -> bool:
    return any(
        part.split.style is Style.VALUE and not isinstance(part.side, bool | Interval)
        for part in segment.path
    )


def note_end_taken(world: World, site: Site, marks: Marks, *, first: bool) -> None:
    for descending in (False, True):
        ranks = [m for m in marks if isinstance(m, Ranked) and m.descending == descending]
        scores = scores_in(frozenset(each for rank in ranks for each in rank.scores))
        choose(world, site, Chosen.EXTREME, marks, _best_at(scores, highest=descending == first))


def averaged(world: World, scores: list[Score]) -> Derived:
    world.facts.averaged.update(scores)
    return derived(frozenset(map(Averaged, scores)))


@effect(Does.SET_LIMITS)
def set_limits(call: Call) -> Value:
    marks = marks_of(*call.values)
    call.world.facts.plotted.update(marks)
    call.world.facts.layout.update(marks)
    return Derived()


def choose(
    world: World,
    site: Site,
    how: Chosen,
    marks: Marks,
    scores: Iterable[Score] | None = None,
    extreme: Extreme | None = None,
) -> None:
    """Record a choice by `scores`, or else by all the scores among `marks`."""
    scores = scores_in(marks) if scores is None else scores
    # The highest cell of a confusion matrix is no winner, but a ratio of its cells may be compared.
    if ranked := tuple(
        s for s in scores if how is not Chosen.EXTREME or s.better is not Better.NEITHER
    ):
        averages = any(isinstance(mark, Averaged) for mark in marks)
        sites = tuple(each.site for each in ranked)
        world.facts.choices.append(Choice(site, how, ranked, sites, averages, extreme))
