"""Merges the values that two branches leave in one place."""

from itertools import zip_longest
from typing import Any

from leaklint.domain.data import MYSTERY, Column, Data, mix
from leaklint.domain.heap import UNSET
from leaklint.domain.rows import Segment, overlap
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    Items,
    Table,
    Unknown,
    Value,
)
from leaklint.effects.values.properties import column_of, settled
from leaklint.effects.world import World

_MAX_NESTING = 3


def join(world: World, first: Any, second: Any, depth: int = 0) -> Any:
    """Marks are those of either side. Rows never mix: train-or-test is not train-plus-test."""
    if first is second or second is UNSET:
        return first
    if first is UNSET:
        return second
    if isinstance(first, Value) and isinstance(second, Value):
        return _join_values(world, settled(first), settled(second), depth)
    if isinstance(first, Data):
        return _join_data(world, first, second)
    if isinstance(first, tuple) and all(isinstance(item, Value) for item in first + second):
        pairs = zip_longest(first, second, fillvalue=UNSET)
        return tuple(join(world, a, b, depth + 1) for a, b in pairs)
    if isinstance(first, tuple) and first and second and first != second:
        return _choose(world, first, second)
    return first or second


def _choose(world: World, first: Any, second: Any) -> Any:
    world.choices_made += 1
    return first if world.prefers_first else second


def _join_values(world: World, first: Value, second: Value, depth: int) -> Value:
    if isinstance(first, Const) and isinstance(second, Const) and first.value == second.value:
        return first
    if isinstance(first, Table) and isinstance(second, Table):
        data = _join_data(world, first.data, second.data)
        return next((table for table in (first, second) if table.data is data), Table(data))
    if depth < _MAX_NESTING:
        if isinstance(first, Items) and isinstance(second, Items):
            if not (first.items and second.items):
                return first if first.items else second
            uneven = len(first.items) != len(second.items)
            if uneven and not all(isinstance(item, Const) for item in first.items):
                chosen: Value = _choose(world, first, second)
                return chosen
            items = join(world, first.items, second.items, depth)
            return Items(items, is_open=first.is_open or second.is_open)
        if isinstance(first, Entries) and isinstance(second, Entries):
            ours, theirs = first.fields, second.fields
            return Entries(
                {
                    key: join(world, ours.get(key, UNSET), theirs.get(key, UNSET), depth + 1)
                    for key in {**ours, **theirs}
                }
            )
    best, other = sorted((first, second), key=_information, reverse=True)
    if isinstance(best, Table) and best.data.element:
        # The test that chose between them is an input too, and we have not traced it.
        return Table(best.data.holding(mix([best.data.whole, column_of(other), MYSTERY])))
    if isinstance(other, Const) and other.value is None:
        return best
    if isinstance(best, Const | Derived):
        columns = [column_of(best), column_of(other)]
        return Derived(mix(columns)._replace(nature=columns[0].nature))
    return best if world.prefers_first or type(best) is not type(other) else other


def _information(value: Value) -> int:
    if isinstance(value, Const):
        return int(value.value is not None)
    return 2 if isinstance(value, Unknown) else 3 if isinstance(value, Derived) else 4


def _join_data(world: World, first: Data, second: Data) -> Data:
    if first is second or not second.rows:
        return first
    if not first.rows:
        return second
    rows = first.rows
    if rows != second.rows:
        if not (first.element and second.element):
            chosen: Data = _choose(world, first, second)
            return chosen
        if not overlap(rows, second.rows) and rows[0].origin is second.rows[0].origin:
            shared = tuple(part for part in rows[0].path if part in second.rows[0].path)
            rows = (Segment(rows[0].origin, shared, rows[0].copies),)
    if first.series or second.series:
        column = _either(first.whole, second.whole)
        return first.holding(column, first.name)._replace(rows=rows)
    dropped = first.dropped | second.dropped
    columns = {
        name: _either(first.columns.get(name), second.columns.get(name))
        for name in {**first.columns, **second.columns}
        if name not in dropped or (name in first.columns and name in second.columns)
    }
    rest = _either(first.rest, second.rest) if first.rest or second.rest else None
    joined = first._replace(rows=rows, columns=columns, rest=rest, dropped=dropped)
    return joined.temporal(second.timeline.evidence)


def _either(first: Column | None, second: Column | None) -> Column:
    if first is None or second is None or first is second:
        return first or second or MYSTERY
    inputs = first.inputs & second.inputs
    if inputs != first.inputs or inputs != second.inputs:
        inputs |= MYSTERY.inputs
    return Column(first.marks | second.marks, inputs, first.nature)
