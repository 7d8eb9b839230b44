"""Values that differ with the outcome of a condition.

After `if flag: rows = a` and `else: rows = b`, `rows` holds a `OneOf`. An operation on it runs once
for each outcome of `flag`. Values that share a condition stay in step: one arm's training rows
never meet the other arm's test rows.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from leaklint.domain.data import Input
from leaklint.domain.heap import Mutable, clock
from leaklint.domain.sites import Site
from leaklint.domain.values import Value


@dataclass(eq=False, slots=True)
class Condition:
    """A test whose outcome is not known."""

    born: int = field(default_factory=clock.__next__)
    # Its arms left different rows, so whatever else it decides is kept apart too.
    parts_rows: bool = False
    # The test that first asked it, and the outcome under which that test is true.
    asked: tuple[Site, bool] | None = None
    # The only outcome that is still followed, once a bound has dropped the other.
    followed: bool | None = None
    # The cells of one row that the test reads.
    cells: frozenset[Input] = frozenset()


class UndecidedError(Exception):
    """An operation read a value that depends on `condition`, and must run for each outcome."""

    def __init__(self, condition: Condition) -> None:
        self.condition = condition


class Decisions:
    """The outcomes that hold for the code that is running."""

    def __init__(self) -> None:
        self.taken: dict[Condition, bool] = {}
        # When the running operation began, if it can be restarted to decide a condition.
        self.restartable_since = 0
        self.has_alternatives = False
        # The tests that a restarted operation meets again, with their outcomes.
        self.replayed: dict[Site, bool] = {}
        self._conditions: dict[Hashable, Condition] = {}

    def condition(self, question: Hashable, site: Site, holds: bool) -> Condition:
        """Equal questions share a condition. One that is asked again in its own arm is new."""
        known = self._conditions.get(question)
        if known is None or known in self.taken or known.followed is not None:
            known = Condition(asked=(site, holds))
            self._conditions.setdefault(question, known)
        return known

    def shared(self, question: Hashable) -> Condition:
        return self._conditions.setdefault(question, Condition())

    def forget_questions(self) -> None:
        self._conditions.clear()

    def forget_after(self, count: int) -> None:
        while len(self.taken) > count:
            self.taken.popitem()


class OneOf(Value):
    """`yes` if the condition holds, and `no` if not. Either may be a `OneOf` in turn."""

    __slots__ = ("condition", "decisions", "no", "size", "yes")

    def __init__(self, decisions: Decisions, condition: Condition, yes: Any, no: Any) -> None:
        decisions.has_alternatives = True
        self.decisions = decisions
        self.condition = condition
        self.yes = yes
        self.no = no
        self.size: int = (yes.size if type(yes) is OneOf else 1) + (
            no.size if type(no) is OneOf else 1
        )


def members(value: Any) -> Iterator[Any]:
    """Each value that `value` may be, given the decisions in force."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if type(value) is OneOf and type(value := pruned(value)) is OneOf:
            waiting += value.no, value.yes
        else:
            yield value


def pruned(value: Any) -> Any:
    """`value` less the leading conditions that are decided."""
    while type(value) is OneOf:
        holds = value.decisions.taken.get(value.condition, value.condition.followed)
        if holds is None:
            break
        value = value.yes if holds else value.no
    return value


def chosen(value: Any) -> Any:
    """The member that the decisions select. Where nothing can restart, it is the first."""
    while type(value) is OneOf and type(value := pruned(value)) is OneOf:
        condition, start = value.condition, value.decisions.restartable_since
        if start and (condition.born < start or condition.asked):
            raise UndecidedError(condition)
        value = value.yes
    return value


class _VaryingFields(dict[Any, Any]):
    """Fields that hold a `OneOf`. Readers get the chosen member, so effects never meet one."""

    def __getitem__(self, key: Hashable) -> Any:
        value = chosen(super().__getitem__(key))
        return tuple(map(chosen, value)) if type(value) is tuple else value

    def get(self, key: Hashable, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __iter__(self) -> Iterator[Any]:
        # Defining this makes `dict(fields)` and `{**fields}` read through `__getitem__`.
        return super().__iter__()

    def values(self) -> Any:
        return [self[key] for key in self]

    def items(self) -> Any:
        return [(key, self[key]) for key in self]


def varies(value: Any) -> bool:
    return type(value) is OneOf or (type(value) is tuple and OneOf in map(type, value))


def allow_alternatives(owner: Mutable) -> None:
    """Call this before a value that `varies` is stored in anything but a scope."""
    if type(owner.fields) is dict:
        owner.fields = _VaryingFields(owner.fields)


def assuming(value: Any, condition: Condition | None, holds: bool) -> Any:
    """`value` where the condition has that outcome."""
    if type(value) is not OneOf or type(value := pruned(value)) is not OneOf:
        return value
    if value.condition is condition:
        return assuming(value.yes if holds else value.no, condition, holds)
    yes, no = assuming(value.yes, condition, holds), assuming(value.no, condition, holds)
    if yes is value.yes and no is value.no:
        return value
    return yes if yes is no else OneOf(value.decisions, value.condition, yes, no)
