"""The definitions that code may look up by a string."""

import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from leaklint.domain.values import Code, Value
from leaklint.interpret.expressions import Registry, evaluate
from leaklint.interpret.frames import Frame, resolved
from leaklint.interpret.objects import Class, Module, Object
from leaklint.source.imports import imported_modules

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

_REGISTERED = re.compile(r"^@[\w.]*regist", re.I | re.M)


def fill(machine: "Machine") -> None:
    """Apply the registering decorators of the program and of all that it imports."""
    if Registry in machine.handled:
        return
    machine.handled.add(Registry)
    waiting = [machine.modules.entry_module]
    for module in waiting:
        code = machine.modules.finder.load(module.path).code
        for name in imported_modules(code):
            found = machine.modules.find(
                name.lstrip("."), module, len(name) - len(name.lstrip("."))
            )
            if isinstance(found, Module) and found.path.suffix == ".py" and found not in waiting:
                waiting.append(found)
        if _REGISTERED.search(code):
            machine.modules.member(module, "__name__")  # This runs it.
            for _, statement, definition in list(module.definitions):
                if _REGISTERED.search(statement.text):
                    _register(Frame(machine, module.scope, statement), definition)


def _register(frame: Frame, definition: Value) -> None:
    nodes = (each for node in frame.statement.parse() for each in getattr(node, "decorators", ()))
    with frame.machine.at_top_level():
        for node in nodes:
            if _REGISTERED.match(f"@{frame.statement.code(node.decorator)}"):
                decorator = evaluate(node.decorator, frame)
                frame.machine.call(decorator, frame.site(node), [resolved(definition)])


def definitions(machine: "Machine", owner: Value, like: str) -> list[str]:
    """A name that is wholly unknown means a class. A known one stands for others of its kind."""
    if isinstance(owner, Object | Class):
        classes = (owner.of if isinstance(owner, Object) else owner).lineage()
        names = (name for each in classes for name in each.scope.fields)
        return sorted(set(names)) if like.strip("*") and "*" in like else []
    if not isinstance(owner, Module):
        return []
    machine.modules.member(owner, "__name__")  # This runs it.
    is_class = {name: statement.is_class for name, statement, _ in owner.definitions}
    if like.strip("*") and "*" in like:
        fitting = sorted(name for name in owner.scope.fields if fnmatchcase(name, like))
        return [name for name in fitting if isinstance(resolved(owner.scope.fields[name]), Code)]
    if like == "*" or is_class.get(like):
        return sorted(name for name in is_class if is_class[name] and name[0] != "_")
    return []
