"""What each variable was given, so that a message can name it."""

from collections import defaultdict
from typing import Any, NamedTuple

from leaklint.domain.sites import Site


class Binding(NamedTuple):
    name: str
    # The name itself, or an attribute such as `self.rows`.
    site: Site
    # The syntax node of the function that owns the variable. None for a module.
    function: Any
    # A table's data at that time, any other value, or None after `del`.
    held: object
    # It is there before the first line of its scope runs, as a parameter is.
    is_given: bool = False


# By the identity of the call that was running, which tells apart two calls from one place.
Bindings = defaultdict[int, list[Binding]]
