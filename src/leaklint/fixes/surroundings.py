"""State that calls share without naming it: the random generator and a library's settings."""

from leaklint.domain.values import Const
from leaklint.effects.values.objects import Estimator
from leaklint.fixes.case import Program
from leaklint.fixes.editing import require
from leaklint.fixes.tolerances import estimators_in
from leaklint.interpret.journal.entries import Event
from leaklint.interpret.journal.results import constant
from leaklint.library import guarantees
from leaklint.library.api import Does, Kind


def has_shared_state(program: Program) -> bool:
    """Whether any call may act otherwise, or make others do so, than the proofs take it to."""
    if any(guarantees.CONFIGURE & each.names for each in program.run_on_import):
        return True
    return any(_configures(each) or _shares_a_generator(each) for each in program.journal.events)


def _configures(call: Event) -> bool:
    if call.name in guarantees.CONFIGURE:
        return bool(call.arguments or call.keywords.keys() - guarantees.DISPLAY_SETTINGS)
    is_strict = any(constant(each) in ("error", "raise") for each in call.operands)
    return call.name in guarantees.HANDLE_WARNINGS and is_strict


def _shares_a_generator(call: Event) -> bool:
    """How much a call draws from its generator depends on the rows that it is given."""
    seed = call.argument(None, "random_state")
    made = seed.held.made if seed else None
    if seed is None or made is None or made.name not in guarantees.MAKE_GENERATORS:
        return False
    return any(each not in (made, seed) for each in seed.held.uses)


def require_same_draws(program: Program, changed: Event) -> None:
    """A seeded generator would give later code other rows if this call drew more or less."""
    events = program.journal.events
    # A seed that is not spelled out may be a generator, which other code holds too.
    seeds = [each.options.get("random_state") for each in _parts(changed)]
    require(all(isinstance(each, Const | None) for each in seeds))
    require(isinstance(seed_of(changed), int | None))
    names = {each.name for each in events}.union(*(each.names for each in program.run_on_import))
    if _may_draw(changed) and guarantees.SEED & names:
        later = (each for each in events if each.time > changed.time)
        require(not any(each.does in guarantees.DRAW and _may_draw(each) for each in later))


def seed_of(call: Event) -> object:
    return constant(call.argument(None, "random_state"))


def _parts(call: Event) -> list[Estimator]:
    owner = call.receiver.value if call.receiver else None
    return estimators_in(owner) if isinstance(owner, Estimator) else []


def _may_draw(call: Event) -> bool:
    if parts := _parts(call):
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
