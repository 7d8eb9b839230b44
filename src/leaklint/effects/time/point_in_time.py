"""Computations that describe entities as of a moment."""

from collections.abc import Mapping, Sequence

from leaklint.domain import names
from leaklint.domain.data import Column, Data, Grouping, Nature, unseen_columns
from leaklint.domain.facts import AsOf, Step
from leaklint.domain.linear import Linear
from leaklint.domain.relations import covers
from leaklint.domain.rows import Latest
from leaklint.domain.sites import Site
from leaklint.domain.values import Derived, Instance, Table, Unknown, Value
from leaklint.effects.calls.call import Call, data_effect
from leaklint.effects.state import State
from leaklint.effects.tables import masks
from leaklint.effects.tables.masks import summary_of
from leaklint.effects.tables.statistics import learn
from leaklint.effects.time.moments import moment
from leaklint.effects.values.properties import is_moment, number_of, settled, taints_of
from leaklint.library.api import Does

_ENTITY = "user_id"


@data_effect(Does.FILTER_EVENTS)
def filter_events(call: Call, data: Data) -> Value:
    until = call.arg("as_of") or next(iter(call.kwargs.values()), Derived())
    name = call.constant("time_column")
    stamps = data.holding(Column(nature=Nature.TIME), name)
    symbol = "<=" if call.flag("inclusive") else "<"
    mask = masks.comparison(call.state, stamps, symbol, until, call.site)
    return Table(masks.selected(call.state, data, mask, call.site))


@data_effect(Does.POINT_IN_TIME)
def point_in_time(call: Call, data: Data) -> Value:
    given = call.arg("as_of") or next(iter(call.kwargs.values()), None)
    step = learn(call, data._replace(grouping=Grouping((_ENTITY,))))
    as_of = number_of(given)
    if as_of:
        call.state.facts.as_ofs.append(AsOf(call.site, step, as_of, call.name))
        if isinstance(given, Unknown) and given.name:
            call.state.facts.time_names.setdefault(as_of, given.name)
    summary = summary_of(call.state, data, (_ENTITY, as_of), call.site)
    summary.rows[0].origin.as_of = as_of
    return Table(summary.having({}, unseen_columns(data.taints | {step})))


@data_effect(Does.SNAPSHOTS)
def snapshots(call: Call, data: Data) -> Value:
    horizon = number_of(call.arg("horizon")) or Linear.of(call.site)
    end = Linear.of(Latest(data.rows))
    order = ["test", "validation", "train"] if call.constant("validation") else ["test", "train"]
    fields = {name: moment(end.minus(horizon.times(at))) for at, name in enumerate(order, 1)}
    return Instance({**fields, "horizon": Derived(Column(nature=Nature.DURATION), horizon)})


@data_effect(Does.FUTURE_LABELS)
def future_labels(call: Call, data: Data) -> Value:
    summary = summary_of(call.state, data, (_ENTITY, call.site), call.site)
    fitted = taints_of(call.arg("scaler"), call.arg("clusterer"))
    return Table(summary.holding(unseen_columns(fitted)))


def judge_call(
    state: State,
    site: Site,
    function: str,
    arguments: Mapping[str, Value],
    steps: Sequence[Step],
    as_ofs: Sequence[AsOf],
) -> None:
    """Hold a call of the user's function to the time that it was given.

    `steps` and `as_ofs` are those that the call recorded.
    """
    used = {as_of.moment for as_of in as_ofs}
    moments: dict[Linear, str] = {}
    for name, value in arguments.items():
        number = number_of(value)
        vague = isinstance(value, Unknown | Derived) and names.is_as_of(name)
        if number and (is_moment(value) or vague or number in used) and not names.is_start(name):
            moments.setdefault(number, name)
            if isinstance(value, Unknown) and value.name:
                state.facts.time_names.setdefault(number, value.name)
    if not moments:
        return
    given = [value.data for value in map(settled, arguments.values()) if isinstance(value, Table)]
    # A function that tests time stamps does its own cutting, or needs later events for a label.
    # The line to change is then the aggregate, and not the call.
    trusts_caller = not any(
        test.split.site.is_within(site) and test.split.looks_back_from is None
        for test in state.facts.time_tests
    )
    for step in steps:
        inner = [each for each in as_ofs if each.aggregate is step]
        if not inner and step.keys and len(moments) == 1 and are_events(step.data):
            inner = [AsOf(step.site, step, next(iter(moments)))]
            state.facts.as_ofs += inner
        passed = any(covers(data.rows, step.rows) for data in given)
        for each in inner:
            if parameter := moments.get(each.moment):
                each.parameters += (parameter,)
                if trusts_caller and (passed or each.function is None):
                    each.site, each.function = site, function


def are_events(data: Data) -> bool:
    if data.timeline.evidence or data.has_times:
        return True
    return any(
        segment.origin.events or any(map(names.is_time, segment.origin.mentioned))
        for segment in data.rows
    )
