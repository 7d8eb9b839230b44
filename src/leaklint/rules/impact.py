"""How far a leak can move a score. `benchmarks/impact.py` measures the division."""

from leaklint.core.findings import Impact
from leaklint.domain.facts import Learns
from leaklint.domain.sites import Site
from leaklint.lineage.exposures import Exposure
from leaklint.lineage.record import Lineage
from leaklint.rules.report import Report

# The other rules all report the target, copied rows, the future, a choice or new ids.
_ABOUT_ANY_STEP = frozenset({"LK101", "LK102", "LK103", "LK104", "LK107"})


def with_impacts(reports: list[tuple[str, Report]], lineage: Lineage) -> list[tuple[str, Report]]:
    """One call may fit several steps, as a pipeline does, and the gravest of them decides."""
    slight: dict[Site, bool] = {}
    for each in lineage.exposures:
        slight[each.step.site] = slight.get(each.step.site, True) and _only_estimates(each)

    def impact(code: str, report: Report) -> Impact:
        is_low = code in _ABOUT_ANY_STEP and slight.get(report.operation or report.site)
        return Impact.LOW if is_low else Impact.HIGH

    return [(code, report._replace(impact=impact(code, report))) for code, report in reports]


def _only_estimates(exposure: Exposure) -> bool:
    """Whether the step is blind to the target, and its columns mean the same on both sides."""
    step = exposure.step
    trainings = exposure.assessment.trainings if exposure.assessment else ()
    targets = {each.target.name for each in trainings if each.target} - {None}
    if step.saw_target or targets.intersection(step.keys):
        return False
    if step.learns in (Learns.CATEGORIES, Learns.DUMMIES):
        # A mapping that is learned apart from the training rows numbers the categories anew.
        return exposure.saw_training
    return step.learns is Learns.SCALE or step.is_statistic
