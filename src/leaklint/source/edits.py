"""Turns edits, which count lines and columns, into rewrites of the text as it was saved."""

from collections.abc import Iterable, Sequence

from leaklint.core.spans import Edit, Span
from leaklint.source.cells import LINE_END, line_starts
from leaklint.source.problems import EditError
from leaklint.source.snippets import Rewrite


def to_rewrites(saved: str, edits: Iterable[Edit]) -> list[Rewrite]:
    """Rewrites in order, with the text's own line ends. Insertions at one place keep theirs."""
    starts = line_starts(saved)
    rewrites: list[Rewrite] = []
    for span, text in sorted(edits, key=lambda edit: edit.span[2:]):
        start = _offset(saved, starts, span.line, span.column)
        end = _offset(saved, starts, span.end_line, span.end_column)
        if end < start or (rewrites and start < rewrites[-1].end):
            raise EditError("the edits overlap")
        nearby = LINE_END.search(saved, start) or LINE_END.search(saved)
        # A line added below a last line that has no line end must not join it.
        last_added = rewrites[-1].text if rewrites and rewrites[-1].end == len(saved) else ""
        if span.line > len(starts) and text and not (last_added or saved).endswith(("\n", "\r")):
            text = "\n" + text
        rewrites.append(Rewrite(start, end, LINE_END.sub(nearby[0] if nearby else "\n", text)))
    return rewrites


def _offset(saved: str, starts: Sequence[int], line: int, column: int) -> int:
    if (line, column) == (len(starts) + 1, 1):
        return len(saved)
    if 1 <= line <= len(starts):
        line_end = LINE_END.search(saved, starts[line - 1])
        offset = starts[line - 1] + column - 1
        if column >= 1 and offset <= (line_end.start() if line_end else len(saved)):
            return offset
    raise EditError(f"there is no line {line}, column {column}")


def reaches_into(edit: Span, region: Span) -> bool:
    """Whether an edit starts or ends strictly inside a region."""
    start, end = (region.line, region.column), (region.end_line, region.end_column)
    return edit.cell == region.cell and (
        start < (edit.line, edit.column) < end or start < (edit.end_line, edit.end_column) < end
    )
