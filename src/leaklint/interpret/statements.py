"""Executes statements."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import libcst as cst

from leaklint.domain.alternatives import chosen
from leaklint.domain.heap import clock
from leaklint.domain.scores import scores_in
from leaklint.domain.values import Derived, Items, Table, Value
from leaklint.effects import scoring
from leaklint.effects.python import containers
from leaklint.effects.tables import operators
from leaklint.interpret import calls, comparisons  # noqa: F401 (they register their evaluators)
from leaklint.interpret.branches import branch, decided, maybe
from leaklint.interpret.choices import forget_first_pass
from leaklint.interpret.column_filters import collect_labels
from leaklint.interpret.expressions import SYMBOLS, evaluate, optional
from leaklint.interpret.frames import Flow, Frame
from leaklint.interpret.loops import run_loop
from leaklint.interpret.objects import Class, Function, Scope
from leaklint.interpret.targets import assign
from leaklint.source.nodes import name_of, statements_in

Executor = Callable[[Any, Frame], Flow | None]
EXECUTORS: dict[type, Executor] = {}
_RECORD_MAKERS = frozenset({"dataclass", "define", "frozen", "NamedTuple", "BaseModel"})


def executor(*types: type) -> Callable[[Executor], Executor]:
    def register(handler: Executor) -> Executor:
        EXECUTORS.update(dict.fromkeys(types, handler))
        return handler

    return register


def execute(nodes: Sequence[cst.CSTNode], frame: Frame) -> Flow:
    observer = frame.machine.observer
    for node in nodes:
        frame.machine.spend()
        handler = EXECUTORS.get(type(node))
        if observer:
            observer.enter(node, frame)
        flow = handler and handler(node, frame)
        if observer:
            observer.leave(node, frame)
        if flow and flow is not Flow.NEXT:
            return flow
    return Flow.NEXT


@executor(cst.SimpleStatementLine)
def _line(node: cst.SimpleStatementLine, frame: Frame) -> Flow:
    return execute(node.body, frame)


def _clause(node: cst.Else | cst.Finally | cst.If | None, frame: Frame) -> Flow:
    if node is None:
        return Flow.NEXT
    return (
        _if(node, frame) or Flow.NEXT
        if isinstance(node, cst.If)
        else execute(node.body.body, frame)
    )


@executor(cst.Expr)
def _expression(node: cst.Expr, frame: Frame) -> None:
    evaluate(node.value, frame)


@executor(cst.Assign)
def _assign(node: cst.Assign, frame: Frame) -> None:
    forget_first_pass(frame, node)
    value = evaluate(node.value, frame)
    for each in node.targets:
        assign(each.target, value, frame)


@executor(cst.AnnAssign)
def _annotated(node: cst.AnnAssign, frame: Frame) -> None:
    if node.value:
        assign(node.target, evaluate(node.value, frame), frame)


@executor(cst.AugAssign)
def _augmented(node: cst.AugAssign, frame: Frame) -> None:
    old, change = evaluate(node.target, frame), evaluate(node.value, frame)
    new = frame.each_case(_combined, node, frame, old, change)
    if new is not old:
        assign(node.target, new, frame)


def _combined(node: cst.AugAssign, frame: Frame, old: Value, change: Value) -> Value:
    """The result of `old += change`: `old` itself, if that was changed in place."""
    machine, site = frame.machine, frame.site(node)
    symbol = SYMBOLS.get(type(node.operator), "**")
    if isinstance(old, Items) and symbol == "+":
        containers.extend(machine, old, change, site)
        return old
    if symbol == "+" and isinstance(change, Derived) and machine.loops:
        totalled = [
            each for each in scores_in(change.column.taints) if each.loop is machine.loops[-1]
        ]
        change = scoring.averaged(machine, totalled) if totalled else change
    new = operators.binary(machine, symbol, old, change, site)
    if isinstance(old, Table) and isinstance(new, Table) and isinstance(node.target, cst.Name):
        if not old.data.element:
            machine.store(old, new.data)
            return old
    return new


@executor(cst.Del)
def _delete(node: cst.Del, frame: Frame) -> None:
    target = node.target
    for each in [e.value for e in target.elements] if isinstance(target, cst.Tuple) else [target]:
        if isinstance(each, cst.Name):
            frame.note_binding(each.value, None, frame.site(each))
        elif isinstance(each, cst.Subscript) and isinstance(key := each.slice[0].slice, cst.Index):
            owner = evaluate(each.value, frame)
            frame.machine.call_method(
                owner, "pop", frame.site(each), [evaluate(key.value, frame)], {}
            )


@executor(cst.Return)
def _return(node: cst.Return, frame: Frame) -> Flow:
    frame.returns.append(optional(node.value, frame))
    return Flow.RETURN


@executor(cst.Raise)
def _raise(node: cst.Raise, frame: Frame) -> Flow:
    return Flow.RAISE


@executor(cst.Assert)
def _assert(node: cst.Assert, frame: Frame) -> Flow:
    """An arm that asserts a missing option is ruled out. Other code goes on, to be checked."""
    if isinstance(node.test, cst.Name) and frame.machine.decisions.taken:
        if decided(frame, evaluate(node.test, frame)) is False:
            return Flow.RAISE
    return Flow.NEXT


@executor(cst.Break, cst.Continue)
def _leave_pass(node: cst.Break | cst.Continue, frame: Frame) -> Flow:
    return Flow.LOOP_EXIT


@executor(cst.Global, cst.Nonlocal)
def _declare(node: cst.Global | cst.Nonlocal, frame: Frame) -> None:
    for item in node.names:
        name, scope = item.name.value, frame.scope.parent
        while scope and scope.parent and (isinstance(node, cst.Global) or name not in scope.fields):
            scope = scope.parent
        frame.outer_names[name] = scope or frame.scope


@executor(cst.If)
def _if(node: cst.If, frame: Frame) -> Flow:
    forget_first_pass(frame, node)
    return branch(
        frame,
        evaluate(node.test, frame),
        node.test,
        lambda: execute(node.body.body, frame),
        lambda: _clause(node.orelse, frame),
    )


@executor(cst.For)
def _for(node: cst.For, frame: Frame) -> Flow:
    def body(item: Value) -> Flow:
        assign(node.target, item, frame)
        return execute(node.body.body, frame)

    iterable = evaluate(node.iter, frame)
    if collect_labels(node, iterable, frame):
        return Flow.NEXT
    flow = run_loop(frame, node.iter, iterable, body, node.body)
    return flow if flow is Flow.RETURN else _clause(node.orelse, frame)


@executor(cst.While)
def _while(node: cst.While, frame: Frame) -> Flow:
    def body(_: Value) -> Flow:
        if decided(frame, evaluate(node.test, frame)) is False:
            return Flow.NEXT
        return execute(node.body.body, frame)

    return run_loop(frame, node.test, Derived(), body, node.body)


@executor(cst.With)
def _with(node: cst.With, frame: Frame) -> Flow:
    for item in node.items:
        value = evaluate(item.item, frame)
        if item.asname:
            assign(item.asname.name, value, frame)
    return execute(node.body.body, frame)


@executor(cst.Try, cst.TryStar)
def _try(node: cst.Try | cst.TryStar, frame: Frame) -> Flow:
    returns = len(frame.returns)
    flow = execute(node.body.body, frame)
    flow = _clause(node.orelse, frame) if flow is Flow.NEXT else flow
    for handler in node.handlers:
        # A handler often sets up what was missing, and then is not needed again.
        if (frame.statement, handler) in frame.machine.handled:
            continue
        frame.machine.handled.add((frame.statement, handler))
        outer, frame.machine.handling_since = frame.machine.handling_since, next(clock)
        try:
            maybe(frame, partial(execute, handler.body.body, frame), returns)
        finally:
            frame.machine.handling_since = outer
    last = _clause(node.finalbody, frame)
    caught = flow is Flow.RAISE and node.handlers
    return last if last is not Flow.NEXT or caught else flow


@executor(cst.Match)
def _match(node: cst.Match, frame: Frame) -> Flow:
    subject = evaluate(node.subject, frame)

    def from_case(at: int) -> Flow:
        if at == len(node.cases):
            return Flow.NEXT
        case = node.cases[at]
        test: Value = Derived()
        if isinstance(case.pattern, cst.MatchValue):
            wanted = evaluate(case.pattern.value, frame)
            test = frame.each_case(
                operators.binary, frame.machine, "==", subject, wanted, frame.site(case)
            )
        return branch(
            frame,
            test,
            node.subject,
            lambda: execute(case.body.body, frame),
            lambda: from_case(at + 1),
        )

    return from_case(0)


def _decorators(node: cst.FunctionDef | cst.ClassDef) -> frozenset[str]:
    return frozenset(name_of(each.decorator) for each in node.decorators)


@executor(cst.FunctionDef)
def _define(node: cst.FunctionDef, frame: Frame) -> None:
    name, decorators = node.name.value, _decorators(node)
    if decorators.isdisjoint({"setter", "deleter", "overload"}):
        function = Function(node, name, frame.statement, frame.scope, decorators)
        frame.note_definition(name, function)
        frame.write(name, _decorated(function, node, frame))


def _decorated(function: Value, node: cst.FunctionDef, frame: Frame) -> Value:
    """Only a decorator of the user's that spells out its parameters can change the data."""
    for each in reversed(node.decorators):
        decorator = frame.read(each.decorator) if isinstance(each.decorator, cst.Name) else None
        if isinstance(decorator, Function) and "*" not in decorator.statement.text:
            wrapper = frame.machine.call(decorator, frame.site(each), [function])
            function = wrapper if isinstance(wrapper, Function) else function
    return function


@executor(cst.ClassDef)
def _define_class(node: cst.ClassDef, frame: Frame) -> None:
    scope = Scope(frame.scope.module, frame.scope)
    made = Class(
        node.name.value, scope, [chosen(evaluate(base.value, frame)) for base in node.bases]
    )
    execute(node.body.body, Frame(frame.machine, scope, frame.statement, frame.caller))
    for member in scope.fields.values():
        if isinstance(member, Function) and member.scope is scope:
            member.scope, member.owner = frame.scope, made
    markers = _decorators(node).union(name_of(base.value) for base in node.bases)
    if markers & _RECORD_MAKERS:
        made.is_tuple = "NamedTuple" in markers
        made.record_fields = [
            each.target.value
            for each in statements_in(node.body.body)
            if isinstance(each, cst.AnnAssign) and isinstance(each.target, cst.Name)
        ]
    frame.write(made.name, made)
    frame.note_definition(made.name, made)
