"""The tree of one statement, shared by all statements with the same text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from leaklint.core.recent import Recent
from leaklint.core.stack import with_a_deep_stack
from leaklint.source.blocks import block_excess
from leaklint.source.positions import Positions
from leaklint.source.problems import Fault
from leaklint.source.recovery import Recovery, syntax_fault
from leaklint.source.scanner import Scan
from leaklint.source.snippets import Rewrite, Snippet
from leaklint.source.syntax import Tree, parse_scanned, parse_unscanned

if TYPE_CHECKING:
    import libcst

CACHED_CHARACTERS = 1_000_000


class Parsed:
    __slots__ = ("_indent", "_positions", "_snippet", "faults", "nodes")

    def __init__(self, snippet: Snippet, tree: Tree, faults: Sequence[Fault] = ()) -> None:
        self.nodes, self._indent = tree
        self.faults = faults
        self._snippet = snippet
        self._positions: Positions | None = None

    def range(self, node: libcst.CSTNode) -> tuple[int, int]:
        """Where one of these nodes lies in the statement's text. KeyError for any other."""
        if self._positions is None:
            positions = with_a_deep_stack(lambda: Positions(self.nodes, self._indent))
            # What LibCST writes lacks form feeds, and the space before an `except`'s colon.
            if not positions.code.startswith(self._snippet.text):
                dropped = _dropped(self._snippet.text, positions.code)
                self._snippet = self._snippet.rewritten(dropped)
            self._positions = positions
        start, end = self._positions.range(node)
        size = len(self._snippet.text)
        return self._snippet.origin(min(start, size), min(end, size))


def _dropped(text: str, rendered: str) -> Iterator[Rewrite]:
    """The characters of a text that its rendering lacks."""
    kept = 0
    for offset, character in enumerate(text):
        if rendered.startswith(character, kept):
            kept += 1
        else:
            yield Rewrite(offset, offset + 1)


def _parse(text: str, is_safe: bool) -> Parsed:
    snippet = Snippet(text)
    if is_safe and not isinstance(tree := parse_scanned(text), str):
        return Parsed(snippet, tree)
    scan = Scan(text)
    if excess := block_excess(text, scan.lines):
        return Parsed(snippet, Tree(()), [Fault(0, scan.lines[0].end, excess)])
    recovery = Recovery(scan)
    if not recovery.saved_anything:
        return Parsed(snippet, Tree(()), recovery.faults)
    mended = snippet.rewritten(recovery.rewrites)
    if isinstance(tree := parse_unscanned(mended.text), str):
        return Parsed(snippet, Tree(()), [syntax_fault(0, scan.lines[0].end, tree)])
    return Parsed(mended, tree, recovery.faults)


_trees = Recent[Parsed](CACHED_CHARACTERS)


def parse(text: str, is_safe: bool) -> Parsed:
    return _trees.get(text, len(text), lambda: _parse(text, is_safe))
