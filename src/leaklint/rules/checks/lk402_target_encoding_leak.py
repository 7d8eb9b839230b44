"""LK402. Per-category statistics of the target, learned with held-out rows."""

from collections.abc import Iterator

from leaklint.domain.data import UNTRACED, Reach
from leaklint.domain.facts import Learns
from leaklint.lineage.exposures import Exposure
from leaklint.lineage.record import Lineage
from leaklint.rules.report import Report, called, sides
from leaklint.rules.steps import exposure_report


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        step = exposure.step
        if step.learns is Learns.TARGET_MEANS or (step.keys and _averages_the_target(exposure)):
            training, _ = sides(lineage, exposure)
            yield exposure_report(
                exposure,
                f"{called(step)} encodes categories with the targets of held-out rows",
                "put a `TargetEncoder` in the `Pipeline` that is cross-validated"
                if exposure.in_folds
                else f"learn the encoding from {training} alone, as `TargetEncoder` does",
            )


def _averages_the_target(exposure: Exposure) -> bool:
    step = exposure.step
    for training in exposure.assessment.trainings if exposure.assessment else ():
        read = training.target.whole.inputs if training.target else ()
        inputs = [each for each in read if isinstance(each.offset, int)]
        if UNTRACED in inputs or step.fills_gaps or not all(map(step.data.holds, inputs)):
            continue
        summarised = {each._replace(offset=Reach.GROUP) for each in inputs}
        if any(
            step in each.taints and each.inputs & summarised for each in training.features.parts
        ):
            return True
    return False
