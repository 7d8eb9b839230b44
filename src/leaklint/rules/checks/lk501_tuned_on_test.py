"""LK501. A choice that is made on the test set, with no untouched set left for the score."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import (
    Better,
    Choice,
    Chosen,
    Search,
    have_rivals,
)
from leaklint.domain.rows import (
    Role,
    Rows,
    covers,
    overlap,
)
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
    held_out_notes,
    trial_notes,
)
from leaklint.lineage.trials import Trial
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    reported: set[object] = set()
    for choice in lineage.facts.choices:
        for score in (
            choice.scores
            if _picks_a_winner(lineage, choice) and not _may_use_validation(lineage, choice)
            else ()
        ):
            trial = lineage.trial_of.get(score.evaluation)
            if trial and lineage.is_test(trial) and not _is_rescued(lineage, trial.held_out):
                if score.evaluation in reported:
                    break
                reported.add(score.evaluation)
                stops = choice.how is Chosen.EARLY_STOP
                test = lineage.name(trial.held_out, "the test set")
                yield Report(
                    score.site,
                    Stage.CHOICE if stops else Stage.SCORE,
                    f"{test} chooses {'when training stops' if stops else 'the winner'}, "
                    "and also gives the score",
                    _advice(test),
                    [
                        *held_out_notes(trial.held_out, trial),
                        Note(choice.site, "chosen here", Stage.CHOICE),
                    ],
                    cause=choice.site.place,
                    operation=choice.site,
                    assumptions=trial.assumptions,
                    former_sites=[each.site for each in choice.scores],
                )
                break
    yield from _searches_on_test(lineage)


def _searches_on_test(lineage: Lineage) -> Iterator[Report]:
    scored = [
        each for each in lineage.trials if each.reported_scores and not each.evaluation.in_search
    ]
    segments = {segment for each in scored for segment in each.evaluation.features.rows}
    tested = tuple(each for each in segments if lineage.facts.role(each) is Role.TEST)
    for search in lineage.facts.searches:
        for trial in scored if overlap(search.data.rows, tested) else ():
            tests = _searched_tests(lineage, search, trial)
            if tests and not _is_rescued(lineage, search.data.rows):
                test = lineage.name(tests, "the test set")
                yield Report(
                    search.site,
                    Stage.CHOICE,
                    f"{search.name} tunes on {test}, which also gives the score",
                    _advice(test),
                    trial_notes(trial, tests),
                )
                break


def _advice(test: str) -> str:
    return f"choose on a validation set or by cross-validation, and score {test} once, at the end"


def _picks_a_winner(lineage: Lineage, choice: Choice) -> bool:
    if choice.value_only and (_is_range(choice) or _bounds_a_plot(lineage, choice)):
        return False
    return _has_rivals(choice) and not _is_never_seen(lineage, choice)


def _is_range(choice: Choice) -> bool:
    """Both ends of one model's scores describe their spread."""
    trainings = choice.scores[0].evaluation.trainings
    return all(
        score.lowest_read
        and score.highest_read
        and score.evaluation.trainings == trainings
        and not any(score.loop and each.loop is score.loop for each in trainings)
        for score in choice.scores
    )


def _bounds_a_plot(lineage: Lineage, choice: Choice) -> bool:
    """The extreme of plotted training and test scores together is the limit of an axis."""
    return any(
        other.value_only
        and set(choice.scores) <= set(other.scores) <= lineage.facts.plotted
        and any(
            trial and trial.seen and not trial.held_out
            for trial in (lineage.trial_of.get(score.evaluation) for score in other.scores)
        )
        for other in lineage.facts.choices
    )


def _is_never_seen(lineage: Lineage, choice: Choice) -> bool:
    """A silent fit watched the rows, and nothing else is ever predicted for them."""
    watched = {score.evaluation for score in lineage.facts.scores if score.hidden}
    return all(score.hidden for score in choice.scores) and not any(
        each not in watched and overlap(each.features.rows, score.evaluation.features.rows)
        for score in choice.scores
        for each in lineage.facts.evaluations
    )


def _has_rivals(choice: Choice) -> bool:
    if choice.how is not Chosen.EXTREME:
        return True
    if all(score.better is Better.CURVE for score in choice.scores):
        return any(score.fed_back for score in choice.scores)
    repeated = any(score.loop for score in choice.scores)
    return repeated or have_rivals(choice.scores)


def _may_use_validation(lineage: Lineage, choice: Choice) -> bool:
    """Records that hold a validation score and a test score are ranked by the first."""
    if choice.of_averages and choice.how is Chosen.OBJECTIVE and all(s.loop for s in choice.scores):
        return True  # a mean over the passes of a loop is a cross-validation by hand
    trials = (lineage.trial_of.get(score.evaluation) for score in choice.scores)
    return any(trial and trial.held_out and not lineage.is_test(trial) for trial in trials)


def _is_rescued(lineage: Lineage, used: Rows) -> bool:
    """Whether some other test set, which chose nothing, judges a model."""
    chosen_on = {score.evaluation for each in lineage.facts.choices for score in each.scores}
    return any(
        trial.evaluation not in chosen_on
        and all(lineage.facts.role(each) is not Role.TRAIN for each in trial.held_out)
        and (trial.scores or lineage.is_test(trial))
        for trial in lineage.untouched_tests(used)
    )


def _searched_tests(lineage: Lineage, search: Search, trial: Trial) -> Rows:
    rows = trial.evaluation.features.rows
    tests = tuple(
        each
        for each in rows
        if lineage.facts.role(each) is Role.TEST and overlap(search.data.rows, (each,))
    )
    tuned = any(search in training.tuned_by for training in trial.trainings)
    return tests if tuned or covers(tests, search.data.rows) else ()
