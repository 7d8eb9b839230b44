"""Puts the interpreter's objects back as they were.

The heap takes back only what a branch may write. A snapshot covers all that can be reached from a
machine. It is restored in place, so closures and keys that rest on identity stay valid.
"""

import gc
from datetime import date, timedelta
from enum import Enum
from fractions import Fraction
from functools import cache, partial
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
        seen, waiting = set[int](), [root]
        for each in waiting:
            kind: type = type(each)
            if id(each) not in seen and _may_hold_state(kind):
                seen.add(id(each))
                waiting += self._save(each, kind)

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

    def _save(self, owner: Any, kind: type) -> list[Any]:
        """Returns the objects that it holds."""
        if kind is FunctionType:
            return [owner.__closure__, owner.__defaults__, owner.__kwdefaults__]
        if isinstance(owner, dict):
            self._dicts.append((owner, dict(dict.items(owner))))
        elif isinstance(owner, list):
            self._lists.append((owner, owner.copy()))
        elif isinstance(owner, set):
            self._sets.append((owner, owner.copy()))
        elif names := _slots_of(kind):
            self._slots += [(owner, name, getattr(owner, name)) for name in names]
        return (
            [vars(owner), *gc.get_referents(owner)]
            if kind.__dictoffset__
            else gc.get_referents(owner)
        )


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
