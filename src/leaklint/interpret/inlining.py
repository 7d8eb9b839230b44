"""Decides how a call of the user's function is followed."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from leaklint.domain.sites import Site
from leaklint.domain.values import Value
from leaklint.effects.calls.call import NO_API, Call
from leaklint.effects.dispatch import unseen
from leaklint.interpret.functions import invoke
from leaklint.interpret.objects import Function

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

MAX_STEPS = 400_000
MAX_CALL_DEPTH = 64


class LimitError(Exception):
    """The analysis went past one of its limits. The message names it."""


class Inliner:
    def __init__(self, machine: "Machine") -> None:
        self._machine = machine
        self.steps = 0
        self.inline_until = MAX_STEPS + 1
        self.running: list[Function] = []

    def spend(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise LimitError(f"the analysis takes more than the limit of {MAX_STEPS:,} steps")

    def call(
        self, function: Function, site: Site, args: Sequence[Value], kwargs: Mapping[str, Value]
    ) -> Value:
        if function in self.running or self.steps > self.inline_until:
            made = Call(self._machine, site, function.name, NO_API, args, kwargs, "<unknown>")
            return unseen.unseen_call(made, function)
        if len(self.running) >= MAX_CALL_DEPTH:
            raise LimitError(f"calls nest deeper than the limit of {MAX_CALL_DEPTH}")
        self.running.append(function)
        result = invoke(self._machine, function, site, args, kwargs)
        self.running.pop()
        return result
