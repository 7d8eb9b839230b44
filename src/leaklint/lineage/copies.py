"""Resampling whose copies of a row ended up on both sides of a split."""

from collections.abc import Iterator
from typing import NamedTuple

from leaklint.domain.rows import Part, Resampling, Rows, overlap, separator
from leaklint.lineage.record import Lineage
from leaklint.lineage.trials import Trial, saved_sides


class Crossing(NamedTuple):
    """`trial` is None where the sides are saved for a later stage."""

    copies: Resampling
    cut: Part
    trained: Rows
    held_out: Rows
    trial: Trial | None


def copies_across(lineage: Lineage) -> Iterator[Crossing]:
    for trial in lineage.trials:
        # Folds whose predictions are never scored only cross-fit an estimate.
        if trial.supervised and (trial.scores or trial.evaluation.in_search or not trial.is_fold):
            yield from _across(trial.trained, trial.held_out, trial)
    for training, held_out in saved_sides(lineage.facts, lineage.trials):
        yield from _across(training.rows, held_out.rows, None)


def _across(trained: Rows, held_out: Rows, trial: Trial | None) -> Iterator[Crossing]:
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
                yield Crossing(copies, part, trained, held_out, trial)


def was_trained_on(copies: Resampling, trained: Rows) -> bool:
    return overlap(copies.rows, trained) or any(copies in each.copies for each in trained)
