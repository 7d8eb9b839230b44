"""The sides of splits that no model in sight is judged on, but that one out of sight will be."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from leaklint.domain.assumptions import Assumption, Assumptions, Basis
from leaklint.domain.data import Data
from leaklint.domain.facts import Facts
from leaklint.domain.relations import Relation, overlap, relate, separator
from leaklint.domain.rows import Role, Side
from leaklint.lineage.assessments import Assessment


class Sides(NamedTuple):
    training: Data
    held_out: Data
    # Sides that are saved assume nothing.
    assumptions: Assumptions = ()


def unjudged_sides(facts: Facts, assessments: list[Assessment]) -> list[Sides]:
    return [*_paired(facts, facts.saved, assessments), *_handed_on(facts, assessments)]


def _handed_on(facts: Facts, assessments: list[Assessment]) -> Iterator[Sides]:
    """A splitter's sides that both go to code in which we see no model use the held-out one."""
    given = (each.held for found in facts.bindings.values() for each in found if each.is_given)
    trained = (each.features for each in facts.trainings if each.supervised)
    splits = {split for split, _ in facts.splits if not split.fold}
    tables = [
        data
        for data in (*given, *facts.given_to_unseen.values(), *trained)
        if isinstance(data, Data)
        and any(part.split in splits for each in data.rows[:1] for part in each.path[-1:])
    ]
    inputs = [each.features for each in facts.evaluations]
    inputs += [each.features for each in facts.trainings]
    # Labels may have an origin of their own, and still share the cut of their features.
    used = {part for data in inputs for each in data.rows for part in each.path}
    for training, held_out, _ in _paired(facts, tables, assessments):
        part = separator(held_out.rows[0], training.rows)
        if part and part.side is Side.HELD_OUT and part not in used:
            yield Sides(training, held_out, (Assumption(Basis.HANDED_ON, part.split.site),))


def _paired(facts: Facts, tables: Iterable[Data], assessments: list[Assessment]) -> Iterator[Sides]:
    distinct = {(each.rows, each.taints): each for each in tables}.values()
    roles = {each.rows: {facts.role(segment) for segment in each.rows} for each in distinct}
    for held_out in distinct:
        rows = held_out.rows
        if not rows or roles[rows] - {Role.VALIDATION, Role.TEST}:
            continue
        if not any(overlap(assessment.held_out, rows) for assessment in assessments):
            for training in distinct:
                if roles[training.rows] == {Role.TRAIN} and separator(rows[0], training.rows):
                    if relate(rows, training.rows) is Relation.DISJOINT:
                        yield Sides(training, held_out)
