"""A network that outlives the passes of a fold loop has seen each fold among the others."""

from collections.abc import Callable
from functools import partial

from leaklint.domain.facts import Loop, Training, loops_in
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Part, Style
from leaklint.domain.sites import Site
from leaklint.effects.values.objects import Estimator
from leaklint.library.api import Kind
from leaklint.lineage.assessments import Assessment
from leaklint.source.uses import is_in_loop, runs_on_every_pass


def carried_across_folds(assessment: Assessment) -> Training | None:
    """The training that goes on from the weights of the fold before."""
    loop, model = _fold_loop(assessment), assessment.evaluation.model
    if not (loop and assessment.scores and isinstance(model, Estimator)):
        return None
    if model.kind is not Kind.NETWORK or model.is_guessed or model.starts_anew_in(loop):
        return None
    return next((each for each in assessment.trainings if _is_in_every_pass(each.site, loop)), None)


def _fold_loop(assessment: Assessment) -> Loop | None:
    """The loop over a splitter's folds, or one that moves a slice or draws the sides anew."""
    part = assessment.separator()
    if part and isinstance(loop := part.split.loop, Loop) and _draws_anew(part, loop, assessment):
        return loop
    if not (part and assessment.is_fold) or part.split.style is Style.FORWARD:
        return None
    if isinstance(part.split.loop, Loop):
        return part.split.loop
    loops = (each.loop for each in assessment.trainings if each.loop and not part.split.fold)
    return next((each for each in loops if _is_in_every_pass(part.split.site, each)), None)


def _draws_anew(part: Part, loop: Loop, assessment: Assessment) -> bool:
    """Each pass draws other sides from the same rows, and reports their score."""
    split, seed = part.split, part.split.seed
    if split.fold or split.style is not Style.RANDOM or not loop.counts:
        return False
    if not (seed is None or (isinstance(seed, Linear) and loop in loops_in(seed))):
        return False
    made_at = [each.origin.site for each in assessment.held_out]
    made_at += (cut.split.site for each in assessment.held_out for cut in each.path if cut != part)
    return bool(assessment.reported_scores) and not any(_is_in(each, loop) for each in made_at)


def _is_in(site: Site, loop: Loop, test: Callable[..., bool] = is_in_loop) -> bool:
    if site.caller != loop.site.caller:
        return site.caller is not None and _is_in(site.caller, loop, test)
    return test(loop.site.statement, loop.site.node, site.node)


_is_in_every_pass = partial(_is_in, test=runs_on_every_pass)
