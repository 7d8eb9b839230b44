"""Evaluates a call and its arguments."""

import re
from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import libcst as cst

from leaklint.domain.alternatives import chosen
from leaklint.domain.data import BuiltName
from leaklint.domain.values import (
    ANY_KEY,
    NONE,
    Derived,
    Entries,
    External,
    Items,
    Table,
    Unknown,
    Value,
)
from leaklint.effects.python.iteration import listed
from leaklint.effects.sql.queries import is_query, names_after_from
from leaklint.effects.values.properties import settled, text_of
from leaklint.interpret import lost_scores, reflection
from leaklint.interpret.expressions import evaluate, evaluator, handed_on
from leaklint.interpret.forks import for_each_member
from leaklint.interpret.frames import Frame
from leaklint.interpret.objects import Object, Super
from leaklint.library import lookup
from leaklint.library.protocol import TAKE_EXPRESSIONS

_QUERY_VARIABLE = re.compile(r"@([\w.]+)")


@evaluator(cst.Call)
def _call(node: cst.Call, frame: Frame) -> Value:
    machine, function, site = frame.machine, node.func, frame.site(node)
    machine.spend()
    if type(function) is cst.Attribute:
        owner, name = evaluate(function.value, frame), function.attr.value
        if machine.decisions.has_alternatives and name in TAKE_EXPRESSIONS:
            # The arguments are expressions over the receiver's columns, so they vary with it.
            result: Value = for_each_member(
                machine, owner, partial(_method_call, node, frame, name)
            )
            return result
        return _method_call(node, frame, name, owner)
    if type(function) is cst.Name and function.value == "super" and frame.function:
        if isinstance(frame.receiver, Object) and frame.function.owner:
            return Super(frame.receiver, frame.function.owner)
    callee = evaluate(function, frame)
    args, kwargs = arguments(node.args, frame)
    found = reflection.called(callee, args, frame, site)
    made = lost_scores.watch(frame, node, callee, args, kwargs)
    result = settled(found or machine.call(callee, site, args, kwargs))
    return frame.each_case(made.recovered, result) if made else result


def _method_call(node: cst.Call, frame: Frame, name: str, owner: Value) -> Value:
    machine = frame.machine
    choices = len(machine.facts.choices)
    args, kwargs = _method_arguments(node.args, frame, owner, name)
    if isinstance(owner, External) and owner.path.partition(".")[0] in lookup.PLOTTING:
        # The extreme of some scores that sets the limits of an axis chooses nothing.
        del machine.facts.choices[choices:]
    made = lost_scores.watch(frame, node, owner, args, kwargs)
    result = settled(machine.call_method(owner, name, frame.site(node), args, kwargs))
    return frame.each_case(made.recovered, result) if made else result


def _method_arguments(
    nodes: Sequence[cst.Arg], frame: Frame, owner: Value, name: str
) -> tuple[list[Value], dict[str, Value]]:
    if name in TAKE_EXPRESSIONS and isinstance(owner, Table) and not owner.data.series:
        data = owner.data
        frame.machine.subjects.append(
            data._replace(grouping=data.grouping and data.grouping._replace(inside=True))
        )
        found = arguments(nodes, frame)
        frame.machine.subjects.pop()
        return found
    args, kwargs = arguments(nodes, frame)
    if args and is_query(args[0]):
        # DuckDB reads a table name as the variable of that name.
        for table in names_after_from(args[0]):
            if any(table in scope.fields for scope in (frame.scope, frame.scope.module.scope)):
                kwargs[f"@{table}"] = frame.read(cst.Name(table))
    elif name == "query" and args:
        for dotted in _QUERY_VARIABLE.findall(text_of(args[0]) or ""):
            first, *rest = dotted.split(".")
            value = frame.read(cst.Name(first)) if first.isidentifier() else NONE
            for part in rest:
                value = frame.machine.attribute(value, part, frame.site(nodes[0]))
            if isinstance(value, Unknown):
                value.site = frame.site(nodes[0])
            kwargs[f"@{dotted}"] = value
    return args, kwargs


def _keyword(key: Hashable) -> str:
    return key if isinstance(key, str) else key.text if isinstance(key, BuiltName) else "**"


def arguments(nodes: Sequence[cst.Arg], frame: Frame) -> tuple[list[Value], dict[str, Value]]:
    args: list[Value] = []
    kwargs: dict[str, Value] = {}
    for node in nodes:
        value = handed_on(evaluate(node.value, frame), frame)
        value = chosen(value) if node.star else value
        if node.keyword:
            kwargs[node.keyword.value] = value
        elif node.star == "**":
            fields: dict[Any, Value] = {ANY_KEY: value}
            if isinstance(value, Entries):
                fields = {key: value.stored(key) for key in value.fields}
                fields |= {ANY_KEY: Derived()} if value.is_open else {}
            kwargs |= {_keyword(key): each for key, each in fields.items()}
        elif node.star and isinstance(value, Items) and type(value.stored("items")) is tuple:
            args += value.stored("items")
        elif node.star:
            known = listed(value)
            args += (
                known if known is not None else value.items if isinstance(value, Items) else [value]
            )
        else:
            args.append(value)
    return args, kwargs
