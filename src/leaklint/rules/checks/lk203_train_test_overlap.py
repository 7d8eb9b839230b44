"""LK203. A model scored on held-out rows that it was trained on."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.relations import surely_overlap
from leaklint.lineage import assumed, doubts
from leaklint.lineage.contamination import contaminated
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, split_note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for assessment in lineage.assessments:
        shared, assumptions = contaminated(lineage, assessment)
        for training in assessment.trainings:
            if surely_overlap(training.features.rows, shared):
                held_out = lineage.name(shared, "the held-out rows")
                yield Report(
                    training.site,
                    Stage.TRAIN,
                    f"{training.name} is trained on rows that it is then scored on",
                    f"fit only on the training side of the split that gave {held_out}"
                    if shared != assessment.trained or lineage.facts.held_out(shared)
                    else "score it on rows that are set aside before the fit",
                    [
                        *(split_note(part.split) for part in shared[0].path[-1:]),
                        Note(
                            (assessment.reported_scores or assessment.scores)[0].site,
                            "scored here",
                            Stage.SCORE,
                        ),
                    ],
                    assumptions=assumptions
                    + assumed.between(lineage.facts, training.features.rows, shared)
                    + doubts.of_overlap(lineage.facts, assessment, training),
                )
