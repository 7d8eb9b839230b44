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
    part, model = assessment.separator(), assessment.evaluation.model
    if not (assessment.scores and part and part.split.fold) or part.split.style is Style.FORWARD:
        return None
    if not (isinstance(loop := part.split.loop, Loop) and isinstance(model, Estimator)):
        return None
    if model.kind is not Kind.NETWORK or model.is_guessed or model.starts_anew_in(loop):
        return None
    return next((each for each in assessment.trainings if _is_in_every_pass(each.site, loop)), None)


def _is_in_every_pass(site: Site, loop: Loop) -> bool:
    if site.caller != loop.site.caller:
        return site.caller is not None and _is_in_every_pass(site.caller, loop)
    return runs_on_every_pass(loop.site.statement, loop.site.node, site.node)
