"""Which object a variable holds, as it is assigned and read."""

from collections.abc import Iterator, Sequence

import libcst as cst

from leaklint.domain.heap import UNSET
from leaklint.domain.rows import Source
from leaklint.domain.values import External, Unknown, Value
from leaklint.effects.values.properties import settled
from leaklint.interpret.journal.contents import AS_READ, Contents, Form, RowOrder, unique
from leaklint.interpret.journal.entries import Binding, Event, Guards, Run, Tracked
from leaklint.interpret.journal.memory import Memory
from leaklint.interpret.journal.tracking import literal, plain
from leaklint.interpret.objects import Deferred, Scope
from leaklint.library import guarantees


def read(memory: Memory, event: Event, scope: Scope, name: str) -> Tracked:
    """A variable that may hold any of several objects gives an unknown one, and they all escape."""
    value = event.value
    if name in ("None", "True", "False"):
        return plain(memory, value, event)
    home = memory.home(scope, name)
    if not memory.bindings[home, name]:
        memory.bind(home, name, _given(memory, home, value))
    found = memory.reaching(home, name, event.run.guards, event.time)
    for binding in found:
        binding.reads.append(event)
    if len(found) == 1 and (home, name) not in memory.loose:
        binding = found[0]
        if isinstance(binding.value, Deferred):
            binding.held, binding.value = plain(memory, value, event), value
        if binding.held and binding.value and settled(binding.value) is value:
            event.binding = binding
            return binding.held
    if isinstance(value, External) and all(_is_import(each, value) for each in found):
        return plain(memory, value, event)
    for held in filter(None, (each.held for each in found)):
        memory.escape(held)
    memory.escape_value(value, is_unseen=False)
    return memory.track(value, Contents(), event.run.guards)


def _is_import(binding: Binding, value: External) -> bool:
    given = binding.value
    return isinstance(given, Deferred) or (isinstance(given, External) and given.path == value.path)


def _given(memory: Memory, scope: Scope, value: Value) -> Binding:
    """A parameter, a definition, or a name that a fragment never assigns."""
    held = memory.find(value)
    if held is None:
        contents = literal(value) or Contents()
        if isinstance(value, Unknown) and value.source is Source.UNDEFINED:
            contents = Contents(AS_READ, files=frozenset({unique()}), order=RowOrder())
        held = memory.track(value, contents, frozenset())
    return Binding(held, value, None, frozenset(), scope.born)


def assign(
    memory: Memory,
    run: Run,
    variable: tuple[Scope, str],
    value: Value,
    guards: Guards,
    sources: Sequence[Event],
) -> None:
    """`sources` are the expressions of the statement that the value may come from."""
    scope, name = variable
    earlier = memory.bindings[variable]
    if not earlier and (old := scope.stored(name)) is not UNSET:
        memory.bind(scope, name, _given(memory, scope, old))
    held = None
    if not isinstance(value, Deferred):
        held = _assigned(memory, run, name, value) or _part(memory, run, value, guards, sources)
    reads = earlier[-1].reads if earlier and earlier[-1].guards < guards else []
    if held and run.may_repeat and reads and reads[-1].run.may_repeat:
        # The loop's next pass reads this object where this pass read the earlier one.
        memory.escape(held)
    memory.bind(scope, name, Binding(held, value, run, guards))


def _assigned(memory: Memory, run: Run, name: str, value: Value) -> Tracked | None:
    for target, given in pairs(run):
        if isinstance(target, cst.Name) and target.value == name and given:
            memory.remember(value, given.held)
            return given.held
    return None


def _part(
    memory: Memory, run: Run, value: Value, guards: Guards, sources: Sequence[Event]
) -> Tracked:
    """The object for a value that is unpacked, looped over or computed by `+=`."""
    is_exact = not isinstance(run.node, cst.AugAssign) and guards == run.guards
    is_exact &= all(each.held.escaped is None for each in sources)
    if is_exact and (found := memory.find(value)):
        return found
    is_exact &= all(len(each.held.history) == 1 for each in sources)
    contents = (literal(value) if is_exact else None) or Contents()
    is_new = any(e.does in guarantees.READ_DATA or e.name in _RESAMPLE for e in sources)
    if is_new:
        return memory.track(value, Contents(order=RowOrder()), guards)
    if not isinstance(run.node, cst.AugAssign):
        # A frame gives its labels, and a series its values.
        sources = [e for e in sources if e.contents.form not in (Form.FRAME, Form.SERIES)]
    views = [held for each in sources for held in (each.held, *memory.within(each.value))]
    return memory.track(value, contents, guards, views)


_RESAMPLE = ("fit_resample", "fit_sample")


def pairs(run: Run) -> Iterator[tuple[cst.BaseExpression, Event | None]]:
    """Each target of an assignment, with the expression that it is given."""
    node = run.node
    if isinstance(node, cst.AnnAssign):
        yield node.target, run.event(node.value)
    if not isinstance(node, cst.Assign):
        return
    for target in (each.target for each in node.targets):
        yield target, run.event(node.value)
        if isinstance(target, cst.Tuple) and isinstance(node.value, cst.Tuple):
            if all(type(each) is cst.Element for each in (*target.elements, *node.value.elements)):
                for left, right in zip(target.elements, node.value.elements, strict=False):
                    yield left.value, run.event(right.value)
