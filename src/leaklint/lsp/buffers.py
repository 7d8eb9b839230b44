"""The editor's unsaved text."""

import re
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from leaklint.report.lsp import code_units

_LINE_END = re.compile(r"\r\n|\r|\n")


class Kind(Enum):
    FILE = auto()
    CELLS = auto()


class Part(NamedTuple):
    """What the editor knows under one URI: a whole file, or one cell. Prose has no text."""

    uri: str
    version: int | None
    text: str | None


class Buffer(NamedTuple):
    """An open file at one moment. No two moments share a `serial`."""

    path: Path
    kind: Kind
    parts: tuple[Part, ...]
    serial: int
    unsaved: bool

    @property
    def content(self) -> str | list[str | None]:
        texts = [part.text for part in self.parts]
        return texts if self.kind is Kind.CELLS else texts[0] or ""


def editor_lines(text: str) -> list[str]:
    """Lines as the protocol counts them. `str.splitlines` would also cut at a form feed."""
    return _LINE_END.split(text)


def index_in_line(line: str, character: int, encoding: str) -> int:
    """The code point at which `character` code units have passed."""
    for index, char in enumerate(line):
        if character <= 0:
            return index
        character -= code_units(char, encoding)
    return len(line)


def offset_of(text: str, line: int, character: int, encoding: str) -> int:
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    if line >= len(starts):
        return len(text)
    return starts[line] + index_in_line(editor_lines(text)[line], character, encoding)
