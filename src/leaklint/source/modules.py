"""Finds the user's own modules, the nearest first, without importing anything."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple

from leaklint.source.documents import Document, read_document
from leaklint.source.imports import folders_added_to_path

_ROOT_MARKERS = (".git", "pyproject.toml")
_INSTALLED = frozenset({"site-packages", "dist-packages"})
_SHARED_FOLDERS = frozenset({"tmp", "temp", "downloads", "desktop", "documents"})
# Outside any marked project, how many folders above the importer's package may still be its own.
_UNMARKED_REACH = 2


class Producer(NamedTuple):
    """A program that may save a file which another one loads."""

    path: str
    # The project's folder, from which scripts are often run.
    root: str
    # Both programs import one of the project's modules, so they belong together.
    shares_a_module: bool


# By the name of the file, without its folder.
Producers = Mapping[str, Sequence[Producer]]


class ModuleFinder:
    """It keeps an analysis's inputs: what it `loaded`, `found` and found `missing`.

    `used` holds each file's definitions that were parsed, and `producers` gives the earlier stages.
    """

    def __init__(
        self, roots: Sequence[Path] = (), read: Callable[[Path], Document] = read_document
    ) -> None:
        self.loaded: dict[Path, Document] = {}
        self.found: dict[tuple[str, Path, int], Path | None] = {}
        self.missing: set[Path] = set()
        self.used: dict[Path, set[str]] = defaultdict(set)
        self.producers: Callable[[], Producers] = dict
        # The index's answer for a function and its arguments' classes, each by file and name.
        self.may_study: Callable[[tuple[tuple[str, str], ...], bool], bool] = lambda *_: True
        self.roots = tuple(_absolute(root) for root in roots)
        self._read = read
        self._exists: dict[tuple[Path, str], bool] = {}
        self._resolve = cache(self._resolve_afresh)
        self.path_edits: Callable[[Path], Sequence[str]] = cache(self._path_edits)
        self._search_paths: dict[Path, list[Path]] = {}
        # A path that is met again as the same object is not hashed and compared part by part.
        self._path = cache(Path)
        self._absolute = cache(_absolute)
        self._folder_of = cache(lambda file: self._path(str(file.parent)))

    def find(self, name: str, importer: Path, level: int = 0) -> Path | None:
        """A `.py` file, a package's `__init__.py`, or a namespace package's folder.

        As in Python, a namespace package should yield to an installed library of the same name.
        """
        key = (name, importer, level)
        if key not in self.found:
            parts = tuple(name.split(".")) if name else ()
            self.found[key] = self._find(parts, self._absolute(importer), level)
        return self.found[key]

    def find_spelled(self, module: str, importer: str) -> str:
        """As `find`, for a name with its dots."""
        name = module.lstrip(".")
        return spelled(self.find(name, self._path(importer), len(module) - len(name)))

    def load(self, path: Path) -> Document:
        if path not in self.loaded:
            self.loaded[path] = self._read(path).shared()
        return self.loaded[path]

    def listing(self, folder: Path) -> tuple[str, ...]:
        """The names in a folder, which is then an input like any file."""
        data = self.load(folder).data
        return tuple(os.fsdecode(data).split("/")) if data and os.path.isdir(folder) else ()  # noqa: PTH112

    def _find(self, parts: tuple[str, ...], importer: Path, level: int) -> Path | None:
        if not all(map(str.isidentifier, parts)) or level >= len(importer.parts):
            return None
        if level:
            return self._resolve(self._path(str(importer.parents[level - 1])), parts)
        if not parts:
            return None
        folder, namespace = self._folder_of(importer), None
        if parts[0] not in sys.stdlib_module_names:
            bases = self._search_path(folder)
        else:
            # Within a package, `import types` means the library's even beside a `types.py`.
            bases = [] if self._has(folder, "__init__.py") else [folder]
        for base in bases:
            top = self._resolve(base, parts[:1])
            if top is None or (top.name != "__init__.py" and top == importer):
                continue
            found = self._resolve(base, parts)
            # In `models/`, `models.resnet` is not inside the `models.py` that lies beside it.
            if top.name == "__init__.py" or (found and found.suffix == ".py"):
                return found
            namespace = namespace or found
        if parts[0] in sys.stdlib_module_names:
            return None
        added = (self._resolve(base, parts) for base in self._added_folders(importer))
        far = (self._resolve(base, parts) for base in self._far_roots(folder, parts[0]))
        modules = (each for each in far if each and each.suffix == ".py")
        return next(filter(None, chain(added, modules)), namespace)

    def _far_roots(self, folder: Path, package: str) -> Iterator[Path]:
        """In an unmarked project, a `setup.py` or the importer's own package shows the root."""
        if not any(self._has(self.project_folders(folder)[-1], each) for each in _ROOT_MARKERS):
            for above in takewhile(lambda each: not _is_shared(each), _up_to_home(folder)):
                if above.name == package:
                    yield above.parent
                elif self._has(above, "setup.py"):
                    yield above

    def _added_folders(self, importer: Path) -> Iterator[Path]:
        """An edit of `sys.path` may start from the file's folder, or any above in the project."""
        for written in self.path_edits(importer):
            around = self.project_folders(importer.parent)
            for folder in (Path(os.path.normpath(start / written)) for start in around):
                if folder.is_relative_to(around[-1]):
                    yield folder

    def _path_edits(self, importer: Path) -> Sequence[str]:
        return folders_added_to_path(self.load(importer).code) if os.path.lexists(importer) else ()

    def _resolve_afresh(self, folder: Path, parts: tuple[str, ...]) -> Path | None:
        if not parts:
            return folder / "__init__.py" if self._has(folder, "__init__.py") else folder
        for part in parts[:-1]:
            if not self._has(folder, part):
                return None
            folder /= part
        name = parts[-1]
        has_folder = self._has(folder, name)
        if has_folder and self._has(folder / name, "__init__.py"):
            return folder / name / "__init__.py"
        if self._has(folder, f"{name}.py"):
            return folder / f"{name}.py"
        return folder / name if has_folder and _holds_python(folder / name) else None

    def _search_path(self, folder: Path) -> list[Path]:
        if folder not in self._search_paths:
            bases = []
            for base in self.project_folders(folder):
                bases += [base, base / "src"] if self._has(base, "src") else [base]
            distinct = dict.fromkeys(map(str, (*bases, *self.roots)))
            self._search_paths[folder] = list(map(self._path, distinct))
        return self._search_paths[folder]

    def project_folders(self, folder: Path) -> list[Path]:
        """The folder and its ancestors, as far as they belong to the same project."""
        folders = []
        for candidate in _up_to_home(folder):
            folders.append(candidate)
            if any(self._has(candidate, marker) for marker in _ROOT_MARKERS):
                return folders
        packages = 0
        while packages < len(folders) and self._has(folders[packages], "__init__.py"):
            packages += 1
        own = folders[: packages + 1]
        for candidate in folders[packages + 1 : packages + 1 + _UNMARKED_REACH]:
            if _is_shared(own[-1]) or _is_shared(candidate):
                break
            own.append(candidate)
        return own

    def _has(self, folder: Path, name: str) -> bool:
        if (folder, name) not in self._exists:
            path = folder / name
            # Unlike Path.exists, this is False for every error, such as a name that is too long.
            self._exists[folder, name] = os.path.exists(path)  # noqa: PTH110
            if not self._exists[folder, name]:
                self.missing.add(path)
        return self._exists[folder, name]


def spelled(module: Path | None) -> str:
    """A namespace package's folder ends in a slash, and no module is an empty string."""
    return "" if module is None else str(module) if module.suffix == ".py" else f"{module}/"


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute())) if ".." in path.parts else path.absolute()


def _up_to_home(folder: Path) -> Iterator[Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises if there is none)
    yield folder
    for parent in folder.parents if folder != home else ():
        if parent == home or parent.name in _INSTALLED or not parent.name:
            return
        yield parent


def _is_shared(folder: Path) -> bool:
    """Whether unrelated things collect in a folder: `/data`, say, or `Downloads`."""
    return len(folder.parts) <= 2 or folder.name.lower() in _SHARED_FOLDERS


def _holds_python(folder: Path) -> bool:
    """Tell a namespace package from a folder of data that is named like a library."""
    for visited, (_, _, files) in enumerate(os.walk(folder)):
        if any(name.endswith(".py") for name in files):
            return True
        if visited >= 20:
            break
    return False
