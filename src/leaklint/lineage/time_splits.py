"""The splits that judge a model on temporal rows, and how each treats time."""

from collections.abc import Iterator
from typing import NamedTuple

from leaklint.domain import names
from leaklint.domain.facts import Lookahead, in_order
from leaklint.domain.relations import Relation, relate
from leaklint.domain.rows import Interval, Order, Role, Rows, Segment, Side, Split, Style
from leaklint.domain.sites import Site
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.exposures import is_by_period
from leaklint.lineage.record import Lineage


class Holdout(NamedTuple):
    """A split with a held-out side. With no model in sight, `assessment` is None."""

    split: Split
    rows: Rows
    assessment: Assessment | None
    # What shows the rows to be temporal.
    evidence: Site | None

    @property
    def mixes_times(self) -> bool:
        """Whether the split puts later rows into training than some that it holds out."""
        split = self.split
        if split.grouped:
            # Whole entities that are held out are new to the model. Whole days are not.
            return split.random and names.is_time(split.column)
        return split.style in (Style.RANDOM, Style.BLOCKS)

    @property
    def takes_position_for_time(self) -> bool:
        """Whether the split relies on the rows being oldest first."""
        if self.split.style is not Style.POSITION:
            return self.split.style is Style.FORWARD
        part = self.assessment.separator() if self.assessment else None
        leading = part is not None and isinstance(part.side, Interval) and part.side.low is None
        holds_out_latest = leading and self.split.timeline.order is Order.NEWEST_FIRST
        draws_groups = self.split.grouped and self.split.random
        return bool(self.evidence) and not (holds_out_latest or draws_groups)

    @property
    def horizon(self) -> Lookahead | None:
        """What takes the label furthest ahead, if that is more than one row."""
        taints = in_order(self.assessment.target_taints, Lookahead) if self.assessment else []
        ahead = [taint for taint in taints if (taint.steps or 0) > 1 and not taint.smooths]
        return max(ahead, key=lambda taint: taint.steps or 0, default=None)

    @property
    def gap(self) -> float | None:
        """The number of rows between the sides, where that is known."""
        part = self.assessment.separator() if self.assessment else None
        if self.assessment is None or part is None:
            return self.split.gap
        trained = self.assessment.trained
        if not isinstance(part.side, Interval):
            purged = any(each.path[-1].cut != part.cut for each in trained if each.path)
            return None if purged else self.split.gap
        ends = {
            other.side.high
            for segment in trained
            for other in segment.path
            if other.cut == part.cut and isinstance(other.side, Interval)
        }
        return 0 if ends == {part.side.low} else None


def holdouts(lineage: Lineage) -> Iterator[Holdout]:
    for split, (rows, assessment) in lineage.splits.items():
        is_judged = assessment or split.fold or _is_first_of_three_ways(lineage, split)
        if is_judged or not _only_thins(lineage, split):
            yield Holdout(split, rows, assessment, lineage.time_evidence(split, rows))
    for split, rows in _drawn_by_hand(lineage).items():
        yield Holdout(split, rows, None, lineage.time_evidence(split, rows))


def _drawn_by_hand(lineage: Lineage) -> dict[Split, Rows]:
    """Random cuts that judge no model in sight, whose sides are named for training and a test."""
    cuts: dict[Role, dict[int, Segment]] = {role: {} for role in Role}
    for segment, role in lineage.facts.named_roles.items():
        if segment.path and segment.path[-1].split.random:
            cuts[role].setdefault(segment.path[-1].cut, segment)
    judged = {part.cut for each in lineage.assessments for s in each.trained for part in s.path}
    return {
        test.path[-1].split: (test,)
        for cut, test in cuts[Role.TEST].items()
        if cut in cuts[Role.TRAIN] and cut not in judged
        if test.path[-1].split not in lineage.splits
        if relate((test,), (cuts[Role.TRAIN][cut],)) is Relation.DISJOINT
    }


def first_to_mix_times(lineage: Lineage) -> Iterator[Holdout]:
    mixing = [each for each in holdouts(lineage) if each.evidence and each.mixes_times]
    return first_to_draw(mixing)


def first_to_draw(mixing: list[Holdout]) -> Iterator[Holdout]:
    """Rows that one split has drawn at random have no order left for the next one to lose."""
    drawn = {each.split for each in mixing if each.split.style is Style.RANDOM}
    for each in mixing:
        if drawn.isdisjoint({part.split for row in each.rows for part in row.path} - {each.split}):
            yield each


def is_tested_later(lineage: Lineage, holdout: Holdout) -> bool:
    """Whether the reported score comes from an out-of-time test set that the split never saw."""
    for assessment in lineage.untouched_tests(holdout.rows):
        part = assessment.separator()
        # A test file of its own may hold any period. That excuses only folds that keep the order.
        later = holdout.split.style is Style.BLOCKS
        if part:
            # Two ranges of years whose bounds we cannot compare may share a year.
            is_apart = relate(assessment.held_out, holdout.rows) is Relation.DISJOINT
            is_sure = is_apart or part.split.chronological or not isinstance(part.side, Interval)
            later = is_sure and is_by_period(part.split)
        if assessment.scores and later:
            return True
    return False


def _is_first_of_three_ways(lineage: Lineage, split: Split) -> bool:
    """It draws a test set, and the same code draws a validation set from the rest."""
    facts = lineage.facts

    def is_side(segment: Segment, side: Side) -> bool:
        return any(part.split is split and part.side is side for part in segment.path[-1:])

    return (
        split.style is Style.RANDOM
        and any(
            other.style is Style.RANDOM
            and any(is_side(each, Side.KEPT) for each in data.rows)
            and other.site.body == split.site.body
            for other, data in facts.splits
        )
        and any(
            role is Role.TEST and is_side(each, Side.HELD_OUT)
            for each, role in facts.named_roles.items()
        )
    )


def _only_thins(lineage: Lineage, split: Split) -> bool:
    """Whether one side of a split that judges no model is thrown away."""
    facts = lineage.facts

    def sides(rows: Rows | list[Segment]) -> set[object]:
        return {part.side for each in rows for part in each.path if part.split is split}

    judged = [
        each
        for assessment in lineage.assessments
        if assessment.held_out
        for each in assessment.trained
    ]
    judging = [each for assessment in lineage.assessments for each in assessment.held_out]
    if len(sides(judged)) == 1 or sides(judging) == {Side.KEPT}:
        return len(sides(judged + judging)) == 1
    unused = {each for each, name in facts.names.items() if name == "_"}
    outputs = [*facts.kept, *(each.features for each in facts.trainings)]
    used = [*facts.names, *(each for data in outputs if not data.positions for each in data.rows)]
    return len(sides([each for each in used if each not in unused])) == 1
