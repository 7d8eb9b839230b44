"""State that calls share without naming it: the random generator and a library's settings."""

from leaklint.effects.values.objects import Estimator
from leaklint.fixes.case import Program
from leaklint.fixes.editing import require
from leaklint.interpret.journal.entries import Event
from leaklint.interpret.journal.memory import reach
from leaklint.interpret.journal.results import constant
from leaklint.library import guarantees
from leaklint.library.api import Does, Kind


def require_same_settings(program: Program, start: Event, end: Event) -> None:
    between = (each for each in program.journal.events if start.time < each.time < end.time)
    require(not any(each.name in guarantees.CONFIGURE for each in between))


def require_same_draws(program: Program, changed: Event) -> None:
    """A seeded generator would give later code other rows if this call drew more or less."""
    events = program.journal.events
    if _may_draw(changed) and any(each.name in guarantees.SEED for each in events):
        later = (each for each in events if each.time > changed.time)
        require(not any(each.does in guarantees.DRAW and _may_draw(each) for each in later))


def seed_of(call: Event) -> object:
    return constant(call.argument(None, "random_state"))


def _may_draw(call: Event) -> bool:
    if call.receiver and isinstance(call.receiver.value, Estimator):
        parts = (each for each in reach(call.receiver.value) if isinstance(each, Estimator))
        return any(map(_has_random_fit, parts))
    shuffles = constant(call.argument(None, "shuffle"))
    if call.does is Does.SPLITTER and shuffles is None and "KFold" in call.name:
        shuffles = "Repeated" in call.name
    return shuffles is not False and not isinstance(seed_of(call), int)


def _has_random_fit(estimator: Estimator) -> bool:
    is_exact = estimator.kind in (Kind.SCALER, Kind.ENCODER, Kind.PIPELINE, Kind.UNION)
    is_exact = is_exact or "Vectorizer" in estimator.name
    is_seeded = isinstance(getattr(estimator.options.get("random_state"), "value", None), int)
    return not is_seeded and (not is_exact or estimator.name in guarantees.RANDOM_SCALERS)
