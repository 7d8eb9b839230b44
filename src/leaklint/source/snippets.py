"""Text that remembers where each of its characters came from."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Rewrite(NamedTuple):
    start: int
    end: int
    text: str = ""


class Snippet:
    """The user's text, or something made from it by slicing and rewriting."""

    __slots__ = ("_landings", "_parent", "_rewrites", "_shift", "text")

    def __init__(self, text: str, parent: Snippet | None = None, shift: int = 0) -> None:
        self.text = text
        self._parent = parent
        self._shift = shift
        self._rewrites: Sequence[Rewrite] = ()
        self._landings: Sequence[int] = ()

    def part(self, start: int, end: int | None = None) -> Snippet:
        return Snippet(self.text[start:end], self, start)

    def rewritten(self, rewrites: Iterable[Rewrite]) -> Snippet:
        """Apply rewrites, which are in order and do not overlap."""
        rewrites = list(rewrites)
        if not rewrites:
            return self
        pieces, landings = [], []
        read = written = 0
        for start, end, text in rewrites:
            pieces += [self.text[read:start], text]
            landings.append(written + start - read)
            read, written = end, landings[-1] + len(text)
        pieces.append(self.text[read:])
        result = Snippet("".join(pieces), self)
        result._rewrites, result._landings = rewrites, landings
        return result

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """The range of the first text that a range of this one came from."""
        snippet = self
        while snippet._parent is not None:
            first = snippet._source_of(start)[0]
            start, end = first, (snippet._source_of(end - 1)[1] if end > start else first)
            snippet = snippet._parent
        return start, end

    def _source_of(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._landings, offset) - 1
        if index < 0:
            return self._shift + offset, self._shift + offset + 1
        start, end, text = self._rewrites[index]
        beyond = offset - self._landings[index] - len(text)
        return (start, end) if beyond < 0 else (end + beyond, end + beyond + 1)
