"""Apply fixes in memory until none is left, and then, if asked, write the files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from leaklint.checking.checker import Checker, Result
from leaklint.checking.interrupts import interrupts_held
from leaklint.checking.sources import digest_of, real_path
from leaklint.checking.workers import Failure
from leaklint.checking.writing import write_atomically
from leaklint.core.findings import Finding, Fix, Severity
from leaklint.core.selection import UNREADABLE_CODE
from leaklint.core.spans import Edit
from leaklint.source.documents import Document, EditError

_CHANGED_MEANWHILE = "not fixed: it changed while it was being checked"


@dataclass
class Change:
    before: Document
    after: Document
    cells: set[int | None] = field(default_factory=set)


class Fixer:
    """Each fix was verified alone and from one entry file, so each round is checked again."""

    def __init__(self, checker: Checker, wanted: Callable[[Finding], bool]) -> None:
        self._checker = checker
        self._wanted = wanted
        self._refused: set[Fix] = set()
        self._first_digests: dict[str, str] = {}
        # The real paths that each applied fix edits.
        self._applied: list[frozenset[Path]] = []
        self._mended: list[Finding] = []
        self.changes: dict[Path, Change] = {}
        self.failures: list[Failure] = []

    @property
    def count(self) -> int:
        """The findings of the first check that are gone. One fix may mend several."""
        return len(self._mended)

    def fix(self, result: Result) -> Result:
        """What remains of `result` once the fixes are made in the checker's sources."""
        # Every fix removes a finding, and may uncover a lesser one. This stops a pair that cycles.
        most = 4 * len(result.findings)
        found = result.findings
        while len(self._applied) < most and (fixes := list(_compatible(self._offers(result)))):
            self._first_digests = result.digests | self._first_digests
            result = self._attempt(fixes, result)
        self._mended = list(filter(self._wanted, _gone(found, result.findings)))
        return result._replace(findings=[replace(finding, fix=None) for finding in result.findings])

    def write(self) -> None:
        """Save the changes. Files that one fix edits together are saved together or not at all."""
        for path, change in list(self.changes.items()):
            if path in self.changes and (cause := _obstacle(path, change.before)):
                self._abandon(path, cause)
        with interrupts_held():
            for path, change in list(self.changes.items()):
                try:
                    if path in self.changes:
                        write_atomically(path, change.after.data)
                except OSError as error:
                    self._abandon(path, f"not fixed: {error.strerror}")

    def _offers(self, result: Result) -> list[Fix]:
        return [
            finding.fix
            for finding in filter(self._wanted, result.findings)
            if finding.fix and finding.fix.edits and finding.fix not in self._refused
        ]

    def _attempt(self, fixes: Sequence[Fix], result: Result) -> Result:
        sources = self._checker.sources
        earlier = sources.unsaved
        if changes := self._edited(fixes):
            sources.unsaved = earlier | {
                path: change.after.data for path, change in changes.items()
            }
            after = self._checker.run()
            if _is_progress(result, after, set(fixes)):
                self._keep(fixes, changes)
                return after
            sources.unsaved = earlier
        if len(fixes) == 1:
            self._refused.add(fixes[0])
            return result
        # The other half is offered again in the next round.
        return self._attempt(fixes[: len(fixes) // 2], result)

    def _edited(self, fixes: Sequence[Fix]) -> dict[Path, Change]:
        by_file: dict[str, list[Edit]] = defaultdict(list)
        for edit in (edit for fix in fixes for edit in fix.edits):
            by_file[edit.span.path].append(edit)
        changes = {}
        for name, edits in by_file.items():
            path, before = real_path(name), self._checker.sources.read(Path(name))
            if path not in self.changes and digest_of(before) != self._first_digests.get(str(path)):
                self.failures.append(Failure(before.path, _CHANGED_MEANWHILE))
                return {}
            try:
                changes[path] = Change(before, before.edited(edits), {e.span.cell for e in edits})
            except EditError:
                return {}
        return changes

    def _keep(self, fixes: Sequence[Fix], changes: dict[Path, Change]) -> None:
        self._applied += [_paths(fix) for fix in fixes]
        for path, change in changes.items():
            whole = self.changes.setdefault(path, change)
            whole.after = change.after
            whole.cells |= change.cells

    def _abandon(self, path: Path, cause: str) -> None:
        self.failures.append(Failure(self.changes.pop(path).before.path, cause))
        partners = {other for paths in self._applied if path in paths for other in paths}
        self._applied = [paths for paths in self._applied if path not in paths]
        self._mended = [
            finding
            for finding in self._mended
            if path not in (_paths(finding.fix) if finding.fix else {real_path(finding.path)})
        ]
        for other in sorted(partners):
            if other in self.changes:
                self._abandon(other, f"not fixed: its fix also edits {path.name}")


def _paths(fix: Fix) -> frozenset[Path]:
    return frozenset(real_path(edit.span.path) for edit in fix.edits)


def _gone(before: Sequence[Finding], after: Sequence[Finding]) -> Iterator[Finding]:
    """As many findings as each rule has lost in each file: an edit can change a fingerprint."""
    lost = Counter((finding.path, finding.code) for finding in before)
    lost.subtract((finding.path, finding.code) for finding in after)
    remaining = {finding.fingerprint for finding in after}
    for finding in sorted(before, key=lambda each: (not each.fix, each.fingerprint in remaining)):
        if lost[finding.path, finding.code] > 0:
            lost[finding.path, finding.code] -= 1
            yield finding


def _compatible(fixes: Iterable[Fix]) -> Iterator[Fix]:
    """The fixes that lie wholly apart: no line from one's first edit to its last is another's."""
    taken: dict[Path, list[tuple[tuple[int, int], tuple[int, int]]]] = defaultdict(list)
    for fix in fixes:
        extents: dict[Path, tuple[tuple[int, int], tuple[int, int]]] = {}
        for span, _ in fix.edits:
            path, cell = real_path(span.path), span.cell or 0
            start, end = (cell, span.line), (cell, span.end_line)
            first, last = extents.get(path, (start, end))
            extents[path] = (min(first, start), max(last, end))
        if all(
            last < start or end < first
            for path, (start, end) in extents.items()
            for first, last in taken[path]
        ):
            for path, extent in extents.items():
                taken[path].append(extent)
            yield fix


def _is_progress(before: Result, after: Result, fixes: set[Fix]) -> bool:
    """Whether each file with a fixed finding has lost one, and none has gained a fault."""

    def faults(result: Result) -> Counter[object]:
        return Counter(
            (finding.path, finding.code)
            for finding in result.findings
            if finding.severity is Severity.ERROR or finding.code == UNREADABLE_CODE
        ) + Counter(failure.path for failure in result.failures)

    remaining = {finding.fingerprint for finding in after.findings}
    targets = {finding.path for finding in before.findings if finding.fix in fixes}
    mended = {finding.path for finding in before.findings if finding.fingerprint not in remaining}
    return targets <= mended and not faults(after) - faults(before)


def _obstacle(path: Path, as_read: Document) -> str:
    try:
        with path.open("r+b") as file:
            return "" if file.read() == as_read.data else _CHANGED_MEANWHILE
    except OSError as error:
        return f"not fixed: {error.strerror}"
