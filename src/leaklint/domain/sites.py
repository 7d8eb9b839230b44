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
    def outermost(self) -> "Site":
        """The call, in the code that started the run, that led here."""
        return self.caller.outermost if self.caller else self

    @property
    def line(self) -> object:
        span = self.span
        return (span.path, span.cell, span.line)

    @property
    def body(self) -> tuple["Site | None", object, int | None]:
        """The call of a function, or the cell or script, that holds this code or its lambda."""
        caller = self.caller
        if caller and caller.statement is self.statement:
            if caller.span.line <= self.span.line <= caller.span.end_line:
                return caller.body
        return (caller, self.statement.document, self.statement.cell)

    def is_within(self, call: "Site") -> bool:
        """Whether this is that call, or a place that it led to."""
        return self == call or (self.caller is not None and self.caller.is_within(call))

    @property
    def place(self) -> tuple[Statement, Any]:
        return (self.statement, self.node)
