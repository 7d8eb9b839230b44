"""Which of a table's columns a comprehension or a loop over their names keeps."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

import libcst as cst

from leaklint.domain.alternatives import chosen
from leaklint.domain.column_names import is_history, spelt
from leaklint.domain.values import Const, Items, Labels, Table, Value
from leaklint.effects.python.containers import extend
from leaklint.effects.python.iteration import listed
from leaklint.effects.values.labels import (
    among,
    as_labels,
    excluding,
    names_integers,
    of_type,
    passing,
    spliced,
)
from leaklint.interpret.branches import decided
from leaklint.interpret.expressions import evaluate
from leaklint.interpret.frames import Frame
from leaklint.interpret.targets import assign
from leaklint.source.nodes import statements_in

_NUMBERS = re.compile(
    r"""is_(numeric|float)_dtype|dtype\b.*(number|float|['"][biuc]*f[biuc]*['"])"""
)
_OTHER_TYPES = re.compile(
    r"""is_(object|string|categorical|datetime)\w*_dtype|dtype\b.*(object|category|['"]O['"])"""
)
_DENIES = re.compile(r"!=|not in")
_READS_DATA = re.compile(r"\w\[|(?<!with)(?<!lower)(?<=\w)\(")
_IS_EMPTY = re.compile(r"[\w.]+\[\w+\]\.is(na|null)\(\)\.all\(\)")
_HAS_VALUES = re.compile(r"[\w.]+\[\w+\]\.not(na|null)\(\)\.any\(\)")
_VARIETY = re.compile(r"\]\.(nunique|std|var|count|not(na|null)\(\)\.(sum|mean))\(\)$")
_GAPS = re.compile(r"\]\.is(na|null)\(\)\.(sum|mean)\(\)$")
_READS_A_COLUMN = re.compile(r"\w\[")
_IN = (cst.In, cst.NotIn)

# A test, and the outcome that lets an item through.
Test = tuple[cst.BaseExpression, bool]


def chosen_labels(labels: Labels, whole: Value, clause: cst.CompFor, frame: Frame) -> Value:
    """`[c for c in df.columns if c not in ("id", "target")]`."""
    tests = [(each.test, True) for each in clause.ifs]
    return _passing(labels, whole, clause.target, tests, frame)


def collect_labels(loop: cst.For, iterable: Value, frame: Frame) -> bool:
    """Run a loop that only appends some column names to a list, as its comprehension."""
    if not (isinstance(iterable, Labels) and isinstance(loop.target, cst.Name)) or loop.orelse:
        return False
    found = None if listed(iterable) else _as_filter(loop.body.body, loop.target)
    if found is None:
        return False
    name, tests = found
    earlier = frame.scope.fields.get(name)
    if type(earlier) is not Items or earlier.stored("open") is not False:
        return False
    is_empty = earlier.stored("items") == ()
    if not (is_empty or iterable.data.looking_ahead):
        return False
    # Only a pass of the loop records what a test learns from a column's values.
    if not all(_reads_no_values(frame.statement.code(test)) for test, _ in tests):
        return False
    label = Labels(iterable.data, iterable.without, False, iterable.taints, single=True)
    assign(loop.target, label, frame)
    kept = _passing(label, iterable, loop.target, tests, frame)
    if is_empty:
        frame.write(name, kept)
    else:
        frame.each_case(partial(_extended, earlier, frame, loop), kept)
    assign(loop.target, label, frame)
    return True


def _extended(items: Items, frame: Frame, loop: cst.For, more: Value) -> Value:
    extend(frame.machine, items, more, frame.site(loop))
    return items


def _reads_no_values(test: str) -> bool:
    """Whether a test asks only for a column's name, its type, or whether it is empty."""
    return not _READS_DATA.search(test) or any(
        each.search(test) for each in (_NUMBERS, _OTHER_TYPES, _IS_EMPTY, _HAS_VALUES)
    )


def _as_filter(body: Sequence[cst.CSTNode], item: cst.Name) -> tuple[str, list[Test]] | None:
    """The list that a loop's body appends its item to, and the tests that lead there."""
    *skips, last = statements_in(body)
    tests = []
    for each in skips:
        if not isinstance(each, cst.If) or each.orelse:
            return None
        if not isinstance(statements_in(each.body.body)[0], cst.Continue):
            return None
        tests.append((each.test, False))
    if isinstance(last, cst.If) and not last.orelse:
        inner = _as_filter(last.body.body, item)
        return inner and (inner[0], [*tests, (last.test, True), *inner[1]])
    match last:
        case cst.Expr(
            value=cst.Call(
                func=cst.Attribute(value=cst.Name(value=name), attr=cst.Name(value="append")),
                args=[cst.Arg(value=cst.Name(value=item.value))],
            )
        ):
            return name, tests
    return None


def _passing(
    labels: Labels,
    whole: Value,
    target: cst.BaseAssignTargetExpression,
    tests: list[Test],
    frame: Frame,
) -> Value:
    whole = as_labels(whole, labels.data) if isinstance(whole, Table) else spliced(whole)
    kept = whole.less() if isinstance(whole, Labels) and not whole.single else labels.less()
    # How many columns that we cannot name were left out, where no others were.
    unnamed, is_counted = 0, kept.complete
    while tests:
        test, wanted = tests.pop()
        if isinstance(test, cst.UnaryOperation) and isinstance(test.operator, cst.Not):
            tests.append((test.expression, not wanted))
        elif (
            isinstance(test, cst.BooleanOperation) and isinstance(test.operator, cst.And) is wanted
        ):
            tests += [(test.left, wanted), (test.right, wanted)]
        elif (is_in := _tests_membership(test, target)) is not None:
            assert isinstance(test, cst.Comparison)
            given = chosen(evaluate(test.comparisons[0].comparator, frame))
            other = as_labels(given, kept.data)
            if isinstance(given, Const) and isinstance(test.comparisons[0].operator, _IN):
                other = passing(kept, lambda _: None)  # a part of a text
            kept = among(kept, other) if is_in is wanted else excluding(kept, other)
            count = None if is_in is wanted else _count_unnamed(test, given)
            unnamed, is_counted = unnamed + (count or 0), is_counted and count is not None
        elif (numbers := _tests_for_numbers(test, frame)) is not None:
            code = frame.statement.code(test)
            every = names_integers(code) or not _NUMBERS.search(code)
            kept, is_counted = of_type(kept, numbers=numbers is wanted, every=every), False
        else:
            kept = passing(kept, partial(_passes, test, wanted, target, frame))
            is_counted = False
    return replace(kept, all_but=unnamed * is_counted)


def _tests_membership(test: cst.BaseExpression, item: cst.CSTNode) -> bool | None:
    """Whether it asks for the item to be among some names, or else not to be."""
    if not (isinstance(test, cst.Comparison) and test.left.deep_equals(item)):
        return None
    operator = test.comparisons[0].operator
    if isinstance(operator, cst.In | cst.Equal | cst.NotIn | cst.NotEqual):
        return isinstance(operator, cst.In | cst.Equal)
    return None


def _count_unnamed(test: cst.Comparison, given: Value) -> int | None:
    if isinstance(given, Items) and not given.is_open:
        return sum(not isinstance(each, Const) for each in given.items)
    return None if isinstance(test.comparisons[0].operator, _IN) else not isinstance(given, Const)


def _tests_for_numbers(test: cst.BaseExpression, frame: Frame) -> bool | None:
    """Whether a test of a column's type holds for numbers, or else for the other types."""
    code = frame.statement.code(test)
    if isinstance(test, cst.BooleanOperation | cst.UnaryOperation):
        return None
    if _NUMBERS.search(code) or _OTHER_TYPES.search(code):
        return bool(_NUMBERS.search(code)) != bool(_DENIES.search(code))
    return None


def _passes(
    test: cst.BaseExpression,
    wanted: bool,
    target: cst.BaseAssignTargetExpression,
    frame: Frame,
    column: Hashable,
) -> bool | None:
    """Whether a test of a column that looks ahead has the outcome that is wanted."""
    if isinstance(test, cst.UnaryOperation) and isinstance(test.operator, cst.Not):
        return _passes(test.expression, not wanted, target, frame, column)
    if isinstance(test, cst.BooleanOperation):
        decisive = isinstance(test.operator, cst.Or) is wanted
        sides = {_passes(each, wanted, target, frame, column) for each in (test.left, test.right)}
        return decisive if decisive in sides else None if None in sides else not decisive
    outcome = _tests_for_numbers(test, frame)
    if outcome is None and _READS_A_COLUMN.search(frame.statement.code(test)):
        outcome = _of_its_values(test, column, frame)
    elif outcome is None and (name := spelt(column)):
        assign(target, Const(name), frame)
        outcome = decided(frame, evaluate(test, frame))
    return None if outcome is None else outcome is wanted


def _of_its_values(test: cst.BaseExpression, column: Hashable, frame: Frame) -> bool | None:
    """No column that looks ahead is empty, and a lag or a window has many values and few gaps."""
    code = frame.statement.code(test)
    if _IS_EMPTY.fullmatch(code) or _HAS_VALUES.fullmatch(code):
        return not _IS_EMPTY.fullmatch(code)
    if not (isinstance(test, cst.Comparison) and is_history(column)):
        return None
    measure, (bound, *_) = frame.statement.code(test.left), test.comparisons
    asks_for_more = isinstance(
        bound.operator, cst.GreaterThan | cst.GreaterThanEqual | cst.NotEqual
    )
    if _VARIETY.search(measure):
        return asks_for_more
    is_zero = frame.statement.code(bound.comparator) in ("0", "0.0")
    return not asks_for_more if _GAPS.search(measure) and not is_zero else None
