"""Trains a model: the rows that it watches, early stopping, boosters and backpropagation."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import takewhile, zip_longest

from leaklint.domain import names
from leaklint.domain.data import Data, Taints
from leaklint.domain.facts import Evaluation, Loop, Training, in_order
from leaklint.domain.heap import clock
from leaklint.domain.relations import overlap
from leaklint.domain.rows import Side, Split, Style, restrict
from leaklint.domain.scores import Chosen, Shown, scores_in
from leaklint.domain.values import NONE, Const, Derived, Entries, Items, Table, Unknown, Value
from leaklint.effects import scoring
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.models import fitting
from leaklint.effects.models.callbacks import has_stopper, is_on, run_callbacks, watched_name
from leaklint.effects.state import State
from leaklint.effects.values.objects import Estimator, continued
from leaklint.effects.values.properties import key_of, taints_of, text_of
from leaklint.library.api import Api, Does, Kind, Verb
from leaklint.library.protocol import ESTIMATOR_METHOD

_WATCHED = ("watched_data", "watched_target")


def features_and_target(call: Call) -> tuple[Data | None, Data | None]:
    call = call.read_as(ESTIMATOR_METHOD)
    data, target = call.samples("data"), call.data("target")
    if data and data.label is not None:
        return data._replace(label=None), target or data.holding(data.label)
    is_wide = data is not None and (data.rest is not None or len(data.columns) > 1)
    if is_wide and target and not (target.series or target.rest) and len(target.columns) == 1:
        target = target.holding(target.whole, *target.columns)  # a frame of one column
    return data, target


def verb_by_name(call: Call) -> Verb | None:
    """What a method that no table lists does to rows, going by its name."""
    given = [each.data for each in call.args[:2] if isinstance(each, Table)]
    if not (given and isinstance(call.args[0], Table)):
        return None
    if names.is_predicting(call.name):
        return Verb.PREDICT
    verb = Verb.FIT if names.is_fitting(call.name) else None
    verb = verb or (Verb.EVALUATE if names.is_scoring(call.name) else None)
    if not verb or len(given) < 2:
        return None
    # `train(X, y)` is a fit, and `train(training_set, validation_set)` may be anything.
    sides = {tuple((s.path, call.state.facts.role(s)) for s in each.rows) for each in given}
    return verb if len(sides) == 1 else None


def train(
    call: Call, estimator: Estimator, data: Data, target: Data | None, *, more: bool = False
) -> None:
    """Fit, with the rows that the fit is told to watch, and the choice that it may make on them."""
    watched = _watched(call)
    if not watched and call.constant("validation_split"):
        split = Split(call.site, Style.POSITION, data.timeline, validation=True)
        call.state.facts.splits.append((split, data))
        cut = ("validation_split", data.rows, key_of(call.arg("validation_split")))
        kept, held_out = (restrict(data.rows, call.state.part(cut, side, split)) for side in Side)
        watched, data = [(data._replace(rows=held_out), target)], data._replace(rows=kept)
        target = target and target._replace(rows=kept)
    fitting.fit(call, estimator, data, target, more=more)
    results = [fitting.evaluate(call, estimator, *pair) for pair in watched]
    options, framework = _options(call, estimator), estimator.api.framework
    asked = any(map(is_on, (options.keywords("stops") | options.keywords("keeps_best")).values()))
    by_default = framework.keeps_best and not asked and options.arg("keeps_best") is None
    hidden = by_default and (options.constant("verbose") == 0 or options.flag("silent"))
    epochs = Loop(call.site, next(clock))
    for result in results:
        for each in scores_in(result.column.taints):
            each.shown, each.loop = Shown.NEVER if hidden else Shown.LOGGED, epochs
    if results or options.arg("callbacks"):
        run_callbacks(options, estimator, epochs, results[-1] if results else Derived())
    can_stop = options.constant("booster") not in framework.boosters_that_never_stop.split()
    if can_stop and (asked or by_default or has_stopper(options, estimator)):
        judged = list(zip(results, watched, strict=True))
        if name := watched_name(options):
            judged = [
                each
                for each, own in zip(judged, _names_of_watched(call), strict=False)
                if own == key_of(name)
            ]
        for result, (rows, _) in judged if framework.stops_on_every_set else judged[-1:]:
            if not overlap(rows.rows, data.rows):
                stop_on(call, result.column.taints)


def stop_on(call: Call, taints: Taints) -> None:
    scoring.choose(call.state, call.site, Chosen.EARLY_STOP, taints)


def _watched(call: Call) -> list[tuple[Data, Data | None]]:
    given = call.arg("watched")
    sets: Iterable[Sequence[Value]]
    if given is None:
        sets = zip_longest(*(_members(call.arg(each)) for each in _WATCHED), fillvalue=NONE)
    elif isinstance(given, Items) and (
        call.api.does is Does.TRAIN or all(isinstance(item, Items) for item in given.items)
    ):
        sets = map(_members, given.items)
    else:
        sets = [_members(given)]
    pairs = (features_and_target(call.with_args(*each)) for each in sets)
    return [(data, target) for data, target in pairs if data]


def _names_of_watched(call: Call) -> list[str]:
    """XGBoost's are given beside the rows, or else numbered."""
    sets = enumerate(map(_members, _members(call.arg("watched"))))
    return [(text_of(each[-1]) if each else None) or f"validation_{at}" for at, each in sets]


def _members(value: Value | None) -> Sequence[Value]:
    return (
        value.items if isinstance(value, Items) and not value.is_open else [value] if value else []
    )


def _options(call: Call, estimator: Estimator) -> Call:
    """The keywords of the fit and of the constructor, and the entries of their dicts."""
    options = {**estimator.options, **call.kwargs}
    for given in (*estimator.args, call.arg("params"), call.construction(estimator).arg("params")):
        if isinstance(given, Entries):
            options |= given.fields
    return Call(call.state, call.site, call.name, ESTIMATOR_METHOD, (), options)


@effect(Does.BACKPROPAGATE)
def backpropagate(call: Call) -> Value:
    if known_data(call.state, call.arg("sources"), call.site):
        return call.no_rows()  # a gradient for the inputs, as in a saliency map, trains nothing
    taints = taints_of(*call.args[:1])
    judged = scoring.judged_in(taints) | {each.evaluation for each in scores_in(taints)}
    predictions = in_order(taints | judged, Evaluation)
    for each in predictions:
        earlier = in_order(each.features.taints.difference(predictions), Evaluation)
        predictions += filter(_feeds_a_loss, earlier)
    return learn_from(call, [each for each in predictions if not _is_frozen(each, bool(judged))])


def _awaits_training(prediction: Evaluation) -> bool:
    model = prediction.model
    return isinstance(model, Estimator) and model.is_optimised and not prediction.trainings


def _feeds_a_loss(earlier: Evaluation) -> bool:
    """In `head(encoder(x))`, the gradient goes on to an encoder that is meant to learn."""
    return _awaits_training(earlier) and not getattr(earlier.model, "is_for_inference", False)


def _is_frozen(prediction: Evaluation, has_loss: bool) -> bool:
    """In inference mode, a gradient explains an output (Grad-CAM), or trains something else."""
    model = prediction.model
    if not (isinstance(model, Estimator) and model.is_for_inference):
        return False
    return prediction.loaded or not (has_loss or _awaits_training(prediction))


def learn_from(call: Call, predictions: Iterable[Evaluation]) -> Value:
    loss = object()
    for each in predictions:
        model = each.model
        if isinstance(model, Estimator) and not each.backpropagated:
            each.backpropagated = True
            loop = call.state.settings_loop
            training = Training(each.site, model.name, each.features, None, loop=loop)
            training.loss_labels = each.loss_labels
            training.ties = _ties(model, loss)
            call.state.facts.trainings.append(training)
            call.state.heap.write(model, "<trainings>", continued(model.trainings, training))
            _judge_on_next_pass(call, model, training)
    return NONE


def note_attack(state: State) -> None:
    """The inputs' gradient is read, so the last pass over held-out rows only disturbed them."""
    for each in state.facts.evaluations[-1:]:
        model, rows = each.model, each.features.rows
        if each.backpropagated and isinstance(model, Estimator) and state.facts.held_out(rows):
            for training in model.trainings:
                training.supervised &= training in each.trainings
            state.heap.write(model, "<trainings>", each.trainings)


def _ties(model: Estimator, loss: Hashable) -> tuple[Hashable, ...]:
    """Separate models may share a criterion, or a teacher."""
    if names.is_metric(model.name):
        return (loss,)
    return model.ties if model.trainings and model.is_for_inference else (*model.ties, loss)


def _judge_on_next_pass(call: Call, model: Estimator, training: Training) -> None:
    """A loop that scores before it trains judges that training on its later passes."""
    loops = {loop for loop in call.state.loops if not loop.over and loop.born > model.born}
    start = min((loop.born for loop in loops), default=training.order)
    for each in takewhile(lambda it: it.order > start, reversed(call.state.facts.evaluations)):
        if each.model is model and each.loop in loops and not each.trainings:
            if not overlap(each.features.rows, training.features.rows):
                each.trainings = (training,)


@effect(Does.TRAIN, Does.TRAIN_IN_FOLDS)
def train_booster(call: Call) -> Value:
    api = Api(Does.ESTIMATOR, Kind.MODEL, framework=call.api.framework)
    model = Estimator(api, f"`{call.package}.{call.name}`", call.site)
    data, target = features_and_target(call.with_args(call.arg("features") or NONE))
    if data is None:
        return model
    if call.api.does is Does.TRAIN:
        train(call, model, data, target)
        return model
    # With no folds given, the call is its own splitter. A constant names a scheme that we lack.
    cv = call.arg("cv") or Estimator(call.api, call.name, call.site, tuple(call.args), call.kwargs)
    cv = Unknown(call.site) if isinstance(cv, Const) else cv
    predictions = fitting.cross_validate(call, model, data, target, cv)
    result = scoring.score(call.state, call.site, predictions.taints)
    scoring.averaged(call.state, scores_in(result.column.taints))
    return Derived()
