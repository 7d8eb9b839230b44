"""What a model has learned, on its way to a copy of the model: as weights, or through a file."""

from leaklint.domain.facts import Loop
from leaklint.domain.values import NONE, Table, Unknown, Value
from leaklint.effects.calls.call import Call
from leaklint.effects.tables import saved
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import settled


def weights_of(model: Estimator) -> Estimator:
    """A twin that later trainings do not reach."""
    twin = model.copy()
    if not twin.trainings and (shared := model.shared_trainings):
        twin.fields["<trainings>"] = shared
    return twin


def save(call: Call, model: Estimator) -> Value:
    if model.trainings and (path := call.arg(0)):
        saved.store(call.state, path, weights_of(model))
    return NONE


def _is_of(loop: Loop, load: Call) -> bool:
    """The weights are read anew on each pass, and are not restored from memory for each batch."""
    given = load.arg(0)
    return isinstance(given, Table | Unknown) and given.born > loop.born


def load(call: Call, model: Estimator) -> None:
    """Weights of another class fill only a part of a model, as a pretrained encoder does."""
    for loop in call.state.loops[-1:]:
        if loop.over and not any(map(call.state.facts.role, loop.over.rows)) and _is_of(loop, call):
            loop.over = None  # what it visits are checkpoints, and no rows
    if model.trainings:
        return
    given = settled(call.arg(0) or NONE)
    weights = given if isinstance(given, Estimator) else saved.at(call, call.arg(0))
    if isinstance(weights, Estimator) and weights.name == model.name and weights.trainings:
        call.state.heap.write(model, "<trainings>", weights.trainings)
    model.taint_loaded()
