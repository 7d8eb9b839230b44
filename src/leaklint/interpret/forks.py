"""Runs an operation once for each alternative of the values that it reads."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from leaklint.domain.alternatives import (
    Condition,
    OneOf,
    UndecidedError,
    allow_alternatives,
    chosen,
    pruned,
    varies,
)
from leaklint.domain.heap import Changes, Mutable, clock
from leaklint.domain.values import (
    Const,
    Derived,
    External,
    Indexer,
    Items,
    Labels,
    Range,
    Slice,
    Table,
    Unknown,
    Value,
)
from leaklint.effects.bounds import MAX_ALTERNATIVES
from leaklint.effects.joining import join
from leaklint.interpret.objects import Scope

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

# How many runs one operation may become: enough for every pair of two values' members.
_MAX_RUNS = MAX_ALTERNATIVES**2
# Each test in code that an operation calls back doubles its runs, until they have taken this long.
_MAX_STEPS_OF_CALLBACKS = 2_000
# How many conditions may be decided around a call or a loop, which may be of any size.
_MAX_NESTED_FORKS = MAX_ALTERNATIVES + 2
_MAX_FORKS_IN_A_LONG_RUN = 3

# It gains each type of operand that is no value. Most operands are ruled out by this one lookup.
_fixed_kinds: set[type] = {Const, Derived, External, Labels, Range, Slice}
_MAX_DEPTH_LOOKED_AT = 3

_Result = TypeVar("_Result")


def for_each_case(machine: "Machine", operation: Callable[..., Any], *operands: Any) -> Any:
    """`operation(*operands)`. If it reads an undecided value, it starts again for each outcome."""
    if _are_fixed(operands):
        return operation(*operands)
    return _Restartable(machine, operation, operands).attempt()


class _Restartable:
    __slots__ = ("_forks", "_last_step", "_machine", "_operands", "_operation")

    def __init__(
        self, machine: "Machine", operation: Callable[..., Any], operands: Sequence[Any]
    ) -> None:
        self._machine, self._operation, self._operands = machine, operation, operands
        self._forks, self._last_step = 0, machine.inliner.steps + _MAX_STEPS_OF_CALLBACKS

    def attempt(self) -> Any:
        machine, decisions = self._machine, self._machine.decisions
        outer, start = decisions.restartable_since, next(clock)
        recorded, imports = [*map(len, machine.facts.logs)], machine.imports
        loops, subjects = len(machine.loops), len(machine.subjects)
        decisions.restartable_since = start
        machine.heap.begin()
        try:
            operands = [
                e if type(e) in _fixed_kinds else _chosen_operand(e) for e in self._operands
            ]
            if machine.inliner.steps > self._last_step:
                decisions.restartable_since = 0
            result = self._operation(*operands)
        except UndecidedError as undecided:
            condition = undecided.condition
        else:
            machine.heap.commit()
            return result
        finally:
            decisions.restartable_since = outer
        machine.heap.roll_back()
        del machine.loops[loops:], machine.subjects[subjects:]
        # A module runs only once, so the facts of one that was imported meanwhile must stay.
        if machine.imports == imports:
            for log, length in zip(machine.facts.logs, recorded, strict=True):
                del log[length:]
        return self._for_each_outcome(condition, is_older=condition.born < start)

    def _for_each_outcome(self, condition: Condition, *, is_older: bool) -> Any:
        machine, decisions = self._machine, self._machine.decisions
        self._forks += 1
        if self._forks > _MAX_RUNS and is_older:
            condition.followed = True
            return self.attempt()
        if is_older or condition.asked is None:
            return fork(machine, condition, self.attempt)
        # The user's code, called back by the operation, made the test, and will make it again.
        site, holds = condition.asked

        def replay() -> Any:
            decisions.replayed[site] = decisions.taken[condition] == holds
            return self.attempt()

        result = fork(machine, condition, replay)
        decisions.replayed.pop(site, None)
        return result


def _are_fixed(operands: Iterable[Any], depth: int = 0) -> bool:
    """A quick test that these hold no alternatives, and no code that could make some."""
    for each in operands:
        kind = type(each)
        if kind in _fixed_kinds:
            continue
        if kind is list or kind is tuple:
            inner: Iterable[Any] = each
        elif kind is dict:
            inner = each.values()
        elif isinstance(each, Mutable) and type(each.fields) is not dict:
            return False
        elif kind is Table:
            inner = each.view_of[:1] if each.view_of else ()
        elif isinstance(each, Items):
            inner = each.items
        elif kind is Unknown and not each.fields:
            inner = (each.became,) if each.became else each.inputs
        elif kind is Indexer:
            inner = (each.table,)
        elif isinstance(each, Value):
            return False
        else:
            _fixed_kinds.update(() if isinstance(each, Mutable) else [kind])
            continue
        if inner and (depth > _MAX_DEPTH_LOOKED_AT or not _are_fixed(inner, depth + 1)):
            return False
    return True


def _chosen_operand(operand: Any) -> Any:
    kind = type(operand)
    if kind is list or kind is tuple:
        return [*map(chosen, operand)]
    if kind is dict:
        return {name: chosen(each) for name, each in operand.items()}
    return chosen(operand) if kind is OneOf else operand


def for_each_member(
    machine: "Machine", value: Any, run: Callable[[Any], Any], own_forks: int = 0
) -> Any:
    """`run(member)`, for work that is too large to restart, such as a call of the user's code."""
    value = pruned(value)
    if type(value) is not OneOf:
        return run(value)
    if not _has_room(machine, value.condition, own_forks):
        value.condition.followed = True
        return for_each_member(machine, value, run, own_forks)
    return fork(
        machine, value.condition, lambda: for_each_member(machine, value, run, own_forks + 1)
    )


def _has_room(machine: "Machine", condition: Condition, own_forks: int = 0) -> bool:
    """Forks inside forks multiply, so a long run keeps them only for the choices of rows."""
    if machine.forks > own_forks and machine.inliner.is_long:
        return condition.parts_rows and machine.forks - own_forks <= _MAX_FORKS_IN_A_LONG_RUN
    return machine.forks - own_forks < _MAX_NESTED_FORKS


def undecided_in(machine: "Machine", read: Callable[[], object]) -> Condition | None:
    """The first condition that `read` would need decided, if there is room to decide it."""
    decisions = machine.decisions
    if not decisions.has_alternatives:
        return None
    outer, decisions.restartable_since = decisions.restartable_since, next(clock)
    try:
        read()
    except UndecidedError as undecided:
        if _has_room(machine, undecided.condition):
            return undecided.condition
        undecided.condition.followed = True
        return undecided_in(machine, read)
    finally:
        decisions.restartable_since = outer
    return None


def fork(machine: "Machine", condition: Condition, run: Callable[[], Any]) -> Any:
    steps = machine.inliner.steps
    yes, first = arm(machine, condition, True, run, forked=True)
    if machine.inliner.is_too_costly_to_repeat(since=steps):
        condition.followed = True
        write_all(machine, first)
        return yes
    no, second = arm(machine, condition, False, run, forked=True)
    merge(machine, condition, first, second)
    return join(machine, yes, no, condition)


def arm(
    machine: "Machine",
    condition: Condition,
    holds: bool,
    run: Callable[[], _Result],
    *,
    forked: bool,
) -> tuple[_Result, Changes]:
    """Run under one outcome and take the writes back. Gives the result and what was written.

    A `forked` arm repeats the code of the other, and is not an arm of the user's own `if`.
    """
    decisions, evaluations = machine.decisions, machine.facts.evaluations
    decided, evaluated = len(decisions.taken), len(evaluations)
    decisions.taken[condition] = holds
    machine.heap.begin()
    machine.forks += forked
    result = run()
    machine.forks -= forked
    decisions.forget_after(decided)
    for each in evaluations[evaluated:] if forked or condition.parts_rows else ():
        each.case = {**each.case, condition: holds}
    return result, machine.heap.roll_back()


def merge(machine: "Machine", condition: Condition | None, yes: Changes, no: Changes) -> None:
    """Write what either arm wrote. With no condition, the first arm takes precedence."""
    if not (yes or no):
        return
    cells = [
        (owner, key, yes.get((owner, key), old), no.get((owner, key), old))
        for owner, key in {**yes, **no}
        for old in [owner.stored(key)]
    ]
    parted = condition and condition.parts_rows
    values = [join(machine, a, b, condition) for _, _, a, b in cells]
    if condition and condition.parts_rows and not parted:
        # A join found that the condition parts rows, which the joins before it did not know.
        values = [join(machine, a, b, condition) for _, _, a, b in cells]
    for (owner, key, _, _), value in zip(cells, values, strict=True):
        write(machine, owner, key, value)


def write(machine: "Machine", owner: Mutable, key: Hashable, value: Any) -> None:
    """A write to the heap of a value that may hold alternatives."""
    if type(owner) is not Scope and varies(value):
        allow_alternatives(owner)
    machine.heap.write(owner, key, value)


def write_all(machine: "Machine", changes: Changes) -> None:
    for (owner, key), value in changes.items():
        write(machine, owner, key, value)


def holding(container: _Result, values: Sequence[Any]) -> _Result:
    """A container that was just built from `values`, made fit to hold their alternatives."""
    if isinstance(container, Mutable) and OneOf in map(type, values):
        allow_alternatives(container)
    return container
