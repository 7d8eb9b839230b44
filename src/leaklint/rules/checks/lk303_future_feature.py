"""LK303. A value from later rows among the features."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import (
    Lookahead,
    in_order,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
    time_notes,
)
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for training in lineage.facts.trainings:
        features = training.features
        labels = training.target.marks if training.target else frozenset()
        # A model of one series has only a target.
        has_features = training.supervised and (training.target is not None or not features.series)
        for mark in in_order(features.marks, Lookahead) if has_features else ():
            if mark in labels and not mark.fills_gaps:
                continue
            evidence = mark.evidence or features.timeline.evidence
            evidence = evidence or lineage.configured_time(features.rows)
            if evidence:
                yield Report(
                    mark.site,
                    Stage.STEP,
                    f"{mark.name} brings later rows into the features",
                    "look back only: `ffill`, a positive `shift`, a trailing window or a backward "
                    f"join; or keep it out of {lineage.name(features.rows, 'the features')}",
                    [*time_notes(evidence), Note(training.site, "model trained here", Stage.TRAIN)],
                )
