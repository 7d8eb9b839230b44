"""LK106. A transformer fitted on the very rows that a loaded model is asked about."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.lineage.inference import refits
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report, called
from leaklint.rules.steps import step_report


def check(lineage: Lineage) -> Iterator[Report]:
    for step, evaluation in refits(lineage):
        yield step_report(
            step,
            f"{called(step)} is fitted on the input of a model that was trained elsewhere",
            "save the fitted step with the model, load it, and only transform "
            + lineage.name(step.rows, "the new rows"),
            [
                Note(evaluation.built, "model loaded here", Stage.TRAIN),
                Note(evaluation.site, "and applied here", Stage.SCORE),
            ],
        )
