"""LK106. A transformer fitted on the very rows that a loaded model is asked about."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import (
    Learns,
)
from leaklint.domain.rows import (
    Source,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
)
from leaklint.rules.report import Report, called


def check(lineage: Lineage) -> Iterator[Report]:
    for trial in lineage.trials:
        evaluation = trial.evaluation
        if not evaluation.loaded:
            continue
        rows = evaluation.features.rows
        from_files = all(segment.origin.source is Source.FILE for segment in rows)
        for step in lineage.facts.steps:
            learned = step.learns is not Learns.DUMMIES and (
                not step.is_statistic or (from_files and not step.keys)
            )
            trains = any(
                each.supervised and step in each.features.marks for each in lineage.facts.trainings
            )
            if (
                learned
                and not trains
                and step in evaluation.features.marks
                and set(rows) == set(step.rows)
            ):
                yield Report(
                    step.site,
                    Stage.STEP,
                    f"{called(step)} is fitted on the input of a model that was trained elsewhere",
                    "save the fitted step with the model, load it, and only transform "
                    + lineage.name(rows, "the new rows"),
                    [
                        Note(evaluation.built, "model loaded here", Stage.TRAIN),
                        Note(evaluation.site, "and applied here", Stage.SCORE),
                    ],
                )
