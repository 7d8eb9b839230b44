"""The tree of one statement, shared by all statements with the same text."""

from __future__ import annotations

import sys
import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from leaklint.source.blocks import block_excess
from leaklint.source.cells import line_starts
from leaklint.source.problems import Fault
from leaklint.source.recovery import Recovery, syntax_fault
from leaklint.source.scanner import Scan
from leaklint.source.snippets import Snippet
from leaklint.source.syntax import parse_scanned, parse_unscanned

if TYPE_CHECKING:
    import libcst
    from libcst.metadata import CodeRange

CACHED_CHARACTERS = 200_000
# Enough for LibCST to walk the tallest tree that the limits allow.
_FRAMES_FOR_POSITIONS = 20_000


class Parsed:
    __slots__ = ("_module", "_positions", "_snippet", "_starts", "faults", "nodes")

    def __init__(
        self, snippet: Snippet, module: libcst.Module | None, faults: Sequence[Fault] = ()
    ) -> None:
        self.nodes: Sequence[libcst.BaseStatement] = module.body if module else ()
        self.faults = faults
        self._snippet = snippet
        self._module = module
        self._positions: Mapping[libcst.CSTNode, CodeRange] | None = None
        self._starts: Sequence[int] = ()

    def range(self, node: libcst.CSTNode) -> tuple[int, int]:
        """Where one of these nodes lies in the statement's text. KeyError for any other."""
        if self._positions is None:
            self._starts = line_starts(self._snippet.text + "\n")
            self._positions = _positions(self._module) if self._module else {}
        place = self._positions[node]
        start, end = (
            min(
                self._starts[min(at.line, len(self._starts)) - 1] + at.column,
                len(self._snippet.text),
            )
            for at in (place.start, place.end)
        )
        return self._snippet.origin(start, end)


def _positions(module: libcst.Module) -> Mapping[libcst.CSTNode, CodeRange]:
    from libcst.metadata import MetadataWrapper, PositionProvider

    wrapper = MetadataWrapper(module, unsafe_skip_copy=True)
    try:
        return wrapper.resolve(PositionProvider)
    except RecursionError:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _FRAMES_FOR_POSITIONS)
        try:
            return wrapper.resolve(PositionProvider)
        finally:
            sys.setrecursionlimit(limit)


def _parse(text: str, is_safe: bool) -> Parsed:
    snippet = Snippet(text)
    if is_safe and not isinstance(tree := parse_scanned(text), str):
        return Parsed(snippet, tree)
    scan = Scan(text)
    if excess := block_excess(text, scan.lines):
        return Parsed(snippet, None, [Fault(0, scan.lines[0].end, excess)])
    recovery = Recovery(scan)
    if not recovery.saved_anything:
        return Parsed(snippet, None, recovery.faults)
    mended = snippet.rewritten(recovery.rewrites)
    if isinstance(tree := parse_unscanned(mended.text), str):
        return Parsed(snippet, None, syntax_fault(text, 0, len(text), tree))
    return Parsed(mended, tree, recovery.faults)


class _Cache:
    """The most recently used trees, bounded by the length of their text."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, Parsed] = OrderedDict()
        self._characters = 0
        self._lock = threading.Lock()

    def parse(self, text: str, is_safe: bool) -> Parsed:
        with self._lock:
            if (parsed := self._entries.get(text)) is not None:
                self._entries.move_to_end(text)
                return parsed
            parsed = self._entries[text] = _parse(text, is_safe)
            self._characters += len(text)
            while self._characters > CACHED_CHARACTERS:
                self._characters -= len(self._entries.popitem(last=False)[0])
            return parsed


parse = _Cache().parse
