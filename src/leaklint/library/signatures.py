"""Says where a call has the argument that plays each role.

A signature reads like Python's: `data, _, n|count as size=5, *, seed`. A parameter lists its
keywords, then its role if that is not its keyword, then its default. `_` is one that plays no role.
"""

from ast import literal_eval
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple


class Parameter(NamedTuple):
    position: int | None = None
    keywords: tuple[str, ...] = ()
    default: Any = None


ABSENT = Parameter()


@cache
def parameters(*signatures: str) -> Mapping[str, Parameter]:
    """Each signature adds keywords to the earlier ones, and overrides positions and defaults."""
    if not signatures:
        return {}
    found = dict(parameters(*signatures[:-1]))
    by_position = True
    for at, text in enumerate(filter(None, map(str.strip, signatures[-1].split(",")))):
        by_position &= text != "*"
        for role, each in found.items() if by_position else ():
            if each.position == at:
                found[role] = each._replace(position=None)
        if text not in ("*", "_"):
            names, _, default = text.partition("=")
            keywords, _, role = names.partition(" as ")
            earlier = found.get(role or keywords, ABSENT)
            found[role or keywords] = Parameter(
                at if by_position else earlier.position,
                tuple(dict.fromkeys((*keywords.split("|"), *earlier.keywords))),
                literal_eval(default) if default else earlier.default,
            )
    return found
