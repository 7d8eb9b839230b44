"""A cheap test of whether a file could hold a leak. It never needs the parser."""

import re

from leaklint.library.lookup import is_library

__all__ = ["is_library", "may_leak"]

_MODELLING = re.compile(
    rb"fit|predict|_split|Split|Fold|cross_val|backward|as_of|compute_|train|test|group_?[bB]y|sample"
)


def may_leak(data: bytes) -> bool:
    return _MODELLING.search(data) is not None
