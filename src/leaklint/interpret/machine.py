"""The interpreter's state, and the choice between inlining a call and looking it up."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from leaklint.core.hints import Hints
from leaklint.domain.alternatives import OneOf, chosen
from leaklint.domain.data import Data
from leaklint.domain.heap import Heap
from leaklint.domain.rows import Rows
from leaklint.domain.sites import Site
from leaklint.domain.values import Code, Const, External, Instance, Items, Unknown, Value
from leaklint.effects.calls.call import NO_API, Call
from leaklint.effects.dispatch import attributes, callees, subscripts, unseen
from leaklint.effects.state import State
from leaklint.effects.values.objects import Partial
from leaklint.effects.values.properties import settled, taints_of
from leaklint.interpret import forks, instances, registries
from leaklint.interpret.expressions import Registry
from leaklint.interpret.frames import resolved
from leaklint.interpret.functions import instantiate
from leaklint.interpret.inlining import Inliner
from leaklint.interpret.modules import Modules
from leaklint.interpret.objects import Bound, Class, Function, Module, Object, Super
from leaklint.interpret.observer import Observer
from leaklint.interpret.samples import Samples
from leaklint.library import lookup
from leaklint.library.protocol import VERBS
from leaklint.source.modules import ModuleFinder
from leaklint.source.resources import Resources

_CALLS = (callees.call, callees.call_method)


class Machine(State):
    def __init__(self, hints: Hints, finder: ModuleFinder, observer: Observer | None) -> None:
        super().__init__(hints)
        self.modules = Modules(self, finder)
        # How many conditions are decided by forks around the running code.
        self.forks = 0
        self.imports = 0
        # How many times the enclosing unrolled loops repeat the current statement.
        self.passes = 1
        self.handled: set[Hashable] = set()
        self.handed_on: list[Function] = []
        # The rows and the name of each data set, by the side that it was built for.
        self.sides: dict[Hashable, dict[Object, tuple[Rows, tuple[str, Site]]]] = defaultdict(dict)
        self.inliner = Inliner(self)
        self.samples = Samples(self)
        self.spend = self.inliner.spend
        self.observer = observer
        self.heap.on_write = observer.writes if observer else None

    def unwind(self) -> None:
        """Leave all the calls, loops and branches that a limit cut short."""
        self._start_afresh()
        self.inliner.running = []

    def dismantle(self) -> None:
        """Breaks its cycles. What it held is then freed at once, and the collector is spared."""
        self.modules.forget()
        self.decisions.forget_questions()
        vars(self).clear()

    def _start_afresh(self) -> None:
        self.loops, self.guards, self.criteria, self.subjects, self.passes = [], [], [], [], 1
        self.heap = Heap(self.heap.on_write)
        self.forks, self.decisions.taken, self.decisions.restartable_since = 0, {}, 0

    @contextmanager
    def at_top_level(self) -> Iterator[None]:
        """A module runs once, outside whichever loop and branch first needed it."""
        state = self.loops, self.guards, self.criteria, self.subjects, self.passes, self.heap
        forked = self.forks, self.decisions.taken, self.decisions.restartable_since
        self._start_afresh()
        self.imports += 1
        yield
        self.loops, self.guards, self.criteria, self.subjects, self.passes, self.heap = state
        self.forks, self.decisions.taken, self.decisions.restartable_since = forked

    def call(
        self,
        callee: Value,
        site: Site,
        args: Sequence[Value] = (),
        kwargs: Mapping[str, Value] | None = None,
    ) -> Value:
        if type(callee) is not OneOf:
            return self.for_caller(self._call(callee, site, args, kwargs or {}))
        result = forks.for_each_member(
            self, callee, lambda each: self._call(resolved(each), site, args, kwargs or {})
        )
        return self.for_caller(result)

    def for_caller(self, result: Value) -> Value:
        """An effect that calls back is given one alternative at a time."""
        if type(result) is OneOf and self.decisions.restartable_since:
            result = chosen(result)
        return result

    def _call(
        self, callee: Value, site: Site, args: Sequence[Value], kwargs: Mapping[str, Value]
    ) -> Value:
        callee = settled(callee)
        if isinstance(callee, Bound):
            return self.inliner.call(callee.function, site, [callee.receiver, *args], kwargs)
        if isinstance(callee, Partial):
            bound = {**callee.kwargs, **kwargs}
            return self.call(callee.function, site, [*callee.args, *args], bound)
        if isinstance(callee, Function | Class):
            if callee.name in self.hints.stateless:
                made = Call(self, site, callee.name, NO_API, [*map(chosen, args)], kwargs)
                if known := unseen.configured(made, callee.name):
                    return known
            if isinstance(callee, Class):
                return instantiate(self, callee, site, args, kwargs)
            return self.inliner.call(callee, site, args, kwargs)
        if isinstance(callee, Object):
            return self._call_method(callee, "__call__", site, args, kwargs)
        return self._effect(callees.call, callee, site, args, kwargs)

    def _effect(self, effect: Callable[..., Any], *operands: object) -> Value:
        # A call may call the user's code back, and so meet the first alternatives itself.
        direct = not (self.decisions.has_alternatives or effect in _CALLS)
        result: Value = (
            effect(self, *operands)
            if direct
            else forks.for_each_case(self, effect, self, *operands)
        )
        return result

    def call_method(
        self,
        owner: Value,
        name: str,
        site: Site,
        args: Sequence[Value],
        kwargs: Mapping[str, Value],
    ) -> Value:
        if type(owner) is not OneOf:
            return self.for_caller(self._call_method(owner, name, site, args, kwargs))
        result = forks.for_each_member(
            self, owner, lambda each: self._call_method(resolved(each), name, site, args, kwargs)
        )
        return self.for_caller(result)

    def _call_method(
        self,
        owner: Value,
        name: str,
        site: Site,
        args: Sequence[Value],
        kwargs: Mapping[str, Value],
    ) -> Value:
        if type(owner) is Registry:
            registries.fill(self)
        if isinstance(owner, Object | Super):
            return self._call_own_method(owner, name, site, args, kwargs)
        if isinstance(owner, Function | Partial) and lookup.find(task := f"airflow.<task>.{name}"):
            return self.call(External(task), site, [owner, *args], kwargs)
        if isinstance(owner, Module | Code) or (
            isinstance(owner, Instance) and name in owner.fields
        ):
            return self.call(self.attribute(owner, name, site), site, args, kwargs)
        return self._effect(callees.call_method, owner, name, site, args, kwargs)

    def _call_own_method(
        self,
        owner: Object | Super,
        name: str,
        site: Site,
        args: Sequence[Value],
        kwargs: Mapping[str, Value],
    ) -> Value:
        target = owner.receiver if isinstance(owner, Super) else owner
        if name == "__class__":
            return self.call(target.of, site, args, kwargs)
        if self.decisions.has_alternatives and (
            (name in VERBS and target.of.member("predict"))
            or not (name in target.fields or target.of.member(name))
        ):
            # The object may act as an estimator, which needs its rows and its fits decided.
            def read() -> object:
                given = map(chosen, (*args, *kwargs.values()))
                return taints_of(*given, target.core), target.core and target.core.trainings

            if condition := forks.undecided_in(self, read):
                again = partial(self._call_own_method, owner, name, site, args, kwargs)
                result: Value = forks.fork(self, condition, again)
                return result
            args, kwargs = [*map(chosen, args)], {k: chosen(v) for k, v in kwargs.items()}
        return instances.call_method(self, owner, name, site, args, kwargs)

    def attribute(self, owner: Value, name: str, site: Site) -> Value:
        if type(owner) is OneOf:
            each = partial(self.attribute, name=name, site=site)
            return self.for_caller(forks.for_each_member(self, owner, each))
        owner = resolved(owner)
        if name == "__name__" and isinstance(owner, Function | Class):
            return Const(owner.name)
        if isinstance(owner, Module):
            return self.for_caller(self.modules.member(owner, name) or Unknown(site, name))
        if isinstance(owner, Instance) and type(stored := owner.stored(name)) is OneOf:
            return self.for_caller(resolved(stored))
        if isinstance(owner, Instance | Super | Code):
            return instances.attribute(self, owner, name, site)
        return self.for_caller(self._effect(attributes.attribute, owner, name, site))

    def set_attribute(self, owner: Value, name: str, value: Value, site: Site) -> None:
        if isinstance(owner, Instance):
            forks.write(self, owner, name, value)
        else:
            self._effect(attributes.set_attribute, owner, name, value, site)

    def item(self, owner: Value, key: Value, site: Site) -> Value:
        if type(owner) is OneOf:
            result: Value = forks.for_each_member(self, owner, lambda it: self.item(it, key, site))
            return result
        if type(owner) is Registry:
            registries.fill(self)
        if isinstance(owner, Instance) and not isinstance(owner, Items):
            return instances.item(self, owner, key, site)
        return self._effect(subscripts.get_item, settled(owner), key, site)

    def set_item(self, owner: Value, key: Value, value: Value, site: Site) -> None:
        self._effect(subscripts.set_item, owner, key, value, site)

    @property
    def resources(self) -> Resources:
        return self.modules.resources

    def module(self, name: str, site: Site) -> Value:
        importer, absolute = Module(site.statement.document.path, ""), name.lstrip(".")
        return self.modules.find(absolute, importer, len(name) - len(absolute))

    def definitions(self, owner: Value, like: str) -> list[str]:
        return registries.definitions(self, owner, like)

    def own_method(self, instance: Instance, name: str) -> Value | None:
        member = instance.of.member(name) if isinstance(instance, Object) else None
        return Bound(member, instance) if isinstance(member, Function) else None

    def dataset(self, instance: Instance, site: Site) -> Data | None:
        return instances.dataset(self, instance, site) if isinstance(instance, Object) else None
