"""Runs a file from the top, and then the functions that nothing in it calls."""

import re
from typing import NamedTuple

import libcst as cst

from leaklint.core.hints import Hints
from leaklint.domain.facts import Facts
from leaklint.domain.sites import Site
from leaklint.domain.values import Entries, Instance, Items, Table, Value
from leaklint.effects.reading import settled
from leaklint.interpret.frames import Frame
from leaklint.interpret.functions import blank_object, invoke
from leaklint.interpret.machine import LimitError, Machine
from leaklint.interpret.objects import Class, Function
from leaklint.interpret.statements import execute
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder
from leaklint.source.statements import Statement

# How far the calls of one function that nobody calls are followed.
_STEPS_PER_UNCALLED = 5_000


class Run(NamedTuple):
    facts: Facts
    stopped: tuple[Statement, str] | None


def interpret(document: Document, hints: Hints, finder: ModuleFinder) -> list[Run]:
    """One run; or two, where branches left different rows: one follows each side."""
    runs = []
    for prefers_first in (True, False):
        machine = Machine(hints, finder, prefers_first=prefers_first)
        runs.append(_run(machine, document))
        if not machine.choices_made or runs[-1].stopped:
            break
    return runs


def _run(machine: Machine, document: Document) -> Run:
    module = machine.entry = machine.modules.entry(document)
    statement = None
    try:
        for statement in document.statements:
            execute(statement.parse(), Frame(machine, module.scope, statement))
        _keep(machine, list(module.scope.fields.values()))
        for definition in _callers_first(machine.definitions):
            statement = _statement_of(definition) or statement
            machine.heap.begin()
            _run_uncalled(machine, definition)
            machine.heap.roll_back()
    except LimitError as error:
        assert statement is not None
        return Run(machine.facts, (statement, str(error)))
    return Run(machine.facts, None)


def _methods(of: Class) -> list[Function]:
    return [each for each in of.scope.fields.values() if isinstance(each, Function)]


def _statement_of(definition: Function | Class) -> Statement | None:
    functions = [definition] if isinstance(definition, Function) else _methods(definition)
    return functions[0].statement if functions else None


def _callers_first(definitions: list[Function | Class]) -> list[Function | Class]:
    """A helper is better understood through its callers than with unknown parameters."""
    mentioned: set[str] = set()
    for definition in definitions:
        if statement := _statement_of(definition):
            mentioned |= statement.names - {definition.name}
    return sorted(reversed(definitions), key=lambda definition: definition.name in mentioned)


def _run_uncalled(machine: Machine, definition: Function | Class) -> None:
    if isinstance(definition, Function):
        _call_blind(machine, definition, [])
        return
    methods = _methods(definition)
    if all(method.was_called for method in methods):
        return
    first = methods[0]
    made = blank_object(definition, Site(first.statement, first.node))
    start = definition.member("__init__")
    if isinstance(start, Function):
        start.was_called = False
        _call_blind(machine, start, [made])
    own_calls = set(re.findall(r"self\.(\w+)\(", first.statement.text))
    for method in sorted(methods, key=lambda method: method.name in own_calls):
        if made.core is None or method.name not in ("forward", "call"):
            static = "staticmethod" in method.decorators
            receiver = definition if "classmethod" in method.decorators else made
            _call_blind(machine, method, [] if static else [receiver])
    _keep(machine, [made])


def _call_blind(machine: Machine, function: Function, args: list[Value]) -> None:
    if not function.was_called and isinstance(function.node, cst.FunctionDef):
        machine.steps, machine.inline_until = 0, _STEPS_PER_UNCALLED
        _keep(machine, [invoke(machine, function, None, args, {})])


def _keep(machine: Machine, values: list[Value], depth: int = 0) -> None:
    for value in values:
        value = settled(value) if isinstance(value, Value) else value
        if isinstance(value, Table):
            machine.facts.kept.append(value.data)
        elif isinstance(value, Items) and depth < 2:
            _keep(machine, list(value.items[:20]), depth + 1)
        elif isinstance(value, Entries | Instance) and depth < 2:
            _keep(machine, list(value.fields.values()), depth + 1)
