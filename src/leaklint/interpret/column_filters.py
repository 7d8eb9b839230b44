"""Which of a table's columns a comprehension or a loop over their names keeps."""

import re
from collections.abc import Hashable, Sequence

import libcst as cst

from leaklint.domain.column_names import is_history, is_the_target
from leaklint.domain.data import BuiltName
from leaklint.domain.values import Const, Items, Labels, Value
from leaklint.effects.python.iteration import listed
from leaklint.effects.values.properties import names_of, taints_of
from leaklint.interpret.branches import decided
from leaklint.interpret.expressions import evaluate
from leaklint.interpret.frames import Frame
from leaklint.interpret.targets import assign

_IS_NUMERIC = re.compile(
    r"is_numeric_dtype|dtype\b(?!.*(!=|not in)).*(number|float)"
    r"|dtype.*(!=|not in).*(object|category)"
)
_READS_DATA = re.compile(r"\w\[|(?<!with)(?<!lower)(?<=\w)\(")
_IS_EMPTY = re.compile(r"[\w.]+\[\w+\]\.is(na|null)\(\)\.all\(\)")
_HAS_VALUES = re.compile(r"[\w.]+\[\w+\]\.not(na|null)\(\)\.any\(\)")
_READS_A_COLUMN = re.compile(r"\w\[")

# A test, and the outcome that lets an item through.
Test = tuple[cst.BaseExpression, bool]


def chosen_labels(labels: Labels, clause: cst.CompFor, frame: Frame) -> Value:
    """`[c for c in df.columns if c not in ("id", "target")]`."""
    whole = labels if isinstance(clause.iter, cst.Call) else evaluate(clause.iter, frame)
    tests = [(each.test, True) for each in clause.ifs]
    return _passing(labels, whole, clause.target, tests, frame)


def collect_labels(loop: cst.For, iterable: Value, frame: Frame) -> bool:
    """Run a loop that only appends some column names to an empty list, as its comprehension."""
    if not (isinstance(iterable, Labels) and isinstance(loop.target, cst.Name)) or loop.orelse:
        return False
    found = None if listed(iterable) else _as_filter(loop.body.body, loop.target)
    if found is None:
        return False
    name, tests = found
    empty = frame.scope.fields.get(name)
    if type(empty) is not Items or empty.stored("items") != () or empty.stored("open") is not False:
        return False
    # Only a pass of the loop records what a test learns from a column's values.
    if not all(_reads_no_values(frame.statement.code(test)) for test, _ in tests):
        return False
    label = Labels(iterable.data, iterable.without, False, iterable.taints, single=True)
    assign(loop.target, label, frame)
    frame.write(name, _passing(label, iterable, loop.target, tests, frame))
    assign(loop.target, label, frame)
    return True


def _reads_no_values(test: str) -> bool:
    """Whether a test asks only for a column's name, its type, or whether it is empty."""
    return not _READS_DATA.search(test) or any(
        each.search(test) for each in (_IS_NUMERIC, _IS_EMPTY, _HAS_VALUES)
    )


def _as_filter(body: Sequence[cst.CSTNode], item: cst.Name) -> tuple[str, list[Test]] | None:
    """The list that a loop's body appends its item to, and the tests that lead there."""
    *skips, last = _flattened(body)
    tests = []
    for each in skips:
        if not isinstance(each, cst.If) or each.orelse:
            return None
        if not isinstance(_flattened(each.body.body)[0], cst.Continue):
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


def _flattened(body: Sequence[cst.CSTNode]) -> list[cst.CSTNode]:
    lines = (each.body if isinstance(each, cst.SimpleStatementLine) else [each] for each in body)
    return [statement for line in lines for statement in line]


def _passing(
    labels: Labels,
    whole: Value,
    target: cst.BaseAssignTargetExpression,
    tests: list[Test],
    frame: Frame,
) -> Value:
    complete = not isinstance(whole, Labels) or whole.complete
    sure = whole.looking_ahead if isinstance(whole, Labels) else frozenset()
    without, taints, unnamed = labels.without, labels.taints, 0
    while tests:
        test, wanted = tests.pop()
        if isinstance(test, cst.UnaryOperation) and isinstance(test.operator, cst.Not):
            tests.append((test.expression, not wanted))
            continue
        if isinstance(test, cst.BooleanOperation) and isinstance(test.operator, cst.And) is wanted:
            tests += [(test.left, wanted), (test.right, wanted)]
            continue
        gone, unknown = None, []
        if isinstance(test, cst.Comparison) and isinstance(test.left, cst.Name):
            operator = test.comparisons[0].operator
            if isinstance(operator, cst.NotIn | cst.NotEqual if wanted else cst.In | cst.Equal):
                excluded = evaluate(test.comparisons[0].comparator, frame)
                gone, taints = names_of(excluded), taints | taints_of(excluded)
                if isinstance(excluded, Items) and not excluded.is_open and gone is None:
                    gone = [each.value for each in excluded.items if isinstance(each, Const)]
                    unknown = [each for each in excluded.items if not isinstance(each, Const)]
                elif isinstance(operator, cst.NotEqual | cst.Equal) and gone is None:
                    gone, unknown = [], [excluded]
        if gone is None:
            known = {n: _outcome(n, test, target, frame) for n in labels.data.looking_ahead}
            without = without.union(name for name in known if known[name] is (not wanted))
            sure = frozenset(name for name in sure if known.get(name) is wanted)
        elif unknown:
            sure = frozenset(filter(is_history, sure if all(map(is_the_target, unknown)) else ()))
        unnamed += len(unknown)
        without, complete = without.union(gone or ()), complete and gone is not None
    return Labels(
        labels.data, without, complete and not unnamed, taints, False, unnamed * complete, sure
    )


def _outcome(
    column: Hashable, test: cst.BaseExpression, target: cst.BaseAssignTargetExpression, frame: Frame
) -> bool | None:
    """The outcome of a test of a column's name. One that looks ahead is taken to hold numbers."""
    code = frame.statement.code(test)
    if _IS_NUMERIC.search(code):
        return None if isinstance(test, cst.BooleanOperation) and "not " in code else True
    if _IS_EMPTY.fullmatch(code) or _HAS_VALUES.fullmatch(code):
        return not _IS_EMPTY.fullmatch(code)
    name = column.text.replace("*", "1") if isinstance(column, BuiltName) else column
    if _READS_A_COLUMN.search(code) or not isinstance(name, str):
        return None
    assign(target, Const(name), frame)
    return decided(frame, evaluate(test, frame))
