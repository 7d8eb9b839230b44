"""Where the interpreter approximated rows, and the program may mean otherwise."""

from collections.abc import Iterator, Sequence, Set
from functools import cache, partial
from operator import itemgetter

from leaklint.domain import names
from leaklint.domain.assumptions import FEW_UNDECIDED_TESTS, Assumption, Assumptions, Basis
from leaklint.domain.facts import Evaluation, Facts, Learns, Step, Training, moves_with_a_loop
from leaklint.domain.relations import Relation, covers, overlap, relate, separator
from leaklint.domain.rows import (
    Resampled,
    Role,
    Rows,
    Segment,
    Side,
    Source,
    Split,
    Style,
    without_cuts,
)
from leaklint.domain.scores import Choice, Chosen, Shown
from leaklint.domain.sites import Site
from leaklint.library.api import Kind
from leaklint.lineage import assumed
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.exposures import Exposure, is_by_period
from leaklint.lineage.unjudged import shapes_saved_training
from leaklint.source.uses import is_never_read


def doubted(facts: Facts, exposures: list[Exposure]) -> list[Exposure]:
    """The exposures, each with what it takes on trust."""
    outer_split = cache(partial(_outer_split, facts))
    for each in exposures:
        step, assessment = each.step, each.assessment
        if not each.saw_training:
            each.assumptions += tuple(_one_sample(step))
            if not (assessment and _is_plainly_split(assessment)):
                each.assumptions += against_names(facts, step)
                each.assumptions += tuple(_carried_on(facts, step))
            if not ((assessment and assessment.trainings) or shapes_saved_training(facts, step)):
                each.assumptions += tuple(_other_ends(facts, step))
        elif not (each.combined or step.saw_target):
            each.assumptions += outer_split(step.rows)
        if any(it.basis is Basis.CONVENTIONAL_NAME for it in each.assumptions):
            each.assumptions += _dead_code(facts, step)
        if assessment:
            each.assumptions += _other_source(facts, each.held_out, assessment.trained)
            each.assumptions += _only_for_evaluation(facts, step, assessment)
            if each.saw_training:
                each.assumptions += _only_watched(facts, step, assessment)
                each.assumptions += _one_group(step, assessment)
    return exposures


def _dead_code(facts: Facts, step: Step) -> Assumptions:
    """A fragment is given its rows. An uncalled function that reads its own is a left-over."""
    origins = [each.origin for each in step.rows]
    if all(each.source is Source.FILE for each in origins):
        for each in assumed.at_sites(facts, [origins[0].site]):
            if each.basis is Basis.UNCALLED_FUNCTION:
                return (each._replace(basis=Basis.NO_FRAGMENT),)
    return ()


def _is_plainly_split(assessment: Assessment) -> bool:
    """One cut parts the rows that train from those that judge, whatever the options."""
    part, rows = assessment.separator(), (*assessment.trained, *assessment.held_out)
    is_exact = all(cut.split.style is not Style.OPAQUE for each in rows for cut in each.path)
    return bool(part and assessment.trained and is_exact and not assessment.evaluation.case)


def against_names(facts: Facts, step: Step) -> Assumptions:
    """A name that calls these training rows, where no split or file shows them to be held out."""
    for segment in step.rows:
        # A helper's parameter may be called `train`, whichever file it is given.
        if not segment.is_split_off and (segment.path or not segment.origin.role):
            called = facts.role_names.get(segment, {})
            # The labels of training rows may be computed from a later snapshot's features.
            may_be_later = step.learns is Learns.CLUSTERS or not all(map(names.is_label, called))
            for name, site in called.items():
                if names.role_in(name) is Role.TRAIN and not (
                    may_be_later and names.is_label(name)
                ):
                    return (Assumption(Basis.NAMED_FOR_TRAINING, site, name),)
    return ()


def _carried_on(facts: Facts, step: Step) -> Iterator[Assumption]:
    """Rows that nothing sets aside, and whose step other held-out rows get, stand for training."""
    if not any(_is_set_aside(facts, each) for each in step.rows):
        for data in (*facts.kept, *(each.features for each in facts.evaluations)):
            if step in data.taints and facts.held_out(data.rows):
                if relate(data.rows, step.rows) is Relation.DISJOINT:
                    yield Assumption(Basis.CARRIED_ON, step.site)
                    return


def _is_set_aside(facts: Facts, rows: Segment) -> bool:
    """By a split or a name of their own, and not as a slice of a larger table that has one."""
    if not rows.path or rows in facts.named_roles:
        return facts.is_held_out(rows)
    return rows.is_split_off


def _one_sample(step: Step) -> Iterator[Assumption]:
    """Each of many files may be one recording, scaled by its own statistics on purpose."""
    if step.learns is Learns.STATISTIC and not (step.keys or step.data.stacked):
        sides = {part.side for each in step.rows for part in each.path}
        if all(each.origin.one_of_many for each in step.rows) and Side.HELD_OUT not in sides:
            yield Assumption(Basis.MANY_SAMPLES, step.site, step.name)


def _one_group(step: Step, assessment: Assessment) -> Assumptions:
    """Under a split by groups, each of the files that were stacked may lie wholly on one side."""
    if step.per_file and (part := assessment.separator()) and part.split.grouped:
        return (Assumption(Basis.MANY_SAMPLES, step.site, step.name),)
    return ()


def _other_ends(facts: Facts, step: Step) -> Iterator[Assumption]:
    """A statistic that no other rows get may pad, add noise or describe, and not scale."""
    # At the top level it does scale, unless a model is in sight that does without it.
    is_aside = step.site.caller or any(each.supervised for each in facts.trainings)
    if step.is_statistic and is_aside and not (step.fills_gaps or step.saw_target):
        if not _has_a_twin_in_training(facts, step):
            yield Assumption(Basis.PREPARES_FEATURES, step.site, step.name)
    elif step.learns is Learns.TRANSFORM and step.name.startswith("`"):
        # An object of unknown class that shapes no data may be a curve, or a monitor of drift.
        outputs = (*facts.kept, *facts.saved, *(each.features for each in facts.evaluations))
        is_alone = step.data.series or not _has_a_twin_in_training(facts, step)
        if is_alone and not any(step in each.taints for each in outputs):
            yield Assumption(Basis.PREPARES_FEATURES, step.site, step.variable)


def _has_a_twin_in_training(facts: Facts, step: Step) -> bool:
    twins = {each.rows for each in facts.steps if each.name == step.name}
    return not all(covers(step.rows, rows) or facts.held_out(rows) == rows for rows in twins)


def _only_for_evaluation(facts: Facts, step: Step, assessment: Assessment) -> Assumptions:
    """A statistic with no counterpart in training may bound an attack or a plot, or size noise."""
    is_plain = step.is_statistic and not (step.fills_gaps or step.saw_target)
    if is_plain and (step.data.array or _disturbs(facts, step, assessment.evaluation)):
        trained = [each.features.taints for each in assessment.trainings if each.supervised]
        taints = assessment.target_taints.union(assessment.thresholds, *trained)
        if trained and not any(
            isinstance(each, Step) and each.name == step.name for each in taints
        ):
            return (Assumption(Basis.PREPARES_FEATURES, step.site, step.name),)
    return ()


def _disturbs(facts: Facts, step: Step, evaluation: Evaluation) -> bool:
    """The model has had the same rows without the step, as in a study of its sensitivity."""
    return any(
        each.model is evaluation.model
        and each.order < step.order
        and covers(each.features.rows, step.rows)
        and covers(evaluation.features.rows, each.features.rows)
        for each in facts.evaluations
    )


def _only_watched(facts: Facts, step: Step, assessment: Assessment) -> Assumptions:
    """A `validation_split` guides a fit. A helper's caller takes the score, or other rows do."""
    part = assessment.separator()
    if not part or step.saw_target or assessment.reported_scores:
        return ()
    are_chosen_to_train = all(each.path and facts.role(each) is Role.TRAIN for each in step.rows)
    if part.split.validation and (part.split.site.caller or are_chosen_to_train):
        return (Assumption(Basis.INNER_SPLIT, part.split.site, "fit"),)
    return _stopping_split(facts, assessment)


def _stopping_split(facts: Facts, assessment: Assessment | None) -> Assumptions:
    """A helper cuts off validation rows that only stop its fit. Other rows give the score."""
    part = assessment and assessment.separator()
    if not (assessment and part and (call := part.split.site.caller)) or part.split.fold:
        return ()
    if {*map(facts.role, assessment.held_out)} != {Role.VALIDATION}:
        return ()
    stoppers = (each for each in facts.choices if each.how is Chosen.EARLY_STOP)
    watched = {s.evaluation for c in stoppers for s in c.scores if s.shown is not Shown.REPORTED}
    uses = (each for each in facts.evaluations if overlap(each.features.rows, assessment.held_out))
    if watched.issuperset(uses):
        helper = call.statement.code(call.node).partition("(")[0]
        return (Assumption(Basis.INNER_SPLIT, part.split.site, helper),)
    return ()


def of_choice(facts: Facts, choice: Choice, chooser: Assessment) -> Iterator[Assumption]:
    """What it takes to say that these rows choose, and that no others give the score."""
    # The lowest error of a model that was trained elsewhere may be a metric, as in best-of-k.
    if choice.extreme and not chooser.trainings:
        yield Assumption(Basis.CANDIDATES, choice.site)
    for loop in filter(None, (each.loop for each in chooser.trainings)):
        if names.counts_folds(loop.site.statement.code(loop.site.node)):
            yield Assumption(Basis.NO_FOLD, loop.site)
    yield from _folds_by_hand(choice, chooser)
    if choice.how is Chosen.EARLY_STOP and _is_only_logged(facts, chooser):
        yield Assumption(Basis.ONLY_LOGGED, choice.site)
    if choice.site.caller:
        named = (facts.naming_calls.get((each, Role.TEST)) for each in chooser.held_out)
        if Role.TEST not in map(facts.role, chooser.held_out) and not all(named):
            yield Assumption(Basis.LONE_HOLD_OUT, choice.site)
    yield from _other_test(facts, chooser, in_helper=bool(choice.site.caller))


def _is_only_logged(facts: Facts, chooser: Assessment) -> bool:
    """A booster stops on rows that nothing else uses. A network's history is itself a result."""
    if getattr(chooser.evaluation.model, "kind", None) is not Kind.MODEL:
        return False
    logged = {score.evaluation for score in facts.scores if score.shown is not Shown.REPORTED}
    return all(
        each in logged or is_never_read(each.site.statement, each.site.node)
        for each in facts.evaluations
        if overlap(each.features.rows, chooser.held_out)
    )


def _folds_by_hand(choice: Choice, chooser: Assessment) -> Iterator[Assumption]:
    """A fold may list files that are read later. Random splits may be repeated and averaged."""
    origins = [each.origin for each in chooser.held_out]
    is_test_file = any(each.role and each.source is Source.FILE for each in origins)
    if all(each.may_validate for each in origins) and not is_test_file:
        yield Assumption(Basis.NO_FOLD, origins[0].site)
    elif choice.of_averages and (part := chooser.separator()) and part.split.random:
        if part.split.loop and any(each.loop is part.split.loop for each in choice.scores):
            yield Assumption(Basis.NO_FOLD, part.split.site)


def _other_test(facts: Facts, chooser: Assessment, *, in_helper: bool) -> Iterator[Assumption]:
    """Rows that were set aside before the chooser's may be scored where we lost sight of them.

    In a helper their name is enough. Elsewhere they must be saved, or given to unseen code.
    """
    study = (*chooser.trained, *chooser.held_out)
    handed_on = {e for data in (*facts.saved, *facts.given_to_unseen.values()) for e in data.rows}
    found = _outer_split(facts, study, Role.TEST) if in_helper else ()
    for each in found or _outer_split(facts, study, among=handed_on):
        yield each._replace(basis=Basis.LAST_SCORE)


def of_time_split(facts: Facts, split: Split, rows: Rows, judged: Assessment | None) -> Assumptions:
    """What it takes to say that a split of temporal rows gives the score."""
    doubts = _later_period(facts, split, rows) + _validation_split(facts, split, rows)
    return doubts + _stopping_split(facts, judged)


def _later_period(facts: Facts, split: Split, rows: Rows) -> Assumptions:
    """A later period that was set aside before ordered folds may be scored by another program."""
    periods = without_cuts(rows, lambda part: not is_by_period(part.split))
    return _outer_split(facts, periods, Role.TEST) if split.style is Style.BLOCKS else ()


def _validation_split(facts: Facts, split: Split, rows: Rows) -> Assumptions:
    """A `validation_split` of rows that were chosen to train guides a fit, and gives no score."""
    given = without_cuts(rows, lambda p: p.split is split)
    if split.validation and {*map(facts.role, given)} == {Role.TRAIN}:
        return (Assumption(Basis.INNER_SPLIT, split.site, "fit"),)
    return ()


def of_whole_history(step: Step) -> Assumptions:
    """A total by group that the features may leave out is often a label, or a slice of a report."""
    is_vague = step.may_be_left_out or step.spread
    return (Assumption(Basis.WHOLE_HISTORY, step.site, step.name),) if is_vague else ()


def of_path(facts: Facts, operation: Site, evidence: Sequence[Site]) -> Assumptions:
    """Both arms of each unknown test are merged, so errors add up. A library's fit is plain."""
    calls = {each.outermost.statement: each.outermost for each in evidence}
    tests = [facts.undecided.get(each, set()) for each in calls]
    if len(set().union(*tests)) <= FEW_UNDECIDED_TESTS or _is_a_library_fit(facts, operation):
        return ()
    _, call = max(zip(map(len, tests), calls.values(), strict=True), key=itemgetter(0))
    return (Assumption(Basis.ONE_PATH, call),)


def _is_a_library_fit(facts: Facts, site: Site) -> bool:
    """An oversampler is plain only beside its split: one elsewhere may serve other options."""
    beside = (data for split, data in facts.splits if split.site.caller == site.caller)
    copies = (copy for data in beside for each in data.rows for copy in each.copies)
    return any(each.site == site and not each.by_hand for each in facts.steps) or any(
        each.site == site and each.how is Resampled.OVER for each in copies
    )


def is_never_split(facts: Facts, assessment: Assessment) -> bool:
    """A splitter holds the rows out, and under no options does a model learn from one side."""
    parts = (part for each in assessment.seen for part in each.path)
    places = {p.split.site.place for p in parts if p.side is Side.HELD_OUT and not p.split.fold}
    trained = (each for training in facts.trainings for each in training.features.rows)
    return bool(places) and places.isdisjoint(p.split.site.place for e in trained for p in e.path)


def of_overlap(facts: Facts, assessment: Assessment, training: Training) -> Assumptions:
    """A helper that serves several options, or both phases, may be followed along the wrong one."""
    evaluation = assessment.evaluation
    if training.site.caller and (evaluation.case or evaluation.site.place == training.site.place):
        if not is_never_split(facts, assessment):
            return (Assumption(Basis.SAME_OPTIONS, training.site),)
    # A graph network sees every node and learns from some. A moving window may end before the row.
    moves = any(moves_with_a_loop(part) for each in training.features.rows for part in each.path)
    is_split_off = any(each.is_split_off for each in assessment.seen)
    is_partial = (moves or (training.loop and training.target is None)) and not is_split_off
    if is_partial or (training.may_choose_rows and not facts.held_out(training.features.rows)):
        return (Assumption(Basis.ALL_INPUT_TRAINS, training.site),)
    return ()


def _other_source(facts: Facts, held_out: Rows, trained: Rows) -> Assumptions:
    """Rows of another origin, with no role, may be the training rows that were loaded again."""
    origins = {each.origin for each in trained}
    if any(each.origin in origins or facts.is_held_out(each) for each in held_out):
        return ()
    return tuple(Assumption(Basis.OTHER_SOURCE, each.origin.site) for each in held_out[:1])


def _outer_split(
    facts: Facts, rows: Rows, role: Role | None = None, among: Set[Segment] | None = None
) -> Assumptions:
    """Rows that were set aside before a step give the score, even if we lost sight of them."""
    cuts = {part.cut for each in rows for part in each.path if not part.split.fold}
    for segment, name in facts.names.items():
        is_wanted = name != "_" and (among is None or segment in among)
        if is_wanted and any(part.cut in cuts for part in segment.path):
            part = separator(segment, rows)
            if part and part.cut in cuts and facts.is_held_out(segment):
                is_apart = relate((segment,), rows) is Relation.DISJOINT
                if is_apart and role in (None, names.role_in(name)):
                    return (Assumption(Basis.OUTER_SPLIT, part.split.site, name),)
    return ()
