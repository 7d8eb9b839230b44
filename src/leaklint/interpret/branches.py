"""Runs both sides of a condition, and merges what they leave."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import libcst as cst

from leaklint.domain.alternatives import Condition, chosen, members
from leaklint.domain.data import MYSTERY, Column, Input, Nature
from leaklint.domain.facts import Step
from leaklint.domain.heap import UNSET, Changes, clock
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Part, Split, Style
from leaklint.domain.values import Const, Derived, Table, Value
from leaklint.effects import scoring
from leaklint.effects.joining import join, one_of
from leaklint.effects.tables.masks import opposite_of
from leaklint.effects.values.properties import column_of, key_of, taints_of
from leaklint.interpret import choices, forks
from leaklint.interpret.expressions import evaluate, evaluator, truth
from leaklint.interpret.frames import Conditional, EarlyExit, Flow, Frame, Returns

Branch = Callable[[], Flow]


def question(test: Value) -> tuple[Hashable, bool]:
    """What a test asks, and whether it asks for that or for its opposite."""
    key, holds = key_of(test), True
    while isinstance(key, Linear) and len(key.terms) == 1 and not key.constant:
        ((term, _),) = key.terms
        if not isinstance(term, tuple) or term[0] not in ("not", "!="):
            break
        key = term[1] if term[0] == "not" else Linear.of(("==", *term[1:]))
        holds = not holds
    return key, holds


def decided(frame: Frame, test: Value) -> bool | None:
    """The outcome of a test, if that is the same for all of its alternatives."""
    outcomes = set(_outcomes(frame, test))
    return outcomes.pop() if len(outcomes) == 1 else None


def _outcomes(frame: Frame, test: Value) -> list[bool | None]:
    if not frame.machine.decisions.has_alternatives or type(test) in (Const, Derived):
        return [truth(test)]
    found = forks.for_each_case(frame.machine, lambda each: Const(truth(each)), test)
    return [each.value if isinstance(each, Const) else None for each in members(found)]


def branch(frame: Frame, test: Value, node: cst.CSTNode, then: Branch, otherwise: Branch) -> Flow:
    outcomes = set(_outcomes(frame, test))
    if outcomes in ({True}, {False}):
        return then() if True in outcomes else otherwise()
    machine = frame.machine
    if machine.decisions.replayed:
        if (side := machine.decisions.replayed.get(frame.site(node))) is not None:
            return guarded(frame, chosen(test), node, side, then if side else otherwise)
    if outcomes != {None} and (known := forks.undecided_in(machine, lambda: truth(chosen(test)))):
        # An earlier condition decides this test, at least under one of its outcomes.
        return under_each_outcome(frame, known, lambda: branch(frame, test, node, then, otherwise))
    taints = taints_of(*members(test))
    test = chosen(test)
    key, holds = question(test)
    site = frame.site(node)
    machine.facts.undecided[site.outermost.statement].add(site.place)
    condition = machine.decisions.condition(key, site, holds)
    condition.cells = _cells_in(test)
    arms = {
        side == holds: _arm(
            frame, condition, side == holds, partial(guarded, frame, test, node, side, run)
        )
        for side, run in ((True, then), (False, otherwise))
    }
    if taints and (machine.facts.evaluations or machine.facts.scores):
        changes = [each.changes for each in arms.values()]
        results = [v for each in arms.values() for v in each.returns if isinstance(v, Value)]
        leaves = any(each.flow is Flow.LOOP_EXIT for each in arms.values())
        choices.note_choice(frame, node, taints, changes, results, leaves_loop=leaves)
        choices.tally(frame, node, taints, changes)
    flow = _merge(frame, condition, arms[True], arms[False])
    for left in frame.early_exits[-1:]:
        skips = left.condition is condition and left.flow is Flow.LOOP_EXIT
        if skips and (part := _side_tested(key, not left.holds)):
            machine.guards.append((next(clock), part))  # for the rest of the pass
    return flow


def under_each_outcome(frame: Frame, condition: Condition, run: Branch) -> Flow:
    """Run the same statements twice, since what they read depends on an earlier condition."""
    yes, no = (_arm(frame, condition, holds, run, forked=True) for holds in (True, False))
    return _merge(frame, condition, yes, no)


def guarded(frame: Frame, test: Value, node: cst.CSTNode, side: bool, run: Branch) -> Flow:
    """Inside a loop, what is collected under a test is a part of the rows, chosen by that test."""
    machine = frame.machine
    if not machine.loops:
        return run()
    key, holds = question(test)
    drawn = column_of(test).nature is Nature.RANDOM
    split = Split(frame.site(node), Style.RANDOM if drawn else Style.VALUE)
    part = _side_tested(key, side == holds) or machine.part(("if", key), side == holds, split)
    outer = len(machine.guards)
    machine.guards.append((next(clock), part))
    steps = [each for each in taints_of(test) if isinstance(each, Step)]
    # Whatever a transformer's `fit` picks by a statistic is learned, as a library's would be.
    learns = steps and any(each.fits_a_transformer for each in machine.inliner.running)
    criteria = frozenset(each for each in steps if learns or each.saw_target)
    machine.criteria += [criteria] if criteria else []
    flow = run()
    del machine.guards[outer:]
    if criteria:
        machine.criteria.pop()
    return flow


def _side_tested(asked: Hashable, holds: bool) -> Part | None:
    """`at in held_out` parts the rows as the cut that gave those positions did."""
    term = next((term for term, _ in asked.terms), None) if isinstance(asked, Linear) else None
    if type(term) is not tuple or term[0] != "in" or type(term[2]) is not Table:
        return None
    data = next(members(term[2].stored("data")))
    last = data.rows[0].path[-1] if data.positions and data.rows and data.rows[0].path else None
    if last is None or not (last.split.random or last.split.fold):
        return None
    return last if holds else opposite_of(last)


class _Arm(NamedTuple):
    flow: Flow
    changes: Changes
    returns: Returns


def _arm(
    frame: Frame, condition: Condition, holds: bool, run: Branch, *, forked: bool = False
) -> _Arm:
    earlier = len(frame.returns)
    flow, changes = forks.arm(frame.machine, condition, holds, run, forked=forked)
    returns = frame.returns[earlier:]
    del frame.returns[earlier:]
    return _Arm(flow, changes, returns)


def maybe(frame: Frame, run: Branch, returns_before: int) -> None:
    """Code that seldom runs, such as an exception handler: the other path takes precedence."""
    condition = Condition()
    handler = _arm(frame, condition, False, run)
    if handler.flow is Flow.NEXT:
        forks.merge(frame.machine, None, {}, handler.changes)
    if handler.returns:
        frame.returns.insert(returns_before, Conditional(condition, [], handler.returns))


def _merge(frame: Frame, condition: Condition, yes: _Arm, no: _Arm) -> Flow:
    machine = frame.machine
    if yes.returns or no.returns:
        frame.returns.append(Conditional(condition, yes.returns, no.returns))
    if yes.flow is no.flow:
        forks.merge(machine, condition, yes.changes, no.changes)
        return yes.flow
    holds = yes.flow.value < no.flow.value
    stays, leaves = (yes, no) if holds else (no, yes)
    if leaves.flow is not Flow.RAISE:
        frame.early_exits.append(EarlyExit(leaves.flow, leaves.changes, condition, not holds))
    for (owner, key), value in stays.changes.items():
        forks.write(machine, owner, key, value)
    # The code that follows runs under this outcome only.
    machine.decisions.taken[condition] = holds
    return stays.flow


def rejoin(frame: Frame, ending: Flow, since: int, decided: int) -> None:
    """At the end of a pass or a function, merge what the branches that left it early wrote."""
    frame.machine.decisions.forget_after(decided)
    exits = frame.early_exits[since:]
    frame.early_exits[since:] = [each for each in exits if each.flow is not ending]
    for flow, changes, condition, holds in reversed(exits):
        if flow is ending and changes:
            outliving = {
                cell: value
                for cell, value in changes.items()
                if ending is Flow.LOOP_EXIT or cell[0] is not frame.scope
            }
            arms = (outliving, {}) if holds else ({}, outliving)
            forks.merge(frame.machine, condition, *arms)


def returned(frame: Frame, returns: Returns, otherwise: Value = UNSET) -> Value:
    """What a function gives. `otherwise` is what it gives if none of `returns` is reached."""
    for each in reversed(returns):
        if isinstance(each, Conditional):
            yes, no = (returned(frame, arm, otherwise) for arm in (each.yes, each.no))
            otherwise = _picked_by(frame, each.condition, yes, no)
        else:
            otherwise = each
    return otherwise


def _cells_in(value: Value) -> frozenset[Input]:
    """The cells of one row that a value is computed from."""
    is_cell = value.data.element if isinstance(value, Table) else isinstance(value, Derived)
    return column_of(value).inputs if is_cell else frozenset()


def _picked_by(frame: Frame, condition: Condition, yes: Value, no: Value) -> Value:
    """A constant that tests of a row pick is computed from the cells that they read."""
    result: Value = join(frame.machine, yes, no, condition)
    if type(result) is not Derived or not (condition.cells or result.column.inputs):
        return result
    varying = (_cells_in(each) for each in (yes, no) if not isinstance(each, Const))
    read = [cells or MYSTERY.inputs for cells in (condition.cells, *varying)]
    return replace(result, column=result.column._replace(inputs=frozenset().union(*read)))


@evaluator(cst.IfExp)
def _conditional(node: cst.IfExp, frame: Frame) -> Value:
    def taking(side: cst.BaseExpression) -> Branch:
        def run() -> Flow:
            frame.returns.append(evaluate(side, frame))
            return Flow.NEXT

        return run

    test, earlier = evaluate(node.test, frame), len(frame.returns)
    branch(frame, test, node.test, taking(node.body), taking(node.orelse))
    taken = frame.returns.pop(earlier)
    value = returned(frame, [taken])
    if isinstance(value, Derived) and isinstance(taken, Conditional):
        return Derived(value.column.tainted(taints_of(*members(test))))
    return value


@evaluator(cst.BooleanOperation)
def _boolean(node: cst.BooleanOperation, frame: Frame) -> Value:
    is_or = isinstance(node.operator, cst.Or)
    left = evaluate(node.left, frame)
    if decided(frame, left) is is_or:
        return left

    def combined(left: Value, right: Value) -> Value:
        known = truth(left)
        if known is not None:
            return left if known == is_or else right
        if isinstance(left, Derived) or not is_or:
            judged = scoring.found_among(left, right) | scoring.found_among(right, left)
            if truth(right) is is_or:
                return right
            cells = [_cells_in(left), _cells_in(right)]
            read = cells[0] | cells[1] if all(cells) else frozenset()
            return Derived(Column(taints_of(left, right) | judged, read))
        return one_of(frame.machine, [left, right])

    return frame.each_case(combined, left, evaluate(node.right, frame))
