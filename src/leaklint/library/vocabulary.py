"""A cheap test of whether some code could hold a leak. It never needs the parser."""

import re

from leaklint.library.api import Does, Kind
from leaklint.library.frames import METHODS
from leaklint.library.lookup import PACKAGES, is_library
from leaklint.library.protocol import VERBS, Verb

__all__ = ["DECISIVE", "is_library", "may_leak"]

# Every finding involves one of these, or one of the combinations of words below.
DECISIVE = frozenset(
    {
        Does.BACKPROPAGATE,
        Does.CROSS_PREDICT,
        Does.CROSS_VALIDATE,
        Does.POINT_IN_TIME,
        Does.SPLIT_AT_RANDOM,
        Does.SPLIT_BY_TIME,
        Does.SPLIT_IN_TWO,
        Does.SPLITTER,
        Does.TRAIN,
        Does.TRAIN_IN_FOLDS,
    }
)
_MODEL_VERBS = (Verb.FIT, Verb.FIT_MORE, Verb.FIT_TRANSFORM, Verb.FIT_PREDICT, Verb.PREDICT)
_CALLS = frozenset(
    name.encode()
    for name in (
        *(name for name, verb in VERBS.items() if verb in _MODEL_VERBS),
        *(
            name
            for table in (METHODS, *PACKAGES.values())
            for name, api in table.items()
            if api.does in DECISIVE or (api.features and api.kind is Kind.TRANSFORMER)
        ),
    )
)
# The last word of `a.b(`, and of `import b as c`, found from its end: that is the rarer sight.
_CALLED = re.compile(rb"(?:\(|sa )[ \t]*(\w+)")
_COMBINATIONS = [
    [re.compile(pattern) for pattern in patterns]
    for patterns in (
        # Statistics of rows that only their names show to be held out.
        (
            rb"train(?<!strain)|trn|x_?(?:test|val)|(?:test|val)_?x\b",
            rb"mean|median|mode\(|std|var\(|max|min|quantile|percentile|cut\(|rank|scale|value_c|dumm|group",
            rb"test|tst|val(?!u)|hold_?out|heldout|dev|cv",
        ),
        # A sample and its remainder.
        (rb"\.sample\(", rb"\.index\b", rb"\.drop\(|\.isin\(|\.difference\("),
        # A summary as of a moment.
        (rb"group_?by\(|pivot_table|value_counts", rb"as_of|cut_?off|snapshot|events|\.days\b"),
        (
            rb"group_?by\(",
            rb"time_?delta|dateoffset",
            rb"\.max\(|[\'\"]max[\'\"]",
            rb"read_|import \*",
        ),
        (rb"as_of ?=",),
    )
]


def may_leak(code: bytes) -> bool:
    if not _CALLS.isdisjoint(word[::-1] for word in set(_CALLED.findall(code[::-1]))):
        return True
    code = code.lower()
    return any(all(part.search(code) for part in parts) for parts in _COMBINATIONS)
