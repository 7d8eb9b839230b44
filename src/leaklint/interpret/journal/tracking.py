"""Makes the object for an expression's value: a known one, or one that is out of sight."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import libcst as cst

from leaklint.domain.alternatives import members
from leaklint.domain.values import Const, Derived, External, Table, Value
from leaklint.interpret.journal.contents import Contents, Term, term
from leaklint.interpret.journal.entries import Event, Tracked
from leaklint.interpret.journal.memory import Memory
from leaklint.interpret.objects import Function
from leaklint.source.nodes import shape


class Activation(NamedTuple):
    """One call of the user's function that the interpreter followed."""

    function: Function
    start: int
    parameters: list[Value]
    # What each `return` gave. None stands for one that may not run.
    results: list[Event | None]


class Inside(NamedTuple):
    """What happened while an expression was evaluated, apart from its operands."""

    calls: Sequence[Activation]
    # The variables from outside that those calls read.
    variables: Sequence[Term]
    # The tables whose data the interpreter changed.
    written: Sequence[Table]


def plain(memory: Memory, value: Value, event: Event) -> Tracked:
    """The object for a value that no expression in sight made."""
    if found := memory.find(value):
        return found
    return memory.track(value, literal(value) or Contents(), event.run.guards)


def literal(value: Value) -> Contents | None:
    if isinstance(value, Const):
        return Contents(term(value.value), names=(value.value,))
    if isinstance(value, External):
        return Contents(term("library", value.path))
    if isinstance(value, Function):
        return Contents(term(shape(value.node)))
    return None


def made_by(
    memory: Memory, event: Event, contents: Contents, views: Sequence[Tracked] = ()
) -> Tracked:
    if isinstance(event.value, Derived):
        contents = replace(contents, order=None)
    made = memory.track(event.value, contents, event.run.guards, views)
    made.made = event
    return made


def unseen(memory: Memory, event: Event) -> Tracked:
    for each in event.operands:
        memory.escape(each.held, is_unseen=True)
    return lost(memory, event)


def lost(memory: Memory, event: Event) -> Tracked:
    """A value that others may hold, and that may be any of several objects."""
    for each in members(event.value):
        if found := memory.find(each):
            memory.escape(found)
    made = made_by(memory, event, Contents())
    # A new list or a number is nobody else's.
    if not (isinstance(event.node, cst.BaseComp) or isinstance(event.value, Const | Derived)):
        made.escaped = event.time
    return made
