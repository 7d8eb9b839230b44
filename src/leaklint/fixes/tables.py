"""The pandas and NumPy idioms that fixes recognise."""

from typing import NamedTuple

import libcst as cst

from leaklint.fixes import syntax
from leaklint.fixes.editing import require, sure

Columns = frozenset[str] | None

_NOT_COLUMNS = frozenset("values T loc iloc at iat index columns shape str dt cat data".split())
_STACKERS = frozenset({"concat", "concatenate", "vstack", "row_stack"})
_MODULES = frozenset(
    {"np", "numpy", "pd", "pandas", "stats", "scipy", "statistics", "sparse", "preprocessing"}
)
_STATISTICS = frozenset(
    "mean median mode std var min max quantile percentile nanmean nanmedian nanstd".split()
)
_PANDAS_ONLY = frozenset({"median", "mode", "quantile", "value_counts", "dropna"})
_SAME_VALUES = frozenset({"dropna", "astype", "to_numpy", "values", "copy"})


def selected(link: cst.BaseExpression) -> Columns:
    """The columns in `df.a`, `df["a"]`, `df[["a", "b"]]` or `df.loc[rows, "a"]`."""
    if isinstance(link, cst.Attribute):
        return None if link.attr.value in _NOT_COLUMNS else frozenset({link.attr.value})
    if not isinstance(link, cst.Subscript):
        return None
    by_label = syntax.attribute_of(link.value) in ("loc", "at")
    return syntax.strings_of(syntax.index_of(link, 1 if by_label else 0))


def one_column(link: cst.BaseExpression) -> str | None:
    """The name in `df.a` or `df["a"]`, which give a series."""
    is_frame = isinstance(link, cst.Subscript) and isinstance(syntax.index_of(link), cst.List)
    columns = selected(link)
    return min(columns) if columns and not is_frame else None


def columns_in(node: cst.BaseExpression) -> Columns:
    """The columns that a chain picks from its table, or None if it may reach any."""
    for link in syntax.chain(node)[1:]:
        if isinstance(link, cst.Call):
            return None
        if columns := selected(link):
            return columns
    return None


def is_across_columns(call: cst.Call, position: int = 1) -> bool:
    axis = syntax.argument(call, position, "axis")
    return syntax.string_of(axis) == "columns" or (
        isinstance(axis, cst.Integer) and axis.value == "1"
    )


def drops_columns(call: cst.Call) -> bool:
    by_keyword = syntax.keyword(call, "columns") and not syntax.keyword(call, "index")
    return syntax.callee(call) == "drop" and bool(by_keyword or is_across_columns(call))


def dropped(call: cst.Call) -> cst.BaseExpression | None:
    return syntax.argument(call, 0, "columns", "labels")


def is_function(call: cst.Call) -> bool:
    """`f(x)` or `np.f(x)`, as against a method of a table."""
    owner = syntax.receiver(call)
    if owner is None:
        return True
    is_dotted = all(isinstance(each, cst.Attribute) for each in syntax.chain(owner)[1:])
    return is_dotted and syntax.root_name(owner) in _MODULES


def stacked(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """The tables that an expression puts one below another."""
    if isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Add):
        return [*(stacked(node.left) or [node.left]), node.right]
    if isinstance(node, cst.Subscript) and syntax.attribute_of(node.value) == "r_":
        return [sure(syntax.index_of(node, at)) for at in range(len(node.slice))]
    if not isinstance(node, cst.Call) or not node.args or is_across_columns(node):
        return []
    if syntax.callee(node) in _STACKERS:
        return syntax.elements_of(node.args[0].value)
    if syntax.callee(node) == "append" and not is_function(node):
        return [sure(syntax.receiver(node)), node.args[0].value]
    return []


def is_split(node: cst.CSTNode | None) -> bool:
    return syntax.callee(node) == "train_test_split"


def holds_statistic(node: cst.CSTNode) -> bool:
    return any(syntax.callee(each) in _STATISTICS for each in syntax.walk(node))


class Statistic(NamedTuple):
    """`df["a"].dropna().mode()[0]`: `table` is `df`, `operand` is `df["a"]`, `whole` is all."""

    name: str
    table: cst.Name
    operand: cst.BaseExpression
    columns: Columns
    whole: cst.BaseExpression
    is_pandas: bool


def statistic_at(call: cst.Call, ancestors: list[cst.CSTNode]) -> Statistic:
    name = sure(syntax.callee(call))
    whole: cst.BaseExpression = call
    for parent in ancestors:
        picks_first = isinstance(parent, cst.Subscript) and isinstance(
            syntax.index_of(parent), cst.Integer
        )
        unwraps = syntax.attribute_of(parent) in ("iloc", "loc", "values", "index")
        if not isinstance(parent, cst.BaseExpression) or not (picks_first or unwraps):
            break
        whole = parent
    if name == "value_counts":
        commonest = isinstance(whole, cst.Subscript) and syntax.attribute_of(whole.value) == "index"
        require(commonest)
    else:
        require(name in _STATISTICS)
    whole = whole if isinstance(whole, cst.Subscript) else call
    subject = sure(syntax.argument(call, 0) if is_function(call) else syntax.receiver(call))
    table, *links = syntax.chain(subject)
    require(isinstance(table, cst.Name))
    operand = table
    if links and (selected(links[0]) or _is_keyed(links[0])):
        operand = links.pop(0)
    steps = {syntax.callee(link) or syntax.attribute_of(link) for link in links}
    require(steps <= _SAME_VALUES)
    columns = selected(operand)
    is_pandas = bool(columns or steps & _PANDAS_ONLY) or (
        name in _PANDAS_ONLY and not is_function(call)
    )
    fills = any(syntax.callee(each) == "fillna" for each in ancestors)
    is_pandas |= fills and not is_function(call)
    return Statistic(name, cst.ensure_type(table, cst.Name), operand, columns, whole, is_pandas)


def _is_keyed(link: cst.BaseExpression) -> bool:
    return isinstance(link, cst.Subscript) and isinstance(syntax.index_of(link), cst.Name)
