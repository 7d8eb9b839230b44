"""Values that stand for library objects."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from leaklint.domain.alternatives import members
from leaklint.domain.facts import Loop, Step, Training
from leaklint.domain.heap import Mutable
from leaklint.domain.sites import Site
from leaklint.domain.values import Code, External, Value
from leaklint.library.api import Api, Kind


class Estimator(Value, Mutable):
    """A transformer, model, sampler, splitter or callback, with its fitted state."""

    def __init__(
        self,
        api: Api,
        name: str,
        site: Site,
        args: tuple[Value, ...] = (),
        options: Mapping[str, Value] | None = None,
    ) -> None:
        Mutable.__init__(self, {})
        self.api = api
        self.name = name
        self.site = site
        self.args = args
        self.options = dict(options or {})
        self.is_optimised = False
        self.is_for_inference = False
        # Its class is out of sight, and only its methods and its name tell what it is.
        self.is_guessed = False
        # The loops in which its weights may have been replaced, or a copy made to train instead.
        self._reset_in: set[Loop] = set()
        self.variable: str | None = None
        self.children: tuple[Value, ...] = ()
        # The network that holds this one as a layer, and the layers that this one holds.
        self.whole: Estimator | None = None
        self.layers: tuple[Estimator, ...] = ()
        # The trainings that it had when it was read from a file, if it was.
        self._loaded_with: tuple[Training, ...] | None = None

    @property
    def kind(self) -> Kind:
        return self.api.kind

    @property
    def steps(self) -> tuple[Step, ...]:
        steps: tuple[Step, ...] = self.fields.get("<steps>", ())
        return steps

    @property
    def trainings(self) -> tuple[Training, ...]:
        trainings: tuple[Training, ...] = self.fields.get("<trainings>", ())
        return trainings

    def adopt(self, held: Iterable[Value]) -> None:
        """The layers that a network builds learn with it. One that it is given may not."""
        for layer in (getattr(each, "core", each) for each in held):
            if isinstance(layer, Estimator) and layer.kind is Kind.NETWORK and layer is not self:
                if layer.born < self.born:
                    self.layers += (layer,)
                elif layer.whole is None:
                    layer.whole, self.layers = self, (*self.layers, layer)

    @property
    def ties(self) -> tuple[Hashable, ...]:
        """What a further training shares with the others of this model, its parts or its copies."""
        around = self.whole.ties if self.whole else ()
        return (self, *self.layers, *self._any_trainings()[:1], *around)

    @property
    def shared_trainings(self) -> tuple[Training, ...]:
        """Those of the nearest network around this one that has any, or else of its layers."""
        whole = self.whole
        while whole and not whole._any_trainings():
            whole = whole.whole
        return whole._any_trainings() if whole else self._trainings_within()

    def _trainings_within(self) -> tuple[Training, ...]:
        own = self._any_trainings()
        return own or tuple(each for layer in self.layers for each in layer._trainings_within())

    def _any_trainings(self) -> tuple[Training, ...]:
        """Reading `trainings` would run the reader once for each alternative."""
        found = members(self.stored("<trainings>"))
        return next((each for each in found if isinstance(each, tuple) and each), ())

    def note_reset(self, loops: list[Loop]) -> None:
        self._reset_in.update(loops)
        if self.whole:
            self.whole.note_reset(loops)

    def starts_anew_in(self, loop: Loop) -> bool:
        is_own = self.born > loop.born or loop in self._reset_in
        return is_own or (self.whole is not None and self.whole.starts_anew_in(loop))

    @property
    def is_as_loaded(self) -> bool:
        return self._loaded_with == self.trainings and not self.is_optimised

    def taint_loaded(self) -> None:
        self._loaded_with = self.trainings

    def copy(self) -> "Estimator":
        """A twin with the fitted state."""
        twin = Estimator(self.api, self.name, self.site, self.args, self.options)
        twin.children, twin.fields = self.children, dict(self.fields)
        twin.is_guessed = self.is_guessed
        return twin

    def clone(self) -> "Estimator":
        if self.kind is Kind.FROZEN:
            return self
        twin = Estimator(self.api, self.name, self.site, self.args, self.options)
        twin.variable = self.variable
        twin.children = tuple(map(clone, self.children))
        twin.is_guessed = self.is_guessed
        return twin


_Fit = TypeVar("_Fit", bound=Step | Training)


def continued(earlier: tuple[_Fit, ...], latest: _Fit) -> tuple[_Fit, ...]:
    """The fits so far, with one more. A fit that is only repeated stands once."""
    kept = [each for each in earlier if each.identity != latest.identity]
    return (*kept, latest)


def note_resets(values: Iterable[Value], loops: list[Loop]) -> None:
    for network in (getattr(each, "core", each) for each in values):
        if isinstance(network, Estimator):
            network.note_reset(loops)


def clone(value: Value) -> Value:
    return value.clone() if isinstance(value, Estimator) else value


@dataclass(eq=False, slots=True)
class Method(Value):
    receiver: Value
    name: str


@dataclass(eq=False, slots=True)
class Partial(Value):
    function: Value
    args: tuple[Value, ...]
    kwargs: Mapping[str, Value]


CALLABLE = Code | External | Method | Partial
