"""A `train_test_split` call, and how to ask it for its training rows ahead of time."""

from typing import NamedTuple

import libcst as cst

from leaklint.core.spans import Edit
from leaklint.domain.sites import Site
from leaklint.fixes import editing, syntax, tables
from leaklint.fixes.alignment import Layout, counted_rows, layout_of
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.history import history_of
from leaklint.fixes.scope import Scope, Unit

_SEED = "random_state=0"


class HoldOut(NamedTuple):
    scope: Scope
    unit: Unit
    call: cst.Call

    @property
    def arrays(self) -> list[cst.BaseExpression]:
        return syntax.positional(self.call)

    @property
    def layout(self) -> Layout:
        return layout_of(self.scope, self.arrays[0], self.unit)

    def sides(self, array: cst.BaseExpression) -> tuple[str, str]:
        """The variables for the training and held-out rows of one argument."""
        targets = [sure(syntax.name_of(each)) for each in syntax.elements_of(self.unit.target)]
        require(self.unit.value is self.call and len(targets) == 2 * len(self.arrays))
        at = 2 * self.arrays.index(array)
        require(targets.count(targets[at]) == targets.count(targets[at + 1]) == 1)
        return targets[at], targets[at + 1]


def hold_out_at(case: Case, site: Site) -> HoldOut:
    found = HoldOut(*case.call_at(site))
    require(tables.is_split(found.call) and found.arrays)
    require(not found.scope.module.defines("train_test_split"))
    return found


def hold_out_of(case: Case) -> HoldOut:
    """The split that decides a finding. Several will do if they cut the same rows alike."""
    # Other cuts, such as the slice that parts a stack, are judged when the fix is analysed.
    parts = [each for each in case.separators if tables.is_split(each.split.site.node)]
    require(len({each.cut for each in parts}) == 1)
    found = [hold_out_at(case, each.split.site) for each in parts]
    require(len({each.scope for each in found}) == 1)
    require(len(found) == 1 or len({each.layout for each in found}) == 1)
    return min(found, key=lambda each: each.unit.position)


def repeated(split: HoldOut, at: Unit, rows: Layout) -> tuple[str, list[Edit]]:
    """The split's call with `{}` for its arrays, and the edits that let it run at `at`."""
    scope, unit, call = split
    require((at.always_precedes(unit) or unit.always_precedes(at)) and at.loops == unit.loops)
    options = [
        f"{sure(syntax.name_of(each.keyword))}={_option(split, each, at, rows)}"
        for each in call.args
        if each.keyword
    ]
    edits = []
    shuffles = syntax.name_of(syntax.argument(call, None, "shuffle")) != "False"
    if shuffles and not syntax.keyword(call, "random_state"):
        # A seed would make every pass of a loop, or every call of a function, draw the same rows.
        require(not unit.loops and (scope.outer is None or scope.name == "main"))
        options.append(_SEED)
        edits.append(editing.add_argument(unit, call, _SEED))
    function = sure(syntax.root_name(call.func))
    bound = scope.module.changes(function) + scope.changes(function)
    if bound and not any(each not in scope.units or each.always_precedes(at) for each in bound):
        source = editing.source_of(bound[0])
        require(source.startswith("sklearn"))
        edits += editing.imported(scope, at, source, function)
    return f"{unit.code(call.func)}({', '.join(['{}', *options])})", edits


def _option(split: HoldOut, option: cst.Arg, at: Unit, rows: Layout) -> str:
    scope, unit, _ = split
    name, value = syntax.name_of(option.keyword), option.value
    if name == "stratify" and syntax.name_of(value) != "None":
        return _labels(split, value, at, rows)
    if name == "random_state":
        # A generator object moves on, so it would not repeat its choice.
        require(isinstance(scope.module_level(value, unit), cst.Integer))
    return available(scope, value, unit, at)


def available(scope: Scope, node: cst.BaseExpression, unit: Unit, at: Unit) -> str:
    """The text of a number from `unit`, in a form that gives the same number at `at`."""
    if not scope.is_steady(syntax.variables(node), at, unit):
        node, unit = scope.definition(node, unit)
        names = [each for each in syntax.walk(node) if isinstance(each, cst.Name)]
        require(all(_gives_the_same(scope, each, unit, at) for each in names))
    calls = {syntax.callee(each) for each in syntax.walk(node)} - {None}
    require(calls <= {"len", "int", "round", "ceil", "floor"} and "\n" not in unit.code(node))
    return unit.code(node)


def _gives_the_same(scope: Scope, name: cst.Name, unit: Unit, at: Unit) -> bool:
    if scope.is_steady({name.value}, at, unit):
        return True
    around = list(unit.ancestors(name))[1:2]
    counted = [counted_rows(scope, n, unit) for n in around if isinstance(n, cst.BaseExpression)]
    return counted == [layout_of(scope, name, at)]


def _labels(split: HoldOut, node: cst.BaseExpression, at: Unit, rows: Layout) -> str:
    scope, unit, _ = split
    if scope.is_steady(syntax.variables(node), at, unit):
        require("\n" not in unit.code(node))
        return unit.code(node)
    value, defined = scope.definition(node, unit)
    require(scope.is_steady(syntax.variables(node), scope.units[defined.position + 1], unit))
    require(at.position < unit.position)
    columns, name = sure(tables.columns_in(value)), sure(syntax.root_name(value))
    require(syntax.variables(value) == {name} and layout_of(scope, value, defined) == rows)
    require(scope.binding(name, at) and layout_of(scope, syntax.chain(value)[0], at) == rows)
    before, after = (history_of(scope, name, each, columns) for each in (at, defined))
    require(before == after and "\n" not in defined.code(value))
    return defined.code(value)
