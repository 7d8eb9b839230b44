"""Which of the user's files import which. Each question reads only the files that it needs."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from leaklint.checking.scope import FileScope
from leaklint.checking.survey import Survey
from leaklint.index.outlines import is_library_module
from leaklint.source.modules import ModuleFinder

Roots = tuple[Path, ...]


class ImportGraph:
    def __init__(self, scope: FileScope, survey: Survey) -> None:
        self._scope = scope
        self._survey = survey
        self._finder = cache(self._make_finder)
        self._found: dict[tuple[Roots, str, str, bool], str] = {}
        self._direct_importers: dict[str, list[str]] = defaultdict(list)
        self.imports = cache(self._imports)

    def find(self, roots: Roots, module: str, importer: str) -> str:
        """Where an import leads, or an empty string."""
        folder, _, file = importer.rpartition(os.sep)
        # Neighbours share an answer, unless one edits `sys.path` or must pass over itself.
        asker = importer if self._survey.path_edits(importer) else folder
        key = (roots, asker, module, file == module.partition(".")[0] + ".py")
        if key not in self._found:
            self._found[key] = self._finder(roots).find_spelled(module, importer)
        return self._found[key]

    def _make_finder(self, roots: Roots) -> ModuleFinder:
        finder = ModuleFinder(roots)
        finder.path_edits = lambda importer: self._survey.path_edits(str(importer))
        return finder

    def importers(self, modules: Collection[str]) -> set[str]:
        """The files that import any of `modules`, directly or through others."""
        modules = {path for path in modules if _is_importable(path)}
        if not modules or not self._may_be_imported(modules):
            return set()
        found = set(reachable(modules, self._importers_of)) - modules
        return set(filter(self._scope.is_wanted, found))

    def is_imported(self, path: str) -> bool:
        return bool(self.importers([path]))

    def _imports(self, path: str) -> set[str]:
        return {self._module(spelling, path) for spelling in self._survey.imports(path)} - {""}

    def _module(self, spelling: str, importer: str) -> str:
        if is_library_module(spelling):
            return ""
        found = self.find(self._scope.settings_of(importer).src, spelling, importer)
        return found if found.endswith(".py") else ""

    def _may_be_imported(self, modules: set[str]) -> bool:
        if "_by_last_name" in vars(self) or any(each.endswith("__init__.py") for each in modules):
            return True
        words = tuple({_module_name(module) for module in modules})
        others = (path for path in self._scope.project_files if path not in modules)
        return any(self._survey.may_import(path, words) for path in others)

    @cached_property
    def _by_last_name(self) -> dict[str, list[tuple[str, str]]]:
        """Looking a module up is costly, so only the imports that end in its name are tried."""
        found: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path in self._scope.project_files:
            for spelling in self._survey.imports(path):
                found[spelling.rpartition(".")[2]].append((path, spelling))
        return found

    def _importers_of(self, module: str) -> list[str]:
        name = _module_name(module)
        # `from . import x` reaches a package without naming it.
        for last_name in (name, "") if module.endswith("__init__.py") else (name,):
            for path, spelling in self._by_last_name.pop(last_name, ()):
                if found := self._module(spelling, path):
                    self._direct_importers[self._scope.real(found)].append(path)
        return self._direct_importers[self._scope.real(module)]


def _is_importable(path: str) -> bool:
    name = path.rpartition(os.sep)[2]
    return name.endswith(".py") and name[:-3].isidentifier() and os.path.lexists(path)


def _module_name(path: str) -> str:
    file = Path(path)
    return file.parent.name if file.name == "__init__.py" else file.stem


def reachable(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> Iterator[str]:
    seen = set(starts)
    waiting = sorted(seen)
    yield from waiting
    while waiting:
        for neighbour in neighbours(waiting.pop()):
            if neighbour not in seen:
                seen.add(neighbour)
                waiting.append(neighbour)
                yield neighbour
