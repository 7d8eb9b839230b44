"""Saves values to files, and loads them again. An open file stands for its path."""

import posixpath
from copy import copy
from itertools import chain

from leaklint.domain import names
from leaklint.domain.heap import clock
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Source
from leaklint.domain.values import (
    NONE,
    Const,
    Derived,
    Entries,
    External,
    Instance,
    Items,
    Table,
    Unknown,
    Value,
)
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.python.iteration import collect
from leaklint.effects.python.paths import PathOfRow
from leaklint.effects.tables import saved
from leaklint.effects.tables.combining import stack
from leaklint.effects.tables.operators import text
from leaklint.effects.tables.sources import lines_of, note_lines
from leaklint.effects.values.objects import Estimator, Partial
from leaklint.effects.values.properties import key_of, settled, taints_of, text_of
from leaklint.library.api import Does
from leaklint.source.resources import CONFIGURATION_SUFFIXES


class Stream(Items):
    """The objects that were pickled, one after another, into one open file."""


@effect(Does.OPEN)
def open_file(call: Call) -> Value:
    """Each opening is a value of its own, with its own position in the file."""
    path = call.arg("path") or NONE
    if isinstance(path, Items | Entries):
        return call.no_rows()
    if not isinstance(path, Const | Derived | Unknown):
        return path
    file = path if isinstance(path, Unknown) else copy(path)
    if set(text_of(call.arg("mode")) or "").isdisjoint("wax"):
        note_lines(call, path, file)
    return file


@effect(Does.READ_TEXT)
def read_text(call: Call) -> Value:
    """A parser is given the file in place of its text, so that it can tell where that came from."""
    path = call.arg("path") or NONE
    written = (text_of(path) or "").lower()
    if written.endswith(".sql") and "*" not in written:
        found = call.state.resources.read(text_of(path) or "", call.site.statement.document.path)
        return Const(found.text) if found else Derived()
    if written.endswith(CONFIGURATION_SUFFIXES) and not call.flag("by_line"):
        return path
    return lines_of(call.state, path) or Derived()


@effect(Does.SAVE)
def save(call: Call) -> Value:
    state, path, value = call.state, call.arg("path"), call.arg("saved")
    if call.flag("saves_keywords"):
        numbered = {f"arr_{at}": each for at, each in enumerate(call.args[1:])}
        value = Entries({**numbered, **call.kwargs})
    if path is None or value is None:
        _keep(call)
        return NONE
    suffix, written = call.constant("suffix"), text_of(path)
    if suffix and written and not written.endswith((suffix, "*")):
        path = text([written, suffix], [path])
    if call.flag("one_row") or (isinstance(value, Table) and value.data.element):
        if folder := _folder_of_rows(path):
            _add_row(call, text([f"{folder}/*"], []), value, ("folder", folder))
            return NONE
        if call.flag("one_row"):
            return NONE
    _keep(call)
    value = saved.snapshot(value)
    if call.flag("streams") and isinstance(path, Const | Derived):
        earlier = state.files.fields.get(path)
        stream = Stream([*(earlier.items if isinstance(earlier, Stream) else ()), value])
        state.heap.write(state.files, path, stream)
        value = stream if len(stream.items) > 1 else value
    elif call.constant("mode") in ("a", "a+") and isinstance(value, Table):
        if isinstance(earlier := saved.at(call, path), Table):
            value = Table(stack(state, [earlier.data, value.data], call.site))
    saved.store(state, path, value)
    return NONE


def _keep(call: Call) -> None:
    call.state.facts.saves.append((next(clock), taints_of(*call.values)))
    held = (each.fields.values() if isinstance(each, Entries) else [each] for each in call.values)
    for value in chain.from_iterable(held):
        if data := known_data(call.state, value, call.site):
            call.state.facts.kept.append(data)
            call.state.facts.saved.append(data)


def _folder_of_rows(path: Value) -> str | None:
    """The known folder of a path that differs from row to row."""
    written = f"{path.folder}/*" if isinstance(path, PathOfRow) else text_of(path) or ""
    known, star, _ = written.partition("*")
    folder = posixpath.dirname(known)
    return saved.tidied(folder) if star and folder else None


def _add_row(call: Call, path: Value, row: Value, sink: object) -> None:
    """A file or folder that is written row by row is like a list that a loop appends to."""
    state = call.state
    rows = state.files.fields.get(sink)
    if not isinstance(rows, Items):
        rows = Items()
        rows.born = sink.born if isinstance(sink, Instance) else 0
        state.heap.write(state.files, sink, rows)
    if not isinstance(row, Table) and (data := known_data(state, row, call.site)):
        row = Table(data)
    if isinstance(row, Table):
        collect(state, rows, row, call.site)
    if data := known_data(state, rows, call.site):
        state.facts.kept.append(data)
        state.facts.saved.append(data)
        saved.store(state, path, Table(data))


@effect(Does.ROW_WRITER)
def row_writer(call: Call) -> Value:
    path, writer = call.arg("path") or NONE, Instance({})
    writer.fields["writerow"] = Partial(External("csv.<writerow>"), (path, writer), {})
    writer.fields["writerows"] = Partial(External("csv.<writerows>"), (path,), {})
    return writer


@effect(Does.WRITE_ROW)
def write_row(call: Call) -> Value:
    if len(call.args) == 3:
        path, writer, row = call.args
        _add_row(call, path, settled(row), writer)
    return NONE


@effect(Does.LOAD_OBJECT)
def load_object(call: Call) -> Value:
    path = call.arg("path")
    value = saved.at(call, path)
    if isinstance(value, Stream):
        last = call.state.files.fields.get((path, "position"))
        position = last.value + 1 if isinstance(last, Const) else 0
        call.state.heap.write(call.state.files, (path, "position"), Const(position))
        value = value.items[position] if position < len(value.items) else None
    if isinstance(value, Estimator):
        value = value.copy()
        value.site = call.site
        value.taint_loaded()
    return unseen_file(call, path) if value is None else saved.snapshot(value)


def unseen_file(call: Call, path: Value | None) -> Unknown:
    value = Unknown(call.site, source=Source.FILE)
    value.loaded = value.is_object = True
    written = text_of(path)
    if written and names.role_in_path(written):
        value.name = written.rpartition("/")[2].partition(".")[0]
    return value


@effect(Does.FILE_EXISTS)
def file_exists(call: Call) -> Value:
    """Only a saved file is known to exist. Any other gets the same answer each time."""
    path = call.arg("path")
    if path and call.state.load(saved.normalised(path)):
        return Const(True)
    return Derived(number=Linear.of(("exists", key_of(path))))
