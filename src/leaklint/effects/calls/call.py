"""A call of a library API, and the register of what each effect does with one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from leaklint.domain.data import Data
from leaklint.domain.sites import Site
from leaklint.domain.values import NONE, Const, Table, Value, derived
from leaklint.effects.calls.applying import note_applied
from leaklint.effects.calls.as_rows import as_data, as_samples
from leaklint.effects.state import State
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import by_default, settled, taints_of
from leaklint.library import lookup
from leaklint.library.api import Api, Does
from leaklint.library.signatures import ABSENT

NOT_CONSTANT: Any = object()
# For a call that no table row describes.
NO_API = Api(Does.NOTHING)


@dataclass(slots=True)
class Call:
    """For a method, `args[0]` is the receiver, so that `x.mean(0)` is `mean(x, 0)`."""

    state: State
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

    def arg(self, role: str | int) -> Value | None:
        """The argument with a role, or at a position, unless it is missing or None."""
        if isinstance(role, int):
            return _given(self.args[role]) if role < len(self.args) else None
        position, keywords, _ = self.api.parameters.get(role, ABSENT)
        if position is not None and position < len(self.args):
            return _given(self.args[position])
        for keyword in keywords if self.kwargs else ():
            if keyword in self.kwargs and (value := _given(self.kwargs[keyword])):
                return value
        return None

    def keywords(self, role: str) -> dict[str, Value]:
        """All the keyword arguments that share a role."""
        names = self.api.parameters.get(role, ABSENT).keywords
        return {n: value for n in sorted(names) if (value := _given(self.kwargs.get(n, NONE)))}

    def constant(self, role: str | int) -> Any:
        """The argument's value, or the row's default, or `NOT_CONSTANT`."""
        value = self.arg(role)
        if value is None:
            return self.api.parameters.get(str(role), ABSENT).default
        value = by_default(value)
        return value.value if isinstance(value, Const) else NOT_CONSTANT

    def flag(self, role: str) -> bool:
        return self.constant(role) is True

    @property
    def along_columns(self) -> bool:
        return self.constant("axis") in (1, "columns")

    def data(self, role: str | int = "data") -> Data | None:
        return as_data(self.state, self.arg(role), self.site)

    def samples(self, role: str | int) -> Data | None:
        return as_samples(self.state, self.arg(role), self.site)

    def with_args(self, *args: Value) -> "Call":
        return Call(self.state, self.site, self.name, self.api, args, {}, self.package)

    def read_as(self, api: Api | Does) -> "Call":
        """The same arguments, with the roles that another row gives them."""
        api = lookup.usual(api) if isinstance(api, Does) else api
        return Call(self.state, self.site, self.name, api, self.args, self.kwargs, self.package)

    def construction(self, made: Estimator) -> "Call":
        """The call that constructed an estimator, with the options that were set since."""
        return Call(self.state, made.site, made.name, made.api, made.args, made.options)

    def result(self, data: Data) -> Value:
        """A new table. A call that works in place changes its receiver too."""
        if self.flag("inplace"):
            self.mutate(data)
        return Table(data)

    def mutate(self, data: Data) -> Value:
        receiver = self.arg(0)
        if isinstance(receiver, Table):
            self.state.store(receiver, data)
        return NONE

    def no_rows(self) -> Value:
        return derived(taints_of(*self.values))


def _given(value: Value) -> Value | None:
    return None if isinstance(value, Const) and value.value is None else settled(value)


Effect = Callable[[Call], Value]
DataEffect = Callable[[Call, Data], Value]
EFFECTS: dict[Does, Effect] = {}


def effect(*kinds: Does) -> Callable[[Effect], Effect]:
    def register(handler: Effect) -> Effect:
        EFFECTS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


def data_effect(*kinds: Does) -> Callable[[DataEffect], DataEffect]:
    """Register an effect whose first argument is rows. On anything else, taints pass through."""

    def register(handler: DataEffect) -> DataEffect:
        def on_rows(call: Call) -> Value:
            data = call.data()
            if data is None:
                return call.no_rows()
            result = handler(call, data)
            if call.state.facts.steps and isinstance(result, Table):
                note_applied(result.data.taints - data.taints, data)
            return result

        effect(*kinds)(on_rows)
        return handler

    return register
