"""What every format is given."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from leaklint.core.findings import Finding, Severity
from leaklint.report.places import Places
from leaklint.report.text import counted


class Run(NamedTuple):
    findings: Sequence[Finding]
    files_checked: int
    places: Places
    colour: bool
    summary: bool

    def totals(self) -> dict[Severity, str]:
        """Such as "2 errors", for each level that occurs, worst first."""
        counts = Counter(finding.severity for finding in self.findings)
        return {
            level: f"{counts[level]:,} info"
            if level is Severity.INFO
            else counted(counts[level], level)
            for level in Severity
            if counts[level]
        }
