"""Reads a value as a number, a time, a key, a list of names, or the taints that it carries."""

import re
from collections.abc import Hashable
from datetime import date
from functools import lru_cache

from leaklint.domain.data import BLANK, NO_TAINTS, Column, Nature, Taints, mix
from leaklint.domain.linear import Linear
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    External,
    Items,
    Labels,
    Option,
    Slice,
    Table,
    Unknown,
    Value,
)
from leaklint.effects.values.objects import Estimator

_DATE = re.compile(r"((?:19|20)\d\d)(?:[-/](\d\d?))?(?:[-/](\d\d?))?(?:[ T](\d\d):[\d:.+Z]*)?")
_OTHER_DATE = re.compile(r"\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d")
_MAX_NESTING = 4


def settled(value: Value) -> Value:
    return value.became or value if type(value) is Unknown else value


def by_default(value: Value) -> Value:
    return Const(value.values[0]) if type(value) is Option else value


def day_number(year: int, month: int, day: int) -> Linear | None:
    try:
        return Linear(date(year, month, day).toordinal())
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=1024)
def date_in(text: str) -> Linear | None:
    if found := _DATE.fullmatch(text):
        day = day_number(int(found[1]), int(found[2] or 1), int(found[3] or 1))
        return day and day.moved(int(found[4] or 0) / 24)
    return Linear.of(text) if _OTHER_DATE.fullmatch(text) else None


def number_of(value: Value | None) -> Linear | None:
    if isinstance(value, Const):
        if isinstance(value.value, int | float):
            return Linear(value.value) if abs(value.value) < 1e18 else None
        return date_in(value.value) if isinstance(value.value, str) else None
    if isinstance(value, Derived):
        return value.number or Linear.of(value)
    if isinstance(value, Unknown):
        return value.number
    if isinstance(value, Table):
        data = value.data
        return Linear.of(
            (Table, data.rows, data.whole) if data.series and not data.element else value
        )
    return Linear.of(value.path) if isinstance(value, External) else None


def is_moment(value: Value | None) -> bool:
    if isinstance(value, Const):
        return isinstance(value.value, str) and date_in(value.value) is not None
    return isinstance(value, Derived) and value.column.nature is Nature.TIME


def key_of(value: Value | None) -> Hashable:
    """Equal for values that are certainly equal."""
    if value is None or isinstance(value, Const):
        return value and value.value
    if isinstance(value, Items) and not value.is_open:
        return tuple(key_of(item) if not isinstance(item, Items) else item for item in value.items)
    return number_of(value) or value


def text_of(value: Value | None) -> str | None:
    """A string, with `*` for the parts that are not known."""
    if isinstance(value, Const):
        return str(value.value) if isinstance(value.value, str | int) else None
    return value.text if isinstance(value, Derived) else None


def names_of(value: Value | None) -> list[Hashable] | None:
    """The column names that a constant, or a list of constants, gives."""
    value = value and by_default(value)
    if isinstance(value, Const):
        return [value.value] if isinstance(value.value, str | int) else None
    if isinstance(value, Items) and not value.is_open:
        names = [item.value for item in map(by_default, value.items) if isinstance(item, Const)]
        return names if len(names) == len(value.items) else None
    return None


def column_of(value: Value | None, depth: int = 0) -> Column:
    """All that a value would pass on to a column that is computed from it."""
    if value is None or type(value) is Const:
        return BLANK
    value = settled(value)
    if isinstance(value, Derived):
        return value.column
    if isinstance(value, Table):
        return value.data.whole
    if isinstance(value, Unknown | Labels):
        return Column(value.taints) if value.taints else BLANK
    if isinstance(value, Estimator):
        return Column(frozenset(value.steps))
    if depth < _MAX_NESTING:
        if isinstance(value, Items):
            return mix([column_of(item, depth + 1) for item in value.items])
        if isinstance(value, Entries):
            return mix(column_of(item, depth + 1) for item in value.fields.values())
        if isinstance(value, Slice):
            return mix([column_of(value.start), column_of(value.stop)])
    return BLANK


def taints_of(*values: Value | None) -> Taints:
    taints = NO_TAINTS
    for value in values:
        if more := value.data.taints if type(value) is Table else column_of(value).taints:
            taints = taints | more if taints else more
    return taints
