"""Which files a path stands for."""

import os
import re
from collections import deque
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.gitignores import GitignoreLookup, Gitignores
from leaklint.checking.options import Options, SettingsLookup
from leaklint.checking.projects import project_root
from leaklint.core.patterns import Patterns, user_patterns
from leaklint.source.resources import RESOURCE_SUFFIXES

SUFFIXES = (".py", ".ipynb", ".qmd")
_READ_SUFFIXES = (*SUFFIXES, ".pyw", *RESOURCE_SUFFIXES)
# Emacs locks and macOS resource forks take the name of the file that they belong to.
_SIDECAR_PREFIXES = (".#", "._")
_PYTHON_SHEBANG = re.compile(rb"#!.*(?:[/ ](?:i?python|pypy)[\d.]*t?(?:\s|$)|\buv run\b)")
_LONGEST_SHEBANG = 512
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_SKIPPED_FOLDERS = frozenset(
    {
        *(".git", ".hg", ".svn", "__pycache__", "node_modules"),
        *(".venv", "venv", "site-packages", "__pypackages__", ".eggs"),
        *(".tox", ".nox", ".pixi", ".direnv"),
        *(".ipynb_checkpoints", ".virtual_documents", ".quarto"),
        *(".leaklint_cache", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    }
)


class _Filters(NamedTuple):
    excludes: tuple[Patterns, ...]
    gitignores: Gitignores

    def drop(self, path: str, *, folder: bool = False) -> bool:
        excluded = any(patterns.last_match(path, folder=folder) for patterns in self.excludes)
        return excluded or self.gitignores.drop(path, folder=folder)


class Candidate(NamedTuple):
    """A file met on a walk. Matching patterns is costly, so it is left until it matters."""

    path: Path
    filters: _Filters

    @property
    def wanted(self) -> bool:
        return not self.filters.drop(str(self.path))


class Discovery:
    def __init__(self, options: Options, settings: SettingsLookup) -> None:
        self._exclude = options.exclude
        self._settings = settings
        self._gitignores = GitignoreLookup()

    def walk(self, top: Path, limit: int | None = None) -> Iterator[Candidate]:
        """The source files under `top`, nearest first, from at most `limit` directory entries.

        `top` itself was asked for, so no pattern drops it. Links to folders are not followed.
        A folder that cannot be listed is yielded like a file, to be reported as unreadable.
        """
        asked = self._option_excludes(top).sparing(top)
        queue = deque([(top, self._gitignores.above(top))])
        sparing = cache(lambda patterns: patterns.sparing(top))
        seen = 0
        while queue and (limit is None or seen < limit):
            folder, gitignores = queue.popleft()
            try:
                entries = _entries(folder, None if limit is None else limit - seen)
            except OSError:
                yield Candidate(folder, _Filters((), Gitignores()))
                continue
            seen += len(entries)
            if folder != top and not _ENVIRONMENT_MARKS.isdisjoint(entries):
                continue
            gitignores = self._gitignores.within(folder, entries, gitignores)
            configured = self._settings.for_folder(folder).exclude
            excludes = (asked, sparing(configured)) if configured else (asked,)
            filters = _Filters(excludes, gitignores)
            for name, entry in sorted(entries.items()):
                if entry.is_dir(follow_symlinks=False):
                    if name not in _SKIPPED_FOLDERS and not filters.drop(entry.path, folder=True):
                        queue.append((folder / name, gitignores.below(entry.path)))
                elif _is_source(entry):
                    yield Candidate(folder / name, filters)

    def excludes(self, path: Path) -> bool:
        """Whether a walk would leave out this named path, `.gitignore` apart."""
        top = project_root(path.parent) or Path.cwd()
        folders = [folder for folder in path.parents if top in folder.parents]
        if any(folder.name in _SKIPPED_FOLDERS or _is_environment(folder) for folder in folders):
            return True
        excludes = (self._option_excludes(path.parent), self._settings.for_file(path).exclude)
        return any(each.verdict(path, folder=path.is_dir()) for each in excludes if each)

    def _option_excludes(self, top: Path) -> Patterns:
        cwd = Path.cwd()
        return user_patterns(cwd if top.is_relative_to(cwd) else top, self._exclude)


def may_hold_python(path: Path) -> bool:
    """Whether a named path is a folder, has an extension that we read, or has a Python shebang."""
    if path.name.lower().endswith(_READ_SUFFIXES) or not os.path.isfile(path):  # noqa: PTH113
        return True
    try:
        with path.open("rb") as file:
            return bool(_PYTHON_SHEBANG.match(file.readline(_LONGEST_SHEBANG)))
    except OSError:
        return True  # The check reports it as unreadable.


def _entries(folder: Path, limit: int | None) -> dict[str, "os.DirEntry[str]"]:
    with os.scandir(folder) as listing:
        return {entry.name: entry for entry in islice(listing, limit)}


def _is_source(entry: "os.DirEntry[str]") -> bool:
    if not entry.name.lower().endswith(SUFFIXES) or entry.name.startswith(_SIDECAR_PREFIXES):
        return False
    if entry.is_symlink():
        # A broken or looping link is kept, to be reported as unreadable.
        return os.path.isfile(entry) or not os.path.exists(entry)  # noqa: PTH110, PTH113
    return entry.is_file()


def _is_environment(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in _ENVIRONMENT_MARKS)
