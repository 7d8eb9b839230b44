"""Routes the calls of library functions, and of methods on library values, to their effects."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from leaklint.domain import names
from leaklint.domain.assumptions import Basis
from leaklint.domain.data import Nature
from leaklint.domain.rows import Split, Style, are_synthetic, restrict
from leaklint.domain.scores import scores_in
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    External,
    Instance,
    Items,
    Labels,
    Table,
    Unknown,
    Value,
    Zipped,
    derived,
)
from leaklint.effects.calls.applying import note_operands, without_results
from leaklint.effects.calls.as_rows import as_table, looks_like_data
from leaklint.effects.calls.call import EFFECTS, NO_API, Call
from leaklint.effects.calls.forecasts import match_forecasts
from leaklint.effects.calls.losses import note_labels
from leaklint.effects.dispatch import unseen
from leaklint.effects.dispatch.attributes import calendar_field, unknown_attribute
from leaklint.effects.dispatch.subscripts import get_item
from leaklint.effects.models import datasets, estimators, fitting, graphs, training
from leaklint.effects.models.splitting import split_by
from leaklint.effects.python import containers, strings
from leaklint.effects.sql.queries import is_query, read_query
from leaklint.effects.state import State
from leaklint.effects.tables import operators
from leaklint.effects.tables.combining import concatenate
from leaklint.effects.values.objects import Estimator, Method
from leaklint.effects.values.properties import column_of, key_of, settled, taints_of, text_of
from leaklint.effects.wiring.options import overridable
from leaklint.library import lookup, protocol
from leaklint.library.api import Attribute, Does, Kind, Verb

_ITERATION = {"__iter__": "builtins.iter", "__next__": "builtins.next", "next": "builtins.next"}


def call(
    state: State, callee: Value, site: Site, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> Value:
    if isinstance(callee, External):
        package, name = callee.path.partition(".")[0], callee.path.rpartition(".")[2]
        api = lookup.find(callee.path)
        made = Call(state, site, name, api or NO_API, args, kwargs, package)
        if api:
            if api.does is Does.METRIC:
                match_forecasts(made.values)
                note_labels(made.values)
            return EFFECTS[api.does](made)
        return unseen.configured(made, callee.path) or unseen.unseen_call(
            made, callee.path, may_filter=not lookup.is_known(callee.path)
        )
    if isinstance(callee, Method):
        return call_method(state, settled(callee.receiver), callee.name, site, args, kwargs)
    name = callee.name or "" if isinstance(callee, Unknown) else ""
    made = Call(state, site, name, NO_API, args, kwargs, "<unknown>")
    if isinstance(callee, Unknown) and names.is_network(name):
        if len(names.words(name)) == 1 or callee.loaded:
            callee = fitting.as_estimator(callee, Kind.NETWORK)
    if isinstance(callee, Estimator):
        if callee.kind is Kind.LOSS:
            match_forecasts(made.values)
            note_labels(made.values)
        return estimators.forward(made, callee)
    if isinstance(callee, Unknown):
        return unseen.configured(made, name) or unseen.unseen_call(made, callee)
    if isinstance(callee, Table) and not any(map(looks_like_data, made.values)):
        return Unknown(site)  # `classes[name]()`: what was taken for rows is a table of code
    return operators.elementwise(state, [*args, without_results(callee)], site)


def call_method(
    state: State,
    owner: Value,
    name: str,
    site: Site,
    args: Sequence[Value],
    kwargs: Mapping[str, Value],
) -> Value:
    if name in _ITERATION and not args and isinstance(owner, Table | Items | Zipped):
        return call(state, External(_ITERATION[name]), site, [owner], {})
    made = Call(state, site, name, NO_API, args, kwargs)
    feeds = protocol.GRAPH_METHODS.get(name)
    if feeds and (fetched := graphs.run_graph(made.read_as(feeds), owner)):
        return fetched
    if (
        isinstance(owner, Derived)
        and name in protocol.TELLING_VERBS
        and scores_in(owner.column.taints)
    ):
        owner = Unknown(site)  # the model that won a comparison of scores
    if isinstance(owner, Unknown):
        if name in owner.fields:
            return state.call(owner.fields[name], site, args, kwargs)
        owner = _settled_by_method(made, owner)
    if isinstance(owner, Table):
        return _table_method(Call(state, site, name, NO_API, [owner, *args], kwargs), owner)
    if isinstance(owner, Estimator):
        own = owner.api.framework.forecaster_methods if owner.kind is Kind.FORECASTER else {}
        if name in own:
            return EFFECTS[own[name].does](replace(made, api=own[name], args=[owner, *args]))
        return estimators.call_method(made, owner)
    if isinstance(owner, Unknown):
        return _unknown_method(made, owner)
    if isinstance(owner, Entries):
        return datasets.on_each_split(made, owner) or containers.dict_method(made, owner)
    if isinstance(owner, Labels):
        return containers.labels_method(made, owner)
    if isinstance(owner, Const) or (isinstance(owner, Derived) and owner.text is not None):
        if of_paths := lookup.find(f"pathlib.{name}"):  # a `Path` is kept as its text
            return EFFECTS[of_paths.does](replace(made, api=of_paths, args=[owner, *args]))
        return strings.method(made, owner) or operators.elementwise(state, [owner, *args], site)
    api = lookup.method(name) or NO_API
    if isinstance(owner, Items) and name in protocol.RETURN_SELF and _holds_networks(owner):
        return owner
    if isinstance(owner, Items) and (
        name in protocol.AMBIGUOUS or api is NO_API or name == "tolist"
    ):
        return containers.list_method(made, owner)
    if isinstance(owner, Derived | Items):
        if api.does in (
            Does.STATISTIC,
            Does.TOTAL,
            Does.ARG_EXTREME,
            Does.BACKPROPAGATE,
            Does.OVER,
            Does.ROLLING,
        ):
            return EFFECTS[api.does](replace(made, api=api, args=[owner, *args]))
        if api.does is Does.ALIAS and state.subjects:
            return Table(state.subjects[-1].holding(column_of(owner), made.constant(0)))
        if isinstance(owner, Derived) and owner.column.nature is Nature.TIME and name != "replace":
            return owner
        if "conditional" in api.fixed:
            return derived(taints_of(owner, *made.values))
        return operators.elementwise(state, [owner, *made.values], site)
    return (
        state.call(state.attribute(owner, name, site), site, args, kwargs)
        if isinstance(owner, External)
        else made.no_rows()
    )


def _holds_networks(items: Items) -> bool:
    return any(isinstance(each, Estimator | Instance) for each in items.items)


def _settled_by_method(call: Call, owner: Unknown) -> Value:
    name, of_tables = call.name, lookup.method(call.name)
    grouped = of_tables and call.args and not looks_like_data(call.args[0])
    if name in protocol.TELLING_VERBS and not (grouped and looks_like_data(owner)):
        return fitting.as_estimator(owner)
    if training.verb_by_name(call) is Verb.FIT:
        return fitting.as_estimator(owner, Kind.MODEL)
    if name in protocol.NETWORK_METHODS and not (name in protocol.RETURN_SELF and call.values):
        return fitting.as_estimator(owner, Kind.NETWORK)
    if of_tables and name not in protocol.AMBIGUOUS:
        return as_table(call.state, owner)
    if of_tables and looks_like_data(owner) and name not in protocol.RETURN_SELF:
        return as_table(call.state, owner)
    return owner


def _unknown_method(call: Call, owner: Unknown) -> Value:
    if call.name in protocol.RETURN_SELF or call.name == "copy":
        return owner
    if protocol.VERBS.get(call.name) is Verb.SPLIT and call.args and looks_like_data(call.args[0]):
        return split_by(call, owner)
    # A connection that is out of sight is known by the query that it is given.
    runs = lookup.find(f"duckdb.{call.name}") if is_query(call.arg(0)) else None
    if runs and runs.does is Does.READ_QUERY:
        return read_query(call.read_as(replace(runs, fixed={})))
    if call.name == "get" and call.args:
        return _setting(call, owner) or get_item(call.state, owner, call.args[0], call.site)
    if looks_like_data(owner) and not any(map(_is_real_table, call.args)):
        call = replace(call, args=[owner, *call.args])
    result = unseen.configured(call, call.name) or unseen.unseen_call(call, (owner, call.name))
    if isinstance(result, Unknown):
        result.taints |= owner.taints
        result.given += owner.given
    return result


def _setting(get: Call, owner: Unknown) -> Value | None:
    """`options.get("folder", "data")`: an entry of settings, which has its default's kind."""
    default, name = get.arg(1), text_of(get.args[0])
    if not (name and isinstance(default, Const | Entries | Items)) or looks_like_data(owner):
        return None
    found = unknown_attribute(get.state, owner, name, get.site)
    if not isinstance(found, Unknown):
        return found
    if isinstance(default, Entries):
        found.is_a_section = True
    elif isinstance(default, Items) and any(isinstance(key_of(e), str) for e in default.items):
        return Items([*default.items, found], is_open=True)
    elif isinstance(default, Const) and found.became is None:
        found.became = overridable(default, name)
    return settled(found)


def _is_real_table(value: Value) -> bool:
    """A made-up grid only says where to evaluate the object."""
    return isinstance(table := settled(value), Table) and not are_synthetic(table.data.rows)


def _table_method(call: Call, table: Table) -> Value:
    data, api = table.data, lookup.method(call.name, table.data.library)
    note_operands(call.state, call.values)
    if api:
        return EFFECTS[api.does](call.read_as(api))
    if data.series and protocol.ATTRIBUTES.get(call.name) is Attribute.CALENDAR_FIELD:
        return Table(calendar_field(data, call.name))
    if call.name == "extend" and len(call.args) == 2:
        merged = concatenate(call.with_args(Items(call.args)).read_as(Does.CONCATENATE))
        return call.mutate(merged.data) if isinstance(merged, Table) else merged
    if call.name == "keys" and not data.series:
        return Labels(data)
    if not (data.series or data.element) and any(map(unseen.may_be_time, call.values[1:])):
        return unseen.unseen_call(call, call.name)
    result = data
    if not (data.series or data.element):
        # The tables do not know the method, so it may keep any of the rows and columns.
        call.state.facts.assume(Basis.UNSEEN_CODE, call.site, call.name)
        asked = (call.name, data.rows, *map(key_of, call.values[1:]))
        some = call.state.part(asked, True, Split(call.site, Style.OPAQUE))
        result = data.blurred()._replace(rows=restrict(data.rows, some))
    if data.series and data.whole.nature is Nature.TIME:
        return Table(data)
    changed = result.tainted(taints_of(*call.values[1:]))._replace(picks=None, grouping=None)
    return call.result(changed.holding(changed.whole) if changed.series else changed)
