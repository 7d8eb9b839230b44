"""Which findings the baselines know: those whose every cause is recorded."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.baseline.entries import Baseline, BaselineFile, Entry, read_baseline
from leaklint.checking.baseline.version1 import match_places
from leaklint.checking.causes import attributed
from leaklint.checking.sources import real_path
from leaklint.core.findings import Cause, Finding, Stage, TraceStep
from leaklint.core.settings import Settings
from leaklint.source.documents import Document

# The index of a finding, and that of one of its causes.
_CauseIndex = tuple[int, int]


class Comparison(NamedTuple):
    # Each with `in_baseline` set.
    findings: list[Finding]
    unmatched: dict[BaselineFile, list[Entry]]


class Baselines:
    """The baselines that the settings of `files`, and of the modules that they use, name."""

    def __init__(
        self,
        files: Iterable[Path],
        settings_of: Callable[[Path], Settings],
        read: Callable[[Path], Document],
    ) -> None:
        self._settings_of = cache(settings_of)
        self._read = read
        self._real = cache(real_path)
        self._opened: dict[Path, BaselineFile] = {}
        for file in files:
            self.for_file(file)  # A wrong baseline is an error even if there is no finding.

    def for_file(self, path: Path) -> BaselineFile | None:
        file = self._settings_of(path).baseline
        return self.open(file) if file else None

    def open(self, file: Path) -> BaselineFile:
        real = self._real(file)
        if real not in self._opened:
            self._opened[real] = read_baseline(file)
        return self._opened[real]

    def compare(
        self, findings: Sequence[Finding], merge_base: Baseline | None = None
    ) -> Comparison:
        """A cause is known if its own baseline holds it, or `merge_base` does."""
        asked: dict[Baseline | None, list[_CauseIndex]] = defaultdict(list)
        for number, finding in enumerate(findings):
            for index, cause in enumerate(finding.causes):
                paths = (cause.entry or finding.path, finding.path)
                for named in dict.fromkeys(self.for_file(Path(path)) for path in paths):
                    asked[named].append((number, index))
                if merge_base:
                    asked[merge_base].append((number, index))
        matches = [_match_causes(merge_base, findings, asked[merge_base])[0]] if merge_base else []
        unmatched = {}
        for baseline in self._opened.values():
            match = self._match_places if baseline.version == 1 else _match_causes
            found, unmatched[baseline] = match(baseline, findings, asked[baseline])
            matches.append(found)
        label = "not at the merge base" if merge_base else "not in the baseline"
        judged = []
        for number, finding in enumerate(findings):
            causes = ((number, index) for index in range(len(finding.causes)))
            entries = [[found[at] for found in matches if at in found] for at in causes]
            judged.append(_judged(finding, entries, label))
        return Comparison(judged, unmatched)

    def _match_places(
        self, baseline: Baseline, findings: Sequence[Finding], asked: Sequence[_CauseIndex]
    ) -> tuple[dict[_CauseIndex, Entry], list[Entry]]:
        wanted = {number: findings[number] for number, _ in asked}
        found, left = match_places(baseline.entries, wanted, lambda path: self._read(Path(path)))
        return {at: found[at[0]] for at in asked if at[0] in found}, left


def new_findings(
    findings: Iterable[Finding],
    entry: Path,
    settings_of: Callable[[Path], Settings],
    read: Callable[[Path], Document],
) -> list[Finding]:
    """Those findings of one document that its baseline does not know."""
    own = [attributed(finding, str(entry)) for finding in findings]
    compared = Baselines([entry], settings_of, read).compare(own)
    return [finding for finding in compared.findings if not finding.in_baseline]


def _match_causes(
    baseline: Baseline, findings: Sequence[Finding], asked: Sequence[_CauseIndex]
) -> tuple[dict[_CauseIndex, Entry], list[Entry]]:
    """Each entry serves one cause, so one more copy of an operation or of a call is left over."""
    wanted = {
        at: baseline.entry_for(findings[at[0]], findings[at[0]].causes[at[1]]) for at in asked
    }
    direct = {at: each for at, each in wanted.items() if each.through}
    matched, left = _dealt(baseline.entries, direct, lambda each: (_operation(each), each.through))
    # A file that only imports a leak adds no cause, so any entry for the operation will do.
    imported = {at: each for at, each in wanted.items() if not each.through}
    matched |= _dealt(baseline.entries, imported, _operation)[0]
    present = set(map(_operation, wanted.values()))
    return matched, [each for each in left if each.through or _operation(each) not in present]


def _operation(entry: Entry) -> tuple[str, str, str]:
    return entry.code, entry.path, entry.operation


def _dealt(
    entries: Iterable[Entry], wanted: Mapping[_CauseIndex, Entry], key: Callable[[Entry], object]
) -> tuple[dict[_CauseIndex, Entry], list[Entry]]:
    """For each wanted entry a stored one with its key, while those last; and the rest."""
    piles: dict[object, list[Entry]] = defaultdict(list)
    for entry in entries:
        piles[key(entry)].append(entry)
    dealt = {}
    # Among copies of one operation, the fingerprint and then the level tell which are the old ones.
    for telling in (("fingerprint", "severity"), ("severity",), ()):
        for at, entry in wanted.items():
            pile = () if at in dealt else piles[key(entry)]
            for stored in pile:
                if all(getattr(stored, name) == getattr(entry, name) for name in telling):
                    dealt[at] = stored
                    piles[key(entry)].remove(stored)
                    break
    return dealt, [entry for pile in piles.values() for entry in pile]


def _judged(finding: Finding, entries: Sequence[list[Entry]], label: str) -> Finding:
    """`entries` has, for each of the finding's causes, those that match it."""
    if not any(entries):
        return finding
    if [] in entries:
        return _shown_for(finding, finding.causes[entries.index([])], label)
    known = any(entry.allows(finding.severity) for matched in entries for entry in matched)
    return replace(finding, in_baseline=known)


def _shown_for(finding: Finding, cause: Cause, label: str) -> Finding:
    """A finding that is partly known points at what is new."""
    trace = cause.trace
    if cause.operation != finding.span:
        step = TraceStep(cause.operation, label, Stage.STEP)
        trace = (step, *(each for each in trace if each.span not in (step.span, finding.span)))
    return replace(finding, trace=trace)
