"""Finds again, at a call's edge or by a name, the scores whose flow was lost on the way.

In a loop over epochs or settings, what `evaluate(model, test_loader)` gives is taken for a score
of those rows, whatever happened inside. Flow overrules this, and rows overrule names.
"""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest

import libcst as cst

from leaklint.domain import names
from leaklint.domain.alternatives import chosen, members
from leaklint.domain.assumptions import Assumption, Basis
from leaklint.domain.data import NO_TAINTS, Data
from leaklint.domain.facts import Loop
from leaklint.domain.rows import Role, Rows
from leaklint.domain.scores import Presumed, presumed_in
from leaklint.domain.sites import Site
from leaklint.domain.values import Const, External, Table, Unknown, Value
from leaklint.effects import scoring
from leaklint.effects.models import presuming
from leaklint.effects.values.properties import settled, taints_of
from leaklint.interpret.frames import Frame
from leaklint.interpret.objects import Bound, Function, Module, Object
from leaklint.library import lookup
from leaklint.library.api import Does
from leaklint.source.nodes import assigned, name_of, walk

_HELD_OUT = frozenset({Role.VALIDATION, Role.TEST})
_TRAINING = re.compile(r"epoch|train\w*\(", re.IGNORECASE)
_NAME = re.compile(r"\w+")


@dataclass(slots=True)
class WatchedCall:
    frame: Frame
    node: cst.Call
    loop: Loop
    # The function, or the object whose method is called.
    callee: Value
    given: list[Value]
    is_metric: bool
    # How many of each were recorded before the call.
    trainings: int
    evaluations: int

    def recovered(self, result: Value) -> Value:
        machine, site = self.frame.machine, self.frame.site(self.node)
        has_a_model = self.is_metric or len(machine.facts.evaluations) > self.evaluations
        has_trained = len(machine.facts.trainings) > self.trainings
        if has_trained or not (has_a_model or _trains(self.frame, self.loop)):
            return result
        sides, basis = self._sides()
        roles = sides.keys() & _HELD_OUT
        if len(roles) != 1:
            # It scores training rows or both sets, whatever the names inside it say.
            return presuming.each_number(result, _unmarked) if sides and not roles else result
        (role,) = roles

        @cache
        def taint() -> Presumed:
            rows = sides[role] or presuming.unseen_rows(machine, site, role)
            assumption = Assumption(basis, site, name_of(self.node))
            return presuming.presumed(machine, self.loop, rows, assumption)

        def change(value: Value, key: Hashable) -> Value:
            if not presuming.is_lost(machine, value) or presuming.is_for_other_rows(key, role):
                return value
            value = presuming.marked(value, frozenset([taint()]))
            return scoring.confirmed(value) if self.is_metric else value

        return presuming.each_number(chosen(result), change)

    def _sides(self) -> tuple[dict[Role, Rows], Basis]:
        """The rows that a model ran on or that the call is given, or else those of its name."""
        facts = self.frame.machine.facts
        ran = [each.features.rows for each in facts.evaluations[self.evaluations :]]
        sides = {role: rows for rows in ran for role in _roles(self.frame, rows) & _HELD_OUT}
        spelt = self.node.args if len(self.node.args) == len(self.given) else ()
        for value, arg in zip_longest(self.given, spelt):
            sides = _sides_of(self.frame, value, arg) | sides
        # A helper calls any rows that it is given its test set.
        is_shown = any(each.is_split_off or each.origin.role for each in sides.get(Role.TEST, ()))
        if Role.TEST in sides and not (is_shown or _speaks_for(self.frame, self.loop, Role.TEST)):
            return {}, Basis.SCORES_ITS_ROWS
        if sides or self.is_metric or _is_part_of_a_score(self.frame, self.loop):
            return sides, Basis.SCORES_ITS_ROWS
        named = _named_sides(name_of(self.node), self._function())
        return dict.fromkeys(named, ()), Basis.TESTS_BY_NAME

    def _function(self) -> Function | None:
        callee = chosen(self.callee)
        if isinstance(callee, Module | Object) and isinstance(self.node.func, cst.Attribute):
            site = self.frame.site(self.node)
            callee = chosen(self.frame.machine.attribute(callee, name_of(self.node), site))
        function = callee.function if isinstance(callee, Bound) else callee
        return function if isinstance(function, Function) else None


def _is_part_of_a_score(frame: Frame, loop: Loop) -> bool:
    """A function that judges may loop over the tasks of whichever set it is given."""
    is_judging = frame.function is not None and names.is_judging(frame.function.name)
    return is_judging and frame.caller == loop.site.caller and frame.caller is not None


def _speaks_for(frame: Frame, loop: Loop, role: Role) -> bool:
    """The names of the loop's own code count, and those of a helper that reads a set by itself."""
    return frame.caller == loop.site.caller or _named_sides("", frame.function) == {role}


def _named_sides(name: str, function: Function | None) -> set[Role]:
    """The sets that a function is named for or reads by itself. Any word of validation counts."""
    said = set(_NAME.findall(function.statement.code(function.node))) if function else set()
    said -= {"eval", "val", "cv"}
    roles = {role for each in (name, *said) for role in names.roles_in(each.replace("eval", ""))}
    read = {e for e in said if names.is_surely_of_rows(e) and names.role_in(e) is Role.TEST}
    if function and read:
        read.difference_update(_NAME.findall(function.statement.code(function.node.params)))
        bindings = (each for each in walk(function.node) if isinstance(each, cst.Assign | cst.For))
        read.difference_update(*map(assigned, bindings))
    is_for_testing = read or Role.TEST in names.roles_in(name)
    return roles & (_HELD_OUT if is_for_testing else {Role.VALIDATION})


def _unmarked(value: Value, _: Hashable) -> Value:
    return presuming.marked(value, NO_TAINTS) if presumed_in(taints_of(value)) else value


def watch(
    frame: Frame, node: cst.Call, callee: Value, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> WatchedCall | None:
    """A call that is about to run, if it may give a score."""
    machine, name = frame.machine, name_of(node)
    given = [*args, *kwargs.values()]
    may_judge = machine.loops and (names.is_judging(name) or _compares_unseen(callee, given))
    if not (may_judge and (loop := scoring.trial_loop(machine))):
        return None
    is_metric = False
    if isinstance(callee, External) and lookup.is_known(callee.path):
        api = lookup.find(callee.path) or lookup.find(f"{callee.path}.{name}")
        if not (is_metric := api is not None and api.does is Does.METRIC):
            return None
    elif any(isinstance(each, Table) and each.data.element for each in map(chosen, args)):
        return None  # one row may be measured against anything, such as each centroid
    counts = len(machine.facts.trainings), len(machine.facts.evaluations)
    return WatchedCall(frame, node, loop, callee, given, is_metric, *counts)


def _compares_unseen(callee: Value, given: Sequence[Value]) -> bool:
    """A library that no table describes is handed predictions and their labels."""
    if not isinstance(callee, External) or len(given) < 2 or lookup.is_known(callee.path):
        return False
    tables = [each for each in given if isinstance(each, Table)]
    return scoring.are_predictions_and_labels(tables)


def _trains(frame: Frame, loop: Loop) -> bool:
    return bool(frame.machine.facts.trainings or _TRAINING.search(loop.site.statement.text))


def _roles(frame: Frame, rows: Rows) -> set[Role]:
    return set(filter(None, map(frame.machine.facts.role, rows)))


def _sides_of(frame: Frame, value: Value, arg: cst.Arg | None) -> dict[Role, Rows]:
    """What an argument holds by its flow, or else by its first name, or else as it is spelt."""
    sides: dict[Role, Rows] = {}
    for each in map(settled, members(value)):
        for data in members(each.stored("data")) if isinstance(each, Table) else ():
            assert isinstance(data, Data)
            sides |= dict.fromkeys(_roles(frame, data.rows), data.rows)
        name = each.value if isinstance(each, Const) else None
        name = each.name if isinstance(each, Unknown) else name
        name = each.named[0] if isinstance(each, Object) and each.named else name
        if isinstance(name, str) and (role := names.role_in_path(name)):
            sides.setdefault(role, ())
    if sides or not arg or isinstance(chosen(value), Const):
        return sides
    code = frame.statement.code(arg.value)
    return dict.fromkeys(filter(None, map(names.role_in_path, _NAME.findall(code))), ())


def by_name(frame: Frame, name: str, value: Value, site: Site) -> Value:
    """`test_acc = ...`, in a loop that trains."""
    machine, roles = frame.machine, names.roles_in(name)
    if len(roles) != 1 or not (names.may_be_a_score(name) or names.is_metric(name)):
        return value
    loop = scoring.trial_loop(machine)
    if not loop or isinstance(value, Const) or not presuming.is_lost(machine, value):
        return value
    earlier = {each.assumption and each.assumption.basis for each in presumed_in(taints_of(value))}
    if Basis.SCORES_ITS_ROWS in earlier or (earlier and roles == {Role.TEST}):
        return value
    if not _speaks_for(frame, loop, *roles):
        return value
    if Role.TRAIN in roles or not _trains(frame, loop):
        return _unmarked(value, name)
    # A helper that reads a test set by itself shows more than a name does.
    basis = Basis.TEST_SCORE_IN_NAME if frame.caller == loop.site.caller else Basis.TESTS_BY_NAME
    assumption = Assumption(basis, site, name)
    rows = presuming.unseen_rows(machine, site, *roles)
    return presuming.marked(value, frozenset([presuming.presumed(machine, loop, rows, assumption)]))
