"""Scores, and the choices that are made with them."""

from leaklint.domain.data import Column, Data, Mark, Marks
from leaklint.domain.facts import (
    Averaged,
    Better,
    Choice,
    Chosen,
    Evaluation,
    Ranked,
    Residual,
    Score,
    in_order,
)
from leaklint.domain.rows import Interval, Segment, Style
from leaklint.domain.sites import Site
from leaklint.domain.values import Derived, Value, derived
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.values.properties import marks_of
from leaklint.effects.world import World
from leaklint.library.api import Does, Takes


def score(world: World, site: Site, marks: Marks, better: Better = Better.EITHER) -> Derived:
    """Score the predictions among `marks`. The result still leads a `backward()` to them."""
    evaluations = in_order(marks, Evaluation)
    made = [Score(site, each, better, world.settings_loop) for each in evaluations]
    world.facts.scores.extend(made)
    for each in scores_in(marks) if evaluations else ():
        each.fed_back = True
    earlier: list[Mark] = [mark for mark in marks if isinstance(mark, Score | Averaged)]
    return Derived(Column(frozenset([*made, *earlier])))


@effect(Does.METRIC)
def metric(call: Call) -> Value:
    marks = marks_of(*call.values)
    call.world.facts.compared.append(marks)
    if call.flag("of_curve"):
        curves = (mark.evaluation for mark in marks if isinstance(mark, Score))
        marks = frozenset(curves)
    return score(call.world, call.site, marks, call.api.better)


def scores_in(marks: Marks) -> list[Score]:
    found = [
        m.score if isinstance(m, Averaged) else m for m in marks if isinstance(m, Score | Averaged)
    ]
    return sorted(found, key=lambda each: (each.evaluation.order, each.order))


def summarised(call: Call, marks: Marks) -> Value | None:
    """A total of residuals is a score, and an extreme of scores is a choice."""
    if not marks:
        return None
    takes = call.constant("takes")
    extreme = takes in (Takes.HIGHEST, Takes.LOWEST)
    compared = frozenset(mark.evaluation for mark in marks if isinstance(mark, Residual))
    if compared and call.constant("axis") not in (1, -1) and not extreme:
        return score(call.world, call.site, compared)
    scores = scores_in(marks)
    if not scores or any(isinstance(mark, Evaluation) for mark in marks):
        return None
    if takes in (Takes.AVERAGE, Takes.SUM):
        return averaged(scores)
    if extreme:
        worst = Better.LOWER if takes is Takes.HIGHEST else Better.HIGHER
        picks = call.api.does is Does.ARG_EXTREME
        best = [
            s for s in scores if s.better is not worst and (picks or s.better is not Better.CURVE)
        ]
        value_only = not picks and call.arg("key") is None
        for each in scores if value_only else ():
            each.highest_read |= takes is Takes.HIGHEST
            each.lowest_read |= takes is Takes.LOWEST
        choose(call.world, call.site, Chosen.EXTREME, marks, best, value_only=value_only)
    return derived(marks)


def ranking(call: Call, marks: Marks) -> Marks:
    """What sorting adds to values with these marks."""
    descending = call.flag("descending")
    descending |= call.constant("ascending") is False
    return frozenset([Ranked(descending)] if scores_in(marks) else ())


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
        if Ranked(descending) in marks:
            worst = Better.LOWER if descending == first else Better.HIGHER
            best = [each for each in scores_in(marks) if each.better is not worst]
            choose(world, site, Chosen.EXTREME, marks, best)


def averaged(scores: list[Score]) -> Derived:
    for each in scores:
        each.averaged = True
    return derived(frozenset(map(Averaged, scores)))


def choose(
    world: World,
    site: Site,
    how: Chosen,
    marks: Marks,
    scores: list[Score],
    *,
    value_only: bool = False,
) -> None:
    ranked = tuple(each for each in scores if each.better is not Better.NEITHER)
    if ranked:
        averages = any(isinstance(mark, Averaged) for mark in marks)
        world.facts.choices.append(Choice(site, how, ranked, averages, value_only))
