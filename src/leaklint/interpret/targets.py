"""Assigns a value to a name, an attribute, a subscript or a pattern of those."""

from collections.abc import Sequence

import libcst as cst

from leaklint.domain.alternatives import OneOf, chosen, pruned
from leaklint.domain.sites import Site
from leaklint.domain.values import Const, Items, Table, Value
from leaklint.effects.python.iteration import listed, unpack
from leaklint.effects.scoring import named_as_score
from leaklint.interpret import lost_scores
from leaklint.interpret.expressions import evaluate, subscript_key
from leaklint.interpret.forks import for_each_case
from leaklint.interpret.frames import Frame
from leaklint.source.nodes import name_of


def assign(target: cst.BaseExpression, value: Value, frame: Frame) -> None:
    machine = frame.machine
    # `isinstance` is slow to say no for LibCST's classes.
    if type(target) is cst.Name:
        frame.write(
            target.value, frame.each_case(_named, frame, frame.site(target), target.value, value)
        )
    elif type(target) is cst.Attribute:
        owner = evaluate(target.value, frame)
        if not isinstance(chosen(owner), Table):
            value = frame.each_case(_named, frame, frame.site(target), target.attr.value, value)
        machine.set_attribute(owner, target.attr.value, value, frame.site(target))
    elif type(target) is cst.Subscript:
        owner, key = evaluate(target.value, frame), subscript_key(target, frame)
        if isinstance(key, Const) and isinstance(key.value, str):
            if not isinstance(chosen(owner), Table):
                frame.each_case(_named, frame, frame.site(target), key.value, value)
        machine.set_item(owner, key, value, frame.site(target))
    elif isinstance(target, cst.Tuple | cst.List):
        for element, each in zip(target.elements, _unpacked(target, value, frame), strict=True):
            assign(element.value, each, frame)


def _named(frame: Frame, site: Site, name: str, value: Value) -> Value:
    # A column that is given a name of its own no longer writes through to its table.
    value = Table(value.data) if isinstance(value, Table) and value.view_of else value
    if frame.machine.loops:
        value = lost_scores.by_name(frame, name, value, site)
    if frame.machine.facts.evaluations or frame.machine.facts.scores:
        value = named_as_score(frame.machine, name, value, site)
    frame.note_name(name, value, site)
    return value


def _unpacked(target: cst.Tuple | cst.List, value: Value, frame: Frame) -> Sequence[Value]:
    elements = target.elements
    star = next((at for at, e in enumerate(elements) if type(e) is cst.StarredElement), None)
    if star is None:
        value = _of_length(len(elements), value) or value
        if _length(value) == len(elements) and isinstance(value, Items):
            stored: tuple[Value, ...] = value.stored("items")
            return stored

    def pieces(value: Value) -> tuple[Value, ...]:
        items = listed(value)
        if star is not None and items is not None and len(items) >= len(elements) - 1:
            end = len(items) - (len(elements) - star - 1)
            return (*items[:star], Items(items[star:end]), *items[end:])
        names = [name_of(element.value) or None for element in elements]
        return tuple(unpack(value, names))

    values: tuple[Value, ...] = for_each_case(frame.machine, pieces, value)
    return values


def _length(value: Value) -> int | None:
    is_closed = type(value) is Items and value.stored("open") is False
    stored = value.stored("items") if is_closed and isinstance(value, Items) else None
    return len(stored) if type(stored) is tuple else None


def _of_length(length: int, value: Value) -> Value | None:
    """The alternatives that can be unpacked. With any other, the program would have stopped."""
    if type(value := pruned(value)) is not OneOf:
        return value if _length(value) in (length, None) else None
    yes, no = _of_length(length, value.yes), _of_length(length, value.no)
    if yes is value.yes and no is value.no:
        return value
    return OneOf(value.decisions, value.condition, yes, no) if yes and no else yes or no
