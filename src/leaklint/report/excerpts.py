"""The lines of code that are shown with a finding."""

from typing import NamedTuple

from leaklint.core.spans import Span
from leaklint.report.places import Places
from leaklint.report.text import printable

_MOST_LINES = 6
_LONGEST_MARGIN = 80
_LONGEST_MARK = 160
_TAB = "    "


class Line(NamedTuple):
    """A printable line, cut where the span starts and ends."""

    number: int
    before: str
    marked: str
    after: str


def excerpt(span: Span, places: Places, context: int = 0) -> list[Line | None]:
    """The span's lines and `context` more on each side. None stands for lines left out."""
    last_marked = span.end_line - (span.end_line > span.line and span.end_column == 1)
    first = max(span.line - context, 1)
    last = min(last_marked + context, len(places.lines(span)))
    while first < span.line and not places.line(span, first).strip():
        first += 1
    while last > last_marked and not places.line(span, last).strip():
        last -= 1
    numbers: list[int | None]
    if last_marked - span.line < _MOST_LINES or last < last_marked:
        numbers = [*range(first, min(last, span.line + _MOST_LINES + context) + 1)]
    else:
        head_end = span.line + _MOST_LINES - 2
        numbers = [*range(first, head_end), None, *range(last_marked, last + 1)]
    return [
        None if number is None else _cut(places.line(span, number), number, span)
        for number in numbers
    ]


def _cut(text: str, number: int, span: Span) -> Line:
    if not span.line <= number <= span.end_line:
        return Line(number, "", "", _shown(_head(text, _LONGEST_MARK)))
    start = span.column - 1 if number == span.line else len(text) - len(text.lstrip())
    end = span.end_column - 1 if number == span.end_line else len(text.rstrip())
    end = max(start, end)
    before = text[:start]
    if len(before) > _LONGEST_MARGIN:
        before = "..." + before[-_LONGEST_MARGIN:]
    return Line(
        number,
        _shown(before),
        _shown(_head(text[start:end], _LONGEST_MARK)),
        _shown(_head(text[end:], _LONGEST_MARGIN)),
    )


def _head(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "..."


def _shown(text: str) -> str:
    return printable(text.replace("\t", _TAB))
