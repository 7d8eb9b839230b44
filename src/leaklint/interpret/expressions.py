"""Evaluates expressions. Dispatch is on the node's type: no visitor runs on the hot path."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import libcst as cst

from leaklint.domain import names
from leaklint.domain.alternatives import chosen
from leaklint.domain.data import BuiltName, Column, Nature
from leaklint.domain.facts import Step
from leaklint.domain.linear import Linear
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    ANY_KEY,
    NONE,
    Const,
    Derived,
    Entries,
    External,
    Items,
    Labels,
    Slice,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects import scoring
from leaklint.effects.python import containers
from leaklint.effects.python.iteration import collect, listed
from leaklint.effects.sql.queries import is_query, names_after_from
from leaklint.effects.tables import operators
from leaklint.effects.tables.table_subscripts import Key
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import (
    is_moment,
    key_of,
    names_of,
    settled,
    taints_of,
    text_of,
)
from leaklint.interpret.forks import for_each_case, for_each_member, holding, write
from leaklint.interpret.frames import Frame
from leaklint.interpret.objects import Function, Object, Super
from leaklint.library import lookup
from leaklint.library.protocol import TAKE_EXPRESSIONS

Evaluator = Callable[[Any, Frame], Value]
EVALUATORS: dict[type, Evaluator] = {}

SYMBOLS: dict[type, str] = {
    **dict.fromkeys((cst.Add, cst.AddAssign), "+"),
    **dict.fromkeys((cst.Subtract, cst.SubtractAssign, cst.Minus), "-"),
    **dict.fromkeys((cst.Multiply, cst.MultiplyAssign), "*"),
    **dict.fromkeys((cst.Divide, cst.DivideAssign), "/"),
    **dict.fromkeys((cst.FloorDivide, cst.FloorDivideAssign), "//"),
    **dict.fromkeys((cst.Modulo, cst.ModuloAssign), "%"),
    **dict.fromkeys((cst.BitAnd, cst.BitAndAssign), "&"),
    **dict.fromkeys((cst.BitOr, cst.BitOrAssign), "|"),
    cst.MatrixMultiply: "@",
    cst.BitInvert: "~",
    cst.Equal: "==",
    cst.NotEqual: "!=",
    cst.LessThan: "<",
    cst.LessThanEqual: "<=",
    cst.GreaterThan: ">",
    cst.GreaterThanEqual: ">=",
}
_KEYWORDS = {"None": NONE, "True": Const(True), "False": Const(False)}
_DEFINES_REGISTER = re.compile(r"\bdef \w*regist")
_QUERY_VARIABLE = re.compile(r"@([\w.]+)")


def evaluator(*types: type) -> Callable[[Evaluator], Evaluator]:
    def register(handler: Evaluator) -> Evaluator:
        EVALUATORS.update(dict.fromkeys(types, handler))
        return handler

    return register


def evaluate(node: cst.BaseExpression, frame: Frame) -> Value:
    value = EVALUATORS.get(type(node), _opaque)(node, frame)
    if observer := frame.machine.observer:
        observer.evaluated(node, frame, value)
    return value


def optional(node: cst.BaseExpression | None, frame: Frame) -> Value:
    return NONE if node is None else evaluate(node, frame)


def _opaque(node: cst.BaseExpression, frame: Frame) -> Value:
    return Derived()


@evaluator(cst.Name)
def _name(node: cst.Name, frame: Frame) -> Value:
    return _KEYWORDS.get(node.value) or frame.read(node)


@evaluator(cst.Integer, cst.Float)
def _number(node: cst.Integer | cst.Float, frame: Frame) -> Value:
    try:
        return Const(int(node.value, 0) if type(node) is cst.Integer else float(node.value))
    except ValueError:
        return Derived()


@evaluator(cst.Ellipsis)
def _ellipsis(node: cst.Ellipsis, frame: Frame) -> Value:
    return Const(...)


@evaluator(cst.SimpleString)
def _string(node: cst.SimpleString, frame: Frame) -> Value:
    text = node.value
    plain = text[0] in "'\"" and text[1] != text[0]
    return Const(text[1:-1] if plain else node.raw_value)


@evaluator(cst.ConcatenatedString)
def _adjacent_strings(node: cst.ConcatenatedString, frame: Frame) -> Value:
    parts = [evaluate(node.left, frame), evaluate(node.right, frame)]
    return frame.each_case(_text, parts)


@evaluator(cst.FormattedString)
def _formatted_string(node: cst.FormattedString, frame: Frame) -> Value:
    parts = [
        Const(part.value)
        if isinstance(part, cst.FormattedStringText)
        else evaluate(part.expression, frame)  # type: ignore[attr-defined]
        for part in node.parts
    ]
    return frame.each_case(_text, parts)


def _text(parts: Sequence[Value]) -> Value:
    return operators.text([text_of(part) or "*" for part in parts], parts)


@evaluator(cst.Attribute)
def _attribute(node: cst.Attribute, frame: Frame) -> Value:
    owner = evaluate(node.value, frame)
    return settled(frame.machine.attribute(owner, node.attr.value, frame.site(node)))


def subscript_key(node: cst.Subscript, frame: Frame) -> Value:
    parts: list[Value] = []
    for element in node.slice:
        part = element.slice
        if isinstance(part, cst.Slice):
            bounds = (optional(bound, frame) for bound in (part.lower, part.upper, part.step))
            parts.append(frame.each_case(Slice, *bounds))
        elif isinstance(part, cst.Index):
            parts.append(evaluate(part.value, frame))
    return parts[0] if len(parts) == 1 else holding(Key(parts), parts)


@evaluator(cst.Subscript)
def _subscript(node: cst.Subscript, frame: Frame) -> Value:
    owner = evaluate(node.value, frame)
    return settled(frame.machine.item(owner, subscript_key(node, frame), frame.site(node)))


@evaluator(cst.List, cst.Tuple, cst.Set)
def _sequence(node: cst.List | cst.Tuple | cst.Set, frame: Frame) -> Value:
    items: list[Value] = []
    is_open = False
    for element in node.elements:
        value = _handed_on(evaluate(element.value, frame), frame)
        if type(element) is cst.StarredElement:
            known = listed(value := chosen(value))
            is_open |= known is None
            items += known if known is not None else [value]
        else:
            items.append(value)
    return holding(Items(items, is_open=is_open), items)


class Registry(Entries):
    """A dict that decorators may fill. Definitions run lazily, so they run when it is read."""

    is_open = True


@evaluator(cst.Dict)
def _dict(node: cst.Dict, frame: Frame) -> Value:
    if not node.elements:
        statement = frame.statement
        around = [statement.text] if frame.scope.parent else statement.document.lines(None)
        if any("regist" in text and _DEFINES_REGISTER.search(text) for text in around):
            return Registry({})
    entries = Entries({})
    for element in node.elements:
        value = _handed_on(evaluate(element.value, frame), frame)
        if isinstance(element, cst.DictElement):
            key = evaluate(element.key, frame)
            if isinstance(key, Const) or not isinstance(entries.fields.get(ANY_KEY), Table):
                frame.machine.set_item(entries, key, value, frame.site(node))
        elif isinstance(value := chosen(value), Entries):
            for name in value.fields:
                write(frame.machine, entries, name, value.stored(name))
        else:
            entries.fields[ANY_KEY] = derived(taints_of(value))
    return entries


@evaluator(cst.BinaryOperation)
def _binary(node: cst.BinaryOperation, frame: Frame) -> Value:
    left, right = evaluate(node.left, frame), evaluate(node.right, frame)
    symbol = SYMBOLS.get(type(node.operator), "**")
    return frame.each_case(operators.binary, frame.machine, symbol, left, right, frame.site(node))


@evaluator(cst.UnaryOperation)
def _unary(node: cst.UnaryOperation, frame: Frame) -> Value:
    value = evaluate(node.expression, frame)
    if not isinstance(node.operator, cst.Not):
        symbol = SYMBOLS.get(type(node.operator), "+")
        return frame.each_case(operators.unary, frame.machine, symbol, value, frame.site(node))
    return frame.each_case(negation, value)


def negation(value: Value) -> Value:
    known = truth(value)
    if known is not None:
        return Const(not known)
    return Derived(Column(taints_of(value)), Linear.of(("not", key_of(value))))


def truth(value: Value) -> bool | None:
    if isinstance(value, Const):
        return bool(value.value)
    if isinstance(value, Items | Entries):
        items = listed(value)
        return None if items is None else bool(items)
    if isinstance(value, Unknown):
        return value.is_object or None
    return isinstance(value, Function | Object | Estimator) or is_moment(value) or None


@evaluator(cst.Comparison)
def _comparison(node: cst.Comparison, frame: Frame) -> Value:
    left = evaluate(node.left, frame)
    results = []
    for each in node.comparisons:
        right, kind = evaluate(each.comparator, frame), type(each.operator)
        results.append(frame.each_case(_compared, frame, kind, left, right, frame.site(node)))
        left = right
    return results[0] if len(results) == 1 else derived(taints_of(*map(chosen, results)))


def _compared(frame: Frame, kind: type, left: Value, right: Value, site: Site) -> Value:
    if kind in SYMBOLS:
        result = operators.binary(frame.machine, SYMBOLS[kind], left, right, site)
        sides = (site.node.left, site.node.comparisons[0].comparator)
        # A score that is held against a number in the code is ranked against nothing.
        is_gate = frame.machine.facts.scores and any(map(_is_fixed_number, sides, (left, right)))
        return scoring.uncompared(result) if is_gate and not any(map(_is_gain, sides)) else result
    result = (_contains if kind in (cst.In, cst.NotIn) else _is_same)(left, right)
    return negation(result) if kind in (cst.NotIn, cst.IsNot) else result


def _is_fixed_number(node: cst.BaseExpression, value: Value) -> bool:
    """A literal, or a constant that is named in capitals."""
    unsigned = node.expression if isinstance(node, cst.UnaryOperation) else node
    if isinstance(unsigned, cst.Name):
        return unsigned.value.isupper() and isinstance(value, Const)
    return isinstance(unsigned, cst.Integer | cst.Float)


def _is_gain(node: cst.BaseExpression) -> bool:
    """`score - best`, or that as a share. The number that it must exceed is a margin."""
    if not isinstance(node, cst.BinaryOperation):
        return False
    if isinstance(node.operator, cst.Divide):
        return _is_gain(node.left)
    has_literal = any(isinstance(each, cst.BaseNumber) for each in (node.left, node.right))
    return isinstance(node.operator, cst.Subtract) and not has_literal


def _contains(item: Value, container: Value) -> Value:
    if isinstance(item, Const) and isinstance(item.value, str):
        whole = text_of(container)
        if whole is not None and (isinstance(container, Const) or item.value in whole):
            return Const(item.value in whole)
    if isinstance(item, Const) and _has_dates(container, item.value):
        return Const(True)
    if isinstance(item, Const):
        members = listed(container) if isinstance(container, Items | Entries) else None
        known = None if members is None else names_of(Items(members))
        if known is not None:
            return Const(item.value in known)
    taints = taints_of(item, container) | scoring.found_among(item, container)
    return Derived(Column(taints), Linear.of(("in", key_of(item), container)))


def _has_dates(labels: Value, name: Hashable) -> bool:
    """A column that the code has parsed as dates, or ordered the rows by, is there."""
    if not isinstance(labels, Labels) or not labels.complete or labels.single:
        return False
    data = labels.data
    if name in labels.without or name in data.dropped:
        return False
    if name in data.columns:
        return data.columns[name].nature is Nature.TIME
    used = any(name in segment.origin.mentioned for segment in data.rows)
    return used and names.is_time(name) and bool(data.rest and data.timeline.evidence)


def _is_same(left: Value, right: Value) -> Value:
    if isinstance(left, Const) and isinstance(right, Const):
        return Const(left.value is right.value)
    if isinstance(left, Table) and isinstance(right, Table):
        return Const(left is right)
    if isinstance(right, Const) and not isinstance(left, Derived | Unknown | External):
        return Const(False)
    if isinstance(right, Const) and isinstance(left, Unknown) and left.is_object:
        return Const(False)
    if isinstance(right, Const) and isinstance(left, Derived):
        if is_moment(left) or any(isinstance(taint, Step) for taint in left.column.taints):
            return Const(False)
    return Derived(number=Linear.of(("==", key_of(left), key_of(right))))


@evaluator(cst.Lambda)
def _lambda(node: cst.Lambda, frame: Frame) -> Value:
    return Function(node, "lambda", frame.statement, frame.scope)


@evaluator(cst.Await)
def _await(node: cst.Await, frame: Frame) -> Value:
    return evaluate(node.expression, frame)


@evaluator(cst.NamedExpr)
def _walrus(node: cst.NamedExpr, frame: Frame) -> Value:
    value = evaluate(node.value, frame)
    if isinstance(node.target, cst.Name):
        frame.write(node.target.value, value)
    return value


@evaluator(cst.Yield)
def _yield(node: cst.Yield, frame: Frame) -> Value:
    if frame.yielded is not None:
        if isinstance(node.value, cst.From):
            add, value = containers.extend, evaluate(node.value.item, frame)
        else:
            add, value = collect, optional(node.value, frame)  # type: ignore[assignment]
        for_each_case(frame.machine, add, frame.machine, frame.yielded, value, frame.site(node))
    return NONE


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
    return settled(machine.call(callee, site, *arguments(node.args, frame)))


def _method_call(node: cst.Call, frame: Frame, name: str, owner: Value) -> Value:
    machine = frame.machine
    choices = len(machine.facts.choices)
    args, kwargs = _method_arguments(node.args, frame, owner, name)
    if isinstance(owner, External) and owner.path.partition(".")[0] in lookup.PLOTTING:
        # The extreme of some scores that sets the limits of an axis chooses nothing.
        del machine.facts.choices[choices:]
    return settled(machine.call_method(owner, name, frame.site(node), args, kwargs))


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


def _handed_on(value: Value, frame: Frame) -> Value:
    if type(value) is Function and not value.was_handed_on:
        value.was_handed_on = True
        frame.machine.handed_on.append(value)
    return value


def arguments(nodes: Sequence[cst.Arg], frame: Frame) -> tuple[list[Value], dict[str, Value]]:
    args: list[Value] = []
    kwargs: dict[str, Value] = {}
    for node in nodes:
        value = _handed_on(evaluate(node.value, frame), frame)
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
