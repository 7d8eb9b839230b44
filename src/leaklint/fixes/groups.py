"""Fill gaps with each group's mean or median among the training rows.

A group may have no training rows, so the overall value stands behind the groups' own.
"""

from typing import NamedTuple

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.fixes import borrowing, editing, restricting, syntax, tables
from leaklint.fixes.alignment import layout_of
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.history import history_of
from leaklint.fixes.scope import Scope, Unit

_AVERAGES = ("mean", "median")
# Mapping a categorical key gives categories, which accept no fallback value.
_CATEGORICAL = frozenset({"cut", "qcut", "Categorical", "'category'"})


class GroupFill(NamedTuple):
    """`table.groupby(key)[column].transform(average)`, which may do the filling itself."""

    scope: Scope
    unit: Unit
    call: cst.Call
    table: cst.Name
    key: str
    column: str
    average: str
    fills: bool


def from_training_table(case: Case) -> Fix:
    fill = _group_fill(case)
    columns = frozenset({fill.key, fill.column})
    table, place = borrowing.training_table(case, fill.scope, fill.unit, fill.table.value, columns)
    return _fix(case, fill, table, place, [])


def from_leading_rows(case: Case) -> Fix:
    fill = _group_fill(case)
    rows = layout_of(fill.scope, fill.table, fill.unit)
    count = restricting.leading_count(case, fill.scope, fill.unit, rows)
    return _fix(case, fill, f"{fill.table.value}.iloc[:{count}]", fill.unit, [])


def from_drawn_rows(case: Case) -> Fix:
    fill = _group_fill(case)
    split, _ = restricting.split_of_rows(case, fill.scope, fill.unit, [fill.table])
    name, edits = restricting.drawn_positions(case, split, fill.unit, fill.table)
    return _fix(case, fill, f"{fill.table.value}.iloc[{name}]", fill.unit, edits)


def _fix(case: Case, fill: GroupFill, training: str, place: Unit, edits: list[Edit]) -> Fix:
    unit, table, average = fill.unit, fill.table.value, fill.average
    key, column = (editing.quoted(unit, each) for each in (fill.key, fill.column))
    by_group = case.program.new_name((unit, "groups"), fill.column, "by", fill.key)
    overall = case.program.new_name((unit, "overall"), fill.column, average)
    lines = [
        f"{by_group} = {training}.groupby({key})[{column}].{average}()",
        f"{overall} = {training}[{column}].{average}()",
    ]
    values = f"{table}[{key}].map({by_group}).fillna({overall})"
    code = f"{table}[{column}].fillna({values})" if fill.fills else values
    edits = [*edits, editing.insert_before(place, lines), editing.replace(unit, fill.call, code)]
    return Fix(f"Take each group's {average} from the training rows", tuple(edits))


def _group_fill(case: Case) -> GroupFill:
    require(case.is_one_call)
    site = case.steps[0].site
    scope, unit = case.program.locate(site)
    around = (
        each for each in (site.node, *unit.ancestors(site.node)) if isinstance(each, cst.Call)
    )
    call = sure(next((each for each in around if syntax.callee(each) == "transform"), None))
    links = syntax.chain(call)
    require(len(links) == 4 and len(call.args) == 1 and syntax.callee(links[1]) == "groupby")
    require(not any(map(syntax.has_own_scope, unit.ancestors(call))))
    require(isinstance(links[0], cst.Name))
    table, grouping = cst.ensure_type(links[0], cst.Name), cst.ensure_type(links[1], cst.Call)
    require(len(grouping.args) == 1)
    keys = sure(syntax.strings_of(syntax.argument(grouping, 0, "by")))
    column = sure(tables.one_column(links[2]))
    require(len(keys) == 1)
    require([tables.columns_in(each.target) for each in unit.writes] == [frozenset({column})])
    events = history_of(scope, table.value, unit, keys).events
    require(all(_CATEGORICAL.isdisjoint(each.shape) for each in events))
    average, fills = _average(call.args[0].value)
    return GroupFill(scope, unit, call, table, min(keys), column, average, fills)


def _average(function: cst.BaseExpression) -> tuple[str, bool]:
    for name in _AVERAGES:
        if syntax.string_of(function) == name:
            return name, False
        if isinstance(function, cst.Lambda) and len(function.params.params) == 1:
            group = function.params.params[0].name.value
            usual = cst.parse_expression(f"{group}.fillna({group}.{name}())")
            if syntax.shape(function.body) == syntax.shape(usual):
                return name, True
    raise editing.UnfixableError
