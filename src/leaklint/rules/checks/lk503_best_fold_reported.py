"""LK503. The best fold or split seed, reported in place of the aggregate."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import (
    Choice,
    Chosen,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    trial_notes,
)
from leaklint.lineage.trials import Trial
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    first_choices = {choice.scores: choice for choice in reversed(lineage.facts.choices)}
    for choice in first_choices.values():
        if choice.how in (Chosen.EXTREME, Chosen.BEST_SO_FAR) and not choice.of_averages:
            trials = [
                lineage.trial_of[s.evaluation]
                for s in choice.scores
                if s.evaluation in lineage.trial_of
            ]
            if (
                trials
                and not any(s.averaged for s in choice.scores)
                and _is_over_splits(choice, trials)
            ):
                rows = trials[0].trained + trials[0].held_out
                if not any(trial.scores for trial in lineage.untouched_tests(rows)):
                    yield Report(
                        choice.site,
                        Stage.CHOICE,
                        f"the luckiest {'fold' if trials[0].is_fold else 'split'} gives the score",
                        "report the mean and the spread of all the scores",
                        trial_notes(trials[0]),
                        cause=choice.site.place,
                    )


def _is_over_splits(choice: Choice, trials: list[Trial]) -> bool:
    score, trial = choice.scores[0], trials[0]
    part = trial.separator()
    if score.per_fold or part is None:
        return score.per_fold
    if len({each.site for each in choice.scores}) == 1 and len({t.held_out for t in trials}) > 1:
        return True
    redrawn = score.loop is not None and part.split.loop is score.loop
    tuning = (
        part.split.seed is None and not part.split.fold and any(t.varies for t in trial.trainings)
    )
    return redrawn and not tuning
