"""Values kept in memory, and as JSON on disk. What goes wrong there costs time and nothing else."""

import os
import sys
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from leaklint.checking.projects import project_root
from leaklint.checking.records import from_json, to_json
from leaklint.checking.writing import write_atomically

_Value = TypeVar("_Value")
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

    def __init__(self, folder: Path | None = None, *, is_on: bool = False) -> None:
        self._folder = folder
        # Whether later runs use it. An editor's is on with no folder, since it writes nothing.
        self.is_on = is_on or folder is not None
        self._values: dict[str, Any] = {}

    def load(self, key: str, kind: type[_Value]) -> _Value | None:
        if key not in self._values and self._folder is not None:
            with suppress(OSError):
                checksum, _, body = (self._folder / _record_name(key)).read_bytes().partition(b"\n")
                if checksum == self._checksum(key, body):
                    self._values[key] = from_json(body, kind)
        return self._values.get(key)

    def store(self, key: str, value: object, *, on_disk: bool = True) -> None:
        self._values[key] = value
        if self._folder is None or not (on_disk and self._is_prepared):
            return
        body = to_json(value)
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


def _record_name(key: str) -> Path:
    return Path(_RECORDS, sha256(ascii(key).encode()).hexdigest()[:32])
