"""LK205. Copies of a row on both sides of a random split."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.rows import (
    Resampled,
    Resampling,
    overlap,
)
from leaklint.domain.sites import Site
from leaklint.lineage.copies import copies_across
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
    model_notes,
    trial_notes,
)
from leaklint.lineage.trials import Trial
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for trial, copies in copies_across(lineage):
        part = trial.separator()
        mixes = part is not None and (part.split.random or part.split.fold)
        if copies.how is Resampled.DUPLICATED and mixes and not _is_feature(trial, copies):
            if not any(
                copies in each.copies for _, rows in lineage.facts.deduplications for each in rows
            ):
                yield Report(
                    copies.site,
                    Stage.RESAMPLE,
                    f"{copies.name} multiplies rows before a random split",
                    "split first, and multiply only "
                    + lineage.name(trial.trained, "the training rows"),
                    trial_notes(trial),
                )
    yield from _dropped_too_late(lineage)


def _dropped_too_late(lineage: Lineage) -> Iterator[Report]:
    for split, (rows, trial) in lineage.splits.items():
        if split.random and trial and (sites := _deduplicated_per_side(lineage, trial)):
            yield Report(
                split.site,
                Stage.SPLIT,
                "duplicates are dropped within each side, so those across the split remain",
                f"drop the duplicates of {lineage.name(rows, 'the table')} before the split",
                [Note(sites[0], "duplicates dropped here", Stage.STEP), *model_notes(trial)],
            )


def _is_feature(trial: Trial, copies: Resampling) -> bool:
    """Rows that `explode` made differ in the exploded column, if the model sees it."""
    features = trial.evaluation.features
    if copies.column is None:
        return False
    read = any(each.name == copies.column for each in features.whole.inputs)
    return read or (features.rest is not None and copies.column not in features.dropped)


def _deduplicated_per_side(lineage: Lineage, trial: Trial) -> list[Site]:
    seen = [
        (site, overlap(rows, trial.trained), overlap(rows, trial.held_out))
        for site, rows in lineage.facts.deduplications
    ]
    kinds = {(training, held_out) for _, training, held_out in seen} - {(False, False)}
    return (
        [site for site, _, held_out in seen if held_out]
        if kinds == {(True, False), (False, True)}
        else []
    )
