"""A temporary copy of a commit, with every file that a check may read."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from leaklint.checking.discovery import SUFFIXES
from leaklint.checking.since.trees import Blob, contents
from leaklint.core.settings import SETTINGS_FILES
from leaklint.source.resources import RESOURCE_SUFFIXES

_OTHER_NAMES = frozenset({*SETTINGS_FILES, "setup.cfg", "pyvenv.cfg"})


def is_source(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


class Snapshot:
    """Within `folder` it repeats the work tree's whole path, so settings above that still apply."""

    def __init__(self, folder: Path, work_tree: Path) -> None:
        self._top = folder / "copy"
        self._work_tree = work_tree
        self.root = self.copy_of(work_tree)

    def copy_of(self, path: Path) -> Path:
        return self._top / path.relative_to(path.anchor)

    def original_of(self, path: Path) -> Path:
        is_copy = path.is_relative_to(self._top)
        return self._work_tree.anchor / path.relative_to(self._top) if is_copy else path

    def redirected(self, path: Path) -> Path:
        """Where a path that a link or a setting gives should lead: to a copy, or else outside."""
        path = self.original_of(Path(os.path.normpath(path)))
        return self.copy_of(path) if path.is_relative_to(self._work_tree) else path

    def fill(self, files: dict[str, Blob], named: Collection[str], kept: dict[Path, bytes]) -> None:
        """Write the commit's sources and settings, its `named` files, and today's `kept` files."""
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
        for name, data in contents(files, wanted):
            (self.root / name).write_bytes(data)
        for path, data in kept.items():
            self.copy_of(path).write_bytes(data)
        # Links come last, so that nothing is written through one.
        for link, target in links.items():
            with suppress(OSError, ValueError):  # Git cannot make such a link here either.
                link.symlink_to(target)


def _is_read(name: str) -> bool:
    is_resource = name.lower().endswith(RESOURCE_SUFFIXES)
    return is_source(name) or is_resource or name.rpartition("/")[2] in _OTHER_NAMES
