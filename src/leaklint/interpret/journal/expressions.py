"""Gives each evaluated expression its object and contents, and applies what it changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import libcst as cst

from leaklint.domain.alternatives import OneOf
from leaklint.domain.values import Const, External, Indexer, Instance, Items, Table
from leaklint.effects.values.properties import settled
from leaklint.interpret.journal import results, subscripts
from leaklint.interpret.journal.calls import call, followed
from leaklint.interpret.journal.contents import Contents, Form, RowOrder, stacked, term
from leaklint.interpret.journal.entries import Event, Tracked
from leaklint.interpret.journal.memory import Memory
from leaklint.interpret.journal.results import constant
from leaklint.interpret.journal.tracking import Inside, literal, lost, made_by, plain, unseen
from leaklint.interpret.objects import Class, Module, Object
from leaklint.library import guarantees, lookup
from leaklint.source.nodes import shape

_OPERATORS = (cst.BinaryOperation, cst.UnaryOperation, cst.Comparison)


def describe(memory: Memory, event: Event, inside: Inside) -> Tracked:
    node, value = event.node, event.value
    if any(isinstance(each.value, OneOf) for each in (event, *event.operands)):
        return _one_of_its_operands(memory, event)
    if not isinstance(node, cst.Call) and inside.calls:
        return followed(memory, event, inside) or unseen(memory, event)
    if isinstance(node, cst.Call):
        return call(memory, event, inside)
    if isinstance(node, cst.Attribute):
        return _attribute(memory, event, node.attr.value)
    if isinstance(node, cst.Subscript):
        return _subscript(memory, event, node)
    if isinstance(node, cst.List | cst.Tuple | cst.Set | cst.Dict):
        return _container(memory, event)
    if isinstance(node, _OPERATORS):
        is_custom = any(isinstance(each.value, Object) for each in event.operands)
        return unseen(memory, event) if is_custom else _operator(memory, event)
    if isinstance(node, cst.FormattedString | cst.ConcatenatedString):
        parts = [each.contents.whole for each in event.operands]
        return made_by(memory, event, Contents(term(shape(node), parts)))
    if not event.operands:
        return made_by(memory, event, literal(value) or Contents())
    return _one_of_its_operands(memory, event)


def _one_of_its_operands(memory: Memory, event: Event) -> Tracked:
    """A comprehension, a conditional expression, or any use of alternatives."""
    clause = getattr(event.node, "for_in", None)
    for each in event.operands:
        is_iterated = clause is not None and each.node is clause.iter
        is_tested = clause is not None and any(each.node is test.test for test in clause.ifs)
        for held in memory.within(each.value) if is_iterated or is_tested else [each.held]:
            memory.escape(held)
    return lost(memory, event)


def _container(memory: Memory, event: Event) -> Tracked:
    node, parts = event.node, event.operands
    for each in parts:
        memory.keep(each.held)
        if not isinstance(each.value, Const) and memory.find(each.value) is not each.held:
            memory.escape_value(each.value, is_unseen=False)
            memory.escape(each.held)
    kinds = {type(each) for each in getattr(node, "elements", ())}
    keys = [constant(each) for each in parts[:: 2 if isinstance(node, cst.Dict) else 1]]
    is_named = kinds <= {cst.Element, cst.DictElement} and all(isinstance(k, str) for k in keys)
    if isinstance(node, cst.Dict) and is_named:
        entries = {key: each.contents.values for key, each in zip(keys, parts[1::2], strict=True)}
        return made_by(memory, event, Contents(term(), entries, layout=term(*keys)))
    whole = term(sorted(map(repr, kinds)), [each.contents.whole for each in parts])
    names = tuple(keys) if is_named and isinstance(node, cst.List) else None
    return made_by(memory, event, Contents(whole, names=names))


def _operator(memory: Memory, event: Event) -> Tracked:
    node = event.node
    signs: Sequence[Any] = node.comparisons if isinstance(node, cst.Comparison) else [node]
    symbol = "".join(type(each.operator).__name__ for each in signs)
    contents = results.of_operator(symbol, event.operands)
    sides = [each.held.made for each in event.operands]
    if symbol == "Add" and all(each and each.name in ("list", "tolist") for each in sides):
        event.members = event.operands
        contents = stacked([each.contents for each in event.operands])
    elif symbol == "Add" and all(isinstance(each.value, Items) for each in event.operands):
        first, second = (each.contents.names for each in event.operands)
        contents = replace(contents, names=first and second and first + second)
    return made_by(memory, event, contents)


def _attribute(memory: Memory, event: Event, name: str) -> Tracked:
    (owner,) = event.operands
    value, table = settled(owner.value), owner.contents
    if isinstance(value, Module):
        if (value.scope, name) in memory.loose or len(memory.bindings[value.scope, name]) > 1:
            return lost(memory, event)
        return plain(memory, event.value, event)
    if isinstance(value, External) and not lookup.is_known(value.path):
        return made_by(memory, event, Contents())
    if isinstance(value, External | Instance | Class):
        return _member(memory, event, owner)
    if not isinstance(value, Table):
        return made_by(memory, event, Contents(term(table.whole, name)), [owner.held])
    if isinstance(event.value, Indexer) or name in guarantees.READ_ONLY_ACCESSORS:
        made = made_by(memory, event, table, [owner.held])
    elif name == "values":
        as_array = table.each_column(lambda old: term(old, name))
        made = made_by(memory, event, replace(as_array, form=Form.ARRAY), [owner.held])
    elif table.form is Form.FRAME and event.data and event.data.name == name:
        made = _column(memory, event, owner, table.pick(name), name)
    else:
        contents = Contents(term(table.whole, sorted(table.files), name))
        is_label = name in ("columns", "dtypes", "index", "shape")
        if name in ("columns", "index"):
            contents = Contents(term(table.layout, sorted(table.files), name))
        elif name in ("shape", "size"):
            contents = Contents()
        elif event.data and event.data.rows == value.data.rows and name != "T":
            contents = replace(contents, rest=term(table.whole, name), order=table.order)
        made = made_by(memory, event, contents, [] if is_label else [owner.held])
    if event.value is value and owner.held.made is owner:
        # To the interpreter, `(a - b).dt.days` is the difference itself, which has no other holder.
        memory.hand_over(value, owner.held, made)
    return made


def _member(memory: Memory, event: Event, owner: Event) -> Tracked:
    """An attribute of an object, or an item of a container."""
    is_exact = all(each.contents.names for each in event.operands[1:])
    if owner.held.escaped is None and is_exact:
        if found := memory.find(event.value):
            return found
        is_current = isinstance(owner.value, Instance) or len(owner.held.history) == 1
        if is_current and (known := literal(event.value)):
            return made_by(memory, event, known)
    else:
        for each in memory.within(owner.value):
            memory.escape(each)
    contents = Contents(term(shape(event.node)[:3], [e.contents.whole for e in event.operands]))
    if owner.contents.files and event.data:
        contents = replace(contents, order=RowOrder())
    return made_by(memory, event, contents, [owner.held, *memory.within(owner.value)])


def _column(memory: Memory, event: Event, owner: Event, taken: Contents, name: object) -> Tracked:
    made = made_by(memory, event, taken, [owner.held])
    made.bases = [(base, name if part is None else part) for base, part in made.bases]
    event.picked = (name,)
    return made


def _subscript(memory: Memory, event: Event, node: cst.Subscript) -> Tracked:
    owner, *parts = event.operands
    value = settled(owner.value)
    if isinstance(value, External) and value.path == "numpy.r_" and all(e.data for e in parts):
        event.members = parts
        stack = stacked([each.contents for each in parts])
        return made_by(memory, event, replace(stack, form=Form.ARRAY))
    if isinstance(value, External):
        return made_by(memory, event, Contents())
    if not isinstance(value, Table | Indexer):
        return _member(memory, event, owner)
    key = subscripts.key_of(node, owner, parts)
    taken = subscripts.read(owner.contents, key)
    if key.is_one:
        return _column(memory, event, owner, taken, key.names[0])
    event.picked = key.names
    return made_by(memory, event, taken, [] if key.makes_copy else [owner.held])
