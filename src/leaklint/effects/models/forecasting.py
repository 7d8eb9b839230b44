"""Forecasters, which learn from a series and are asked about the periods after it."""

from leaklint.domain.data import Column, Data, Reach
from leaklint.domain.facts import Evaluation, in_order
from leaklint.domain.relations import overlap
from leaklint.domain.values import NONE, Derived, Value, derived
from leaklint.effects import scoring
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.models import fitting, training
from leaklint.effects.tables.combining import side_by_side
from leaklint.effects.values.objects import Estimator
from leaklint.library.api import Does


def _features_and_target(call: Call) -> tuple[Data, Data | None] | None:
    """A model of one series, with no covariates, has only features."""
    series = call.data("series")
    if series is None:
        return None
    series = series.temporal(call.site)
    if isinstance(name := call.constant("target_column"), str):
        return series.drop([name]), series.holding(series.column(name), name)
    target, past = series.holding(series.whole, series.name), call.data("past")
    lagged = past and past.each_column(lambda column: column.reaching(Reach.WINDOW))
    covariates = [data for data in (call.data("covariates"), lagged) if data]
    # Covariates often span more time than the series, and the library cuts them to it.
    return (side_by_side(covariates, series), target) if covariates else (target, None)


@effect(Does.FIT_SERIES)
def fit_series(call: Call) -> Value:
    model = call.arg("model") or NONE
    given = _features_and_target(call)
    if given is None or call.constant("fits") is False:
        return model
    # A watched series that reaches back into the training one does so for its first inputs.
    watched = call.data("watched")
    if isinstance(model, Estimator) and watched and not overlap(watched.rows, given[0].rows):
        training.train(call, model, *given)
    else:
        fitting.fit(call, model, *given)
    return model


@effect(Does.FORECAST)
def forecast(call: Call) -> Value:
    model = fit_series(call) if call.flag("fits") else call.arg("model")
    if not isinstance(model, Estimator) or not model.trainings:
        return Derived()
    periods, future = call.data("periods"), call.data("future")
    inputs = Column(future.taints if future else frozenset())
    taints = fitting.predict(
        call, model, Data(periods.rows if periods else (), {}, inputs), None
    ).taints
    for each in in_order(taints, Evaluation):
        each.is_forecast = True
    return derived(taints)


@effect(Does.BACKTEST)
def backtest(call: Call) -> Value:
    """The call is its own splitter: each fold is forecast from the rows before it."""
    if call.constant("refits") is False and not call.flag("scores"):
        return forecast(call)
    given = _features_and_target(call)
    if given is None or call.constant("refits") is False:
        return Derived()
    folds = Estimator(call.api, call.name, call.site)
    taints = fitting.cross_validate(call, call.arg("model") or NONE, *given, folds).taints
    return scoring.score(call.state, call.site, taints) if call.flag("scores") else derived(taints)
