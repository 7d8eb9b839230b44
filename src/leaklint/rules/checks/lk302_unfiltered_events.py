"""LK302. A point-in-time computation that sees events after its moment."""

from collections.abc import Iterator
from datetime import date

from leaklint.core.findings import Severity, Stage
from leaklint.domain.assumptions import Assumptions
from leaklint.domain.facts import AsOf
from leaklint.domain.linear import INSTANT, Linear
from leaklint.domain.rows import time_bounds
from leaklint.lineage import doubts, time_reach, time_summaries
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, exposure_notes
from leaklint.rules.report import Report, called


def check(lineage: Lineage) -> Iterator[Report]:
    for as_of, assumptions in time_summaries.point_in_time(lineage.facts):
        if time_reach.reaches_past(lineage.facts, as_of.aggregate.data, as_of.moment):
            yield _uncut(lineage, as_of, assumptions)
    for first, exposure in time_summaries.whole_history(lineage):
        yield Report(
            first.site,
            Stage.STEP,
            f"{called(first)} of the whole history is joined to rows split by time",
            "give each row only what came before it: a cumulative value with `shift(1)`, "
            "or `point_in_time_join`",
            exposure_notes(exposure),
            cause=exposure.step.site.place,
            assumptions=doubts.of_whole_history(exposure.step),
        )


def _uncut(lineage: Lineage, as_of: AsOf, assumptions: Assumptions) -> Report:
    step, moment = as_of.aggregate, _shown(lineage, as_of.moment)
    what = f"`{as_of.function}`" if as_of.function else "this aggregate"
    inclusive = as_of.moment.moved(INSTANT) in time_reach.ends(step.rows)
    cuts = [Note(split.site, "cut here", Stage.TIME) for _, split in time_bounds(step.rows)]
    trainings = [
        Note(each.site, "model trained here", Stage.TRAIN)
        for each in lineage.facts.trainings
        if each.supervised and step in each.features.taints
    ]
    return Report(
        as_of.site,
        Stage.STEP,
        f"{what} sees events at {moment} itself"
        if inclusive
        else f"{what} sees events after {moment}",
        f"give {what} only the events strictly before {moment}, as `filter_events_until` does; "
        "a label may still read the later ones",
        [
            Note(step.rows[0].origin.site, "events come from here", Stage.SOURCE),
            *cuts[-1:],
            Note(step.site, "aggregated here", Stage.STEP),
            *trainings[:1],
        ],
        Severity.INFO if inclusive else None,
        cause=step.site.place,
        operation=step.site,
        assumptions=assumptions,
    )


def _shown(lineage: Lineage, moment: Linear) -> str:
    is_date = not moment.terms and 1 <= moment.constant <= date.max.toordinal()
    day = date.fromordinal(int(moment.constant)).isoformat() if is_date else "its as-of time"
    return lineage.name(moment, day)
