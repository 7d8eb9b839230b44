"""A call of a library API, and the register of what each effect does with one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from leaklint.domain.data import Data
from leaklint.domain.sites import Site
from leaklint.domain.values import NONE, Const, Table, Value, derived
from leaklint.effects.calls.as_rows import as_data, as_samples
from leaklint.effects.values.properties import marks_of, settled
from leaklint.effects.world import World
from leaklint.library.api import Api, Arg, Does

NOT_CONSTANT: Any = object()
# For a call that no table row describes.
NO_API = Api(Does.NOTHING)


@dataclass(slots=True)
class Call:
    """For a method, `args[0]` is the receiver, so that `x.mean(0)` is `mean(x, 0)`."""

    world: World
    site: Site
    name: str
    api: Api
    args: Sequence[Value]
    kwargs: Mapping[str, Value]
    package: str = ""

    @property
    def is_method(self) -> bool:
        return not self.package

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]

    def arg(self, position: int | None, *keywords: str) -> Value | None:
        """An argument, unless it is missing or None."""
        value = self.args[position] if position is not None and position < len(self.args) else None
        for keyword in keywords:
            value = value or self.kwargs.get(keyword)
        return (
            None if isinstance(value, Const) and value.value is None else value and settled(value)
        )

    def at(self, place: Arg | None) -> Value | None:
        return place and self.arg(place.position, *place.keywords)

    def constant(self, position: int | None, *keywords: str, default: Any = None) -> Any:
        value = self.arg(position, *keywords)
        if value is None:
            return default
        return value.value if isinstance(value, Const) else NOT_CONSTANT

    def data(self, position: int | None, *keywords: str) -> Data | None:
        return as_data(self.world, self.arg(position, *keywords), self.site)

    def samples(self, position: int | None, *keywords: str) -> Data | None:
        return as_samples(self.world, self.arg(position, *keywords), self.site)

    def with_args(self, *args: Value) -> "Call":
        return replace(self, args=args, kwargs={})

    def result(self, data: Data) -> Value:
        """A new table, or a change to the receiver where the call says `inplace=True`."""
        if self.kwargs and self.constant(None, "inplace") is True:
            self.mutate(data)
        return Table(data)

    def mutate(self, data: Data) -> Value:
        receiver = self.arg(0)
        if isinstance(receiver, Table):
            self.world.store(receiver, data)
        return NONE

    def no_rows(self) -> Value:
        return derived(marks_of(*self.values))


Effect = Callable[[Call], Value]
DataEffect = Callable[[Call, Data], Value]
EFFECTS: dict[Does, Effect] = {}
_SUBJECT_KEYWORDS = ("X", "x", "data", "a", "df", "left", "input", "dataset", "events", "arg")


def effect(*kinds: Does) -> Callable[[Effect], Effect]:
    def register(handler: Effect) -> Effect:
        EFFECTS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


def subject(call: Call) -> Data | None:
    return call.data(0, *_SUBJECT_KEYWORDS)


def data_effect(*kinds: Does) -> Callable[[DataEffect], DataEffect]:
    """Register an effect whose first argument is rows. On anything else, marks pass through."""

    def register(handler: DataEffect) -> DataEffect:
        def on_rows(call: Call) -> Value:
            data = subject(call)
            return call.no_rows() if data is None else handler(call, data)

        effect(*kinds)(on_rows)
        return handler

    return register
