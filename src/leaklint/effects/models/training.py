"""Trains a model: the rows that it watches, early stopping, boosters and backpropagation."""

from leaklint.domain.data import Data
from leaklint.domain.facts import (
    Chosen,
    Evaluation,
    Residual,
    Training,
)
from leaklint.domain.rows import Side, Split, Style, overlap, restrict
from leaklint.domain.values import (
    NONE,
    Const,
    Derived,
    Entries,
    Items,
    Unknown,
    Value,
)
from leaklint.effects import scoring
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.models import fitting
from leaklint.effects.values.objects import Estimator, continued
from leaklint.effects.values.properties import key_of, marks_of
from leaklint.library.api import Api, Does, Kind
from leaklint.library.boosting import STOPPING_OPTIONS, WATCHED_ROWS

_FEATURES = ("X", "x", "data", "raw_documents", "texts", "generator", "exog", "dataset", "df")
_TARGET = ("y", "label", "labels")


def features_and_target(call: Call) -> tuple[Data | None, Data | None]:
    data, target = call.samples(0, *_FEATURES), call.data(1, *_TARGET)
    if data and data.label is not None:
        return data._replace(label=None), target or data.holding(data.label)
    return data, target


def train(
    call: Call, estimator: Estimator, data: Data, target: Data | None, *, more: bool = False
) -> None:
    """Fit, with the rows that the fit is told to watch, and the choice that it may make on them."""
    watched = _watched(call)
    if not watched and call.constant(None, "validation_split", default=0):
        split = Split(call.site, Style.POSITION, data.timeline, validation=True)
        call.world.facts.splits.append((split, data))
        cut = ("validation_split", data.rows, key_of(call.arg(None, "validation_split")))
        kept, held_out = (restrict(data.rows, call.world.part(cut, side, split)) for side in Side)
        watched, data = [(data._replace(rows=held_out), target)], data._replace(rows=kept)
        target = target and target._replace(rows=kept)
    fitting.fit(call, estimator, data, target, more=more)
    results = [fitting.evaluate(call, estimator, *pair) for pair in watched]
    options = _options(call, estimator)
    hidden = _keeps_best_by_default(estimator, options) and _is_silent(options)
    for result in results:
        for each in scoring.scores_in(result.column.marks):
            each.logged, each.hidden = True, hidden
    apart = [
        r
        for r, (rows, _) in zip(results, watched, strict=True)
        if not overlap(rows.rows, data.rows)
    ]
    if apart and _stops_early(estimator, options):
        marks = apart[-1].column.marks
        scoring.choose(call.world, call.site, Chosen.EARLY_STOP, marks, scoring.scores_in(marks))


def _watched(call: Call) -> list[tuple[Data, Data | None]]:
    given = call.arg(None, *WATCHED_ROWS)
    if given is None and call.api.does is Does.TRAIN:
        given = call.arg(3)
    nested = isinstance(given, Items) and (
        call.api.does is Does.TRAIN or all(isinstance(item, Items) for item in given.items)
    )
    pairs = []
    for member in given.items if isinstance(given, Items) and nested else [given] if given else []:
        parts = member.items if isinstance(member, Items) and not member.is_open else (member,)
        data, target = features_and_target(call.with_args(*parts))
        if data:
            pairs.append((data, target))
    return pairs


def _options(call: Call, estimator: Estimator) -> dict[str, Value]:
    options = {**estimator.options, **call.kwargs}
    for given in (*estimator.args, *call.args[:2]):
        if isinstance(given, Entries):
            options |= given.fields
    return options


def _is_silent(options: dict[str, Value]) -> bool:
    return key_of(options.get("verbose")) == 0 or key_of(options.get("silent")) is True


def _keeps_best_by_default(estimator: Estimator, options: dict[str, Value]) -> bool:
    return estimator.package == "catboost" and options.keys().isdisjoint(STOPPING_OPTIONS)


def _stops_early(estimator: Estimator, options: dict[str, Value]) -> bool:
    if any(key_of(options.get(name)) for name in STOPPING_OPTIONS):
        return True
    if estimator.package == "catboost":
        return "use_best_model" not in options  # it is on by default when there is an `eval_set`
    callbacks = options.get("callbacks", NONE)
    return any(map(_selects, callbacks.items if isinstance(callbacks, Items) else [callbacks]))


def _selects(callback: Value) -> bool:
    if not isinstance(callback, Estimator) or callback.kind is not Kind.STOPPER:
        return False
    saves = callback.name == "ModelCheckpoint"
    if saves and key_of(callback.options.get("save_best_only")) is not True:
        return False
    positional = callback.args[saves:][:1] if callback.name[0].isupper() else ()
    monitor = key_of(callback.options.get("monitor") or next(iter(positional), Const("val_loss")))
    return callback.package in ("xgboost", "lightgbm") or str(monitor).startswith("val")


@effect(Does.BACKPROPAGATE)
def backpropagate(call: Call) -> Value:
    marks = marks_of(*call.args)
    passes = {mark for mark in marks if isinstance(mark, Evaluation)}
    passes |= {each.evaluation for each in scoring.scores_in(marks)}
    passes |= {mark.evaluation for mark in marks if isinstance(mark, Residual)}
    for each in sorted(passes, key=lambda each: each.order):
        model = each.model
        if isinstance(model, Estimator) and not each.backpropagated:
            each.backpropagated = True
            loop = call.world.settings_loop
            training = Training(each.site, model.name, each.features, None, loop=loop)
            call.world.facts.trainings.append(training)
            call.world.heap.write(model, "<trainings>", continued(model.trainings, training))
    return NONE


@effect(Does.TRAIN, Does.TRAIN_IN_FOLDS)
def train_booster(call: Call) -> Value:
    model = Estimator(Api(Does.ESTIMATOR, Kind.MODEL), f"`{call.package}.{call.name}`", call.site)
    model.package = call.package
    data, target = features_and_target(call.with_args(call.at(call.api.features) or NONE))
    if data is None:
        return model
    if call.api.does is Does.TRAIN:
        train(call, model, data, target)
        return model
    shuffles = call.arg(None, "folds") is None
    cv = call.arg(None, "folds") if not shuffles else Unknown(call.site)
    predictions = fitting.cross_validate(call, model, data, target, cv)
    for each in scoring.scores_in(
        scoring.score(call.world, call.site, predictions.marks).column.marks
    ):
        each.averaged = True
    return Derived()
