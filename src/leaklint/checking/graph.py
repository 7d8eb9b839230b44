"""Which of the user's files import which."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from leaklint.checking.survey import Survey
from leaklint.core.hints import Hints
from leaklint.source.modules import ModuleFinder

Roots = tuple[Path, ...]


class ImportGraph:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._finder = cache(ModuleFinder)
        self._found: dict[tuple[Roots, str, str, int, bool], str] = {}

    def find(self, roots: Roots, name: str, importer: str, level: int) -> str:
        """Where an import leads, or an empty string."""
        folder, _, file = importer.rpartition(os.sep)
        # Neighbours share an answer, except that a module passes over itself.
        key = (roots, folder, name, level, file == name.partition(".")[0] + ".py")
        if key not in self._found:
            self._found[key] = str(self._finder(roots).find(name, Path(importer), level) or "")
        return self._found[key]

    def worth_analysing(self, entries: Collection[str], roots: Roots, hints: Hints) -> set[str]:
        """The entries that could give a finding, together with the modules that they reach."""
        from leaklint.library.vocabulary import may_leak, spread

        importers: dict[str, list[str]] = defaultdict(list)
        clues: dict[str, int] = {}

        def unexplored(path: str) -> Iterator[str]:
            clues[path] = self._survey.clues(path, hints)
            if may_leak(clues[path]):
                return
            for spelling in self._survey.imports(path):
                if module := self._module(roots, spelling, path):
                    importers[module].append(path)
                    yield module

        _reachable(entries, unexplored)
        joined = spread(clues, importers)
        return {entry for entry in entries if may_leak(joined[entry])}

    def importers(
        self, modules: Collection[str], project: Iterable[str], roots_of: Callable[[str], Roots]
    ) -> set[str]:
        """The files of `project` that import any of `modules`, directly or through others."""
        words = tuple({_module_name(module) for module in modules})
        project = list(project)
        is_package = any(module.endswith("__init__.py") for module in modules)
        if not is_package and not any(
            self._survey.may_mention(path, words) for path in project if path not in modules
        ):
            return set()

        # Looking a module up is the costly part, so only imports that end in its name are tried.
        by_last_name: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path in project:
            for spelling in self._survey.imports(path):
                by_last_name[spelling.rpartition(".")[2]].append((path, spelling))
        real = cache(os.path.realpath)
        direct: dict[str, list[str]] = defaultdict(list)

        def importers_of(module: str) -> list[str]:
            name = _module_name(module)
            # `from . import x` reaches a package without naming it.
            for last_name in (name, "") if module.endswith("__init__.py") else (name,):
                for path, spelling in by_last_name.pop(last_name, ()):
                    if found := self._module(roots_of(path), spelling, path):
                        direct[real(found)].append(path)
            return direct[real(module)]

        return _reachable(modules, importers_of).difference(modules)

    def _module(self, roots: Roots, spelling: str, importer: str) -> str:
        from leaklint.library.vocabulary import is_library

        if is_library(spelling.partition(".")[0]):
            return ""
        name = spelling.lstrip(".")
        found = self.find(roots, name, importer, len(spelling) - len(name))
        return found if found.endswith(".py") else ""


def _module_name(path: str) -> str:
    file = Path(path)
    return file.parent.name if file.name == "__init__.py" else file.stem


def _reachable(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    seen = set(starts)
    waiting = list(seen)
    while waiting:
        for neighbour in neighbours(waiting.pop()):
            if neighbour not in seen:
                seen.add(neighbour)
                waiting.append(neighbour)
    return seen
