"""Routes attribute reads, subscripts and calls on library values to their effects."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from leaklint.domain import names
from leaklint.domain.data import INDEX, NO_MARKS, Column, Data, Nature, Reach
from leaklint.domain.facts import Learns
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    External,
    Indexer,
    Instance,
    Items,
    Labels,
    Slice,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects import (
    columns,
    containers,
    estimators,
    fitting,
    graphs,
    indexing,
    operators,
    rowwise,
    scoring,
    slicing,
    statistics,
    unseen,
)
from leaklint.effects.calls import EFFECTS, Call
from leaklint.effects.coercion import as_table, known_data, looks_like_data
from leaklint.effects.objects import Estimator, Method, Partial
from leaklint.effects.reading import column_of, key_of, marks_of, settled
from leaklint.effects.splitting import split_by
from leaklint.effects.world import World
from leaklint.library import frames, lookup, protocol
from leaklint.library.api import Api, Does, Kind
from leaklint.library.networks import NETWORK_METHODS

_NO_API = Api(Does.NOTHING)
_INDEXERS = {"loc": False, "at": False, "ix": False, "iloc": True, "iat": True}
# Method names that lists, dicts, strings, files and models have too.
_AMBIGUOUS = frozenset(
    "add append collect copy count cpu cuda float get insert items join pop replace sample "
    "select to transform update".split()
)
_NETWORK_NAMES = frozenset({"model", "net", "network"})


def attribute(world: World, owner: Value, name: str, site: Site) -> Value:
    if isinstance(owner, Table):
        return _table_attribute(world, owner, name, site)
    if isinstance(owner, External):
        return External(f"{owner.path}.{name}")
    if isinstance(owner, Estimator):
        return estimators.attribute(world, owner, name, site)
    if isinstance(owner, Unknown):
        return _unknown_attribute(world, owner, name, site)
    if isinstance(owner, Derived):
        calendar = owner.column.nature is Nature.TIME and name in frames.CALENDAR_FIELDS
        return derived(owner.column.marks) if calendar else owner
    if isinstance(owner, Labels):
        return owner if name in ("values", "str") else Method(owner, name)
    if isinstance(owner, Method):
        return derived(marks_of(owner.receiver))
    return Method(owner, name)


def _unknown_attribute(world: World, owner: Unknown, name: str, site: Site) -> Value:
    if name in owner.fields:
        known: Value = owner.fields[name]
        return known
    tabular = name in _INDEXERS or name in ("values", "columns", "index", "shape", "T")
    if name == "labels_":
        return attribute(world, fitting.as_estimator(owner, Kind.CLUSTERER), name, site)
    if tabular or (looks_like_data(owner) and not owner.element and not names.role_in(name)):
        return _table_attribute(world, as_table(world, owner), name, site)
    child = Unknown(site, name, owner.source, (owner,) if owner.element else ())
    child.marks, child.loaded = owner.marks, owner.loaded
    owner.fields[name] = child
    return child


def _table_attribute(world: World, table: Table, name: str, site: Site) -> Value:
    data = table.data
    if name in data.columns and not data.series:
        return indexing.column(world, table, name, site)
    if name in _INDEXERS:
        return Indexer(table, _INDEXERS[name])
    if name == "values":
        return Table(data._replace(array=True))
    if name == "columns":
        return Labels(data)
    if name == "index":
        dated = data.timeline.indexed
        index = data.holding(Column(nature=Nature.TIME if dated else Nature.PLAIN), INDEX)
        if data.grain:
            index = index.marked(data.marks)
        return Table(index._replace(positions=True))
    if name == "shape":
        count = Derived() if data.element else Derived(number=slicing.row_count(data.rows))
        return Shape([count, Derived()])
    if name in ("size", "height") and (data.series or name == "height"):
        return Derived(number=slicing.row_count(data.rows))
    if name == "name" and isinstance(data.name, str) and not data.element:
        return Const(data.name)
    if name in ("list", "arr") and data.series:
        return Table(data._replace(element=True))
    if name == "T":
        return Table(rowwise.transposed(data))
    if name == "codes" and data.series:
        call = Call(world, site, "cat.codes", _NO_API, (), {})
        return Table(data.marked([statistics.learn(call, data, Learns.DUMMIES)]))
    if name in frames.METADATA:
        return Derived()
    if name in ("plot", "style"):
        return EFFECTS[Does.PLOT](Call(world, site, name, _NO_API, [table], {}))
    if data.series:
        return Table(_calendar(data, name)) if name in frames.CALENDAR_FIELDS else table
    if name in frames.ACCESSORS and data.array:
        return table if data.element else Table(data.blurred())
    return table if name == "na" else indexing.column(world, table, name, site)


class Shape(Items):
    """The number of rows, and one value for all the other sizes."""


def _calendar(data: Data, field: str) -> Data:
    column = data.whole.reaching(Reach.WINDOW)._replace(nature=Nature.CALENDAR)
    return data.holding(column, (data.name, field))


def set_attribute(world: World, owner: Value, name: str, value: Value, site: Site) -> None:
    if isinstance(owner, Unknown) and name in ("index", "columns"):
        owner = as_table(world, owner)
    if not isinstance(owner, Table):
        if isinstance(owner, Instance | Unknown | Estimator):
            world.heap.write(owner, name, value)
    elif name == "columns":
        world.store(owner, columns.renamed(owner.data, value))
    elif name == "index":
        call = Call(world, site, "set_index", _NO_API, [owner, value], {"inplace": Const(True)})
        if isinstance(value, Table):
            EFFECTS[Does.SET_INDEX](call)
    elif name != "name":
        indexing.set_item(world, owner, Const(name), value, site)


def get_item(world: World, owner: Value, key: Value, site: Site) -> Value:
    if world.facts.scores and isinstance(key, Const) and key.value in (0, -1):
        ranked = owner.table if isinstance(owner, Indexer) else owner
        marks = marks_of(ranked) | (ranked.ranking if isinstance(ranked, Items) else NO_MARKS)
        scoring.note_end_taken(world, site, marks, first=key.value == 0)
    if isinstance(owner, Unknown):
        name = key_of(key)
        part = isinstance(name, str) and (names.role_in(name) or not looks_like_data(owner))
        if part and (owner.loaded or names.role_in(name) or _is_settings(owner)):
            return _unknown_attribute(world, owner, str(name), site)
        owner = as_table(world, owner)
    if isinstance(owner, Table):
        return indexing.get_item(world, owner, key, site)
    if isinstance(owner, Indexer):
        via = "iloc" if owner.by_position else "loc"
        return indexing.get_item(world, owner.table, key, site, via=via)
    if isinstance(owner, Shape):
        return owner.items[0] if key_of(key) == 0 else Derived()
    if isinstance(owner, Items):
        rows = known_data(world, owner, site) if owner.is_open else None
        if rows and all(not isinstance(item, Table) or item.data.element for item in owner.items):
            if not (isinstance(key, Const) and isinstance(owner.items[0], Items)):
                return indexing.get_item(world, Table(rows), key, site)
        return containers.item_of(world, owner, key)
    if isinstance(owner, Entries):
        return containers.entry_of(world, owner, key, site)
    if isinstance(owner, Labels):
        if isinstance(key, Labels):
            return key
        return Labels(owner.data, owner.without, False, owner.marks | marks_of(key))
    if isinstance(owner, External):
        return _library_item(world, owner, key, site)
    if isinstance(owner, Estimator):
        if owner.kind is Kind.PIPELINE and isinstance(key, Const):
            return owner.children[-1] if key.value == -1 and owner.children else Unknown(site)
        return operators.elementwise(world, [key, owner], site)
    if isinstance(key, Table) and key.data.element:
        return operators.elementwise(world, [key, owner], site)
    column = column_of(owner)
    return Derived(column.marked(marks_of(key)))


def _is_settings(value: Unknown) -> bool:
    return not {"config", "cfg", "params", "args", "settings"}.isdisjoint(names.words(value.name))


def _library_item(world: World, owner: External, key: Value, site: Site) -> Value:
    name = owner.path.rpartition(".")[2]
    if name not in ("r_", "c_"):
        return owner if owner.path.partition(".")[0] in lookup.PLOTTING else Unknown(site)
    api = Api(Does.CONCATENATE if name == "r_" else Does.SIDE_BY_SIDE)
    return EFFECTS[api.does](Call(world, site, name, api, [key], {}, "numpy"))


def set_item(world: World, owner: Value, key: Value, value: Value, site: Site) -> None:
    if isinstance(owner, Unknown):
        owner = as_table(world, owner)
    if isinstance(owner, Table):
        indexing.set_item(world, owner, key, value, site)
    elif isinstance(owner, Indexer):
        via = "iloc" if owner.by_position else "loc"
        indexing.set_item(world, owner.table, key, value, site, via=via)
    elif isinstance(owner, Entries):
        containers.set_entry(world, owner, key, value)
    elif isinstance(owner, Items):
        at, items = key_of(key), list(owner.items)
        if isinstance(at, int) and not owner.is_open and -len(items) <= at < len(items):
            items[at] = value
            world.heap.write(owner, "items", tuple(items))
        elif not isinstance(key, Slice):
            world.heap.write(owner, "items", (*items[-8:], value))
            world.heap.write(owner, "open", True)


def call(
    world: World, callee: Value, site: Site, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> Value:
    if isinstance(callee, External):
        package, name = callee.path.partition(".")[0], callee.path.rpartition(".")[2]
        api = lookup.find(callee.path)
        made = Call(world, site, name, api or _NO_API, args, kwargs, package)
        if api:
            return EFFECTS[api.does](made)
        return unseen.configured(made, callee.path) or unseen.unseen_call(
            made, callee.path, may_filter=not lookup.is_known(callee.path)
        )
    if isinstance(callee, Method):
        return call_method(world, settled(callee.receiver), callee.name, site, args, kwargs)
    if isinstance(callee, Partial):
        return world.call(callee.function, site, [*callee.args, *args], {**callee.kwargs, **kwargs})
    name = callee.name or "" if isinstance(callee, Unknown) else ""
    made = Call(world, site, name, _NO_API, args, kwargs, "<unknown>")
    if isinstance(callee, Unknown) and not _NETWORK_NAMES.isdisjoint(names.words(name)[-1:]):
        if len(names.words(name)) == 1 or callee.loaded:
            callee = fitting.as_estimator(callee, Kind.NETWORK)
    if isinstance(callee, Estimator):
        return estimators.forward(made, callee)
    if isinstance(callee, Unknown):
        return unseen.configured(made, name) or unseen.unseen_call(made, callee)
    return operators.elementwise(world, [*args, callee], site)


def call_method(
    world: World,
    owner: Value,
    name: str,
    site: Site,
    args: Sequence[Value],
    kwargs: Mapping[str, Value],
) -> Value:
    made = Call(world, site, name, _NO_API, args, kwargs)
    if name in ("run", "eval") and (fetched := graphs.run_graph(made, owner)):
        return fetched
    if isinstance(owner, Unknown):
        if name in owner.fields:
            return world.call(owner.fields[name], site, args, kwargs)
        owner = _settled_by_method(made, owner)
    if isinstance(owner, Table):
        return _table_method(replace(made, args=[owner, *args]), owner)
    if isinstance(owner, Estimator):
        return estimators.call_method(made, owner)
    if isinstance(owner, Unknown):
        return _unknown_method(made, owner)
    if isinstance(owner, Entries):
        return containers.dict_method(made, owner)
    if isinstance(owner, Labels):
        return containers.labels_method(made, owner)
    if isinstance(owner, Const):
        return containers.text_method(made, owner)
    api = frames.METHODS.get(name, _NO_API)
    if isinstance(owner, Items) and (name in _AMBIGUOUS or api is _NO_API or name == "tolist"):
        return containers.list_method(made, owner)
    if isinstance(owner, Derived | Items):
        if api.does in (
            Does.STATISTIC,
            Does.TOTAL,
            Does.ARG_EXTREME,
            Does.BACKPROPAGATE,
            Does.OVER,
        ):
            return EFFECTS[api.does](replace(made, api=api, args=[owner, *args]))
        if name == "alias" and world.subjects:
            return Table(world.subjects[-1].holding(column_of(owner), made.constant(0)))
        if isinstance(owner, Derived) and owner.column.nature is Nature.TIME and name != "replace":
            return owner
        return operators.elementwise(world, [owner, *made.values], site)
    return (
        world.call(world.attribute(owner, name, site), site, args, kwargs)
        if isinstance(owner, External)
        else made.no_rows()
    )


def _settled_by_method(call: Call, owner: Unknown) -> Value:
    name = call.name
    grouped = name == "transform" and call.args and not looks_like_data(call.args[0])
    if name in protocol.TELLING_VERBS and not (grouped and looks_like_data(owner)):
        return fitting.as_estimator(owner)
    if name in NETWORK_METHODS and (name != "train" or not call.values):
        return fitting.as_estimator(owner, Kind.NETWORK)
    if name in frames.METHODS and name not in _AMBIGUOUS:
        return as_table(call.world, owner)
    if name in frames.METHODS and looks_like_data(owner) and name not in protocol.RETURN_SELF:
        return as_table(call.world, owner)
    return owner


def _unknown_method(call: Call, owner: Unknown) -> Value:
    if call.name in protocol.RETURN_SELF or call.name == "copy":
        return owner
    if call.name == "split" and call.args and looks_like_data(call.args[0]):
        return split_by(call, owner)
    if call.name == "get" and call.args:
        return get_item(call.world, owner, call.args[0], call.site)
    if looks_like_data(owner) and not any(map(_is_table, call.args)):
        call = replace(call, args=[owner, *call.args])
    result = unseen.configured(call, call.name) or unseen.unseen_call(call, (owner, call.name))
    if isinstance(result, Unknown):
        result.marks |= owner.marks
        result.given += owner.given
    return result


def _is_table(value: Value) -> bool:
    return isinstance(settled(value), Table)


def _table_method(call: Call, table: Table) -> Value:
    data, api = table.data, frames.METHODS.get(call.name)
    if api:
        return EFFECTS[api.does](replace(call, api=api))
    if data.series and call.name in frames.CALENDAR_FIELDS:
        return Table(_calendar(data, call.name))
    if call.name == "extend" and len(call.args) == 2:
        merged = EFFECTS[Does.CONCATENATE](call.with_args(Items(call.args)))
        return call.mutate(merged.data) if isinstance(merged, Table) else merged
    if call.name == "keys" and not data.series:
        return Labels(data)
    if not (data.series or data.element) and any(map(unseen.may_be_time, call.values[1:])):
        return unseen.unseen_call(call, call.name)
    result = data if data.series or data.element else data.blurred()
    if data.series and data.whole.nature is Nature.TIME:
        return Table(data)
    changed = result.marked(marks_of(*call.values[1:]))._replace(picks=None, grouping=None)
    return call.result(changed.holding(changed.whole) if changed.series else changed)
