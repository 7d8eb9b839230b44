"""LK304. Sliding windows split at random, or a label whose horizon crosses the split."""

from collections.abc import Iterator

from leaklint.core.findings import Severity, Stage
from leaklint.domain.assumptions import Assumption, Basis
from leaklint.domain.rows import Style
from leaklint.lineage import doubts
from leaklint.lineage.record import Lineage
from leaklint.lineage.time_splits import first_to_draw, holdouts
from leaklint.lineage.traces import Note, model_notes, split_note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    found = list(holdouts(lineage))
    windowed = [each for each in found if each.split.timeline.windows and not each.split.grouped]
    repeats = set(windowed).difference(first_to_draw(windowed))
    for holdout in (each for each in found if each not in repeats):
        split, assessment = holdout.split, holdout.assessment
        site, notes = split.built or split.site, [split_note(split), *model_notes(assessment)]
        windows = split.timeline.windows
        if windows and split.random and not split.grouped:
            yield Report(
                site,
                Stage.SPLIT,
                "overlapping windows are split at random, so test windows share rows with training",
                "cut the series by time first, then build the windows of each side",
                [Note(windows.site, "windows built here", Stage.TIME), *notes],
                assumptions=doubts.of_time_split(lineage.facts, split, holdout.rows, assessment)
                + (() if windows.is_sure else (Assumption(Basis.UNKNOWN_STEP, windows.site),)),
            )
        elif split.chronological and (label := holdout.horizon):
            gap, forward = holdout.gap, split.style is Style.FORWARD
            if gap is not None and label.steps and (gap < label.steps if forward else gap == 0):
                yield Report(
                    site,
                    Stage.SPLIT,
                    f"the label looks {label.steps} rows ahead, across a gap of {gap:g}",
                    f"leave {label.steps} rows between the sides"
                    + f", with `gap={label.steps}`" * forward,
                    [Note(label.site, "label looks ahead here", Stage.TIME), *notes],
                    Severity.WARNING if forward else Severity.INFO,
                )
