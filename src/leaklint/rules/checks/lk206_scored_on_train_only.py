"""LK206. A model whose only score comes from its training rows."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.rows import (
    Role,
    covers,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
)
from leaklint.lineage.trials import Trial
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    judged = {trial.evaluation.built for trial in lineage.trials if trial.scores and not trial.seen}
    for trial in lineage.trials:
        if _is_peeled_off(trial) or _tunes_a_second_stage(lineage, trial):
            continue
        built, scores = trial.evaluation.built, trial.reported_scores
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


def _is_peeled_off(trial: Trial) -> bool:
    """Of the pieces that a loop cut, we cannot tell which were stacked to train on."""
    splits = [part.split for segment in trial.seen for part in segment.path]
    return set(trial.seen) != set(trial.trained) and any(s.loop and not s.fold for s in splits)


def _tunes_a_second_stage(lineage: Lineage, trial: Trial) -> bool:
    """A calibrator's predictions for its validation rows, scored at one threshold after another."""
    return trial.sweeps and all(lineage.facts.role(each) is Role.VALIDATION for each in trial.seen)
