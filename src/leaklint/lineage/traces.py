"""The places that a finding shows as its evidence."""

from typing import NamedTuple

from leaklint.core.findings import Stage
from leaklint.domain.assumptions import Assumptions
from leaklint.domain.rows import Rows, Side, Split
from leaklint.domain.sites import Site
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.exposures import Exposure


class Note(NamedTuple):
    site: Site
    message: str
    stage: Stage
    # What it takes on trust, besides what the facts at its site assume.
    assumptions: Assumptions = ()


def split_note(split: Split) -> Note:
    return Note(split.site, "split into folds here" if split.fold else "split here", Stage.SPLIT)


def held_out_notes(rows: Rows, assessment: Assessment | None) -> list[Note]:
    """Why these rows count as held out."""
    part = assessment.separator(rows) if assessment else None
    if part is None and rows:
        cuts = [each for each in rows[0].path if each.side is Side.HELD_OUT]
        part = cuts[-1] if cuts else None
    if part:
        return [split_note(part.split)]
    return [
        Note(each.origin.site.outermost, "held-out rows come from here", Stage.SOURCE)
        for each in rows[:1]
    ]


def model_notes(assessment: Assessment | None) -> list[Note]:
    if assessment is None:
        return []
    notes = [
        Note(each.site, "model trained here", Stage.TRAIN) for each in assessment.trainings[-1:]
    ]
    verb = "scored" if assessment.scores else "applied"
    return [
        *notes,
        Note(
            assessment.judged_at,
            f"{'and' if notes else 'model'} {verb} here",
            Stage.SCORE,
            assessment.assumptions,
        ),
    ]


def assessment_notes(assessment: Assessment, rows: Rows | None = None) -> list[Note]:
    return [*held_out_notes(rows or assessment.held_out, assessment), *model_notes(assessment)]


def exposure_notes(exposure: Exposure) -> list[Note]:
    notes = [
        note._replace(assumptions=exposure.assumptions)
        for note in held_out_notes(exposure.held_out, exposure.assessment)
    ]
    stacked = exposure.step.data.stacked
    if exposure.combined and stacked:
        notes.append(Note(stacked, "stacked here", Stage.COMBINE))
    return [*notes, *model_notes(exposure.assessment)]


def time_notes(evidence: Site | None) -> list[Note]:
    return [Note(evidence, "rows follow time here", Stage.TIME)] if evidence else []
