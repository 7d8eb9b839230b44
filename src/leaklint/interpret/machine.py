"""The interpreter's state, and the choice between inlining a call and looking it up."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from leaklint.core.hints import Hints
from leaklint.domain.data import Data
from leaklint.domain.heap import Heap
from leaklint.domain.sites import Site
from leaklint.domain.values import Code, Instance, Items, Unknown, Value
from leaklint.effects.calls.call import NO_API, Call
from leaklint.effects.dispatch import attributes, callees, subscripts, unseen
from leaklint.effects.values.properties import settled
from leaklint.effects.world import World
from leaklint.interpret import instances
from leaklint.interpret.functions import instantiate
from leaklint.interpret.inlining import Inliner
from leaklint.interpret.modules import Modules
from leaklint.interpret.objects import Bound, Class, Function, Module, Object, Super
from leaklint.interpret.observer import Observer
from leaklint.source.modules import ModuleFinder


class Machine(World):
    def __init__(
        self, hints: Hints, finder: ModuleFinder, observer: Observer | None, *, prefers_first: bool
    ) -> None:
        super().__init__(hints, prefers_first=prefers_first)
        self.modules = Modules(self, finder)
        # The outcomes of the conditions whose one branch this run has chosen to follow.
        self.assumed: dict[Hashable, bool] = {}
        # How many times the enclosing unrolled loops repeat the current statement.
        self.passes = 1
        self.handled: set[Hashable] = set()
        self.inliner = Inliner(self)
        self.spend = self.inliner.spend
        self.observer = observer
        self.heap.on_write = observer.writes if observer else None

    def unwind(self) -> None:
        """Leave all the calls, loops and branches that a limit cut short."""
        self.loops, self.guards, self.criteria, self.subjects, self.passes = [], [], [], [], 1
        self.heap = Heap(self.heap.on_write)
        self.inliner.running = []

    @contextmanager
    def at_top_level(self) -> Iterator[None]:
        """A module runs once, outside whichever loop and branch first needed it."""
        state = self.loops, self.guards, self.criteria, self.subjects, self.passes, self.heap
        self.loops, self.guards, self.criteria, self.subjects, self.passes = [], [], [], [], 1
        self.heap = Heap(self.heap.on_write)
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
            return self.inliner.call(callee.function, site, [callee.receiver, *args], kwargs)
        if isinstance(callee, Function | Class):
            made = Call(self, site, callee.name, NO_API, args, kwargs)
            if callee.name in self.hints.stateless and (
                known := unseen.configured(made, callee.name)
            ):
                return known
            if isinstance(callee, Class):
                return instantiate(self, callee, site, args, kwargs)
            return self.inliner.call(callee, site, args, kwargs)
        if isinstance(callee, Object):
            return instances.call_method(self, callee, "__call__", site, args, kwargs)
        return callees.call(self, callee, site, args, kwargs)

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
        return callees.call_method(self, owner, name, site, args, kwargs)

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
