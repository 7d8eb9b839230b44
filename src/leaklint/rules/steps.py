"""The report that the rules about a learned step share."""

from leaklint.core.findings import Severity, Stage
from leaklint.lineage.exposures import Exposure
from leaklint.lineage.traces import Note, exposure_notes
from leaklint.rules.report import Report


def step_report(
    exposure: Exposure, message: str, advice: str, severity: Severity | None = None
) -> Report:
    """A step that is made of several statistics is reported on the first."""
    step, by_line = exposure.step, {each.site.span.line: each.site for each in exposure.parts}
    by_line.pop(exposure.site.span.line, None)
    notes = [Note(site, "the step goes on here", Stage.STEP) for site in by_line.values()]
    notes += exposure_notes(exposure)
    return Report(
        exposure.site, Stage.STEP, message, advice, notes, severity, step.site.place, step.site
    )
