"""LK303. A value from later rows among the features."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.lineage.features import lookaheads
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, time_notes
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for training in lineage.facts.trainings:
        for ahead, evidence in lookaheads(lineage, training):
            table = lineage.name(training.features.rows, "the features")
            yield Report(
                ahead.site,
                Stage.STEP,
                f"{ahead.name} brings later rows into the features",
                "look back only: `ffill`, a positive `shift`, a trailing window or a backward "
                f"join; or keep it out of {table}",
                [*time_notes(evidence), Note(training.site, "model trained here", Stage.TRAIN)],
                assumptions=()
                if ahead.evidence
                else lineage.time_assumptions(training.features.rows, training.features.timeline),
                works=[ahead.site, (ahead.fills_gaps or ahead.name, ahead.site.body, training)],
            )
