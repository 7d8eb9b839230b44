"""The text that lines and columns are counted in: a whole script, or one cell of a notebook."""

import re
from bisect import bisect_right
from functools import cached_property

from leaklint.core.spans import Span

LINE_END = re.compile(r"\r\n?|\n")
_SURROGATE = re.compile("[\ud800-\udfff]")


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_END.finditer(text))]


class Cell:
    def __init__(self, path: str, number: int | None, saved: str, *, is_code: bool = True) -> None:
        self.path = path
        self.number = number
        self.saved = saved
        self.is_code = is_code

    @cached_property
    def text(self) -> str:
        """The saved text with plain line ends and nothing that UTF-8 cannot hold."""
        text = self.saved.replace("\r\n", "\n").replace("\r", "\n")
        return text if text.isascii() else _SURROGATE.sub("\ufffd", text)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def _starts(self) -> list[int]:
        return line_starts(self.text)

    def span(self, start: int, end: int) -> Span:
        return Span(self.path, self.number, *self._position(start), *self._position(end))

    def _position(self, offset: int) -> tuple[int, int]:
        offset = min(offset, len(self.text))
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1
