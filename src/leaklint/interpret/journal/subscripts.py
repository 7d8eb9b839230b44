"""What a subscript takes from a table, or puts into it."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import libcst as cst

from leaklint.domain.values import Const, Indexer, Items, Labels
from leaklint.interpret.journal.contents import Contents, Form, Term, term
from leaklint.interpret.journal.entries import Event
from leaklint.source.nodes import shape, walk


class Key(NamedTuple):
    """`rows` and `columns` are None where the key takes all of them."""

    rows: Term | None = None
    columns: Term | None = None
    # The columns' names, if they are known. `is_one` tells `"a"` from `["a"]`.
    names: tuple[Hashable, ...] = ()
    is_one: bool = False
    # The columns are given by a list of names, whether or not we know them.
    is_listed: bool = False
    makes_copy: bool = False


def key_of(node: cst.Subscript, owner: Event, parts: Sequence[Event]) -> Key:
    axes = [_axis(each.slice, parts) for each in node.slice]
    indexer = owner.value if isinstance(owner.value, Indexer) else None
    is_array = owner.contents.form is Form.ARRAY
    if len(axes) > 2:
        return Key(term(*(each for each, _ in axes)), term(*(each for each, _ in axes)))
    if len(axes) == 2:
        by_name = indexer is not None and not indexer.by_position
        return _columns(*axes[1], by_name=by_name)._replace(rows=axes[0][0])
    whole, index = axes[0]
    is_mask = bool(index and index.data and index.data.picks)
    if index is None or is_mask or (index.data and (indexer or is_array)):
        return Key(rows=whole, makes_copy=is_mask)
    if indexer or is_array or owner.contents.form is Form.SERIES:
        return Key(whole, whole)
    return _columns(whole, index, by_name=True)


def _axis(part: cst.BaseSlice, parts: Sequence[Event]) -> tuple[Term | None, Event | None]:
    inside = set(walk(part))
    events = [each for each in parts if each.node in inside]
    terms = [each.contents.whole for each in events]
    if isinstance(part, cst.Slice):
        bounds = [each is None for each in (part.lower, part.upper, part.step)]
        return (term(bounds, *terms) if events else None), None
    return term(*terms or shape(part)), events[0] if events else None


def _columns(whole: Term | None, index: Event | None, *, by_name: bool) -> Key:
    if index is None or not by_name:
        return Key(columns=whole)
    if isinstance(index.value, Const) and isinstance(index.value.value, str):
        if index.contents.names:
            return Key(columns=whole, names=index.contents.names, is_one=True)
        return Key(columns=whole)
    is_listed = isinstance(index.value, Items) or (
        isinstance(index.value, Labels) and not index.value.single
    )
    names = index.contents.names if is_listed else None
    return Key(columns=whole, names=names or (), is_listed=is_listed, makes_copy=is_listed)


def read(table: Contents, key: Key) -> Contents:
    if key.names:
        table = table.pick(key.names[0]) if key.is_one else table.select(key.names)
    elif key.is_listed:
        rest = term(table.values, key.columns)
        table = Contents(rest, layout=term(key.columns), order=table.order, form=table.form)
    elif key.columns:
        # The same position may be another column in a table from another file.
        rest = term(table.whole, sorted(table.files), key.columns)
        form = Form.ARRAY if table.form is Form.ARRAY else Form.OTHER
        table = Contents(rest, order=table.order, form=form)
    return table.with_other_rows() if key.rows else table


def write(table: Contents, key: Key, value: Contents, *, is_new: bool) -> Contents:
    """`is_new` says that the columns may not have been there."""
    new = value.values if value.columns else value.rest
    if not key.names:
        changed = table.each_column(lambda old: term(old, key.rows, key.columns, new))
        layout = term(table.layout, key.columns) if is_new else table.layout
        # Through `.loc`, a label that is not there adds a row.
        order = table.with_other_rows().order if key.rows and not key.columns else table.order
        return replace(changed, layout=layout, order=order)
    for name in key.names:
        column = new if key.is_one else term(new, name)
        if value.layout == term(*key.names) and name in value.columns:
            column = value.columns[name]
        column = term(table.column(name), key.rows, column) if key.rows else column
        table = table.assign(name, column, is_new=is_new)
    return table
