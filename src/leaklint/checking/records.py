"""Values as JSON for the cache, and back. Their own annotations say how to read them."""

import json
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from operator import call
from typing import Any, get_args, get_origin, get_type_hints


def to_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=_as_list).encode()


def from_json(text: bytes, kind: Any) -> Any:
    return _reader(kind)(json.loads(text))


def _as_list(value: Any) -> list[Any]:
    """A set or a dataclass, which `json` cannot write as it does a named tuple."""
    is_set = isinstance(value, set)
    return list(value) if is_set else [getattr(value, each.name) for each in fields(value)]


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """The function that makes a value of this type from its JSON."""
    origin, arguments = get_origin(kind), get_args(kind)
    parts = [
        _reader(each) for each in arguments or get_type_hints(kind).values() if each is not ...
    ]
    if origin is None:
        # A named tuple or a dataclass has parts. A string, a number or an enumeration has none.
        return (lambda values: kind(*map(call, parts, values))) if parts else kind
    if origin is dict:
        return lambda entries: {key: parts[1](each) for key, each in entries.items()}
    if origin in (list, set) or ... in arguments:
        return lambda items: origin(map(parts[0], items))
    if origin is tuple:
        return lambda items: tuple(map(call, parts, items))
    if arguments[1:] == (type(None),):
        return lambda value: None if value is None else parts[0](value)
    raise TypeError(f"the cache cannot hold a {kind}")
