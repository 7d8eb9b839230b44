"""LK203. A model scored on held-out rows that it was trained on."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import Training
from leaklint.domain.relations import surely_overlap
from leaklint.domain.rows import Rows
from leaklint.lineage import assumed, doubts
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.carried import carried_across_folds
from leaklint.lineage.contamination import contaminated
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, split_note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for assessment in lineage.assessments:
        shared, assumptions = contaminated(lineage, assessment)
        for training in assessment.trainings:
            if surely_overlap(training.features.rows, shared):
                advice = "score it on rows that are set aside before the fit"
                if shared != assessment.trained or lineage.facts.held_out(shared):
                    held_out = lineage.name(shared, "the held-out rows")
                    advice = f"fit only on the training side of the split that gave {held_out}"
                yield _report(assessment, training, shared, advice)._replace(
                    assumptions=assumptions
                    + assumed.between(lineage.facts, training.features.rows, shared)
                    + doubts.of_overlap(lineage.facts, assessment, training)
                )
        if carried := carried_across_folds(assessment):
            advice = "build the model anew in each fold, or it keeps what the others taught it"
            yield _report(assessment, carried, assessment.held_out, advice)


def _report(assessment: Assessment, training: Training, shared: Rows, advice: str) -> Report:
    score = (assessment.reported_scores or assessment.scores)[0]
    return Report(
        training.site,
        Stage.TRAIN,
        f"{training.name} is trained on rows that it is then scored on",
        advice,
        [
            *(split_note(part.split) for part in shared[0].path[-1:]),
            Note(score.site, "scored here", Stage.SCORE),
        ],
        works=[(training.features.rows, shared, training.site.statement.document.path)],
    )
