"""Naming a span, and looking up the text around it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.core.spans import Span
from leaklint.report.text import printable

if TYPE_CHECKING:
    from leaklint.source.documents import Document

# Findings come file by file, so a few documents are enough, and a notebook can be huge.
_DOCUMENTS_KEPT = 32
_LONGEST_QUOTE = 100


class Places:
    """Paths under `root` are shown relative to it."""

    def __init__(self, read: Callable[[Path], Document], root: Path) -> None:
        self._document = lru_cache(_DOCUMENTS_KEPT)(lambda path: read(Path(path)))
        self._lines = cache(lambda path, cell: self._document(path).lines(cell))
        self._shown_path = cache(lambda path: _relative(Path(path), root))

    def path(self, span: Span) -> str:
        return self._shown_path(span.path)

    def lines(self, span: Span) -> Sequence[str]:
        """All the lines of the span's file or cell."""
        return self._lines(span.path, span.cell)

    def line(self, span: Span, number: int) -> str:
        """A line of the span's file or cell; empty if the file has shrunk since its check."""
        lines = self.lines(span)
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def raw_line(self, span: Span) -> int:
        return span.line if span.cell is None else self._document(span.path).raw_line(span)

    def quote(self, span: Span) -> str:
        """The span's first line, short and printable."""
        line = self.line(span, span.line)
        code = line.strip()
        if len(code) > _LONGEST_QUOTE:
            code = code[: _LONGEST_QUOTE - 3] + "..."
        return printable(code.replace("\t", " "))

    def address(self, span: Span) -> str:
        """Such as `train.py:2:5` or `churn.ipynb:cell 4:2:5`."""
        return f"{printable(self.path(span))}:{_cell_and_line(span)}:{span.column}"

    def seen_from(self, home: Span, span: Span) -> str:
        """A short address for a reader who is already in `home`'s file."""
        if span.path != home.path:
            return f"{printable(self.path(span))}:{_cell_and_line(span)}"
        return within_file(span)


def within_file(span: Span) -> str:
    return f"line {span.line}" if span.cell is None else _cell_and_line(span)


def naming_cell(span: Span, message: str) -> str:
    """For formats that address raw lines, of which one may hold a whole notebook."""
    return message if span.cell is None else f"cell {span.cell}, line {span.line}: {message}"


def _cell_and_line(span: Span) -> str:
    return str(span.line) if span.cell is None else f"cell {span.cell}:{span.line}"


def _relative(path: Path, root: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
