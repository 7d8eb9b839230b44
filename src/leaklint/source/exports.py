"""Turns the `get_ipython()` calls that nbconvert writes back into the magics that they were."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from leaklint.source.magics import PYTHON_MAGICS
from leaklint.source.scanner import COMMAND_TARGET, Line
from leaklint.source.snippets import Rewrite

_STRING = r"""u?('[^'\\\n]*+(?:\\.[^'\\\n]*+)*'|"[^"\\\n]*+(?:\\.[^"\\\n]*+)*")"""
_COMMA = r",\s*+"
_CELL_MAGIC = re.compile(
    rf"(get_ipython)\(\)\.run_cell_magic\(\s*+{_STRING}{_COMMA}{_STRING}{_COMMA}{_STRING},?\s*+\)"
)
_LINE_MAGIC = re.compile(
    rf"(?:{COMMAND_TARGET})?(get_ipython)\(\)\.(?:run_line_)?magic"
    rf"\(\s*+{_STRING}(?:{_COMMA}{_STRING})?,?\s*+\)"
)
_NAME = re.compile(r".%?(\w*)")
_ESCAPE = re.compile(r"""\\(?:[\\'"abfnrtv]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})""")


def cell_magic_rewrites(text: str, line: Line) -> list[Rewrite]:
    return _restore(_CELL_MAGIC.fullmatch(text, line.first, line.end), ("%%", " ", "\n"))


def line_magic_rewrites(text: str, line: Line) -> list[Rewrite]:
    return _restore(_LINE_MAGIC.fullmatch(text, line.first, line.end), ("%", " "))


def _restore(call: re.Match[str] | None, separators: tuple[str, ...]) -> list[Rewrite]:
    """Keep the contents of a call's strings, and put a separator before each."""
    name = _NAME.match(call[2]) if call else None
    if not call or not name or name[1] not in PYTHON_MAGICS:
        return []
    rewrites, position = [], call.start(1)
    for group, separator in enumerate(separators, start=2):
        if call[group]:
            start = call.start(group) + (name.start(1) if group == 2 else 1)
            rewrites.append(Rewrite(position, start, separator))
            position = call.end(group) - 1
            rewrites += _unescape(call.string, start, position)
    return [*rewrites, Rewrite(position, call.end())]


def _unescape(text: str, start: int, end: int) -> Iterator[Rewrite]:
    for escape in _ESCAPE.finditer(text, start, end):
        with suppress(UnicodeError):
            character = codecs.decode(escape[0], "unicode_escape")
            if character == "\r":
                character = "" if text.startswith("\\n", escape.end()) else "\n"
            yield Rewrite(*escape.span(), character.encode(errors="replace").decode())
