"""LK503. The best fold or split seed, reported in place of the aggregate."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.lineage import choices
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import assessment_notes
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    first = {each.choice.scores: each for each in reversed(list(choices.decisions(lineage)))}
    for scores, decision in first.items():
        if choices.is_over_splits(decision) and lineage.facts.averaged.isdisjoint(scores):
            site, assessment = decision.choice.site, next(iter(decision.assessments.values()))
            if not any(
                t.scores for t in lineage.untouched_tests(assessment.trained + assessment.held_out)
            ):
                yield Report(
                    site,
                    Stage.CHOICE,
                    f"the luckiest {'fold' if assessment.is_fold else 'split'} gives the score",
                    "report the mean and the spread of all the scores",
                    assessment_notes(assessment),
                    cause=site.place,
                )
