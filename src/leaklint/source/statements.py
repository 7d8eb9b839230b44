"""A top-level statement: parsed on demand, and able to place its nodes in the user's file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from leaklint.core.spans import Span
from leaklint.source import parsing
from leaklint.source.blocks import extract, is_safe_to_parse
from leaklint.source.cells import Cell
from leaklint.source.problems import Problem
from leaklint.source.scanner import Line
from leaklint.source.snippets import Snippet
from leaklint.source.strings import string_end

if TYPE_CHECKING:
    import libcst

    from leaklint.source.documents import Document

_IDENTIFIER = re.compile(r"[^\W\d]\w*")


def words_in(text: str) -> frozenset[str]:
    return frozenset(_IDENTIFIER.findall(text))


class Passage(NamedTuple):
    """A run of Python from one cell."""

    cell: Cell
    snippet: Snippet
    surely_python: bool = True
    # Saved inside a string or comments, so that the user's own text is not Python.
    encoded: bool = False


class Statement:
    """Statements with the same text share their nodes: only statement and node make a place."""

    __slots__ = ("_lines", "_names", "_parsed", "_passage", "_snippet", "document", "text")

    def __init__(self, document: Document, passage: Passage, lines: Sequence[Line]) -> None:
        self.document = document
        self._passage = passage
        self._snippet = extract(passage.snippet, lines)
        self.text = self._snippet.text
        self._lines = lines
        self._parsed: parsing.Parsed | None = None
        self._names: frozenset[str] | None = None

    def __repr__(self) -> str:
        return f"Statement({self.text!r})"

    @property
    def names(self) -> frozenset[str]:
        """Every word of the text: a superset of its identifiers, found without parsing."""
        if self._names is None:
            self._names = words_in(self.text)
        return self._names

    @property
    def without_prose(self) -> str:
        """The lines of code, unindented, less docstrings and other strings that stand alone."""
        text = self._passage.snippet.text
        return "\n".join(
            text[line.first : line.end]
            for line in self._lines
            if text[line.first] not in "'\"" or string_end(text, line.first) != line.end
        )

    @property
    def cell(self) -> int | None:
        return self._passage.cell.number

    @property
    def line(self) -> int:
        return self._place(0, 0).line

    def parse(self) -> Sequence[libcst.BaseStatement]:
        """The tree, less whatever is unreadable, which goes into the document's problems."""
        return self._tree().nodes

    def span(self, node: libcst.CSTNode) -> Span:
        """The place of a node from `parse()`, without the parentheses around it."""
        return self._place(*self._tree().range(node))

    def code(self, node: libcst.CSTNode) -> str:
        """The text at a node's span, as Python."""
        start, end = self._tree().range(node)
        if self._passage.encoded:
            return self.text[start:end]
        return self._passage.cell.text[slice(*self._snippet.origin(start, end))]

    def _place(self, start: int, end: int) -> Span:
        return self._passage.cell.span(*self._snippet.origin(start, end))

    def _tree(self) -> parsing.Parsed:
        if self._parsed is None:
            is_safe = is_safe_to_parse(self._passage.snippet.text, self._lines)
            self._parsed = parsing.parse(self.text, is_safe)
            if self._passage.surely_python:
                for start, end, cause in self._parsed.faults:
                    self.document.problems.append(Problem(self._place(start, end), cause))
        return self._parsed
