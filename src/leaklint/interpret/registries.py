"""The definitions that code may look up by a string."""

from typing import TYPE_CHECKING

from leaklint.domain.values import Value
from leaklint.interpret.objects import Class, Module, Object

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine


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
        return sorted(is_class)
    if like == "*" or is_class.get(like):
        return sorted(name for name in is_class if is_class[name] and name[0] != "_")
    return []
