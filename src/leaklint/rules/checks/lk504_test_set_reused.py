"""LK504. Several models or settings scored on one held-out set, with no other scored once."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.relations import overlap
from leaklint.domain.rows import Rows
from leaklint.domain.sites import Site
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, held_out_notes
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    by_rows: dict[Rows, list[Assessment]] = {}
    for assessment in lineage.assessments:
        if (
            assessment.held_out
            and assessment.supervised
            and not assessment.is_fold
            and assessment.reported_scores
        ):
            by_rows.setdefault(assessment.held_out, []).append(assessment)
    reuses = {rows: _reuse(assessments) for rows, assessments in by_rows.items()}
    for rows, site in reuses.items():
        independent = any(not again and not overlap(rows, other) for other, again in reuses.items())
        if site and not independent:
            test = lineage.name(rows, "one held-out set")
            first = by_rows[rows][0]
            chose = [c for c in lineage.facts.choices if any(s.site == site for s in c.scores)]
            yield Report(
                site,
                Stage.SCORE,
                f"several models or settings are scored on {test}, and on nothing else",
                "compare them on a validation set, and keep a test set for the winner",
                [
                    *held_out_notes(rows, first),
                    Note(first.judged_at, "first scored here", Stage.SCORE),
                ],
                cause=chose[0].site.place if chose else None,
            )


def _reuse(assessments: list[Assessment]) -> Site | None:
    """The score in a loop, or the first score of a second model."""
    first = assessments[0]
    for assessment in assessments:
        score, part = assessment.reported_scores[0], assessment.separator()
        retrained = score.loop and any(each.loop is score.loop for each in assessment.trainings)
        redrawn = part is not None and part.split.loop is not None
        blended = not score.loop and score.site == first.reported_scores[0].site
        rival = assessment.evaluation.rivals(first.evaluation)
        if (retrained and not redrawn) or (rival and not blended):
            return score.site
    return None
