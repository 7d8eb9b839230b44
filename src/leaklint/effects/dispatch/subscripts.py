"""Reads and writes the subscripts of any library value."""

from leaklint.domain import names
from leaklint.domain.facts import Step, in_order, loops_in
from leaklint.domain.linear import product
from leaklint.domain.rows import Source
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    External,
    Indexer,
    Items,
    Labels,
    Range,
    Slice,
    Table,
    Unknown,
    Value,
)
from leaklint.effects import rankings, scoring
from leaklint.effects.calls.as_rows import as_samples, as_table, known_data, looks_like_data
from leaklint.effects.calls.call import Call
from leaklint.effects.dispatch.attributes import unknown_attribute
from leaklint.effects.models import graphs
from leaklint.effects.python import containers
from leaklint.effects.state import State
from leaklint.effects.tables import operators, table_subscripts, table_writes
from leaklint.effects.tables.combining import concatenate
from leaklint.effects.tables.row_ranges import Blocks, Shape
from leaklint.effects.tables.rowwise import PerAxis
from leaklint.effects.tables.sliding import is_a_window
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import (
    by_default,
    column_of,
    key_of,
    names_of,
    number_of,
    taints_of,
)
from leaklint.library import lookup
from leaklint.library.api import Does, Kind


def get_item(state: State, owner: Value, key: Value, site: Site) -> Value:
    if isinstance(owner, scoring.RowExtremes) and isinstance(key, Const):
        return Table(owner.data)
    if isinstance(owner, PerAxis) and key_of(key) == 0:
        return Table(owner.data)
    if isinstance(owner, Table) and owner.data.element and isinstance(name := key_of(key), str):
        if (loss := scoring.named_as_score(state, name, owner, site)) is not owner:
            return loss
    if not state.facts.scores:
        return _item(state, owner, key, site)
    rows, column = key.items if isinstance(key, Items) and len(key.items) == 2 else (key, key)
    if isinstance(rows, Slice) and isinstance(position := key_of(column), int):
        return scoring.in_column(_item(state, owner, key, site), position)
    if isinstance(rows, Const) and rows.value in (0, -1):
        ranked = owner.table if isinstance(owner, Indexer) else owner
        rankings.note_end_taken(state, site, ranked, first=rows.value == 0)
    found = _item(state, owner, key, site)
    if isinstance(key, Slice) and key_of(key.step) == -1:
        return rankings.in_reverse(owner, found)
    return scoring.under_key(found, key) if isinstance(key, Const) else found


def _item(state: State, owner: Value, key: Value, site: Site) -> Value:
    if isinstance(owner, Unknown):
        name = key_of(key)
        part = isinstance(name, str) and (names.role_in(name) or not looks_like_data(owner))
        if part and names.role_in(name) and names.is_position(owner.name):
            name = f"{name}_{owner.name}"  # `indices["train"]` holds positions too
        if part and (owner.loaded or names.role_in(name) or owner.is_settings):
            return unknown_attribute(state, owner, str(name), site)
        returned = owner.source is Source.UNKNOWN and not names.role_in(owner.name)
        is_several = returned or owner.is_a_section
        if isinstance(name, int) and is_several and not owner.element and not owner.inputs:
            # One of several results or settings, more likely than one row.
            return unknown_attribute(state, owner, f"[{name}]", site)
        owner = as_table(state, owner)
    elif (
        is_a_window(key)
        and _is_a_lost_series(state, owner)
        and (series := as_samples(state, owner, site))
    ):
        owner = Table(series)
    if isinstance(owner, Table):
        picked = table_subscripts.get_item(state, owner, by_default(key), site)
        return graphs.for_nodes(state, owner, key, picked)
    if isinstance(owner, Indexer):
        via = "iloc" if owner.by_position else "loc"
        return table_subscripts.get_item(state, owner.table, key, site, via=via)
    if isinstance(owner, Shape):
        if not isinstance(axis := key_of(key), int):
            return Derived()
        return owner.of_later_axis(axis) if axis else owner.items[0]
    if isinstance(owner, Range) and loops_in(at := number_of(key)) and at:
        return Derived(column_of(key), owner.start.plus(product(owner.stride, at)))
    if isinstance(owner, Blocks):
        return owner.item(key)
    if isinstance(owner, Items):
        rows = known_data(state, owner, site) if owner.is_open else None
        if rows and all(not isinstance(item, Table) or item.data.element for item in owner.items):
            if not (isinstance(key, Const) and isinstance(owner.items[0], Items)):
                return table_subscripts.get_item(state, Table(rows), key, site)
        return containers.item_of(state, owner, key)
    if isinstance(owner, Entries):
        return containers.entry_of(state, owner, key, site)
    if isinstance(owner, Labels):
        if isinstance(key, Labels):
            return key
        return Labels(owner.data, owner.without, False, owner.taints | taints_of(key))
    if isinstance(owner, External):
        return _library_item(state, owner, key, site)
    if isinstance(owner, Estimator):
        if owner.kind is Kind.PIPELINE and isinstance(key, Const):
            return owner.children[-1] if key.value == -1 and owner.children else Unknown(site)
        return operators.elementwise(state, [key, owner], site)
    if isinstance(key, Table) and key.data.element:
        return operators.elementwise(state, [key, owner], site)
    column = column_of(owner)
    for step in in_order(column.taints, Step):
        if step.looked_up is not None:
            step.looked_up.update(names_of(key) or ())
    return Derived(column.tainted(taints_of(key)))


def _is_a_lost_series(state: State, value: Value) -> bool:
    """Such as the numbers parsed from a file. In a loop over samples, it may be one's text."""
    if sum(not loop.unrolled for loop in state.loops) != 1:
        return False
    if type(value) is Items and value.is_open:
        return all(isinstance(each, Derived) for each in value.items)
    return isinstance(value, Derived)


def _library_item(state: State, owner: External, key: Value, site: Site) -> Value:
    """`np.r_[a, b]` concatenates, and one of a figure's axes plots as the figure does."""
    api = lookup.find(owner.path)
    if api and api.does in (Does.CONCATENATE, Does.SIDE_BY_SIDE):
        return concatenate(Call(state, site, owner.path, api, [key], {}))
    return owner if owner.path.partition(".")[0] in lookup.PLOTTING else Unknown(site)


def set_item(state: State, owner: Value, key: Value, value: Value, site: Site) -> None:
    if isinstance(owner, Unknown):
        owner = as_table(state, owner)
    if isinstance(owner, Table):
        value = scoring.tallied(key, value)
        table_writes.set_item(state, owner, by_default(key), value, site)
    elif isinstance(owner, Indexer):
        via = "iloc" if owner.by_position else "loc"
        table_writes.set_item(state, owner.table, key, value, site, via=via)
    elif isinstance(owner, Entries):
        if state.facts.scores:
            scoring.note_key(key, value)
            if isinstance(value, Entries):
                scoring.note_row(value)
        containers.set_entry(state, owner, key, value)
    elif isinstance(owner, Items):
        at, items = key_of(key), list(owner.items)
        if isinstance(at, int) and not owner.is_open and -len(items) <= at < len(items):
            items[at] = value
            state.heap.write(owner, "items", tuple(items))
        elif not isinstance(key, Slice):
            state.heap.write(owner, "items", (*items[-8:], value))
            state.heap.write(owner, "open", True)
