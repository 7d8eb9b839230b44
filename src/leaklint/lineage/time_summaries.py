"""Which aggregates are point-in-time computations: features that describe entities at a moment."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from leaklint.domain import names
from leaklint.domain.assumptions import Assumption, Assumptions, Basis
from leaklint.domain.data import NO_TAINTS, Nature
from leaklint.domain.facts import AsOf, Facts, Learns, Loop, Step, Training, in_order
from leaklint.domain.linear import INSTANT, Linear
from leaklint.domain.relations import overlap
from leaklint.domain.rows import periods, snapshot_time, time_bounds
from leaklint.domain.values import Derived, Unknown
from leaklint.lineage import time_reach
from leaklint.lineage.exposures import Exposure, is_per_moment
from leaklint.lineage.record import Lineage


def point_in_time(facts: Facts) -> Iterator[tuple[AsOf, Assumptions]]:
    """Each computation, with what is assumed in taking its moment for a cut-off."""
    models = [each for each in facts.trainings if each.supervised]
    features = NO_TAINTS.union(*(each.features.taints for each in models))
    labels = NO_TAINTS.union(*(each.target.taints for each in models if each.target))
    for as_of in [*facts.as_ofs, *_trailing_windows(facts)]:
        step = as_of.aggregate
        if is_per_moment(step) and not _is_declared(as_of):
            continue
        if step in features:
            # A model whose label is measured at the same moment forecasts nothing.
            forecasts = not any(_describes(each, as_of.moment, facts) for each in labels)
        elif step in labels or not _is_feature_table(facts, as_of):
            continue
        else:
            forecasts = False
        if _is_a_cutoff(facts, as_of) or (forecasts and _is_a_date(as_of.moment)):
            yield as_of, ()
        elif name := _conventional_name(facts, as_of):
            yield as_of, (Assumption(Basis.CUTOFF_IN_NAME, as_of.site, name),)
    for training in models:
        yield from ((as_of, ()) for as_of in _before_the_label(facts, training))


def _trailing_windows(facts: Facts) -> Iterator[AsOf]:
    """`events[ts >= t - 14 days]` is meant as of `t`."""
    claimed = {as_of.aggregate for as_of in facts.as_ofs}
    for step in facts.steps:
        for interval, split in time_bounds(step.rows) if step.keys and step not in claimed else ():
            if interval.low and split.looks_back_from:
                yield AsOf(step.site, step, split.looks_back_from)


def _describes(taint: object, moment: Linear, facts: Facts) -> bool:
    return any(
        each.aggregate is taint and each.moment == moment and not _looks_ahead(facts, each)
        for each in facts.as_ofs
    )


def _is_feature_table(facts: Facts, as_of: AsOf) -> bool:
    """With no model in sight: a summary of events that outlives the code, and is no label."""
    step = as_of.aggregate
    if _is_declared(as_of):
        return True
    outputs = [*facts.kept, *(each.features for each in facts.trainings)]
    summarised = {segment.origin.summarises for segment in step.rows}
    return (
        any(step in data.taints for data in outputs)
        and not _looks_ahead(facts, as_of)
        and not any(each.aggregate.rows in summarised for each in facts.as_ofs)
    )


def _is_declared(as_of: AsOf) -> bool:
    """The library tables or the settings say that the call computes features as of its time."""
    return as_of.aggregate.name == as_of.function


def _looks_ahead(facts: Facts, as_of: AsOf) -> bool:
    """Whether it asks, as a label does, what happened after its moment."""
    step, moment = as_of.aggregate, as_of.moment
    if names.is_label(as_of.function):
        return True
    bounds = [
        bound
        for interval, split in time_bounds(step.rows)
        if as_of.function is None or split.site.is_within(as_of.site)
        for bound in interval
    ]
    bounds += [
        test.bound
        for test in facts.time_tests
        if any(each.origin.summarises == step.rows for each in test.rows)
    ]
    return any(
        bound and bound != moment.moved(INSTANT) and bound.compare(moment) in (0, 1)
        for bound in bounds
    ) or time_reach.start(step.rows) == moment.moved(INSTANT)


def _is_a_cutoff(facts: Facts, as_of: AsOf) -> bool:
    """Whether the program itself shows that events go on after the moment."""
    moment, events = as_of.moment, time_reach.stages(as_of.aggregate.rows)[-1]
    origins = {each.origin for each in events}
    cuts = [
        test.bound for test in facts.time_tests if any(each.origin in origins for each in test.rows)
    ]
    return (
        _is_declared(as_of)
        or time_reach.is_before_the_last_event(moment, events)
        or any(isinstance(term, Loop) for term, _ in moment.terms)
        or any(cut == moment or time_reach.is_later(cut, moment) for cut in cuts)
    )


def _is_a_date(moment: Linear) -> bool:
    """A date that is spelled out, or picked from among the time stamps."""
    return all(isinstance(term, str | tuple) for term, _ in moment.terms)


def _conventional_name(facts: Facts, as_of: AsOf) -> str | None:
    if any(
        isinstance(t, Derived) and t.column.nature is Nature.TIME for t, _ in as_of.moment.terms
    ):
        return None  # the code picks it from several times, of which one may be the end of the data
    given = [term.name for term, _ in as_of.moment.terms if isinstance(term, Unknown)]
    for name in filter(None, (*as_of.parameters, facts.time_names.get(as_of.moment), *given)):
        # Reports spell out the last day of their data, and often call that day a snapshot.
        if names.is_cutoff(name) or (names.is_snapshot(name) and not _is_a_date(as_of.moment)):
            return name
    return None


def _before_the_label(facts: Facts, training: Training) -> Iterator[AsOf]:
    """A label that is read from the events after `t` makes `t` the cut-off of the features."""
    features = training.features.taints
    labels = in_order((training.target.taints if training.target else features) - features, Step)
    read = [rows for each in labels for rows in time_reach.stages(each.rows)]
    windows = {(low, rows[0].origin) for rows in read if (low := time_reach.start(rows))}
    if len(windows) != 1:
        return
    ((moment, origin),) = windows
    steps = [
        step
        for step in in_order(features, Step)
        if step.keys and step.is_learned and step.rows and step.rows[0].origin is origin
        if not is_per_moment(step)
    ]
    # A first date that features and label share is where the study begins.
    if all(any(period.low == moment for period in periods(step.rows)) for step in steps):
        if not names.is_as_of(facts.time_names.get(moment)):
            return
    for step in steps:
        given = next((each for each in facts.as_ofs if each.aggregate is step), None)
        if given is None:
            yield AsOf(step.site, step, moment)
        elif time_reach.is_later(given.moment, moment.moved(INSTANT)):
            yield replace(given, moment=moment, parameters=())


def whole_history(lineage: Lineage) -> Iterator[tuple[Step, Exposure]]:
    """Totals over all times, joined to rows that are then split by time.

    Each comes after the first that one call of a function took of those rows, which stands for it.
    """
    first: dict[Hashable, Step] = {}
    for exposure in lineage.exposures:
        step, part = exposure.step, exposure.separator
        if step.keys and exposure.saw_training and part and part.split.chronological:
            if step.learns is Learns.STATISTIC and not step.fills_gaps:
                yield first.setdefault((step.site.caller or step, step.rows), step), exposure


def refitted_later(facts: Facts) -> Iterator[tuple[Step, Step]]:
    """Clusterings of two snapshots, where the later one's ids stand in for the earlier one's."""
    clusterings = [step for step in facts.steps if step.learns is Learns.CLUSTERS]
    for later in clusterings:
        earlier = next((step for step in clusterings if _precedes(step, later)), None)
        if earlier and _stands_in(facts, earlier, later):
            yield earlier, later


def _precedes(first: Step, second: Step) -> bool:
    before, after = snapshot_time(first.rows), snapshot_time(second.rows)
    return before is not None and after is not None and time_reach.is_later(after, before)


def _stands_in(facts: Facts, earlier: Step, later: Step) -> bool:
    together = [*facts.compared, *(data.taints for data in facts.kept)]
    if any(earlier in taints and later in taints for taints in together):
        return True
    targets = [each.target for each in facts.trainings]
    targets += [each.target for each in facts.evaluations]
    inputs = [
        each.features
        for each in facts.evaluations
        if not overlap(each.features.rows, later.rows)
        or (each.trainings[-1:] and each.trainings[-1].supervised)
    ]
    return any(data and later in data.taints for data in (*targets, *inputs))
