"""Where each cell's source lies in a notebook's JSON, and how to change just those bytes."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from leaklint.source.cells import line_starts
from leaklint.source.notebooks import Key, SavedCell
from leaklint.source.problems import EditError
from leaklint.source.snippets import Rewrite

_PUNCTUATION = re.compile(r"[ \t\r\n,:]*")
_ESCAPED_LINE = re.compile(r"(?:[^\\]++|\\[^n])*(?:\\n)?")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_decode = json.JSONDecoder().raw_decode


class _Piece(NamedTuple):
    """A line of source, as a rule: its text, and its spelling between the quotes."""

    text: str
    spelling: str
    offset: int = -1


class Layout:
    """Walks JSON that is known to be valid, and only as deep as it is asked to."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._children: dict[int, dict[Key, tuple[int, int]]] = {}
        self._line_offsets: dict[tuple[Key, ...], list[int]] = {}
        # Offsets whose lines are known, so that large outputs are counted only once.
        self._line_marks = [(0, 1)]

    def line_of(self, cell: SavedCell, line: int) -> int:
        """The line of the file that holds a line of a cell's source."""
        if cell.address not in self._line_offsets:
            self._line_offsets[cell.address] = self._find_lines(cell)
        offsets = self._line_offsets[cell.address]
        position = offsets[min(line, len(offsets)) - 1]
        index = bisect_right(self._line_marks, position, key=lambda mark: mark[0])
        known, raw_line = self._line_marks[index - 1]
        raw_line += self._text.count("\n", known, position)
        self._line_marks.insert(index, (position, raw_line))
        return raw_line

    def rewrite(self, cell: SavedCell, rewrites: Sequence[Rewrite]) -> Rewrite:
        """The change to the JSON that makes these changes to a cell's source."""
        place = self._find(cell.address)
        if place is None or self._text[place[0]] not in '["':
            raise EditError("the cell has no source")
        old = list(self._pieces(cell))
        pieces = old or [_Piece("", "")]
        for rewrite in reversed(rewrites):
            pieces = self._apply(pieces, rewrite, cell.bare_lines) or [_Piece("", "")]
        start, end = place
        if self._text[start] == '"':
            return Rewrite(start + 1, end - 1, "".join(piece.spelling for piece in pieces))
        items = list(self._members(start).values())
        literals = [f'"{piece.spelling}"' for piece in pieces if piece.text or piece.offset >= 0]
        if not items or not literals:
            return Rewrite(start, end, f"[{', '.join(literals)}]")
        separator = "," + self._text[start + 1 : items[0][0]]
        if len(items) > 1:
            separator = self._text[items[0][1] : items[1][0]]
        return Rewrite(items[0][0], items[-1][1], separator.join(literals))

    def _find_lines(self, cell: SavedCell) -> list[int]:
        if not (pieces := list(self._pieces(cell))):
            return [(self._find(cell.address) or self._find(cell.address[:-1]) or (0, 0))[0]]
        starts = _starts(pieces)
        return [pieces[bisect_right(starts, at) - 1].offset for at in line_starts(cell.source)]

    def _apply(self, pieces: list[_Piece], rewrite: Rewrite, bare_lines: bool) -> list[_Piece]:
        starts = _starts(pieces)
        first, last = (bisect_right(starts, at) - 1 for at in (rewrite.start, rewrite.end))
        touched, base = pieces[first : last + 1], starts[first]
        text = "".join(piece.text for piece in touched)
        text = text[: rewrite.start - base] + rewrite.text + text[rewrite.end - base :]
        unchanged = {piece.text: piece for piece in touched}
        lines = [
            unchanged.get(line) or _Piece(line, self._spell(line[:-1] if bare_lines else line))
            for line in _LINE.findall(text)
        ]
        return pieces[:first] + lines + pieces[last + 1 :]

    def _spell(self, text: str) -> str:
        return json.dumps(text, ensure_ascii=self._text.isascii())[1:-1]

    def _pieces(self, cell: SavedCell) -> Iterator[_Piece]:
        start, end = self._find(cell.address) or (0, 0)
        ranges: list[tuple[int, int]] = []
        if end and self._text[start] == "[":
            ranges = [(first + 1, last - 1) for first, last in self._members(start).values()]
        elif end and self._text[start] == '"':
            lines = _ESCAPED_LINE.finditer(self._text, start + 1, end - 1)
            ranges = [line.span() for line in lines if line[0]]
        for first, last in ranges if cell.source else ():
            spelling = self._text[first:last]
            text = json.loads(f'"{spelling}"') + ("\n" if cell.bare_lines else "")
            yield _Piece(text, spelling, first)

    def _find(self, address: Sequence[Key]) -> tuple[int, int] | None:
        place: tuple[int, int] | None = (self._skip(0), len(self._text))
        for key in address:
            place = self._members(place[0]).get(key) if place else None
        return place

    def _members(self, start: int) -> dict[Key, tuple[int, int]]:
        """The range of each value in the object or array that opens at `start`."""
        if start not in self._children:
            members: dict[Key, tuple[int, int]] = {}
            position = self._skip(start + 1)
            while self._text[position] not in "]}":
                key: Key = len(members)
                if self._text[start] == "{":
                    key, position = _decode(self._text, position)
                    position = self._skip(position)
                members[key] = (position, _decode(self._text, position)[1])
                position = self._skip(members[key][1])
            self._children[start] = members
        return self._children[start]

    def _skip(self, position: int) -> int:
        return _PUNCTUATION.match(self._text, position).end()  # type: ignore[union-attr]


def _starts(pieces: Sequence[_Piece]) -> list[int]:
    return [0, *accumulate(len(piece.text) for piece in pieces[:-1])]
