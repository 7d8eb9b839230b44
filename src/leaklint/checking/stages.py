"""Which programs of a project may pass data to which others, through files.

Only the files' names are compared here. The interpreter compares the paths.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path

from leaklint.checking.entry_points import EntryPoints
from leaklint.checking.graph import ImportGraph, Roots, reachable
from leaklint.checking.projects import project_root
from leaklint.checking.scope import FileScope
from leaklint.checking.sources import Sources
from leaklint.checking.survey import Survey
from leaklint.core.hints import Hints
from leaklint.index.data_files import CONFIGURED
from leaklint.source.modules import ModuleFinder, Producer

# With more programs that may save one name, none is taken for its producer.
_MAX_PRODUCERS = 12
# A folder with more programs is a collection, such as a course's. Those that import nothing of the
# project's have nothing to do with each other.
_MAX_PROGRAMS_IN_A_FOLDER = 40


class StageGraph:
    def __init__(
        self,
        scope: FileScope,
        sources: Sources,
        survey: Survey,
        graph: ImportGraph,
        entry_points: EntryPoints,
    ) -> None:
        self._scope = scope
        self._sources = sources
        self._survey = survey
        self._graph = graph
        self._entry_points = entry_points
        self._root = cache(lambda folder: str(project_root(Path(folder)) or folder))
        self._writers = cache(self._programs_saving)
        self._saved = cache(self._names_saved)
        # The programs of which it was asked whether they may save.
        self.candidates: set[str] = set()

    def concerns(self, paths: Iterable[str]) -> bool:
        """Whether these files or their imports name a data file. If not, no other file is read."""
        return any(map(self._survey.data_files, reachable(paths, self._graph.imports)))

    def consumers(self, programs: set[str]) -> set[str]:
        """The files that may load what one of `programs` saves, directly or through others."""
        linked: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for consumer in self._links.keys() - programs:
            for name, producers in self._links[consumer].items():
                for producer in producers:
                    linked[producer.path].append((consumer, name))

        def later(program: str) -> Iterator[str]:
            for consumer, name in sorted(linked[program]):
                settings = self._scope.settings_of(consumer)
                saved = self._saved(program, settings.hints, settings.src)
                if saved is None or any(each == name or fnmatchcase(each, name) for each in saved):
                    yield consumer

        return set(reachable(programs, later)) - programs

    def _names_saved(self, program: str, hints: Hints, roots: Roots) -> set[str] | None:
        """A program mentions many more names than it saves, above all through its imports."""
        from leaklint.analysis import names_saved_by

        try:
            return names_saved_by(Path(program), hints, ModuleFinder(roots, self._sources.read))
        except Exception:
            # Every link is kept, and the job that meets the same fault reports it.
            return None

    def producers(self, path: str) -> dict[str, list[Producer]]:
        """The programs that may save the files which this one, or an earlier stage of it, loads."""

        def direct(stage: str) -> list[str]:
            return [each.path for group in self._links.get(stage, {}).values() for each in group]

        found: dict[str, list[Producer]] = {}
        for stage in (*sorted(reachable([path], direct)), path):
            found |= self._links.get(stage, {})
        return found

    @cached_property
    def _links(self) -> dict[str, dict[str, list[Producer]]]:
        """For each file, the producers of each name that it may load."""
        links: dict[str, dict[str, list[Producer]]] = defaultdict(dict)
        imports = self._graph.imports
        for (root, name), mentions in self._mentions.items():
            if not any(mentions.values()):
                continue
            writers = self._writers(tuple(path for path in mentions if mentions[path]))
            if 0 < len(writers) <= _MAX_PRODUCERS:
                readers = set(mentions).union(*self._mentions_like(root, name))
                for reader in self._graph.importers(readers).union(readers):
                    if writers != [reader] and self._root_of(reader) == root:
                        own = imports(reader)
                        links[reader][name] = [
                            Producer(each, root, name == CONFIGURED or bool(own & imports(each)))
                            for each in writers
                        ]
        return links

    def _mentions_like(self, root: str, name: str) -> Iterator[Iterable[str]]:
        """The files that give the same name another way: whole, or by building it."""
        for other in self._names[root] if "*" in name else self._patterns[root]:
            if CONFIGURED not in (name, other):
                if fnmatchcase(name, other) or fnmatchcase(other, name):
                    yield self._mentions[root, other]

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for root, name in self._mentions:
            found[root].append(name)
        return found

    @cached_property
    def _patterns(self) -> dict[str, list[str]]:
        return {root: [n for n in names if "*" in n] for root, names in self._names.items()}

    @cached_property
    def _mentions(self) -> dict[tuple[str, str], dict[str, bool]]:
        files = {path: self._survey.data_files(path) for path in self._scope.project_files}
        files = {
            path: names for path, names in files.items() if names and self._scope.is_wanted(path)
        }
        crowds = Counter(map(_folder, files))
        mentions: dict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
        for path, names in files.items():
            if crowds[_folder(path)] <= _MAX_PROGRAMS_IN_A_FOLDER or self._graph.imports(path):
                if not self._survey.unit_tests(path).fill_the_file:
                    for name, may_save in names.items():
                        mentions[self._root_of(path), name][path] = may_save
        return mentions

    def _programs_saving(self, modules: tuple[str, ...]) -> list[str]:
        files = self._graph.importers(modules).union(modules)
        programs = {path for path in files if not path.endswith("__init__.py")}
        self.candidates |= programs
        return sorted(filter(self._entry_points.may_save, programs))

    def _root_of(self, path: str) -> str:
        return self._root(_folder(path))


def _folder(path: str) -> str:
    return path.rpartition(os.sep)[0]
