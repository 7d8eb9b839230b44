"""Adds, drops, renames and chooses columns."""

from collections.abc import Hashable

from leaklint.domain.column_names import history_in
from leaklint.domain.data import MYSTERY, BuiltName, Column, Data
from leaklint.domain.values import (
    Code,
    Const,
    Derived,
    Entries,
    External,
    Items,
    Labels,
    OfType,
    Table,
    TypeSelector,
    Unknown,
    Value,
)
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call, data_effect, effect
from leaklint.effects.tables.column_keys import aligned, choose_columns
from leaklint.effects.tables.gaps import filled_by_option
from leaklint.effects.tables.ordering import without_rows
from leaklint.effects.tables.table_subscripts import choose_rows
from leaklint.effects.tables.table_writes import new_column, with_column
from leaklint.effects.values.labels import as_labels, names_integers
from leaklint.effects.values.properties import names_of, taints_of, text_of
from leaklint.library.api import Does


@data_effect(Does.DROP)
def drop(call: Call, data: Data) -> Value:
    labels = call.arg("labels")
    chosen = call.arg("columns")
    gone = names_of(labels)
    named = gone is not None and all(isinstance(name, str) for name in gone)
    if named and len(call.args) > 2 and isinstance(key := call.args[2], Const):
        if isinstance(key.value, str) and key.value != "columns":
            labels = Items(call.args[1:])
    if chosen is None and (named or call.along_columns):
        chosen = labels
    if chosen is None or data.series:
        return call.result(without_rows(call, data, labels or call.arg("index")))
    return call.result(without_columns(data, chosen))


def without_columns(data: Data, chosen: Value) -> Data:
    gone = as_labels(chosen, data)
    data.mention(gone.sure)
    data = data.drop(gone.held)
    if gone.has_no_others:
        return data
    return data.blurred(gone.lacking & data.looking_ahead).tainted(taints_of(chosen))


@data_effect(Does.POP, Does.GET)
def take_column(call: Call, data: Data) -> Value:
    key = call.arg("key") or Derived()
    if call.api.does is Does.POP:
        call.mutate(without_columns(data, key))
    return Table(choose_columns(data, key))


def _with_value(call: Call, data: Data, name: Hashable, value: Value) -> Data:
    if isinstance(value, Code):
        value = call.state.call(value, call.site, [Table(data)])
    given = known_data(call.state, value, call.site)
    return with_column(
        call.state, data, name, new_column(data, name, value, given), given, call.site
    )


@data_effect(Does.INSERT)
def insert(call: Call, data: Data) -> Value:
    value = call.arg("value") or Derived()
    return call.mutate(_with_value(call, data, call.constant("column"), value))


@data_effect(Does.ASSIGN, Does.WITH_COLUMNS, Does.SELECT)
def assign(call: Call, data: Data) -> Value:
    result = data.having({}) if call.api.does is Does.SELECT else data
    named = dict[Hashable, Value](call.kwargs.items())
    for value in call.args[1:]:
        if isinstance(value, Entries):
            named |= value.fields
            continue
        for member in value.items if isinstance(value, Items) else (value,):
            chosen = member.data if isinstance(member, Table) else choose_columns(data, member)
            for name, column in chosen.columns.items():
                result = with_column(call.state, result, name, column, chosen, call.site)
            if chosen.rest:
                result = result._replace(rest=chosen.rest, dropped=chosen.dropped)
    for keyword, value in named.items():
        is_built = isinstance(keyword, str) and "*" in keyword and keyword != "**"
        result = _with_value(call, result, BuiltName(str(keyword)) if is_built else keyword, value)
    return Table(result)


@data_effect(Does.WITH_COLUMN)
def with_one_column(call: Call, data: Data) -> Value:
    return Table(_with_value(call, data, call.constant("column"), call.arg("value") or Derived()))


@effect(Does.COLUMN, Does.ALL_COLUMNS)
def column_expression(call: Call) -> Value:
    if not call.state.subjects:
        return Unknown(call.site)
    data = call.state.subjects[-1]
    if call.flag("by_type"):
        return Table(data.blurred())
    key = call.args[0] if len(call.args) == 1 else Items(call.args)
    if call.api.does is Does.ALL_COLUMNS:
        return Table(without_columns(data, key))
    return Table(choose_columns(data, key))


@data_effect(Does.ALIAS)
def alias(call: Call, data: Data) -> Value:
    return Table(data.holding(data.whole, call.constant("name")))


@data_effect(Does.RENAME)
def rename(call: Call, data: Data) -> Value:
    mapping = call.arg("mapping")
    if data.series:
        return call.result(data.holding(data.whole, call.constant(1)))
    if len(call.args) == 3 and isinstance(mapping, Const):
        mapping = Entries({mapping.value: call.args[2]})
    if not isinstance(mapping, Entries):
        return call.result(data if mapping is None else renamed(data, None))
    moved: dict[Hashable, Column] = {
        new.value: data.column(old) for old, new in mapping.fields.items() if isinstance(new, Const)
    }
    kept = data.drop(mapping.fields)
    return call.result(kept._replace(columns={**kept.columns, **moved}))


def renamed(data: Data, labels: Value | None) -> Data:
    """The same columns in the same order, under new names."""
    new = names_of(labels) if isinstance(labels, Items) else None
    if new and data.rest is None:
        old = list(data.columns.values())
        # The keys of a summary may have become columns, in front of the others.
        if 0 <= len(new) - len(old) <= len(data.grain):
            return data.having(dict(zip(new, [MYSTERY] * (len(new) - len(old)) + old, strict=True)))
    if isinstance(labels, Labels) and labels.complete and not data.series:
        return data
    if data.columns and new:
        return data.blurred().remade()
    # A label may be dropped by its new name. A lag stays, whatever it is called.
    return data.blurred(history_in(data))


def _affixed(data: Data, prefix: str, suffix: str) -> Data:
    """`add_suffix("_lag")`. Of the columns that we cannot name, one stands for all."""
    columns: dict[Hashable, Column] = {}
    for name, column in (*data.columns.items(), (BuiltName("*"), data.rest)):
        old = name.text if isinstance(name, BuiltName) else name if isinstance(name, str) else "*"
        if column:
            new = f"{prefix}{old}{suffix}"
            columns[BuiltName(new) if "*" in new else new] = column
    return data.having(columns)


@data_effect(Does.SOME_COLUMNS)
def some_columns(call: Call, data: Data) -> Value:
    if call.flag("by_type") and not data.series:
        return OfType(data, numbers=_keeps_numbers(call), every=_keeps_integers(call))
    prefix, suffix = (call.arg(role) for role in ("prefix", "suffix"))
    if (affix := prefix or suffix) and not data.series:
        text = text_of(affix) or "*"
        known = data.blurred(data.looking_ahead)
        ahead = data.rest and any(taint.needs_proof for taint in data.rest.taints)
        known = _affixed(known, *((text, "") if prefix else ("", text)))
        return Table(known._replace(rest=None if ahead else data.blurred().rest))
    return Table(data if data.series else data.blurred())


@effect(Does.TYPE_SELECTOR)
def type_selector(call: Call) -> Value:
    return Derived() if call.arg("pattern") else TypeSelector(numbers=_keeps_numbers(call))


def _type_name(value: Value | None) -> str | None:
    if isinstance(value, Unknown):
        return value.name if value.name in ("object", "bool") else None
    return value.path if isinstance(value, External) else text_of(value)


def _type_names(types: Value | None) -> list[str | None]:
    listed = types.items if isinstance(types, Items) else (types,) if types else ()
    return [_type_name(each) for each in listed]


def _keeps_numbers(call: Call) -> bool:
    wanted, unwanted = (
        [
            each is None or "number" in each or "float" in each
            for each in _type_names(call.arg(role))
        ]
        for role in ("include", "exclude")
    )
    return (not wanted or any(wanted)) and not any(unwanted)


def _keeps_integers(call: Call) -> bool:
    wanted, unwanted = (
        " ".join(map(str, _type_names(call.arg(role)))) for role in ("include", "exclude")
    )
    return (not wanted or names_integers(wanted)) and not names_integers(unwanted)


@data_effect(Does.REINDEX)
def reindex(call: Call, data: Data) -> Value:
    labels = call.arg("labels")
    columns = call.arg("columns")
    if columns is None and call.along_columns:
        columns, labels = labels, None
    if columns is not None:
        data = choose_columns(aligned(data), columns)
    if isinstance(labels, Table) and labels.data.positions:
        if data.grain:
            return Table(data._replace(rows=labels.data.rows) if labels.data.grain else data)
        data = choose_rows(call.state, data, labels, call.site, by_label=True)
    return filled_by_option(call, data)


@data_effect(Does.ALIGN)
def align(call: Call, data: Data) -> Value:
    other = call.data("other") or data
    own = data if call.constant("join") in (None, "left", "outer") else data.blurred()
    return Items([Table(own), Table(aligned(other).blurred())])
