"""LK301. Temporal data split without regard to time."""

from collections.abc import Iterator

from leaklint.core.findings import Severity, Stage
from leaklint.domain.rows import Order, Style
from leaklint.lineage import doubts, time_splits
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import model_notes, split_note, time_notes
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for holdout in time_splits.first_to_mix_times(lineage):
        split, table = holdout.split, lineage.name(holdout.rows, "the rows")
        if split.style is Style.RANDOM or split.timeline.order is Order.SHUFFLED:
            message, severity = "temporal rows are split at random", None
        else:
            message = "K-fold on temporal rows trains most folds on later rows"
            severity = Severity.WARNING
        folds = (holdout.rows, split.style, split.site.statement.document.path)
        yield Report(
            split.built or split.site,
            Stage.SPLIT,
            message,
            f"sort {table} by time and use `TimeSeriesSplit`"
            if split.fold
            else f"sort {table} by time and hold out the latest rows, as with `shuffle=False`",
            [*time_notes(holdout.evidence), split_note(split), *model_notes(holdout.assessment)],
            Severity.INFO if time_splits.is_tested_later(lineage, holdout) else severity,
            assumptions=doubts.of_time_split(lineage.facts, split, holdout.rows, holdout.assessment)
            + lineage.time_assumptions(holdout.rows, split.timeline),
            # Each score or model gets the same folds from a call of its own.
            works=[folds] if split.fold and not split.built else [],
        )
