"""A call of scikit-learn's `train_test_split`, and the variables that take its sides."""

from collections.abc import Hashable, Iterable

import libcst as cst

from leaklint.domain.rows import Role, Segment, Side
from leaklint.domain.values import External
from leaklint.fixes.case import Program
from leaklint.fixes.editing import require
from leaklint.interpret.journal.entries import Event
from leaklint.library.api import Does
from leaklint.source import nodes

_BY_USE = (Role.TRAIN, Role.VALIDATION, Role.TEST)


def split_at(program: Program, call: Event) -> Event:
    callee = call.operands[0].value if call.operands else None
    require(isinstance(callee, External) and callee.path.startswith("sklearn"))
    require(call.name == "train_test_split" and call.arguments and not call.is_starred)
    require(_training_sides(program, call) == {Side.KEPT})
    return program.runs_once(call)


def has_reversed_split(program: Program) -> bool:
    """The findings take a split's first side for the training one, so no fix can rest on them."""
    calls = (each for each in program.journal.events if each.does is Does.SPLIT_IN_TWO)
    return any(_training_sides(program, each) == {Side.HELD_OUT} for each in calls)


def _training_sides(program: Program, call: Event) -> set[Hashable]:
    """The sides that a model learns from alone. With no such model, the names must tell."""
    facts, place = program.record.facts, (call.run.statement, call.node)

    def sides_of(rows: Iterable[Segment]) -> set[Hashable]:
        return {part.side for each in rows for part in each.path if part.split.site.place == place}

    models = [each for each in facts.trainings if each.supervised] or facts.trainings
    learned = [sides_of(data.rows) for e in models for data in (e.features, e.target) if data]
    if found := {side for each in learned if len(each) == 1 for side in each}:
        return found
    ranks = {
        side: _BY_USE.index(role)
        for segment, role in facts.named_roles.items()
        for side in sides_of([segment._replace(path=segment.path[-1:])])
    }
    first, second = (ranks.get(each, 1) for each in (Side.KEPT, Side.HELD_OUT))
    if first != second:
        return {Side.KEPT if first < second else Side.HELD_OUT}
    # Sides that no code reads are what scikit-learn says they are.
    is_read = any(each.held.made is call and each is not call for each in program.journal.events)
    return set() if is_read else {Side.KEPT}


def sides(split: Event, argument: Event) -> tuple[str, str]:
    """The variables for the training and held-out rows of one argument."""
    node = split.run.node
    require(isinstance(node, cst.Assign) and node.value is split.node and len(node.targets) == 1)
    targets = nodes.targets(node)
    names = [each.value for each in targets if isinstance(each, cst.Name)]
    require(len(names) == len(targets) == 2 * len(split.arguments) and argument in split.arguments)
    at = 2 * split.arguments.index(argument)
    require(names.count(names[at]) == names.count(names[at + 1]) == 1)
    return names[at], names[at + 1]
