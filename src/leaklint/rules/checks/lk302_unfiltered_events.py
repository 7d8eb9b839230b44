"""LK302. A point-in-time computation that sees events after its moment."""

from collections.abc import Iterator

from leaklint.core.findings import Severity, Stage
from leaklint.domain import names
from leaklint.domain.facts import (
    AsOf,
    Learns,
    Step,
    Training,
)
from leaklint.domain.linear import INSTANT, Linear
from leaklint.domain.rows import (
    Latest,
    Role,
    Rows,
    Segment,
    Source,
    Style,
    covers,
    overlap,
    time_bounds,
)
from leaklint.domain.values import Unknown
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
    exposure_notes,
)
from leaklint.rules.report import Report, called


def check(lineage: Lineage) -> Iterator[Report]:
    features = frozenset().union(*(each.features.marks for each in _models(lineage)))
    targets = frozenset().union(*(each.target.marks for each in _models(lineage) if each.target))
    for as_of in [*lineage.facts.as_ofs, *_trailing_windows(lineage)]:
        step = as_of.aggregate
        if step in features or not (
            step in targets
            or as_of.own_bounds
            or _is_today(lineage, as_of)
            or _describes_a_summary(lineage, as_of)
        ):
            yield from _judged(lineage, as_of)
    yield from _after_the_label_starts(lineage)
    yield from _joined_before_a_time_split(lineage)


def _models(lineage: Lineage) -> list[Training]:
    return [training for training in lineage.facts.trainings if training.supervised]


def _trailing_windows(lineage: Lineage) -> Iterator[AsOf]:
    """`events[ts >= t - 14 days]` is meant as of `t`."""
    claimed = {as_of.aggregate for as_of in lineage.facts.as_ofs}
    for step in lineage.facts.steps:
        for interval, split in time_bounds(step.rows) if step.keys and step not in claimed else ():
            if interval.low and split.looks_back_from:
                yield AsOf(step.site, step, split.looks_back_from, own_bounds=True)


def _is_today(lineage: Lineage, as_of: AsOf) -> bool:
    """A report with no model to train often spells out the last day of its data as a date."""
    literal = not as_of.moment.terms or all(isinstance(term, str) for term, _ in as_of.moment.terms)
    if not literal or _models(lineage):
        return False
    return not names.is_as_of(lineage.facts.time_names.get(as_of.moment)) and not as_of.named_as_of


def _describes_a_summary(lineage: Lineage, as_of: AsOf) -> bool:
    """It reads no events, only a summary of them that is itself held to the moment."""
    step = as_of.aggregate
    return any(
        other.moment == as_of.moment and other.aggregate.rows == segment.origin.summarises
        for segment in step.rows
        if segment.origin.summarises
        for other in lineage.facts.as_ofs
    )


def _is_end_of_data(lineage: Lineage, moment: Linear, rows: Rows) -> bool:
    if names.is_present(lineage.facts.time_names.get(moment)):
        return True
    for term, _ in moment.terms:
        if isinstance(term, Latest) and moment.compare(Linear.of(term)) != -1:
            if covers(term.rows, rows) or not overlap(term.rows, rows):
                return True
    return False


def _is_later(first: Linear, second: Linear) -> bool:
    """Of two times that are out of sight, the one named for testing is the later."""
    roles = [
        names.role_in(term.name) if isinstance(term, Unknown) else None
        for time in (first, second)
        for term, _ in time.terms
    ]
    return first.compare(second) == 1 or roles in (
        [Role.TEST, Role.TRAIN],
        [Role.VALIDATION, Role.TRAIN],
    )


def _may_be_cut(lineage: Lineage, segment: Segment, moment: Linear) -> bool:
    """Whether something that we could not follow may have kept the later events out."""
    origin, splits = segment.origin, [part.split for part in segment.path]
    given = [*origin.given, *(time for split in splits for time in split.given)]
    given += [
        bound
        for split, tested, bound in lineage.facts.time_tests
        if not split.was_applied and any(each.origin is origin for each in tested)
    ]
    # A caller may have cut what it passes, but not at a time that is then worked out from it.
    from_these_rows = any(
        isinstance(t, Latest) and covers(t.rows, (segment,)) for t, _ in moment.terms
    )
    return (
        origin.prefiltered
        or (origin.source is Source.PARAMETER and not from_these_rows)
        or any(not _is_later(time, moment) for time in given)
        or any(
            split.style in (Style.POSITION, Style.FORWARD)
            or (split.may_cut_time and split.style is not Style.TIME)
            for split in splits
        )
    )


def _ends(rows: Rows) -> list[Linear]:
    return [
        each.high for each, split in time_bounds(rows) if each.high and split.style is Style.TIME
    ]


def _with_summarised(rows: Rows) -> list[Rows]:
    """A summary of a summary sees no more than the events that the first was made from."""
    earlier = rows[0].origin.summarises if len(rows) == 1 else ()
    return [rows, *(_with_summarised(earlier) if earlier else ())]


def _judged(lineage: Lineage, as_of: AsOf) -> Iterator[Report]:
    step = as_of.aggregate
    stages = _with_summarised(step.rows)
    ends = [end for rows in stages for end in _ends(rows)]
    if not step.rows or not all(_is_later(end, as_of.moment) for end in ends):
        return
    if _is_end_of_data(lineage, as_of.moment, step.rows):
        return
    if any(_may_be_cut(lineage, segment, as_of.moment) for rows in stages for segment in rows):
        return
    name = lineage.facts.time_names.get(as_of.moment)
    moment = f"`{name}`" if name else "its as-of time"
    what = f"`{as_of.function}`" if as_of.function else "this aggregate"
    inclusive = any(end == as_of.moment.moved(INSTANT) for end in ends)
    seen = f"events at {moment} itself" if inclusive else f"events after {moment}"
    yield Report(
        as_of.site,
        Stage.STEP,
        f"{what} sees {seen}",
        f"keep only the rows of {lineage.name(step.rows, 'the events')} that are strictly before "
        f"{moment}, as `filter_events_until` does",
        [
            *_origin_notes(step),
            Note(step.site, "aggregated here", Stage.STEP),
            *_training_notes(lineage, step),
        ],
        Severity.INFO if inclusive else None,
        cause=step.site.place,
        operation=step.site,
    )


def _origin_notes(step: Step) -> list[Note]:
    cuts = [Note(split.site, "cut here", Stage.TIME) for _, split in time_bounds(step.rows)]
    return [Note(step.rows[0].origin.site, "events come from here", Stage.SOURCE), *cuts[-1:]]


def _training_notes(lineage: Lineage, step: Step) -> list[Note]:
    reached = [each for each in _models(lineage) if step in each.features.marks]
    return [Note(each.site, "model trained here", Stage.TRAIN) for each in reached[:1]]


def _after_the_label_starts(lineage: Lineage) -> Iterator[Report]:
    """A label made from the events after `t` sets `t` as the cut-off of the features."""
    claimed = {as_of.aggregate for as_of in lineage.facts.as_ofs}
    for training in _models(lineage):
        features = training.features.marks
        labels = (training.target.marks if training.target else features) - features
        starts = {
            (interval.low, label.rows[0].origin)
            for label in labels
            if isinstance(label, Step)
            for interval, split in time_bounds(label.rows)
            if interval.low and split.style is Style.TIME
        }
        for step in lineage.facts.steps if len(starts) == 1 else ():
            ((start, origin),) = starts
            if step in features and step.keys and step.is_learned and step not in claimed:
                if step.rows and step.rows[0].origin is origin:
                    yield from _judged(lineage, AsOf(step.site, step, start))


def _joined_before_a_time_split(lineage: Lineage) -> Iterator[Report]:
    for exposure in lineage.exposures:
        step, part = exposure.step, exposure.separator
        if step.keys and exposure.saw_training and part and part.split.chronological:
            if step.learns is Learns.STATISTIC and not step.fills_gaps:
                yield Report(
                    step.site,
                    Stage.STEP,
                    f"{called(step)} of the whole history is joined to rows split by time",
                    "give each row only what came before it: a cumulative value with `shift(1)`, "
                    "or `point_in_time_join`",
                    exposure_notes(exposure),
                )
