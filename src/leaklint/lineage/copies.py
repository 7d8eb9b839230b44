"""Resampling whose copies of a row ended up on both sides of a split."""

from collections.abc import Iterator
from typing import NamedTuple

from leaklint.domain.relations import overlap, separator
from leaklint.domain.rows import Part, Resampling, Rows
from leaklint.lineage.assessments import Assessment, saved_sides
from leaklint.lineage.record import Lineage


class Crossing(NamedTuple):
    """`assessment` is None where the sides are saved for a later stage."""

    copies: Resampling
    cut: Part
    trained: Rows
    held_out: Rows
    assessment: Assessment | None


def copies_across(lineage: Lineage) -> Iterator[Crossing]:
    for assessment in lineage.assessments:
        # Folds whose predictions are never scored only cross-fit an estimate.
        if assessment.supervised and (
            assessment.scores or assessment.evaluation.in_search or not assessment.is_fold
        ):
            yield from _across(assessment.trained, assessment.held_out, assessment)
    for training, held_out in saved_sides(lineage.facts, lineage.assessments):
        yield from _across(training.rows, held_out.rows, None)


def _across(trained: Rows, held_out: Rows, assessment: Assessment | None) -> Iterator[Crossing]:
    for segment in held_out:
        part = separator(segment, trained)
        # Copies keep their row's group, date and fold number: a cut by those is safe.
        if (
            part is None
            or part.split.grouped
            or (part.split.column and not part.split.ignores_groups)
        ):
            continue
        for copies in segment.copies:
            before_the_cut = all(part not in each.path for each in copies.rows)
            if before_the_cut and was_trained_on(copies, trained):
                yield Crossing(copies, part, trained, held_out, assessment)


def was_trained_on(copies: Resampling, trained: Rows) -> bool:
    return overlap(copies.rows, trained) or any(copies in each.copies for each in trained)
