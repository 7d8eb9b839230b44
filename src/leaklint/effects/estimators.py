"""Constructs estimators, and routes calls of their methods."""

import re
from dataclasses import replace

from leaklint.domain.data import Column, Data
from leaklint.domain.facts import (
    Better,
    Chosen,
    Evaluation,
    Residual,
    Search,
    Training,
)
from leaklint.domain.heap import clock
from leaklint.domain.rows import Side, Split, Style, overlap, restrict
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    ANY_KEY,
    NONE,
    Const,
    Derived,
    Entries,
    Instance,
    Items,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects import fitting, scoring
from leaklint.effects.calls import EFFECTS, Call, effect
from leaklint.effects.coercion import as_data
from leaklint.effects.objects import Estimator, Method, clone
from leaklint.effects.reading import key_of, marks_of, text_of
from leaklint.effects.splitting import split_by
from leaklint.effects.world import World
from leaklint.library import protocol
from leaklint.library.api import Api, Does, Kind
from leaklint.library.boosting import STOPPING_OPTIONS, WATCHED_ROWS
from leaklint.library.protocol import Verb

_FEATURES = ("X", "x", "data", "raw_documents", "texts", "generator", "exog", "dataset", "df")
_TARGET = ("y", "label", "labels")
_TERM = re.compile(r"\b[^\W\d]\w*\b(?![.(])")
_HOLDERS = (Kind.PIPELINE, Kind.UNION, Kind.SEARCH, Kind.FROZEN)


@effect(Does.ESTIMATOR)
def construct(call: Call) -> Value:
    made = Estimator(call.api, call.name, call.site, tuple(call.args), call.kwargs)
    made.package = call.package
    if made.kind in _HOLDERS:
        _adopt(call, made)
    if features := as_data(call.world, call.at(call.api.features), call.site):
        made.args, made.options = (), {}
        target = as_data(call.world, call.at(call.api.target), call.site)
        if "~" in (formula := text_of(call.arg(0, "formula")) or "") and "*" not in formula.replace(
            " * ", ""
        ):
            left, right = (_TERM.findall(side) for side in formula.split("~", 1))
            made.options["<columns>"] = Items(map(Const, right))
            target = features.holding(features.column(left[-1]), left[-1]) if left else None
            features = features.select(right)
        if made.kind is Kind.TRANSFORMER:
            fitting.fit(call, made, features, target)
        else:
            made.fields["<given>"] = (features, target)
    return made


def _adopt(call: Call, holder: Estimator) -> None:
    listed = call.arg(0, "steps", "stages", "transformers", "transformer_list", "estimator")
    several = isinstance(listed, Items) and not call.name.startswith("make_")
    members = listed.items if isinstance(listed, Items) and several else call.args
    if holder.kind in (Kind.SEARCH, Kind.FROZEN):
        members = [listed] if listed else []
    children, columns = [], []
    for member in members:
        parts = member.items if isinstance(member, Items) else (member,)
        steps = [
            at for at, part in enumerate(parts) if isinstance(part, Estimator | Instance | Unknown)
        ]
        if steps:
            step = fitting.as_estimator(parts[steps[0]])
            children.append(clone(step) if holder.kind is Kind.UNION else step)
            columns.append(parts[-1] if steps[0] < len(parts) - 1 else NONE)
    holder.children = tuple(children)
    holder.options["<columns>"] = Items(columns)


@effect(Does.CLONE)
def cloned(call: Call) -> Value:
    return clone(fitting.as_estimator(call.arg(0, "estimator") or NONE))


def attribute(world: World, estimator: Estimator, name: str, site: Site) -> Value:
    if name in estimator.fields:
        value: Value = estimator.fields[name]
        return value
    searches = estimator.fields.get("<search>", ())
    if name in protocol.WINNER:
        return estimator.fields.get("<winner>") or Unknown(site)
    if name in protocol.WINNING_SCORE:
        for search in searches:
            search.best_score_reads.append(site)
        return Derived()
    if name in protocol.WINNING_SETTINGS:
        return derived(frozenset(searches))
    if name == "labels_" and estimator.steps:
        return Table(fitting.cluster_ids(estimator, estimator.steps[-1].data))
    if name in ("named_steps", "steps", "stages", "wv") or (
        name == "model" and estimator.trainings
    ):
        return estimator
    if name in protocol.VERBS or name in protocol.RETURN_SELF:
        return Method(estimator, name)
    if name.endswith("_") and (estimator.steps or name in protocol.IMPORTANCES):
        call = Call(world, site, name, estimator.api, (), {})
        return derived(frozenset(fitting.learned_by(call, estimator)))
    return Method(estimator, name)


def call_method(call: Call, estimator: Estimator) -> Value:
    """`call.args` does not hold the estimator."""
    verb = protocol.VERBS.get(call.name)
    estimator.is_optimised |= call.name == "parameters"
    if call.name in protocol.RESETS:
        estimator.reset_at = next(clock)
    if estimator.kind is Kind.LOSS:
        return scoring.score(call.world, call.site, marks_of(*call.values), estimator.api.better)
    if verb is Verb.SPLIT:
        return split_by(call, estimator)
    if verb is Verb.OPTIMISE:
        return _optimise(call)
    if verb is Verb.LOAD:
        if not estimator.trainings:
            estimator.mark_loaded()
        return estimator
    if verb is Verb.FLOW:
        return _flow(call, estimator)
    if verb is None:
        if call.name == "set_params":
            estimator.options.update(call.kwargs)
        if call.name == "add":
            estimator.args += tuple(call.args)
        if call.name in protocol.RETURN_SELF:
            return estimator
        steps = estimator.steps or call.name in protocol.IMPORTANCES
        return derived(frozenset(fitting.learned_by(call, estimator) if steps else ()))
    data, target = features_and_target(call)
    if data is None and verb is Verb.FIT and "<given>" in estimator.fields:
        data, target = estimator.fields["<given>"]
    if (
        estimator.kind is Kind.FORECASTER
        and verb is Verb.PREDICT
        and not isinstance(call.arg(0), Table)
    ):
        return Derived()
    if data is None:
        return estimator if verb in (Verb.FIT, Verb.FIT_MORE) else call.no_rows()
    return _on_rows(call, verb, estimator, data, target)


def features_and_target(call: Call) -> tuple[Data | None, Data | None]:
    data, target = call.samples(0, *_FEATURES), call.data(1, *_TARGET)
    if data and data.label is not None:
        return data._replace(label=None), target or data.holding(data.label)
    return data, target


def _on_rows(
    call: Call, verb: Verb, estimator: Estimator, data: Data, target: Data | None
) -> Value:
    if verb in (Verb.FIT, Verb.FIT_MORE):
        train(call, estimator, data, target, more=verb is Verb.FIT_MORE)
        return estimator
    if verb is Verb.FIT_TRANSFORM:
        return Table(fitting.fit_transform(call, estimator, data, target))
    if verb is Verb.FIT_PREDICT:
        if estimator.kind is Kind.UNKNOWN:
            estimator.api = Api(Does.ESTIMATOR, Kind.CLUSTERER)
        fitting.fit(call, estimator, data, target)
        return Table(fitting.predict(call, estimator, data, target))
    if verb is Verb.RESAMPLE:
        result = fitting.resample(call, estimator, data)
        return Items([Table(result), Table((target or data)._replace(rows=result.rows))])
    if verb is Verb.TRANSFORM:
        return Table(fitting.transform(call, estimator, data))
    if verb is Verb.PREDICT:
        return Table(fitting.predict(call, estimator, data, None))
    if verb is Verb.SCORE:
        better = Better.HIGHER if call.name == "score" else Better.EITHER
        return fitting.evaluate(
            replace(call, api=Api(Does.METRIC, better=better)), estimator, data, target
        )
    return Table(data)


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
    for result in results:
        for each in scoring.scores_in(result.column.marks):
            each.logged = True
    apart = [
        r
        for r, (rows, _) in zip(results, watched, strict=True)
        if not overlap(rows.rows, data.rows)
    ]
    if apart and _stops_early(call, estimator):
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


def _stops_early(call: Call, estimator: Estimator) -> bool:
    options = {**estimator.options, **call.kwargs}
    for given in (*estimator.args, *call.args[:2]):
        if isinstance(given, Entries):
            options |= given.fields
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


def _flow(call: Call, generator: Estimator) -> Value:
    if call.name == "flow_from_directory":
        return EFFECTS[Does.READ_FOLDER](call)
    data, target = features_and_target(call)
    data = data or call.data(None, "dataframe")
    if data is None:
        return Unknown(call.site)
    data = data.marked(generator.steps)
    if subset := call.arg(None, "subset"):
        side = Side.HELD_OUT if key_of(subset) == "validation" else Side.KEPT
        split = Split(call.site, Style.POSITION, validation=True)
        data = data._replace(rows=restrict(data.rows, call.world.part(generator, side, split)))
    return Table(data._replace(array=True, label=target.whole if target else Column()))


@effect(Does.OPTIMISE)
def _optimise(call: Call) -> Value:
    objective = call.arg(0, "func", "fn")
    if objective is not None:
        marks = marks_of(call.world.call(objective, call.site, [Derived()]))
        scoring.choose(call.world, call.site, Chosen.OBJECTIVE, marks, scoring.scores_in(marks))
    return Derived()


def forward(call: Call, estimator: Estimator) -> Value:
    """Calling an estimator: a network predicts, a loss scores, and a layer transforms."""
    if estimator.kind is Kind.LOSS:
        return call_method(call, estimator)
    data = call.data(0, "x", "inputs", "input_ids")
    if data is None:
        return call.no_rows()
    if estimator.kind in (Kind.NETWORK, Kind.UNKNOWN, Kind.MODEL):
        return Table(fitting.predict(call, estimator, data._replace(label=None), None))
    return Table(fitting.transform(call, estimator, data))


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
            call.world.heap.write(model, "<trainings>", (*model.trainings[-4:], training))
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


@effect(Does.CROSS_VALIDATE, Does.CROSS_PREDICT)
def cross_validate(call: Call) -> Value:
    model = call.arg(0, "estimator") or NONE
    data = as_data(call.world, call.at(call.api.features) or call.arg(1, "X"), call.site)
    target = as_data(call.world, call.at(call.api.target) or call.arg(2, "y"), call.site)
    if data is None:
        return Derived()
    if isinstance(model, Estimator):
        for mark in marks_of(*model.options.values()):
            if isinstance(mark, Search):
                call.world.facts.revalidations.append((call.site, mark, data))
    predictions = fitting.cross_validate(call, model, data, target, call.arg(None, "cv"))
    if call.api.does is Does.CROSS_PREDICT:
        return Table(predictions._replace(rows=data.rows))
    result = scoring.score(call.world, call.site, predictions.marks, Better.HIGHER)
    for each in scoring.scores_in(result.column.marks):
        each.per_fold = call.name in ("cross_val_score", "cross_validate")
        each.better = Better.HIGHER if call.arg(None, "scoring") is None else Better.EITHER
    if call.name == "cross_validate":
        others = ("fit_time", "score_time", "train_score", "estimator")
        return Entries({ANY_KEY: result, **{name: Derived() for name in others}})
    return result


@effect(Does.SCORE_MODEL)
def score_model(call: Call) -> Value:
    model, data = call.arg(0, "estimator"), call.data(1, "X")
    if model is None or data is None or not isinstance(model, Estimator):
        return EFFECTS[Does.METRIC](replace(call, api=Api(Does.METRIC, better=Better.NEITHER)))
    shown = replace(call, api=Api(Does.METRIC, better=Better.NEITHER))
    return fitting.evaluate(shown, model, data, call.data(2, "y"))
