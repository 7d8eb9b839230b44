"""A `train_test_split` call, and how to ask it for its training rows ahead of time."""

from typing import NamedTuple

import libcst as cst

from leaklint.domain.sites import Site
from leaklint.fixes import syntax, tables
from leaklint.fixes.alignment import Layout, layout_of
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.scope import Scope, Unit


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
