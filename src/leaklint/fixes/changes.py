"""Everything that may alter a table: writes to it, writes through an alias, and helpers."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import libcst as cst

from leaklint.fixes import syntax, tables
from leaklint.fixes.editing import require
from leaklint.fixes.scope import Scope, Unit, Write
from leaklint.fixes.tables import Columns

_HARMLESS = frozenset({"print", "display", "len", "type", "list"})


class Change(NamedTuple):
    """`write` is None for a call to a helper that may do anything to the table."""

    unit: Unit
    write: Write | None

    @property
    def rebinds(self) -> bool:
        return self.write is not None and not self.write.in_place


def changes_before(scope: Scope, name: str, at: Unit, columns: Columns = None) -> Iterator[Change]:
    """The latest first. With `columns`, writes to other columns alone are left out."""
    if columns is None:
        runs = [changes_to(scope, name)]
    else:
        by_column = _by_column(scope, name)
        runs = [by_column.get(each, []) for each in (None, *columns)]
    merged = heapq.merge(*(_backwards(run, at) for run in runs), key=_position, reverse=True)
    return (change for change, _ in groupby(merged))


def _position(change: Change) -> int:
    return change.unit.position


def _backwards(changes: list[Change], at: Unit) -> Iterator[Change]:
    end = bisect_left(changes, at.position, key=_position)
    return (changes[index] for index in reversed(range(end)))


@lru_cache(maxsize=64)
def _by_column(scope: Scope, name: str) -> dict[str | None, list[Change]]:
    found: dict[str | None, list[Change]] = {}
    for change in changes_to(scope, name):
        touched = tables.columns_in(change.write.target) if change.write else None
        for column in touched or [None]:
            found.setdefault(column, []).append(change)
    return found


def changes_on_earlier_passes(scope: Scope, name: str, at: Unit) -> list[Change]:
    """The changes from `at` to the end of the loop around it."""
    return [
        each
        for each in (changes_to(scope, name) if at.loops else ())
        if each.unit.position >= at.position and at.loops[0] in each.unit.within
    ]


@lru_cache(maxsize=64)
def changes_to(scope: Scope, name: str) -> list[Change]:
    found = _direct(scope, name)
    for alias, bound in _aliases(scope, name):
        found += [
            change
            for change in _direct(scope, alias)
            if not change.rebinds and scope.binding(alias, change.unit) in (bound, None)
            if change.unit.position > bound.position
        ]
    return sorted(found, key=_position)


def _direct(scope: Scope, name: str) -> list[Change]:
    found: list[Change] = []
    for unit in scope.mentioning(name):
        if unit.is_definition:
            require(not (name in unit.altered_inside and unit in scope.readers(name, unit)))
        elif writes := [each for each in unit.writes if each.name == name]:
            found += [Change(unit, each) for each in writes]
        elif any(_may_alter(scope, unit, call, name) for call in unit.calls):
            found.append(Change(unit, None))
    return found


def _may_alter(scope: Scope, unit: Unit, call: cst.Call, name: str) -> bool:
    function = syntax.name_of(call.func)
    if not function or name not in (syntax.name_of(each.value) for each in call.args):
        return False
    if definitions := [each for each in scope.module.changes(function) if each.is_definition]:
        return any(each.altered_inside for each in definitions)
    return isinstance(unit.node, cst.Expr) and call is unit.value and function not in _HARMLESS


def _aliases(scope: Scope, name: str) -> list[tuple[str, Unit]]:
    """`other = name`, `name = other`, and the variables of loops over lists that hold `name`."""
    found = []
    for unit in scope.mentioning(name):
        pair = (syntax.name_of(unit.target), syntax.name_of(unit.value))
        if pair[0] and pair[1]:
            other = pair[0] if pair[1] == name else pair[1]
            bound = unit if other == pair[0] else scope.binding(other, unit)
            found += [(other, bound)] if bound and other != name else []
        listed = syntax.name_of(unit.target) if syntax.elements_of(unit.value) else None
        for loop in scope.mentioning(listed) if listed else [unit]:
            if isinstance(loop.node, cst.For) and name in looped_over(scope, loop):
                found += [(each.name, loop) for each in loop.writes]
    return list(dict.fromkeys(found))


def looped_over(scope: Scope, loop: Unit) -> list[str | None]:
    """The variables in `for each in [train, test]`."""
    if not isinstance(loop.node, cst.For):
        return []
    listed, _ = scope.definition(loop.node.iter, loop)
    return [syntax.name_of(each) for each in syntax.elements_of(listed)]
