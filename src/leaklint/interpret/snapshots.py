"""Puts the interpreter's objects back as they were.

The heap takes back only what a branch may write. A snapshot covers all that can be reached from a
machine. It is restored in place, so closures and keys that rest on identity stay valid.
"""

import gc
from collections import defaultdict
from datetime import date, timedelta
from enum import Enum
from fractions import Fraction
from functools import cache, partial
from itertools import compress
from pathlib import PurePath
from types import CellType, FunctionType, MethodType
from typing import Any

_STATE = ("leaklint.domain.", "leaklint.effects.", "leaklint.interpret.")
# Nothing that a run writes lies in these, or behind them.
_FIXED = (str, bytes, int, float, complex, Fraction, date, timedelta, range, PurePath, Enum, type)
_FIXED_PACKAGES = ("leaklint.core.", "leaklint.source.", "leaklint.library.", "libcst.", "sqlglot.")
_HOLDERS = (tuple, frozenset, list, set, dict, CellType, FunctionType, MethodType, partial)


class Snapshot:
    def __init__(self, root: object) -> None:
        self._dicts: list[tuple[dict[Any, Any], dict[Any, Any]]] = []
        self._lists: list[tuple[list[Any], list[Any]]] = []
        self._sets: list[tuple[set[Any], set[Any]]] = []
        self._slots: list[tuple[object, str, object]] = []
        # A ring of objects is handled kind by kind, which leaves most of the work to C.
        seen: dict[int, object] = {}
        ring = [root]
        while ring:
            by_kind = defaultdict(list)
            for each in compress(ring, map(_may_hold_state, map(type, ring))):
                if id(each) not in seen:
                    seen[id(each)] = each
                    by_kind[type(each)].append(each)
            ring = []
            for kind, owners in by_kind.items():
                ring += self._save(owners, kind)

    def restore(self) -> None:
        # A subclass of `dict` may read and write in ways of its own.
        for mapping, entries in self._dicts:
            dict.clear(mapping)
            dict.update(mapping, entries)
        for sequence, items in self._lists:
            sequence[:] = items
        for group, members in self._sets:
            group.clear()
            group.update(members)
        for owner, name, value in self._slots:
            object.__setattr__(owner, name, value)

    def _save(self, owners: list[Any], kind: type) -> list[Any]:
        """Returns the objects that they hold."""
        if kind is FunctionType:
            return [(each.__closure__, each.__defaults__, each.__kwdefaults__) for each in owners]
        if issubclass(kind, dict):
            self._dicts += [(each, dict(dict.items(each))) for each in owners]
        elif issubclass(kind, list):
            self._lists += [(each, each.copy()) for each in owners]
        elif issubclass(kind, set):
            self._sets += [(each, each.copy()) for each in owners]
        for name in _slots_of(kind):
            self._slots += [(each, name, getattr(each, name)) for each in owners]
        return [*map(vars, owners if kind.__dictoffset__ else ()), *gc.get_referents(*owners)]


@cache
def _may_hold_state(kind: type) -> bool:
    if kind in (object, type(None), type(...)) or issubclass(kind, _FIXED):
        return False
    if kind.__module__.startswith(_FIXED_PACKAGES):
        return False
    if kind.__module__.startswith(_STATE) or issubclass(kind, _HOLDERS):
        return True
    raise TypeError(f"a snapshot cannot restore a {kind.__qualname__}")


@cache
def _slots_of(kind: type) -> list[str]:
    if kind is CellType:
        return ["cell_contents"]
    return [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
