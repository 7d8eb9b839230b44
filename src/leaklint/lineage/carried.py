"""A network that outlives the passes of a fold loop has seen each fold among the others."""

from leaklint.domain.facts import Loop, Training
from leaklint.domain.rows import Style
from leaklint.domain.sites import Site
from leaklint.effects.values.objects import Estimator
from leaklint.library.api import Kind
from leaklint.lineage.assessments import Assessment
from leaklint.source.uses import runs_on_every_pass


def carried_across_folds(assessment: Assessment) -> Training | None:
    """The training that goes on from the weights of the fold before."""
    loop, model = _fold_loop(assessment), assessment.evaluation.model
    if not (loop and assessment.scores and isinstance(model, Estimator)):
        return None
    if model.kind is not Kind.NETWORK or model.is_guessed or model.starts_anew_in(loop):
        return None
    return next((each for each in assessment.trainings if _is_in_every_pass(each.site, loop)), None)


def _fold_loop(assessment: Assessment) -> Loop | None:
    """The loop over a splitter's folds, or the one that moves a slice through the rows."""
    part = assessment.separator()
    if not (part and assessment.is_fold) or part.split.style is Style.FORWARD:
        return None
    if isinstance(part.split.loop, Loop):
        return part.split.loop
    loops = (each.loop for each in assessment.trainings if each.loop and not part.split.fold)
    return next((each for each in loops if _is_in_every_pass(part.split.site, each)), None)


def _is_in_every_pass(site: Site, loop: Loop) -> bool:
    if site.caller != loop.site.caller:
        return site.caller is not None and _is_in_every_pass(site.caller, loop)
    return runs_on_every_pass(loop.site.statement, loop.site.node, site.node)
