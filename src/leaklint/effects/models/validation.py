"""Functions that judge a model: cross-validation, plots of its scores, and optimisers."""

from dataclasses import replace

from leaklint.domain.facts import (
    Better,
    Chosen,
    Search,
    in_order,
)
from leaklint.domain.values import (
    ANY_KEY,
    NONE,
    Derived,
    Entries,
    Table,
    Value,
)
from leaklint.effects import scoring
from leaklint.effects.calls.as_rows import as_data
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.models import fitting
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import marks_of
from leaklint.library.api import Api, Does


@effect(Does.OPTIMISE)
def optimise(call: Call) -> Value:
    objective = call.arg(0, "func", "fn")
    if objective is not None:
        marks = marks_of(call.world.call(objective, call.site, [Derived()]))
        scoring.choose(call.world, call.site, Chosen.OBJECTIVE, marks, scoring.scores_in(marks))
    return Derived()


@effect(Does.CROSS_VALIDATE, Does.CROSS_PREDICT)
def cross_validate(call: Call) -> Value:
    model = call.arg(0, "estimator") or NONE
    data = as_data(call.world, call.at(call.api.features) or call.arg(1, "X"), call.site)
    target = as_data(call.world, call.at(call.api.target) or call.arg(2, "y"), call.site)
    if data is None:
        return Derived()
    if isinstance(model, Estimator):
        for search in in_order(marks_of(*model.options.values()), Search):
            call.world.facts.revalidations.append((call.site, search, data))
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
        return scoring.metric(replace(call, api=Api(Does.METRIC, better=Better.NEITHER)))
    shown = replace(call, api=Api(Does.METRIC, better=Better.NEITHER))
    return fitting.evaluate(shown, model, data, call.data(2, "y"))
