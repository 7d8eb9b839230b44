"""Finds what a program has saved, by the path of a file or a folder."""

import posixpath
from fnmatch import fnmatchcase

from leaklint.domain.assumptions import Basis
from leaklint.domain.values import Const, Entries, Items, Table, Value
from leaklint.effects.calls.call import Call
from leaklint.effects.state import State
from leaklint.effects.values.properties import key_of, settled, taints_of, text_of

# In `State.files`, it starts the key under which each saved path itself is kept.
_WRITTEN = object()
_MAX_NESTING = 3


def normalised(path: Value) -> Value:
    """One value for all the spellings of a known path."""
    written = text_of(path)
    return Const(tidied(written)) if written and "*" not in written else path


def tidied(written: str) -> str:
    return posixpath.normpath(written.replace("\\", "/"))


def snapshot(value: Value, depth: int = 0) -> Value:
    """Later changes to a value do not reach its file, nor those to what was loaded."""
    value = settled(value)
    if isinstance(value, Table):
        return Table(value.data)
    if type(value) is Entries and depth < _MAX_NESTING:
        return Entries({key: snapshot(each, depth + 1) for key, each in value.fields.items()})
    if type(value) is Items and depth < _MAX_NESTING:
        return Items((snapshot(each, depth + 1) for each in value.items), is_open=value.is_open)
    return value


def store(state: State, path: Value, value: Value) -> None:
    path = normalised(path)
    state.save(path, value)
    if written := text_of(path):
        state.heap.write(state.files, (_WRITTEN, key_of(path), tidied(written)), path)


def at(call: Call, path: Value | None) -> Value | None:
    """What was saved at `path`, or at the only path that may be the same."""
    if path is None:
        return None
    state, written = call.state, tidied(text_of(path) or "*")
    found = state.load(normalised(path))
    name = posixpath.basename(written)
    if found is not None or "*" in name:
        return found
    alike = [
        (other, each)
        for other, each in _written(state)
        if posixpath.basename(other) == name and (_fits(other, written) or _fits(written, other))
    ]
    if len(alike) != 1:
        return None
    found = state.load(alike[0][1])
    if alike[0][0] == written and posixpath.dirname(written).strip("*/"):
        return found  # one program spells the folder alike in both places
    # What a model has learned from already does not depend on this file.
    proven = frozenset().union(*(each.features.taints for each in state.facts.trainings))
    for taint in taints_of(found) - proven:
        if site := getattr(taint, "site", None):
            state.facts.assume(Basis.LOOSE_PATH, site, name)
    return found


def under(state: State, pattern: str) -> list[Value]:
    """The saved paths that match a pattern whose folder is known. A `*` also crosses folders."""
    pattern = tidied(pattern)
    if pattern.startswith("*"):
        return []
    folder = f"{posixpath.dirname(pattern)}/*"
    return [
        path
        for written, path in _written(state)
        if _fits(written, folder if written.endswith("/*") else pattern)
    ]


def _written(state: State) -> list[tuple[str, Value]]:
    keys = (key for key in state.files.fields if type(key) is tuple and key[:1] == (_WRITTEN,))
    return [(key[2], state.files.fields[key]) for key in keys]


def _fits(written: str, pattern: str) -> bool:
    return fnmatchcase(written, pattern.replace("**/", "*"))
