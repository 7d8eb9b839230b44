"""A call that fits a library's transformer or clusterer, which a fix will give other rows."""

from typing import NamedTuple

import libcst as cst

from leaklint.domain.facts import Step
from leaklint.domain.names import words
from leaklint.domain.sites import Site
from leaklint.domain.values import Code, Const, Instance, Unknown, Value
from leaklint.effects.values.objects import Estimator
from leaklint.fixes.case import Case, Program
from leaklint.fixes.downstream import Shift, require_bearable, require_labels_may_vanish
from leaklint.fixes.editing import require, sure
from leaklint.fixes.surroundings import require_same_draws
from leaklint.interpret.journal.entries import Event, Run
from leaklint.interpret.journal.memory import reach
from leaklint.library import guarantees, protocol
from leaklint.library.api import Does, Kind, Verb

APPLIES = {"fit_transform": "transform", "fit_predict": "predict"}
_FITS = frozenset({"fit", "fit_on_texts", "partial_fit", *APPLIES})
# The fewest training rows that a fix counts on.
_ASSUMED_ROWS = 50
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
    for each in reach(fit.estimator):
        shift |= _shift(each) if isinstance(each, Estimator) else Shift.GAPS
        require(not (is_refitted and isinstance(each, Estimator) and _needs_many_rows(each)))
    require_same_draws(program, fit.call)
    for use in fit.later_uses if is_refitted else ():
        user = use.consumer and use.consumer.node
        attribute = user.attr.value if isinstance(user, cst.Attribute) else None
        require(attribute not in guarantees.DESCRIBE_FITTED_ROWS)
    if fit.estimator.kind is Kind.CLUSTERER:
        require_labels_may_vanish(program, fit.steps)
    require_bearable(program, fit.steps, shift)


def _needs_many_rows(estimator: Estimator) -> bool:
    counts = [estimator.options[e] for e in guarantees.ROW_OPTIONS if e in estimator.options]
    if estimator.kind in (Kind.TRANSFORMER, Kind.CLUSTERER):
        counts += estimator.args[:1]
    return any(
        each is Unknown or (isinstance(each, int) and each > _ASSUMED_ROWS)
        for each in map(_setting, counts)
    )


def _shift(estimator: Estimator) -> Shift:
    kind, options = estimator.kind, estimator.options
    settings = {name: _setting(each) for name, each in options.items()}
    require(estimator.api.framework.name in ("sklearn", "keras", "tensorflow"))
    require(estimator.name not in guarantees.FIT_OWN_ROWS_ONLY and "**" not in options)
    require({"precomputed", "error"}.isdisjoint(settings.values()))
    require(all(settings.get(name, True) is True for name in ("copy", "copy_x")))
    if kind is Kind.ENCODER:
        # An encoder raises on a category that it has not seen, unless it is told otherwise.
        require(isinstance(settings.get("handle_unknown"), str))
        # `unknown_value=np.nan` would hand the model gaps.
        require(isinstance(settings.get("unknown_value", 0), int))
        return Shift.RANGE | Shift.SIZE
    require(kind not in (Kind.TARGET_ENCODER, Kind.FUNCTION, Kind.UNKNOWN))
    if kind is Kind.SCALER:
        if "Imputer" in estimator.name:
            return Shift.SIZE if "add_indicator" in options else Shift.GAPS
        bounds = estimator.name in guarantees.BOUND_THEIR_ROWS
        return Shift.NUMBERS | Shift.RANGE if bounds else Shift.NUMBERS
    if kind not in (Kind.TRANSFORMER, Kind.SELECTOR):
        return Shift.NUMBERS
    widths = [settings.get(name) for name in guarantees.WIDTH_OPTIONS]
    widths += [_setting(each) for each in estimator.args[:1]]
    is_fixed = any(type(each) is int for each in widths) and "Discretizer" not in estimator.name
    if is_fixed and kind is Kind.SELECTOR:
        # The columns are as many, but may be other ones.
        return Shift.NUMBERS | Shift.RANGE
    return Shift.NUMBERS if is_fixed else Shift.NUMBERS | Shift.SIZE


def _setting(value: Value) -> object:
    return value.value if isinstance(value, Const) else Unknown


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
