"""What a fit does with the scores of the rows that it watches: callbacks and logs."""

from collections.abc import Hashable, Sequence
from typing import Any

from leaklint.domain import names
from leaklint.domain.facts import Loop
from leaklint.domain.linear import Linear
from leaklint.domain.values import Derived, Entries, Instance, Items, Value
from leaklint.effects.calls.call import Call
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import key_of, names_of
from leaklint.library.api import Attribute, Kind, Verb
from leaklint.library.protocol import ATTRIBUTES, VERBS

_HOOKS = [
    name for verb in (Verb.FIT_BEGINS, Verb.EPOCH_ENDS) for name in VERBS if VERBS[name] is verb
]


def _callbacks(call: Call) -> Sequence[Value]:
    given = call.arg("callbacks")
    return given.items if isinstance(given, Items) else [given] if given else []


def is_on(option: Value | None) -> bool:
    """Zero rounds, or fewer, turn early stopping off."""
    key = key_of(option)
    return key > 0 if isinstance(key, int) else bool(key)


def has_stopper(call: Call, *others: Value | None) -> bool:
    """Whether a callback, or one of `others`, chooses by the score of the watched rows."""
    for each in (*_callbacks(call), *others):
        if isinstance(each, Estimator) and "selects" in each.api.parameters:
            built = call.construction(each)
            monitor = built.constant("monitor") if "monitor" in built.api.parameters else "val"
            monitors = names_of(built.arg("monitor")) or [monitor]
            watches = any(map(names.is_of_held_out_rows, monitors)) or (
                built.flag("names_own_scores") and any(map(_is_of_no_side, monitors))
            )
            if built.flag("selects") and watches and _can_act(built, call.constant("epochs")):
                return True
    return False


def _is_of_no_side(monitor: Hashable) -> bool:
    """A bare `loss` is logged while training. A bare `f1` is mostly logged while validating."""
    is_loss = "loss" in names.words(monitor)
    return names.may_be_a_score(monitor) and not (is_loss or names.roles_in(monitor))


def _can_act(stopper: Call, epochs: object) -> bool:
    """Its patience may turn it off, or outlast the fit. It may still go back to the best epoch."""
    if stopper.arg("patience") and not is_on(stopper.arg("patience")):
        return False
    waits = stopper.constant("waits")
    is_outlasted = isinstance(waits, int) and isinstance(epochs, int) and waits >= epochs
    return not is_outlasted or stopper.constant("restores") is not False


def watched_name(call: Call) -> Value | None:
    """The name of the one set that a callback is told to go by."""
    built = (call.construction(each) for each in _callbacks(call) if isinstance(each, Estimator))
    return next(filter(None, (each.arg("watched_name") for each in built)), None)


class _Metrics(dict[Any, Any]):
    """A log has an entry for any metric's name, and those of the watched rows are `watched`."""

    def __init__(self, watched: Value) -> None:
        super().__init__(loss=Derived())
        self._watched = watched

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str)

    def get(self, key: Any, default: Any = None) -> Any:
        return self._watched if names.is_of_held_out_rows(key) else Derived()


def run_callbacks(call: Call, model: Estimator, epochs: Loop, watched: Value) -> None:
    """Hand the log of an epoch to the user's own callbacks, and keep it as the fit's history."""
    state, log = call.state, Entries(_Metrics(watched))
    if model.kind in (Kind.NETWORK, Kind.UNKNOWN):
        for name in _named(Attribute.HISTORY):
            state.heap.write(model, name, log)
    for callback in _callbacks(call):
        for name in _HOOKS:
            if isinstance(callback, Instance) and (hook := state.own_method(callback, name)):
                for attribute in _named(Attribute.TRAINED_MODEL):
                    state.heap.write(callback, attribute, model)
                if VERBS[name] is Verb.FIT_BEGINS:
                    state.call(hook, call.site, [Entries({})])
                    continue
                state.loops.append(epochs)
                state.call(hook, call.site, [Derived(number=Linear.of(epochs)), log])
                state.loops.pop()


def _named(attribute: Attribute) -> list[str]:
    return [name for name, holds in ATTRIBUTES.items() if holds is attribute]
