"""Runs a file from the top, and then the functions that nothing in it calls."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import libcst as cst

from leaklint.core.hints import Hints
from leaklint.domain.alternatives import members
from leaklint.domain.facts import Facts
from leaklint.domain.sites import Site
from leaklint.domain.values import Entries, Instance, Items, Table, Value
from leaklint.effects.values.properties import settled
from leaklint.interpret.displays import is_display
from leaklint.interpret.frames import resolved
from leaklint.interpret.functions import blank_object, invoke
from leaklint.interpret.inlining import LimitError
from leaklint.interpret.machine import Machine
from leaklint.interpret.objects import Class, Function, Module
from leaklint.interpret.observer import Observer
from leaklint.interpret.run_order import callers_first, writers_first
from leaklint.interpret.signatures import Signature
from leaklint.interpret.stages import StagedMachine
from leaklint.interpret.summaries import may_study
from leaklint.interpret.supplied import by_hooks
from leaklint.library.vocabulary import STARTS_UP
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder
from leaklint.source.problems import Problem
from leaklint.source.statements import Statement


class Run(NamedTuple):
    facts: Facts
    # The code that could not be read, or whose analysis went past a limit.
    problems: list[Problem]


# Runs the statements and the entry points, in less time than a new machine would take.
Resume = Callable[[Sequence[Statement], Collection[str], ModuleFinder], Run]


def interpret(
    document: Document,
    hints: Hints,
    finder: ModuleFinder,
    observer: Observer | None,
    starts: Collection[str],
    statements: Sequence[Statement],
    resume: Resume | None = None,
) -> Run:
    """Of the definitions that nobody calls, only those in `starts` are run."""
    if resume:
        return resume(statements, starts, finder)
    machine = started(document, hints, finder, observer)
    run_statements(machine, statements)
    run = finished(machine, starts)
    if not observer:
        machine.dismantle()
    return run


def finished(machine: Machine, starts: Collection[str]) -> Run:
    module = machine.modules.entry_module
    _end_top_level(machine, module)
    waiting = definitions_to_run(module, starts)
    if waiting:
        _start_up(machine, module)
    for statement, definition in waiting:
        machine.heap.begin()
        with _within_limits(machine, statement):
            _run_uncalled(machine, resolved(definition), statement)
            _run_inner(machine, module)
            machine.heap.roll_back()
    for function in machine.handed_on:
        # Its own file cannot tell that it runs.
        home = function.scope.module
        if home is not module and function.scope is home.scope and not function.was_called:
            if function.owner is None and may_study(
                function, Signature([]), machine.modules.finder
            ):
                machine.heap.begin()
                with _within_limits(machine, function.statement):
                    _call_blind(machine, function, [])
                    machine.heap.roll_back()
    return Run(machine.facts, machine.modules.problems)


def started(
    document: Document, hints: Hints, finder: ModuleFinder, observer: Observer | None
) -> Machine:
    machine = StagedMachine(hints, finder, observer, document.path)
    machine.modules.entry(document)
    return machine


def run_statements(machine: Machine, statements: Sequence[Statement]) -> None:
    module = machine.modules.entry_module
    for statement in statements:
        if machine.observer or not is_display(statement, module):
            with _within_limits(machine, statement):
                machine.modules.run_statement(module, statement)


def _end_top_level(machine: Machine, module: Module) -> None:
    _keep(machine, list(module.scope.fields.values()))
    if module.inner_definitions:
        machine.heap.begin()
        with _within_limits(machine, module.inner_definitions[0][1]):
            _run_inner(machine, module)
            machine.heap.roll_back()


def _start_up(machine: Machine, module: Module) -> None:
    """A server runs the hook that loads its model before any handler, which then finds it."""
    for name, statement, definition in list(module.definitions):
        function = resolved(definition) if STARTS_UP.match(statement.text) else None
        if isinstance(function, Function) and function.name == name:
            with _within_limits(machine, statement):
                _call_blind(machine, function, [])


def _run_inner(machine: Machine, module: Module) -> None:
    """The functions and classes that a function defined, and that no call of it went on to use."""
    while made := module.inner_definitions:
        module.inner_definitions = []
        copies = defaultdict(list)
        for name, statement, definition in made:
            copies[name, statement].append(definition)
        for name, statement in sorted(copies, key=lambda each: (each[1].full_name, each[0])):
            alike = copies[name, statement]
            is_used = any(isinstance(each, Function) and each.was_called for each in alike)
            if not is_used and (name, statement) not in machine.handled:
                machine.handled.add((name, statement))
                _run_uncalled(machine, alike[0], statement)


@contextmanager
def _within_limits(machine: Machine, statement: Statement) -> Iterator[None]:
    """A limit costs one statement or one uncalled function, and is reported there."""
    if machine.inliner.has_run_out:
        machine.inliner.start_again()
    machine.inliner.begin_statement()
    try:
        yield
    except LimitError as error:
        machine.modules.problems.append(Problem(statement.start, str(error)))
        machine.unwind()


def definitions_to_run(module: Module, starts: Collection[str]) -> list[tuple[Statement, Value]]:
    named = defaultdict(list)
    for name, statement, definition in module.definitions:
        named[name].append((statement, definition))
    mentions = {
        name: frozenset().union(*(statement.names for statement, _ in each))
        for name, each in named.items()
    }
    return [each for name in callers_first(mentions) if name in starts for each in named[name]]


def _run_uncalled(machine: Machine, definition: Value, statement: Statement) -> None:
    if isinstance(definition, Function) and not definition.was_called:
        _call_blind(machine, definition, by_hooks(machine, definition))
    if not isinstance(definition, Class):
        return
    own = {name: definition.member(name) for name in sorted(definition.scope.fields)}
    methods = {name: each for name, each in own.items() if isinstance(each, Function)}
    if all(method.was_called for method in methods.values()):
        return
    first = next(iter(methods.values()))
    made = blank_object(definition, Site(first.statement, first.node))
    start = definition.member("__init__")
    if isinstance(start, Function):
        start.was_called = False
        _call_blind(machine, start, [made])
    for name in writers_first(_code_of(methods, statement, definition.name)):
        method = methods[name]
        if made.core is None or method.name not in ("forward", "call"):
            static = "staticmethod" in method.decorators
            receiver = definition if "classmethod" in method.decorators else made
            _call_blind(machine, method, [] if static else [receiver])
    _keep(machine, [made])


def _code_of(methods: dict[str, Function], owner: Statement, class_name: str) -> dict[str, str]:
    written: dict[str, str] = {}
    for each in owner.members if owner.defines == class_name else ():
        written.setdefault(each.defines, each.without_prose)
    return {
        name: written.get(name) or re.sub(r"\n\s+", "\n", cst.Module([]).code_for_node(each.node))
        for name, each in methods.items()
    }


def _call_blind(machine: Machine, function: Function, args: list[Value]) -> None:
    if not function.was_called and isinstance(function.node, cst.FunctionDef):
        machine.inliner.start_again()
        _keep(machine, [invoke(machine, function, None, args, {})])


def _keep(machine: Machine, values: list[Value], depth: int = 0) -> None:
    for value in (settled(each) for one in values for each in members(one)):
        if isinstance(value, Table):
            machine.facts.kept.append(value.data)
        elif isinstance(value, Items) and depth < 2:
            _keep(machine, list(value.items[:20]), depth + 1)
        elif isinstance(value, Entries | Instance) and depth < 2:
            _keep(machine, list(value.fields.values()), depth + 1)
