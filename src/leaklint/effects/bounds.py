"""Keeps the alternatives of a value few: merges those that are alike, then drops some."""

from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from typing import Any

from leaklint.domain.alternatives import Condition, OneOf, assuming, members, pruned
from leaklint.domain.data import Data
from leaklint.domain.rows import Side, pooled
from leaklint.domain.values import Const, Derived, Entries, Items, Table, Unknown, Value
from leaklint.effects.values.merging import form_of, information, merge_tables
from leaklint.effects.values.objects import Estimator

MAX_ALTERNATIVES = 8
# A row of `if` statements doubles the alternatives each time, so it has a lower bound.
_MAX_COMBINATIONS = 4
# Each of the user's classes with a `fit` of its own is a study, so more of those are kept.
_MAX_LEARNERS = 16


def bounded(both: OneOf, join: Callable[[Any, Any], Any]) -> Any:
    """`both`, with few enough members. `join` gives one value for two that are alike."""
    combines = type(both.yes) is type(both.no) is OneOf
    if both.size <= (_MAX_COMBINATIONS if combines else MAX_ALTERNATIVES):
        return both
    return _within_bound(_with_alike_merged(both, join))


def _with_alike_merged(value: Any, join: Callable[[Any, Any], Any]) -> Any:
    """Drops the conditions that only choose among members that are alike."""
    value = pruned(value)
    if type(value) is not OneOf:
        return value
    kinds = map(_likeness, members(value))
    first = next(kinds)
    if all(each == first for each in kinds):
        return _stand_in(sorted(members(value), key=_rank), join)
    yes, no = _with_alike_merged(value.yes, join), _with_alike_merged(value.no, join)
    return OneOf(value.decisions, value.condition, yes, no)


def one_of_each_kind(values: Sequence[Value]) -> list[Value]:
    """The values that stand for a list that is too long to visit whole, whatever its order."""
    if len(values) <= _MAX_COMBINATIONS:
        return list(values)
    kinds = {_likeness(each): each for each in sorted(values, key=_rank)[::-1]}
    kept = sorted(kinds.values(), key=_rank)[:MAX_ALTERNATIVES]
    return [each for each in dict.fromkeys(values) if each in kept]


def _within_bound(value: Any) -> Any:
    """Drops members until few enough are left: those that repeat another, then the least known.

    The outcome that led to a dropped member is dropped for all values, so that they stay paired.
    """
    learners = sum(getattr(getattr(each, "of", each), "fits", False) for each in members(value))
    bound = MAX_ALTERNATIVES + min(learners, _MAX_LEARNERS)
    while len(ranked := sorted(members(value), key=_rank)) > bound:
        for alike in (_likeness, _history):
            first = {alike(member): member for member in reversed(ranked)}
            ranked.sort(key=lambda member: first[alike(member)] is not member)
        condition, holds = _last_step_to(value, ranked[-1]) or (value.condition, False)
        condition.followed = not holds
    return assuming(value, None, True)


def _last_step_to(value: Any, member: Any) -> tuple[Condition, bool] | None:
    if type(value := pruned(value)) is not OneOf:
        return None
    for holds, arm in ((False, value.no), (True, value.yes)):
        if pruned(arm) is member:
            return value.condition, holds
    return _last_step_to(value.no, member) or _last_step_to(value.yes, member)


def _rank(member: Any) -> tuple[int, str]:
    """An order that does not depend on which arm came first."""
    named = getattr(member, "of", member)
    return -information(member), str(getattr(named, "name", None) or getattr(named, "path", ""))


def _likeness(member: Any) -> Hashable:
    data = member.data if isinstance(member, Table) else member
    if isinstance(data, Data):
        sides = [p.side for each in data.rows for p in each.path if isinstance(p.side, Side)]
        origins = frozenset(each.origin for each in data.rows)
        return (origins, frozenset(sides), data.series, data.element, data.positions)
    if isinstance(member, Estimator) and not (member.fields or member.children):
        return (Estimator, member.kind)
    if isinstance(member, Const | Derived | Unknown):
        return Derived
    if isinstance(member, Items):
        return (
            Items,
            *dict.fromkeys(
                _likeness(each)
                for each in member.items
                if each is not member and not isinstance(each, Items)
            ),
        )
    return type(member).__name__ if isinstance(member, tuple | Entries) else id(member)


def _history(member: Any) -> Hashable:
    """What was done to a table's rows, or to a model's, wherever they came from."""
    data = member.data if isinstance(member, Table) else member
    if isinstance(data, Data):
        paths = frozenset((each.copies, *(p.side for p in each.path)) for each in data.rows)
        return (paths, data.taints, data.stacked, form_of(data))
    if isinstance(member, Estimator) and (member.steps or member.trainings):
        seen = [*(each.data for each in member.steps), *(e.features for e in member.trainings)]
        return (member.kind, *map(_history, seen))
    return _likeness(member)


def _stand_in(group: list[Any], join: Callable[[Any, Any], Any]) -> Any:
    first = group[0]
    if isinstance(first, Table | Data):
        tables = [each.data if isinstance(each, Table) else each for each in group]
        data = reduce(merge_tables, tables)
        data = data._replace(rows=pooled([s for each in tables for s in each.rows]), picks=None)
        return Table(data) if isinstance(first, Table) else data
    if isinstance(first, tuple) and not all(isinstance(x, Value) for each in group for x in each):
        # Fits: a model may have had any of them.
        fits = dict.fromkeys(fit for each in group for fit in each)
        return tuple(sorted(fits, key=lambda fit: fit.order))
    return reduce(join, group)
