"""What Git ignores: by its own word in a repository, and by the `.gitignore` files elsewhere."""

import os
import re
from collections.abc import Container
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.projects import project_root
from leaklint.core.patterns import Patterns

_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
_COMPRESSED_INDEX = b"DIRC\0\0\0\4"


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._prefix = os.path.join(root, "")  # noqa: PTH118

    def name(self, path: str, *, folder: bool) -> bytes:
        """The path as Git writes it."""
        return os.fsencode(path.removeprefix(self._prefix).replace(os.sep, "/") + "/" * folder)

    @cached_property
    def ignored(self) -> frozenset[bytes] | None:
        """The untracked files and whole folders that Git ignores. None if Git does not answer."""
        from leaklint.checking.git import git

        try:
            listing = git(self.root, *_LIST_IGNORED, ceiling=self.root.parent)
        except OSError:
            return None
        return None if listing.returncode else frozenset(listing.stdout.split(b"\0"))

    def may_track(self, path: str, *, folder: bool) -> bool:
        """Whether the index may name this path or one below it. It needs no Git to tell."""
        name = re.escape(self.name(path, folder=False))
        entry = re.compile(name + (rb"(?:/[^\0]*)?" if folder else b"") + rb"(?=\0)")
        # The byte before a whole name is the low byte of its length, or zero after extended flags.
        return any(
            index.startswith(_COMPRESSED_INDEX)
            or any(index[at.start() - 1] in (len(at[0]) % 256, 0) for at in entry.finditer(index))
            for index in self._indexes
        )

    @cached_property
    def _indexes(self) -> list[bytes]:
        store = self.root / ".git"
        with suppress(OSError, ValueError):
            if store.is_file():  # A worktree or a submodule keeps its index elsewhere.
                link = os.fsdecode(store.read_bytes())
                store = self.root / link.removeprefix("gitdir:").strip()
            return [file.read_bytes() for file in (store / "index", *store.glob("sharedindex.*"))]
        return []


class Gitignores(NamedTuple):
    """What is ignored among the entries of one folder."""

    repository: Repository | None = None
    # Innermost first: the nearest file that has a say decides. None leaves the decision to Git.
    files: tuple[Patterns, ...] | None = ()
    # An ignored folder is entered only for the sake of its tracked files.
    only_tracked: bool = False

    def drop(self, path: str, *, folder: bool = False) -> bool:
        repository = self.repository
        if self.files is None and repository:
            return repository.name(path, folder=folder) in (repository.ignored or ())
        return self._match(path, folder=folder) and not (
            repository and repository.may_track(path, folder=folder)
        )

    def _match(self, path: str, *, folder: bool) -> bool:
        matches = (patterns.last_match(path, folder=folder) for patterns in self.files or ())
        return self.only_tracked or next((match for match in matches if match is not None), False)

    def below(self, folder: str) -> "Gitignores":
        """These rules, for a subfolder that they do not drop."""
        if self.repository and self.files and self._match(folder, folder=True):
            return self._replace(only_tracked=True)
        return self


class GitignoreLookup:
    """Each folder's rules, with Git asked once for each repository."""

    def __init__(self) -> None:
        self._repositories: dict[Path, Repository] = {}

    def above(self, top: Path) -> Gitignores:
        """The rules that reach a named folder from above, less those that would drop all of it."""
        root = project_root(top)
        if root is None or root == top:
            return Gitignores()
        folders = [folder for folder in top.parents if folder.is_relative_to(root)]
        files = (*(_read(folder, ".gitignore") for folder in folders), _private_excludes(root))
        sparing = tuple(patterns.sparing(top) for patterns in files)
        repository = self._repository(root) if os.path.lexists(root / ".git") else None
        if repository and sparing == files and repository.ignored is not None:
            return Gitignores(repository, None)
        return Gitignores(repository, sparing)

    def within(self, folder: Path, names: Container[str], outer: Gitignores) -> Gitignores:
        """The rules for a folder with these entries. A nested repository has only its own."""
        if ".git" in names:
            repository = self._repository(folder)
            files = (_private_excludes(folder),) if repository.ignored is None else None
            outer = Gitignores(repository, files)
        if ".gitignore" in names and outer.files is not None:
            return outer._replace(files=(_read(folder, ".gitignore"), *outer.files))
        return outer

    def _repository(self, root: Path) -> Repository:
        return self._repositories.setdefault(root, Repository(root))


def _private_excludes(root: Path) -> Patterns:
    return _read(root, ".git/info/exclude")


def _read(base: Path, name: str) -> Patterns:
    try:
        text = (base / name).read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError:
        return Patterns(base)
    return Patterns(base, tuple(line for line in text.split("\n") if line[:1] not in "#"))
