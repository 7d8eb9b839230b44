"""Constructs estimators, and routes calls of their methods."""

import re
from dataclasses import replace

from leaklint.domain.data import Column, Data
from leaklint.domain.facts import Evaluation, in_order
from leaklint.domain.rows import Side, Split, Style, restrict
from leaklint.domain.scores import Better
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    NONE,
    Const,
    Derived,
    Instance,
    Items,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects import scoring
from leaklint.effects.calls.as_rows import known_data, principal
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.models import fitting, weights
from leaklint.effects.models.splitting import split_by
from leaklint.effects.models.trainers import run_routine
from leaklint.effects.models.training import features_and_target, train, verb_by_name
from leaklint.effects.models.validation import optimise, tell_tuner
from leaklint.effects.state import State
from leaklint.effects.tables.sources import read_folder
from leaklint.effects.values.objects import Estimator, Method, clone
from leaklint.effects.values.properties import key_of, taints_of, text_of
from leaklint.library import protocol
from leaklint.library.api import Api, Attribute, Does, Kind, Verb

_TERM = re.compile(r"\b[^\W\d]\w*\b(?![.(])")
_HOLDERS = (Kind.PIPELINE, Kind.UNION, Kind.SEARCH, Kind.FROZEN)


@effect(Does.ESTIMATOR, Does.SPLITTER)
def construct(call: Call) -> Value:
    made = Estimator(call.api, call.name, call.site, tuple(call.args), call.kwargs)
    if call.constant("target_mode") not in (None, call.constant("mode")):
        made.api = replace(call.api, kind=Kind.ENCODER)
    if made.kind in _HOLDERS:
        _adopt(call, made)
    elif made.kind is Kind.NETWORK:
        made.adopt(call.args)
    if features := call.data("features"):
        made.args, made.options = (), {}
        target = call.data("target")
        formula = text_of(call.arg("formula")) or ""
        # A `*` with no spaces around it stands for text that we do not know.
        if "~" in formula and "*" not in formula.replace(" * ", ""):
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
    listed = call.arg("parts")
    several = isinstance(listed, Items) and not call.flag("variadic")
    members = listed.items if isinstance(listed, Items) and several else call.args
    if holder.kind in (Kind.SEARCH, Kind.FROZEN):
        members = [listed] if listed else []
    children, columns = [], []
    for member in members:
        parts = member.items if isinstance(member, Items) else (member,)
        steps = [
            at for at, part in enumerate(parts) if isinstance(part, Estimator | Instance | Unknown)
        ]
        if holder.kind is Kind.UNION and _is_a_plain_branch(parts):
            children.append(parts[-2])
            columns.append(parts[-1])
        elif steps:
            step = fitting.as_estimator(parts[steps[0]])
            children.append(clone(step) if holder.kind is Kind.UNION else step)
            columns.append(parts[-1] if steps[0] < len(parts) - 1 else NONE)
    holder.children = tuple(children)
    holder.options["<columns>"] = Items(columns)


def _is_a_plain_branch(parts: tuple[Value, ...]) -> bool:
    """`("ids", "drop", columns)`."""
    has_no_step = len(parts) > 1 and not isinstance(parts[-1], Estimator | Instance)
    return has_no_step and text_of(parts[-2]) in ("drop", "passthrough")


@effect(Does.CLONE)
def cloned(call: Call) -> Value:
    return clone(fitting.as_estimator(call.arg("model") or NONE))


def attribute(state: State, estimator: Estimator, name: str, site: Site) -> Value:
    if name in estimator.fields:
        value: Value = estimator.fields[name]
        return value
    if estimator.kind is Kind.LOSS and name == estimator.api.fixed.get("mean_attribute"):
        return derived(taints_of(estimator.fields.get("<batches>")))
    searches, holds = estimator.fields.get("<search>", ()), protocol.ATTRIBUTES.get(name)
    if holds is Attribute.WEIGHTS:
        estimator.note_reset(state.loops)
    if holds is Attribute.WINNER:
        return estimator.fields.get("<winner>") or Unknown(site)
    if holds is Attribute.WINNING_SCORE:
        for search in searches:
            search.best_score_reads.append(site)
        return Derived()
    if holds is Attribute.WINNING_SETTINGS:
        return derived(frozenset(searches))
    if holds is Attribute.CLUSTERS and estimator.steps:
        return Table(fitting.cluster_ids(estimator, estimator.steps[-1].data))
    if holds in (Attribute.PARTS, Attribute.WRAPPED):
        return estimator
    if holds is Attribute.TRAINED_MODEL and estimator.trainings:
        return estimator
    if name.endswith("_") and (estimator.steps or holds is Attribute.IMPORTANCES):
        return derived(frozenset(fitting.learned_by(estimator)))
    return Method(estimator, name)


def call_method(call: Call, estimator: Estimator) -> Value:
    """`call.args` does not hold the estimator."""
    if routine := estimator.api.routines.get(call.name):
        return run_routine(call, estimator, routine)
    if protocol.ATTRIBUTES.get(call.name) is Attribute.WRAPPED and estimator.kind is Kind.NETWORK:
        return forward(call, estimator)
    call, verb = call.read_as(protocol.ESTIMATOR_METHOD), _verb(call, estimator)
    if verb is Verb.FIT_OVER_GRID:
        call, verb = replace(call, args=call.args[1:]), Verb.FIT
    if verb is Verb.TELL:
        tell_tuner(call)
    if verb is Verb.SEED:
        call.state.heap.write(estimator, "<draws>", Items(call.values))
        return estimator
    if verb is Verb.GIVE_WINNERS:
        return Items([estimator], is_open=True)
    if verb is Verb.BUILD:
        return Estimator(Api(Does.ESTIMATOR, Kind.NETWORK), "the tuned model", call.site)
    estimator.is_optimised |= verb is Verb.GIVE_WEIGHTS
    if verb in (Verb.RESET, Verb.LOAD):
        estimator.note_reset(call.state.loops)
    if estimator.kind is Kind.LOSS and verb not in protocol.CHAINED:
        return _measure(call, estimator, verb)
    if verb is Verb.SPLIT:
        return split_by(call, estimator)
    if verb is Verb.OPTIMISE:
        return optimise(call.read_as(Does.OPTIMISE))
    if verb is Verb.LOAD:
        weights.load(call, estimator)
        return estimator
    if verb is Verb.SAVE:
        return weights.save(call, estimator)
    if verb is Verb.COPY_WEIGHTS:
        return weights.weights_of(estimator)
    if verb is Verb.FLOW:
        return _flow(call, estimator)
    if verb is Verb.FLOW_FROM_FOLDER:
        reading = call.read_as(Does.READ_FOLDER)
        folder = read_folder(reading.with_args(reading.arg("path") or NONE))
        return Table(_subset(call, estimator, folder.data)) if type(folder) is Table else folder
    if verb is Verb.CONFIGURE:
        estimator.options.update(call.kwargs)
    if verb is Verb.ADD_LAYER:
        estimator.args += tuple(call.args)
    if verb in (Verb.TO_TRAINING, Verb.TO_INFERENCE):
        estimator.is_for_inference = verb is Verb.TO_INFERENCE
    if verb in protocol.CHAINED:
        return estimator
    if verb is None or verb not in protocol.TELLING:
        steps = estimator.steps or protocol.ATTRIBUTES.get(call.name) is Attribute.IMPORTANCES
        return derived(frozenset(fitting.learned_by(estimator) if steps else ()))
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


def _measure(call: Call, metric: Estimator, verb: Verb | None) -> Value:
    """A loss scores what it is given. A metric object may also gather batches, to score later."""
    given = taints_of(*call.values)
    if verb is Verb.RESET:
        call.state.heap.write(metric, "<batches>", Derived())
    elif given and metric.api.verbs:
        call.state.heap.write(metric, "<batches>", derived(given))
    if verb in (Verb.RESET, Verb.GATHER):
        return NONE
    taints = given or taints_of(metric.fields.get("<batches>"))
    return scoring.score(call.state, call.site, taints, metric.api.better)


def _verb(call: Call, estimator: Estimator) -> Verb | None:
    verb = estimator.api.verbs.get(call.name) or protocol.VERBS.get(call.name)
    if verb is None and estimator.trainings and verb_by_name(call) is Verb.PREDICT:
        return Verb.PREDICT
    if estimator.is_guessed and verb in (None, Verb.TO_TRAINING):
        guess = verb_by_name(call)
        return guess if guess and (guess is Verb.FIT or estimator.trainings) else verb
    return verb


def _on_rows(
    call: Call, verb: Verb, estimator: Estimator, data: Data, target: Data | None
) -> Value:
    if verb in (Verb.FIT, Verb.FIT_MORE):
        train(call, estimator, data, target, more=verb is Verb.FIT_MORE)
        return estimator
    if verb is Verb.FIT_TRANSFORM:
        result = fitting.fit_transform(call, estimator, data, target)
        for each in estimator.trainings[-1:] if estimator.kind is Kind.UNKNOWN else ():
            each.may_choose_columns = True
        return Table(result)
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
    if verb in (Verb.SCORE, Verb.EVALUATE):
        better = Better.HIGHER if verb is Verb.SCORE else Better.EITHER
        return fitting.evaluate(
            replace(call, api=Api(Does.METRIC, better=better)), estimator, data, target
        )
    return Table(data)


def _flow(call: Call, generator: Estimator) -> Value:
    data, target = features_and_target(call)
    if data is None:
        return Unknown(call.site)
    data = _subset(call, generator, data.tainted(generator.steps))
    return Table(data._replace(array=True, label=target.whole if target else Column()))


def _subset(call: Call, generator: Estimator, data: Data) -> Data:
    """Generators with the same `validation_split` cut their rows alike."""
    if not (subset := call.arg("subset")):
        return data
    side = Side.HELD_OUT if key_of(subset) == "validation" else Side.KEPT
    style = Style.POSITION if isinstance(subset, Const) else Style.OPAQUE
    cut = ("subset", key_of(generator.options.get("validation_split")))
    part = call.state.part(cut, side, Split(call.site, style, validation=True))
    return data._replace(rows=restrict(data.rows, part))


def forward(call: Call, estimator: Estimator) -> Value:
    """Calling an estimator: a network predicts, a loss scores, and a layer transforms."""
    if estimator.kind is Kind.LOSS:
        return call_method(call, estimator)
    # `model(**batch)` is given the batch, and a network names its inputs as it likes.
    data = call.read_as(protocol.ESTIMATOR_METHOD).data()
    named = call.kwargs.get("**") or next(iter(call.kwargs.values()), None)
    data = data or known_data(call.state, named, call.site)
    if data is None:
        return call.no_rows()
    if estimator.kind in (Kind.NETWORK, Kind.UNKNOWN, Kind.MODEL):
        batches = [each.data for each in call.args if isinstance(each, Table) and each.data.element]
        data = _asked_for(call, principal([data, *batches]) or data)
        result = fitting.predict(call, estimator, data._replace(label=None), None)
        for each in in_order(result.taints, Evaluation):
            if each.model is estimator and not each.trainings:
                each.trainings = estimator.shared_trainings
        return Table(result)
    return Table(fitting.transform(call, estimator, data))


def _asked_for(call: Call, data: Data) -> Data:
    """`model(adjacency, features, nodes)` is given a whole graph, and predicts only for `nodes`."""
    if data.element or any(each.path or each.origin.role for each in data.rows):
        return data
    given = (each.data for each in call.args[1:] if isinstance(each, Table))
    sides = [each.rows for each in given if each.positions and any(s.path for s in each.rows)]
    return data._replace(rows=sides[0]) if len(sides) == 1 else data
