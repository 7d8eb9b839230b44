"""Scores that an `if` tallies, and choices that it makes."""

from collections.abc import Iterator, Sequence

import libcst as cst

from leaklint.domain.alternatives import members
from leaklint.domain.data import NO_TAINTS, Data, Taints
from leaklint.domain.facts import Loop
from leaklint.domain.heap import Changes
from leaklint.domain.scores import Chosen, Compared, Extreme, have_rivals, presumed_in, scores_in
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    Instance,
    Items,
    Table,
    Unknown,
    Value,
    derived,
)
from leaklint.effects import scoring
from leaklint.effects.values.properties import taints_of
from leaklint.interpret.frames import Frame
from leaklint.interpret.objects import Scope
from leaklint.interpret.targets import assign
from leaklint.source.nodes import name_of, statements_in, walk

_MAX_NESTING = 2


def tally(frame: Frame, node: cst.CSTNode, taints: Taints, arms: Sequence[Changes]) -> None:
    """`if guess == label: hits += 1` makes a score of what the arm counts."""
    judged = scoring.judged_in(taints)
    for changes in arms if judged and frame.machine.loops else ():
        for (owner, key), value in changes.items():
            if _is_number(value) and _is_number(owner.stored(key)):
                changes[owner, key] = scoring.score(frame.machine, frame.site(node), judged)


def _is_number(value: object) -> bool:
    if isinstance(value, Const):
        return type(value.value) in (int, float)
    return isinstance(value, Derived) and value.text is None


def note_choice(
    frame: Frame,
    node: cst.CSTNode,
    taints: Taints,
    changes: Sequence[Changes],
    results: Sequence[Value],
    *,
    leaves_loop: bool,
) -> None:
    """A comparison of scores is a choice if it decides what is kept, or when a loop stops.

    `changes` is what each arm wrote, and `results` is what the arms returned.
    """
    machine = frame.machine
    written = [each for arm in changes for each in _written(arm)]
    outcomes = [each for value in (*written, *results) for each in members(value)]
    if outcomes and all(map(_is_text, outcomes)):
        machine.facts.layout.update(taint for taint in taints if isinstance(taint, Extreme))
        return
    comparisons = [taint for taint in taints if isinstance(taint, Compared)]
    scores = scores_in(frozenset(each for taint in comparisons for each in taint.scores))
    # An inner loop goes over the parts of one result, which may as well be predictions.
    unsure, loop = presumed_in(taints), scoring.trial_loop(machine)
    scores = [each for each in scores if each not in unsure or each.loop is loop]
    if not scores:
        return
    held = frozenset().union(*map(_held_by, outcomes))
    kept = {each.evaluation for each in scores_in(held) + presumed_in(held)}
    keeps_best = any(each.evaluation in kept for each in scores)
    stops = leaves_loop and any(taint.both_vary for taint in comparisons)
    picks = written or any(not isinstance(each, Const | Derived) for each in outcomes)
    if (picks and have_rivals(scores)) or (loop and (keeps_best or stops)):
        scoring.choose(machine, frame.site(node), Chosen.COMPARISON, taints, scores)


def _written(changes: Changes) -> Iterator[Value]:
    """The values that an arm stored. What it appended to a list stands in a list of its own."""
    for (owner, key), value in changes.items():
        if isinstance(value, Value):
            yield value
        elif isinstance(owner, Items) and isinstance(value, tuple):
            before = owner.stored(key)
            added = (each for each in value if not isinstance(before, tuple) or each not in before)
            is_in_place = isinstance(before, tuple) and len(before) == len(value)
            yield Items(added, is_open=not is_in_place)
        elif isinstance(owner, Table) and isinstance(value, Data):
            yield derived(value.taints - taints_of(owner))
        elif not isinstance(value, bool):
            yield Derived()


def _is_text(value: Value) -> bool:
    if isinstance(value, Items):
        return all(map(_is_text, _contents(value)))
    if isinstance(value, Const):
        return isinstance(value.value, str)
    return isinstance(value, Derived) and value.text is not None


def _held_by(value: Value, depth: int = 0) -> Taints:
    """The taints of a number, or of the numbers in a record."""
    if isinstance(value, Derived | Table | Unknown):
        return frozenset() if _is_text(value) else taints_of(value)
    if depth > _MAX_NESTING or (isinstance(value, Items) and value.is_open):
        return frozenset()
    return frozenset().union(*(_held_by(each, depth + 1) for each in _contents(value)))


def _contents(value: Value) -> list[Value]:
    if not isinstance(value, Items | Entries | Instance):
        return []
    stored = value.items if isinstance(value, Items) else map(value.stored, value.fields)
    return [each for item in stored for each in members(item) if isinstance(each, Value)]


def forget_first_pass(frame: Frame, node: cst.If | cst.Assign) -> None:
    """A best-so-far that an object or a global keeps is None or 0 on a loop's first pass alone.

    The one pass that is run stands for all, so the variable holds an unknown number.
    """
    loop = frame.machine.facts.scores and scoring.trial_loop(frame.machine)
    if not loop or loop.unrolled:
        return
    for history, earlier in _histories(frame, node, loop):
        frame.machine.heap.write(history, "items", (*history.items, earlier))
        frame.machine.heap.write(history, "open", True)
    for target, source in _updates(node):
        held = _held_by(value) if (value := _peek(frame, source)) else NO_TAINTS
        if value and presumed_in(held) and isinstance(node, cst.Assign):
            assign(source, scoring.confirmed(value), frame)
        if value and _is_a_score(value) and isinstance(_peek(frame, target), Const):
            assign(target, Derived(), frame)


def _histories(frame: Frame, node: cst.If | cst.Assign, loop: Loop) -> list[tuple[Items, Value]]:
    """The lists of earlier passes' scores that a test reads, each with a stand-in for those."""
    if type(node) is not cst.If or ".append(" not in frame.statement.text:
        return []
    variables = (each for each in walk(node.test) if type(each) in (cst.Name, cst.Attribute))
    read = [(each, value) for each in variables if (value := _peek(frame, each))]
    if not any(type(value) is Items for _, value in read):
        return []
    found = {frame.statement.code(each): value for each, value in read}
    scored = [name for name, value in found.items() if _is_a_score(value)]
    return [
        (value, derived(taints_of(scoring.confirmed(found[score]))))
        for name, value in (found.items() if scored else ())
        if type(value) is Items and value.born < loop.born and not value.is_open
        for score in scored
        if f"{name}.append({score})" in frame.statement.text
    ]


def _is_a_score(value: Value) -> bool:
    return bool(scores_in(held := _held_by(value)) or presumed_in(held))


def _updates(node: cst.If | cst.Assign) -> Iterator[tuple[cst.BaseExpression, cst.BaseExpression]]:
    """Each `best` and `score` of `if ...: best = score` or `best = max(best, score)`."""
    if isinstance(node, cst.Assign):
        target = node.targets[0].target
        given = [each.value for each in node.value.args] if type(node.value) is cst.Call else []
        if len(given) == 2 and any(map(target.deep_equals, given)):
            if name_of(node.value).lower().startswith(("max", "min")):
                yield from ((target, each) for each in given)
        return
    for each in statements_in(node.body.body):
        if isinstance(each, cst.Assign):
            target, source = each.targets[0].target, each.value
            if isinstance(target, cst.Tuple) and isinstance(source, cst.Tuple):
                pairs = zip(target.elements, source.elements, strict=False)
                yield from ((a.value, b.value) for a, b in pairs)
            else:
                yield target, source


def _peek(frame: Frame, node: cst.CSTNode) -> Value | None:
    """What a variable, an attribute or a dict's entry holds, found without running anything."""
    owner: object = None
    if isinstance(node, cst.Name):
        owner, key = frame.scope, node.value
        while isinstance(owner, Scope) and key not in owner.fields:
            owner = owner.parent
    elif isinstance(node, cst.Attribute):
        owner, key = _peek(frame, node.value), node.attr.value
    elif isinstance(node, cst.Subscript) and isinstance(index := node.slice[0].slice, cst.Index):
        name = index.value
        given = Const(name.raw_value) if type(name) is cst.SimpleString else _peek(frame, name)
        if isinstance(given, Const):
            owner, key = _peek(frame, node.value), given.value
    found = (
        next(members(owner.stored(key))) if isinstance(owner, Scope | Instance | Entries) else None
    )
    return found if isinstance(found, Value) else None
