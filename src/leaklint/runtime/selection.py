"""Choosing folds, and estimating a tuned model's score without bias."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from statistics import fmean
from typing import Any, Literal, get_args

import numpy as np
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    cross_validate,
)

from leaklint.runtime.splits import PurgedTimeSplit

Situation = Literal[
    "independent", "rare_label", "new_entities", "rare_label_new_entities", "future"
]


def choose_splitter(
    situation: Situation, n_splits: int = 5, *, random_state: int | None = 0, **time_options: Any
) -> Any:
    """The splitter for the way in which the model will be used.

    The two situations with new entities need `groups=` when splitting. `time_options` are the
    keyword arguments of `PurgedTimeSplit`, for "future".
    """
    if situation == "future":
        return PurgedTimeSplit(n_splits, **time_options)
    if time_options:
        raise ValueError(f"{sorted(time_options)} apply only to the situation 'future'")
    if situation == "new_entities":
        return GroupKFold(n_splits)
    shuffled = {
        "independent": KFold,
        "rare_label": StratifiedKFold,
        "rare_label_new_entities": StratifiedGroupKFold,
    }
    if situation not in shuffled:
        raise ValueError(f"situation must be one of {get_args(Situation)}, not {situation!r}")
    return shuffled[situation](n_splits, shuffle=True, random_state=random_state)


def honouring_groups(cv: Any, groups: Any) -> Any:
    """scikit-learn's `cv=5` ignores groups; here it keeps each group in one fold."""
    return GroupKFold(cv) if groups is not None and isinstance(cv, Integral) else cv


@dataclass(frozen=True)
class NestedScores:
    """The score of each outer fold, and the parameters that its inner search chose."""

    scores: tuple[float, ...]
    best_params: tuple[dict[str, Any], ...]

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    @property
    def std(self) -> float:
        return float(np.std(self.scores))

    def __str__(self) -> str:
        folds = ", ".join(f"{score:.3f}" for score in self.scores)
        return f"{self.mean:.3f} +/- {self.std:.3f} (folds: {folds})"


def nested_cv(
    estimator: Any,
    param_grid: Mapping[str, Any] | Sequence[Mapping[str, Any]],
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    inner_cv: Any = None,
    groups: Any = None,
    scoring: Any = None,
    n_jobs: int | None = None,
) -> NestedScores:
    """Tune inside each training fold of `cv`, and score on the fold that the search never saw.

    The search splits in the same way as `cv` unless `inner_cv` is given. `groups` reaches both.
    """
    inner = cv if inner_cv is None else inner_cv
    if not (isinstance(inner, Integral) or hasattr(inner, "split")):
        raise TypeError("fixed folds cannot split a training fold; pass a splitter as inner_cv")
    search = GridSearchCV(
        estimator, param_grid, cv=honouring_groups(inner, groups), scoring=scoring
    )
    folds = cross_validate(
        search,
        X,
        y,
        cv=honouring_groups(cv, groups),
        groups=groups,
        params=None if groups is None else {"groups": groups},
        n_jobs=n_jobs,
        return_estimator=True,
        error_score="raise",
    )
    return NestedScores(
        tuple(folds["test_score"].tolist()),
        tuple(fitted.best_params_ for fitted in folds["estimator"]),
    )
