"""The index of the named files and those around them, and the entry files that it shows."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.cache import Cache
from leaklint.checking.entry_points import EntryPoints
from leaklint.checking.graph import ImportGraph
from leaklint.checking.scope import FileScope
from leaklint.checking.sources import Sources
from leaklint.checking.stages import StageGraph
from leaklint.checking.survey import Survey
from leaklint.source.modules import Producers


class Entry(NamedTuple):
    """A file to analyse, with its entry points and its earlier stages."""

    path: Path
    starts: frozenset[str]
    producers: Producers


class Project:
    """It answers for the files as they were when it first read each."""

    def __init__(self, scope: FileScope, sources: Sources, cache: Cache) -> None:
        self._scope = scope
        self.survey = Survey(sources, cache)
        self.imports = ImportGraph(scope, self.survey)
        self.entry_points = EntryPoints(scope, self.survey, self.imports)
        sources.call_graphs = self.entry_points.call_graphs
        self.stages = StageGraph(scope, sources, self.survey, self.imports, self.entry_points)

    def _readers(self) -> set[str]:
        """The files that may read one of the named files that are not code."""
        scope = self._scope
        suffixes = {path.suffix.lower() for path in scope.resources.values()}
        files = scope.project_files if suffixes else ()
        readers = (each for each in files if suffixes & set(self.survey.resource_suffixes(each)))
        return set(filter(scope.is_wanted, readers))

    def entries(self) -> Iterator[Entry]:
        """Of the named files, and the other files that depend on them, those worth analysing."""
        scope = self._scope
        named = set(map(str, scope.files))
        paths = named | self._readers()
        paths |= self.imports.importers(paths) if scope.surroundings else set()
        has_stages = self.stages.concerns(filter(self.entry_points.is_candidate, sorted(paths)))
        if has_stages and scope.surroundings:
            paths = paths | self.stages.consumers(paths)
        for path in sorted(paths):
            if path in named or not scope.holds(path):
                producers = self.stages.producers(path) if has_stages else {}
                starts = self.entry_points.of(path, loads_a_stage=bool(producers))
                if starts is not None:
                    yield Entry(Path(path), starts, producers)
