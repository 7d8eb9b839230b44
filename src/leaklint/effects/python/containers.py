"""The items and methods of lists, dicts, column labels and strings."""

import re
from collections.abc import Hashable
from dataclasses import replace

from leaklint.domain.data import Column, Reach, Variants
from leaklint.domain.facts import loops_in
from leaklint.domain.heap import UNSET
from leaklint.domain.scores import scores_in
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    ANY_KEY,
    NONE,
    Const,
    Derived,
    Entries,
    Items,
    Labels,
    Option,
    Slice,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects import rankings, scoring
from leaklint.effects.calls.call import NO_API, Call
from leaklint.effects.joining import join, one_of
from leaklint.effects.python.iteration import collect, keys_in
from leaklint.effects.state import State
from leaklint.effects.tables.column_keys import built_name, looking_ahead, smoothing_all
from leaklint.effects.tables.row_ranges import Blocks
from leaklint.effects.values.labels import among, as_labels, excluding, matching, union
from leaklint.effects.values.properties import (
    column_of,
    is_moment,
    key_of,
    settled,
    taints_of,
    text_of,
)
from leaklint.library import lookup
from leaklint.library.api import Does

_MAX_NESTING = 4
_ADDING = ("add", "append", "extend", "insert", "update")
_RESPELLING = ("capitalize", "lower", "map", "replace", "title", "upper")
_PATTERNS = {"contains": "{}", "startswith": "^{}", "endswith": "{}$"}


def any_of(state: State, values: list[Value], asked: Hashable) -> Value:
    """One of `values`, we do not know which."""
    varied = [value for value in values if not isinstance(value, Const)]
    if not varied or all(isinstance(value, Derived) for value in varied):
        return derived(taints_of(*varied))
    if all(isinstance(value, Table) and value.data.element for value in varied):
        result: Value = varied[0]
        for other in varied[1:]:
            result = join(state, result, other)
        return result
    if _play_one_role(state, varied):
        return one_of(state, varied, asked)
    if len(varied) > 1 and any(isinstance(value, Table) for value in varied):
        # Tables that a loop collected are parts of one whole as often as they are alternatives.
        return Derived()
    return one_of(state, varied, asked)


def _play_one_role(state: State, values: list[Value]) -> bool:
    """Whether they are separate tables for one side, such as each client's training set."""
    rows = [each.data.rows for each in values if isinstance(each, Table)]
    roles = {state.facts.role(segment) for each in rows for segment in each}
    origins = {each[0].origin for each in rows if each}
    return len(origins) == len(values) and len(roles) == 1 and None not in roles


def item_of(state: State, items: Items, key: Value) -> Value:
    if isinstance(key, Slice):
        start, stop, step = (key_of(bound) for bound in (key.start, key.stop, key.step))
        if isinstance(start, int | None) and isinstance(stop, int | None) and not items.is_open:
            return Items(
                items.items[start : stop : step if isinstance(step, int) and step else None]
            )
        return Items(items.items, is_open=True)
    at = key_of(key)
    if isinstance(at, int) and not items.is_open and -len(items.items) <= at < len(items.items):
        return items.items[at]
    if at == -1 and items.items and isinstance(items.items[-1], Items):
        return items.items[-1]
    found = any_of(state, list(items.items), (items, at))
    return derived(taints_of(found, key)) if isinstance(found, Derived) else found


def _entry_key(key: Value) -> Hashable:
    if isinstance(key, Derived) and is_moment(key) and key.number and not loops_in(key.number):
        return key.number
    return key_of(key) if isinstance(key, Const) else ANY_KEY


def entry_of(state: State, entries: Entries, key: Value, site: Site) -> Value:
    stored: Value | None = entries.fields.get(built_name(key) or _entry_key(key))
    if stored := stored or entries.fields.get(ANY_KEY):
        return stored
    if isinstance(key, Const) or not entries.fields:
        made = Unknown(site, text_of(key))
        if isinstance(key, Const):
            entries.fields[key.value] = made
        return made
    if isinstance(key, Option) and (usual := entries.fields.get(key.values[0])):
        if isinstance(usual, Const) and isinstance(usual.value, str):
            return key.changed([usual.value], entries)
    found = any_of(state, list(entries.fields.values()), (entries, key_of(key)))
    if isinstance(found, Derived) and isinstance(key, Table):
        return Table(key.data.tainted(found.column.taints))
    return found


def set_entry(state: State, entries: Entries, key: Value, value: Value) -> None:
    if _entry_key(key) is not ANY_KEY:
        state.heap.write(entries, _entry_key(key), value)
        return
    earlier = entries.fields.get(ANY_KEY)
    if (built := built_name(key)) and isinstance(value, Table) and value.data.looking_ahead:
        # A column that looks ahead keeps a key of its own, so that no other stands for it.
        state.heap.write(entries, built, value)
        ahead = looking_ahead(value.data.taints)
        shared = smoothing_all([column_of(each) for each in entries.fields.values()])
        value = Table(value.data.cleared(each for each in ahead if each not in shared))
    if isinstance(value, Const | Derived) or (earlier and isinstance(earlier, Derived)):
        # A dict of each group's statistic is a summary of the columns that it was taken from.
        grouped = frozenset(e for e in column_of(value).inputs if e.offset is Reach.GROUP)
        value = Derived(Column(taints_of(earlier, value, key), grouped))
    state.heap.write(entries, ANY_KEY, value)


def list_method(call: Call, items: Items) -> Value:
    state, argument = call.state, call.args[-1] if call.args else NONE
    if call.name in ("append", "add", "insert"):
        if state.facts.scores:
            scoring.note_row(argument)
        collect(state, items, argument, call.site)
    elif call.name in ("extend", "update"):
        extend(state, items, argument, call.site)
    elif call.name in ("remove", "discard"):
        kept = tuple(item for item in items.items if key_of(item) != key_of(argument))
        state.heap.write(items, "items", kept)
        state.heap.write(items, "open", items.is_open or not isinstance(argument, Const))
    elif call.name in ("copy", "tolist"):
        return items.copy()
    elif call.name == "reverse" and items.ranking:
        items.ranking = rankings.turned_over(items.ranking)
    elif call.name == "sort" and scores_in(candidates := rankings.candidates_in(items)):
        as_sorted = replace(call, args=[items]).read_as(Does.SORTED)
        items.ranking = rankings.ranking(as_sorted, candidates)
    elif call.name == "pop" and isinstance(items, Blocks):
        held_out = items.fold(key_of(argument))
        state.heap.write(items, "items", (items.fold(("but", key_of(argument))),))
        return held_out
    elif call.name == "pop":
        if items.ranking and key_of(argument) in (None, 0, -1):
            rankings.note_end_taken(state, call.site, items, first=key_of(argument) == 0)
        found = item_of(state, items, argument if call.args else Const(-1))
        state.heap.write(items, "items", tuple(item for item in items.items if item is not found))
        return found
    else:
        return derived(taints_of(items, *call.args))
    return NONE


def extend(state: State, items: Items, more: Value, site: Site) -> None:
    more = settled(more)
    if isinstance(more, Table):
        row = more.data._replace(element=True)
        copies = 2 if more.data.element and Variants() in row.taints else 1
        more = Items([Table(row) for _ in range(copies)], is_open=True)
    if isinstance(more, Labels) and more.data.looking_ahead and not more.single:
        more = Items([more.less()], is_open=True)
    if not isinstance(more, Items):
        more = Items([derived(taints_of(more))], is_open=True)
    for item in more.items:
        collect(state, items, item, site, is_spliced=True)
    if more.is_open:
        state.heap.write(items, "open", True)


def dict_method(call: Call, entries: Entries) -> Value:
    state, fields, key = call.state, entries.fields, call.args[0] if call.args else NONE
    keys = keys_in(entries)
    is_open = ANY_KEY in fields or entries.is_open
    if call.name == "keys":
        return Items(keys, is_open=is_open)
    if call.name == "values":
        return Items(fields.values(), is_open=is_open)
    if call.name == "items":
        return Items(map(Items, zip(keys, fields.values(), strict=True)), is_open=is_open)
    if call.name in ("copy", "to_dict", "toDict"):
        return entries.copy()
    if call.name == "update":
        if isinstance(key, Unknown) or (isinstance(key, Entries) and key.is_open):
            unsettle(state, entries, call.site)
        for name, value in {
            **(key.fields if isinstance(key, Entries) else {}),
            **call.kwargs,
        }.items():
            # As in a literal, a setting under a key that we do not know does not replace rows.
            holds_rows = name is ANY_KEY and isinstance(fields.get(ANY_KEY), Table)
            if isinstance(value, Table) or not holds_rows:
                state.heap.write(entries, name, value)
        return NONE
    missing = isinstance(key, Const) and key.value not in fields and not is_open
    if call.name == "setdefault" and len(call.args) == 2 and (missing or not fields):
        set_entry(state, entries, key, call.args[1])
    elif missing and call.name in ("get", "pop"):
        return call.args[1] if len(call.args) > 1 else NONE
    found = entry_of(state, entries, key, call.site)
    if call.name == "pop" and isinstance(key, Const):
        state.heap.write(entries, key.value, UNSET)
    return found


def labels_method(call: Call, labels: Labels) -> Value:
    given = next(iter(call.values), NONE)
    does = (lookup.method(call.name) or NO_API).does
    if does in (Does.SAME, Does.ARRAY, Does.UNIQUE, Does.SORT):
        return labels.less()
    if labels.single:
        return Derived()
    other = as_labels(call.args[-1] if call.name == "insert" and call.args else given, labels.data)
    if call.name in ("remove", "discard"):
        return _change(labels, excluding(labels, other))
    if call.name in _ADDING:
        # The change cannot be taken back, as after a branch, so the new names are only possible.
        again = labels.without - other.lacking if not other.has_no_others else other.sure
        if labels.complete and not labels.without & again:
            return labels
        return _change(labels, Labels(labels.data, labels.lacking - again, False, sure=labels.held))
    if does in (Does.DROP, Does.OTHER_POSITIONS):
        return excluding(labels, other)
    if does is Does.IS_IN or call.name == "intersection":
        return among(labels, other)
    if call.name == "union":
        return union([labels, other], labels.data)
    if does is Does.DUPLICATED:
        return as_labels(Items(), labels.data)
    if call.name in _PATTERNS and isinstance(word := key_of(given), str) and len(call.values) == 1:
        pattern = word if call.name == "contains" else re.escape(word)
        return matching(labels, _PATTERNS[call.name].format(pattern))
    if call.name in ("pop", "clear"):
        _change(labels, Labels(labels.data, labels.without, False))
    # After `str.lower()`, a test of the names tells nothing of the columns that we know.
    data = labels.data.blurred() if call.name in _RESPELLING else labels.data
    return Labels(data, labels.without, False, labels.taints | taints_of(*call.values))


def _change(labels: Labels, to: Labels) -> Value:
    labels.without, labels.complete, labels.sure = to.without, to.complete, to.sure
    labels.of_type, labels.has_no_others = to.of_type, to.has_no_others
    return labels


def unsettle(state: State, entries: Entries, site: Site, depth: int = 0) -> None:
    """Settings that are out of sight were merged in, so its constants and switches are defaults."""
    entries.is_open = True
    for key, value in list(entries.fields.items()):
        name = key if isinstance(key, str) else None
        if isinstance(value, Entries) and depth < _MAX_NESTING:
            unsettle(state, value, site, depth + 1)
        elif isinstance(value, Const) and (not depth or isinstance(value.value, bool)):
            is_plain = isinstance(value.value, str | bool) and not is_moment(value)
            made = Option([value.value], name) if is_plain else Unknown(site, name)
            state.heap.write(entries, key, made)
