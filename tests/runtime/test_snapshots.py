import pickle
from functools import partial

import pandas as pd
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.exceptions import NotFittedError
from sklearn.preprocessing import StandardScaler

from leaklint.runtime import (
    compute_rfm,
    compute_user_features,
    filter_events_until,
    make_future_user_clusters,
    pick_snapshots,
)


def january(day):
    return pd.Timestamp(2024, 1, day)


@pytest.mark.parametrize("horizon", [5, 5.0, pd.Timedelta(days=5)])
def test_snapshots_count_back_from_the_last_event(events, horizon):
    two = pick_snapshots(events, horizon)
    assert (two.train, two.validation, two.test) == (january(11), None, january(16))
    three = pick_snapshots(events, horizon, validation=True)
    assert (three.train, three.validation, three.test) == (january(6), january(11), january(16))
    assert three.horizon == pd.Timedelta(days=5)


@pytest.mark.parametrize(
    ("horizon", "error", "message"),
    [
        (10, ValueError, "no history"),
        (0, ValueError, "must be positive"),
        (-1, ValueError, "must be positive"),
        (float("nan"), ValueError, "must be positive"),
        ("5", TypeError, "number of days"),
    ],
)
def test_bad_horizons(events, horizon, error, message):
    with pytest.raises(error, match=message):
        pick_snapshots(events, horizon)


def test_no_snapshots_without_events(events):
    with pytest.raises(ValueError, match="no events"):
        pick_snapshots(events[:0], 1)


def two_clusters(name, low, high):
    """A scaler and a clusterer that give 0 to values nearer to `low`, and 1 to the rest."""
    table = pd.DataFrame({name: [low, high]})
    scaler = StandardScaler().fit(table)
    centres = scaler.transform(table)
    return {"scaler": scaler, "clusterer": KMeans(2, init=centres, n_init=1).fit(centres)}


def test_label_is_the_cluster_one_horizon_later(events):
    # al has spent 30 before the 10th and 70 after it; the boundary is 50.
    models = two_clusters("monetary", 0, 100)
    before = pickle.dumps(models)
    label = partial(make_future_user_clusters, events, january(9), **models)
    assert label(1).to_dict() == {"al": 0, "bo": 0}
    assert label(12).to_dict() == {"al": 1, "bo": 0}
    assert list(label(12, users=["cy", "al"]).items()) == [("cy", 0), ("al", 1)]
    assert label(1, users=[]).empty
    assert pickle.dumps(models) == before


def test_labels_from_other_features(events):
    models = two_clusters("recent_frequency", 0, 1)
    label = partial(make_future_user_clusters, events, january(9), 3, **models)
    features = partial(compute_user_features, window=2)
    assert label(feature_fn=features).to_dict() == {"al": 1, "bo": 0}
    with pytest.raises(ValueError, match=r"recent_frequency.*feature_fn"):
        label()


def test_labels_that_cannot_be_made(events):
    label = partial(make_future_user_clusters, events, january(9), **two_clusters("monetary", 0, 9))
    with pytest.raises(ValueError, match="after the last event"):
        label(12.1)
    with pytest.raises(ValueError, match=r"no features.*'cy'"):
        label(1, users=["cy"])
    with pytest.raises(NotFittedError):
        label(1, scaler=StandardScaler())
    with pytest.raises(TypeError, match="DBSCAN has no predict"):
        label(1, clusterer=DBSCAN())


def test_events_after_the_label_window_change_no_label(random_events):
    past, as_of = random_events(100, 0, 39), january(31)
    rfm = compute_rfm(filter_events_until(past, as_of), as_of)
    scaler = StandardScaler().fit(rfm.to_numpy())
    kmeans = KMeans(3, n_init=1, random_state=0).fit(scaler.transform(rfm.to_numpy()))
    first, second = (
        make_future_user_clusters(
            pd.concat([past, random_events(size, 40, 60)]),
            as_of,
            10,
            scaler=scaler,
            clusterer=kmeans,
        )
        for size in (1, 200)
    )
    pd.testing.assert_series_equal(first, second)
    pd.testing.assert_index_equal(first.index, rfm.index)
