"""What a model has learned, on its way to a copy of the model: as weights, or through a file."""

from leaklint.domain.values import NONE, Value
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


def load(call: Call, model: Estimator) -> None:
    """Weights of another class fill only a part of a model, as a pretrained encoder does."""
    if model.trainings:
        return
    given = settled(call.arg(0) or NONE)
    weights = given if isinstance(given, Estimator) else saved.at(call, call.arg(0))
    if isinstance(weights, Estimator) and weights.name == model.name and weights.trainings:
        call.state.heap.write(model, "<trainings>", weights.trainings)
    model.taint_loaded()
