"""Where the nodes of a tree lie in its code.

The places are those of LibCST's `PositionProvider`, at a fraction of its cost: one pass of code
generation counts tokens, and no visitor runs.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from libcst import CSTNode


class Positions:
    def __init__(self, roots: Sequence[CSTNode], indent: str) -> None:
        recorder: Any = _Recorder(indent)
        for root in roots:
            root._codegen(recorder)
        self.code = "".join(recorder.tokens)
        self._ranges: dict[int, tuple[int, int]] = recorder.ranges
        self._offsets = [0, *accumulate(map(len, recorder.tokens))]

    def range(self, node: CSTNode) -> tuple[int, int]:
        start, end = self._ranges[id(node)]
        return self._offsets[start], self._offsets[end]


class _Recorder:
    """Stands in for LibCST's `CodegenState`, and notes each node's first and last token."""

    default_newline = "\n"

    def __init__(self, indent: str) -> None:
        self.default_indent = indent
        self.tokens: list[str] = []
        self.indent_tokens: list[str] = []
        self.ranges: dict[int, tuple[int, int]] = {}
        self.add_token = self.tokens.append
        self.increase_indent = self.indent_tokens.append
        self.decrease_indent = self.indent_tokens.pop
        self._starts: list[int] = []
        self._open: list[tuple[CSTNode, int, CSTNode | None, CSTNode | None]] = []

    def add_indent_tokens(self) -> None:
        self.tokens += self.indent_tokens

    def before_codegen(self, node: CSTNode) -> None:
        self._starts.append(len(self.tokens))

    def after_codegen(self, node: CSTNode) -> None:
        self.ranges.setdefault(id(node), (self._starts.pop(), len(self.tokens)))

    def record_syntactic_position(
        self, node: CSTNode, *, start_node: CSTNode | None = None, end_node: CSTNode | None = None
    ) -> _Recorder:
        """Narrow a node to what the `with` block writes, which leaves out space and parentheses."""
        self._open.append((node, len(self.tokens), start_node, end_node))
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        node, start, first, last = self._open.pop()
        self.ranges[id(node)] = (
            start if first is None else self.ranges[id(first)][0],
            len(self.tokens) if last is None else self.ranges[id(last)][1],
        )
