"""Paths. A `Path` is kept as its text, with `*` for the parts that are not known."""

import posixpath

from leaklint.domain.data import Data
from leaklint.domain.values import Const, Derived, Items, Table, Value
from leaklint.effects.calls.as_rows import looks_like_data
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.python.strings import like
from leaklint.effects.tables.operators import text
from leaklint.effects.values.properties import text_of
from leaklint.library.api import Does

_ANCESTORS = 6


class PathOfRow(Table):
    """The path of one row's own file, such as an image. It stands for that row."""

    def __init__(self, data: Data, folder: str) -> None:
        super().__init__(data)
        self.folder = folder


@effect(Does.JOIN_PATH)
def join_path(call: Call) -> Value:
    pieces = [text_of(part) or "*" for part in call.args] or ["."]
    last = call.args[-1] if call.args else None
    if isinstance(last, Table) and last.data.element and len(pieces) > 1:
        return PathOfRow(last.data, posixpath.join(*pieces[:-1]))
    if last and looks_like_data(last):
        return last
    return text([posixpath.join(*pieces)], call.args)


@effect(Does.PART_OF_PATH)
def part_of_path(call: Call) -> Value:
    path = call.arg("path") or Derived()
    if isinstance(path, Table) or looks_like_data(path):
        return path
    new = call.arg("new")
    if new is None:
        return attribute(path, call.constant("part")) or call.no_rows()
    written = text_of(path) or "*"
    keeps_stem = call.constant("part") == "suffix"
    kept = posixpath.splitext(written)[0] if keeps_stem else f"{_parent(written)}/"
    return text([kept, text_of(new) or "*"], [path, new])


def attribute(path: Value, name: str) -> Value | None:
    written = text_of(path)
    if not written:
        return None
    file = posixpath.basename(written.rstrip("/"))
    stem, suffix = posixpath.splitext(file) if file.strip(".") else ("*", "*")
    if name == "parents":
        return Items(like(path, written := _parent(written)) for _ in range(_ANCESTORS))
    if name == "root and suffix":
        return Items(like(path, each) for each in posixpath.splitext(written))
    parts = {"parent": _parent(written), "name": stem + suffix, "stem": stem, "suffix": suffix}
    return like(path, parts[name]) if name in parts else None


def _parent(written: str) -> str:
    """An unknown last part may hold any number of folders."""
    return written if written.endswith("*") else posixpath.normpath(f"{written}/..")


@effect(Does.WORKING_FOLDER)
def working_folder(call: Call) -> Value:
    return Const(".")
