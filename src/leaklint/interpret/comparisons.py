"""Evaluates comparisons, and tests of membership and identity."""

from collections.abc import Hashable

import libcst as cst

from leaklint.domain import names
from leaklint.domain.alternatives import chosen
from leaklint.domain.data import Column, Nature
from leaklint.domain.facts import Step
from leaklint.domain.linear import Linear
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    ANY_KEY,
    Const,
    Derived,
    Entries,
    External,
    Items,
    Labels,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects import scoring
from leaklint.effects.python.iteration import listed
from leaklint.effects.tables import operators
from leaklint.effects.values.properties import is_moment, key_of, names_of, taints_of, text_of
from leaklint.interpret.expressions import SYMBOLS, evaluate, evaluator, negation
from leaklint.interpret.frames import Frame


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
    elif _is_remembered(container):
        return Const(True)
    taints = taints_of(item, container) | scoring.found_among(item, container)
    return Derived(Column(taints), Linear.of(("in", key_of(item), container)))


def _is_remembered(fits: Value) -> bool:
    """`if column not in fits`: the one pass that filled the dict stood for every column."""
    kept = fits.fields.get(ANY_KEY) if isinstance(fits, Entries) else None
    return any(isinstance(taint, Step) for taint in taints_of(kept))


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
