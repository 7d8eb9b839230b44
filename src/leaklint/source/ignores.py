"""`# leaklint: ignore[...]` comments, and what each covers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from leaklint.core.spans import Span
from leaklint.source.blocks import keyword_of
from leaklint.source.cells import Cell
from leaklint.source.scanner import Scan
from leaklint.source.snippets import Snippet

# A bracket that is never closed must not turn into a comment that silences every rule.
_IGNORE = re.compile(
    r"#[ \t]*+leaklint[ \t]*+:[ \t]*+ignore(?P<file>-file)?(?![\w-])"
    r"(?:[ \t]*+\[(?P<selectors>[^]\n#]*+)\]?)?",
    re.I,
)


class Ignore(NamedTuple):
    span: Span
    selectors: tuple[str, ...]
    whole_file: bool
    statement: Span | None = None

    def covers(self, span: Span) -> bool:
        """Whether a finding at this place is within reach, whatever its rule."""
        if self.whole_file:
            return span.path == self.span.path
        if self.statement is None:
            return False
        path, cell, line, column, end_line, end_column = self.statement
        return (span.path, span.cell) == (path, cell) and (
            (line, column) <= (span.line, span.column) < (end_line, end_column)
        )


def find_ignores(cell: Cell, snippet: Snippet, scan: Scan) -> Iterator[Ignore]:
    for comment in _IGNORE.finditer(snippet.text):
        if scan.in_comment(comment.start()):
            selectors = (selector.strip() for selector in (comment["selectors"] or "").split(","))
            start, end = snippet.origin(*_reach(scan, comment.start()))
            yield Ignore(
                cell.span(*snippet.origin(*comment.span())),
                tuple(filter(None, selectors)),
                bool(comment["file"]),
                cell.span(start, end) if start < end else None,
            )


def _reach(scan: Scan, offset: int) -> tuple[int, int]:
    """The logical line that a comment is on or above. Above decorators, the header counts too."""
    lines, index = scan.lines, scan.line_index(offset)
    if index and scan.text.find("\n", lines[index - 1].end, offset) < 0:
        return lines[index - 1].start, lines[index - 1].end
    if index == len(lines):
        return offset, offset
    last = index
    while last + 1 < len(lines) and keyword_of(scan.text, lines[last]) == "@":
        last += 1
    return lines[index].start, lines[last].end
