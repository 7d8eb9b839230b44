"""LK105. A clusterer fitted on held-out rows, or again on a later snapshot."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import Learns
from leaklint.lineage.record import Lineage
from leaklint.lineage.time_summaries import refitted_later
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report, sides
from leaklint.rules.steps import exposure_report, step_report


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        if exposure.step.learns is Learns.CLUSTERS and not exposure.saw_training:
            training, held_out = sides(lineage, exposure)
            yield exposure_report(
                exposure,
                f"{exposure.step.name} is fitted on held-out rows, so its ids mean something new",
                f"fit the clusterer on {training} and call its `predict` on {held_out}",
            )
    for earlier, later in refitted_later(lineage.facts):
        first = lineage.name(earlier.rows, "the earlier snapshot")
        second = lineage.name(later.rows, "the later one")
        yield step_report(
            later,
            f"{later.name} is fitted again on a later snapshot, so its ids mean something new",
            f"keep the clusterer fitted on {first} and call its `predict` on {second}",
            [Note(earlier.site, "fitted on the earlier snapshot here", Stage.TRAIN)],
        )
