"""What every format is given."""

from collections import Counter
from collections.abc import Iterator, Sequence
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

    def distinct_fingerprints(self) -> Iterator[str]:
        """One for each finding. CI services merge findings that share one, so copies count up."""
        seen: Counter[str] = Counter()
        for finding in self.findings:
            seen[finding.fingerprint] += 1
            yield f"{finding.fingerprint}:{seen[finding.fingerprint]}"
