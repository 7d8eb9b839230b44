"""Matches the entries that 0.1.0 wrote, which name only the place where it put each finding."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from leaklint.checking.baseline.entries import Entry
from leaklint.checking.fingerprints import Digests, fingerprint
from leaklint.checking.projects import portable_name
from leaklint.core.findings import Finding
from leaklint.source.documents import Document


def match_places(
    entries: Sequence[Entry], findings: Mapping[int, Finding], read: Callable[[str], Document]
) -> tuple[dict[int, Entry], list[Entry]]:
    """The entry of each finding that has one, and the entries that fit no finding.

    An entry serves one finding only: the one still at its place, or else one that has moved away.
    """
    free = {entry.fingerprint: entry for entry in entries}
    matched = {
        number: free.pop(finding.fingerprint)
        for number, finding in findings.items()
        if finding.fingerprint in free
    }
    codes = {entry.code for entry in free.values()}
    files = {(entry.path, entry.code) for entry in free.values()}
    most_copies = Counter((entry.path, entry.code) for entry in entries)
    digests, name_of = Digests(read), cache(portable_name)

    def fitting(finding: Finding) -> Iterator[Entry]:
        for span in dict.fromkeys(at for cause in finding.causes for at in cause.other_places):
            name = name_of(span.path)
            if (name, finding.code) in files:
                place = digests.of_place(finding.code, span)
                for copy in range(1, most_copies[name, finding.code] + 1):
                    if entry := free.get(fingerprint(name, place, copy)):
                        yield entry

    fits = {number: list(fitting(each)) for number, each in findings.items() if each.code in codes}
    moved = {
        number: [each for each in fit if each.allows(findings[number].severity)]
        for number, fit in fits.items()
        if number not in matched
    }
    # Findings that were apart in 0.1.0 may now be one, so all that fit it are still in use.
    in_use = {entry for fit in fits.values() for entry in fit}
    return matched | _paired(moved), [entry for entry in free.values() if entry not in in_use]


def _paired(choices: Mapping[int, Sequence[Entry]]) -> dict[int, Entry]:
    """As many findings as can be, each with an entry of its own: a maximum bipartite matching."""
    holders: dict[Entry, int] = {}

    def seat(number: int, tried: set[Entry]) -> bool:
        for entry in sorted(choices[number], key=holders.__contains__):
            if entry not in tried:
                tried.add(entry)
                if entry not in holders or seat(holders[entry], tried):
                    holders[entry] = number
                    return True
        return False

    for number in choices:
        seat(number, set())
    return {number: entry for entry, number in holders.items()}
