"""Evaluates expressions. Dispatch is on the node's type: no visitor runs on the hot path."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from leaklint.domain.alternatives import chosen
from leaklint.domain.data import Column
from leaklint.domain.linear import Linear
from leaklint.domain.values import (
    ANY_KEY,
    NONE,
    Const,
    Derived,
    Entries,
    Items,
    Slice,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects.calls.as_rows import as_table
from leaklint.effects.python import containers
from leaklint.effects.python.iteration import collect, listed
from leaklint.effects.tables import operators
from leaklint.effects.tables.table_subscripts import Key
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import is_moment, key_of, settled, taints_of, text_of
from leaklint.interpret import reflection
from leaklint.interpret.forks import for_each_case, holding, write
from leaklint.interpret.frames import Frame
from leaklint.interpret.objects import Function, Object
from leaklint.source.nodes import walk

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
    if type(owner) is Unknown and not owner.became and _masks_itself(node):
        owner = as_table(frame.machine, owner)
    key, site = subscript_key(node, frame), frame.site(node)
    found = reflection.looked_up(node.value, key, frame, site)
    return settled(found or frame.machine.item(owner, key, site))


def _masks_itself(node: cst.Subscript) -> bool:
    """In `rows[rows.day < cut]`, the attribute is a column."""
    key = getattr(node.slice[0].slice, "value", None)
    return isinstance(key, cst.Comparison | cst.BinaryOperation | cst.UnaryOperation) and any(
        type(each) is cst.Comparison
        and type(each.left) is cst.Attribute
        and each.left.value.deep_equals(node.value)
        for each in walk(key)
    )


@evaluator(cst.List, cst.Tuple, cst.Set)
def _sequence(node: cst.List | cst.Tuple | cst.Set, frame: Frame) -> Value:
    items: list[Value] = []
    is_open = False
    for element in node.elements:
        value = handed_on(evaluate(element.value, frame), frame)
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


def defines_a_register(code: Sequence[str]) -> bool:
    return any("regist" in text and _DEFINES_REGISTER.search(text) for text in code)


@evaluator(cst.Dict)
def _dict(node: cst.Dict, frame: Frame) -> Value:
    if not node.elements:
        statement = frame.statement
        around = [statement.text] if frame.scope.parent else statement.document.lines(None)
        if defines_a_register(around):
            return Registry({})
    entries = Entries({})
    for element in node.elements:
        value = handed_on(evaluate(element.value, frame), frame)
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


def handed_on(value: Value, frame: Frame) -> Value:
    if type(value) is Function and not value.was_handed_on:
        value.was_handed_on = True
        frame.machine.handed_on.append(value)
    return value
