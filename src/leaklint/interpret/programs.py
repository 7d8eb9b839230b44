"""Runs a file from the top, and then the functions that nothing in it calls."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import libcst as cst

from leaklint.core.hints import Hints
from leaklint.domain.alternatives import members
from leaklint.domain.facts import Facts
from leaklint.domain.sites import Site
from leaklint.domain.values import Entries, Instance, Items, Table, Value
from leaklint.effects.values.properties import settled
from leaklint.interpret.frames import resolved
from leaklint.interpret.functions import blank_object, invoke
from leaklint.interpret.inlining import LimitError
from leaklint.interpret.machine import Machine
from leaklint.interpret.objects import Class, Function
from leaklint.interpret.observer import Observer
from leaklint.interpret.relevance import Relevance
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder
from leaklint.source.statements import Statement

# How far the calls of one function that nobody calls are followed.
_STEPS_PER_UNCALLED = 5_000
_OWN_CALL = re.compile(r"self\.(\w+)\(")


class Run(NamedTuple):
    facts: Facts
    stopped: list[tuple[Statement, str]]


def interpret(
    document: Document, hints: Hints, finder: ModuleFinder, observer: Observer | None = None
) -> Run:
    machine = Machine(hints, finder, observer)
    module = machine.modules.entry(document)
    relevance = Relevance(module, machine.hints)
    run = Run(machine.facts, [])

    @contextmanager
    def within_limits(statement: Statement) -> Iterator[None]:
        """A limit costs one statement. The later ones follow their calls only a short way."""
        if run.stopped:
            machine.inliner.steps, machine.inliner.inline_until = 0, _STEPS_PER_UNCALLED
        try:
            yield
        except LimitError as error:
            run.stopped.append((statement, str(error)))
            machine.unwind()

    for statement in document.statements:
        if not relevance.is_display(statement):
            with within_limits(statement):
                machine.modules.run_statement(module, statement)
    _keep(machine, list(module.scope.fields.values()))
    for statement, definition in _callers_first(module.definitions):
        with within_limits(statement):
            if relevance.may_matter(statement):
                machine.heap.begin()
                _run_uncalled(machine, resolved(definition))
                machine.heap.roll_back()
    return run


def _callers_first(
    definitions: list[tuple[str, Statement, Value]],
) -> list[tuple[Statement, Value]]:
    """A helper is better understood through its callers than with unknown parameters."""
    mentioned = {word for name, statement, _ in definitions for word in statement.names - {name}}
    ordered = sorted(definitions, key=lambda each: each[0] in mentioned)
    return [(statement, value) for _, statement, value in ordered]


def _run_uncalled(machine: Machine, definition: Value) -> None:
    if isinstance(definition, Function):
        _call_blind(machine, definition, [])
    if not isinstance(definition, Class):
        return
    methods = [each for each in definition.scope.fields.values() if isinstance(each, Function)]
    if all(method.was_called for method in methods):
        return
    first = methods[0]
    made = blank_object(definition, Site(first.statement, first.node))
    start = definition.member("__init__")
    if isinstance(start, Function):
        start.was_called = False
        _call_blind(machine, start, [made])
    own_calls = set(_OWN_CALL.findall(first.statement.text))
    for method in sorted(methods, key=lambda method: method.name in own_calls):
        if made.core is None or method.name not in ("forward", "call"):
            static = "staticmethod" in method.decorators
            receiver = definition if "classmethod" in method.decorators else made
            _call_blind(machine, method, [] if static else [receiver])
    _keep(machine, [made])


def _call_blind(machine: Machine, function: Function, args: list[Value]) -> None:
    if not function.was_called and isinstance(function.node, cst.FunctionDef):
        machine.inliner.steps, machine.inliner.inline_until = 0, _STEPS_PER_UNCALLED
        _keep(machine, [invoke(machine, function, None, args, {})])


def _keep(machine: Machine, values: list[Value], depth: int = 0) -> None:
    for value in (settled(each) for given in values for each in members(given)):
        if isinstance(value, Table):
            machine.facts.kept.append(value.data)
        elif isinstance(value, Items) and depth < 2:
            _keep(machine, list(value.items[:20]), depth + 1)
        elif isinstance(value, Entries | Instance) and depth < 2:
            _keep(machine, list(value.fields.values()), depth + 1)
