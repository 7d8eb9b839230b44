"""Functions that judge a model: cross-validation, plots of its scores, and optimisers."""

from leaklint.domain.facts import Loop, Search, in_order
from leaklint.domain.heap import clock
from leaklint.domain.scores import Better, Chosen, scores_in
from leaklint.domain.values import ANY_KEY, NONE, Derived, Entries, Items, Table, Value
from leaklint.effects import scoring
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.models import fitting
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import taints_of
from leaklint.library.api import Does


@effect(Does.OPTIMISE)
def optimise(call: Call) -> Value:
    objective = call.arg("function")
    if objective is not None:
        scores, trials = call.state.facts.scores, Loop(call.site, next(clock))
        before = len(scores)
        extra = given.items if isinstance(given := call.arg("extra"), Items) else ()
        arguments = [Derived(), *extra]
        if supplier := call.arg("supplier"):
            given = call.state.call(supplier, call.site, [])
            arguments = list(given.items) if isinstance(given, Items) else [given]
        result = call.state.call(objective, call.site, arguments)
        for each in scores[before:]:
            each.loop = each.loop or trials
        # Of a dict of results, hyperopt reads one entry.
        read = (
            result.fields.get(call.constant("result_key")) if isinstance(result, Entries) else None
        )
        taints = taints_of(read or result)
        scoring.choose(call.state, call.site, Chosen.OBJECTIVE, taints)
    return Derived()


@effect(Does.TELL_TUNER)
def tell_tuner(call: Call) -> Value:
    scoring.choose(call.state, call.site, Chosen.OBJECTIVE, taints_of(*call.values))
    return NONE


@effect(Does.CROSS_VALIDATE, Does.CROSS_PREDICT)
def cross_validate(call: Call) -> Value:
    model = call.arg("model") or NONE
    data = call.data("features")
    target = call.data("target")
    if data is None:
        return Derived()
    if isinstance(model, Estimator):
        for search in in_order(taints_of(*model.options.values()), Search):
            call.state.facts.revalidations.append((call.site, search, data))
    predictions = fitting.cross_validate(call, model, data, target, call.arg("cv"))
    if call.api.does is Does.CROSS_PREDICT:
        return Table(predictions._replace(rows=data.rows))
    better = Better.HIGHER if call.arg("scoring") is None else Better.EITHER
    result = scoring.score(call.state, call.site, predictions.taints, better)
    if not call.flag("per_fold"):
        result = scoring.averaged(call.state, scores_in(result.column.taints))
    if others := call.constant("other_results"):
        return Entries({ANY_KEY: result, **{name: Derived() for name in others}})
    return result


@effect(Does.SCORE_MODEL)
def score_model(call: Call) -> Value:
    model, data = call.arg("model"), call.data("features")
    if model is None or data is None or not isinstance(model, Estimator):
        return scoring.metric(call)
    return fitting.evaluate(call, model, data, call.data("target"))
