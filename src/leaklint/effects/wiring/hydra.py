"""Hydra: a configuration composed from a defaults list, and objects built from `_target_`."""

import posixpath
from collections.abc import Sequence
from typing import Any

from leaklint.domain.values import NONE, Const, Derived, Entries, Items, Unknown, Value
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.values.objects import Partial
from leaklint.effects.values.properties import by_default, key_of, names_of, settled, text_of
from leaklint.effects.wiring.configuration import as_value, interpolated, merged
from leaklint.effects.wiring.lookups import located
from leaklint.library.api import Does
from leaklint.source.configuration import MAX_DEPTH, OPAQUE, parsed

_MAX_FILES = 64
_GLOBAL = "@package _global_"


@effect(Does.CONFIGURATION_FOLDER)
def configuration_folder(call: Call) -> Value:
    call.state.singletons[Does.CONFIGURATION_FOLDER] = call.arg("folder") or Const(".")
    return Derived()


@effect(Does.COMPOSE)
def compose(call: Call) -> Value:
    folder = call.arg("folder") or call.state.singletons.get(Does.CONFIGURATION_FOLDER)
    place, name = text_of(folder) or ".", text_of(call.arg("name"))
    if name is None:  # Before Hydra 1.0, the path named the file.
        place, name = posixpath.split(place)
    given = call.arg("overrides")
    overrides = names_of(given) if given else []
    pairs = dict(str(each).lstrip("+").partition("=")[::2] for each in overrides or ())
    composer = _Composer(call, place or ".", pairs)
    tree = composer.file(name, "", ())
    if not isinstance(tree, dict):
        return Unknown(call.site)
    for dotted, written in pairs.items():
        if dotted not in composer.groups:
            tree = merged(tree, _nested(dotted.split(".")[:MAX_DEPTH], parsed(written, ".yaml")))
    is_certain = composer.is_whole and overrides is not None
    return as_value(call, [interpolated(tree)], is_certain=is_certain)


class _Composer:
    def __init__(self, call: Call, folder: str, choices: dict[str, str]) -> None:
        self._call, self._folder, self._choices = call, folder, dict(choices)
        self._room = _MAX_FILES
        self.groups: set[str] = set()
        # Whether every file of the defaults lists was read.
        self.is_whole = True

    def file(self, name: str, group: str, package: tuple[str, ...]) -> Any:
        """A file with all that its defaults list brings, placed under `package`."""
        self._room -= 1
        file = name if name.endswith((".yaml", ".yml")) else f"{name}.yaml"
        path = posixpath.join(self._folder, group, file)
        reader = self._call.site.statement.document.path
        found = self._call.state.resources.read(path, reader) if self._room > 0 else None
        tree = parsed(found.text, ".yaml") if found else OPAQUE
        if found is None or not isinstance(tree, dict):
            self.is_whole &= tree is None
            return OPAQUE
        package = () if _GLOBAL in found.text.partition("\n")[0] else package
        own = _nested(package, {key: each for key, each in tree.items() if key != "defaults"})
        defaults = tree.get("defaults")
        entries = list(defaults) if isinstance(defaults, list) else []
        result: Any = {}
        for entry in entries if "_self_" in entries else [*entries, "_self_"]:
            for part in [own] if entry == "_self_" else self._entry(entry, group, package):
                result = result if part is OPAQUE else merged(result, part)
        return result

    def _entry(self, entry: Any, group: str, package: tuple[str, ...]) -> list[Any]:
        if isinstance(entry, str):
            inner, name = posixpath.split(entry)
            entry = {inner: name}
        if not isinstance(entry, dict) or len(entry) != 1:
            return []
        ((key, chosen),) = entry.items()
        *keywords, key = str(key).split() or [""]
        inner, _, renamed = key.partition("@")
        folder = posixpath.join(group, inner).strip("/")
        if folder.startswith("hydra"):
            return []
        if "override" in keywords:  # It replaces a choice that is merged already.
            self.is_whole = False
        self.groups.add(folder)
        chosen = self._choices.get(folder, chosen)
        words = renamed.split(".") if renamed else inner.split("/")
        place = (*package, *(word for word in words if word not in ("", "_here_")))
        place = place[place.index("_global_") + 1 :] if "_global_" in place else place
        was_whole = self.is_whole
        options = chosen if isinstance(chosen, list) else [chosen]
        found = [self.file(each, folder, place) for each in options if isinstance(each, str)]
        self.is_whole = was_whole if "optional" in keywords else self.is_whole
        return found


def _nested(keys: Sequence[str], value: Any) -> Any:
    for key in reversed(keys[:MAX_DEPTH]):
        value = {key: value}
    return value


@effect(Does.INSTANTIATE)
def instantiate(call: Call) -> Value:
    settings = call.arg("settings")
    if not isinstance(settings, Entries):
        result = Unknown(call.site)
        result.is_object = True
        return result
    extra = {key: each for key, each in call.kwargs.items() if key not in call.keywords("settings")}
    return _built(call, settings, call.args[1:], extra, ())


def _built(
    call: Call,
    node: Value,
    args: Sequence[Value],
    extra: dict[str, Value],
    around: tuple[Value, ...],
) -> Value:
    node = settled(node)
    if node in around or len(around) >= MAX_DEPTH:
        return node
    if type(node) is Items:
        items = (_built(call, each, (), {}, (*around, node)) for each in node.items)
        return Items(items, is_open=node.is_open)
    if not isinstance(node, Entries):
        return node
    recurses = key_of((dict(node.fields) | extra).get("_recursive_")) is not False
    fields = {
        key: _built(call, each, (), {}, (*around, node)) if recurses else each
        for key, each in node.fields.items()
        if key not in extra
    } | extra
    if "_target_" not in fields:
        return Entries(fields)
    function, listed = located(call, fields["_target_"]), fields.get("_args_")
    args = args or (listed.items if isinstance(listed, Items) else ())
    kwargs = {str(key): each for key, each in fields.items() if not str(key).startswith("_")}
    if key_of(by_default(fields.get("_partial_") or NONE)) is True:
        return Partial(function, tuple(args), kwargs)
    return call.state.call(function, call.site, args, kwargs)
