"""How far each kind of assumption is trusted, and so the level of a finding that rests on it."""

from leaklint.core.findings import Severity
from leaklint.domain.assumptions import Assumptions, Basis

# The gravest level that a finding can have under each kind. None is not reported at all.
CEILINGS: dict[Basis, Severity | None] = {
    Basis.CONVENTIONAL_NAME: Severity.INFO,
    Basis.ROLE_IN_NAME: Severity.INFO,
    Basis.TIME_IN_NAME: Severity.ERROR,
    Basis.CUTOFF_IN_NAME: Severity.ERROR,
    Basis.METRIC_IN_NAME: Severity.ERROR,
    Basis.ENTITY_REPEATS: Severity.INFO,
    Basis.METHOD_NAMES: Severity.ERROR,
    Basis.UNSEEN_CODE: Severity.INFO,
    Basis.UNSEEN_AGGREGATE: Severity.INFO,
    Basis.UNCALLED_FUNCTION: Severity.INFO,
    Basis.UNKNOWN_ARGUMENT: Severity.INFO,
    Basis.UNSEEN_MODEL: Severity.INFO,
    Basis.INNER_SPLIT: Severity.INFO,
    Basis.OUTER_SPLIT: Severity.INFO,
    Basis.NAMED_FOR_TRAINING: None,
    Basis.CARRIED_ON: None,
    Basis.CANDIDATES: Severity.INFO,
    Basis.ONLY_SHOWN: Severity.INFO,
    Basis.LAST_SCORE: Severity.INFO,
    Basis.LONE_HOLD_OUT: Severity.INFO,
    Basis.ALL_INPUT_TRAINS: Severity.INFO,
    Basis.NO_FOLD: Severity.INFO,
    Basis.WHOLE_HISTORY: Severity.INFO,
    Basis.ONE_PATH: Severity.INFO,
    Basis.SAME_OPTIONS: None,
    Basis.OTHER_SOURCE: Severity.INFO,
    Basis.MANY_SAMPLES: None,
    Basis.PREPARES_FEATURES: None,
    Basis.LOOSE_PATH: Severity.INFO,
}
_GRAVEST_FIRST = [*Severity, None]
# A bare fragment has no callers. Its conventional names are enough for these rules.
_FRAGMENT_RULES = frozenset({"LK101", "LK103", "LK105", "LK301", "LK302"})
_CONVENTIONS = frozenset({Basis.CONVENTIONAL_NAME, Basis.TIME_IN_NAME, Basis.CUTOFF_IN_NAME})
# Only a name tells a test set from a validation set, so LK501 can seldom have more.
_RULES_ON_NAMES = _FRAGMENT_RULES | {"LK501"}
# A helper may fit on held-out rows on purpose: a conformal model, a curve, a fill value.
_WEAK_IN_HELPERS = frozenset({"LK103", "LK203"})
# Many programs have these, so even a path that is only approximated mostly shows a real one.
_COMMON_LEAKS = frozenset({"LK102", "LK303", "LK501"})
# Code that serves a model is called from outside by its nature.
_SERVING_RULES = frozenset({"LK106"})
# Categories that are learned inside the training side leave the reported score alone.
_IDLE_IN_TRAINING = frozenset({"LK107"})
# Of the kinds that allow only an info.
_MOST_GUESSES = 2


def level(
    code: str, proven: Severity, assumptions: Assumptions, *, in_helper: bool
) -> Severity | None:
    """`proven` is the level that the finding would have if it assumed nothing."""
    bases = {each.basis for each in assumptions}
    if code in _IDLE_IN_TRAINING and Basis.OUTER_SPLIT in bases:
        return None
    is_far_fetched = {Basis.UNCALLED_FUNCTION, Basis.ONE_PATH} <= bases
    is_lenient = not (in_helper and code in _WEAK_IN_HELPERS)
    if code in _COMMON_LEAKS:
        bases.discard(Basis.ONE_PATH)
    if code in _SERVING_RULES or (code in _FRAGMENT_RULES and bases & _CONVENTIONS and is_lenient):
        bases.discard(Basis.UNCALLED_FUNCTION)
    # At a script's top level a name speaks for its rows. A function's may get any rows.
    named = (each for each in assumptions if each.basis is Basis.CONVENTIONAL_NAME)
    if code in _RULES_ON_NAMES or (is_lenient and not any(each.site.caller for each in named)):
        bases.discard(Basis.CONVENTIONAL_NAME)
    ceilings = [CEILINGS[each] for each in bases]
    # One word of a name is too little to carry a second guess.
    allowed = 0 if is_far_fetched else 1 if Basis.ROLE_IN_NAME in bases else _MOST_GUESSES
    if ceilings.count(Severity.INFO) > allowed:
        return None
    return max([proven, *ceilings], key=_GRAVEST_FIRST.index)
