"""Learned steps that saw held-out rows, where no model in sight is judged on those rows."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from leaklint.domain import names
from leaklint.domain.assumptions import Assumption, Basis
from leaklint.domain.data import Data, Taints
from leaklint.domain.facts import Facts, Learns, Step, in_order
from leaklint.domain.relations import covers, overlap
from leaklint.domain.rows import Role, Rows, Segment, Source
from leaklint.lineage import assumed
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.exposures import Exposure, is_per_entity, matters
from leaklint.lineage.sides import Sides

_Tables = Callable[[], set[tuple[Rows, Taints]]]


def unjudged_exposures(
    facts: Facts, assessments: list[Assessment], sides: list[Sides], judged: list[Exposure]
) -> list[Exposure]:
    exposed = {each.step for each in judged}
    found: dict[object, Exposure] = {}
    for each in _on_both_sides(facts, sides):
        if each.step not in exposed:
            found.setdefault((each.step, each.held_out), each)
    trains = Role.TRAIN in {*facts.named_roles.values(), *(each.role for each in facts.origins)}
    saved = {each.held_out.rows for each in sides if not each.assumptions}
    others = (step for step in facts.steps if step not in exposed)
    tables = cache(partial(_tables, facts))
    alone = (_alone(facts, assessments, step, trains, saved, tables) for step in others)
    return [each for each in (*found.values(), *alone) if each and matters(facts, each)]


def _on_both_sides(facts: Facts, sides: list[Sides]) -> Iterator[Exposure]:
    """Steps that shaped both sides of a split, which a model out of sight will use."""
    for training, held_out, doubts in sides:
        for step in in_order(training.taints & held_out.taints, Step):
            # With no model in sight, a statistic of one column may only define the label.
            may_label = step.takes_labels or (
                step.by_hand
                and not step.fills_gaps
                and (step.data.series or _are_labels(facts, step.rows))
            )
            crosses = overlap(step.rows, held_out.rows) and overlap(step.rows, training.rows)
            if step.is_learned and crosses and not may_label and not is_per_entity(step):
                unseen = assumed.between(facts, step.rows, held_out.rows)
                named = assumed.of_roles(facts, held_out.rows)
                yield Exposure(step, None, held_out.rows, True, False, unseen + named + doubts)


def _alone(
    facts: Facts,
    assessments: list[Assessment],
    step: Step,
    trains: bool,
    saved: set[Rows],
    tables: _Tables,
) -> Exposure | None:
    """A step on rows that are held out by their split or their name, with no model in sight."""
    # Made-up rows judge nothing, whatever they are called, unless a split holds them out.
    real = (each for each in facts.held_out(step.rows) if each.path or not _is_made_up(each))
    held_out = tuple(each for each in real if not _is_simply_the_data(facts, each))
    if not held_out or not step.is_learned or step.takes_labels or step in facts.plotted:
        return None
    if not trains and not all(_has_counterpart(facts, each, step) for each in held_out):
        return None
    for training in facts.trainings:
        is_its_own = training.site == step.site and step not in training.features.taints
        if not is_its_own and overlap(training.features.rows, held_out):
            if not training.supervised and _are_for_validation(facts, held_out):
                return None  # they joined the training rows
            if training.supervised and (
                step in training.features.taints or covers(held_out, training.features.rows)
            ):
                return None
    if _is_left_behind(facts, step, saved) or _are_pooled(facts, step, held_out, tables):
        return None
    judged = [assessment for assessment in assessments if assessment.supervised]
    if step.by_hand:
        if (
            judged
            or is_per_entity(step)
            or _are_labels(facts, step.rows)
            or not any(step in data.taints and overlap(data.rows, step.rows) for data in facts.kept)
        ):
            return None
    elif any(overlap(assessment.held_out, held_out) for assessment in judged):
        # The model does without the step, but cluster ids may be what it is scored against.
        if step.learns is not Learns.CLUSTERS or not any(step in each for each in facts.compared):
            return None
    mixed = len(held_out) < len(step.rows)
    assumptions = assumed.of_roles(facts, held_out)
    may_describe = not step.fills_gaps if step.by_hand else _stands_alone(facts, step)
    is_lost_in_helper = may_describe and step.site.caller and not shapes_saved_training(facts, step)
    if is_lost_in_helper or _only_feeds_statistics(facts, step):
        # A helper learns for many ends: a metric, a label, a report's bins, one window's scale.
        assumptions += (Assumption(Basis.UNSEEN_MODEL, step.site, step.name),)
    return Exposure(step, None, held_out, mixed, mixed, assumptions)


def _tables(facts: Facts) -> set[tuple[Rows, Taints]]:
    """Those that were kept or given a name. Most of them many times over."""
    bound = (each.held for found in facts.bindings.values() for each in found)
    return {(each.rows, each.taints) for each in (*facts.kept, *bound) if isinstance(each, Data)}


def _are_pooled(facts: Facts, step: Step, held_out: Rows, tables: _Tables) -> bool:
    """Validation rows join a final fit, or a library's subsets make one corpus, for good."""
    is_stated = all(each.origin.has_stated_role for each in held_out)
    is_stated |= step.learns is Learns.CLUSTERS and all(each.is_split_off for each in held_out)
    if held_out == step.rows or not (is_stated or _are_for_validation(facts, held_out)):
        return False
    shaped = [rows for rows, taints in tables() if step in taints]
    is_parted = any(
        overlap(rows, held_out) and not covers(rows, step.rows) for rows in shaped
    ) or any(step in each.taints for each in facts.saved)
    return bool(shaped) and not is_parted


def _only_feeds_statistics(facts: Facts, step: Step) -> bool:
    """Its result is analysed and then let go, as for a ranking of features or a plot."""
    outputs = (*facts.kept, *(each.features for each in facts.evaluations))
    return (
        step.learns is not Learns.CLUSTERS
        and any(step in each.data.taints for each in facts.steps if each.is_statistic)
        and not any(step in each.taints for each in outputs)
    )


def _is_simply_the_data(facts: Facts, segment: Segment) -> bool:
    """A table that is cross-validated is no test set, whatever a helper's variable calls it."""
    if segment.origin.role or segment.is_split_off:
        return False
    named = assumed.of_roles(facts, (segment,))
    return any(each.site.caller for each in named) and any(
        split.fold and covers(data.rows, (segment,)) for split, data in facts.splits
    )


def shapes_saved_training(facts: Facts, step: Step) -> bool:
    """Training rows are saved with the step applied, so it prepares a later stage's features."""
    shaped = (each.rows for each in facts.saved if step in each.taints)
    return any({*map(facts.role, rows)} == {Role.TRAIN} for rows in shaped)


def _stands_alone(facts: Facts, step: Step) -> bool:
    """A model was trained, and no training rows get a step of this kind."""
    if not facts.trainings:
        return False
    return not any(
        Role.TRAIN in map(facts.role, each.rows)
        or any(each in training.features.taints for training in facts.trainings)
        for each in facts.steps
        if each.name == step.name
    )


def _is_left_behind(facts: Facts, step: Step, saved: set[Rows]) -> bool:
    """The program goes on to save its sides, and nothing that the step has shaped."""
    later = [taints for order, taints in facts.saves if order > step.order]
    if not later or any(step in each for each in (*later, *(data.taints for data in facts.saved))):
        return False
    return any(overlap(side, step.rows) for side in saved)


def _are_for_validation(facts: Facts, rows: Rows) -> bool:
    return all(facts.role(each) is Role.VALIDATION for each in rows)


def _is_made_up(segment: Segment) -> bool:
    return segment.origin.source is Source.SYNTHETIC


def _are_labels(facts: Facts, rows: Rows) -> bool:
    given = [name for each in rows for name in facts.role_names.get(each, ())]
    sources = [each.origin.named for each in rows if each.origin.source is Source.PARAMETER]
    return any(each and all(map(names.is_labels, each)) for each in (given, sources))


def _has_counterpart(facts: Facts, segment: Segment, step: Step) -> bool:
    """With no training rows in sight, `test.csv` or `test_data` may be named for something else."""
    split_off = any(split is part.split for split, _ in facts.splits for part in segment.path)
    name = facts.names.get(segment)
    # A file that is not named for a side may be all the data, on its way to a statistical test.
    is_given = segment.origin.source is not Source.FILE and names.role_in(name)
    features = names.is_features(name) and bool(segment.origin.role or is_given)
    in_fragment = segment.origin.source is Source.UNDEFINED and (
        step.fills_gaps or not step.by_hand
    )
    return split_off or features or in_fragment
