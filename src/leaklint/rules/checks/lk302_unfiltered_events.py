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
    Part,
    Rows,
    Source,
    Style,
    covers,
    overlap,
    time_bounds,
)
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
            step in targets or as_of.own_bounds or _is_today(lineage, as_of)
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


def _is_end_of_data(lineage: Lineage, moment: Linear, rows: Rows) -> bool:
    if names.is_present(lineage.facts.time_names.get(moment)):
        return True
    for term, _ in moment.terms:
        if isinstance(term, Latest) and moment.compare(Linear.of(term)) != -1:
            if covers(term.rows, rows) or not overlap(term.rows, rows):
                return True
    return False


def _may_be_cut(rows: Rows) -> bool:
    return not rows or any(
        segment.origin.prefiltered
        or segment.origin.source is Source.PARAMETER
        or any(_may_bound_time(part) for part in segment.path)
        for segment in rows
    )


def _may_bound_time(part: Part) -> bool:
    split = part.split
    if split.style is Style.TIME:
        return False
    return split.may_cut_time or split.style in (Style.POSITION, Style.FORWARD)


def _lateness(rows: Rows, moment: Linear) -> Linear | None:
    """How far past `moment` the rows reach, if we know that they do."""
    ends = [each.high for each, _ in time_bounds(rows) if each.high and _.style is Style.TIME]
    if _may_be_cut(rows) or any(end.compare(moment) != 1 for end in ends):
        return None
    return min(
        (end.minus(moment) for end in ends),
        key=lambda each: each.constant + len(each.terms),
        default=Linear.of("never"),
    )


def _judged(lineage: Lineage, as_of: AsOf) -> Iterator[Report]:
    step = as_of.aggregate
    late = _lateness(step.rows, as_of.moment)
    if late is None or _is_end_of_data(lineage, as_of.moment, step.rows):
        return
    name = lineage.facts.time_names.get(as_of.moment)
    moment = f"`{name}`" if name else "its as-of time"
    what = f"`{as_of.function}`" if as_of.function else "this aggregate"
    inclusive = not late.terms and late.constant < 2 * INSTANT
    seen = f"events at {moment} itself" if inclusive else f"events after {moment}"
    yield Report(
        as_of.site,
        Stage.STEP,
        f"{what} {'may see' if as_of.unseen else 'sees'} {seen}",
        f"keep only the rows of {lineage.name(step.rows, 'the events')} that are strictly before "
        f"{moment}, as `filter_events_until` does",
        [
            *_origin_notes(step),
            Note(step.site, "aggregated here", Stage.STEP),
            *_training_notes(lineage, step),
        ],
        Severity.INFO if inclusive or as_of.unseen else None,
        step.site.place,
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
            if step in features and step.keys and step.certain and step not in claimed:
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
