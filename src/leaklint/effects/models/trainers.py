"""Trainers, which call the methods of the user's model back."""

from leaklint.domain import names
from leaklint.domain.scores import Chosen, Shown
from leaklint.domain.values import Derived, Instance, Table, Unknown, Value
from leaklint.effects import scoring
from leaklint.effects.calls.as_rows import as_data
from leaklint.effects.calls.call import Call
from leaklint.effects.models import fitting, training
from leaklint.effects.models.callbacks import has_stopper
from leaklint.effects.values.objects import Estimator
from leaklint.library import lookup
from leaklint.library.api import Does, Kind, Pass, Purpose, Routine


def run_routine(call: Call, trainer: Estimator, routine: Routine) -> Value:
    call = call.read_as(lookup.usual(Does.NOTHING, routine.signature))
    state = call.state
    # A trainer that is given no model goes on with its last one, or with the one it was built with.
    built = call.construction(trainer)
    model = call.arg("model") or trainer.fields.get("<model>") or built.arg("model")
    if model is None and built.arg("model_factory"):
        model = Unknown(call.site)
    if model is None:
        return Derived()
    model = fitting.as_estimator(model, Kind.NETWORK)
    state.heap.write(trainer, "<model>", model)
    given = [call.arg("provider"), *(call.arg(each.batches) for each in routine.passes)]
    if not any(given):
        given = [trainer.fields.get("<provider>")]
    providers = [each for each in dict.fromkeys([*given, model]) if isinstance(each, Instance)]
    for provider in providers[:1]:
        state.heap.write(trainer, "<provider>", provider)
    for name in routine.hooks.split():
        for provider in providers:
            # A hook runs once, with an unknown argument that stands for all of its stages.
            if (hook := state.own_method(provider, name)) and f"<{name}>" not in provider.fields:
                state.heap.write(provider, f"<{name}>", Derived())
                state.call(hook, call.site, [Derived()])
    results = [_run_pass(call, trainer, model, providers, each) for each in routine.passes]
    return results[-1]


def _run_pass(
    call: Call, trainer: Estimator, model: Value, providers: list[Instance], each: Pass
) -> Value:
    state, facts = call.state, call.state.facts
    built = call.construction(trainer)
    if each.purpose is Purpose.WATCH and built.constant("watches") == 0:
        return Derived()
    batches = call.arg(each.batches) or built.arg(each.batches)
    if isinstance(holder := call.arg("provider") or batches, Estimator):
        batches = call.construction(holder).arg(each.loader)
    if isinstance(batches, Unknown) and not names.role_in(batches.name):
        return Derived()  # it may be a provider, which gives each pass other rows
    if batches is None or isinstance(batches, Instance):
        loaders = (state.own_method(provider, each.loader) for provider in providers)
        loader = next(filter(None, loaders), None)
        batches = state.call(loader, call.site) if loader else batches
    data = as_data(state, batches, call.site)
    if data is None:
        return Derived()
    evaluations, scores = len(facts.evaluations), len(facts.scores)
    if isinstance(model, Instance) and (step := state.own_method(model, each.step)):
        state.call_per_row(step, call.site, data, [Derived()])
    if len(facts.evaluations) == evaluations:
        # The step is out of sight, or runs no network that we know.
        state.call(model, call.site, [Table(data)])
    predictions = frozenset(facts.evaluations[evaluations:])
    if each.purpose is Purpose.TRAIN:
        return training.learn_from(call, facts.evaluations[evaluations:])
    if each.purpose is Purpose.PREDICT:
        return Table(data.remade(predictions))
    result = scoring.score(state, call.site, predictions)
    if each.purpose in (Purpose.WATCH, Purpose.TUNE):
        for score in facts.scores[scores:]:
            score.shown = Shown.LOGGED
        if each.purpose is Purpose.TUNE:
            scoring.choose(state, call.site, Chosen.OBJECTIVE, result.column.taints)
        elif has_stopper(built, built.arg("settings")):
            training.stop_on(call, result.column.taints)
    return result
