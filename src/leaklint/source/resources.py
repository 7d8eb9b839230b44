"""Finds the files other than code that a program reads: configuration and SQL.

Each path that is tried goes through the finder, so the cache and the editor know what an analysis
rests on, even where that is a file's absence.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from leaklint.source.modules import ModuleFinder

CONFIGURATION_SUFFIXES = (".yaml", ".yml", ".toml", ".json")
RESOURCE_SUFFIXES = (*CONFIGURATION_SUFFIXES, ".sql")
MAX_RESOURCE_BYTES = 100_000
# A file of this size holds data. It is not even opened, and so is no input of the cache.
_DATA_SET_BYTES = 10_000_000
MAX_MATCHES = 16


class Resource(NamedTuple):
    path: Path
    text: str


class Resources:
    def __init__(self, finder: ModuleFinder, program: Path) -> None:
        self._finder = finder
        self.program = program.absolute()

    def read(self, written: str, reader: Path) -> Resource | None:
        """The nearest file that a path, written in the code of `reader`, may mean."""
        return next(filter(None, map(self._read, self._places(written, reader))), None)

    def matching(self, pattern: str, reader: Path) -> list[Resource]:
        """The files of the nearest folder that match the last part of `pattern`."""
        folder, _, name = pattern.rpartition("/")
        for place in self._places(folder, reader):
            names = [each for each in self._finder.listing(place) if fnmatchcase(each, name)]
            wanted = [place / each for each in names if each.endswith(RESOURCE_SUFFIXES)]
            if wanted:
                return list(filter(None, map(self._read, wanted[:MAX_MATCHES])))
        return []

    def as_written(self, path: Path) -> str:
        """Relative to the program, so that no finding depends on where the project lies."""
        try:
            return Path(os.path.relpath(path, self.program.parent)).as_posix()
        except ValueError:  # It is on another drive.
            return path.name

    def names_in(self, folder: str, reader: Path) -> tuple[str, ...]:
        return next(filter(None, map(self._finder.listing, self._places(folder, reader))), ())

    def _places(self, written: str, reader: Path) -> Iterator[Path]:
        """A program may be started in its own folder or in any above it in the project."""
        if not written.isprintable():
            return
        folders = self._finder.project_folders(self.program.parent)
        # Neither `..` nor a link may lead out of the project.
        root = os.path.realpath(folders[-1])
        for folder in dict.fromkeys((*folders, reader.absolute().parent)):
            path = Path(os.path.normpath(folder / written.replace("\\", "/")))
            if Path(os.path.realpath(path)).is_relative_to(root):
                yield path

    def _read(self, path: Path) -> Resource | None:
        if not path.name.lower().endswith(RESOURCE_SUFFIXES):
            return None
        with suppress(OSError):
            if path.stat().st_size > _DATA_SET_BYTES:
                return None
        data = self._finder.load(path).data
        if not 0 < len(data) <= MAX_RESOURCE_BYTES:
            return None
        return Resource(path, data.decode("utf-8-sig", errors="replace"))
