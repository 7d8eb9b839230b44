"""Models whose only estimate is too kind. "Only" is a claim about the whole program."""

from collections import defaultdict
from collections.abc import Iterator

from leaklint.domain import names
from leaklint.domain.assumptions import Basis
from leaklint.domain.facts import Facts, Search
from leaklint.domain.relations import covers
from leaklint.domain.rows import Role, Source
from leaklint.domain.scores import Score, Shown, scores_in
from leaklint.domain.sites import Site
from leaklint.lineage import assumed
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.record import Lineage


def only_training_scores(lineage: Lineage) -> Iterator[tuple[Assessment, Score]]:
    """The first score of each model that is judged on nothing but its training rows."""
    facts = lineage.facts
    apparent = [
        assessment for assessment in lineage.assessments if _is_on_training_rows(facts, assessment)
    ]
    others = [
        assessment
        for assessment in set(lineage.assessments).difference(apparent)
        if _may_judge(facts, assessment)
    ]
    judged = {assessment.evaluation.built for assessment in others}
    # A fit is told to watch rows that are meant to be others than its own.
    judged |= {s.evaluation.built for s in facts.scores if s.shown is Shown.LOGGED}
    judged |= _given_other_rows(apparent)
    unplaced = {
        assessment.evaluation.site.place for assessment in others if not assessment.held_out
    }
    for assessment in apparent:
        evaluation, scores = assessment.evaluation, _results(facts, assessment)
        is_alone = evaluation.built not in judged and evaluation.site.place not in unplaced
        if scores and is_alone and _is_plainly_seen(assessment):
            judged.add(evaluation.built)
            yield assessment, scores[0]


def _given_other_rows(apparent: list[Assessment]) -> set[Site]:
    """Models that are scored on two variables, which we take for the same rows."""
    inputs = defaultdict(set)
    for each in (assessment.evaluation for assessment in apparent if assessment.scores):
        for given in getattr(each.site.node, "args", ())[:1]:
            inputs[each.built, each.trainings].add(each.site.statement.code(given.value))
    return {built for (built, _), given in inputs.items() if len(given) > 1}


def _is_on_training_rows(facts: Facts, assessment: Assessment) -> bool:
    rows = assessment.evaluation.features.rows
    return (
        assessment.supervised
        and covers(assessment.trained, rows)
        and not _hides_a_split(facts, assessment)
    )


def _is_plainly_seen(assessment: Assessment) -> bool:
    """Whether no split can have been lost between the fit and the score.

    Both are in one function that speaks of no held-out rows, and they are given the same rows.
    """
    site, training = assessment.evaluation.site, assessment.trainings[-1]
    roles = {names.role_in_path(name) for name in site.statement.names}
    return (
        site.caller == training.site.caller
        and roles.isdisjoint({Role.VALIDATION, Role.TEST})
        and set(assessment.evaluation.features.rows) == set(assessment.trained)
    )


def _hides_a_split(facts: Facts, assessment: Assessment) -> bool:
    """Whether rows that we see as one set go by the names of two, so that we lost their split."""
    for segment in assessment.evaluation.features.rows:
        called = [*facts.role_names.get(segment, ())]
        if segment.origin.source is not Source.FILE:
            called += [each for each in segment.origin.mentioned if isinstance(each, str)]
        roles = {names.role_in_path(each) for each in called} - {None}
        if len(roles) > 1:
            return True
    return False


def _may_judge(facts: Facts, assessment: Assessment) -> bool:
    """Whether it is scored on other rows, or runs on real rows that we could not place."""
    if assessment.seen:
        return _hides_a_split(facts, assessment)
    sources = {each.origin.source for each in assessment.evaluation.features.rows}
    return bool(assessment.scores) or not (assessment.held_out or sources <= {Source.SYNTHETIC})


def _results(facts: Facts, assessment: Assessment) -> list[Score]:
    """The scores that stand as the model's result, and are no step towards another model."""
    evaluation = assessment.evaluation
    validates = all(facts.role(each) is Role.VALIDATION for each in evaluation.features.rows)
    targets = (each.target for each in facts.trainings if each.target)
    is_first_stage = any(evaluation in target.taints for target in targets)
    if (validates and assessment.sweeps) or is_first_stage or assessment.trainings[-1].out_of_bag:
        return []
    return [
        score
        for score in assessment.reported_scores
        if _runs(facts, score.site) and _is_presented(facts, score)
    ]


def _is_presented(facts: Facts, score: Score) -> bool:
    """A helper's score that nobody gets to see is part of an algorithm: a p-value, a stop."""
    if score.is_printed or not score.site.caller:
        return True
    return score in scores_in(frozenset(facts.plotted.union(*(each for _, each in facts.saves))))


def only_best_scores(lineage: Lineage) -> Iterator[tuple[Search, Site]]:
    """The first read of each search's best score, where no held-out score stands beside it."""
    if not any(
        assessment.reported_scores and assessment.held_out and not assessment.evaluation.in_search
        for assessment in lineage.assessments
    ):
        for search in lineage.facts.searches:
            reads = [site for site in search.best_score_reads if _runs(lineage.facts, site)]
            yield from ((search, site) for site in reads[:1])


def _runs(facts: Facts, site: Site) -> bool:
    """A function that nobody calls is part of some program that we do not see."""
    return all(
        each.basis is not Basis.UNCALLED_FUNCTION for each in assumed.at_sites(facts, [site])
    )
