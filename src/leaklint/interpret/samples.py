"""Runs a data set's `__getitem__`, and reuses a long run while the data set is unchanged."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from leaklint.domain.alternatives import Condition, OneOf
from leaklint.domain.facts import Loop
from leaklint.domain.heap import Changes, Mutable, clock
from leaklint.domain.linear import Linear
from leaklint.domain.sites import Site
from leaklint.domain.values import Derived, Value
from leaklint.interpret import forks
from leaklint.interpret.objects import Bound, Scope

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

STEPS_WORTH_REUSING = 200
_RUNS_KEPT = 8


class _Contents:
    """All that a method's object and the variables around the method hold, at one moment."""

    def __init__(self, method: Bound) -> None:
        self.conditions: set[Condition] = set()
        self._fields: dict[Mutable, dict[Any, Any]] = {}
        waiting: list[Any] = [method.receiver, method.function.scope]
        while waiting:
            value = waiting.pop()
            if type(value) is tuple:
                waiting += value
            elif type(value) is OneOf:
                self.conditions.add(value.condition)
                waiting += value.yes, value.no
            elif isinstance(value, Mutable) and value not in self._fields:
                self._fields[value] = dict(dict.items(value.fields))
                waiting += dict.values(value.fields)
                if isinstance(value, Scope):
                    waiting.append(value.parent)

    def are_unchanged(self) -> bool:
        return all(
            len(owner.fields) == len(fields)
            and all(owner.stored(key) is value for key, value in fields.items())
            for owner, fields in self._fields.items()
        )


@dataclass
class _Run:
    sample: Value
    loop: Loop
    # The loops and tests around the run, and the outcomes that chose among the object's values.
    context: object
    outcomes: dict[Condition, bool]
    before: _Contents
    after: _Contents
    writes: Changes
    # Each log that the run added to, where its facts begin there, and those facts.
    facts: list[tuple[list[Any], int, list[Any]]]


class Samples:
    def __init__(self, machine: "Machine") -> None:
        self._machine = machine
        self._runs: dict[Value, list[_Run]] = defaultdict(list)

    def of(self, method: Bound, site: Site) -> tuple[Value, Loop]:
        """One sample, with all its alternatives, and the loop that gave its index."""
        machine, taken = self._machine, self._machine.decisions.taken
        context = [*machine.loops], [*machine.guards], [*machine.criteria]
        for run in reversed(self._runs.get(method.receiver, ())):
            if run.context == context and run.outcomes.items() <= taken.items():
                if run.after.are_unchanged():
                    return self._reused(run)
                if run.before.are_unchanged():
                    forks.write_all(machine, run.writes)
                    return self._reused(run)
        return self._run(method, site, context)

    def _run(self, method: Bound, site: Site, context: object) -> tuple[Value, Loop]:
        machine, decisions = self._machine, self._machine.decisions
        steps, logs, loop = (
            machine.inliner.steps,
            machine.facts.checkpoint(),
            Loop(site, next(clock)),
        )
        arguments = [method.receiver, Derived(number=Linear.of(loop))]
        machine.loops.append(loop)
        machine.heap.begin()
        # A summary would not tell the loop which rows its index visits.
        sample = machine.inliner.call(method.function, site, arguments, {}, in_full=True)
        machine.loops.pop()
        is_short = machine.inliner.steps - steps < STEPS_WORTH_REUSING
        # A replayed test takes one arm only, and a journal must see every read.
        if is_short or decisions.replayed or machine.observer:
            machine.heap.commit()
            return sample, loop
        writes = machine.heap.roll_back()
        before = _Contents(method)
        forks.write_all(machine, writes)
        outcomes = {each: it for each, it in decisions.taken.items() if each in before.conditions}
        facts = [(log, start, log[start:]) for log, start in logs if len(log) > start]
        runs = self._runs[method.receiver]
        runs.append(_Run(sample, loop, context, outcomes, before, _Contents(method), writes, facts))
        del runs[:-_RUNS_KEPT]
        return sample, loop

    def _reused(self, run: _Run) -> tuple[Value, Loop]:
        """An operation that started again has taken back the run's facts, so they are put back."""
        for at, (log, start, facts) in enumerate(run.facts):
            if len(log) <= start or log[start] is not facts[0]:
                run.facts[at] = log, len(log), facts
                log.extend(facts)
        return run.sample, run.loop
