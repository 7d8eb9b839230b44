"""What can go wrong in reading or editing a file."""

from typing import NamedTuple

from leaklint.core.spans import Span


class Problem(NamedTuple):
    """Code that could hold a leak and was not read."""

    span: Span
    cause: str


class Fault(NamedTuple):
    """A problem whose place is still a range of some text."""

    start: int
    end: int
    cause: str


class UnreadableError(Exception):
    """Nothing in a file can be read."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


class EditError(ValueError):
    """Edits cannot be written into a file without damaging it."""
