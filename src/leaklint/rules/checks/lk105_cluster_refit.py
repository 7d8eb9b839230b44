"""LK105. A clusterer fitted on held-out rows, or again on a later snapshot."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import (
    Learns,
    Step,
)
from leaklint.domain.linear import Linear
from leaklint.domain.rows import (
    Rows,
    Style,
    overlap,
    time_bounds,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
    exposure_notes,
)
from leaklint.rules.report import Report, sides


def check(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        if exposure.step.learns is Learns.CLUSTERS and not exposure.saw_training:
            training, held_out = sides(lineage, exposure)
            yield Report(
                exposure.step.site,
                Stage.STEP,
                f"{exposure.step.name} is fitted on held-out rows, so its ids mean something new",
                f"fit the clusterer on {training} and call its `predict` on {held_out}",
                exposure_notes(exposure),
            )
    clusterings = [step for step in lineage.facts.steps if step.learns is Learns.CLUSTERS]
    for later in clusterings:
        earlier = next((step for step in clusterings if _precedes(step, later)), None)
        if earlier and _stands_in(lineage, earlier, later):
            first = lineage.name(earlier.rows, "the earlier snapshot")
            second = lineage.name(later.rows, "the later one")
            yield Report(
                later.site,
                Stage.STEP,
                f"{later.name} is fitted again on a later snapshot, so its ids mean something new",
                f"keep the clusterer fitted on {first} and call its `predict` on {second}",
                [Note(earlier.site, "fitted on the earlier snapshot here", Stage.TRAIN)],
            )


def _snapshot(rows: Rows) -> Linear | None:
    """The time before which lie all the events that these rows describe."""
    if not rows:
        return None
    ends = [each.high for each, split in time_bounds(rows) if split.style is Style.TIME]
    origin = rows[0].origin
    return origin.as_of or next(filter(None, ends), None) or _snapshot(origin.summarises)


def _precedes(first: Step, second: Step) -> bool:
    before, after = _snapshot(first.rows), _snapshot(second.rows)
    return before is not None and after is not None and before.compare(after) == -1


def _stands_in(lineage: Lineage, earlier: Step, later: Step) -> bool:
    facts = lineage.facts
    together = [*facts.compared, *(data.marks for data in facts.kept)]
    if any(earlier in marks and later in marks for marks in together):
        return True
    targets = [each.target for each in facts.trainings] + [
        each.target for each in facts.evaluations
    ]
    inputs = [
        each.features
        for each in facts.evaluations
        if not overlap(each.features.rows, later.rows)
        or (each.trainings[-1:] and each.trainings[-1].supervised)
    ]
    return any(data and later in data.marks for data in (*targets, *inputs))
