"""LK304. Sliding windows split at random, or a label whose horizon crosses the split."""

from collections.abc import Iterator

from leaklint.core.findings import Severity, Stage
from leaklint.domain.facts import (
    Lookahead,
    in_order,
)
from leaklint.domain.rows import (
    Interval,
    Split,
    Style,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
    model_notes,
    split_note,
)
from leaklint.lineage.trials import Trial
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for split, (_, trial) in lineage.splits.items():
        site, notes = split.built or split.site, [split_note(split), *model_notes(trial)]
        windows = split.timeline.windows
        if windows and split.random and not split.grouped:
            yield Report(
                site,
                Stage.SPLIT,
                "overlapping windows are split at random, so test windows share rows with training",
                "cut the series by time first, then build the windows of each side",
                [Note(windows, "windows built here", Stage.TIME), *notes],
            )
        elif trial and split.chronological and (label := _horizon(trial)):
            gap = _gap(split, trial)
            forward = split.style is Style.FORWARD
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


def _horizon(trial: Trial) -> Lookahead | None:
    ahead = [m for m in in_order(trial.target_marks, Lookahead) if (m.steps or 0) > 1]
    return max(ahead, key=lambda mark: mark.steps or 0, default=None)


def _gap(split: Split, trial: Trial) -> float | None:
    part = trial.separator()
    if part is None or not isinstance(part.side, Interval):
        purged = part is not None and any(
            each.path[-1].cut != part.cut for each in trial.trained if each.path
        )
        return None if purged else split.gap
    ends = {
        other.side.high
        for segment in trial.trained
        for other in segment.path
        if other.cut == part.cut and isinstance(other.side, Interval)
    }
    return 0 if ends == {part.side.low} else None
