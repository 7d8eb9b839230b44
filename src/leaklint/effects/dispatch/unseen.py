"""Calls of code that is out of sight. They keep what they are given, and never learn."""

from collections.abc import Hashable
from dataclasses import replace
from typing import TypeGuard

from leaklint.domain import names
from leaklint.domain.assumptions import Basis
from leaklint.domain.data import Nature
from leaklint.domain.facts import Evaluation, Training
from leaklint.domain.rows import Style
from leaklint.domain.scores import Chosen, Residual, scores_in
from leaklint.domain.values import Code, Derived, Entries, Items, Table, Unknown, Value
from leaklint.effects import scoring
from leaklint.effects.calls.applying import note_operands
from leaklint.effects.calls.as_rows import looks_like_data
from leaklint.effects.calls.call import EFFECTS, Call
from leaklint.effects.models.splitting import note_splitters
from leaklint.effects.models.validation import optimise
from leaklint.effects.time.point_in_time import point_in_time
from leaklint.effects.values.objects import Estimator, note_resets
from leaklint.effects.values.properties import (
    is_moment,
    key_of,
    number_of,
    settled,
    taints_of,
    text_of,
)
from leaklint.library import lookup
from leaklint.library.api import Api, Does, Kind, Splitter


def configured(call: Call, path: str) -> Value | None:
    """A call of an in-house API that the settings describe, by its bare or dotted name."""
    hints = call.state.hints
    known = {path, call.name}
    is_class = call.name[:1].isupper()
    if known & hints.point_in_time_functions:
        api = Api(Does.POINT_IN_TIME)
    elif known & hints.event_filters:
        api = Api(Does.FILTER_EVENTS)
    elif known & hints.splitters and is_class:
        api = Api(Does.SPLITTER, Kind.SPLITTER, splitter=Splitter(Style.OPAQUE))
    elif known & hints.splitters:
        api = Api(Does.SPLIT_IN_TWO, fixed={"opaque": True})
    elif known & hints.stateless:
        api = Api(Does.ESTIMATOR, Kind.STATELESS) if is_class else Api(Does.SAME)
    elif known & hints.transformers:
        api = Api(Does.ESTIMATOR, Kind.TRANSFORMER) if is_class else Api(Does.RESCALE)
    else:
        return None
    return EFFECTS[api.does](replace(call, api=lookup.in_any_library(api), package="<settings>"))


def unseen_call(call: Call, identity: Hashable, *, may_filter: bool = True) -> Value:
    """`may_filter` is off for a known library: its tables list every function that drops rows."""
    state, values = call.state, [settled(value) for value in call.values]
    api = lookup.find(f"leaklint.{call.name}")
    if api and api.does in (Does.POINT_IN_TIME, Does.FILTER_EVENTS) and may_filter:
        return EFFECTS[api.does](replace(call, api=api))
    if may_filter and (objective := _objective_in(call, identity)):
        state.facts.assume(Basis.OBJECTIVE_IN_NAME, call.site, call.name)
        optimise(call.with_args(objective).read_as(Does.OPTIMISE))
    # A statistic that only sets a size changes no value.
    sizes = [each for name, each in call.kwargs.items() if names.is_size(name)]
    taints = taints_of(*(value for value in values if value not in sizes))
    predicted = any(isinstance(taint, Evaluation | Residual) for taint in taints)
    if predicted and _are_several(values) and any(map(names.is_metric, _names_of(call, identity))):
        state.facts.assume(Basis.METRIC_IN_NAME, call.site, call.name)
        return scoring.score(state, call.site, taints)
    if scores_in(taints) and any(map(names.is_stopper, _names_of(call, identity))):
        scoring.choose(state, call.site, Chosen.EARLY_STOP, taints)
    if taints and any(text_of(value) or isinstance(value, Entries) for value in values):
        scoring.note_printed(call)  # a message, or metrics with their names
    inputs = tuple(value for value in values if _holds_rows(value))
    timed = [number for value in values if may_be_time(value) and (number := number_of(value))]
    dated = call.read_as(Does.POINT_IN_TIME)
    if may_filter and "as_of" in dated.keywords("as_of") and (data := dated.data()):
        if not names.is_filter(call.name):
            if data.timeline.evidence or data.rows[0].origin.events:
                state.facts.assume(Basis.UNSEEN_AGGREGATE, call.site, call.name)
                return point_in_time(dated, data)
    for table in [value for value in values if isinstance(value, Table)][:1]:
        note_splitters(call, values, table.data)
    for model in (each for each in values if may_filter and isinstance(each, Estimator)):
        # Reading `model.trainings` would run this call once for each alternative fit.
        fits = model.stored("<trainings>")
        for fit in fits if isinstance(fits, tuple) else ():
            if isinstance(fit, Training):
                state.facts.handed_over.setdefault(fit.site.place, call.site)
    note_resets(values if may_filter else (), state.loops)
    if len(inputs) > 1:
        state.facts.compared.append(taints)
    if timed and len(values) > 1 and isinstance(values[0], Unknown) and not inputs:
        inputs = (values[0],) if call.data(0) else ()
    if taints and not inputs and any(isinstance(value, Derived) for value in values):
        if not call.name[:1].isupper():
            return call.no_rows()
    result = Unknown(call.site, inputs=inputs)
    result.taints = taints
    result.given = (*timed, *(each for v in values if isinstance(v, Unknown) for each in v.given))
    if may_filter:
        note_operands(state, [value for value in values if value not in sizes])
        others = tuple(key_of(value) for value in values if value not in inputs)
        # Positions or masks that differ pick different rows from the first input.
        pickers = tuple(each.data.rows for each in inputs[1:] if _picks_rows(each))
        result.maker = ((identity, others + pickers), None)
        if inputs:
            state.facts.assume(Basis.UNSEEN_CODE, call.site, call.name)
        for data in (each.data for each in inputs if isinstance(each, Table)):
            state.facts.given_to_unseen[data.rows, data.taints] = data
    return result


def _objective_in(call: Call, identity: Hashable) -> Value | None:
    """The user's function, if it or the call is named for a search. A dict may hold it."""
    if isinstance(identity, Code):
        return None  # the user's own optimiser, whose call was only cut short
    given: list[tuple[Hashable, Value]] = [*enumerate(call.args), *call.kwargs.items()]
    given += [it for _, each in given if type(each) is Entries for it in each.fields.items()]
    for key, value in given:
        if isinstance(value, Code) and (name := value.function_name):
            if any(map(names.is_optimising, (key, name, *_names_of(call, identity)))):
                return value
    return None


def _are_several(values: list[Value]) -> bool:
    return len(values) > 1 or any(isinstance(v, Entries) and len(v.fields) > 1 for v in values)


def _names_of(call: Call, identity: Hashable) -> list[Hashable]:
    """The callee's own name, and the dotted name of the function or of its object's class."""
    owner = identity[0] if isinstance(identity, tuple) else identity
    if isinstance(owner, Unknown) and owner.maker and isinstance(made := owner.maker[0], tuple):
        return [call.name, made[0]]
    return [call.name, owner]


def _picks_rows(value: Value) -> TypeGuard[Table]:
    return isinstance(value, Table) and bool(value.data.positions or value.data.picks)


def _holds_rows(value: Value) -> bool:
    if isinstance(value, Entries):  # one sample, as a transform is given it
        return any(isinstance(each, Table) and each.data.element for each in value.fields.values())
    if isinstance(value, Items):
        return any(looks_like_data(item) for item in value.items)
    return looks_like_data(value)


def may_be_time(value: Value) -> bool:
    if isinstance(value, Unknown):
        return not value.inputs and names.may_be_moment(value.name)
    return is_moment(value) or (
        isinstance(value, Derived) and value.column.nature is Nature.DURATION
    )
