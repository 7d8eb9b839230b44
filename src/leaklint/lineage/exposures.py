"""The question that the LK1 rules share: did a learned step see rows that judge the model?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial

from leaklint.domain import names
from leaklint.domain.assumptions import Assumption, Assumptions, Basis
from leaklint.domain.data import Data, Nature
from leaklint.domain.facts import Evaluation, Facts, Learns, Step, in_order
from leaklint.domain.linear import ZERO
from leaklint.domain.relations import Relation, covers, overlap, relate
from leaklint.domain.rows import Count, Interval, Part, Rows, Segment, Source, Split, Style, union
from leaklint.effects.tables.row_ranges import row_count
from leaklint.lineage import assumed
from leaklint.lineage.assessments import Assessment, labelled_apart

_DESCRIPTIONS = frozenset({"agg", "first", "last", "max", "min", "nunique", "sum"})
_NO_SIGHT = (Source.UNKNOWN, Source.SYNTHETIC, Source.PARAMETER, Source.UNDEFINED)


@dataclass(eq=False)
class Exposure:
    """`held_out` are the rows that the step saw. With no model in sight, `assessment` is None."""

    step: Step
    assessment: Assessment | None
    held_out: Rows
    saw_training: bool
    combined: bool
    assumptions: Assumptions

    @cached_property
    def separator(self) -> Part | None:
        return self.assessment.separator(self.held_out) if self.assessment else None

    @property
    def in_folds(self) -> bool:
        return self.assessment is not None and self.assessment.rotates(self.separator)

    @property
    def is_general(self) -> bool:
        """Whether it is none of the kinds of step that have a rule of their own."""
        return self.step.learns not in (Learns.CATEGORIES, Learns.DUMMIES, Learns.TARGET_MEANS)

    @property
    def is_blind(self) -> bool:
        """Whether the model's target is neither the step's column nor one of its keys."""
        trainings = self.assessment.trainings if self.assessment else ()
        targets = {each.target.name for each in trainings if each.target} - {None}
        return targets.isdisjoint((self.step.data.name, *self.step.keys))


def exposures_of(facts: Facts, assessments: list[Assessment]) -> list[Exposure]:
    found: dict[object, Exposure] = {}
    distinct: dict[object, Assessment] = {}
    for assessment in sorted(assessments, key=lambda assessment: not assessment.scores):
        distinct.setdefault(
            (
                assessment.trained,
                assessment.held_out,
                assessment.feature_taints,
                assessment.target_taints,
            ),
            assessment,
        )
    gives_y = cache(partial(_gives_y, facts))
    for assessment in distinct.values():
        for exposure in _through(facts, assessment, gives_y):
            key = (exposure.step, exposure.held_out, exposure.saw_training, exposure.in_folds)
            found.setdefault(key, exposure)
    return [each for each in found.values() if matters(facts, each)]


def matters(facts: Facts, exposure: Exposure) -> bool:
    return exposure.saw_training or not _is_only_rated(facts, exposure.step)


def _is_only_rated(facts: Facts, step: Step) -> bool:
    """Clusters that are only measured for quality have no other ids to disagree with."""
    if step.learns is not Learns.CLUSTERS or not any(step in each for each in facts.rated):
        return False
    fits = [each for each in facts.trainings if each.supervised]
    inputs = (
        *facts.saved,
        *(data for each in fits for data in (each.features, each.target) if data),
        *(each.features for each in facts.evaluations if each.site != step.site),
    )
    if any(step in each for each in (*facts.compared, *(data.taints for data in inputs))):
        return False
    clusterings = (each for each in facts.steps if each.learns is Learns.CLUSTERS)
    return all(each.rows == step.rows or facts.held_out(each.rows) for each in clusterings)


def _through(
    facts: Facts, assessment: Assessment, gives_y: Callable[[Step], bool]
) -> Iterator[Exposure]:
    if not assessment.held_out:
        return
    features, target = assessment.feature_taints, assessment.target_taints
    for step in (*in_order(features | target, Step), *_first_stages(assessment)):
        if not step.is_learned:
            continue
        if step.confined_to and not overlap(
            step.confined_to, assessment.trained + assessment.held_out
        ):
            continue
        if step.by_hand and step.may_be_left_out and _defines_the_label(step, assessment):
            continue
        if step in target and step not in features and not _matters_in_target(step, assessment):
            continue
        if step.takes_labels and ((step in target and step.data.series) or gives_y(step)):
            continue
        rows = rows_seen(step, assessment)
        held_out = tuple(each for each in assessment.held_out if _saw(rows, each, assessment))
        if not held_out or _stays_on_one_side(step, assessment, held_out):
            continue
        others = tuple(each for each in rows if not covers(held_out, (each,)))
        relation = relate(rows, assessment.trained) if assessment.trained else Relation.UNKNOWN
        # A split of the step's own rows has a training side, even if we lost its way to the model.
        # A whole table that some variable calls a test set is simply the data.
        set_aside = [each for each in facts.held_out(rows) if each.path or each.origin.role]
        is_split = not set_aside and all(each.is_split_off for each in held_out)
        if relation is Relation.UNKNOWN and not is_split:
            others = tuple(each for each in others if not facts.is_held_out(each))
        saw_training = bool(others) and (is_split or relation is not Relation.DISJOINT)
        if not (saw_training or set_aside) and _is_the_whole(facts, step, assessment, others):
            continue
        if saw_training and _only_prepares_a_forecast(step, assessment):
            continue
        if not saw_training and step.learns is Learns.STATISTIC:
            if (
                is_per_entity(step)
                or _only_looks_back(step, held_out)
                or not _is_table(facts, held_out)
            ):
                continue
        apart = any(not overlap((each,), assessment.trained) for each in rows if each not in others)
        seen = labelled_apart(rows, assessment.trainings)
        combined = saw_training and len(seen) > 1 and (apart or _is_mixed(facts, seen))
        assumptions = assumed.between(facts, rows, held_out) + _repeating(step, assessment)
        assumptions += _given_by_unseen_callers(step, assessment)
        yield Exposure(step, assessment, held_out, saw_training, combined, assumptions)


def rows_seen(step: Step, assessment: Assessment) -> Rows:
    """The step's rows in the model's terms: either may be a summary of the other's."""
    judged = dict.fromkeys(each.origin for each in (*assessment.trained, *assessment.held_out))
    rows = step.rows
    if step.keys or not rows or any(each.origin in judged for each in rows):
        return rows
    if all(covers(rows, each.summarises) for each in judged):
        return tuple(map(Segment, judged))
    # A statistic of a summary is as often a count of its groups. A part may be one side's groups.
    if step.by_hand or not all(each.origin.summarises and not each.path for each in rows):
        return rows
    return union(each.origin.summarises for each in rows)


def _first_stages(assessment: Assessment) -> Iterator[Step]:
    """A model of the same target, whose predictions for its own training rows are a feature."""
    for training in assessment.trainings:
        for earlier in in_order(training.features.taints, Evaluation):
            for fit in earlier.trainings:
                is_alike = (
                    fit.target and training.target and fit.target.whole == training.target.whole
                )
                # A loop may go over folds that we lost.
                is_once = not fit.features.element and (not fit.loop or fit.loop.unrolled)
                if is_alike and is_once and covers(fit.features.rows, earlier.features.rows):
                    step = Step(fit.site, fit.name, Learns.TRANSFORM, fit.features)
                    step.saw_target = step.is_first_stage = True
                    yield step


def _only_prepares_a_forecast(step: Step, assessment: Assessment) -> bool:
    """A refit on the whole history, for a prediction from its end that nothing scores."""
    return (
        bool(assessment.trainings and len(step.rows) == 1 and not assessment.scores)
        and all(_is_end_window(each) for each in assessment.held_out)
        and not any(step in each.features.taints for each in assessment.trainings)
    )


def _is_the_whole(facts: Facts, step: Step, assessment: Assessment, others: Rows) -> bool:
    """The step's rows were split, or hold more rows, which may be the lost training rows."""
    is_lost = all(each.origin.source is Source.UNKNOWN for each in assessment.trained)
    return bool(others and assessment.trained and is_lost) or any(
        set(data.rows) == set(step.rows) for _, data in facts.splits
    )


def _gives_y(facts: Facts, step: Step) -> bool:
    """An encoder's result is named for labels, which a dataset may then mix with its features."""
    results = (
        each.name
        for each in facts.bindings.get(id(step.site.caller), ())
        if isinstance(each.held, Data) and step in each.held.taints
    )
    return names.is_labels(next(results, None))


def _given_by_unseen_callers(step: Step, assessment: Assessment) -> Assumptions:
    """A function that splits its argument may be given only the training rows of a larger study."""
    part, origin = assessment.separator(), step.rows[0].origin
    inner = part and (part.split.fold or part.split.validation or not assessment.reported_scores)
    if origin.source is Source.PARAMETER and (inner or not assessment.trainings):
        return (Assumption(Basis.UNKNOWN_ARGUMENT, origin.site, origin.named),)
    return ()


def _repeating(step: Step, assessment: Assessment) -> Assumptions:
    """A count or a total for each entity crosses a split only if an entity lies on both sides."""
    part = assessment.separator()
    if own := next(filter(names.is_own_id, step.keys), None):
        return (Assumption(Basis.ENTITY_REPEATS, step.site, own),)
    entity = next(filter(names.is_entity, step.keys), None)
    # Any statistic may gather the copies of a row that were made for its parts.
    gathers = step.name in _DESCRIPTIONS or any(each.copies for each in step.rows)
    if entity and gathers and part and not part.split.chronological:
        return (Assumption(Basis.ENTITY_REPEATS, step.site, entity),)
    return ()


def _defines_the_label(step: Step, assessment: Assessment) -> bool:
    targets = [assessment.evaluation.target, *(each.target for each in assessment.trainings)]
    named = (target for target in targets if target and _is_named(target))
    return not step.spread and any(step in target.taints for target in named)


def _is_named(data: Data) -> bool:
    return data.rest is None and all(isinstance(name, str) for name in data.columns)


def _saw(seen: Rows, held_out: Segment, assessment: Assessment) -> bool:
    rows = (held_out,)
    if relate(rows, assessment.trained) is Relation.DISJOINT:
        return overlap(seen, rows)
    # Test windows reach back into the training rows, which a step on those rows does not cross.
    return covers(seen, rows) or (covers(rows, seen) and overlap(seen, rows))


def is_per_entity(step: Step) -> bool:
    """A summary of a group's own rows on one side describes it, and neither scales nor fills."""
    describes = bool(step.keys) and step.name in _DESCRIPTIONS and not step.fills_gaps
    per_moment = is_per_moment(step) and not step.fills_gaps
    by_id = any(names.is_entity(key) or names.is_own_id(key) for key in step.keys)
    return describes or per_moment or by_id


def _only_looks_back(step: Step, held_out: Rows) -> bool:
    """A window of fixed width at either end is the past of other rows: a baseline, or a trend."""
    if step.fills_gaps and any(_last_bounds(each).low for each in step.rows):
        return False  # the last rows fill earlier ones
    return all(map(_is_end_window, step.rows)) and not covers(step.rows, held_out)


def _last_bounds(rows: Segment) -> Interval:
    side = rows.path[-1].side if rows.path else None
    return side if isinstance(side, Interval) else Interval(None, None)


def _is_end_window(rows: Segment) -> bool:
    low, high = _last_bounds(rows)
    if (low is None) == (high is None):
        return False
    whole = row_count((rows._replace(path=rows.path[:-1]),))
    width = high or whole.minus(low or ZERO)
    return not any(isinstance(term, Count) for term, _ in width.terms)


def _matters_in_target(step: Step, assessment: Assessment) -> bool:
    """A threshold or a class mapping defines the label; a fitted scaler or clusterer learns it."""
    targets = [each.target for each in assessment.trainings if each.target]
    rescaled = any(step.data.holds(read) for target in targets for read in target.whole.inputs)
    known_class = not step.name.startswith("`")
    return step.learns is Learns.CLUSTERS or (
        step.learns in (Learns.SCALE, Learns.TRANSFORM) and rescaled and known_class
    )


def _is_table(facts: Facts, rows: Rows) -> bool:
    """Rows that we cannot see may be one image or one signal, whose statistics are its own."""
    return any(each.origin.source not in _NO_SIGHT or facts.is_held_out(each) for each in rows)


def _stays_on_one_side(step: Step, assessment: Assessment, held_out: Rows) -> bool:
    if not step.keys:
        return False
    if separator := assessment.separator(held_out):
        return _keeps_groups_whole(step, separator)
    # With the training rows out of sight, the cut that chose these rows is all there is.
    origin, path, _ = held_out[0]
    is_one_table = all(each.origin is origin for each in step.rows)
    return is_one_table and bool(path) and _keeps_groups_whole(step, path[-1])


def _keeps_groups_whole(step: Step, part: Part) -> bool:
    split = part.split
    if part.is_a_group and all(part in each.path for each in step.rows):
        return False  # The loop leaves this group out, and learns from it alone.
    if split.column is not None and not split.ignores_groups and split.column in step.keys:
        return True
    by_range = split.style is Style.VALUE and isinstance(part.side, Interval)
    return (is_by_period(split) or by_range) and is_per_moment(step)


def is_by_period(split: Split) -> bool:
    return split.chronological or (split.style is Style.VALUE and names.is_period(split.column))


def is_per_moment(step: Step) -> bool:
    return any(
        names.is_time(key) or names.is_time_bin(key) or step.data.column(key).nature is Nature.TIME
        for key in step.keys
    )


def _is_mixed(facts: Facts, rows: Rows) -> bool:
    held_out = [facts.is_held_out(segment) for segment in rows]
    return any(held_out) and not all(held_out)
