"""Resampling whose copies of a row ended up on both sides of a split."""

from collections.abc import Iterator
from typing import NamedTuple

from leaklint.domain.assumptions import Assumptions
from leaklint.domain.relations import overlap, separator
from leaklint.domain.rows import Part, Resampled, Resampling, Rows, Segment, Style
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.record import Lineage


class Crossing(NamedTuple):
    """`assessment` is None where the sides go to a model that is out of sight."""

    copies: Resampling
    cut: Part
    trained: Rows
    held_out: Rows
    assessment: Assessment | None
    assumptions: Assumptions = ()


def copies_across(lineage: Lineage) -> Iterator[Crossing]:
    for assessment in lineage.assessments:
        # Folds whose predictions are never scored only cross-fit an estimate.
        if assessment.supervised and (
            assessment.scores or assessment.evaluation.in_search or not assessment.is_fold
        ):
            yield from _across(assessment.trained, assessment.held_out, assessment)
    for training, held_out, assumptions in lineage.sides:
        for each in _across(training.rows, held_out.rows, None):
            yield each._replace(assumptions=assumptions)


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
                if not (assessment and _may_lie_along_another_axis(copies, segment, assessment)):
                    yield Crossing(copies, part, trained, held_out, assessment)


def _may_lie_along_another_axis(copies: Resampling, rows: Segment, assessment: Assessment) -> bool:
    """Unseen code may read a stack as channels or steps. Copied samples need copied labels."""
    before = {part for each in copies.rows for part in each.path}
    since = (part.split for part in rows.path if part not in before)
    targets = [assessment.evaluation.target, *(each.target for each in assessment.trainings)]
    labels = next(filter(None, targets), None)
    return (
        copies.how in (Resampled.AUGMENTED, Resampled.DUPLICATED)
        and any(split.style is Style.OPAQUE and not split.fold for split in since)
        and labels is not None
        and not any(each.copies for each in labels.rows)
    )


def was_trained_on(copies: Resampling, trained: Rows) -> bool:
    return overlap(copies.rows, trained) or any(copies in each.copies for each in trained)
