"""LK204. One entity's rows on both sides of a split."""

from collections.abc import Iterator

from leaklint.core.findings import Severity, Stage
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, model_notes, split_note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for split, (rows, assessment) in lineage.splits.items():
        site = split.built or split.site
        notes = [split_note(split), *model_notes(assessment)]
        if split.ignores_groups and assessment:
            yield Report(
                site,
                Stage.SPLIT,
                "`groups` is given to a splitter that ignores it",
                "use `GroupKFold`, `StratifiedGroupKFold` or `GroupShuffleSplit`",
                notes,
            )
        if not split.random or split.grouped or not rows:
            continue
        origin = rows[0].origin
        if len(rows) == 1 and (len(origin.keys) == 1 or origin.as_of):
            continue
        if column := lineage.mentioned(rows, lineage.hints.group_columns):
            yield Report(site, Stage.SPLIT, _message(column), _advice(column), notes)
        elif rows[0].origin in lineage.facts.repeats and assessment:
            column, evidence = lineage.facts.repeats[rows[0].origin]
            yield Report(
                site,
                Stage.SPLIT,
                _message(column),
                f"if the model is meant for new entities, {_advice(column)}",
                [Note(evidence, f"`{column}` repeats here", Stage.SOURCE), *notes],
                Severity.INFO,
            )


def _message(column: object) -> str:
    return f"rows with the same `{column}` fall on both sides of a random split"


def _advice(column: object) -> str:
    return f"split with `GroupShuffleSplit` or `GroupKFold`, with `{column}` as the groups"
