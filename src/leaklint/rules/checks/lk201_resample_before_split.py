"""LK201. Oversampling or augmentation before a split."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.rows import Resampled
from leaklint.lineage.copies import copies_across
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import model_notes, split_note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for copies, cut, trained, _, assessment, assumptions in copies_across(lineage):
        if copies.how in (Resampled.OVER, Resampled.BOOTSTRAP, Resampled.AUGMENTED):
            training = lineage.name(trained, "the training rows")
            yield Report(
                copies.site,
                Stage.RESAMPLE,
                f"{copies.name} runs before the split, so copies of a row land on both sides",
                "put the sampler in an imbalanced-learn `Pipeline` with the model"
                if assessment and assessment.is_fold
                else f"split first, then resample only {training}",
                [split_note(cut.split), *model_notes(assessment)],
                assumptions=assumptions,
                # One class after another is drawn anew.
                works=[(cut, copies.site.body)] if copies.how is Resampled.BOOTSTRAP else [],
            )
