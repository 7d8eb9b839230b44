"""LK206. A model whose only score comes from its training rows."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.lineage.estimates import only_training_scores
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for assessment, score in only_training_scores(lineage):
        training = assessment.trainings[-1]
        yield Report(
            score.site,
            Stage.SCORE,
            f"the only score of {training.name} comes from its own training rows",
            f"score it on rows outside {lineage.name(assessment.trained, 'the training set')}, "
            "or with `cross_val_score`",
            [Note(training.site, "model trained here", Stage.TRAIN)],
            cause=training.site.place,
        )
