"""LK202. Resampling applied to held-out rows."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.rows import Resampled, Resampling
from leaklint.lineage.copies import was_trained_on
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import assessment_notes
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for assessment in lineage.assessments:
        for segment in assessment.held_out if assessment.trained and assessment.scores else ():
            for copies in segment.copies:
                if _changes_the_mix(copies) and not was_trained_on(copies, assessment.trained):
                    held_out = lineage.name(copies.rows, "the held-out rows")
                    yield Report(
                        copies.site,
                        Stage.RESAMPLE,
                        f"{copies.name} resamples held-out rows, so the score fits no real data",
                        f"resample the training rows only, and score on {held_out} as it is",
                        assessment_notes(assessment),
                    )


def _changes_the_mix(copies: Resampling) -> bool:
    """Draws that a loop repeats are a bootstrap interval of the score."""
    if copies.how is Resampled.BOOTSTRAP:
        return not copies.in_loop
    return copies.how in (Resampled.OVER, Resampled.UNDER)
