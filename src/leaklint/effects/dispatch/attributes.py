"""Reads and writes the attributes of library values and of unknown ones."""

from leaklint.domain import names
from leaklint.domain.data import INDEX, Column, Data, Nature, Reach
from leaklint.domain.facts import Evaluation, Learns, Step, in_order
from leaklint.domain.linear import Linear
from leaklint.domain.scores import Better
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    External,
    Indexer,
    Instance,
    Labels,
    OfType,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects import rankings, scoring
from leaklint.effects.calls.as_rows import as_table, looks_like_data
from leaklint.effects.calls.call import NO_API, Call
from leaklint.effects.models import datasets, estimators, fitting
from leaklint.effects.models.training import note_attack
from leaklint.effects.python import containers, paths
from leaklint.effects.state import State
from leaklint.effects.tables import (
    columns,
    ordering,
    row_ranges,
    rowwise,
    sources,
    statistics,
    table_subscripts,
    table_writes,
)
from leaklint.effects.values.objects import Estimator, Method
from leaklint.effects.values.properties import taints_of
from leaklint.library import lookup
from leaklint.library.api import Attribute, Does, Kind
from leaklint.library.protocol import ATTRIBUTES, OWN_ATTRIBUTES

_INDEXERS = (Attribute.BY_LABEL, Attribute.BY_POSITION)
# An object of unknown class that has one of these is taken for a table.
_TABULAR = (
    *_INDEXERS,
    Attribute.VALUES,
    Attribute.COLUMNS,
    Attribute.INDEX,
    Attribute.SHAPE,
    Attribute.TRANSPOSE,
)
_ACCESSORS = (Attribute.ACCESSOR, Attribute.TABLE_ACCESSOR, Attribute.NAME)


def attribute(state: State, owner: Value, name: str, site: Site) -> Value:
    if isinstance(owner, Table):
        found = _table_attribute(state, owner, name, site)
        is_a_column = state.facts.scores and isinstance(found, Table) and found.data.name == name
        return scoring.under_key(found, Const(name)) if is_a_column else found
    if isinstance(owner, External):
        return External(f"{owner.path}.{name}")
    if isinstance(owner, Estimator):
        return estimators.attribute(state, owner, name, site)
    if isinstance(owner, Unknown):
        return unknown_attribute(state, owner, name, site)
    if isinstance(owner, Entries) and (name in owner.fields or not hasattr(dict, name)):
        return containers.entry_of(state, owner, Const(name), site)  # as in OmegaConf
    if isinstance(owner, Const | Derived) and (part := paths.attribute(owner, name)):
        return part
    holds = ATTRIBUTES.get(name)
    if isinstance(owner, Derived) and holds in (Attribute.METADATA, Attribute.IS_EMPTY):
        return Derived()
    if isinstance(owner, Derived):
        for step in in_order(owner.column.taints, Step):
            if step.looked_up is not None:
                step.looked_up.add(name)
            elif holds is Attribute.COLUMNS and len(owner.column.taints) == 1 and step.is_statistic:
                # The columns of `describe()` are the table's own, whatever their values.
                return Labels(step.data, complete=False)
        calendar = owner.column.nature is Nature.TIME and holds is Attribute.CALENDAR_FIELD
        return derived(owner.column.taints) if calendar else owner
    if isinstance(owner, Labels):
        return owner if holds in (Attribute.VALUES, Attribute.ACCESSOR) else Method(owner, name)
    if isinstance(owner, Method):
        return derived(taints_of(owner.receiver))
    return Method(owner, name)


def unknown_attribute(state: State, owner: Unknown, name: str, site: Site) -> Value:
    if name in owner.fields:
        known: Value = owner.fields[name]
        return known
    holds = ATTRIBUTES.get(name)
    if holds is Attribute.CLUSTERS:
        return attribute(state, fitting.as_estimator(owner, Kind.CLUSTERER), name, site)
    if holds in _TABULAR or (
        looks_like_data(owner) and not owner.element and not names.role_in(name)
    ):
        return _table_attribute(state, as_table(state, owner), name, site)
    child = Unknown(site, name, owner.source, (owner,) if owner.element else ())
    child.taints, child.loaded = owner.taints, owner.loaded
    child.is_a_section = names.is_settings(owner.name) and not names.role_in(name)
    owner.fields[name] = child
    return child


def _table_attribute(state: State, table: Table, name: str, site: Site) -> Value:
    data = table.data
    holds = OWN_ATTRIBUTES.get((data.library, name)) or ATTRIBUTES.get(name)
    if isinstance(table, datasets.Subset) and name in table.attributes:
        return table.attributes[name]
    if mask := table_subscripts.node_mask(data, name, site):
        return mask
    if name in data.columns and not data.series:
        return table_subscripts.column(state, table, name, site)
    if holds is Attribute.LOSS and data.series and in_order(data.taints, Evaluation):
        return scoring.score(state, site, data.taints, Better.LOWER)
    if holds in _INDEXERS:
        return Indexer(table, holds is Attribute.BY_POSITION)
    if holds is Attribute.GRADIENT and (data.array or data.element):
        note_attack(state)
        return Table(data)
    if holds is Attribute.VALUES:
        return Table(data._replace(array=True))
    if holds is Attribute.COLUMNS:
        return Labels(data, of_type=table if isinstance(table, OfType) else None)
    if holds is Attribute.INDEX:
        dated = data.timeline.indexed
        index = data.holding(Column(nature=Nature.TIME if dated else Nature.PLAIN), INDEX)
        index = index.tainted(data.taints if data.grain else rankings.ranks_in(data.taints))
        return Table(index._replace(positions=True))
    if holds is Attribute.SHAPE:
        return row_ranges.Shape(data)
    if holds is Attribute.HEIGHT or (holds is Attribute.SIZE and data.series):
        return Derived(number=row_ranges.row_count(data.rows))
    if holds is Attribute.NAME and isinstance(data.name, str) and not data.element:
        return Const(data.name)
    if holds is Attribute.ELEMENTS and data.series:
        return Table(data._replace(element=True))
    if holds is Attribute.TRANSPOSE:
        return Table(rowwise.transposed(data))
    if holds is Attribute.CODES and data.series:
        call = Call(state, site, "cat.codes", NO_API, (), {})
        return Table(data.tainted([statistics.learn(call, data, Learns.DUMMIES)]))
    if holds is Attribute.METADATA:
        return Derived()
    if holds is Attribute.IS_EMPTY:
        # It denies that there are rows, so a run that follows one outcome follows the rows.
        return Derived(number=Linear.of(("not", Linear.of(("has rows", site)))))
    if holds is Attribute.PLOT:
        return sources.plot(Call(state, site, name, NO_API, [table], {}))
    if data.series and holds is Attribute.CALENDAR_FIELD:
        # Only an index of dates has these fields.
        return Table(calendar_field(data, name).temporal(site if data.name == INDEX else None))
    if data.series:
        return table
    if holds in _ACCESSORS and data.array:
        return table if data.element else Table(data.blurred())
    return (
        table
        if holds is Attribute.TABLE_ACCESSOR
        else table_subscripts.column(state, table, name, site)
    )


def calendar_field(data: Data, field: str) -> Data:
    column = data.whole.reaching(Reach.WINDOW)._replace(nature=Nature.CALENDAR)
    return data.holding(column, (data.name, field))


def set_attribute(state: State, owner: Value, name: str, value: Value, site: Site) -> None:
    holds = ATTRIBUTES.get(name)
    if isinstance(owner, Unknown) and holds in (Attribute.INDEX, Attribute.COLUMNS):
        owner = as_table(state, owner)
    if not isinstance(owner, Table):
        if isinstance(owner, Instance | Unknown | Estimator | Entries):
            state.heap.write(owner, name, value)
    elif holds is Attribute.COLUMNS:
        state.store(owner, columns.renamed(owner.data, value))
    elif holds is Attribute.INDEX:
        call = Call(
            state,
            site,
            name,
            lookup.usual(Does.SET_INDEX),
            [owner, value],
            {"inplace": Const(True)},
        )
        if isinstance(value, Table):
            ordering.set_index(call, owner.data)
    elif holds is not Attribute.NAME:
        table_writes.set_item(state, owner, Const(name), value, site)
