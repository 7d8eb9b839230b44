"""Cheap facts about files, learned without parsing and remembered while a file is untouched."""

import os
from collections.abc import Callable
from functools import lru_cache, reduce
from operator import or_
from pathlib import Path
from time import time_ns
from typing import Any, TypeVar, cast

from leaklint.checking.cache import Cache
from leaklint.checking.sources import Sources, digest_of
from leaklint.core.hints import Hints
from leaklint.index.data_files import data_files_in, resource_suffixes_in
from leaklint.index.outlines import Block, Outline, outline_of
from leaklint.index.screening import may_hold_rare_kinds
from leaklint.index.unit_tests import UnitTests, unit_tests_in
from leaklint.source.documents import Document
from leaklint.source.imports import folders_added_to_path, imported_modules
from leaklint.source.limits import MAX_FILE_BYTES

_Fact = TypeVar("_Fact")
_SECOND = 10**9
_LONGEST_GLANCE = 1 << 20


class Survey:
    """Paths are strings here, since thousands of `Path` objects take noticeable time."""

    def __init__(self, sources: Sources, cache: Cache) -> None:
        self._sources = sources
        self._cache = cache
        self._stored: dict[str, dict[str, Any]] = cache.load("survey", dict) or {}
        self._current = dict(sources.surveyed)
        self._has_news = False
        self.document = lru_cache(64)(lambda path: sources.read(Path(path)))

    def digest(self, path: str) -> str:
        return self._fact(path, "digest", digest_of)

    def imports(self, path: str) -> list[str]:
        """The modules that the file may import, with a leading dot for each relative level."""
        return self._fact(path, "imports", lambda it: " ".join(imported_modules(it.code))).split()

    def path_edits(self, path: str) -> list[str]:
        return self._fact(path, "sys.path", lambda it: folders_added_to_path(it.code))

    def outline(self, path: str, hints: Hints) -> Outline:
        words = hints.special_words
        key = " ".join(("outline", *words))
        outline: Any = self._fact(path, key, lambda it: outline_of(it, words))
        if type(outline) is not Outline:
            # The cache gives plain lists back.
            blocks, imports, variables = outline
            outline = Outline(
                {name: Block(*each) for name, each in blocks.items()}, imports, variables
            )
            self._record(path)[key] = outline
        return cast(Outline, outline)

    def is_ordinary(self, path: str, hints: Hints) -> bool:
        """Whether the file surely has only the kinds of fact that any software has."""
        words = hints.special_words

        def learn(document: Document) -> bool:
            code = document.code
            # These spare reading the file again.
            self.is_always_checked(path)
            self.path_edits(path)
            return not (may_hold_rare_kinds(code) or any(word in code for word in words))

        return self._fact(path, " ".join(("ordinary", *words)), learn)

    def rare_kinds(self, path: str, hints: Hints) -> int:
        """The kinds of fact in the file itself, or none if it is ordinary."""
        blocks = {} if self.is_ordinary(path, hints) else self.outline(path, hints).blocks
        return reduce(or_, (block.kinds for block in blocks.values()), 0)

    def unit_tests(self, path: str) -> UnitTests:
        return UnitTests(*self._fact(path, "tests", unit_tests_in))

    def data_files(self, path: str) -> dict[str, bool]:
        return self._fact(path, "data files", data_files_in)

    def resource_suffixes(self, path: str) -> list[str]:
        return self._fact(path, "resources", resource_suffixes_in)

    def is_always_checked(self, path: str) -> bool:
        """Unreadable code and idle ignore comments are reported without any leak."""
        return self._fact(path, "always", lambda it: bool(it.problems or it.ignores))

    def may_import(self, path: str, words: tuple[str, ...]) -> bool:
        """False only if no import of the file holds any of the words. Cheaper than `imports`."""
        record = self._record(path)
        if "imports" in record:
            return any(word in record["imports"] for word in words)
        if self._sources.is_unsaved(path):
            return True
        if set(words).issubset(record.get("lacks", ())):
            return False
        path = self._sources.stored_at(path)
        try:
            # A large file is better scanned once, and remembered, than read on every run.
            if os.path.getsize(path) > (_LONGEST_GLANCE if self._cache.is_on else MAX_FILE_BYTES):  # noqa: PTH202
                return True
            data = Path(path).read_bytes()
        except OSError:
            return False
        # The bytes of a word that is not ASCII depend on the file's encoding.
        if any(not word.isascii() or word.encode() in data for word in words):
            return True
        record["lacks"] = words
        return False

    def shared(self, path: str, blob: str, holds: Callable[[], bool]) -> dict[str, Any] | None:
        """The file's facts, if it `holds` the bytes of this Git blob. A yes is remembered."""
        record = self._record(path)
        if not record["stamp"]:
            return {"stamp": ""} if holds() else None
        if record.get("blob") != blob:
            if not holds():
                return None
            record["blob"] = blob
            self._has_news = True
        return record

    def is_new(self, path: str) -> bool:
        return self._record(path).keys() <= {"stamp", "lacks", "blob"}

    @property
    def records(self) -> dict[str, dict[str, Any]]:
        return self._current

    def adopt(self, records: dict[str, dict[str, Any]]) -> None:
        """Take over what another process has learned."""
        self._current |= records
        self._has_news = True

    def save(self) -> None:
        if self._has_news:
            kept = {
                path: record
                for path, record in {**self._stored, **self._current}.items()
                if record["stamp"] and (path in self._current or os.path.lexists(path))
            }
            self._cache.store("survey", kept)
            self._has_news = False

    def _fact(self, path: str, name: str, learn: Callable[[Document], _Fact]) -> _Fact:
        record = self._record(path)
        if name not in record:
            record[name] = learn(self.document(path))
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
