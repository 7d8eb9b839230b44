"""All that was understood of a program, study by study, in the order in which it runs."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from leaklint.core.findings import Stage
from leaklint.domain.facts import Step
from leaklint.domain.rows import Origin, Role, Rows, Segment, Side, Source, Split, Style
from leaklint.domain.sites import Site
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.losses import Lost, leading_name
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note

_HOW = {
    Style.RANDOM: "at random",
    Style.BLOCKS: "as consecutive blocks",
    Style.FORWARD: "as earlier and later rows",
    Style.POSITION: "by position",
    Style.TIME: "by time",
    Style.VALUE: "by a column's values",
    Style.OPAQUE: "in a way that is out of sight",
}
_ROLES = {Role.TRAIN: "training", Role.VALIDATION: "validation", Role.TEST: "test"}
_MOST_TABLES_NAMED = 3


class _Event(NamedTuple):
    note: Note
    origins: set[Origin]


def studies(lineage: Lineage, entry: str) -> list[list[Note]]:
    """A study is all that happens to tables which meet, in a step, a model or a summary."""
    events = sorted(_events(lineage), key=lambda event: _when(event.note, entry))
    groups: list[set[Origin]] = []
    for event in events:
        met = [group for group in groups if group & event.origins]
        groups = [group for group in groups if not group & event.origins]
        groups.append(event.origins.union(*met))
    number = {origin: at for at, group in enumerate(groups) for origin in group}
    notes: dict[int, list[Note]] = {}
    for note, origins in events:
        notes.setdefault(min(map(number.__getitem__, origins), default=-1), []).append(note)
    # A file that leads nowhere, such as one of settings, is no study beside others.
    worked = [each for each in notes.values() if any(n.stage is not Stage.SOURCE for n in each)]
    return worked or list(notes.values())


def _when(note: Note, entry: str) -> tuple[object, ...]:
    """Imported modules run first. Code runs once its last operand has, and a call's body first."""
    ends: list[tuple[float, ...]] = [(inf,)]
    site: Site | None = note.site
    while site:
        span = site.span
        ends.insert(0, (span.cell or 0, span.end_line, span.end_column))
        site = site.caller
    return span.path == entry, span.path, ends, list(Stage).index(note.stage)


def _events(lineage: Lineage) -> Iterator[_Event]:
    events = list(_operations(lineage))
    reached = {origin for event in events for origin in event.origins}
    for origin in lineage.facts.origins:
        if origin.source is Source.FILE or (origin in reached and not origin.summarises):
            name = lineage.facts.names.get(Segment(origin))
            role = f"{_ROLES[origin.role]} " if origin.role else ""
            verb = {Source.FILE: "are read", Source.SYNTHETIC: "are made"}.get(origin.source)
            message = f"{role}rows {verb or 'come from out of sight'}" + f" as `{name}`" * bool(
                name
            )
            yield _Event(Note(origin.site, message, Stage.SOURCE), {origin})
    yield from events


def _operations(lineage: Lineage) -> Iterator[_Event]:
    def event(site: Site, message: str, stage: Stage, rows: Rows) -> _Event:
        return _Event(Note(site, message, stage), _origins(rows))

    for split, (rows, _) in lineage.splits.items():
        table = _described(lineage, _before(split, rows))
        verb = "folds are cut from" if split.fold else "sides are cut from"
        yield event(split.site, f"{verb} {table} {_HOW[split.style]}", Stage.SPLIT, rows)
    used = {
        taint
        for assessment in lineage.assessments
        for taint in assessment.feature_taints | assessment.target_taints
    }
    for step in lineage.facts.steps:
        if step in used or (step.is_learned and not step.by_hand):
            yield event(step.site, _step_message(lineage, step), Stage.STEP, step.rows)
    losses = {model.training.site.place: model.loss for model in lineage.models}
    for training in lineage.facts.trainings:
        if training.supervised:
            rows = training.features.rows
            message = f"{training.name} is trained on {_described(lineage, rows)}"
            if loss := losses.get(training.site.place):
                message += " (never scored)" if loss.how is Lost.UNJUDGED else " (not followed)"
            yield event(training.site, message, Stage.TRAIN, rows)
    for assessment in lineage.assessments:
        if assessment.supervised or not assessment.trainings:
            rows = (*assessment.evaluation.features.rows, *assessment.trained)
            yield event(
                assessment.judged_at, _assessment_message(lineage, assessment), Stage.SCORE, rows
            )


def _step_message(lineage: Lineage, step: Step) -> str:
    name = f"`{step.name}`" if step.by_hand else step.name
    return f"{name} {'summarises' if step.keys else 'learns from'} {_described(lineage, step.rows)}"


def _assessment_message(lineage: Lineage, assessment: Assessment) -> str:
    model = (
        assessment.trainings[-1].name
        if assessment.trainings
        else "a model with no training in sight"
    )
    rows = _described(lineage, assessment.evaluation.features.rows)
    verdicts = ["held out"] * bool(assessment.held_out) + ["seen in training"] * bool(
        assessment.seen
    )
    verdict = " and partly ".join(verdicts) or "not known to be held out"
    return f"{model} {'is scored on' if assessment.scores else 'predicts'} {rows} ({verdict})"


def _before(split: Split, rows: Rows) -> Rows:
    def uncut(segment: Segment) -> Segment:
        cuts = [part.split for part in segment.path]
        return segment._replace(path=segment.path[: cuts.index(split) if split in cuts else None])

    return tuple(map(uncut, rows))


def _origins(rows: Rows) -> set[Origin]:
    return {each.origin for each in rows}.union(*(_origins(e.origin.summarises) for e in rows))


def _described(lineage: Lineage, rows: Rows) -> str:
    tables = list(dict.fromkeys(_table(lineage, each) for each in rows))
    if len(tables) > _MOST_TABLES_NAMED:
        tables[_MOST_TABLES_NAMED - 1 :] = [f"{len(tables) - _MOST_TABLES_NAMED + 1} other tables"]
    return " + ".join(tables) or "rows that are out of sight"


def _table(lineage: Lineage, segment: Segment) -> str:
    """The author's name for some rows, or else how they derive from rows that have one."""
    origin, path, copies = segment
    if name := lineage.facts.names.get(segment):
        return f"`{name}`"
    if copies:
        return f"{_table(lineage, Segment(origin, path))} resampled"
    if path:
        whole = _table(lineage, Segment(origin, path[:-1]))
        noun = "fold" if path[-1].split.fold else "part"
        if isinstance(path[-1].side, Side):
            return (
                f"the {'training' if path[-1].side is Side.KEPT else 'held-out'} {noun} of {whole}"
            )
        return whole if whole.startswith("part of") else f"part of {whole}"
    if origin.summarises:
        return f"a summary of {_described(lineage, origin.summarises)}"
    name = leading_name(origin.site)
    return f"the rows from `{name}`" if name else f"the rows made on line {origin.site.span.line}"
