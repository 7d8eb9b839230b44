"""The files as a run sees them: the disk, under text that is not saved there."""

import os
import re
from collections.abc import Hashable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from leaklint.index.call_graph import CallGraph
from leaklint.source.documents import Document, document_from_bytes, read_document

_NOTEBOOK_START = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:cells|metadata|nbformat\w*|worksheets)"'
)


class Sources:
    def __init__(self, unsaved: Mapping[Path, bytes] | None = None) -> None:
        self.unsaved = {real_path(path): data for path, data in (unsaved or {}).items()}
        # A run's call graphs, by their settings. A forked worker inherits them.
        self.call_graphs: dict[Hashable, CallGraph] = {}
        # What a run's survey knows of each file, from the start.
        self.surveyed: dict[str, dict[str, Any]] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Sources, (self.unsaved,)

    def is_unsaved(self, path: Path | str) -> bool:
        return bool(self.unsaved) and real_path(path) in self.unsaved

    def stored_at(self, path: str) -> str:
        """Where the bytes of a saved source file lie."""
        return path

    def read(self, path: Path) -> Document:
        if self.is_unsaved(path):
            return document_from_bytes(self.unsaved[real_path(path)], path)
        return read_document(path)


def name_for(data: bytes, stem: str) -> Path:
    """A name for text that has none. As a script, a notebook would pass for one harmless dict."""
    is_notebook = _NOTEBOOK_START.match(data)
    return Path(f"{stem}.ipynb" if is_notebook else stem)


def absolute(path: Path) -> Path:
    """Links stay as the user wrote them, unless `..` could lead back through one."""
    if ".." not in path.parts:
        return path.absolute()
    return real_path(path) if path.name == ".." else real_path(path.parent) / path.name


def real_path(path: Path | str) -> Path:
    """The one name of a file that links may give several."""
    return Path(os.path.realpath(path))


def digest_of(document: Document) -> str:
    # An unreadable file has no bytes, and must not pass for an empty one.
    return sha256(document.data or repr(document.problems).encode()).hexdigest()[:32]


def shown_path(path: Path | str) -> str:
    """Relative to the working folder, if it lies there."""
    file, cwd = Path(path), Path.cwd()
    return (file.relative_to(cwd) if file.is_relative_to(cwd) else file).as_posix()
