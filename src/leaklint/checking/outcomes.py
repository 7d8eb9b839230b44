"""The check of one entry file as a unit of work, and what its result rests on."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import ClassVar, NamedTuple

from leaklint.checking.project import Project
from leaklint.checking.single import Review, review_document
from leaklint.checking.sources import Sources, digest_of
from leaklint.core.settings import Settings
from leaklint.index.call_graph import CallGraph, Node, graph_around
from leaklint.rules.needs import may_report
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder, Producers, spelled

# A module with its dots, its importer, and the path found, which may be empty.
Lookup = tuple[str, str, str]


class Outcome(NamedTuple):
    review: Review
    # The entry points and earlier stages that it was made for: `Job.plan`.
    plan: str
    # What the review rests on: the digest of each file read, and where each import led.
    read: dict[str, str]
    lookups: list[Lookup]
    # For an imported file in which no place matters: the definitions used, and `_used_digest`.
    used: dict[str, tuple[list[str], str]]
    # The calls that the index said hold no study, and that were therefore not always followed.
    quiet: list[tuple[tuple[Node, ...], bool]]

    def renewed(self, job: "Job", project: Project) -> "Outcome | None":
        """The outcome for the files as they now are, unless an edit may have changed it."""
        if self.plan != job.plan:
            return None
        settings, survey, graph = job.settings, project.survey, project.imports
        now = {path: survey.digest(path) for path in self.read}
        for path in (path for path in now if now[path] != self.read[path]):
            names, digest = self.used.get(path, ([], ""))
            if not digest or _used_digest(survey.document(path), names) != digest:
                return None
        if any(graph.find(settings.src, module, by) != found for module, by, found in self.lookups):
            return None
        may_study = project.entry_points.call_graph(settings).may_study
        if any(may_study(*call) for call in self.quiet):
            return None
        return self if now == self.read else self._replace(read=now)


def _used_digest(document: Document, used: Collection[str]) -> str:
    """Of a function or method that was never parsed, only the name can have mattered."""
    parts = []
    for statement in document.statements:
        name = statement.defines
        if name and name not in used:
            parts.append(name)
        elif statement.is_class:
            parts.append(statement.header.text)
            for each in statement.members:
                is_unused = each.defines and each.full_name not in used
                parts.append(each.defines if is_unused else each.text)
        else:
            parts.append(statement.text)
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]


@dataclass(frozen=True)
class Job:
    needs: ClassVar[str] = "leaklint.analysis"
    path: Path
    starts: frozenset[str]
    producers: Producers
    settings: Settings
    fixes: bool
    is_cached: bool

    def run(self, sources: Sources) -> Outcome:
        document = sources.read(self.path)
        finder = ModuleFinder(self.settings.src, sources.read)
        finder.producers = lambda: self.producers
        graph, quiet = self._call_graph(sources), set()

        def may_study(call: tuple[Node, ...], or_report: bool) -> bool:
            if not (answer := graph.may_study(call, or_report)):
                quiet.add((call, or_report))
            return answer

        finder.may_study = may_study
        review = review_document(
            document, self.settings, finder, starts=self.starts, fixes=self.fixes
        )
        read = {str(each.path): digest_of(each) for each in (*finder.loaded.values(), document)}
        lookups = [
            ("." * level + name, str(importer), spelled(found))
            for (name, importer, level), found in finder.found.items()
        ]
        used = {}
        if self.is_cached and not (review.findings or review.used_ignores):
            for path, imported in finder.loaded.items():
                if path != self.path and path.suffix == ".py":
                    names = finder.used[path]
                    used[str(path)] = sorted(names), _used_digest(imported, names)
        return Outcome(review, self.plan, read, lookups, used, sorted(quiet))

    def _call_graph(self, sources: Sources) -> CallGraph:
        roots, hints = key = self.settings.src, self.settings.hints
        if key not in sources.call_graphs:
            finder = ModuleFinder(roots, sources.read)
            sources.call_graphs[key] = graph_around(None, hints, finder, may_report)
        return sources.call_graphs[key]

    @cached_property
    def plan(self) -> str:
        """What the index chose. It is no part of the key, so that a new record replaces the old."""
        return repr((sorted(self.starts), sorted(self.producers.items())))

    @cached_property
    def key(self) -> str:
        settings = self.settings
        per_file = [(patterns, sorted(codes)) for patterns, codes in settings.per_file_ignores]
        hints = [sorted(names) for names in settings.hints]
        choices = (sorted(settings.rules), per_file, settings.severity, settings.src, hints)
        return repr((str(self.path), self.fixes, choices))
