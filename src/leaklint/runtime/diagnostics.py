"""Refitting a model to see whether its score is too good to be true."""

from collections.abc import Callable, Hashable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.inspection import permutation_importance
from sklearn.metrics import make_scorer, r2_score, recall_score
from sklearn.model_selection import check_cv
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils import _safe_indexing as take_rows
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.multiclass import type_of_target

from leaklint.runtime.inputs import as_frame
from leaklint.runtime.selection import honouring_groups

# The share of the way from chance to a perfect score at which a model counts as having learned.
_BEATS_CHANCE = 0.1


@dataclass(frozen=True)
class ShuffleResult:
    """Scores on permuted labels: balanced accuracy for classes, R² for regression."""

    scores: tuple[float, ...]
    chance: float
    limit: float

    @property
    def score(self) -> float:
        return fmean(self.scores)

    @property
    def leaking(self) -> bool:
        return self.score > self.limit

    def __str__(self) -> str:
        return (
            f"{'leak' if self.leaking else 'passed'}: {self.score:.2f} on permuted labels "
            f"(chance {self.chance:.2f}, limit {self.limit:.2f})"
        )


@dataclass(frozen=True)
class FeatureSuspicion:
    """The flagged features, and the figures behind the verdict.

    `importance` is each feature's share of permutation importance, largest first. `alone` is the
    score of a small tree on one feature, for those that dominate.
    """

    features: tuple[Hashable, ...]
    importance: dict[Hashable, float]
    alone: dict[Hashable, float]
    score: float
    chance: float


def shuffle_test(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    groups: Any = None,
    n_permutations: int = 10,
    threshold: float = 1.5,
    random_state: int | None = 0,
) -> ShuffleResult:
    """Refit on permuted labels, and flag a mean score above `threshold` times chance.

    `estimator` is cross-validated. To test steps outside it too, pass instead a function that runs
    the whole procedure: it takes `(X, y)` and returns held-out `(y_true, y_pred)`. For regression,
    the limit is a squared error `threshold` times smaller than that of the mean.

    A feature computed from the target beforehand usually passes, because permuting the labels cuts
    that link as well. `suspicious_features` looks for those.
    """
    if n_permutations < 1:
        raise ValueError(f"n_permutations must be at least 1, not {n_permutations!r}")
    labels = _labels(X, y)
    is_estimator = hasattr(estimator, "fit")
    if isinstance(cv, Iterator):
        cv = list(cv)
    procedure: Callable[[Any, Any], tuple[Any, Any]] = (
        partial(_cross_validate, estimator, cv=cv, groups=groups) if is_estimator else estimator
    )
    random = np.random.default_rng(random_state)
    runs = []
    for _ in range(n_permutations):
        permuted = take_rows(y if hasattr(y, "iloc") else labels, random.permutation(len(labels)))
        if hasattr(y, "iloc"):
            permuted = permuted.set_axis(y.index)
        runs.append(procedure(X if is_estimator else deepcopy(X), permuted))
    classes = (
        is_classifier(estimator)
        if is_estimator
        else not any(type_of_target(side) == "continuous" for run in runs for side in run)
    )
    chance = fmean(_chance(truth, classes) for truth, _ in runs)
    limit = threshold * chance if classes else 1 - 1 / threshold
    return ShuffleResult(tuple(_score(*run, classes=classes) for run in runs), chance, limit)


def suspicious_features(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    groups: Any = None,
    dominance: float = 0.5,
    alone: float = 0.9,
    random_state: int | None = 0,
) -> FeatureSuspicion:
    """Flag a feature that the model leans on, and that nearly predicts the target by itself.

    It must hold more than `dominance` of the held-out permutation importance, and alone go at least
    the share `alone` of the way from chance to a perfect score, in a model that beats chance.
    """
    if hasattr(X, "toarray") or np.ndim(X) != 2:
        raise TypeError("X must be a frame or a dense array, with one column per feature")
    labels = _labels(X, y)
    classes = is_classifier(estimator)
    folds = _folds(estimator, X, labels, cv, groups)
    scorer = make_scorer(_score, classes=classes)
    table = as_frame(X)
    if hasattr(X, "columns"):
        X = table  # permutation_importance keeps the column names of a pandas frame only.
    drops = np.zeros(table.shape[1])
    predictions = []
    for train, test in folds:
        model = _fit(estimator, X, labels, train)
        held_out = take_rows(X, test)
        predictions.append(model.predict(held_out))
        drops += permutation_importance(
            model, held_out, labels[test], scoring=scorer, n_repeats=3, random_state=random_state
        ).importances_mean
    truth = np.concatenate([labels[test] for _, test in folds])
    score, chance = _score(truth, np.concatenate(predictions), classes), _chance(truth, classes)

    gains = drops.clip(min=0)
    shares = gains / (gains.sum() or 1)
    solo: dict[Hashable, float] = {
        table.columns[position]: _score_alone(table.iloc[:, position], labels, folds, classes)
        for position in np.flatnonzero(shares > dominance).tolist()
    }
    learned = score > chance + _BEATS_CHANCE * (1 - chance)
    flagged = [name for name in solo if learned and solo[name] >= chance + alone * (1 - chance)]
    importance = pd.Series(shares, table.columns).sort_values(ascending=False, kind="stable")
    return FeatureSuspicion(tuple(flagged), dict(importance.items()), solo, score, chance)


def _labels(X: Any, y: Any) -> Any:
    check_consistent_length(X, y)
    labels = column_or_1d(y)
    if not (labels[1:] != labels[:-1]).any():
        raise ValueError("y needs at least two different values")
    return labels


def _folds(estimator: Any, X: Any, y: Any, cv: Any, groups: Any) -> list[tuple[Any, Any]]:
    splitter = check_cv(honouring_groups(cv, groups), y, classifier=is_classifier(estimator))
    return list(splitter.split(X, y, groups))


def _fit(estimator: Any, X: Any, labels: Any, rows: Any) -> Any:
    return clone(estimator).fit(take_rows(X, rows), labels[rows])


def _cross_validate(estimator: Any, X: Any, y: Any, *, cv: Any, groups: Any) -> tuple[Any, Any]:
    """Pooled held-out labels and predictions; cross_val_predict refuses folds cut by time."""
    labels = column_or_1d(y)
    truth, predictions = [], []
    for train, test in _folds(estimator, X, labels, cv, groups):
        truth.append(labels[test])
        predictions.append(_fit(estimator, X, labels, train).predict(take_rows(X, test)))
    return np.concatenate(truth), np.concatenate(predictions)


def _score(truth: Any, predictions: Any, classes: bool) -> float:
    if not classes:
        return float(r2_score(truth, predictions))
    # Balanced accuracy: its chance level is 1/k, however rare a class is.
    return float(recall_score(truth, predictions, labels=np.unique(truth), average="macro"))


def _chance(truth: Any, classes: bool) -> float:
    return 1 / len(np.unique(truth)) if classes else 0.0


def _score_alone(
    feature: "pd.Series[Any]", labels: Any, folds: list[tuple[Any, Any]], classes: bool
) -> float:
    # A tree needs only the order, so ranks serve for text, dates and missing values alike.
    ranks = pd.factorize(feature, sort=True)[0].reshape(-1, 1)
    # Few leaves keep noise out of a measurement; categories have no order and may need one each.
    leaves = max(8, 2 * len(np.unique(labels))) if classes else 32
    if feature.dtype.kind not in "fmM":
        leaves = max(leaves, min(feature.nunique() + 1, len(feature) // 5))
    tree = (
        DecisionTreeClassifier(max_leaf_nodes=leaves, class_weight="balanced")
        if classes
        else DecisionTreeRegressor(max_leaf_nodes=leaves)
    )
    return _score(*_cross_validate(tree, ranks, labels, cv=folds, groups=None), classes=classes)
