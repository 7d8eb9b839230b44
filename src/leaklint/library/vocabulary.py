"""Which kinds of fact some code may record, judged by its words and the library tables.

The answer errs towards yes, and never needs the parser.
"""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, lru_cache, reduce
from operator import or_

from leaklint.domain import names
from leaklint.domain.rows import Role
from leaklint.library import lookup
from leaklint.library.api import Api, Does, Kind, Verb
from leaklint.library.protocol import ENTRY_POINTS, GRAPH_METHODS, NETWORK_METHODS, VERBS


class FactKind(IntEnum):
    """Bits. Unlike flags they join into plain integers, which are quick, and fit in the cache."""

    TRAINING = 1 << 0
    PREDICTION = 1 << 1
    NETWORK = 1 << 2  # an object that predicts when it is called
    LOADED_OBJECT = 1 << 3
    STEP = 1 << 4  # something learned across rows
    GROUPING = 1 << 5
    FILL = 1 << 6
    SPLIT = 1 << 7
    SAMPLE = 1 << 8
    REMAINDER = 1 << 9  # the rows that another table lacks
    FOLDS = 1 << 10  # a loop over the `split` of an object of unknown class
    TIME = 1 << 11
    POINT_IN_TIME = 1 << 12
    READ = 1 << 13
    SAVE = 1 << 14
    DATA_LIBRARY = 1 << 15
    TRAINING_NAME = 1 << 16
    HELD_OUT_NAME = 1 << 17
    FEATURES_NAME = 1 << 18
    AS_OF_NAME = 1 << 19
    BACKPROPAGATION = 1 << 20
    NETWORK_LIBRARY = 1 << 21
    UNDEFINED_HELD_OUT_NAME = 1 << 22
    HELD_OUT_TABLE_NAME = 1 << 23  # a held-out name that people give to nothing but rows
    COMMAND = 1 << 24  # a function that a framework or a console script calls
    CODE_BY_NAME = 1 << 30  # a module or a class that a string names


EVERY_KIND: int = reduce(or_, FactKind)
_K = FactKind
_FITS = _K.TRAINING | _K.STEP
_OF_ROWS = _FITS | _K.READ | _K.SPLIT | _K.POINT_IN_TIME

_KINDS_BY_EFFECT: dict[Does, int] = {
    does: kinds
    for kinds, effects in {
        _K.TRAINING: (Does.TRAIN, Does.TRAIN_IN_FOLDS, Does.CROSS_PREDICT, Does.CROSS_VALIDATE),
        _K.BACKPROPAGATION: (Does.BACKPROPAGATE,),
        _K.PREDICTION: (Does.SCORE_MODEL,),
        _K.SPLIT: (Does.SPLIT_AT_RANDOM, Does.SPLIT_BY_TIME, Does.SPLIT_IN_TWO, Does.SPLITTER),
        _K.SPLIT | _K.READ: (Does.RANDOM_SUBSETS, Does.READ_AND_SPLIT_FOLDER),
        _K.POINT_IN_TIME: (Does.POINT_IN_TIME,),
        _K.READ: (
            Does.READ_TABLE,
            Does.READ_ARRAY,
            Does.DATASET,
            Does.READ_SPLITS,
        ),
        _K.READ | _K.TIME: (Does.PRICES,),
        _K.READ | _K.TRAINING_NAME | _K.HELD_OUT_NAME: (Does.DATASET_IN_TWO,),
        _K.STEP: (
            *(Does.STATISTIC, Does.QUANTILE, Does.CORRELATION, Does.AGGREGATE, Does.DUMMIES),
            *(Does.RESCALE, Does.RESCALE_ROWS, Does.BIN, Does.FREQUENCIES),
        ),
        _K.STEP | _K.GROUPING: (Does.GROUP, Does.PIVOT, Does.CROSS_TABULATE, Does.OVER),
        _K.READ | _K.STEP | _K.GROUPING: (Does.READ_QUERY,),
        _K.LOADED_OBJECT: (Does.LOAD_OBJECT, Does.LOAD_CONFIGURATION),
        _K.SAVE: (Does.SAVE, Does.ROW_WRITER),
        _K.CODE_BY_NAME: (Does.IMPORT_BY_NAME,),
        # Only data programs use these, and they may run any code.
        EVERY_KIND: (Does.INSTANTIATE, Does.FIND_PIPELINES),
        _K.SAMPLE: (Does.SAMPLE, Does.CHOICE, Does.PERMUTATION, Does.SHUFFLE_IN_PLACE),
        _K.REMAINDER: (Does.DROP, Does.DELETE, Does.IS_IN, Does.OTHER_POSITIONS),
        _K.TIME: (Does.TO_TIME, Does.DATE, Does.NOW, Does.DURATION),
    }.items()
    for does in effects
}
_KINDS_BY_VERB: dict[Verb | None, int] = {
    **dict.fromkeys((Verb.FIT, Verb.FIT_MORE, Verb.FIT_PREDICT, Verb.FIT_TRANSFORM), _FITS),
    **dict.fromkeys((Verb.PREDICT, Verb.SCORE, Verb.EVALUATE), _K.PREDICTION),
    Verb.LOAD: _K.LOADED_OBJECT,
}

_FITTING = frozenset({Verb.FIT, Verb.FIT_OVER_GRID})
_ROWS = frozenset(name for name, _ in lookup.every_row())
_NETWORK_NAMES = frozenset({("model",), ("net",), ("network",)})
_SEPARATORS = {code: " " for code in range(128) if not re.match(r"[\w.(]", chr(code))}
_BY_STRING = re.compile(r"""getattr\(.*?["'](\w+)["']""")
# `for train, test in folds.split(rows)`, also inside `enumerate`, and `next(folds.split(rows))`.
_FOLDS = re.compile(r"(?:, *\w+ in |\) in \w+\(|next\()[\w.]+(?:\(.*\))?\.split\(\s*\w")
# `def main(`, or a function under a decorator such as `@cli.command()` or `@app.post("/")`.
_COMMAND = re.compile(
    rf"(?:@.*\n)*(?:@\w+\.|(?:async )?def (?:{'|'.join(sorted(ENTRY_POINTS))})\()"
)
# A server's hook for its start: under a decorator that says so, or Azure ML's `init()`.
STARTS_UP = re.compile(
    r"""@[\w.]+\.(?:on_event\(\s*["']startup|before_first_request|before_serving)|def init\(\)"""
)


def dotted_words(code: str) -> set[str]:
    """Such as `df`, `np.mean(` and `.fit(`. One that is called keeps its bracket."""
    words = set(code.replace(" (", "(").translate(_SEPARATORS).replace("(", "( ").split())
    if "getattr(" in words:
        words.update(f".{name}(" for name in _BY_STRING.findall(code))
    return words


def kinds_in_syntax(code: str) -> int:
    has_folds = ".split(" in code and _FOLDS.search(code)
    return _K.FOLDS * bool(has_folds) | _K.COMMAND * bool(_COMMAND.match(code))


def may_learn_or_split(code: str) -> bool:
    """For code that cannot be parsed. A call that gets a side of a split may do either."""
    kinds = 0
    for word in dotted_words(code):
        name, is_called = word.removesuffix("(").rpartition(".")[2], word.endswith("(")
        kinds |= kinds_of_name(name, is_called)
        if is_called:
            kinds |= kinds_of_attribute(name, True, lookup.packages())
    sides = _K.TRAINING_NAME | _K.HELD_OUT_NAME
    return "(" in code and bool(kinds & (_FITS | _K.SPLIT | _K.POINT_IN_TIME | sides))


@cache
def kinds_of_package(package: str) -> int:
    """What any code may do in a file that imports a package, whatever its own words."""
    if not lookup.is_library(package):
        return 0
    tables = (each.functions for each in lookup.FRAMEWORKS if package in each.packages.split())
    rows = [api for table in tables for api in table.values()]
    holds_data = any(api.does is Does.ESTIMATOR or _kinds_of_row(api) & _OF_ROWS for api in rows)
    has_networks = any(api.kind is Kind.NETWORK for api in rows)
    return _K.DATA_LIBRARY * holds_data | _K.NETWORK_LIBRARY * has_networks


@lru_cache(maxsize=1 << 16)
def kinds_of_function(path: str) -> int:
    """For the dotted name of something in a library."""
    return _kinds_of_row(lookup.find(path))


def kinds_of_attribute(name: str, is_called: bool, packages: Iterable[str]) -> int:
    """The owner is not known: it may be a table, an estimator, or a part of any of `packages`."""
    if name not in _ROWS and name not in VERBS:
        is_network = name in NETWORK_METHODS or name in GRAPH_METHODS
        return _K.NETWORK * is_network | _K.STEP * (name == "codes")
    kinds = _KINDS_BY_VERB.get(VERBS.get(name), 0) | _K.NETWORK * (name in NETWORK_METHODS)
    if is_called and (method := lookup.method(name)):
        kinds |= _kinds_of_row(method) | _K.GROUPING * (method.does is Does.FREQUENCIES)
    for package in packages:
        kinds |= _kinds_of_row(lookup.find(f"{package}.{name}"))
        kinds |= _kinds_of_row(lookup.method(name, package)) if is_called else 0
    return kinds


def _kinds_of_row(api: Api | None) -> int:
    if api is None:
        return 0
    is_fitted_at_once = api.does is Does.ESTIMATOR and api.features is not None
    if (
        is_fitted_at_once
        or api.kind is Kind.FORECASTER
        or api.routines
        or not _FITTING.isdisjoint(api.verbs.values())
        or "trains" in api.fixed
    ):
        return _FITS
    kinds = _KINDS_BY_EFFECT.get(api.does, 0) | _K.FILL * ("fills_gaps" in api.fixed)
    return kinds | _K.NETWORK * (api.kind is Kind.NETWORK)


@lru_cache(maxsize=1 << 17)
def kinds_of_name(name: str, is_called: bool) -> int:
    """What the interpreter may read into the name of a variable, a keyword, a column or a file."""
    words = names.words(name)
    if is_called:
        return _K.NETWORK * (words[-1:] in _NETWORK_NAMES)
    is_features = "x" in words
    role = names.role_in_path(name) if name == "val" else names.role_in(name)
    kinds = _K.FEATURES_NAME * is_features | _K.POINT_IN_TIME * (name == "as_of")
    if role is Role.TRAIN:
        kinds |= _K.TRAINING_NAME
    elif role:
        # `X_test` implies its counterpart.
        kinds |= _K.HELD_OUT_NAME | _K.TRAINING_NAME * is_features
        kinds |= _K.HELD_OUT_TABLE_NAME * names.is_surely_of_rows(name)
    is_time = names.is_time(name) or names.is_events(name)
    return kinds | _K.TIME * is_time | _K.AS_OF_NAME * names.is_as_of(name)
