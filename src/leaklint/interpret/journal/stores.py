"""Applies `x[key] = v`, `x.name = v`, `x += v` and `del` to the objects that they change."""

import libcst as cst

from leaklint.domain.values import Const, Indexer, Instance
from leaklint.interpret.journal import results, subscripts
from leaklint.interpret.journal.contents import Contents, Form, term, unique
from leaklint.interpret.journal.entries import Binding, Event, Run
from leaklint.interpret.journal.memory import Memory
from leaklint.interpret.journal.variables import pairs
from leaklint.interpret.objects import Module
from leaklint.source import nodes


def store(memory: Memory, run: Run, parts: list[Event]) -> None:
    """`parts` are the outermost expressions of the statement, in the order of its text."""
    node, given = run.node, dict(pairs(run))
    for target in nodes.targets(node):
        if isinstance(target, cst.Name) and isinstance(node, cst.Del):
            memory.bind(run.scope, target.value, Binding(None, None, run, run.guards))
        elif isinstance(target, cst.Name):
            if old := run.event(target):
                memory.change(old.held, _augmented(run) if old.data else Contents(), run)
        elif isinstance(target, cst.Attribute | cst.Subscript) and (
            owner := run.event(target.value)
        ):
            if owner.data:
                _store_in_table(memory, target, owner, given.get(target))
            else:
                _store_in_object(memory, target, owner, given.get(target), parts)


def _store_in_object(
    memory: Memory,
    target: cst.Attribute | cst.Subscript,
    owner: Event,
    value: Event | None,
    parts: list[Event],
) -> None:
    run, holder = owner.run, owner.value
    name = target.attr.value if isinstance(target, cst.Attribute) else None
    memory.change(owner.held, Contents(), run)
    if name and isinstance(holder, Module):
        memory.loosen(holder.scope, name)
    is_exact = run.guards <= owner.held.guards and owner.held.escaped is None
    if name and value and isinstance(holder, Instance) and is_exact:
        memory.keep(value.held)
        memory.remember(holder.stored(name), value.held)
        if not isinstance(value.value, Const) and memory.find(value.value) is not value.held:
            memory.escape(owner.held)
        return
    for held in (*memory.within(holder), *(each.held for each in parts if each is not owner)):
        memory.escape(held)
    if name:
        memory.escape(owner.held)


def _store_in_table(
    memory: Memory, target: cst.Attribute | cst.Subscript, owner: Event, value: Event | None
) -> None:
    run, table = owner.run, owner.held.now
    if isinstance(target, cst.Subscript):
        inside = {node for each in target.slice for node in nodes.walk(each)}
        events = [each for each in run.events if each.node in inside]
        keys = [each for each in events if not (each.consumer and each.consumer.node in inside)]
        key = subscripts.key_of(target, owner, keys)
    elif table.form is Form.FRAME and target.attr.value not in ("columns", "index"):
        key = subscripts.Key(columns=term(), names=(target.attr.value,), is_one=True)
    else:
        labels = term(table.whole, target.attr.value, value.contents.whole if value else unique())
        renamed = Contents(labels, layout=labels, order=table.order, form=table.form)
        memory.change(owner.held, renamed, run)
        return
    # `df.loc` stands for `df`.
    held = (
        owner.operands[0].held
        if isinstance(owner.value, Indexer) and owner.operands
        else owner.held
    )
    if isinstance(run.node, cst.Del):
        changed = table.drop(key.names) if key.names else Contents()
    else:
        new = value.contents if value else _augmented(run)
        columns = (each for each in run.events if each.picked and each.operands[0].held is held)
        is_read = bool(key.names) and any(set(key.names) <= set(each.picked) for each in columns)
        is_new = not (is_read or table.form is Form.ARRAY)
        changed = subscripts.write(table, key, new, is_new=is_new)
    memory.change(held, changed, run, key.names[0] if key.is_one else None)


def _augmented(run: Run) -> Contents:
    node = run.node
    if not isinstance(node, cst.AugAssign):
        return Contents()
    operands = [run.event(node.target), run.event(node.value)]
    symbol = type(node.operator).__name__.removesuffix("Assign")
    return results.of_operator(symbol, [each for each in operands if each])
