"""The base of the enumerations that the interpreter keeps in sets and keys."""

from enum import Enum


class Tag(Enum):
    # `Enum` hashes the member's name in Python code, which is several times slower.
    __hash__ = object.__hash__
