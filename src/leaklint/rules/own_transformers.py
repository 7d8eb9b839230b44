"""A user's own transformer is treated as a library's: its leak is in the call that fits it."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import Facts
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report


def at_their_fits(reports: list[tuple[str, Report]], facts: Facts) -> Iterator[tuple[str, Report]]:
    fits = {step.site: step.own_fit for step in facts.steps if step.own_fit}
    for code, report in reports:
        if report.stage is Stage.STEP and (call := fits.get(report.site)):
            report = report._replace(
                site=call,
                operation=report.operation or report.site,
                notes=[Note(report.site, "learned here", Stage.STEP), *report.notes],
                work=None,
            )
        yield code, report
