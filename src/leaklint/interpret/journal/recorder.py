"""Watches the interpreter, and writes the journal."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Any

import libcst as cst

from leaklint.domain.alternatives import UndecidedError, members
from leaklint.domain.data import NO_TAINTS
from leaklint.domain.heap import Mutable, clock
from leaklint.domain.values import Const, External, Indexer, Table, Value
from leaklint.effects.values.properties import settled, taints_of
from leaklint.interpret.journal import stores, variables
from leaklint.interpret.journal.contents import Form
from leaklint.interpret.journal.entries import Event, Guards, Run
from leaklint.interpret.journal.expressions import describe
from leaklint.interpret.journal.memory import Memory
from leaklint.interpret.journal.tracking import Activation, Inside, plain
from leaklint.interpret.objects import Scope
from leaklint.interpret.observer import Observer
from leaklint.library import guarantees
from leaklint.source import nodes
from leaklint.source.statements import Statement

if TYPE_CHECKING:
    from leaklint.interpret.frames import Frame

Place = tuple[Statement, cst.CSTNode]

_DEFINE = (cst.FunctionDef, cst.ClassDef, cst.Import, cst.ImportFrom)
_MAY_SKIP = (cst.IfExp, cst.BooleanOperation, cst.BaseComp)
_ASSIGNERS = (cst.Assign, cst.AnnAssign, cst.AugAssign, cst.For, cst.With, cst.Del, cst.CompFor)
_LEAVES = frozenset({cst.Name, cst.SimpleString, cst.Integer, cst.Float, cst.Lambda})
_QUERY_VARIABLE = re.compile(r"@(\w+)")


@dataclass
class _Open:
    """A statement that has not finished."""

    run: Run
    frame: "Frame"
    # The expressions that no larger one has used yet.
    pending: dict[cst.CSTNode, list[Event]] = field(default_factory=dict)
    has_run: set[cst.CSTNode] = field(default_factory=set)
    calls: list[Activation] = field(default_factory=list)
    written: list[Table] = field(default_factory=list)
    # Each `break`, `continue` or possible exception that the rest of this statement depends on.
    exits: Guards = frozenset()
    arms: dict[cst.CSTNode, int] = field(default_factory=dict)


def _giving_up_on_restart(hook: Callable[..., None]) -> Callable[..., None]:
    """A look at a value that depends on a condition would make the interpreter start over."""

    @wraps(hook)
    def guarded(journal: "Journal", *arguments: Any) -> None:
        try:
            if journal.is_whole:
                hook(journal, *arguments)
        except UndecidedError:
            journal.is_whole = False

    return guarded


class Journal(Observer):
    def __init__(self) -> None:
        self.memory = Memory()
        self.runs: list[Run] = []
        self.events: list[Event] = []
        self.evaluations: dict[Place, list[Event]] = defaultdict(list)
        # False if it proves nothing: the program reaches its variables by name, as `globals()`
        # does, or the interpreter abandoned a statement.
        self.is_whole = True
        self._open: list[_Open] = []
        self._activations: dict[Scope, tuple[Activation, Guards]] = {}
        self._returns: dict[Scope, Guards] = {}

    @_giving_up_on_restart
    def enter(self, node: cst.CSTNode, frame: "Frame") -> None:
        outer = self._open[-1] if self._open else None
        if outer:
            outer.has_run.add(node)
        if isinstance(node, cst.SimpleStatementLine):
            return
        # A module's own statements do not depend on the statement that first needed it.
        outer = outer if outer and (frame.function or outer.run.scope is frame.scope) else None
        guards = self._guards_within(outer, node) if outer else frozenset()
        self._activate(frame, guards)
        guards |= self._returns.get(frame.scope, frozenset())
        attempt = next((each for each in self._open if _may_catch(each.run.node)), None)
        if outer and attempt:
            # An exception may come between any two statements.
            attempt.exits |= {next(clock)}
            guards |= attempt.exits
        is_uncalled = frame.function is not None and frame.caller is None
        may_repeat = is_uncalled or any(not loop.unrolled for loop in frame.machine.loops)
        parent = outer.run if outer else None
        may_repeat |= bool(parent and parent.may_repeat)
        run = Run(node, frame.statement, frame.scope, parent, frame.function, guards, may_repeat)
        self.runs.append(run)
        self._open.append(_Open(run, frame))

    def _guards_within(self, outer: _Open, node: cst.CSTNode) -> Guards:
        guards, compound = outer.run.guards | outer.exits, outer.run.node
        if not outer.arms and isinstance(compound, cst.BaseCompoundStatement):
            for suite in _suites(compound):
                arm = next(clock)
                inside = (*suite.body, *nodes.statements_in(suite.body))
                outer.arms.update(dict.fromkeys(inside, arm))
        loops = outer.frame.machine.loops
        if isinstance(compound, cst.For) and loops and loops[-1].site.node is compound.iter:
            if loops[-1].unrolled:
                return guards
        return guards | {outer.arms[node]} if node in outer.arms else guards

    def _activate(self, frame: "Frame", guards: Guards) -> None:
        function, scope = frame.function, frame.scope
        if function and scope.parent is function.scope and scope not in self._activations:
            call = Activation(function, scope.born, list(map(scope.stored, scope.fields)), [])
            self._activations[scope] = call, guards
            if self._open:
                self._open[-1].calls.append(call)

    @_giving_up_on_restart
    def leave(self, node: cst.CSTNode, frame: "Frame") -> None:
        if isinstance(node, cst.SimpleStatementLine):
            return
        state = self._open[-1]
        run = state.run
        if run.node is not node or run.scope is not frame.scope:
            self.is_whole = False
            return
        parts = [] if isinstance(node, _DEFINE) else list(self._operands(node, state))
        for each in parts:
            self._settle(each)
        if isinstance(node, cst.Assign | cst.AnnAssign | cst.AugAssign | cst.Del):
            stores.store(self.memory, run, parts)
        elif isinstance(node, cst.Return | cst.Break | cst.Continue):
            self._exit(run, parts)
        elif isinstance(node, cst.Match):
            self.memory.escape(parts[0].held)
        elif isinstance(node, cst.For) and any(e.may_repeat for e in self.runs[-1:]):
            for held in self.memory.within(parts[0].value):
                self.memory.escape(held)
        run.end = next(clock)
        self._open.pop()

    def _exit(self, run: Run, parts: list[Event]) -> None:
        if not isinstance(run.node, cst.Return):
            loop = next((e for e in reversed(self._open) if _is_loop(e.run.node)), self._open[0])
            loop.exits |= {run.start}
        elif run.scope in self._activations:
            call, guards = self._activations[run.scope]
            call.results.extend(parts)
            if run.guards != guards:
                call.results.append(None)
                self._returns[run.scope] = self._returns.get(run.scope, guards) | {run.start}

    def _operands(self, node: cst.CSTNode, state: _Open) -> Iterator[Event]:
        """The parts that were evaluated. The variables in the others are out of sight."""
        stored = nodes.targets(node) if isinstance(node, _ASSIGNERS) else ()
        pending = [(node, each) for each in nodes.children(node)][::-1]
        while pending:
            parent, each = pending.pop()
            if each in state.pending:
                yield from state.pending.pop(each)
            elif isinstance(each, cst.Name):
                if each not in stored and not isinstance(node, cst.Global | cst.Nonlocal):
                    self.memory.mention(state.frame.scope, each.value)
            elif isinstance(each, cst.CompFor):
                yield from self._operands(each, state)
            elif _is_statement(each) and each is not getattr(parent, "orelse", None):
                for name in () if each in state.has_run else nodes.free_names(each):
                    self.memory.mention(state.frame.scope, name)
            elif not isinstance(each, cst.Annotation):
                pending += [(each, child) for child in nodes.children(each)][::-1]

    @_giving_up_on_restart
    def evaluated(self, node: cst.BaseExpression, frame: "Frame", value: Value) -> None:
        if not self._open:
            return
        state = self._open[-1]
        self._activate(frame, state.run.guards)
        operands = [] if type(node) in _LEAVES else list(self._operands(node, state))
        start = min((each.start for each in operands), default=next(clock))
        event = Event(node, state.run, value, operands, start)
        event.may_repeat = frame.scope is not state.run.scope
        for each in operands:
            each.consumer = event
            self._settle(each)
        self._settle(event)
        if isinstance(node, cst.Name):
            event.held = variables.read(self.memory, event, frame.scope, node.value)
        elif type(node) in _LEAVES:
            event.held = plain(self.memory, value, event)
        else:
            event.held = describe(self.memory, event, self._inside(event, state))
            self._distrust_if_uncertain(event, frame)
        event.contents, event.end = event.held.now, next(clock)
        event.held.uses.append(event)
        if frame.function and node is frame.function.node.body and frame.scope in self._activations:
            self._activations[frame.scope][0].results.append(event)
        state.pending.setdefault(node, []).append(event)
        state.run.events.append(event)
        self.events.append(event)
        self.evaluations[frame.statement, node].append(event)

    def _settle(self, event: Event) -> None:
        """An unknown value turns out to be a table only once the code uses it as one."""
        if event.data is None and not isinstance(event.value, Const | External):
            value = event.value = settled(event.value)
            table = value.table if isinstance(value, Indexer) else value
            event.data = table.data if isinstance(table, Table) else None
            event.other_taints = NO_TAINTS if event.data else taints_of(*members(table))

    def _inside(self, event: Event, state: _Open) -> Inside:
        since = max((each.time for each in event.operands), default=event.start)
        made = [each for each in state.calls if each.start > since]
        inner = self._events_since(since) if made else []
        outside = [e.contents.whole for e in inner if e.binding and e.binding.time < since]
        written, state.written = state.written, []
        return Inside(made, outside, written)

    def _events_since(self, time: int) -> list[Event]:
        at = len(self.events)
        while at and self.events[at - 1].time > time:
            at -= 1
        return self.events[at:]

    def _distrust_if_uncertain(self, event: Event, frame: "Frame") -> None:
        """What an expression may skip or repeat, the interpreter has run exactly once."""
        node, memory = event.node, self.memory
        if isinstance(node, cst.Attribute) and node.attr.value in guarantees.REFLECTION_ATTRIBUTES:
            self.is_whole = False
        if isinstance(event.value, External) and event.value.path.startswith("__main__"):
            self.is_whole = False
        if isinstance(node, cst.Call):
            if isinstance(node.func, cst.Name) and node.func.value in guarantees.REFLECTION:
                self.is_whole = False
            for text in (each.value for each in event.operands if isinstance(each.value, Const)):
                for name in _QUERY_VARIABLE.findall(str(text.value)):
                    memory.mention(frame.scope, name)
        if isinstance(node, _MAY_SKIP):
            since = event.start
        elif isinstance(node, cst.Call) and event.operands and not _is_direct(event):
            since = event.operands[-1].end
        else:
            return
        for each in self._events_since(since):
            each.may_repeat = True
            each.run.may_repeat |= each.run.start > since
        for time, held in reversed(memory.changes):
            if time < since:
                break
            if time < event.time:
                memory.escape(held)
                # What changed may be a row that the library took from one of the operands.
                for each in event.operands if held.history[0][0] > since else ():
                    if each.contents.form is not Form.SERIES and isinstance(node, cst.Call):
                        memory.escape(each.held)

    @_giving_up_on_restart
    def writes(self, owner: Mutable, key: Hashable, value: Any) -> None:
        if not self._open:
            return
        state = self._open[-1]
        run, guards = state.run, state.run.guards
        if isinstance(owner, Table):
            state.written.append(owner)
        if not (isinstance(owner, Scope) and isinstance(key, str) and isinstance(value, Value)):
            return
        # Any other write is the interpreter's merge of two arms, which `reaching` does anew.
        if owner.born < run.start and not isinstance(run.node, _DEFINE):
            if key not in nodes.assigned(run.node):
                return
            if isinstance(run.node, cst.For | cst.With):
                guards = self._guards_within(state, run.node.body.body[0])
        sources = [each for events in state.pending.values() for each in events]
        variables.assign(self.memory, run, (owner, key), value, guards, sources)


def _suites(node: cst.CSTNode) -> Iterator[cst.BaseSuite]:
    for each in nodes.children(node):
        if isinstance(each, cst.BaseSuite):
            yield each
        elif not isinstance(each, cst.BaseExpression):
            yield from _suites(each)


def _is_loop(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.For | cst.While)


def _is_statement(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.BaseStatement | cst.BaseSmallStatement)


def _is_direct(call: Event) -> bool:
    """pandas' `pipe` hands its function the frame or a copy, depending on its version."""
    return call.is_followed and call.name != "pipe"


def _may_catch(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.With):
        return any("suppress" in nodes.shape(each.item) for each in node.items)
    return isinstance(node, cst.Try | cst.TryStar) and bool(node.handlers)
