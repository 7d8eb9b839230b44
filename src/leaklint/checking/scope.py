"""The files that a run was asked about, and the other files that can show their leaks."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from leaklint.checking.discovery import Candidate, Discovery
from leaklint.checking.options import Options, SettingsLookup
from leaklint.checking.projects import project_root
from leaklint.checking.sources import Sources, absolute
from leaklint.core.findings import Finding
from leaklint.core.settings import Settings
from leaklint.source.resources import RESOURCE_SUFFIXES

# Outside a project the surroundings may be a whole disk, so only this many entries are looked at.
_NEIGHBOURHOOD = 3000


class FileScope:
    def __init__(self, paths: Iterable[Path], options: Options, sources: Sources) -> None:
        self.settings = SettingsLookup(options)
        self._discovery = Discovery(options, self.settings)
        self._settings_in = cache(lambda folder: self.settings.for_folder(Path(folder or os.sep)))
        self._real_folder = cache(os.path.realpath)
        self.real = cache(self._real)
        self._folders: list[Path] = []
        self._named: dict[str, Path] = {}
        # The named files that are not code, by their real paths. Their readers are checked.
        self.resources: dict[str, Path] = {}
        for given in paths:
            path = absolute(given)
            if not sources.is_unsaved(path):
                os.lstat(given)  # Raises for a missing path, under the name that was given.
            if not (options.force_exclude and self._discovery.excludes(path)):
                self._add(path)
        self.files = sorted(self._named.values(), key=str)

    def holds(self, path: str) -> bool:
        return self.real(path) in self._named

    def settings_of(self, path: str) -> Settings:
        return self._settings_in(path.rpartition(os.sep)[0])

    def is_wanted(self, path: str) -> bool:
        """Whether one of `project_files` was named, or would be checked with the whole project."""
        return self.holds(path) or self.surroundings[path].wanted

    @cached_property
    def project_files(self) -> list[str]:
        return sorted({*map(str, self.files), *self.surroundings})

    def _add(self, path: Path) -> None:
        files = [path]
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises if access is denied)
            self._folders.append(path)
            files = [candidate.path for candidate in self._discovery.walk(path) if candidate.wanted]
        elif path.name.lower().endswith(RESOURCE_SUFFIXES):
            self.resources[self.real(str(path))] = path
            return
        for file in files:
            real = self.real(str(file))
            if real not in self._named or real == str(file):
                self._named[real] = file

    def _real(self, path: str) -> str:
        """Like `realpath`, without resolving the same folders for every file."""
        folder, name = os.path.split(path)
        if os.path.islink(path):  # noqa: PTH114
            return os.path.realpath(path)
        return os.path.join(self._real_folder(folder), name)  # noqa: PTH118

    @cached_property
    def surroundings(self) -> dict[str, Candidate]:
        """The files of the named files' projects, unless those were named whole."""
        folders = {file.parent for file in (*self.files, *self.resources.values())}
        tops = {top for folder in folders for top in _tops(folder)}
        return {
            str(candidate.path): candidate
            for top, limit in sorted(tops)
            if not any(top.is_relative_to(folder) for folder in self._folders)
            for candidate in self._discovery.walk(top, limit or None)
        }


def touching(findings: Iterable[Finding], is_named: Callable[[str], bool]) -> Iterator[Finding]:
    """The findings whose place or trace is in a named file, less any fix that edits another."""
    for finding in findings:
        if is_named(finding.path) or any(is_named(step.span.path) for step in finding.trace):
            edits = finding.fix.edits if finding.fix else ()
            strays = any(not is_named(edit.span.path) for edit in edits)
            yield replace(finding, fix=None) if strays else finding


def _tops(folder: Path) -> list[tuple[Path, int]]:
    """Where to look for the files that depend on a folder's, and at how many entries (0: all)."""
    if root := project_root(folder):
        return [(root, 0)]
    while folder.name and (folder.name == "src" or os.path.lexists(folder / "__init__.py")):
        folder = folder.parent
    cwd = Path.cwd()
    return [(top, _NEIGHBOURHOOD) for top in {folder, cwd} if folder.is_relative_to(top)]
