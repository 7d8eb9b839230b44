"""LK305. A split by position of temporal rows that are not in time order."""

from collections.abc import Iterator
from itertools import takewhile

from leaklint.core.findings import Stage
from leaklint.domain.rows import Order, Rows, Split
from leaklint.lineage.record import Lineage
from leaklint.lineage.time_splits import holdouts
from leaklint.lineage.traces import Note, model_notes
from leaklint.rules.report import Report

_DISORDERS = {
    Order.SHUFFLED: "shuffled",
    Order.BY_OTHER_KEY: "sorted by another key",
    Order.NEWEST_FIRST: "sorted newest first",
}


def check(lineage: Lineage) -> Iterator[Report]:
    causes = set()
    disordered = (each for each in holdouts(lineage) if each.split.timeline.order in _DISORDERS)
    for holdout in sorted(disordered, key=lambda each: each.split.site.span.order):
        split, rows, assessment, _ = holdout
        timeline = split.timeline
        if timeline.ordered_at and holdout.takes_position_for_time:
            if timeline.ordered_at in causes:
                continue
            causes.add(timeline.ordered_at)
            yield Report(
                split.site,
                Stage.SPLIT,
                f"the split goes by position, but the rows are {_DISORDERS[timeline.order]}",
                f"sort {_table(lineage, split, rows)} by time, oldest first, before the split",
                [Note(timeline.ordered_at, "reordered here", Stage.TIME), *model_notes(assessment)],
                assumptions=lineage.time_assumptions(rows, timeline),
            )


def _table(lineage: Lineage, split: Split, rows: Rows) -> str:
    """The name of the rows as they were before the split."""
    whole = tuple(
        each._replace(path=tuple(takewhile(lambda part: part.split is not split, each.path)))
        for each in rows
    )
    return lineage.name(whole, "the rows")
