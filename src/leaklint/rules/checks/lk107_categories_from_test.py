"""LK107. A category mapping learned with held-out rows."""

from collections.abc import Iterator

from leaklint.domain.facts import Learns
from leaklint.lineage.record import Lineage
from leaklint.rules.report import Report, called, sides
from leaklint.rules.steps import exposure_report


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        step = exposure.step
        if step.learns is Learns.DUMMIES or (
            step.learns is Learns.CATEGORIES and exposure.saw_training
        ):
            training, _ = sides(lineage, exposure)
            harm = (
                "so the score never meets an unknown one"
                if exposure.saw_training
                else "so they need not match those of the training rows"
            )
            yield exposure_report(
                exposure,
                f"{called(step)} learns its categories with held-out rows, {harm}",
                f"fit an encoder that handles unknown categories on {training} alone",
            )
