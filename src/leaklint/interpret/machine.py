"""The interpreter's state, and the choice between inlining a call and looking it up."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from leaklint.core.hints import Hints
from leaklint.domain.data import Data
from leaklint.domain.heap import Heap
from leaklint.domain.sites import Site
from leaklint.domain.values import Code, Instance, Items, Unknown, Value
from leaklint.effects import attributes, dispatch, subscripts, unseen
from leaklint.effects.calls import NO_API, Call
from leaklint.effects.reading import settled
from leaklint.effects.world import World
from leaklint.interpret import instances
from leaklint.interpret.functions import instantiate, invoke
from leaklint.interpret.modules import Modules
from leaklint.interpret.objects import Bound, Class, Function, Module, Object, Super
from leaklint.source.modules import ModuleFinder

MAX_STEPS = 400_000
MAX_CALL_DEPTH = 64


class LimitError(Exception):
    """The analysis went past one of its limits. The message names it."""


class Machine(World):
    def __init__(self, hints: Hints, finder: ModuleFinder, *, prefers_first: bool) -> None:
        super().__init__(hints, prefers_first=prefers_first)
        self.modules = Modules(self, finder)
        # The outcomes of the conditions whose one branch this run has chosen to follow.
        self.assumed: dict[Hashable, bool] = {}
        # How many times the enclosing unrolled loops repeat the current statement.
        self.passes = 1
        self.handled: set[Hashable] = set()
        self.steps = 0
        self.inline_until = MAX_STEPS + 1
        self._running: list[Function] = []

    def spend(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise LimitError(f"the analysis takes more than the limit of {MAX_STEPS:,} steps")

    def unwind(self) -> None:
        """Leave all the calls, loops and branches that a limit cut short."""
        self.loops, self.guards, self.criteria, self.subjects, self.passes = [], [], [], [], 1
        self.heap = Heap()
        self._running = []

    @contextmanager
    def at_top_level(self) -> Iterator[None]:
        """A module runs once, outside whichever loop and branch first needed it."""
        state = self.loops, self.guards, self.criteria, self.subjects, self.passes, self.heap
        self.loops, self.guards, self.criteria, self.subjects, self.passes = [], [], [], [], 1
        self.heap = Heap()
        yield
        self.loops, self.guards, self.criteria, self.subjects, self.passes, self.heap = state

    def call(
        self,
        callee: Value,
        site: Site,
        args: Sequence[Value] = (),
        kwargs: Mapping[str, Value] | None = None,
    ) -> Value:
        callee, kwargs = settled(callee), kwargs or {}
        if isinstance(callee, Bound):
            return self._inline(callee.function, site, [callee.receiver, *args], kwargs)
        if isinstance(callee, Function | Class):
            made = Call(self, site, callee.name, NO_API, args, kwargs)
            if callee.name in self.hints.stateless and (
                known := unseen.configured(made, callee.name)
            ):
                return known
            if isinstance(callee, Class):
                return instantiate(self, callee, site, args, kwargs)
            return self._inline(callee, site, args, kwargs)
        if isinstance(callee, Object):
            return instances.call_method(self, callee, "__call__", site, args, kwargs)
        return dispatch.call(self, callee, site, args, kwargs)

    def _inline(
        self, function: Function, site: Site, args: Sequence[Value], kwargs: Mapping[str, Value]
    ) -> Value:
        if function in self._running or self.steps > self.inline_until:
            made = Call(self, site, function.name, NO_API, args, kwargs, "<unknown>")
            return unseen.unseen_call(made, function)
        if len(self._running) >= MAX_CALL_DEPTH:
            raise LimitError(f"calls nest deeper than the limit of {MAX_CALL_DEPTH}")
        self._running.append(function)
        result = invoke(self, function, site, args, kwargs)
        self._running.pop()
        return result

    def call_method(
        self,
        owner: Value,
        name: str,
        site: Site,
        args: Sequence[Value],
        kwargs: Mapping[str, Value],
    ) -> Value:
        if isinstance(owner, Object | Super):
            return instances.call_method(self, owner, name, site, args, kwargs)
        if isinstance(owner, Module | Code) or (
            isinstance(owner, Instance) and name in owner.fields
        ):
            return self.call(self.attribute(owner, name, site), site, args, kwargs)
        return dispatch.call_method(self, owner, name, site, args, kwargs)

    def attribute(self, owner: Value, name: str, site: Site) -> Value:
        owner = settled(owner)
        if isinstance(owner, Module):
            return self.modules.member(owner, name) or Unknown(site, name)
        if isinstance(owner, Instance | Super | Code):
            return instances.attribute(self, owner, name, site)
        return attributes.attribute(self, owner, name, site)

    def item(self, owner: Value, key: Value, site: Site) -> Value:
        if isinstance(owner, Instance) and not isinstance(owner, Items):
            return instances.item(self, owner, key, site)
        return subscripts.get_item(self, owner, key, site)

    def own_method(self, instance: Instance, name: str) -> Value | None:
        member = instance.of.member(name) if isinstance(instance, Object) else None
        return Bound(member, instance) if isinstance(member, Function) else None

    def dataset(self, instance: Instance, site: Site) -> Data | None:
        return instances.dataset(self, instance, site) if isinstance(instance, Object) else None
