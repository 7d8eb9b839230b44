"""LK103. A learned step on held-out rows alone."""

from collections.abc import Iterator

from leaklint.domain.facts import Learns
from leaklint.lineage.record import Lineage
from leaklint.rules.report import Report, called, reuse_advice
from leaklint.rules.steps import exposure_report


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        step = exposure.step
        if not exposure.saw_training and step.learns is not Learns.DUMMIES:
            verb = "is computed" if step.learns is Learns.STATISTIC else "is fitted"
            yield exposure_report(
                exposure,
                f"{called(step)} {verb} on held-out rows",
                reuse_advice(lineage, exposure),
            )
