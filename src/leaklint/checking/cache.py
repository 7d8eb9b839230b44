"""JSON records on disk. Whatever goes wrong with them costs time and nothing else."""

import json
import os
import sys
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from leaklint.checking.projects import project_root
from leaklint.checking.writing import write_atomically

_MARKERS = {
    ".gitignore": b"# Made by leaklint.\n*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n",
}
_RECORDS = "records"
_OWN_NAMES = (_RECORDS, *_MARKERS)


def default_cache_dir() -> Path:
    return (project_root(Path.cwd()) or Path.cwd()) / ".leaklint_cache"


class Cache:
    """A record is one file, replaced whole, so concurrent runs never see a part of one.

    Its first line is a checksum of the rest and of leaklint's own code. A record that is damaged,
    or was written by other code, is therefore a miss.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.is_on = folder is not None

    def load(self, key: str) -> Any:
        if self._folder is None:
            return None
        try:
            checksum, _, body = (self._folder / _record_name(key)).read_bytes().partition(b"\n")
        except OSError:
            return None
        return json.loads(body) if checksum == self._checksum(key, body) else None

    def store(self, key: str, record: object) -> None:
        if self._folder is None or not self._is_prepared:
            return
        body = json.dumps(record, separators=(",", ":")).encode()
        with suppress(OSError):
            file = self._folder / _record_name(key)
            if file.is_symlink():
                file.unlink()
            write_atomically(file, self._checksum(key, body) + b"\n" + body)

    @cached_property
    def _is_prepared(self) -> bool:
        assert self._folder is not None
        records = self._folder / _RECORDS
        try:
            records.mkdir(parents=True, exist_ok=True)
            # `--cache-dir` may name a folder whose other files must stay visible to git.
            is_shared = any(entry.name not in _OWN_NAMES for entry in self._folder.iterdir())
            for name, content in _MARKERS.items():
                marker = (records if is_shared else self._folder) / name
                if not os.path.lexists(marker):
                    write_atomically(marker, content)
        except OSError:
            return False
        return True

    def _checksum(self, key: str, body: bytes) -> bytes:
        return sha256(self._own_code + ascii(key).encode() + body).hexdigest().encode()

    @cached_property
    def _own_code(self) -> bytes:
        files = sorted(map(str, Path(__file__).parent.parent.rglob("*.py")))
        if (parser := find_spec("libcst")) and parser.origin:
            files.append(str(Path(parser.origin).with_name("_version.py")))
        code = sha256(sys.version.encode())
        for file in files:
            with suppress(OSError):
                code.update(Path(file).read_bytes())
        return code.digest()


class MemoryCache(Cache):
    """For an editor, which asks again at each edit and writes nothing into the user's project."""

    def __init__(self) -> None:
        super().__init__(None)
        self.is_on = True
        self._records: dict[str, object] = {}

    def load(self, key: str) -> Any:
        return self._records.get(key)

    def store(self, key: str, record: object) -> None:
        self._records[key] = record


def _record_name(key: str) -> Path:
    return Path(_RECORDS, sha256(ascii(key).encode()).hexdigest()[:32])
