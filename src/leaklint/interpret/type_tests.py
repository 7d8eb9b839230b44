"""Decides `isinstance` for constants and the user's objects, so that only one arm runs."""

import builtins

from leaklint.domain.alternatives import members
from leaklint.domain.rows import Source
from leaklint.domain.values import Code, Const, External, Items, Unknown, Value
from leaklint.effects.values.objects import Partial
from leaklint.interpret.frames import resolved
from leaklint.interpret.objects import Class, Object
from leaklint.library import lookup


def is_instance(value: Value, classes: Value) -> bool | None:
    """The answer, if it is known, and is the same for all the value's alternatives."""
    answers = {_is_a(resolved(each), classes) for each in members(value)}
    return answers.pop() if len(answers) == 1 else None


def _is_a(value: Value, kind: Value, *, may_be_several: bool = True) -> bool | None:
    if type(kind) is Items and may_be_several:
        listed = kind.stored("items")
        if type(listed) is not tuple or kind.stored("open") is not False:
            return None
        answers = {_is_a(value, resolved(each), may_be_several=False) for each in listed}
        return True if True in answers else None if None in answers else False
    if _path(kind).endswith(".Callable"):
        return _is_callable(value)
    if type(value) is Const and value.value is None:
        return None  # It also stands for a value that was lost, and the arm for it often raises.
    if type(value) is Const and (built_in := _built_in(kind)):
        return isinstance(value.value, built_in)
    if isinstance(value, Object) and kind in value.of.lineage():
        return True
    if not _is_concrete(kind):
        return None
    if isinstance(value, Code | Partial):
        return None if _built_in(kind) is type else False
    if type(value) is Const:
        # A number may stand for one of a library's, such as NumPy's.
        return False if isinstance(kind, Class) or isinstance(value.value, str) else None
    return False if isinstance(value, Object) and not _may_inherit(value.of, kind) else None


def _is_callable(value: Value) -> bool | None:
    if isinstance(value, Code | Partial):
        return True
    return False if type(value) is Const and value.value is not None else None


def _may_inherit(of: Class, kind: Value) -> bool:
    lineage = of.lineage()
    others = [base for each in lineage for base in each.bases if not isinstance(base, Class)]
    if not isinstance(kind, Class):
        return not all(_built_in(each) is object or _path(each) == "abc.ABC" for each in others)
    # An object that an earlier stage saved has that stage's copy of its class.
    return any(each.name == kind.name for each in lineage) or not all(
        _built_in(each) or lookup.is_known(_path(each)) for each in others
    )


def _is_concrete(kind: Value) -> bool:
    """Only its heirs are its instances. The standard library has many classes that admit more."""
    if isinstance(kind, Class):
        return not any(base.path.endswith("Protocol") for base in kind.library_bases)
    return _built_in(kind) not in (None, object) or lookup.is_library(_path(kind).partition(".")[0])


def _path(kind: Value) -> str:
    return kind.path if type(kind) is External else ""


def _built_in(kind: Value) -> type | None:
    is_undefined = type(kind) is Unknown and kind.source is Source.UNDEFINED
    name = kind.name if isinstance(kind, Unknown) and is_undefined else _path(kind)
    found = getattr(builtins, (name or "").removeprefix("builtins."), None)
    return found if isinstance(found, type) else None
