"""LK101. A learned step on training and held-out rows stacked together."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    exposure_notes,
)
from leaklint.rules.report import Report, called, reuse_advice


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        if exposure.is_general and exposure.combined:
            yield Report(
                exposure.step.site,
                Stage.STEP,
                f"{called(exposure.step)} learns from training and held-out rows stacked together",
                reuse_advice(lineage, exposure),
                exposure_notes(exposure),
            )
