"""Mutable state that a branch can change and then take back."""

import itertools
from collections.abc import Callable, Hashable
from typing import Any

clock = itertools.count(1)
UNSET: Any = object()


class Mutable:
    """Reads go straight to `fields`; writes go through `Heap.write`."""

    def __init__(self, fields: dict[Any, Any]) -> None:
        self.born = next(clock)
        self.fields = fields

    def stored(self, key: Hashable) -> Any:
        """A field with all of its alternatives, or `UNSET`."""
        return dict.get(self.fields, key, UNSET)


Changes = dict[tuple[Mutable, Hashable], Any]


class Heap:
    def __init__(self, on_write: Callable[[Mutable, Hashable, Any], None] | None = None) -> None:
        self.on_write = on_write
        self._branches: list[tuple[int, Changes]] = []

    def write(self, owner: Mutable, key: Hashable, value: Any) -> None:
        if self.on_write:
            self.on_write(owner, key, value)
        if self._branches:
            started, before = self._branches[-1]
            if owner.born < started:
                before.setdefault((owner, key), owner.stored(key))
        _set(owner, key, value)

    def begin(self) -> None:
        self._branches.append((next(clock), {}))

    def commit(self) -> None:
        """Keep what the branch wrote, as part of the branch around it."""
        _, before = self._branches.pop()
        if before and self._branches:
            started, outer = self._branches[-1]
            for cell, value in before.items():
                if cell[0].born < started:
                    outer.setdefault(cell, value)

    def roll_back(self) -> Changes:
        """Undo the branch, and return what it wrote to objects older than itself."""
        _, before = self._branches.pop()
        if not before:
            return before
        written = {(owner, key): owner.stored(key) for owner, key in before}
        for (owner, key), value in before.items():
            _set(owner, key, value)
        return written


def _set(owner: Mutable, key: Hashable, value: Any) -> None:
    if value is UNSET:
        owner.fields.pop(key, None)
    else:
        owner.fields[key] = value
