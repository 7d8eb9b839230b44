"""Where an operation happened."""

from typing import Any, NamedTuple

from leaklint.core.spans import Span
from leaklint.source.statements import Statement


class Site(NamedTuple):
    """A syntax node and the chain of calls that led to it. Its position is computed on demand."""

    statement: Statement
    node: Any
    caller: "Site | None" = None

    @property
    def span(self) -> Span:
        return self.statement.span(self.node)

    @property
    def place(self) -> tuple[Statement, Any]:
        return (self.statement, self.node)
