"""The times at which a study looks at its users, and the labels that follow each."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from leaklint.runtime.events import filter_events_until
from leaklint.runtime.features import compute_rfm, user_index
from leaklint.runtime.inputs import (
    Duration,
    Moment,
    as_duration,
    column,
    described,
    time_column,
    timeline,
)
from leaklint.runtime.matching import positions_in


@dataclass(frozen=True)
class Snapshots:
    """As-of times one horizon apart, so that no label window crosses the next snapshot."""

    train: pd.Timestamp
    validation: pd.Timestamp | None
    test: pd.Timestamp
    horizon: pd.Timedelta


def pick_snapshots(
    events: pd.DataFrame,
    horizon: Duration,
    *,
    validation: bool = False,
    time_col: str = "timestamp",
) -> Snapshots:
    """Test one horizon before the last event, and train one horizon before that.

    With `validation`, that snapshot takes the place of training, which moves one horizon back.
    """
    step = as_duration(horizon, "horizon")
    times = time_column(events, time_col)
    if times.empty:
        raise ValueError("there are no events to pick snapshots from")
    first, last = times.min(), times.max()
    steps = 3 if validation else 2
    train = last - steps * step
    if train <= first:
        raise ValueError(
            f"the events span {last - first}, so {steps} horizons of {step} leave no history "
            "before the training snapshot; use a shorter horizon"
        )
    return Snapshots(train, train + step if validation else None, last - step, step)


def make_future_user_clusters(
    events: pd.DataFrame,
    as_of: Moment,
    horizon: Duration,
    *,
    scaler: Any,
    clusterer: Any,
    users: Iterable[Hashable] | None = None,
    feature_fn: Callable[[pd.DataFrame, pd.Timestamp], pd.DataFrame] | None = None,
    user_col: str = "user_id",
    time_col: str = "timestamp",
    price_col: str = "price",
) -> "pd.Series[int]":
    """Each user's cluster at `as_of + horizon`, as a label indexed by user.

    `events` is the whole log. `scaler` and `clusterer` were fitted at the training snapshot, on the
    output of `feature_fn(earlier_events, time)`, by default `compute_rfm`; they are never refitted.
    `users` defaults to those with an event before `as_of`, in the order of `compute_rfm`.
    """
    if not hasattr(clusterer, "predict"):
        raise TypeError(
            f"{type(clusterer).__name__} has no predict method, so it cannot label later rows "
            "without a refit; use a clusterer such as KMeans or GaussianMixture"
        )
    check_is_fitted(scaler)
    check_is_fitted(clusterer)
    times, start = timeline(events, time_col, as_of)
    end = start + as_duration(horizon, "horizon")
    if times.empty:
        raise ValueError("there are no events to compute labels from")
    if end > times.max():
        raise ValueError(
            f"the label window ends at {end}, after the last event ({times.max()}), so users "
            "would look less active than they were; use an earlier as_of or a shorter horizon"
        )
    if feature_fn is None:
        feature_fn = partial(compute_rfm, user_col=user_col, time_col=time_col, price_col=price_col)
    features = feature_fn(filter_events_until(events, end, time_col=time_col), end)
    if not isinstance(features, pd.DataFrame):
        raise TypeError(f"feature_fn must return a pandas DataFrame, not {described(features)}")
    if not features.index.is_unique:
        raise ValueError("feature_fn must return one row for each user")
    if users is None:
        users = column(events, user_col)[times < start].unique().dropna().sort_values()
    index = user_index(users, user_col)
    rows = positions_in(features.index, index, f"{user_col!r}, in users and in the features,")
    if len(unknown := index[rows < 0]):
        raise ValueError(
            f"{len(unknown)} users have no features at {end}, such as {unknown[:3].tolist()}; "
            "leave them out, or pass a feature_fn that gives them values"
        )
    if index.empty:
        return pd.Series(index=index, name="cluster", dtype=int)
    labels = clusterer.predict(scaler.transform(_as_fitted(features.take(rows), scaler)))
    return pd.Series(labels, index=index, name="cluster", dtype=int)


def _as_fitted(features: pd.DataFrame, scaler: Any) -> Any:
    """The features in the form that the scaler was fitted on."""
    if not hasattr(scaler, "feature_names_in_"):
        return features.to_numpy()
    names = list(scaler.feature_names_in_)
    if absent := [name for name in names if name not in features]:
        raise ValueError(
            f"the scaler was fitted on {absent}, which the features lack; "
            "pass the function that computed them as feature_fn"
        )
    return features[names]
