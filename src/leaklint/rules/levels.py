"""How far each kind of assumption is trusted, and so the level of a finding that rests on it."""

from typing import NamedTuple

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Severity
from leaklint.domain.assumptions import Assumption, Assumptions, Basis


class Ceiling(NamedTuple):
    """The gravest level that a finding can have. None is not reported at all."""

    level: Severity | None
    # It applies only to these rules, if it names any.
    rules: str = ""
    # It applies only if the finding also assumes one of these, if it names any.
    beside: tuple[Basis, ...] = ()
    # It applies only if the finding, or what is assumed, is inside a call of the user's function.
    found_in_helper: bool = False
    assumed_in_helper: bool = False
    # A finding that is not shown still beats other rules, which would fit no better.
    is_shown: bool = True


_TRUSTED, _INFO, _DROPPED = Ceiling(Severity.ERROR), Ceiling(Severity.INFO), Ceiling(None)
# A bare fragment has no callers. Its conventional names are enough for these rules.
_FRAGMENT_RULES = "LK101 LK103 LK105 LK301 LK302"
_CONVENTIONS = (Basis.CONVENTIONAL_NAME, Basis.TIME_IN_NAME, Basis.CUTOFF_IN_NAME)

# For each kind, the first ceiling that applies.
CEILINGS: dict[Basis, list[Ceiling]] = {
    Basis.CONVENTIONAL_NAME: [
        # Only a name tells a test set from a validation set, so LK501 can seldom have more.
        Ceiling(Severity.ERROR, f"{_FRAGMENT_RULES} LK501"),
        # At a script's top level a name speaks for its rows. A function's may get any rows.
        Ceiling(Severity.INFO, assumed_in_helper=True),
        Ceiling(Severity.INFO, "LK203", found_in_helper=True),
        _TRUSTED,
    ],
    Basis.UNCALLED_FUNCTION: [
        Ceiling(None, beside=(Basis.ONE_PATH,)),
        # Code that serves a model is called from outside by its nature.
        Ceiling(Severity.ERROR, "LK106"),
        # A helper may fit on held-out rows on purpose: a conformal model, a curve, a fill value.
        Ceiling(Severity.INFO, "LK103", found_in_helper=True),
        Ceiling(Severity.ERROR, _FRAGMENT_RULES, beside=_CONVENTIONS),
        _INFO,
    ],
    # Many programs have these leaks, so even a path that is only approximated mostly shows one.
    Basis.ONE_PATH: [
        Ceiling(Severity.ERROR, "LK102 LK501"),
        # Merged arms make up copies of rows, folds, loaded models and columns.
        Ceiling(Severity.INFO, "LK104 LK106 LK203 LK204 LK205 LK401", is_shown=False),
        _INFO,
    ],
    Basis.TIME_IN_NAME: [_TRUSTED],
    Basis.PRICES_IN_NAME: [_TRUSTED],
    Basis.CUTOFF_IN_NAME: [_TRUSTED],
    Basis.METRIC_IN_NAME: [_TRUSTED],
    Basis.OBJECTIVE_IN_NAME: [_TRUSTED],
    Basis.METHOD_NAMES: [_TRUSTED],
    Basis.SCORES_ITS_ROWS: [_TRUSTED],
    # With no caller in sight, a function called `test` is as often given validation rows.
    Basis.TESTS_BY_NAME: [Ceiling(None, beside=(Basis.UNCALLED_FUNCTION,)), _TRUSTED],
    Basis.TEST_SCORE_IN_NAME: [_INFO],
    Basis.HANDED_ON: [_TRUSTED],
    Basis.MEANT_TO_BE_HELD_OUT: [_TRUSTED],
    Basis.NO_FRAGMENT: [_INFO],
    Basis.ROLE_IN_NAME: [Ceiling(Severity.INFO, "LK103", is_shown=False), _INFO],
    Basis.OUTER_SPLIT: [_INFO],
    Basis.ENTITY_REPEATS: [_INFO],
    Basis.UNSEEN_CODE: [_INFO],
    Basis.UNSEEN_AGGREGATE: [_INFO],
    Basis.UNKNOWN_ARGUMENT: [_INFO],
    Basis.UNSEEN_MODEL: [_INFO],
    Basis.INNER_SPLIT: [_INFO],
    Basis.CANDIDATES: [_INFO],
    Basis.ONLY_SHOWN: [_INFO],
    Basis.ONLY_LOGGED: [_INFO],
    Basis.KEEPS_ALL_ROWS: [_INFO],
    Basis.LEARNS_FROM_ROWS: [_INFO],
    Basis.LAST_SCORE: [_INFO],
    Basis.LONE_HOLD_OUT: [_INFO],
    Basis.ALL_INPUT_TRAINS: [_INFO],
    Basis.NO_FOLD: [_INFO],
    Basis.WHOLE_HISTORY: [_INFO],
    Basis.OTHER_SOURCE: [_INFO],
    Basis.UNKNOWN_STEP: [_INFO],
    Basis.LOOSE_PATH: [_INFO],
    Basis.NAMED_FOR_TRAINING: [_DROPPED],
    Basis.CARRIED_ON: [_DROPPED],
    Basis.SAME_OPTIONS: [_DROPPED],
    Basis.MANY_SAMPLES: [_DROPPED],
    Basis.PREPARES_FEATURES: [_DROPPED],
}
_SAME_DOUBT = dict.fromkeys((Basis.UNKNOWN_ARGUMENT, Basis.NO_FRAGMENT), Basis.UNCALLED_FUNCTION)
_GRAVEST_FIRST = [*Severity, None]


class Level(NamedTuple):
    severity: Severity | None
    # It is not worth showing, but the rules that it beats would fit no better.
    is_too_doubtful: bool


def level(code: str, proven: Severity, assumptions: Assumptions, *, in_helper: bool) -> Level:
    """`proven` is the level that the finding would have if it assumed nothing."""
    bases = {each.basis for each in assumptions}

    def applies(ceiling: Ceiling, assumption: Assumption) -> bool:
        return (
            (not ceiling.rules or code in ceiling.rules)
            and not (ceiling.beside and bases.isdisjoint(ceiling.beside))
            and (in_helper or not ceiling.found_in_helper)
            and (bool(assumption.site.caller) or not ceiling.assumed_in_helper)
        )

    ceilings = [
        (each.basis, next(it for it in CEILINGS[each.basis] if applies(it, each)))
        for each in assumptions
    ]
    # An info bears one doubt, and a rule that is an info by nature bears none.
    doubts = {_SAME_DOUBT.get(basis, basis) for basis, it in ceilings if it.level is Severity.INFO}
    has_too_many = len(doubts) + (RULES[code].severity is Severity.INFO) > 1
    return Level(
        max([proven, *(it.level for _, it in ceilings)], key=_GRAVEST_FIRST.index),
        has_too_many or not all(it.is_shown for _, it in ceilings),
    )
