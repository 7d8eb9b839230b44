"""Linear expressions over opaque terms: row counts, slice bounds, and times in days."""

from collections.abc import Hashable
from typing import NamedTuple

# What separates `<=` from `<`. Far below a second, and exact in binary.
INSTANT = 2.0**-24
_ROUNDING = 1e-9


class Linear(NamedTuple):
    constant: float = 0
    terms: frozenset[tuple[Hashable, float]] = frozenset()

    @staticmethod
    def of(term: Hashable) -> "Linear":
        return tuple.__new__(Linear, (0, frozenset({(term, 1.0)})))

    def plus(self, other: "Linear") -> "Linear":
        if not (self.terms and other.terms):
            return Linear(self.constant + other.constant, self.terms or other.terms)
        weights = dict(self.terms)
        for term, weight in other.terms:
            weights[term] = round(weights.get(term, 0) + weight, 9)
        kept = frozenset(item for item in weights.items() if item[1])
        return Linear(self.constant + other.constant, kept)

    def minus(self, other: "Linear") -> "Linear":
        return self.plus(other.times(-1))

    def times(self, factor: float) -> "Linear":
        terms = frozenset((term, round(weight * factor, 9)) for term, weight in self.terms)
        return Linear(self.constant * factor, terms if factor else frozenset())

    def moved(self, amount: float) -> "Linear":
        return Linear(self.constant + amount, self.terms)

    def sign(self) -> int | None:
        """Terms are counts, times and durations, so each is taken to be well above one."""
        if not self.terms:
            return 0 if abs(self.constant) < _ROUNDING else 1 if self.constant > 0 else -1
        if self.constant >= -1 and all(weight > 0 for _, weight in self.terms):
            return 1
        if self.constant <= 1 and all(weight < 0 for _, weight in self.terms):
            return -1
        return None

    def compare(self, other: "Linear") -> int | None:
        return self.minus(other).sign()


ZERO = Linear()
ONE = Linear(1)


def product(a: Linear, b: Linear) -> Linear:
    if a.terms and b.terms:
        return Linear.of(("*", frozenset((a, b))))
    return a.times(b.constant) if a.terms else b.times(a.constant)
