"""Lists of column names that are only partly known: what they surely hold, and surely lack."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from leaklint.domain.column_names import history_in, may_name, setting_name, spelt
from leaklint.domain.data import Data
from leaklint.domain.values import Const, Items, Labels, OfType, Table, Unknown, Value, derived
from leaklint.effects.values.properties import by_default, settled, taints_of, text_of

# Words, anchors, alternatives and a few wildcards: it is valid, and quick on any name.
_PLAIN_PATTERN = re.compile(r"(?:[\w ^$|-]|\\[d\W]\+?|\.[*+]?){1,80}")
_INTEGERS = re.compile(r"number|numeric|\bint(64|eger)?\b")


def as_labels(value: Value, data: Data) -> Labels:
    """Any name, or list of names, as some of the columns of `data`."""
    value, ahead = by_default(settled(value)), data.looking_ahead
    if isinstance(value, Labels):
        return value
    if isinstance(value, Table) and not (value.data.series or value.data.array):
        return Labels(value.data)
    if isinstance(value, Const):
        return _exactly(data, frozenset([value.value]))
    if isinstance(value, Items):
        flat = (derived(taints_of(e)) if isinstance(e, Items) else e for e in value.items)
        members = [as_labels(each, data) for each in flat]
        if value.is_open and not value.has_no_others and all(m.has_no_others for m in members):
            members.append(Labels(data, complete=False))
        return union(members, data)
    if setting_name(value) and not (isinstance(value, Unknown) and value.inputs):
        # A setting out of sight names labels, keys and dates. Nobody makes a lag to leave it out.
        return Labels(data, history_in(data), False, taints_of(value))
    text = text_of(value)
    others = frozenset(name for name in ahead if text and not may_name(text, name))
    return Labels(data, others, False, taints_of(value))


def spliced(value: Value) -> Value:
    """A list that was extended by a table's columns, as those columns and more."""
    if type(value) is Items and value.is_open:
        for each in value.items:
            if isinstance(each, Labels) and not each.single:
                return as_labels(value, each.data)
    return value


def _exactly(data: Data, names: frozenset[Hashable]) -> Labels:
    others = data.drop(names).looking_ahead if data.looking_ahead else frozenset()
    return Labels(data, others, False, sure=names, has_no_others=True)


def union(members: Sequence[Labels], data: Data) -> Labels:
    taints = taints_of(*members)
    lists = [each for each in members if not each.has_no_others]
    held = frozenset().union(*(each.held for each in members))
    if not lists:
        return replace(_exactly(data, held), taints=taints)
    every = _of_both_types(lists) or (lists[0] if len(lists) == 1 else None)
    if every and every.complete and not every.of_type and all(map(every.data.may_have, held)):
        named = frozenset().union(*(each.sure for each in members if each.has_no_others))
        return Labels(every.data, every.without - named, True, taints)
    lacking = frozenset.intersection(*(each.lacking for each in members)) - held
    # The names need not all be those of one table.
    wider = data.blurred(data.looking_ahead)._replace(dropped=frozenset())
    return Labels(wider, lacking, False, taints, sure=held)


def _of_both_types(lists: Sequence[Labels]) -> Labels | None:
    """A table's numbers and its other columns leave none of them out."""
    types = [each.of_type for each in lists if each.complete and each.of_type]
    if {each.numbers for each in types} != {True, False}:
        return None
    if len({each.whole.whole.inputs for each in types}) > 1:
        return None
    gone = (each.without | (each.data.dropped - each.data.columns.keys()) for each in lists)
    return Labels(types[0].whole, frozenset().union(*gone))


def excluding(labels: Labels, other: Labels) -> Labels:
    taints = labels.taints | other.taints
    if other.complete and other.of_type and not other.without:
        return replace(of_type(labels, numbers=not other.of_type.numbers), taints=taints)
    if other.has_no_others:
        return replace(labels.less(other.sure), taints=taints)
    sure = labels.held & other.lacking
    return Labels(labels.data, labels.without | other.held, False, taints, sure=sure)


def among(labels: Labels, other: Labels) -> Labels:
    taints = labels.taints | other.taints
    ours, theirs = labels.data, other.data
    if other.complete and ours.rest and theirs.rest and ours.rest.inputs == theirs.rest.inputs:
        if ours.columns.keys() <= theirs.columns.keys() | theirs.dropped:
            absent = other.without | (theirs.dropped - theirs.columns.keys())
            return replace(labels.less(absent), taints=taints)
    if other.has_no_others and labels.complete and not labels.of_type:
        return replace(_exactly(labels.data, other.sure - labels.without), taints=taints)
    without = labels.without | other.lacking
    return Labels(labels.data, without, False, taints, sure=labels.held & other.held)


def names_integers(types: str) -> bool:
    return bool(_INTEGERS.search(types))


def of_type(labels: Labels, *, numbers: bool, every: bool = False) -> Labels:
    """The columns that hold numbers, or the others. One that looks ahead is taken to hold them."""
    if not labels.complete or labels.of_type:
        return passing(labels, lambda _: numbers)
    kept = OfType(labels.data, numbers=numbers, every=every)
    return Labels(kept.data, labels.without, True, labels.taints, of_type=kept)


def passing(labels: Labels, test: Callable[[Hashable], bool | None]) -> Labels:
    """The columns that pass a test, whose outcome matters only for those that look ahead."""
    outcomes = {name: test(name) for name in labels.data.looking_ahead}
    without = labels.lacking.union(name for name in outcomes if outcomes[name] is False)
    sure = frozenset(name for name in labels.held if outcomes.get(name))
    return Labels(labels.data, without, False, labels.taints, sure=sure)


def matching(labels: Labels, pattern: str) -> Labels:
    """The columns in whose names a regular expression is found."""
    if not _PLAIN_PATTERN.fullmatch(pattern) or pattern.count("*") + pattern.count("+") > 3:
        return passing(labels, lambda _: None)
    return passing(labels, lambda name: bool(re.search(pattern, t)) if (t := spelt(name)) else None)
