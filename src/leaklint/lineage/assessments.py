"""Pairs each evaluation with its model's training, and decides which rows were held out."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from leaklint.domain.assumptions import Assumptions
from leaklint.domain.data import NO_TAINTS, Taints
from leaklint.domain.facts import Evaluation, Facts, Step, Training, is_of_one_pass
from leaklint.domain.linear import ZERO
from leaklint.domain.relations import Relation, covers, relate, separator
from leaklint.domain.rows import (
    Interval,
    Part,
    Role,
    Rows,
    Segment,
    Side,
    Source,
    Style,
    union,
)
from leaklint.domain.scores import Permuted, Score, Shown
from leaklint.domain.sites import Site
from leaklint.effects.values.objects import Estimator
from leaklint.lineage import assumed


@dataclass(eq=False)
class Assessment:
    """`held_out` and `seen` are the evaluated rows that the model was not, and was, trained on."""

    evaluation: Evaluation
    trained: Rows
    held_out: Rows
    seen: Rows
    scores: list[Score]
    assumptions: Assumptions = ()
    # Steps that were learned from predictions, and applied to these before they were scored.
    thresholds: Taints = NO_TAINTS

    @property
    def trainings(self) -> tuple[Training, ...]:
        return self.evaluation.trainings

    @property
    def supervised(self) -> bool:
        return any(training.supervised for training in self.trainings)

    @property
    def measures_chance(self) -> bool:
        """Whether it ignores the features, or its labels were permuted as a sanity check."""
        model = self.evaluation.model
        return (isinstance(model, Estimator) and "guesses" in model.api.fixed) or any(
            each.target and Permuted() in each.target.taints - each.features.taints
            for each in self.trainings
        )

    @property
    def reported_scores(self) -> list[Score]:
        return [score for score in self.scores if score.shown is Shown.REPORTED]

    @property
    def sweeps(self) -> bool:
        """One set of predictions, scored again on each pass of a loop, is trying out thresholds."""
        order = self.evaluation.order
        return all(score.loop and score.loop.born > order for score in self.reported_scores)

    @property
    def judged_at(self) -> Site:
        return self.scores[0].site if self.scores else self.evaluation.site

    @cached_property
    def feature_taints(self) -> Taints:
        trained = (training.features.taints for training in self.trainings)
        return self.evaluation.features.taints.union(*trained, self.thresholds)

    @cached_property
    def target_taints(self) -> Taints:
        targets = [self.evaluation.target, *(each.target for each in self.trainings)]
        return NO_TAINTS.union(*(target.taints for target in targets if target))

    def separator(self, rows: Rows | None = None) -> Part | None:
        """The cut that set these held-out rows apart, if they share an origin with the training."""
        rows = rows or self.held_out
        if not self.trained:
            cuts = [part for each in rows[:1] for part in each.path if part.side is Side.HELD_OUT]
            return cuts[-1] if cuts else None
        return next(filter(None, (self._cut_from_training(each) for each in rows)), None)

    def _cut_from_training(self, segment: Segment) -> Part | None:
        """A slice that moves with a loop is a batch, unless it moves along the training rows."""
        cuts = {part.cut for each in self.trained for part in each.path}
        path = tuple(part for part in segment.path if part.cut in cuts or not is_of_one_pass(part))
        return separator(segment._replace(path=path), self.trained)

    @cached_property
    def is_fold(self) -> bool:
        return self.rotates(self.separator())

    def rotates(self, part: Part | None) -> bool:
        """A splitter's fold, a loop's group, or a loop's slice with training rows on both sides."""
        if part is None:
            return False
        if part.split.fold or not isinstance(part.side, Interval):
            return part.split.fold or part.is_a_group
        low, high = part.side
        around = {Interval(None, low or ZERO), Interval(high, None)}
        trained = {cut.side for each in self.trained for cut in each.path}
        return around <= trained and any(each.loop for each in self.trainings)


def assessments_of(facts: Facts) -> list[Assessment]:
    scores: dict[Evaluation, list[Score]] = defaultdict(list)
    for score in facts.scores:
        scores[score.evaluation].append(score)
    return [
        _assessment(facts, evaluation, scores[evaluation])
        for evaluation in facts.evaluations
        if not evaluation.backpropagated
    ]


def presumed_assessment(facts: Facts, score: Score) -> Assessment | None:
    """That of a score which no model was seen to give. Only choices go by it."""
    if not score.assumption:
        return None
    found = _assessment(facts, score.evaluation, [score])
    found.assumptions += (score.assumption,)
    return found


def _assessment(facts: Facts, evaluation: Evaluation, scores: list[Score]) -> Assessment:
    trainings = evaluation.trainings
    trained = labelled_apart(union(each.features.rows for each in trainings), trainings)
    held_out: list[Segment] = []
    seen: list[Segment] = []
    by_role: list[Segment] = []
    for segment in labelled_apart(evaluation.features.rows, trainings):
        verdict = _is_held_out(facts, segment, trained, evaluation)
        if verdict is not None:
            (held_out if verdict else seen).append(segment)
        elif facts.is_held_out(segment):
            by_role.append(segment)
            held_out.append(segment)
    assumptions = assumed.of_roles(facts, tuple(by_role)) if by_role == held_out else ()
    thresholds = _thresholds(facts, evaluation) if scores else NO_TAINTS
    return Assessment(
        evaluation, trained, tuple(held_out), tuple(seen), scores, assumptions, thresholds
    )


def _thresholds(facts: Facts, evaluation: Evaluation) -> Taints:
    return frozenset(
        taint
        for taints in facts.compared
        if evaluation in taints
        for taint in taints
        if isinstance(taint, Step) and taint.data.stacked and evaluation in taint.data.taints
    )


def labelled_apart(rows: Rows, trainings: tuple[Training, ...]) -> Rows:
    """Of stacked tables, the test rows are the ones whose target is missing, and no others."""
    if len(rows) < 2 or not any(each.origin.role is Role.TEST for each in rows):
        return rows
    targets = {each.target.name for each in trainings if each.target} - {None}
    return tuple(
        segment
        for segment in rows
        if all(
            part.side == (segment.origin.role is Role.TEST)
            for part in segment.path
            if part.split.tests_missing and part.split.column in targets
        )
    )


def _is_held_out(
    facts: Facts, segment: Segment, trained: Rows, evaluation: Evaluation
) -> bool | None:
    """What the flow of the rows shows, or None if it does not."""
    relation = relate((segment,), trained)
    part = separator(segment, trained)
    if relation is Relation.OVERLAP:
        # Test windows start in the last training rows on purpose: that is their history.
        looks_back = evaluation.features.timeline.windows and not covers(trained, (segment,))
        return bool(looks_back and part and not part.split.random)
    if part and part.split.tests_missing and len(evaluation.features.rows) == 1:
        return None  # the model fills the gaps of a column
    related = [each for each in trained if each.origin is segment.origin]
    if related:
        if relation is Relation.DISJOINT and not _by_unseen_code(part):
            return True
        splits = [cut.split for each in (segment, *related) for cut in each.path]
        vague = any(split.style is Style.OPAQUE and not split.fold for split in splits)
        return None if vague else True
    if facts.role(segment) is Role.TRAIN and any(p.side is Side.KEPT for p in segment.path):
        return None  # the training side of what may be the same table, read again
    traced = any(
        each.origin.role or each.path or each.origin.source is not Source.UNKNOWN
        for each in trained
    )
    return traced or None


def _by_unseen_code(part: Part | None) -> bool:
    return part is not None and part.split.style is Style.OPAQUE and isinstance(part.side, int)
