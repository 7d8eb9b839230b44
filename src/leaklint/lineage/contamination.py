"""Rows that were set aside to judge a model, and that it was trained on all the same."""

from leaklint.domain.assumptions import Assumptions
from leaklint.domain.facts import moves_with_a_loop
from leaklint.domain.relations import covers, overlap
from leaklint.domain.rows import Role, Rows, Segment, Side, Style
from leaklint.domain.scores import Shown
from leaklint.lineage import assumed
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.doubts import is_never_split
from leaklint.lineage.misnamed import mistaken_for_held_out, named_as_a_part, named_for_both_sides
from leaklint.lineage.record import Lineage

_DELIBERATE = (Style.RANDOM, Style.POSITION, Style.TIME)


def contaminated(lineage: Lineage, assessment: Assessment) -> tuple[Rows, Assumptions]:
    if rows := _set_aside_and_seen(lineage, assessment):
        if name := named_for_both_sides(lineage.facts, assessment):
            return rows, (name,)
        if name := named_as_a_part(lineage.facts, assessment, rows):
            return rows, (name,)
        return rows, assumed.of_shared_rows(lineage.facts, assessment.trained, rows)
    name = mistaken_for_held_out(lineage, assessment)
    return (assessment.seen, (name,)) if name else ((), ())


def _set_aside_and_seen(lineage: Lineage, assessment: Assessment) -> Rows:
    if not (assessment.supervised and _gives_an_estimate(lineage, assessment)):
        return ()
    if _is_training_score(lineage, assessment):
        return ()
    if _is_auxiliary(lineage, assessment):
        return ()
    by_role = lineage.facts.held_out(assessment.seen)
    return tuple(
        each
        for each in assessment.seen
        # A whole table that some variable calls a test set is simply the data.
        if (each in by_role and (each.path or each.origin.role or each.origin.summarises))
        or (lineage.facts.role(each) is None and _is_cut_to_be_held_out(assessment, each))
    )


def _gives_an_estimate(lineage: Lineage, assessment: Assessment) -> bool:
    """A fit's own log counts, unless it is that of a last fit whose forerunner was validated."""
    if assessment.reported_scores or not assessment.scores:
        return bool(assessment.scores)
    return (
        all(each.shown is Shown.LOGGED for each in assessment.scores)
        and bool(lineage.facts.held_out(assessment.seen))
        and not any(each.held_out and each.scores for each in lineage.assessments)
    )


def _is_auxiliary(lineage: Lineage, assessment: Assessment) -> bool:
    """A helper fits held-out rows alone, beside the study's model: a surrogate, or a propensity."""
    trained, trainings = assessment.trained, assessment.trainings
    if lineage.facts.held_out(trained) != trained or not all(e.site.caller for e in trainings):
        return False
    return any(
        each.supervised
        and each not in trainings
        and Role.TRAIN in map(lineage.facts.role, each.features.rows)
        and not overlap(each.features.rows, trained)
        for each in lineage.facts.trainings
    )


def _is_cut_to_be_held_out(assessment: Assessment, segment: Segment) -> bool:
    """Whether the model learns from one cut of a table and is scored on another."""
    if (
        assessment.held_out
        or covers(assessment.trained, (segment,))
        or covers((segment,), assessment.trained)
    ):
        return False
    part = assessment.separator((segment,))
    if part is None or part.split.style not in _DELIBERATE:
        return False
    # A window or a batch says little of where all of them lie.
    return not moves_with_a_loop(part)


def _is_training_score(lineage: Lineage, assessment: Assessment) -> bool:
    """Whether the score is meant to be of training rows, whatever they are called."""
    facts = lineage.facts
    if not covers(assessment.trained, assessment.seen):
        return False
    is_whole = set(assessment.seen) == set(assessment.trained)
    if is_whole and not all(map(facts.is_held_out, assessment.seen)):
        return True
    chosen = {score for choice in facts.choices for score in choice.scores}
    is_test = all(facts.role(each) is Role.TEST for each in assessment.seen)
    if all(facts.role(each) is Role.VALIDATION for each in assessment.seen):
        if not assessment.reported_scores:
            return is_whole
        chooses = chosen.issuperset(assessment.reported_scores)
        # A second stage is tuned on its own rows, and a score on each pass only shows progress.
        if (
            (chooses or assessment.sweeps)
            if is_whole
            else (not chooses and _is_progress(assessment))
        ):
            return True
    return not is_never_split(facts, assessment) and any(
        other.trainings == assessment.trainings
        # Rows that choose the model do not give its result in place of the test set.
        and not (is_test and chosen.intersection(other.scores))
        and (is_whole or (other.reported_scores and not other.seen))
        and any(facts.named_roles.get(each) is not Role.TRAIN for each in other.held_out)
        for other in lineage.assessments
    )


def _is_progress(assessment: Assessment) -> bool:
    """A few training rows, which no splitter set apart, are scored on each pass of a loop."""
    set_apart = any(part.side is Side.HELD_OUT for each in assessment.seen for part in each.path)
    return not set_apart and all(score.loop for score in assessment.scores)
