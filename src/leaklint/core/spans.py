"""Places in the user's files."""

from collections.abc import Sequence
from typing import NamedTuple


class Span(NamedTuple):
    """A range of source text.

    Lines and columns start at 1, within the cell if there is one. Columns count code points,
    and the end column is exclusive. `cell` counts every cell of an `.ipynb` from 1.
    """

    path: str
    cell: int | None
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def order(self) -> tuple[str, int, int, int]:
        return (self.path, self.cell or 0, self.line, self.column)

    def text_in(self, lines: Sequence[str]) -> str:
        """Its text, given the lines of its file or cell."""
        spanned = list(lines[self.line - 1 : self.end_line])
        if spanned:
            spanned[-1] = spanned[-1][: self.end_column - 1]
        return "\n".join(spanned)[self.column - 1 :]


class Edit(NamedTuple):
    """Text that replaces a span. An empty span inserts."""

    span: Span
    text: str
