"""LK101. A learned step on training and held-out rows stacked together."""

from collections.abc import Iterator

from leaklint.core.findings import Severity
from leaklint.lineage.record import Lineage
from leaklint.rules.report import Report, called, reuse_advice
from leaklint.rules.steps import exposure_report


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        if exposure.is_general and exposure.combined:
            yield exposure_report(
                exposure,
                f"{called(exposure.step)} learns from training and held-out rows stacked together",
                reuse_advice(lineage, exposure),
                Severity.INFO if lineage.is_harmless(exposure) else None,
            )
