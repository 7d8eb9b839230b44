"""What every format is given."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from leaklint.core.findings import Finding, Severity
from leaklint.core.models import Coverage
from leaklint.core.selection import MODEL_NOT_FOLLOWED
from leaklint.report.places import Places
from leaklint.report.text import counted


class Run(NamedTuple):
    findings: Sequence[Finding]
    files_checked: int
    places: Places
    colour: bool = False
    # Whether `full` ends with its line of totals.
    summary: bool = True
    coverage: Coverage | None = None

    def understood(self) -> str:
        """A sentence that tells a clean study from one that was not followed."""
        if self.coverage is None:
            return ""
        seen, followed = self.coverage
        if not seen:
            return "No model was seen."
        sentence = f"Followed {followed:,} of {counted(seen, 'model')} from data to score"
        if followed == seen or any(each.code == MODEL_NOT_FOLLOWED for each in self.findings):
            return f"{sentence}."
        return f"{sentence}; --extend-select {MODEL_NOT_FOLLOWED} lists the rest."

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
