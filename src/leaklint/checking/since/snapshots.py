"""A temporary copy of a commit, with the name of every file that a check may read.

To write thousands of files takes longer than to check a few. So configuration files, and sources
that have not changed, are blanks: hard links to one empty file, whose bytes are found on demand.
"""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from leaklint.checking.discovery import SUFFIXES
from leaklint.checking.since.trees import Blob, contents, require
from leaklint.checking.sources import Sources
from leaklint.checking.survey import Survey
from leaklint.core.settings import SETTINGS_FILES
from leaklint.source.documents import Document, document_from_bytes
from leaklint.source.resources import RESOURCE_SUFFIXES

_OTHER_NAMES = frozenset({*SETTINGS_FILES, "setup.cfg", "pyvenv.cfg"})


def is_source(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


class Snapshot(Sources):
    """Within `folder` it repeats the work tree's whole path, so settings above that still apply."""

    def __init__(self, folder: Path, work_tree: Path, files: dict[str, Blob]) -> None:
        super().__init__()
        self._top = folder / "copy"
        self._work_tree = work_tree
        self._files = files
        self.root = self.copy_of(work_tree)
        self._blank = folder / "blank"
        # The name in the commit of each blank.
        self._blanks: dict[str, str] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Snapshot, (self._top.parent, self._work_tree, self._files), {"_blanks": self._blanks}

    def stored_at(self, path: str) -> str:
        return _within(self._work_tree, self._blanks[path]) if path in self._blanks else path

    def read(self, path: Path) -> Document:
        name = self._blanks.get(str(path)) or self._blank_behind(path)
        if name is None:
            return super().read(path)
        data = self._files[name].read_from(_within(self._work_tree, name))
        if data is None:
            [(_, data)] = contents(self._files, [name])
        return document_from_bytes(data, path)

    def _blank_behind(self, path: Path) -> str | None:
        """A path may lead through a link to a folder, or the file system may ignore its case."""
        with suppress(OSError, ValueError):
            if path.samefile(self._blank):
                real = os.path.realpath(path)
                alike = (name for at, name in self._blanks.items() if _folded(at) == _folded(real))
                return self._blanks.get(real) or next(alike)
        return None

    def copy_of(self, path: Path) -> Path:
        return self._top / path.relative_to(path.anchor)

    def original_of(self, path: Path) -> Path:
        is_copy = path.is_relative_to(self._top)
        return self._work_tree.anchor / path.relative_to(self._top) if is_copy else path

    def redirected(self, path: Path) -> Path:
        """Where a path that a link or a setting gives should lead: to a copy, or else outside."""
        path = self.original_of(Path(os.path.normpath(path)))
        return self.copy_of(path) if path.is_relative_to(self._work_tree) else path

    def fill(self, named: Collection[str], kept: dict[Path, bytes], today: Survey) -> None:
        """Write the commit's sources and settings, its `named` files, and today's `kept` files."""
        files = self._files
        links = {
            self.root / name: self.redirected((self.root / name).parent / os.fsdecode(target))
            for name, target in contents(files, (name for name in files if files[name].is_link))
        }
        targets = {
            target.relative_to(self.root).as_posix()
            for link, target in links.items()
            if target.is_relative_to(self.root)
            and (_is_read(link.name) or link.relative_to(self.root).as_posix() in named)
        }
        wanted = [
            name
            for name, blob in files.items()
            if not blob.is_link and (_is_read(name) or name in named or name in targets)
        ]
        roots = {self._work_tree, *(blob.commit.root for blob in files.values())}
        marks = (self.copy_of(root) / ".git" for root in roots)
        folders = (self.root / each for each in {name.rpartition("/")[0] for name in wanted})
        for folder in {
            *marks,
            *folders,
            *(each.parent for each in (*links, *map(self.copy_of, kept))),
        }:
            folder.mkdir(parents=True, exist_ok=True)
        # This ends the search for settings before it reaches the shared temporary folder.
        (self._top.parent / SETTINGS_FILES[0]).touch()
        self._blank.touch()
        # These may be opened directly, even through several links.
        opened = {*_OTHER_NAMES, *(target.name for target in links.values())}
        written = [
            name
            for name in wanted
            if name in named or _last(name) in opened or not self._made_blank(name, today)
        ]
        require(files, (name for name in self._blanks.values() if not is_source(name)))
        for name, data in contents(files, written):
            (self.root / name).write_bytes(data)
        for path, data in kept.items():
            self.copy_of(path).write_bytes(data)
        # Links come last, so that nothing is written through one.
        for link, target in links.items():
            with suppress(OSError, ValueError):  # Git cannot make such a link here either.
                link.symlink_to(target)

    def _made_blank(self, name: str, today: Survey) -> bool:
        path = _within(self.root, name)
        if is_source(name):
            twin, blob = _within(self._work_tree, name), self._files[name]
            facts = today.shared(twin, blob.id, lambda: blob.read_from(twin) is not None)
            if facts is None:
                return False
            self.surveyed[path] = facts
        try:
            os.link(self._blank, path)
        except OSError:  # The file system has no hard links, or no more for one file.
            return False
        self._blanks[path] = name
        return True


def _is_read(name: str) -> bool:
    is_resource = name.lower().endswith(RESOURCE_SUFFIXES)
    return is_source(name) or is_resource or _last(name) in _OTHER_NAMES


def _last(name: str) -> str:
    return name.rpartition("/")[2]


def _within(folder: Path, name: str) -> str:
    """As a string, since thousands of `Path` objects take noticeable time."""
    return f"{folder}{os.sep}{name.replace('/', os.sep)}"


def _folded(path: str) -> str:
    return normalize("NFD", path).casefold()
