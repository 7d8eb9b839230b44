"""A top-level statement: parsed on demand, and able to place its nodes in the user's file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from leaklint.core.spans import Span
from leaklint.source import parsing
from leaklint.source.blocks import extract, group, is_safe_to_parse
from leaklint.source.cells import Cell
from leaklint.source.problems import Problem
from leaklint.source.scanner import Line
from leaklint.source.snippets import Snippet
from leaklint.source.strings import string_end

if TYPE_CHECKING:
    import libcst

_IDENTIFIER = re.compile(r"[^\W\d]\w*")
_NEVER_EVALUATED = re.compile(r"(?:raise|assert) [^;]*")
_DEFINITION = re.compile(r"(?:async\s+)?(def|class)\s+(\w+)")
_KEPT_BY_AN_EDIT = ("_parsed", "members", "methods", "without_methods")


class File(Protocol):
    """The document that holds a statement."""

    path: Path
    problems: list[Problem]

    @property
    def statements(self) -> Sequence[Statement]: ...

    def lines(self, cell: int | None) -> Sequence[str]: ...


class Passage(NamedTuple):
    """A run of Python from one cell."""

    cell: Cell
    snippet: Snippet
    surely_python: bool = True
    # Saved inside a string or comments, so that the user's own text is not Python.
    encoded: bool = False


class Statement:
    """Statements with the same text share their nodes: only statement and node make a place."""

    def __init__(
        self, document: File, passage: Passage, lines: Sequence[Line], owner: str = ""
    ) -> None:
        self.document = document
        self._passage = passage
        self._lines = lines
        self._parsed: parsing.Parsed | None = None
        # What `parse` could not read.
        self.problems: Sequence[Problem] = ()
        text = passage.snippet.text
        self._header = 0
        while text[lines[self._header].first] == "@" and self._header + 1 < len(lines):
            self._header += 1
        found = _DEFINITION.match(text, lines[self._header].first)
        # The name of the function or class that it defines, if any.
        self.defines = found[2] if found else ""
        # The same, for a method with the name of its class and a dot before it.
        self.full_name = ".".join(filter(None, (owner, self.defines)))
        self.is_class = found is not None and found[1] == "class"

    def __repr__(self) -> str:
        return f"Statement({self.text!r})"

    @cached_property
    def _snippet(self) -> Snippet:
        return extract(self._passage.snippet, self._lines)

    @property
    def text(self) -> str:
        return self._snippet.text

    @cached_property
    def names(self) -> frozenset[str]:
        """Every word of the text: a superset of its identifiers, found without parsing."""
        return frozenset(_IDENTIFIER.findall(self.text))

    @cached_property
    def members(self) -> Sequence[Statement]:
        """The statements in the body of a class."""
        body = self._lines[self._header + 1 :] if self.is_class else ()
        return [
            Statement(self.document, self._passage, each, self.defines)
            for each in group(self._passage.snippet.text, body)
        ]

    @property
    def header(self) -> Statement:
        """The decorators and the first line of a function or class."""
        return self._part(self._lines[: self._header + 1])

    @cached_property
    def methods(self) -> dict[str, list[Statement]]:
        """The methods that can be parsed apart from `without_methods`, each when it is needed."""
        if not is_safe_to_parse(self._passage.snippet.text, self._lines):
            return {}
        is_method = {each: bool(each.defines) and not each.is_class for each in self.members}
        # The body must keep one statement, and the methods that its other statements use.
        kept = [each for each in self.members if not is_method[each]] or self.members[:1]
        code = (each.defines if is_method[each] else each.without_prose for each in kept)
        used = set(_IDENTIFIER.findall(" ".join(code)))
        found: dict[str, list[Statement]] = {}
        for each in self.members:
            if is_method[each] and each.defines not in used:
                found.setdefault(each.defines, []).append(each)
        return found

    @cached_property
    def without_methods(self) -> Statement:
        if not self.methods:
            return self
        kept = (each._lines for each in self.members if each.defines not in self.methods)
        return self._part([*self.header._lines, *chain.from_iterable(kept)])

    def may_become(self, newer: Statement) -> bool:
        """Whether all that a run can have seen of it is the same.

        Of a function with no decorator and no tree yet, that is its name. Code with a problem is
        read anew, since reading it is what reports it.
        """
        if (self.cell, self._passage.surely_python) != (newer.cell, newer._passage.surely_python):
            return False
        is_plain = all(each.text.startswith("def ") for each in (self, newer))
        if is_plain and self.defines and not self._parsed:
            return self.defines == newer.defines
        is_same = self.text == newer.text and len(self._lines) == len(newer._lines)
        return is_same and not any(each.problems for each in self.parts)

    def become(self, newer: Statement) -> None:
        """It keeps its tree and its parts, so the facts that hold them move with it."""
        for old, new in list(zip(self.parts, newer.parts, strict=True)):
            kept = {name: each for name, each in vars(old).items() if name in _KEPT_BY_AN_EDIT}
            old.__dict__ = vars(new) | kept

    @property
    def parts(self) -> list[Statement]:
        """Itself, and whatever of a class may be parsed on its own."""
        return [self, self.without_methods, *self.members] if self.is_class else [self]

    def _part(self, lines: Sequence[Line]) -> Statement:
        return Statement(self.document, self._passage, lines)

    @cached_property
    def without_prose(self) -> str:
        """The lines of code, unindented, less the docstrings, assertions and raises."""
        text = self._passage.snippet.text
        return "\n".join(
            text[line.first : line.end]
            for line in self._lines
            if not _NEVER_EVALUATED.fullmatch(text, line.first, line.end)
            and (text[line.first] not in "'\"" or string_end(text, line.first) != line.end)
        )

    @property
    def logical_lines(self) -> list[str]:
        text = self._passage.snippet.text
        return [text[line.first : line.end] for line in self._lines]

    @property
    def cell(self) -> int | None:
        return self._passage.cell.number

    @property
    def line(self) -> int:
        return self._place(0, 0).line

    @property
    def start(self) -> Span:
        """The start of its first line."""
        span = self._place(0, 0)
        return span._replace(column=1, end_column=1)

    def parse(self) -> Sequence[libcst.BaseStatement]:
        """The tree, less whatever is unreadable, which goes into the document's problems."""
        return self._tree().nodes

    def span(self, node: libcst.CSTNode) -> Span:
        """The place of a node from `parse()`, without the parentheses around it."""
        if node not in self._spans:
            self._spans[node] = self._place(*self._tree().range(node))
        return self._spans[node]

    @cached_property
    def _spans(self) -> dict[libcst.CSTNode, Span]:
        return {}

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
            if self._parsed.faults and self._passage.surely_python:
                self.problems = [
                    Problem(self._place(start, end), cause)
                    for start, end, cause in self._parsed.faults
                ]
                self.document.problems += self.problems
        return self._parsed
