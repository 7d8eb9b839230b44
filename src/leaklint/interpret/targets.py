"""Assigns a value to a name, an attribute, a subscript or a pattern of those."""

import libcst as cst

from leaklint.domain.values import Const, Items, Table, Value
from leaklint.effects.dispatch import attributes, subscripts
from leaklint.effects.python.iteration import listed, unpack
from leaklint.interpret.expressions import evaluate, subscript_key
from leaklint.interpret.frames import Frame


def assign(target: cst.BaseExpression, value: Value, frame: Frame) -> None:
    machine = frame.machine
    if isinstance(target, cst.Name):
        value = _detached(value)
        frame.note_name(target.value, value)
        frame.write(target.value, value)
    elif isinstance(target, cst.Attribute):
        owner = evaluate(target.value, frame)
        if not isinstance(owner, Table):
            value = _detached(value)
            frame.note_name(target.attr.value, value)
        attributes.set_attribute(machine, owner, target.attr.value, value, frame.site(target))
    elif isinstance(target, cst.Subscript):
        owner, key = evaluate(target.value, frame), subscript_key(target, frame)
        if isinstance(key, Const) and isinstance(key.value, str) and not isinstance(owner, Table):
            frame.note_name(key.value, value)
        subscripts.set_item(machine, owner, key, value, frame.site(target))
    elif isinstance(target, cst.Tuple | cst.List):
        _unpack(target, value, frame)


def _detached(value: Value) -> Value:
    """A column that is given a name of its own no longer writes through to its table."""
    return Table(value.data) if isinstance(value, Table) and value.view_of else value


def _unpack(target: cst.Tuple | cst.List, value: Value, frame: Frame) -> None:
    elements = target.elements
    star = next((at for at, e in enumerate(elements) if isinstance(e, cst.StarredElement)), None)
    items = listed(value)
    if star is not None and items is not None and len(items) >= len(elements) - 1:
        end = len(items) - (len(elements) - star - 1)
        values = [*items[:star], Items(items[star:end]), *items[end:]]
    else:
        names = [name_of(element.value) for element in elements]
        values = unpack(frame.machine, value, names, frame.site(target))
    for element, each in zip(elements, values, strict=True):
        assign(element.value, each, frame)


def name_of(node: cst.BaseExpression) -> str | None:
    """The last name of `a`, `a.b` or `a.b(...)`."""
    if isinstance(node, cst.Call):
        node = node.func
    if isinstance(node, cst.Attribute):
        node = node.attr
    return node.value if isinstance(node, cst.Name) else None
