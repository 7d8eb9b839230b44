"""A call that fits a library's transformer or clusterer, which a fix will give other rows."""

from typing import NamedTuple

import libcst as cst

from leaklint.domain.facts import Step
from leaklint.domain.names import words
from leaklint.domain.sites import Site
from leaklint.domain.values import Code, Instance
from leaklint.effects.values.objects import Estimator
from leaklint.fixes import tolerances
from leaklint.fixes.case import Case, Program
from leaklint.fixes.downstream import require_bearable
from leaklint.fixes.editing import require, sure
from leaklint.fixes.surroundings import require_same_draws
from leaklint.fixes.tolerances import Shift
from leaklint.interpret.journal.entries import Event, Run
from leaklint.library import guarantees, protocol
from leaklint.library.api import Does, Kind, Verb

APPLIES = {"fit_transform": "transform", "fit_predict": "predict"}
_FITS = frozenset({"fit", "fit_on_texts", "partial_fit", *APPLIES})
_NAMES = {
    "Scaler": "scaler",
    "Imputer": "imputer",
    "Vectorizer": "vectorizer",
    "KMeans": "kmeans",
    "Select": "selector",
}


class Fit(NamedTuple):
    call: Event
    owner: Event
    estimator: Estimator
    steps: list[Step]

    @property
    def run(self) -> Run:
        return self.call.run

    @property
    def data(self) -> Event:
        return self.call.arguments[0]

    @property
    def later_uses(self) -> list[Event]:
        """What is done with the estimator after this call, until it is fitted afresh."""
        uses = []
        for each in self.owner.held.uses:
            user = each.consumer
            if each.time >= self.call.time and (user or each is not self.call):
                if user and user.receiver is each and user.name in ("fit", *APPLIES):
                    if user.run.guards <= self.run.guards:
                        break
                uses.append(each)
        return uses


def fit_at(program: Program, site: Site) -> Fit:
    call = program.only_evaluation(site)
    owner = sure(call.receiver)
    estimator = sure(owner.value if isinstance(owner.value, Estimator) else None)
    require(call.name in _FITS and 1 <= len(call.arguments) <= 2 and not call.keywords)
    require(estimator.api.framework.name and owner.held.made and owner.held.escaped is None)
    for use in owner.held.uses:
        # In a pipeline or a list, it could be used or refitted without a mention.
        user = use.consumer
        is_read = user is None or user.operands[0] is use or user.is_followed
        require(is_read or (user and user.does in (Does.NOTHING, Does.SAVE)))
        require(not (user and isinstance(user.node, cst.List | cst.Tuple | cst.Set | cst.Dict)))
    steps = [each for each in program.record.facts.steps if each.site.place == site.place]
    return Fit(call, owner, estimator, steps)


def fit_of(case: Case) -> Fit:
    """The one call behind a finding."""
    require(len({step.site.place for step in case.steps}) == 1)
    return fit_at(case.program, case.steps[0].site)


def require_other_rows_work(program: Program, fit: Fit, *, is_refitted: bool = True) -> None:
    """The estimator can take rows that it was not fitted on, and later code bears the result."""
    require(not any(isinstance(each, Code | Instance) for each in fit.estimator.children))
    shift = Shift.GAPS
    for part in tolerances.estimators_in(fit.estimator):
        shift |= _shift(part, is_refitted=is_refitted)
        require(not (is_refitted and tolerances.needs_many_rows(part)))
    require_same_draws(program, fit.call)
    for use in fit.later_uses if is_refitted else ():
        user = use.consumer and use.consumer.node
        attribute = user.attr.value if isinstance(user, cst.Attribute) else None
        require(attribute not in guarantees.DESCRIBE_FITTED_ROWS)
    require_bearable(program, fit.steps, shift)


def _shift(estimator: Estimator, *, is_refitted: bool) -> Shift:
    kind, name, settings = estimator.kind, estimator.name, tolerances.settings(estimator)
    require(estimator.api.framework.name == "sklearn" and "**" not in settings)
    # A model is here only as the judge within a selector or an imputer.
    require(name in guarantees.TAKE_NEW_ROWS or kind is Kind.MODEL)
    require({"precomputed", "error", "box-cox"}.isdisjoint(settings.values()))
    require(not (is_refitted and name in guarantees.REFUSE_SOME_ROWS))
    # An open file can be read only once.
    require(settings.get("input", "content") == "content")
    require(all(settings.get(option, True) is True for option in ("copy", "copy_x")))
    if kind is Kind.ENCODER:
        require(tolerances.takes_new_categories(estimator))
        return Shift.RANGE | Shift.SIZE
    if kind is Kind.CLUSTERER:
        return Shift.CLASSES | Shift.NUMBERING
    if "Imputer" in name:
        # An imputer drops a column that is empty in the rows of its fit.
        may_drop = is_refitted and settings.get("keep_empty_features") is not True
        return Shift.SIZE if may_drop or "add_indicator" in settings else Shift.GAPS
    if name in guarantees.BOUND_THEIR_ROWS:
        return Shift.NUMBERS | Shift.RANGE
    widths = [settings.get("n_components"), *map(tolerances.setting, estimator.args[:1])]
    is_fixed = name in ("PCA", "TruncatedSVD") and any(type(each) is int for each in widths)
    is_sized = kind in (Kind.TRANSFORMER, Kind.SELECTOR) and not is_fixed
    return Shift.NUMBERS | Shift.SIZE if is_sized else Shift.NUMBERS


def is_applied(use: Event) -> bool:
    """Whether an expression is the receiver of `transform`, `predict` or the like."""
    user = use.consumer
    verb = protocol.VERBS.get(user.name) if user and user.receiver is use else None
    return verb in (Verb.TRANSFORM, Verb.PREDICT, Verb.UNDO)


def name_for(program: Program, fit: Fit) -> str:
    """A variable for an estimator that had none."""
    kind = fit.estimator.name
    usual = next((name for word, name in _NAMES.items() if word in kind), "_".join(words(kind)))
    return program.new_name(fit.owner, usual)
