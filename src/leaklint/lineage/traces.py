"""The places that a finding shows as its evidence."""

from typing import NamedTuple

from leaklint.core.findings import Stage
from leaklint.domain.assumptions import Assumptions
from leaklint.domain.rows import Rows, Side, Source, Split
from leaklint.domain.sites import Site
from leaklint.lineage.exposures import Exposure
from leaklint.lineage.record import Lineage
from leaklint.lineage.trials import Trial


class Note(NamedTuple):
    site: Site
    message: str
    stage: Stage
    # What it takes on trust, besides what the facts at its site assume.
    assumptions: Assumptions = ()


def split_note(split: Split) -> Note:
    return Note(split.site, "split into folds here" if split.fold else "split here", Stage.SPLIT)


def held_out_notes(rows: Rows, trial: Trial | None) -> list[Note]:
    """Why these rows count as held out."""
    part = trial.separator(rows) if trial else None
    if part is None and rows:
        cuts = [each for each in rows[0].path if each.side is Side.HELD_OUT]
        part = cuts[-1] if cuts else None
    if part:
        return [split_note(part.split)]
    return [
        Note(each.origin.site.outermost, "held-out rows come from here", Stage.SOURCE)
        for each in rows[:1]
    ]


def model_notes(trial: Trial | None) -> list[Note]:
    if trial is None:
        return []
    notes = [Note(each.site, "model trained here", Stage.TRAIN) for each in trial.trainings[-1:]]
    verb = "scored" if trial.scores else "applied"
    return [
        *notes,
        Note(
            trial.judged_at,
            f"{'and' if notes else 'model'} {verb} here",
            Stage.SCORE,
            trial.assumptions,
        ),
    ]


def trial_notes(trial: Trial, rows: Rows | None = None) -> list[Note]:
    return [*held_out_notes(rows or trial.held_out, trial), *model_notes(trial)]


def exposure_notes(exposure: Exposure) -> list[Note]:
    notes = [
        note._replace(assumptions=exposure.assumptions)
        for note in held_out_notes(exposure.held_out, exposure.trial)
    ]
    stacked = exposure.step.data.stacked
    if exposure.combined and stacked:
        notes.append(Note(stacked, "stacked here", Stage.COMBINE))
    return [*notes, *model_notes(exposure.trial)]


def time_notes(evidence: Site | None) -> list[Note]:
    return [Note(evidence, "rows follow time here", Stage.TIME)] if evidence else []


def overview(lineage: Lineage) -> list[Note]:
    """Everything that was understood: sources, splits, learned steps, models and evaluations."""
    facts = lineage.facts
    used = {mark for trial in lineage.trials for mark in trial.feature_marks | trial.target_marks}
    notes = [
        Note(
            origin.site,
            f"{origin.role.name.lower() + ' ' if origin.role else ''}rows come from here",
            Stage.SOURCE,
        )
        for origin in facts.origins
        if origin.source is Source.FILE or origin.role
    ]
    for split in lineage.splits:
        how = "at random" if split.random else f"by {split.style.name.lower()}"
        notes.append(Note(split.site, f"split {how}", Stage.SPLIT))
    for step in facts.steps:
        if step in used or (step.is_learned and not step.by_hand):
            rows = _described(lineage, step.rows)
            notes.append(
                Note(
                    step.site,
                    f"{step.name} {'summarises' if step.keys else 'learns from'} {rows}",
                    Stage.STEP,
                )
            )
    for training in facts.trainings:
        if training.supervised:
            rows = _described(lineage, training.features.rows)
            notes.append(Note(training.site, f"{training.name} is trained on {rows}", Stage.TRAIN))
    for trial in lineage.trials:
        rows = _described(lineage, trial.evaluation.features.rows)
        status = "held out" if trial.held_out else "seen in training" if trial.seen else "unplaced"
        verb = "scored" if trial.scores else "predicted"
        notes.append(Note(trial.judged_at, f"{verb} on {rows} ({status})", Stage.SCORE))
    return notes


def _described(lineage: Lineage, rows: Rows) -> str:
    described = dict.fromkeys(lineage.facts.names.get(each, "unnamed rows") for each in rows)
    return " + ".join(described) or "no known rows"
