"""Which choices decide something, which rows made them, and which scores stand apart from them."""

from collections.abc import Collection, Iterator
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

from leaklint.domain.assumptions import Assumption, Assumptions, Basis
from leaklint.domain.facts import Facts, Search
from leaklint.domain.names import role_in
from leaklint.domain.relations import Relation, covers, overlap, relate
from leaklint.domain.rows import Origin, Role, Rows, Segment, Side, Source
from leaklint.domain.scores import Better, Choice, Chosen, Score, Shown, have_rivals, surest
from leaklint.effects.tables.row_ranges import visited_rows
from leaklint.lineage import assumed
from leaklint.lineage.assessments import Assessment, presumed_assessment
from leaklint.lineage.record import Lineage
from leaklint.source.uses import is_never_read, is_only_shown, is_sliced_by_loop


class Decision(NamedTuple):
    """A choice of what is kept, saved, stopped or reported, with each score's assessment."""

    choice: Choice
    assessments: dict[Score, Assessment]


def decisions(lineage: Lineage) -> Iterator[Decision]:
    facts = lineage.facts
    for choice in facts.choices:
        assessed = {s: each for s in choice.scores if (each := _assessment_of(lineage, s))}
        assessments = {s: each for s, each in assessed.items() if not each.measures_chance}
        if len(assessments) < len(assessed) and _are_of_one_model(assessments):
            continue  # It has to beat a baseline, which is no candidate.
        if assessments and choice.extreme not in facts.layout and _is_reported(facts, choice):
            yield Decision(choice, assessments)


def _are_of_one_model(scores: Collection[Score]) -> bool:
    return not (have_rivals(scores) or any(each.loop for each in scores))


def _assessment_of(lineage: Lineage, score: Score) -> Assessment | None:
    return lineage.assessment_of.get(score.evaluation) or presumed_assessment(lineage.facts, score)


def _is_reported(facts: Facts, choice: Choice) -> bool:
    """Whether the user ever sees a score or a prediction for the rows that chose."""
    unseen = {score.evaluation for score in facts.scores if score.shown is Shown.NEVER}
    unseen -= {score.evaluation for score in choice.scores if score.shown is not Shown.NEVER}
    return any(
        score.evaluation not in unseen
        or any(
            each not in unseen and overlap(each.features.rows, score.evaluation.features.rows)
            for each in facts.evaluations
        )
        for score in choice.scores
    )


def has_candidates(facts: Facts, choice: Choice) -> bool:
    """Whether the scores are those of several models, epochs, settings or thresholds."""
    scores = choice.scores
    if _is_beside_the_mean(facts, choice) or _is_over_parts(choice):
        return False
    if _is_passed_over(facts, choice) or _is_within_a_trial(facts, choice):
        return False
    if choice.how is not Chosen.EXTREME or have_rivals(scores):
        return True
    if all(score.better is Better.CURVE for score in scores):
        # A point on a curve is a candidate once its threshold is applied, or its score is taken.
        is_applied = any(each in scores for score in facts.scores for each in score.inputs)
        return is_applied or choice.extreme is not None
    trains_anew = any(s.loop and t.loop is s.loop for s in scores for t in s.evaluation.trainings)
    if trains_anew and (choice.of_averages or not choice.extreme or scores[0].depth < 2):
        return True
    if choice.extreme and all(map(_is_of_a_finished_model, scores)):
        if not any(_repeats_its_input(facts, each) for each in scores):
            return False  # the range of its scores on other inputs, as in a study of its features
    # Both ends of one model's scores describe their spread, as over groups or batches.
    return any(score.loop for score in scores) and not _takes_both_ends(facts, choice)


def _is_within_a_trial(facts: Facts, choice: Choice) -> bool:
    """A fit stops early on the rows by which an optimiser then judges it."""
    judged = (
        score.evaluation
        for each in (facts.choices if choice.how is Chosen.EARLY_STOP else ())
        if each.how is Chosen.OBJECTIVE
        for score in each.scores
    )
    stopped = choice.scores[0].evaluation
    return any(
        each.order > stopped.order
        and each.trainings == stopped.trainings
        and each.features.rows == stopped.features.rows
        for each in judged
    )


def _is_beside_the_mean(facts: Facts, choice: Choice) -> bool:
    if choice.extreme and not choice.of_averages and facts.averaged.issuperset(choice.scores):
        is_a_range = _takes_both_ends(facts, choice)
        return is_a_range or is_only_shown(choice.site.statement, choice.site.node)
    return False


def _takes_both_ends(facts: Facts, choice: Choice) -> bool:
    alike = (each for each in facts.extremes if each.says_whose == (choice.extreme is None))
    return len({each.highest for each in alike if set(choice.scores) <= set(each.scores)}) == 2


def _is_passed_over(facts: Facts, choice: Choice) -> bool:
    """Nothing reads the winner: it is a function's own number, or another score is reported."""
    last = max(choice.scores, key=attrgetter("order"))
    goes_on = choice.how is Chosen.EXTREME and any(
        each.evaluation.order > last.order
        and each.evaluation.features.rows == last.evaluation.features.rows
        and each.shown is Shown.REPORTED
        and each.loop is None
        for each in facts.scores
    )
    only_a_score = choice.extreme is not None and choice.site.caller is not None
    return (goes_on or only_a_score) and is_never_read(choice.site.statement, choice.site.node)


def _is_over_parts(choice: Choice) -> bool:
    """One set of predictions is scored for each class, horizon or resample, and not averaged."""
    if len({score.evaluation for score in choice.scores}) > 1 or choice.of_averages:
        return False
    return all(
        score.loop
        and score.depth == 1
        and score.loop.born > score.evaluation.order
        and score.better is not Better.CURVE
        and is_sliced_by_loop(score.computed_at.statement, score.computed_at.node)
        for score in choice.scores
    )


def only_shown(lineage: Lineage, choice: Choice) -> Assumptions:
    """A printed winner may only sum up a table of models, probes, or a run that other rows steer.

    The best of one model's epochs or settings is its result, if nothing else chooses among them.
    """
    is_summary = (
        _is_among_models(lineage.facts, choice)
        or _is_probed(choice)
        or _is_steered(lineage, choice)
    )
    if is_summary and choice.how in (Chosen.EXTREME, Chosen.COMPARISON):
        if is_only_shown(choice.site.statement, choice.site.node):
            return (Assumption(Basis.ONLY_SHOWN, choice.site),)
    return ()


def _is_among_models(facts: Facts, choice: Choice) -> bool:
    """The candidates are built in different places, or are finished ones that a list names."""
    scores = [score for each in facts.choices if each.site == choice.site for score in each.scores]
    lists = {score.loop for score in scores if score.loop and score.loop.unrolled}
    # A table of results may have kept the score of only one pass.
    places = {score.computed_at.place for score in scores}
    scores += [s for s in facts.scores if s.loop in lists and s.computed_at.place in places]
    is_finished = all(score.depth == 1 and not score.evaluation.trainings for score in scores)
    if lists and is_finished and len({score.evaluation for score in scores}) > 1:
        return True
    return len({score.evaluation.built.place for score in surest(scores)}) > 1


def _is_probed(choice: Choice) -> bool:
    """A finished model is given other inputs on each pass, such as rows with a column permuted."""
    return any(s.loop and s.depth == 1 and _is_of_a_finished_model(s) for s in choice.scores)


def _repeats_its_input(facts: Facts, score: Score) -> bool:
    """A loop over thresholds gives the model a table that was there before the loop."""
    if score.loop is None:
        return False
    start = score.loop.site
    return any(
        each.held is score.evaluation.features and each.site.span.order < start.span.order
        for each in facts.bindings.get(id(start.caller), ())
        if each.site.statement.document is start.statement.document
    )


def _is_of_a_finished_model(score: Score) -> bool:
    """The loop, if there is one, runs the model again, and does not train it."""
    evaluation, loop = score.evaluation, score.loop
    last = max((each.order for each in evaluation.trainings), default=None)
    return last is not None and (loop is None or last < loop.born < evaluation.order)


def _is_steered(lineage: Lineage, choice: Choice) -> bool:
    """Whether a validation set chooses among the same epochs or settings."""
    loops = {score.loop for score in choice.scores} - {None}
    return any(
        score.loop in loops and Role.VALIDATION in map(lineage.facts.role, assessment.held_out)
        for other in lineage.facts.choices
        if not other.extreme
        for score in other.scores
        if (assessment := _assessment_of(lineage, score))
    )


def deciding_test(lineage: Lineage, decision: Decision) -> tuple[Score, Assessment] | None:
    """The score that decides, if test sets alone do. Beside a validation score, that one may."""
    held_out = [
        (score, assessment)
        for score, assessment in decision.assessments.items()
        if assessment.held_out
    ]
    seen = [each for each in held_out if not each[0].assumption]
    if (found := _test_among(lineage, seen)) or seen == held_out:
        return found
    # Rows whose role is lost say less than a presumption does.
    return _test_among(lineage, [e for e in held_out if lineage.facts.held_out(e[1].held_out)])


def _test_among(
    lineage: Lineage, held_out: list[tuple[Score, Assessment]]
) -> tuple[Score, Assessment] | None:
    tests = [each for each in held_out if _is_test(lineage, each[1])]
    others = [each[1] for each in held_out if each not in tests]
    if not tests or not all(_is_beside_the_point(lineage, each, tests[0][1]) for each in others):
        return None
    return None if _is_only_watched(lineage, tests[0][1]) else tests[0]


def _is_beside_the_point(lineage: Lineage, other: Assessment, test: Assessment) -> bool:
    """Under other options the same code scores rows whose role is lost, which show nothing.

    Nor does a validation set, in the runs where the test set is assigned in its place.
    """
    ours, theirs = ({*map(lineage.facts.role, each.held_out)} for each in (test, other))
    is_lost = Role.VALIDATION not in theirs and not other.is_fold
    stands_in = all(_is_named_for_both(lineage.facts, each) for each in test.held_out)
    is_other_run = other.evaluation.excludes(test.evaluation)
    return ours == {Role.TEST} and (is_lost or stands_in) and is_other_run


def _is_only_watched(lineage: Lineage, chooser: Assessment) -> bool:
    """The rows show in a fit's log alone, and cross-validation on others gives the score."""
    watched = chooser.held_out
    scored = [each for each in lineage.assessments if each.reported_scores]
    logged = {score.evaluation for score in lineage.facts.scores if score.shown is Shown.LOGGED}
    return any(each.is_fold for each in scored) and all(
        each.evaluation in logged
        for each in lineage.assessments
        if overlap(each.evaluation.features.rows, watched)
    )


def _is_test(lineage: Lineage, assessment: Assessment) -> bool:
    """A library's or a folder's test rows serve for validation if they are named only for it."""
    facts, rows = lineage.facts, assessment.held_out
    named = {role_in(name) for each in rows for name in facts.role_names.get(each, [None])}
    if lineage.is_test(assessment):
        is_renamed = all(_is_renamed_by_caller(facts, each) for each in rows)
        return named - {Role.TRAIN} != {Role.VALIDATION} and not is_renamed
    return not assessment.is_fold and all(_is_named_for_both(facts, each) for each in rows)


def _is_renamed_by_caller(facts: Facts, rows: Segment) -> bool:
    """A helper that splits says `test` of any hold-out. The code that uses it says what for."""
    validation, test = (
        facts.naming_calls.get((rows, role), set()) for role in (Role.VALIDATION, Role.TEST)
    )
    if rows.origin.role or not rows.path or not test or None in test:
        return False
    split = rows.path[-1].split.site
    return all(call and split.is_within(call) for call in test) and any(
        user is None or all(call and call != user and call.is_within(user) for call in test)
        for user in validation
    )


def _is_named_for_both(facts: Facts, rows: Segment) -> bool:
    """One piece of code calls the same rows its validation set and its test set."""
    given = facts.role_names.get(rows, {}).items()
    validation, test = (
        {
            (site.statement.document.path, site.caller)
            for name, site in given
            if role_in(name) is role
        }
        for role in (Role.VALIDATION, Role.TEST)
    )
    return not validation.isdisjoint(test)


def role_assumptions(facts: Facts, assessment: Assessment) -> Assumptions:
    """The name that makes these rows the test set, unless a split set them apart."""
    if assessment.assumptions or assessment.separator():
        return assessment.assumptions
    return assumed.of_roles(facts, assessment.held_out)


def has_final_test(lineage: Lineage, chooser: Assessment, used: Rows) -> bool:
    """Whether rows that chose nothing judge a model of the same study."""
    facts = lineage.facts
    # One batch stands for all that its loop visits.
    used = visited_rows(chooser.evaluation.features._replace(rows=used))
    chose = {score.evaluation for each in facts.choices for score in each.scores}
    loops = {chooser.evaluation.loop, *(score.loop for score in chooser.scores)} - {None}
    again = (
        each.evaluation
        for each in lineage.assessments
        if each.reported_scores and each.evaluation not in chose and covers(used, each.held_out)
    )
    last_used = max((each.order for each in again), default=0)
    is_presumed = any(score.assumption for score in chooser.scores)
    # The same code may run for several data sets, each of which chooses its own winner.
    site = chooser.evaluation.site
    alike = tuple(row for e in chose if e.site.place == site.place for row in e.features.rows)
    for assessment in lineage.untouched_tests(used):
        roles = set(map(facts.role, assessment.held_out))
        if is_presumed and roles == {None}:
            continue  # these may be the very rows that were lost
        if _is_unscored_and_earlier(assessment, chooser) or covers(alike, assessment.held_out):
            continue
        # A validation score that is taken beside the choosing one is only logged.
        # One that comes before the test set's last score is not the result either.
        final = [s for s in assessment.reported_scores if not loops & {s.loop, s.evaluation.loop}]
        final = [score for score in final if score.evaluation.order > last_used]
        judges = lineage.is_test(assessment) or (
            final if Role.VALIDATION in roles else assessment.scores
        )
        if judges and assessment.evaluation not in chose and Role.TRAIN not in roles:
            if _is_one_study(chooser, assessment) and not _may_be_read_again(
                facts, used, assessment
            ):
                return True
    return any(
        each.evaluation not in chose and _is_outer_fold(each, used) for each in lineage.assessments
    )


def _is_unscored_and_earlier(other: Assessment, chooser: Assessment) -> bool:
    """What was predicted before any candidate was trained does not come from the winner."""
    began = min((each.order for each in chooser.trainings), default=0)
    return not (other.scores or other.evaluation.loop) and other.evaluation.order < began


def _is_outer_fold(fold: Assessment, used: Rows) -> bool:
    """It is scored, and the rows that chose were cut from its training side."""
    part = fold.separator() if fold.reported_scores and fold.is_fold else None
    return part is not None and all(
        any(each.cut == part.cut and each.side is Side.KEPT for each in segment.path)
        for segment in used
    )


def _is_one_study(first: Assessment, second: Assessment) -> bool:
    """Models are unrelated only if each is seen to learn from files that the other never reads."""
    ours, theirs = (_files(each.trained) for each in (first, second))
    if not (ours and theirs) or first.evaluation.model is second.evaluation.model:
        return True
    return second.separator() is None or not (ours | _files(first.held_out)).isdisjoint(theirs)


def _files(rows: Rows) -> set[Origin]:
    origins = {each.origin for each in rows}
    return origins if all(each.source is Source.FILE for each in origins) else set()


def _may_be_read_again(facts: Facts, used: Rows, assessment: Assessment) -> bool:
    return all(any(_are_alike(facts, a, b) for a in used) for b in assessment.held_out)


def _are_alike(facts: Facts, ours: Segment, theirs: Segment) -> bool:
    """Code that runs twice gives the same rows, if they get one name or are of one test set."""
    ours_named, theirs_named = (facts.role_names.get(each, {}).keys() for each in (ours, theirs))
    if ours.origin is not theirs.origin:
        return ours.origin.site.place == theirs.origin.site.place and bool(
            ours_named & theirs_named
        )
    if relate((ours,), (theirs,)) is Relation.DISJOINT:
        return False
    shared = Segment(ours.origin, tuple(part for part in ours.path if part in theirs.path))
    return bool(ours_named & theirs_named) or facts.role(shared) is Role.TEST


def searched_tests(lineage: Lineage, search: Search) -> Iterator[tuple[Assessment, Rows]]:
    """The test rows that a search was fitted on, with each assessment that then scores them."""
    for assessment in lineage.assessments:
        if assessment.reported_scores and not assessment.evaluation.in_search:
            tests = tuple(
                each
                for each in assessment.evaluation.features.rows
                if lineage.facts.role(each) is Role.TEST
                and (covers(search.data.rows, (each,)) or covers((each,), search.data.rows))
            )
            tuned = any(search in training.tuned_by for training in assessment.trainings)
            if tests and (tuned or covers(tests, search.data.rows)):
                yield assessment, tests


def is_over_splits(decision: Decision) -> bool:
    """Whether the candidates differ by the rows that were drawn, and not by their settings."""
    choice, assessments = decision
    if choice.how not in (Chosen.EXTREME, Chosen.COMPARISON) or choice.of_averages:
        return False
    score, assessment = next(iter(assessments.items()))
    part = assessment.separator()
    if part is None or score.better is Better.CURVE:
        return False
    if part.split.fold and part.split.site == score.site:
        return True  # one call cut the folds and scored each
    if len({each.site for each in assessments}) == 1 and any(
        a.held_out != b.held_out and a.evaluation.rivals(b.evaluation)
        for a, b in combinations((a for s, a in assessments.items() if not s.is_pooled), 2)
    ):
        return True
    redrawn = score.loop is not None and part.split.loop is score.loop
    fixed = part.split.seed is not None or part.split.fold
    return redrawn and (fixed or not any(each.varies for each in assessment.trainings))
