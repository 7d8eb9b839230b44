"""What the words of some code say about whether it could hold a leak. It never needs the parser.

Each word may be a clue. The clues of all the code that can run together are joined with `|`, and
`may_leak` judges them. A rule that can report with no split and no model needs a row in `_ENOUGH`.
"""

import re
from collections.abc import Hashable, Iterable, Mapping
from enum import IntEnum
from functools import lru_cache, reduce
from operator import or_
from typing import TypeVar

from leaklint.domain import names
from leaklint.domain.rows import Role
from leaklint.library.api import Api, Does, Kind, Verb
from leaklint.library.lookup import every_row, is_library, packages
from leaklint.library.protocol import TELLING_VERBS, VERBS

__all__ = ["Clue", "clues_in", "is_library", "may_leak", "spread"]

_Key = TypeVar("_Key", bound=Hashable)


class Clue(IntEnum):
    """Bits. Unlike flags they join into plain integers, which are quick, and fit in the cache."""

    DECISIVE = 1 << 0  # a split, a model or a point-in-time function
    TRAINING = 1 << 1  # a name or a path for training rows
    HELD_OUT = 1 << 2  # the same for test or validation rows
    FEATURES = 1 << 3  # a name with `X` in it
    READ = 1 << 4
    STATISTIC = 1 << 5
    SAMPLE = 1 << 6
    REMAINDER = 1 << 7
    FOLDS = 1 << 8
    TABLES = 1 << 9
    BY_KEY = 1 << 10
    TIME = 1 << 11
    AS_OF = 1 << 12
    FILL = 1 << 13
    LOAD = 1 << 14


_ENOUGH = (
    Clue.DECISIVE,
    # Steps on rows that only their names show to be held out.
    Clue.HELD_OUT | Clue.STATISTIC | Clue.TRAINING,
    Clue.HELD_OUT | Clue.STATISTIC | Clue.FILL,
    Clue.HELD_OUT | Clue.STATISTIC | Clue.FEATURES | Clue.READ | Clue.TABLES,
    # A statistic of rows that go to a loaded model.
    Clue.LOAD | Clue.STATISTIC | Clue.READ | Clue.TABLES,
    # Splits by hand, or by a splitter that is out of sight.
    Clue.SAMPLE | Clue.REMAINDER,
    Clue.FOLDS | Clue.STATISTIC | Clue.TABLES,
    # A summary as of a moment.
    Clue.BY_KEY | Clue.TIME | Clue.TABLES,
    Clue.BY_KEY | Clue.AS_OF,
)

_BY_EFFECT: dict[Does, int] = {
    does: clues
    for clues, effects in {
        Clue.DECISIVE: (
            *(Does.SPLIT_AT_RANDOM, Does.SPLIT_BY_TIME, Does.SPLIT_IN_TWO, Does.SPLITTER),
            *(Does.TRAIN, Does.TRAIN_IN_FOLDS, Does.BACKPROPAGATE, Does.SCORE_MODEL),
            *(Does.CROSS_PREDICT, Does.CROSS_VALIDATE, Does.POINT_IN_TIME),
        ),
        Clue.READ: (Does.READ_TABLE, Does.READ_ARRAY, Does.READ_QUERY, Does.DATASET),
        Clue.STATISTIC: (
            *(Does.STATISTIC, Does.QUANTILE, Does.CORRELATION, Does.AGGREGATE, Does.DUMMIES),
            *(Does.RESCALE, Does.RESCALE_ROWS, Does.BIN),
        ),
        Clue.STATISTIC | Clue.BY_KEY: (Does.FREQUENCIES,),
        Clue.STATISTIC | Clue.BY_KEY | Clue.TABLES: (Does.GROUP, Does.PIVOT, Does.OVER),
        Clue.LOAD: (Does.LOAD_OBJECT,),
        Clue.SAMPLE: (Does.SAMPLE, Does.CHOICE),
        Clue.REMAINDER: (Does.DROP, Does.DELETE, Does.IS_IN, Does.OTHER_POSITIONS),
        Clue.TIME: (Does.TO_TIME, Does.DATE, Does.NOW, Does.DURATION),
    }.items()
    for does in effects
}


def _clues_of_api(api: Api) -> int:
    is_fitted_at_once = api.kind is Kind.TRANSFORMER and api.features is not None
    return Clue.DECISIVE if is_fitted_at_once else _BY_EFFECT.get(api.does, 0)


def _api_clues() -> dict[str, int]:
    found: dict[str, int] = {
        name: Clue.DECISIVE
        for name in TELLING_VERBS
        if VERBS[name] not in (Verb.TRANSFORM, Verb.UNDO)
    }
    for name, api in every_row():
        found[name] = found.get(name, 0) | _clues_of_api(api)
    fills = {name: Clue.FILL for name, api in every_row() if "fills_gaps" in api.fixed}
    return {**found, **fills, "codes": Clue.STATISTIC}


_APIS = _api_clues()
_DECISIVE_CALLS = {f".{name}(".encode() for name, clues in _APIS.items() if clues & Clue.DECISIVE}
_NAMES: dict[str, int] = {
    **dict.fromkeys(("np", "pd", "pl", *filter(is_library, packages())), Clue.TABLES),
    # A network predicts when it is called, with no method to give it away.
    **dict.fromkeys(("keras", "tensorflow", "tf_keras", "timm", "torch"), Clue.DECISIVE),
    "torchvision": Clue.DECISIVE,
    "as_of": Clue.DECISIVE,
}
_NETWORKS = frozenset({("model",), ("net",), ("network",)})
_SEPARATORS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_.(" else ord(" ")
    for byte in range(256)
)
_CLASS = re.compile(rb"class +\w+:")
_BY_STRING = re.compile(rb"""getattr\(.*?["'](\w+)["']""")
_FOLDS = re.compile(rb"\.split\(\s*\w+\s*(?:,[^)]*)?\)+:|next\(.*\.split\(")


def may_leak(clues: int) -> bool:
    return any(clues & enough == enough for enough in _ENOUGH)


def clues_in(code: bytes) -> int:
    """Beside a decisive clue, others may be left out."""
    # Each word keeps the dot before it and the bracket after it. `import a as b` counts as `a(`.
    spaced = _CLASS.sub(b"", code).replace(b" as ", b"(").replace(b" (", b"(")
    spaced = spaced.translate(_SEPARATORS)
    words = set(spaced.replace(b".", b" .").replace(b"(", b"( ").split())
    if not _DECISIVE_CALLS.isdisjoint(words):
        return Clue.DECISIVE
    words.update(name + b"(" for name in _BY_STRING.findall(code))
    folds = Clue.FOLDS if b".split(" in words and _FOLDS.search(code) else 0
    return reduce(or_, set(map(_clues_of_word, words)), folds)


@lru_cache(maxsize=1 << 17)
def _clues_of_word(word: bytes) -> int:
    name = word.strip(b".(").decode(errors="replace")
    clues = _NAMES.get(name, 0)
    # A plain word such as "fit" or "Dictionary" is prose, unless it is called or follows a dot.
    if name in _APIS and (len(name) < len(word) or "_" in name or not name[1:].islower()):
        clues |= _APIS[name]
    if not word.endswith(b"("):
        return clues | _clues_of_name(name)
    is_network = name.endswith(("el", "et", "rk")) and names.words(name)[-1:] in _NETWORKS
    return clues | Clue.DECISIVE * is_network


def _clues_of_name(name: str) -> int:
    is_features = "x" in names.words(name)
    role = names.role_in_path(name) if name == "val" else names.role_in(name)
    clues = Clue.FEATURES * is_features
    if role is Role.TRAIN:
        clues |= Clue.TRAINING
    elif role:
        # `X_test` implies its counterpart.
        clues |= Clue.HELD_OUT | Clue.TRAINING * is_features
    is_time = names.is_time(name) or names.is_events(name)
    return clues | Clue.TIME * is_time | Clue.AS_OF * names.is_as_of(name)


def spread(own: Mapping[_Key, int], users: Mapping[_Key, Iterable[_Key]]) -> dict[_Key, int]:
    """Each piece of code's own clues, with those of all that it uses, directly or not."""
    joined, waiting = dict(own), list(own)
    while waiting:
        used = waiting.pop()
        for user in users.get(used, ()):
            if joined[used] & ~joined[user]:
                joined[user] |= joined[used]
                waiting.append(user)
    return joined
