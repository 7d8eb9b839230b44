"""The order in which people read findings, with each pasted leak once."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from leaklint.core.findings import Finding, Impact
from leaklint.report.places import Places


class Entry(NamedTuple):
    finding: Finding
    # The same leak, as it was pasted into other files.
    copies: Sequence[Finding] = ()


def digest(findings: Sequence[Finding], places: Places) -> list[Entry]:
    """High impact first, and otherwise in the given order."""
    alike: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        alike[_likeness(finding, places)].append(finding)
    entries: dict[int, Entry] = {}
    for group in alike.values():
        if len({finding.path for finding in group}) > 1:
            entries[id(group[0])] = Entry(group[0], group[1:])
        else:
            entries.update((id(finding), Entry(finding)) for finding in group)
    in_order = (entries[id(finding)] for finding in findings if id(finding) in entries)
    return sorted(in_order, key=lambda entry: entry.finding.impact is Impact.LOW)


def _likeness(finding: Finding, places: Places) -> Hashable:
    """All that a reader is told, except for the trace, and the code apart from its spacing."""
    span = finding.span
    code = "".join("".join(places.lines(span)[span.line - 1 : span.end_line]).split())
    told = (finding.code, finding.severity, finding.impact, finding.message, finding.help)
    return (*told, *(step.message for step in finding.assumptions), code or span)
