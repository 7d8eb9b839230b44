"""Python's method resolution order, as linked lists that share their ends.

Sharing keeps a deep hierarchy linear in time and memory.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

_Class = TypeVar("_Class")


class Order(Generic[_Class]):
    """A class, and the rest of the order after it."""

    def __init__(self, first: _Class, rest: "Order[_Class] | None") -> None:
        self.first = first
        self.rest = rest
        self.length: int = rest.length + 1 if rest else 1
        self._owners: dict[str, _Class | None] = {}

    def links(self) -> "Iterator[Order[_Class]]":
        link: Order[_Class] | None = self
        while link:
            yield link
            link = link.rest

    def owner_of(self, name: str, defines: Callable[[_Class, str], bool]) -> _Class | None:
        if name in self._owners:
            return self._owners[name]
        passed, owner = [], None
        for link in self.links():
            passed.append(link)
            if name in link._owners or defines(link.first, name):
                owner = link._owners.get(name, link.first)
                break
        for link in passed:
            link._owners[name] = owner
        return owner


def linearised(made: _Class, bases: Sequence[Order[_Class]]) -> Order[_Class]:
    """The C3 merge. Where Python would refuse the bases, the leftmost goes first."""
    ends: list[Order[_Class] | None] = list(bases) or [None]
    heads: list[list[_Class]] = [[] for _ in ends]
    while any(end is not ends[0] for end in ends):
        at, longest = max(
            ((at, end) for at, end in enumerate(ends) if end), key=lambda e: e[1].length
        )
        heads[at].append(longest.first)
        ends[at] = longest.rest
    order = ends[0]
    for each in reversed(_merged([*heads, [head[0] for head in heads if head]])):
        order = Order(each, order)
    return Order(made, order)


def _merged(lists: list[list[_Class]]) -> list[_Class]:
    pending = [dict.fromkeys(each) for each in lists if each]
    merged = []
    while pending:
        firsts = [next(iter(each)) for each in pending]
        pairs = list(zip(pending, firsts, strict=True))
        free = (
            one for one in firsts if all(one is first or one not in each for each, first in pairs)
        )
        merged.append(next(free, firsts[0]))
        for each in pending:
            each.pop(merged[-1], None)
        pending = [each for each in pending if each]
    return merged
