"""LK303. A value from later rows among the features."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.assumptions import Assumption, Assumptions, Basis
from leaklint.domain.data import Data
from leaklint.domain.facts import Lookahead, Training
from leaklint.lineage.features import awaiting_a_model, lookaheads, model_inputs
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, time_notes
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for training, features in model_inputs(lineage):
        for ahead, evidence in lookaheads(lineage, training, features):
            notes = [*time_notes(evidence), Note(training.site, "model trained here", Stage.TRAIN)]
            assumed = (
                () if ahead.evidence else lineage.time_assumptions(features.rows, features.timeline)
            )
            yield _report(lineage, ahead, features, notes, assumed, training)
    for data, ahead, evidence in awaiting_a_model(lineage):
        assumed = (Assumption(Basis.UNSEEN_MODEL, ahead.site),)
        yield _report(lineage, ahead, data, time_notes(evidence), assumed, None)


def _report(
    lineage: Lineage,
    ahead: Lookahead,
    features: Data,
    notes: list[Note],
    assumed: Assumptions,
    training: Training | None,
) -> Report:
    return Report(
        ahead.site,
        Stage.STEP,
        f"{ahead.name} brings later rows into the features",
        "look back only: `ffill`, a positive `shift`, a trailing window or a backward "
        f"join; or keep it out of {lineage.name(features.rows, 'the features')}",
        notes,
        assumptions=assumed,
        works=[ahead.site, (ahead.fills_gaps or ahead.name, ahead.site.body, training)],
    )
