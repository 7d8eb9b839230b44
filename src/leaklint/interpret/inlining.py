"""Follows a call of the user's function: by inlining it, or by the summary of a call like it."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from typing import TYPE_CHECKING, NamedTuple

from leaklint.domain.assumptions import FEW_UNDECIDED_TESTS
from leaklint.domain.heap import clock
from leaklint.domain.sites import Site
from leaklint.domain.values import Items, Value
from leaklint.effects.calls.call import NO_API, Call
from leaklint.effects.dispatch import unseen
from leaklint.interpret import forks
from leaklint.interpret.functions import invoke
from leaklint.interpret.objects import Function, Scope
from leaklint.interpret.signatures import Signature, constant_in
from leaklint.interpret.summaries import CoarseSummary, Summary, UnlikeError, may_study

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

MAX_STEPS = 400_000
MAX_CALL_DEPTH = 64
# Once some code of a file has gone past a limit, the rest gets less, so that the refusal is quick.
MAX_STEPS_AFTER_A_LIMIT = 20_000
# A summary costs about as much as inlining a short function, and a short program needs none.
STEPS_BEFORE_SUMMARIES = 3_000
STEPS_WORTH_A_SUMMARY = 15
STEPS_OF_A_LONG_RUN = 5_000
STEPS_BEFORE_COARSE_SUMMARIES = 5_000
# Within one top-level statement. From there on, time grows with the code and not with its paths.
STEPS_BEFORE_FEW_REPEATS = 50_000
_FEW_REPEATS, _STEPS_OF_A_COSTLY_CALL, _STEPS_OF_A_COSTLY_ALTERNATIVE = 2, 30, 1_000


class LimitError(Exception):
    """The analysis went past one of its limits. The message names it."""


class _Call(NamedTuple):
    function: Function
    site: Site
    args: Sequence[Value]
    kwargs: Mapping[str, Value]

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]

    @property
    def constants(self) -> Hashable:
        """Equal for calls with the same constants, code and classes of object."""
        return self.function, *self.kwargs, *map(constant_in, self.values)


class Inliner:
    def __init__(self, machine: "Machine") -> None:
        self._machine = machine
        self.running: list[Function] = []
        self.steps = 0
        self.has_run_out = False
        self._earlier_steps = 0
        self.allowance = MAX_STEPS
        self._statement_began = 0
        self._costly_calls: Counter[object] = Counter()
        self._users_of_models: set[object] = set()
        # The functions whose latest call was long and recorded nothing, and all that have recorded.
        self._worth_a_summary: set[Function] = set()
        self._recorders: set[Function] = set()
        self._summaries: dict[Hashable, Summary] = {}
        self._coarse_summaries: dict[Hashable, CoarseSummary] = {}
        facts = machine.facts
        # Neither a new origin nor a repeated comparison of the same values tells a rule anything.
        lists = (getattr(facts, each.name) for each in fields(facts))
        quiet = facts.origins, facts.compared, facts.rated
        self._telling = [e for e in lists if type(e) is list and all(e is not q for q in quiet)]

    def start_again(self) -> None:
        """Give the code that runs next its own allowance of steps."""
        if self.has_run_out:
            self.allowance = min(MAX_STEPS, MAX_STEPS_AFTER_A_LIMIT)
        self._earlier_steps += self.steps
        self.steps = self._statement_began = 0
        self._costly_calls.clear()

    def begin_statement(self) -> None:
        """Many long statements count as one, so that together they stay within the allowance."""
        if self.steps < 2 * STEPS_BEFORE_FEW_REPEATS:
            self._statement_began = self.steps
            self._costly_calls.clear()

    @property
    def is_long(self) -> bool:
        """Whether the run has grown so long that it follows fewer combinations."""
        return self.steps > STEPS_OF_A_LONG_RUN

    def is_too_costly_to_repeat(self, *, since: int) -> bool:
        """Whether the work that began at that step must stand for its other alternatives."""
        return self.steps - since > _STEPS_OF_A_COSTLY_ALTERNATIVE and self._is_very_long

    @property
    def _is_very_long(self) -> bool:
        is_late = self.steps - self._statement_began > STEPS_BEFORE_FEW_REPEATS
        return is_late and not self._machine.observer

    def spend(self) -> None:
        self.steps += 1
        if self.steps > self.allowance:
            self.has_run_out = True
            raise LimitError(f"the analysis takes more than the limit of {self.allowance:,} steps")

    def call(
        self,
        function: Function,
        site: Site,
        args: Sequence[Value],
        kwargs: Mapping[str, Value],
        *,
        in_full: bool = False,
    ) -> Value:
        call = _Call(function, site, args, kwargs)
        if function in self.running or self._is_far_fetched(site):
            return self._as_unseen(call)
        if self._costly_calls.get(function.node, 0) >= _FEW_REPEATS:
            if function.node not in self._users_of_models:
                return self._as_unseen(call)
        is_long_run = self._earlier_steps + self.steps > STEPS_BEFORE_SUMMARIES
        if not is_long_run or in_full or function not in self._worth_a_summary:
            return self._inline(call)
        given = Signature(call.values)
        if self.steps > STEPS_BEFORE_COARSE_SUMMARIES and function not in self._recorders:
            coarse = self._coarse_summaries.get(call.constants)
            if coarse and not may_study(function, given, self._machine.modules.finder):
                return coarse.result() or self._as_unseen(call)
        return self._summarise(call, given)

    def _is_far_fetched(self, site: Site) -> bool:
        """Whether a finding here would assume both a call that nobody makes, and a path in it."""
        facts, start = self._machine.facts, site.outermost.statement
        # The proof of a fix needs every call.
        is_uncalled = start in facts.uncalled and not self._machine.observer
        return is_uncalled and len(facts.undecided[start]) > FEW_UNDECIDED_TESTS

    def _summarise(self, call: _Call, given: Signature) -> Value:
        machine, function = self._machine, call.function
        key = function, given.shape, tuple(call.kwargs), self._context(function)
        if summary := self._summaries.get(key):
            with suppress(UnlikeError):
                result, writes = summary.applied(machine, given)
                forks.write_all(machine, writes)
                return result
        started, imports, origins = next(clock), machine.imports, len(machine.facts.origins)
        machine.heap.begin()
        result = self._inline(call)
        writes = machine.heap.roll_back()
        forks.write_all(machine, writes)
        # What is appended inside a loop belongs to that loop's pass.
        collects = machine.loops and any(isinstance(owner, Items) for owner, _ in writes)
        if function in self._worth_a_summary and machine.imports == imports and not collects:
            with suppress(UnlikeError):
                made_origins = machine.facts.origins[origins:]
                self._summaries[key] = Summary(given, result, writes, started, made_origins)
            if not writes:
                with suppress(UnlikeError):
                    self._coarse_summaries[call.constants] = CoarseSummary(given, result, started)
        return result

    def _as_unseen(self, call: _Call) -> Value:
        function, site, args, kwargs = call
        made = Call(self._machine, site, function.name, NO_API, args, kwargs, "<unknown>")
        return unseen.unseen_call(made, function)

    def _inline(self, call: _Call) -> Value:
        if len(self.running) >= MAX_CALL_DEPTH:
            raise LimitError(f"calls nest deeper than the limit of {MAX_CALL_DEPTH}")
        steps, recorded = self.steps, self._recorded()
        uses = self._uses_of_models()
        self.running.append(call.function)
        result = invoke(self._machine, *call)
        self.running.pop()
        if self._uses_of_models() > uses:
            self._users_of_models.add(call.function.node)
        if self.steps - steps >= _STEPS_OF_A_COSTLY_CALL and self._is_very_long:
            self._costly_calls[call.function.node] += 1
        if self._recorded() != recorded:
            self._worth_a_summary.discard(call.function)
            self._recorders.add(call.function)
        elif self.steps - steps >= STEPS_WORTH_A_SUMMARY and not self._machine.observer:
            self._worth_a_summary.add(call.function)
        return result

    def _uses_of_models(self) -> int:
        facts = self._machine.facts
        return (
            len(facts.trainings) + len(facts.evaluations) + len(facts.scores) + len(facts.choices)
        )

    def _recorded(self) -> int:
        return sum(map(len, self._telling)) + len(self._machine.facts.named_roles)

    def _context(self, function: Function) -> Hashable:
        """What a function sees beside its arguments: the variables around it, and the loop."""
        scope: Scope | None = function.scope
        variables: list[Value] = []
        while scope:
            variables += scope.fields.values()
            scope = scope.parent
        loops = self._machine.loops
        return tuple(variables), bool(loops) and (loops[-1].over is None, loops[-1].unrolled)
