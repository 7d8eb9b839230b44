"""All that one run of the interpreter showed, ready for the rules."""

from collections.abc import Hashable, Iterator
from functools import cached_property

from leaklint.core.hints import Hints
from leaklint.domain.facts import Evaluation, Facts
from leaklint.domain.rows import Relation, Role, Rows, Source, Split, overlap, relate
from leaklint.domain.sites import Site
from leaklint.lineage.exposures import Exposure, exposures_of
from leaklint.lineage.losses import Model, models_of
from leaklint.lineage.naming import Naming, Subject
from leaklint.lineage.trials import Trial, trials_of


class Lineage:
    def __init__(self, facts: Facts, hints: Hints) -> None:
        self.facts = facts
        self.hints = hints
        self.naming = Naming(facts)
        self.trials = trials_of(facts)
        self.trial_of: dict[Evaluation, Trial] = {each.evaluation: each for each in self.trials}
        self._untouched: dict[Rows, list[Trial]] = {}

    @cached_property
    def exposures(self) -> list[Exposure]:
        return exposures_of(self.facts, self.trials)

    @cached_property
    def models(self) -> list[Model]:
        return models_of(self.facts, self.trials)

    @cached_property
    def splits(self) -> dict[Split, tuple[Rows, Trial | None]]:
        """Explicit splits, and the slices and masks that turned out to be splits."""
        found: dict[Split, tuple[Rows, Trial | None]] = {
            split: (data.rows, None) for split, data in self.facts.splits
        }
        for trial in reversed(self.trials):
            if part := trial.separator():
                found[part.split] = (found.get(part.split, (trial.held_out,))[0], trial)
        return found

    def time_evidence(self, split: Split, rows: Rows) -> Site | None:
        return split.timeline.evidence or self.configured_time(rows)

    def configured_time(self, rows: Rows) -> Site | None:
        return rows[0].origin.site if self.mentioned(rows, self.hints.time_columns) else None

    def mentioned(self, rows: Rows, columns: frozenset[str]) -> Hashable:
        """One of `columns` that the code shows these rows to have."""
        found = [name for name in columns if any(name in each.origin.mentioned for each in rows)]
        return min(found, default=None)

    def untouched_tests(self, rows: Rows) -> list[Trial]:
        """The trials on a test set that shares nothing with `rows`."""
        if rows not in self._untouched:
            self._untouched[rows] = list(self._tests_apart_from(rows))
        return self._untouched[rows]

    def _tests_apart_from(self, rows: Rows) -> Iterator[Trial]:
        touched = [
            trial.evaluation
            for trial in self.trials
            if trial.evaluation.case and overlap(trial.evaluation.features.rows, rows)
        ]
        for trial in self.trials:
            real = [each for each in trial.held_out if each.origin.source is not Source.SYNTHETIC]
            if not real or trial.is_fold or overlap(trial.held_out, rows):
                continue
            # It does not count if it only happens where these rows are not used, or in their place.
            excluded = [each for each in touched if trial.evaluation.excludes(each)]
            in_other_arm = excluded and (
                excluded == touched or any(each.site == trial.evaluation.site for each in excluded)
            )
            if not in_other_arm:
                yield trial

    def is_harmless(self, exposure: Exposure) -> bool:
        """Whether a step that saw no target leaves untouched the test set that gives the score."""
        step = exposure.step
        return not step.saw_target and any(
            trial.scores and (exposure.in_folds or step in trial.feature_marks)
            for trial in self.untouched_tests(step.rows)
        )

    def is_test(self, trial: Trial) -> bool:
        """A hold-out is a test set, unless it is a fold or is named for validation."""
        roles = {self.facts.role(segment) for segment in trial.held_out}
        if not roles or Role.VALIDATION in roles or trial.is_fold:
            return False
        apart = relate(trial.held_out, trial.trained) is Relation.DISJOINT
        return Role.TEST in roles or (apart and trial.separator() is not None)

    @cached_property
    def training_rows(self) -> Rows:
        """The rows that have a name and are set aside for training."""
        return tuple(each for each in self.facts.names if self.facts.role(each) is Role.TRAIN)

    def name(self, subject: Subject, otherwise: str) -> str:
        """For a message or a help: a placeholder for a variable in backticks, or `otherwise`."""
        return self.naming.placeholder(subject, otherwise)
