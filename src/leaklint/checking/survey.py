"""Cheap facts about files, learned without parsing and remembered while a file is untouched."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from time import time_ns
from typing import Any, TypeVar

from leaklint.checking.cache import Cache
from leaklint.checking.sources import Sources, digest_of
from leaklint.core.hints import Hints
from leaklint.source.documents import Document
from leaklint.source.imports import imported_names
from leaklint.source.notebooks import read_cells
from leaklint.source.problems import UnreadableError

_Fact = TypeVar("_Fact")
_SECOND = 10**9
_LONGEST_GLANCE = 1 << 20


class Survey:
    """Paths are strings here, since thousands of `Path` objects take noticeable time."""

    def __init__(self, sources: Sources, cache: Cache) -> None:
        self._sources = sources
        self._cache = cache
        self._stored: dict[str, dict[str, Any]] = cache.load("survey") or {}
        self._current: dict[str, dict[str, Any]] = {}
        self._has_news = False
        self._document = lru_cache(1)(lambda path: sources.read(Path(path)))

    def digest(self, path: str) -> str:
        return self._fact(path, "digest", digest_of)

    def imports(self, path: str) -> list[str]:
        """The modules that the file may import, with a leading dot for each relative level."""
        return self._fact(path, "imports", _imports).split()

    def needs_analysis(self, path: str, hints: Hints) -> bool:
        """Whether the file's own text could give a finding."""
        if self._fact(path, "matters", _matters):
            return True
        words = _hinted_words(hints)
        return bool(words) and self._fact(
            path, f"holds {words}", lambda document: _holds_any(document, words)
        )

    def may_mention(self, path: str, words: tuple[str, ...]) -> bool:
        """False only if the file surely holds none of the words. Cheaper than `imports`."""
        if "imports" in self._record(path) or self._sources.is_unsaved(path):
            return True
        try:
            with open(path, "rb") as file:  # noqa: PTH123
                data = file.read(_LONGEST_GLANCE)
        except OSError:
            return False
        return len(data) == _LONGEST_GLANCE or any(
            not word.isascii() or word.encode() in data for word in words
        )

    def save(self) -> None:
        if self._has_news:
            kept = {
                path: record
                for path, record in {**self._stored, **self._current}.items()
                if record["stamp"] and (path in self._current or os.path.lexists(path))
            }
            self._cache.store("survey", kept)

    def _fact(self, path: str, name: str, learn: Callable[[Document], _Fact]) -> _Fact:
        record = self._record(path)
        if name not in record:
            record[name] = learn(self._document(path))
            self._has_news = True
        fact: _Fact = record[name]
        return fact

    def _record(self, path: str) -> dict[str, Any]:
        if path not in self._current:
            stamp = "" if self._sources.is_unsaved(path) else _stamp(path)
            stored = self._stored.get(path)
            self._current[path] = (
                stored if stored and stored["stamp"] == stamp else {"stamp": stamp}
            )
        return self._current[path]


def _stamp(path: str) -> str:
    """Changes whenever the file does. Empty if a write now could still get the same times."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return ""
    changed = max(status.st_mtime_ns, status.st_ctime_ns)
    clock_tick = _SECOND // 20 if changed % _SECOND else 2 * _SECOND
    if abs(time_ns() - changed) < clock_tick:
        return ""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"


def _imports(document: Document) -> str:
    return " ".join("." * level + name for name, level in imported_names(document.data))


def _matters(document: Document) -> bool:
    from leaklint.library.vocabulary import may_leak

    return bool(document.problems or may_leak(_code(document)) or document.ignores)


def _holds_any(document: Document, words: tuple[str, ...]) -> bool:
    code = _code(document)
    return any(not word.isascii() or word.encode() in code for word in words)


def _code(document: Document) -> bytes:
    """A notebook's outputs and prose say nothing of what it runs."""
    if document.path.suffix.lower() == ".ipynb":
        with suppress(UnreadableError, UnicodeDecodeError):
            cells = read_cells(document.data.decode("utf-8-sig"))
            return "\n".join(cell.source for cell in cells if cell.is_python).encode(
                errors="replace"
            )
    return document.data


@lru_cache(maxsize=64)
def _hinted_words(hints: Hints) -> tuple[str, ...]:
    """In-house APIs add to the vocabulary. Each is called, or imported, by its last name."""
    apis = hints.point_in_time_functions | hints.splitters | hints.transformers
    return tuple(sorted({api.rpartition(".")[2] for api in apis}))
