"""LK205. Copies of a row on both sides of a random split."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.lineage.duplicates import dropped_within_each_side, duplicates_across
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, model_notes, split_note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for copies, cut, trained, _, assessment, assumptions in duplicates_across(lineage):
        yield Report(
            copies.site,
            Stage.RESAMPLE,
            f"{copies.name} multiplies rows before a random split",
            f"split first, and multiply only {lineage.name(trained, 'the training rows')}",
            [split_note(cut.split), *model_notes(assessment)],
            assumptions=assumptions,
        )
    for split, (rows, assessment) in lineage.splits.items():
        if split.random and assessment and (site := dropped_within_each_side(lineage, assessment)):
            yield Report(
                split.site,
                Stage.SPLIT,
                "duplicates are dropped within each side, so those across the split remain",
                f"drop the duplicates of {lineage.name(rows, 'the table')} before the split",
                [Note(site, "duplicates dropped here", Stage.STEP), *model_notes(assessment)],
                works=[(site.place, split.site.body)],
            )
