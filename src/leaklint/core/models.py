"""How much of the checked code was understood."""

from typing import NamedTuple

from leaklint.core.spans import Span


class ModelPlace(NamedTuple):
    """A place that trains a model, as one entry file shows it."""

    span: Span
    # Unique in its file. A cached span may be out of date after an edit that this outlives.
    identity: str
    followed: bool
    # It trains a model that another place stands for.
    is_part: bool


class Coverage(NamedTuple):
    seen: int
    followed: int
