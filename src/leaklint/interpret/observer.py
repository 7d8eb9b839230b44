"""Lets a caller watch the interpreter at work."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import libcst as cst

from leaklint.domain.heap import Mutable
from leaklint.domain.values import Value

if TYPE_CHECKING:
    from leaklint.interpret.frames import Frame


class Observer:
    def enter(self, node: cst.CSTNode, frame: "Frame") -> None:
        """A statement is about to run."""

    def leave(self, node: cst.CSTNode, frame: "Frame") -> None:
        """The statement has run."""

    def evaluated(self, node: cst.BaseExpression, frame: "Frame", value: Value) -> None:
        """An expression gave a value."""

    def writes(self, owner: Mutable, key: Hashable, value: Any) -> None:
        """A variable, a field or a table's data is about to change."""
