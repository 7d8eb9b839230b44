"""The check of one entry file as a unit of work, and its result as a cache record."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from leaklint.checking.records import finding_from, finding_record
from leaklint.checking.single import Review, review_document
from leaklint.checking.sources import Sources, digest_of
from leaklint.core.settings import Settings
from leaklint.core.spans import Span
from leaklint.source.modules import ModuleFinder

# A module's name, its importer, its relative level, and the path found, which may be empty.
Lookup = tuple[str, str, int, str]


class Outcome(NamedTuple):
    review: Review
    # What the review rests on: the digest of each file read, and where each import led.
    read: dict[str, str]
    lookups: list[Lookup]


class _RecordingFinder(ModuleFinder):
    def __init__(self, settings: Settings, sources: Sources) -> None:
        super().__init__(settings.src, sources.read)
        self.lookups: set[Lookup] = set()

    def find(self, name: str, importer: Path, level: int = 0) -> Path | None:
        found = super().find(name, importer, level)
        self.lookups.add((name, str(importer), level, str(found or "")))
        return found


@dataclass(frozen=True)
class Job:
    path: Path
    settings: Settings
    fixes: bool

    def run(self, sources: Sources) -> Outcome:
        document = sources.read(self.path)
        finder = _RecordingFinder(self.settings, sources)
        review = review_document(document, self.settings, finder, fixes=self.fixes)
        read = {str(each.path): digest_of(each) for each in (*finder.loaded.values(), document)}
        return Outcome(review, read, list(finder.lookups))

    @property
    def key(self) -> str:
        settings = self.settings
        per_file = [(patterns, sorted(codes)) for patterns, codes in settings.per_file_ignores]
        hints = [sorted(names) for names in settings.hints]
        choices = (sorted(settings.rules), per_file, settings.severity, settings.src, hints)
        return repr((str(self.path), self.fixes, choices))


def to_record(outcome: Outcome) -> list[Any]:
    findings, idle, used = outcome.review
    listed = [[finding_record(finding) for finding in group] for group in (findings, idle)]
    return [*listed, list(used), outcome.read, outcome.lookups]


def from_record(record: list[Any]) -> Outcome:
    findings, idle, used, read, lookups = record
    review = Review(
        [finding_from(*fields) for fields in findings],
        [finding_from(*fields) for fields in idle],
        {Span(*span) for span in used},
    )
    return Outcome(review, read, lookups)
