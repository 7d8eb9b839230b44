"""LK301. Temporal data split without regard to time."""

from collections.abc import Iterator

from leaklint.core.findings import Severity, Stage
from leaklint.domain.rows import (
    Order,
    Style,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    model_notes,
    split_note,
    time_notes,
)
from leaklint.lineage.trials import Trial
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for split, (rows, trial) in lineage.splits.items():
        evidence = lineage.time_evidence(split, rows)
        if evidence is None or split.grouped or split.style not in (Style.RANDOM, Style.BLOCKS):
            continue
        earlier = [part.split for each in rows for part in each.path if part.split is not split]
        if any(
            each.style is Style.RANDOM and each.timeline.evidence and each in lineage.splits
            for each in earlier
        ):
            continue  # the rows were shuffled by a split that is reported itself
        table = lineage.name(rows, "the rows")
        if split.style is Style.RANDOM or split.timeline.order is Order.SHUFFLED:
            message, severity = "temporal rows are split at random", None
        else:
            message = "K-fold on temporal rows trains most folds on later rows"
            tested = any(each.scores and _is_later(each) for each in lineage.untouched_tests(rows))
            severity = Severity.INFO if tested else Severity.WARNING
        yield Report(
            split.built or split.site,
            Stage.SPLIT,
            message,
            f"sort {table} by time and use `TimeSeriesSplit`"
            if split.fold
            else f"sort {table} by time and hold out the latest rows, as with `shuffle=False`",
            [*time_notes(evidence), split_note(split), *model_notes(trial)],
            severity,
        )


def _is_later(trial: Trial) -> bool:
    part = trial.separator()
    return part is None or not part.split.random
