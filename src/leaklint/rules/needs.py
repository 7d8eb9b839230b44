"""The kinds of fact without which each rule has nothing to report.

Code that meets no rule's need is not analysed. A rule lists its needs, any one of which is enough.
A need is met if each of its members is, and `a | b` is met by either kind.
"""

from functools import cache

from leaklint.library.vocabulary import FactKind as Kind

Need = tuple[int, ...]


def _each_with(needs: list[Need], *more: int) -> list[Need]:
    return [(*need, *more) for need in needs]


# Any slice or mask can hold rows out from a model, so a training needs nothing beside it.
_MODEL: list[Need] = [
    (Kind.TRAINING,),
    (Kind.BACKPROPAGATION, Kind.NETWORK_LIBRARY | Kind.NETWORK | Kind.PREDICTION),
]
_RANDOM_SPLIT: list[Need] = [(Kind.SPLIT,), (Kind.SAMPLE, Kind.REMAINDER, Kind.DATA_LIBRARY)]
_DRAWN_BY_HAND: list[Need] = [
    (Kind.SAMPLE, Kind.TRAINING_NAME, Kind.HELD_OUT_NAME, Kind.DATA_LIBRARY)
]
_SPLIT = [*_RANDOM_SPLIT, (Kind.FOLDS, Kind.DATA_LIBRARY)]
# A model that was trained out of sight is asked about rows whose name says that they are held out.
_NAMED_TEST: list[Need] = [
    (Kind.HELD_OUT_NAME, Kind.PREDICTION),
    (Kind.HELD_OUT_NAME, Kind.NETWORK, Kind.NETWORK_LIBRARY | Kind.TRAINING_NAME | Kind.READ),
]
_NAMED_ROWS: list[Need] = [
    (Kind.HELD_OUT_NAME, Kind.TRAINING_NAME),
    (Kind.HELD_OUT_NAME, Kind.FEATURES_NAME, Kind.READ),
    (Kind.UNDEFINED_HELD_OUT_NAME, Kind.FILL),
]
_STEP_ON_HELD_OUT = _MODEL + _each_with(_SPLIT + _NAMED_TEST + _NAMED_ROWS, Kind.STEP)
_EVALUATION = _MODEL + _NAMED_TEST + _each_with(_SPLIT, Kind.PREDICTION | Kind.NETWORK)

NEEDS: dict[str, list[Need]] = {
    "LK003": _MODEL,
    **dict.fromkeys(("LK101", "LK102", "LK103", "LK104", "LK105", "LK107"), _STEP_ON_HELD_OUT),
    "LK106": [
        *_MODEL,
        (
            Kind.LOADED_OBJECT,
            Kind.PREDICTION | Kind.NETWORK,
            Kind.STEP,
            Kind.READ | Kind.NETWORK_LIBRARY,
        ),
    ],
    **dict.fromkeys(("LK201", "LK202", "LK203", "LK205", "LK206"), _MODEL),
    "LK204": _MODEL + _RANDOM_SPLIT,
    **dict.fromkeys(("LK301", "LK304", "LK305"), _MODEL + _RANDOM_SPLIT + _DRAWN_BY_HAND),
    "LK302": [
        *_MODEL,
        (Kind.POINT_IN_TIME,),
        (Kind.GROUPING, Kind.TIME | Kind.AS_OF_NAME),
    ],
    "LK303": _MODEL + _each_with([(Kind.TRAINING_NAME,), (Kind.SPLIT,)], Kind.FILL),
    "LK401": _MODEL,
    "LK402": _STEP_ON_HELD_OUT,
    **dict.fromkeys(("LK501", "LK502", "LK503", "LK504"), _EVALUATION),
}
_OF_ANY_RULE = list(dict.fromkeys(need for needs in NEEDS.values() for need in needs))


def is_met(needs: list[Need], kinds: int) -> bool:
    return any(all(kinds & member for member in need) for need in needs)


@cache
def may_report(kinds: int) -> bool:
    return is_met(_OF_ANY_RULE, kinds)
