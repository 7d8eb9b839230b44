"""LK206. A model whose only score comes from its training rows."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.rows import covers
from leaklint.lineage.choices import estimates
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    judged = {trial.evaluation.built for trial in lineage.trials if trial.scores and not trial.seen}
    for trial in lineage.trials:
        built, scores = trial.evaluation.built, estimates(lineage.facts, trial)
        apparent = covers(trial.trained, trial.evaluation.features.rows) and trial.supervised
        if scores and apparent and built not in judged and not trial.trainings[-1].out_of_bag:
            judged.add(built)
            training = trial.trainings[-1]
            yield Report(
                scores[0].site,
                Stage.SCORE,
                f"the only score of {training.name} comes from its own training rows",
                f"score it on rows outside {lineage.name(trial.trained, 'the training set')}, "
                "or with `cross_val_score`",
                [Note(training.site, "model trained here", Stage.TRAIN)],
                cause=training.site.place,
            )
