"""LK107. A category mapping learned with held-out rows."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import (
    Learns,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    exposure_notes,
)
from leaklint.rules.report import Report, called, sides


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        step = exposure.step
        if step.learns is Learns.DUMMIES or (
            step.learns is Learns.CATEGORIES and exposure.saw_training
        ):
            training, _ = sides(lineage, exposure)
            yield Report(
                step.site,
                Stage.STEP,
                f"{called(step)} learns its categories with held-out rows",
                f"fit an encoder that handles unknown categories on {training} alone",
                exposure_notes(exposure),
            )
