"""LK104. A learned step on rows that then go to cross-validation."""

from collections.abc import Iterator

from leaklint.core.findings import Severity
from leaklint.domain.facts import Learns
from leaklint.lineage.record import Lineage
from leaklint.rules.report import Report, called
from leaklint.rules.steps import exposure_report


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        if exposure.is_general and exposure.saw_training and exposure.in_folds:
            step = exposure.step
            harmless = lineage.is_harmless(exposure)
            severity = Severity.ERROR if step.saw_target else Severity.INFO if harmless else None
            seen = "the rows and the target" if step.saw_target else "the rows"
            moved = lineage.name(step.variable, step.name if step.name[0] != "`" else "the step")
            if step.learns is Learns.STATISTIC:
                moved = "a transformer that does this"
            yield exposure_report(
                exposure,
                f"{called(step)} learns from {seen} of every fold",
                f"put {moved} in a `Pipeline` with the model, so that each fold fits its own",
                severity,
            )
