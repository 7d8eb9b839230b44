"""Which of a table's columns a comprehension over their names keeps."""

import re
from collections.abc import Hashable

import libcst as cst

from leaklint.domain.column_names import is_history, is_the_target
from leaklint.domain.data import BuiltName
from leaklint.domain.values import Const, Items, Labels, Value
from leaklint.effects.values.properties import names_of, taints_of
from leaklint.interpret.branches import decided
from leaklint.interpret.expressions import evaluate
from leaklint.interpret.frames import Frame
from leaklint.interpret.targets import assign

_IS_NUMERIC = re.compile(
    r"is_numeric_dtype|dtype\b.*(number|float)|dtype.*(!=|not in).*(object|category)"
)
_READS_A_COLUMN = re.compile(r"\w\[")


def chosen_labels(labels: Labels, clause: cst.CompFor, frame: Frame) -> Value:
    """`[c for c in df.columns if c not in ("id", "target")]`."""
    whole = evaluate(clause.iter, frame) if not isinstance(clause.iter, cst.Call) else labels
    complete = not isinstance(whole, Labels) or whole.complete
    sure = whole.looking_ahead if isinstance(whole, Labels) else frozenset()
    without, taints, unnamed = labels.without, labels.taints, 0
    tests = [each.test for each in clause.ifs]
    while tests:
        test = tests.pop()
        if isinstance(test, cst.BooleanOperation) and isinstance(test.operator, cst.And):
            tests += [test.left, test.right]
            continue
        gone, unknown = None, []
        if isinstance(test, cst.Comparison) and isinstance(test.left, cst.Name):
            if isinstance(test.comparisons[0].operator, cst.NotIn | cst.NotEqual):
                excluded = evaluate(test.comparisons[0].comparator, frame)
                gone, taints = names_of(excluded), taints | taints_of(excluded)
                if isinstance(excluded, Items) and not excluded.is_open and gone is None:
                    gone = [each.value for each in excluded.items if isinstance(each, Const)]
                    unknown = [each for each in excluded.items if not isinstance(each, Const)]
                elif isinstance(test.comparisons[0].operator, cst.NotEqual) and gone is None:
                    gone, unknown = [], [excluded]
        if gone is None:
            passes = {
                name: _passes(name, test, clause, frame) for name in labels.data.looking_ahead
            }
            gone_too = [name for name, known in passes.items() if known is False]
            without, sure = without.union(gone_too), frozenset(filter(passes.get, sure))
        elif unknown:
            sure = frozenset(filter(is_history, sure if all(map(is_the_target, unknown)) else ()))
        unnamed += len(unknown)
        without, complete = without.union(gone or ()), complete and gone is not None
    return Labels(
        labels.data, without, complete and not unnamed, taints, False, unnamed * complete, sure
    )


def _passes(
    column: Hashable, test: cst.BaseExpression, clause: cst.CompFor, frame: Frame
) -> bool | None:
    """The outcome of a test of a column's name. One that looks ahead is taken to hold numbers."""
    code = frame.statement.code(test)
    if _IS_NUMERIC.search(code):
        return not code.startswith("not ") or None
    name = column.text.replace("*", "1") if isinstance(column, BuiltName) else column
    if _READS_A_COLUMN.search(code) or not isinstance(name, str):
        return None
    assign(clause.target, Const(name), frame)
    return decided(frame, evaluate(test, frame))
