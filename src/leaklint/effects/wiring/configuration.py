"""The project's own YAML, TOML and JSON, as values."""

import posixpath
import re
from collections.abc import Hashable, Sequence
from datetime import date
from typing import Any

from leaklint.domain import names
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Source
from leaklint.domain.values import ANY_KEY, Const, Entries, Items, Option, Table, Unknown, Value
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.python import containers, files
from leaklint.effects.tables import saved
from leaklint.effects.tables.operators import text
from leaklint.effects.values.properties import is_moment, settled, text_of
from leaklint.library.api import Does
from leaklint.source.configuration import MAX_DEPTH, MAX_VALUES, OPAQUE, parsed
from leaklint.source.resources import Resource

# Past these sizes a list or a mapping holds data, and not settings.
_MAX_NAMES, _MAX_OTHER_ITEMS = 300, 20
_REFERENCE = re.compile(r"\$\{([^${}]*)\}")
_MAX_TEXT = 1000
_WORKING_FOLDER = ("hydra:runtime.cwd", "oc.env:PWD")
_USUAL_FOLDERS = ("conf", "config", "configs", "cfg")


@effect(Does.LOAD_CONFIGURATION)
def load_configuration(call: Call) -> Value:
    path, suffix = call.arg("path"), call.constant("suffix")
    if isinstance(path, Table) and path.data.element and suffix == ".json":
        return Table(path.data.remade())  # one record on each line
    if saved.at(call, path) is not None:
        return files.load_object(call)
    written = text_of(path) or "*"
    if isinstance(path, Const) and ("\n" in written or written.startswith("{")):
        trees, is_certain = [parsed(written, suffix)], True
    elif suffix == ".json" and names.role_in_path(written) and not names.is_settings(written):
        return files.unseen_file(call, path)
    else:
        resources, is_certain = _files_at(call, path, suffix)
        trees = [parsed(each.text, suffix) for each in resources]
    trees = [each for each in trees if isinstance(each, dict | list)]
    if call.flag("interpolates"):
        trees = list(map(interpolated, trees))
    value = as_value(call, trees, is_certain=is_certain) if trees else None
    return value if isinstance(value, Entries | Items) else files.unseen_file(call, path)


def _files_at(call: Call, path: Value | None, suffix: str) -> tuple[list[Resource], bool]:
    """The files that a path may mean, and whether it surely means that one."""
    resources, reader = call.state.resources, call.site.statement.document.path
    written = saved.tidied(text_of(path) or "*")
    if "*" not in written:
        found = resources.read(written, reader)
        return [found] if found else [], isinstance(path, Const)
    folder, name = posixpath.split(written)
    if "*" not in folder and folder:
        is_data = suffix == ".json" and not names.is_settings(written)
        return [] if is_data else resources.matching(written, reader), False
    if "*" not in name:
        found = resources.read(written.rpartition("*")[2].lstrip("/"), reader)
        return [found] if found else [], False
    if isinstance(path, Unknown) and names.is_settings(path.name):
        pattern = "*.y*ml" if suffix == ".yaml" else f"*{suffix}"
        for each in (*_USUAL_FOLDERS, *map(str.title, _USUAL_FOLDERS)):
            if matches := resources.matching(f"{each}/{pattern}", reader):
                return matches, False
    return [], False


def as_value(
    call: Call, trees: Sequence[Any], key: Hashable = None, *, is_certain: bool = True
) -> Value:
    """One value for what several files hold at one place.

    Where the program may be given another file, it may have other keys and other switches.
    """
    first, name = trees[0], key if isinstance(key, str) else None
    if isinstance(first, dict) and len(first) <= _MAX_NAMES:
        mappings = [each for each in trees if isinstance(each, dict)]
        entries = Entries(
            {
                inner: as_value(
                    call,
                    [each[inner] for each in mappings if inner in each],
                    inner,
                    is_certain=is_certain,
                )
                for inner in dict.fromkeys(inner for each in mappings for inner in each)
            }
        )
        entries.is_open = not is_certain or OPAQUE in first
        entries.fields.pop(OPAQUE, None)
        return entries
    if isinstance(first, list) and _are_settings(first, name) and trees.count(first) == len(trees):
        is_plain = not any(isinstance(each, dict | list) for each in first)
        return Items(as_value(call, [each], is_certain=is_certain or is_plain) for each in first)
    for written in (each for each in trees if isinstance(each, str)):
        if written not in call.state.path_names or names.role_in(name):
            call.state.path_names[written] = name or ""
    if isinstance(first, str) and _REFERENCE.search(first):
        return text([_REFERENCE.sub("*", first)], [Unknown(call.site)])
    is_agreed = trees.count(first) == len(trees) and not isinstance(first, bool | None)
    if (is_certain or is_agreed) and isinstance(first, str | int | float | date | None):
        return Const(first.isoformat() if isinstance(first, date) else first)
    known = [each for each in trees if isinstance(each, str | bool) and each != ""]
    value: Option | Unknown
    if known and not is_moment(Const(known[0])):
        value = Option(list(dict.fromkeys(known)), name, is_listed=True)
    else:
        value = Unknown(call.site, name, Source.FILE)
        value.loaded = isinstance(first, dict | list)
    if len(trees) > 1 and all(isinstance(each, str | int | float) for each in trees):
        # Two settings that are equal in every file are equal, whichever file is given.
        value.number = Linear.of((name, *trees))
    return value


def _are_settings(items: list[Any], name: str | None) -> bool:
    are_names = all(isinstance(each, str) for each in items)
    limit = _MAX_NAMES if are_names else _MAX_OTHER_ITEMS if name else 0
    return len(items) <= limit and not names.role_in(name)


def interpolated(tree: Any) -> Any:
    """Fills in OmegaConf's `${a.b}`. A reference that cannot be followed stays as it is."""
    return _Interpolation(tree).of(tree, (), 0)


class _Interpolation:
    def __init__(self, root: Any) -> None:
        self._root = root
        # References to references can multiply a file's size, as YAML's aliases can.
        self._room = MAX_VALUES * 2

    def of(self, tree: Any, place: tuple[str, ...], depth: int) -> Any:
        self._room -= 1
        if self._room < 0 or depth > MAX_DEPTH * 2 or tree == "???":
            return OPAQUE
        if isinstance(tree, dict):
            return {key: self.of(each, (*place, key), depth + 1) for key, each in tree.items()}
        if isinstance(tree, list):
            return [self.of(each, (*place, str(at)), depth + 1) for at, each in enumerate(tree)]
        if not isinstance(tree, str):
            return tree
        if whole := _REFERENCE.fullmatch(tree):
            return self._target(whole[1], place, depth)

        def filled(reference: re.Match[str]) -> str:
            found = self._target(reference[1], place, depth)
            is_short = isinstance(found, str | int) and len(str(found)) < _MAX_TEXT
            return str(found) if is_short else "${}"

        return _REFERENCE.sub(filled, tree)

    def _target(self, reference: str, place: tuple[str, ...], depth: int) -> Any:
        if reference in _WORKING_FOLDER:
            return "."
        dotted = reference.lstrip(".")
        upward = len(reference) - len(dotted)
        path, found = (*(place[:-upward] if upward else ()), *dotted.split(".")), self._root
        for key in path:
            found = found.get(key, OPAQUE) if isinstance(found, dict) else OPAQUE
        return self.of(found, path, depth + 1)


def merged(base: Any, override: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    return base | {key: merged(base.get(key), each) for key, each in override.items()}


@effect(Does.MERGE_CONFIGURATION)
def merge_configuration(call: Call) -> Value:
    result = Entries({})
    for each in call.args:
        _merge_into(call, result, settled(each), ())
    return result if result.fields else Unknown(call.site)


def _merge_into(call: Call, result: Entries, more: Value, around: tuple[Value, ...]) -> None:
    if not isinstance(more, Entries) or ANY_KEY in more.fields:
        containers.unsettle(call.state, result, call.site)
        return
    result.is_open |= more.is_open
    for key, value in more.fields.items():
        if isinstance(value, Entries) and value not in around and len(around) < MAX_DEPTH:
            if not isinstance(result.fields.get(key), Entries):
                result.fields[key] = Entries({})
            _merge_into(call, result.fields[key], value, (*around, more))
        else:
            result.fields[key] = value
