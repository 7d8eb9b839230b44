"""LK305. A split by position of temporal rows that are not in time order."""

from collections.abc import Iterator
from itertools import takewhile

from leaklint.core.findings import Stage
from leaklint.domain.rows import (
    Interval,
    Order,
    Rows,
    Split,
    Style,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
    model_notes,
)
from leaklint.lineage.trials import Trial
from leaklint.rules.report import Report

_DISORDERS = {
    Order.SHUFFLED: "shuffled",
    Order.BY_OTHER_KEY: "sorted by another key",
    Order.NEWEST_FIRST: "sorted newest first",
}


def check(lineage: Lineage) -> Iterator[Report]:
    for split, (rows, trial) in lineage.splits.items():
        timeline = split.timeline
        if timeline.order not in _DISORDERS or timeline.ordered_at is None:
            continue
        positional = split.style is Style.POSITION and lineage.time_evidence(split, rows)
        if split.style is Style.FORWARD or (positional and not _holds_out_the_newest(split, trial)):
            yield Report(
                split.site,
                Stage.SPLIT,
                f"the split goes by position, but the rows are {_DISORDERS[timeline.order]}",
                f"sort {_table(lineage, split, rows)} by time, oldest first, before the split",
                [Note(timeline.ordered_at, "reordered here", Stage.TIME), *model_notes(trial)],
            )


def _table(lineage: Lineage, split: Split, rows: Rows) -> str:
    """The name of the rows as they were before the split."""
    whole = tuple(
        each._replace(path=tuple(takewhile(lambda part: part.split is not split, each.path)))
        for each in rows
    )
    return lineage.name(whole, "the rows")


def _holds_out_the_newest(split: Split, trial: Trial | None) -> bool:
    part = trial.separator() if trial else None
    leading = part is not None and isinstance(part.side, Interval) and part.side.low is None
    return leading and split.timeline.order is Order.NEWEST_FIRST
