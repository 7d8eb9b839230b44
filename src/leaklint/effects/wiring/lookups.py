"""Modules, classes and functions that the code looks up by a string."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from leaklint.domain.values import NONE, Const, Entries, External, Instance, Option, Unknown, Value
from leaklint.effects.bounds import MAX_ALTERNATIVES
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.joining import one_of
from leaklint.effects.values.properties import key_of, text_of
from leaklint.library.api import Does


def _for_each_name(call: Call, name: Value | None, find: Callable[[str], Value]) -> Value:
    """The parts of one option, such as a module and its class, are chosen together."""
    if isinstance(name, Option) and name.text:
        found = [find(str(each)) for each in name.values[:MAX_ALTERNATIVES]]
        return one_of(call.state, found, name.origin)
    written = text_of(name)
    return find(written) if written and "*" not in written else Unknown(call.site)


def located(call: Call, dotted: Value | None) -> Value:
    """What `package.module.Class` or `package.module:Class` names."""

    def find(written: str) -> Value:
        first, *rest = written.replace(":", ".").split(".")
        found = call.state.module(first, call.site)
        for name in rest:
            found = call.state.attribute(found, name, call.site)
        return found

    return _for_each_name(call, dotted, find)


@effect(Does.IMPORT_BY_NAME)
def import_by_name(call: Call) -> Value:
    if call.flag("any_member"):
        return located(call, call.arg("name"))
    package = text_of(call.arg("package"))

    def find(name: str) -> Value:
        is_named = package and name.startswith(".") and not name.startswith("..")
        found = call.state.module(f"{package}{name}", call.site) if is_named else None
        return call.state.module(name, call.site) if isinstance(found, External | None) else found

    return _for_each_name(call, call.arg("name"), find)


@effect(Does.GET_ATTRIBUTE)
def get_attribute(call: Call) -> Value:
    state, owner, name = call.state, call.arg(0), call.arg(1)
    if owner is None or name is None:
        return Unknown(call.site)
    if isinstance(name, Const):
        return state.attribute(owner, str(name.value), call.site)
    pattern = text_of(name) or "*"
    defined = state.definitions(owner, like=pattern)
    if "*" in pattern:
        defined = [each for each in defined if fnmatchcase(each, pattern)]
    elif not (isinstance(name, Option) and not name.is_listed and pattern in defined):
        return _for_each_name(call, name, lambda each: state.attribute(owner, each, call.site))
    if len(defined) > MAX_ALTERNATIVES:
        defined = [pattern] if pattern in defined else []
    found = [state.attribute(owner, each, call.site) for each in defined]
    return one_of(state, found, (owner, key_of(name))) if found else Unknown(call.site)


@effect(Does.SET_ATTRIBUTE)
def set_attribute(call: Call) -> Value:
    owner, name = call.arg(0), call.constant(1)
    if isinstance(owner, Instance | Unknown) and isinstance(name, str) and len(call.args) == 3:
        call.state.heap.write(owner, name, call.args[2])
    return NONE


@effect(Does.ATTRIBUTES)
def attributes(call: Call) -> Value:
    owner = call.arg(0)
    if not isinstance(owner, Instance | Unknown) or not owner.fields:
        return Unknown(call.site)
    entries = Entries(dict(owner.fields))
    entries.is_open = True
    return entries
