"""GitLab's code quality report."""

from leaklint.core.findings import Severity
from leaklint.report.json import dumped
from leaklint.report.places import naming_cell
from leaklint.report.run import Run
from leaklint.report.text import headline

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.INFO: "info"}


def render(run: Run) -> str:
    return dumped(
        [
            {
                "description": naming_cell(
                    finding.span, f"{finding.code} {headline(finding, spell_out=True)}"
                ),
                "check_name": finding.code,
                "fingerprint": finding.fingerprint,
                "severity": _SEVERITIES[finding.severity],
                "location": {
                    "path": run.places.path(finding.span),
                    "lines": {"begin": run.places.raw_line(finding.span)},
                },
            }
            for finding in run.findings
        ]
    )
