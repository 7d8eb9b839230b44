"""LK102. A learned step on all rows, whose result reaches a model judged on some of them."""

from collections.abc import Iterator

from leaklint.core.findings import Severity
from leaklint.lineage.record import Lineage
from leaklint.rules.report import Report, called, reuse_advice
from leaklint.rules.steps import exposure_report


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        if exposure.is_general and exposure.saw_training and not exposure.in_folds:
            yield exposure_report(
                exposure,
                f"{called(exposure.step)} learns from rows that are later held out",
                f"split first, then {reuse_advice(lineage, exposure)}",
                Severity.INFO if lineage.is_harmless(exposure) else None,
            )
