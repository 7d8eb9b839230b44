"""Runs both sides of a condition, and merges what they leave."""

from collections.abc import Callable, Hashable

import libcst as cst

from leaklint.domain.data import Marks, Nature
from leaklint.domain.facts import Chosen, Step
from leaklint.domain.heap import UNSET, Changes, clock
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Split, Style
from leaklint.domain.values import Derived, Value, derived
from leaklint.effects import scoring
from leaklint.effects.joining import join
from leaklint.effects.values.properties import column_of, key_of, marks_of
from leaklint.interpret.expressions import evaluate, evaluator, truth
from leaklint.interpret.frames import Flow, Frame

Branch = Callable[[], Flow]


def condition(test: Value) -> tuple[Hashable, bool]:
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
    """The outcome of a constant test, or of one whose earlier outcome this run is following."""
    known = truth(test)
    if known is not None or not frame.machine.assumed:
        return known
    key, holds = condition(test)
    assumed = frame.machine.assumed.get(key)
    return None if assumed is None else assumed == holds


def branch(frame: Frame, test: Value, node: cst.CSTNode, then: Branch, otherwise: Branch) -> Flow:
    known = decided(frame, test)
    if known is not None:
        return then() if known else otherwise()
    machine, marks = frame.machine, marks_of(test)
    outcomes = [
        _attempt(frame, lambda run=run, side=side: guarded(frame, test, node, side, run))  # type: ignore[misc]
        for side, run in ((True, then), (False, otherwise))
    ]
    _note_choice(frame, node, marks, outcomes[0][1] | outcomes[1][1])
    choices = machine.choices_made
    flow = merge(frame, outcomes)
    if machine.choices_made > choices:
        key, holds = condition(test)
        machine.assumed[key] = machine.prefers_first == holds
    return flow


def guarded(frame: Frame, test: Value, node: cst.CSTNode, side: bool, run: Branch) -> Flow:
    """Inside a loop, what is collected under a test is a part of the rows, chosen by that test."""
    machine = frame.machine
    if not machine.loops:
        return run()
    key, holds = condition(test)
    drawn = column_of(test).nature is Nature.RANDOM
    split = Split(frame.site(node), Style.RANDOM if drawn else Style.VALUE)
    machine.guards.append((next(clock), machine.part(("if", key), side == holds, split)))
    criteria = frozenset(m for m in marks_of(test) if isinstance(m, Step) and m.saw_target)
    machine.criteria += [criteria] if criteria else []
    flow = run()
    machine.guards.pop()
    if criteria:
        machine.criteria.pop()
    return flow


def _attempt(frame: Frame, run: Branch) -> tuple[Flow, Changes]:
    frame.machine.heap.begin()
    flow = run()
    return flow, frame.machine.heap.roll_back()


def maybe(frame: Frame, run: Branch) -> None:
    """Code that seldom runs, such as an exception handler: the other path takes precedence."""
    machine = frame.machine
    state = machine.prefers_first, machine.choices_made
    outcome = _attempt(frame, run)
    machine.prefers_first = True
    merge(frame, [(Flow.NEXT, {}), outcome])
    machine.prefers_first, machine.choices_made = state


def merge(frame: Frame, outcomes: list[tuple[Flow, Changes]]) -> Flow:
    machine = frame.machine
    nearest = min((flow for flow, _ in outcomes), key=lambda flow: flow.value)
    ways = [changes for flow, changes in outcomes if flow is nearest]
    for flow, changes in outcomes:
        if flow not in (nearest, Flow.RAISE):
            frame.early_exits.append((flow, changes))
    for owner, key in {cell: None for changes in ways for cell in changes}:
        current = owner.fields.get(key, UNSET)
        values = [changes.get((owner, key), current) for changes in ways]
        machine.heap.write(owner, key, join(machine, *values) if len(values) > 1 else values[0])
    return nearest


def rejoin(frame: Frame, ending: Flow, since: int = 0) -> None:
    """At the end of a pass or a function, merge what the branches that left it early wrote."""
    exits = frame.early_exits[since:]
    frame.early_exits[since:] = [each for each in exits if each[0] is not ending]
    for flow, changes in exits:
        for (owner, key), value in changes.items() if flow is ending else ():
            if ending is Flow.LOOP_EXIT or owner is not frame.scope:
                joined = join(frame.machine, value, owner.fields.get(key, UNSET))
                frame.machine.heap.write(owner, key, joined)


def _note_choice(frame: Frame, node: cst.CSTNode, marks: Marks, changes: Changes) -> None:
    """`if score > best: best = score` chooses with the score."""
    scores = scoring.scores_in(marks) if marks else []
    if not scores or _ranks_nothing(node):
        return
    kept = marks_of(*(value for value in changes.values() if isinstance(value, Derived)))
    rivals = len({each.evaluation.trainings for each in scores}) > 1
    if (rivals and changes) or (frame.machine.settings_loop and kept & marks):
        scoring.choose(frame.machine, frame.site(node), Chosen.BEST_SO_FAR, marks, scores)


def _ranks_nothing(test: cst.CSTNode) -> bool:
    if not isinstance(test, cst.Comparison):
        return False
    first = test.comparisons[0]
    fixed = any(isinstance(each, cst.Integer | cst.Float) for each in (test.left, first.comparator))
    return fixed or isinstance(first.operator, cst.In | cst.NotIn | cst.Is | cst.IsNot)


@evaluator(cst.IfExp)
def _conditional(node: cst.IfExp, frame: Frame) -> Value:
    values: list[Value] = []

    def taking(side: cst.BaseExpression) -> Branch:
        def run() -> Flow:
            values.append(evaluate(side, frame))
            return Flow.NEXT

        return run

    test = evaluate(node.test, frame)
    branch(frame, test, node.test, taking(node.body), taking(node.orelse))
    if len(values) == 1:
        return values[0]
    choices = frame.machine.choices_made
    value: Value = join(frame.machine, values[0], values[1])
    if frame.machine.choices_made > choices:
        key, holds = condition(test)
        frame.machine.assumed[key] = frame.machine.prefers_first == holds
    if isinstance(value, Derived):
        return Derived(value.column.marked(marks_of(test)))
    return value


@evaluator(cst.BooleanOperation)
def _boolean(node: cst.BooleanOperation, frame: Frame) -> Value:
    is_or = isinstance(node.operator, cst.Or)
    left = evaluate(node.left, frame)
    known = decided(frame, left)
    if known is not None:
        return left if known == is_or else evaluate(node.right, frame)
    right = evaluate(node.right, frame)
    if isinstance(left, Derived) or not is_or:
        return right if truth(right) is is_or else derived(marks_of(left, right))
    value: Value = join(frame.machine, left, right)
    return value
