"""Variables and classes that the code reaches without writing their names."""

import re
from collections.abc import Sequence

import libcst as cst

from leaklint.domain.alternatives import members
from leaklint.domain.sites import Site
from leaklint.domain.values import Const, External, Unknown, Value
from leaklint.effects.values.properties import text_of
from leaklint.interpret.forks import for_each_member
from leaklint.interpret.frames import Frame, resolved
from leaklint.interpret.objects import Object
from leaklint.interpret.type_tests import is_instance

_NAMESPACES = ("globals", "locals", "vars")
# Each `*` stands for unknown text. Text that is wholly unknown may be any expression.
_NAME = re.compile(r"\**[^\W\d][\w*]*")


def called(callee: Value, args: Sequence[Value], frame: Frame, site: Site) -> Value | None:
    """`type(self)`, an `isinstance` or `callable` whose answer is known, or `eval` of a name."""
    if type(callee) is External and callee.path == "builtins.type" and len(args) == 1:
        if all(type(each) is Object for each in members(args[0])):
            return frame.machine.attribute(args[0], "__class__", site)
    elif type(callee) is External and callee.path == "builtins.isinstance" and len(args) == 2:
        if (answer := is_instance(*args)) is not None:
            return Const(answer)
    elif type(callee) is External and callee.path == "builtins.callable" and len(args) == 1:
        if (answer := is_instance(args[0], External("typing.Callable"))) is not None:
            return Const(answer)
    elif type(callee) is Unknown and callee.name == "eval" and len(args) == 1:
        if all(_NAME.fullmatch(text_of(each) or "") for each in members(args[0])):
            return _variable(args[0], frame, site, is_global=False)
    return None


def looked_up(owner: cst.BaseExpression, key: Value, frame: Frame, site: Site) -> Value | None:
    """`globals()[key]` or `locals()[key]`."""
    if type(owner) is cst.Call and type(function := owner.func) is cst.Name:
        if function.value in _NAMESPACES and not owner.args:
            return _variable(key, frame, site, is_global=function.value == "globals")
    return None


def _variable(names: Value, frame: Frame, site: Site, *, is_global: bool) -> Value:
    def read(name: Value) -> Value:
        if not is_global and isinstance(name, Const) and name.value in frame.scope.fields:
            return resolved(frame.scope.fields[name.value])
        return frame.machine.call(External("builtins.getattr"), site, [frame.scope.module, name])

    found: Value = for_each_member(frame.machine, names, read)
    return found
