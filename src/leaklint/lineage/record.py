"""All that one run of the interpreter showed, ready for the rules."""

from collections.abc import Hashable, Iterator
from functools import cached_property

from leaklint.core.hints import Hints
from leaklint.domain.assumptions import Assumption, Assumptions, Basis
from leaklint.domain.column_names import are_price_bars
from leaklint.domain.facts import Evaluation, Facts, Step, loops_in
from leaklint.domain.relations import Relation, overlap, relate
from leaklint.domain.rows import Interval, Role, Rows, Source, Split, Timeline
from leaklint.domain.sites import Site
from leaklint.lineage import doubts
from leaklint.lineage.assessments import Assessment, assessments_of
from leaklint.lineage.exposures import Exposure, exposures_of, rows_seen
from leaklint.lineage.losses import Model, models_of
from leaklint.lineage.naming import Naming, Subject
from leaklint.lineage.sides import Sides, unjudged_sides
from leaklint.lineage.unjudged import unjudged_exposures


class Lineage:
    def __init__(self, facts: Facts, hints: Hints) -> None:
        self.facts = facts
        self.hints = hints
        self.naming = Naming(facts)
        self.assessments = assessments_of(facts)
        self.assessment_of: dict[Evaluation, Assessment] = {
            each.evaluation: each for each in self.assessments
        }
        self._untouched: dict[Rows, list[Assessment]] = {}
        self._scored_apart: dict[tuple[Step, Rows], bool] = {}

    @cached_property
    def sides(self) -> list[Sides]:
        return unjudged_sides(self.facts, self.assessments)

    @cached_property
    def exposures(self) -> list[Exposure]:
        judged = exposures_of(self.facts, self.assessments)
        unjudged = unjudged_exposures(self.facts, self.assessments, self.sides, judged)
        return doubts.doubted(self.facts, judged + unjudged)

    @cached_property
    def models(self) -> list[Model]:
        return models_of(self.facts, self.assessments)

    @cached_property
    def splits(self) -> dict[Split, tuple[Rows, Assessment | None]]:
        """Explicit splits, and the slices and masks that turned out to be splits."""
        found: dict[Split, tuple[Rows, Assessment | None]] = {
            split: (data.rows, None) for split, data in self.facts.splits
        }
        for assessment in reversed(self.assessments):
            if part := assessment.separator():
                found[part.split] = (found.get(part.split, (assessment.held_out,))[0], assessment)
        return found

    def time_evidence(self, split: Split, rows: Rows) -> Site | None:
        return split.timeline.evidence or self.time_in_columns(rows)

    def time_in_columns(self, rows: Rows) -> Site | None:
        """The settings name a column of times, or the columns are those of a price download."""
        is_dated = self.mentioned(rows, self.hints.time_columns) or self.are_prices(rows)
        return rows[0].origin.site if is_dated else None

    def time_assumptions(self, rows: Rows, timeline: Timeline) -> Assumptions:
        if (
            timeline.evidence
            or self.mentioned(rows, self.hints.time_columns)
            or not self.are_prices(rows)
        ):
            return ()
        return (Assumption(Basis.PRICES_IN_NAME, rows[0].origin.site),)

    def are_prices(self, rows: Rows) -> bool:
        origins = (each.origin for each in rows if each.origin.source is not Source.SUMMARY)
        return any(are_price_bars(each.mentioned) for each in origins)

    def mentioned(self, rows: Rows, columns: frozenset[str]) -> Hashable:
        """One of `columns` that the code shows these rows to have."""
        found = [name for name in columns if any(name in each.origin.mentioned for each in rows)]
        return min(found, default=None)

    def untouched_tests(self, rows: Rows) -> list[Assessment]:
        """The assessments on a test set that shares nothing with `rows`."""
        if rows not in self._untouched:
            self._untouched[rows] = [
                each for each in self._apart_from(rows, self.assessments) if not each.is_fold
            ]
        return self._untouched[rows]

    def _apart_from(self, rows: Rows, assessments: list[Assessment]) -> Iterator[Assessment]:
        touched = [
            assessment.evaluation
            for assessment in assessments
            if assessment.evaluation.case and overlap(assessment.evaluation.features.rows, rows)
        ]
        for assessment in assessments:
            real = [
                each for each in assessment.held_out if each.origin.source is not Source.SYNTHETIC
            ]
            if not real or overlap(assessment.held_out, rows):
                continue
            # It does not count if it only happens where these rows are not used, or in their place.
            excluded = [each for each in touched if assessment.evaluation.excludes(each)]
            in_other_arm = excluded and (
                excluded == touched
                or any(each.site == assessment.evaluation.site for each in excluded)
            )
            if not in_other_arm:
                yield assessment

    def is_harmless(self, exposure: Exposure) -> bool:
        """Whether a step that saw no target leaves untouched the test set that gives the score."""
        step = exposure.step
        if step.saw_target:
            return False
        rows = rows_seen(step, exposure.assessment) if exposure.assessment else step.rows
        if exposure.in_folds and any(each.scores for each in self.untouched_tests(rows)):
            return True
        if (step, rows) not in self._scored_apart:
            self._scored_apart[step, rows] = self._is_scored_apart(step, rows)
        return self._scored_apart[step, rows]

    def _is_scored_apart(self, step: Step, rows: Rows) -> bool:
        """Whether a model that uses the step is scored on a test set or an outer fold."""
        using = [each for each in self.assessments if step in each.feature_taints]
        return any(
            each.scores and (not each.is_fold or _is_refitted_in(step, each))
            for each in self._apart_from(rows, using)
        )

    def is_test(self, assessment: Assessment) -> bool:
        """A hold-out is a test set, unless it is a fold or is named for validation."""
        roles = {self.facts.role(segment) for segment in assessment.held_out}
        if not roles or Role.VALIDATION in roles or assessment.is_fold:
            return False
        if self._is_rolling_fold(assessment) or self._is_cut_inside_a_fit(assessment):
            return False
        apart = relate(assessment.held_out, assessment.trained) is Relation.DISJOINT
        return Role.TEST in roles or (apart and assessment.separator() is not None)

    def _is_cut_inside_a_fit(self, assessment: Assessment) -> bool:
        """An estimator's own split of its training rows is for validation."""
        part = assessment.separator()
        return part is not None and Basis.INNER_SPLIT in self.facts.assumed.get(part.split.site, ())

    def _is_rolling_fold(self, assessment: Assessment) -> bool:
        """Cross-validation by hand: a cut moves on, a model is refitted, scores are averaged."""
        part = assessment.separator() or next(reversed(assessment.held_out[0].path), None)
        if not part or part.split.random or not isinstance(part.side, Interval):
            return False
        if self.facts.averaged.isdisjoint(assessment.scores):
            return False
        moves_in = {loop for end in part.side for loop in loops_in(end)}
        refits = [each.loop for each in assessment.trainings if each.loop]
        # The cut may move in a generator, whose items the training's loop takes.
        return any(cut.site.is_within(loop.site) for cut in moves_in for loop in refits) or any(
            other.evaluation.site == assessment.evaluation.site
            and other.evaluation.rivals(assessment.evaluation)
            and (cut := other.separator())
            and cut.split.site == part.split.site
            and cut.side != part.side
            for other in self.assessments
        )

    @cached_property
    def training_rows(self) -> Rows:
        """The rows that have a name and are set aside for training."""
        return tuple(each for each in self.facts.names if self.facts.role(each) is Role.TRAIN)

    def name(self, subject: Subject, otherwise: str) -> str:
        """For a message or a help: a placeholder for a variable in backticks, or `otherwise`."""
        return self.naming.placeholder(subject, otherwise)


def _is_refitted_in(step: Step, fold: Assessment) -> bool:
    """Whether the step learned from the training side of this very fold."""
    part = fold.separator()
    return part is not None and all(
        any(each.cut == part.cut for each in segment.path) for segment in step.rows
    )
