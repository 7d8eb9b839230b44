"""Resampling whose copies of a row ended up on both sides of a split."""

from collections.abc import Iterator

from leaklint.domain.rows import Resampling, overlap, separator
from leaklint.lineage.record import Lineage
from leaklint.lineage.trials import Trial


def copies_across(lineage: Lineage) -> Iterator[tuple[Trial, Resampling]]:
    for trial in lineage.trials:
        for segment in trial.held_out if trial.supervised else ():
            part = separator(segment, trial.trained)
            # Copies keep their row's group, date and fold number: a cut by those is safe.
            if (
                part is None
                or part.split.grouped
                or (part.split.column and not part.split.ignores_groups)
            ):
                continue
            for copies in segment.copies:
                before_the_cut = all(part not in each.path for each in copies.rows)
                if before_the_cut and was_trained_on(copies, trial):
                    yield trial, copies


def was_trained_on(copies: Resampling, trial: Trial) -> bool:
    return overlap(copies.rows, trial.trained) or any(
        copies in each.copies for each in trial.trained
    )
