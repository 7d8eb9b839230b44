import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from leaklint.runtime import (
    LeakageError,
    assert_disjoint,
    assert_point_in_time,
    compute_user_features,
    filter_events_until,
)

AS_OF = pd.Timestamp("2024-01-09")


def honest(events, as_of):
    return compute_user_features(filter_events_until(events, as_of), as_of)


def test_an_honest_function_passes(random_events):
    assert assert_point_in_time(honest, random_events(100), AS_OF) is None


@pytest.mark.parametrize(
    ("convert", "as_of"),
    [
        (lambda e: e.astype({"timestamp": str, "user_id": "category"}), "2024-01-09"),
        (lambda e: e.astype({"timestamp": "datetime64[s]"}), "2024-01-09 00:00:00.5"),
        (lambda e: e.convert_dtypes().assign(gift=True), AS_OF),
        (lambda e: e.astype({"price": "float32"}).set_axis([0] * 7), AS_OF),
        (lambda e: e.set_index("timestamp").tz_localize("UTC"), "2024-01-09T00:00+02:00"),
    ],
)
def test_an_honest_function_passes_on_any_table(events, convert, as_of):
    assert assert_point_in_time(honest, convert(events), as_of) is None


def test_only_the_leaking_column_is_named(events):
    def features(log, as_of):
        return honest(log, as_of).assign(lifetime=log.groupby("user_id")["price"].sum())

    with pytest.raises(LeakageError, match=r"^columns \['lifetime'\] change with"):
        assert_point_in_time(features, events, AS_OF)


def test_a_series_that_leaks_values_and_rows(events):
    with pytest.raises(LeakageError, match=r"\['price'\] change and the set of rows changes"):
        assert_point_in_time(lambda log, _: log.groupby("user_id")["price"].sum(), events, AS_OF)


def test_users_known_only_from_the_future(events):
    def features(log, as_of):
        return honest(log, as_of).reindex(log["user_id"].unique())

    with pytest.raises(LeakageError, match=r"^the set of rows changes"):
        assert_point_in_time(features, events, AS_OF)


def test_leaks_that_only_an_altered_future_shows(events):
    def inclusive(log, as_of):
        return pd.Series({"count": (log["timestamp"] <= as_of).sum()}, name="events")

    with pytest.raises(LeakageError, match="events"):
        assert_point_in_time(inclusive, events, AS_OF)
    with pytest.raises(LeakageError, match="top"):
        assert_point_in_time(
            lambda log, _: pd.DataFrame({"top": [log["price"].max()]}),
            events.assign(price=1.0),
            AS_OF,
        )


def test_integers_are_compared_exactly(events):
    with pytest.raises(LeakageError, match="cents"):
        assert_point_in_time(
            lambda log, _: pd.Series([10**12 + len(log)], name="cents"), events, AS_OF
        )


def test_row_order_and_a_function_that_mutates_are_no_leak(events):
    def features(log, as_of):
        table = honest(log, as_of)
        log["price"] = 0.0
        return table.sort_index(ascending=len(log) == len(events))

    assert assert_point_in_time(features, events, AS_OF) is None


def test_checks_that_could_prove_nothing(events):
    calls = itertools.count()
    with pytest.raises(ValueError, match="not repeatable"):
        assert_point_in_time(lambda *_: pd.Series([next(calls)]), events, AS_OF)
    for as_of in ("2020-01-01", "2030-01-01"):
        with pytest.raises(ValueError, match="both before"):
            assert_point_in_time(honest, events, as_of)
    with pytest.raises(TypeError, match="frame or series, not int"):
        assert_point_in_time(lambda *_: 1, events, AS_OF)


def test_rows_are_compared_by_value(events):
    assert_disjoint(events[:4], events[4:].reset_index(drop=True))
    with pytest.raises(LeakageError, match=r"2 of 3 test rows are also training rows.*\[5, 6\]"):
        assert_disjoint(events[5:].reset_index(drop=True), events.iloc[4:, ::-1])


@pytest.mark.parametrize(
    ("train", "test"),
    [
        (np.array([[1, 2], [3, 4]]), np.array([[3.0, 4.0], [1.0, 4.0]])),
        (np.arange(8).reshape(2, 2, 2), np.arange(4, 12).reshape(2, 2, 2)),
        (np.array([0.1, 0.2]), np.array([0.1, 0.3], dtype="float32")),
        (np.array([[0.0, np.nan], [1, 0]]), np.array([[-0.0, np.nan], [1, np.nan]])),
        ([2**60, 2**60 + 1], [2**60, 2**60 + 2]),
        (["spam", "eggs"], ["eggs", "ham"]),
    ],
)
def test_arrays_and_lists(train, test):
    with pytest.raises(LeakageError, match=r"1 of 2 test rows .* \[0\]"):
        assert_disjoint(train, test)


def test_shared_rows_agree_with_a_set_of_tuples(random_events):
    train, test = (random_events(60, 0, 3, users=4).round({"price": -1}) for _ in range(2))
    known = set(train.itertuples(index=False))
    shared = sum(row in known for row in test.itertuples(index=False))
    with pytest.raises(LeakageError, match=f"^{shared} of 60 test rows"):
        assert_disjoint(train, test.convert_dtypes())


def test_near_duplicates():
    # The training standard deviation of size is 100, so near=0.01 reaches 1 either way.
    train = pd.DataFrame({"size": [0, 200], "kind": ["a", "b"], "flat": 1.0, "gap": [np.nan, 2]})
    test = pd.DataFrame(
        [
            (0.9, "a", 1.0, np.nan),
            (1.1, "a", 1.0, np.nan),
            (0.9, "b", 1.0, np.nan),
            (0.9, "a", 2.0, np.nan),
            (0.9, "a", 1.0, 0.0),
            (199.5, "b", 1.0, 2.0),
        ],
        columns=train.columns,
    )
    assert_disjoint(train, test)
    with pytest.raises(LeakageError, match=r"2 of 6 test rows are near-duplicates.*\[0, 5\]"):
        assert_disjoint(train, test, near=0.01)


def test_groups_and_time_order(events):
    train, test = events.loc[[1, 3, 4]], events.loc[[2, 5]]
    assert_disjoint(train, test, group_col="user_id", time_col="timestamp", gap=4.9)
    with pytest.raises(LeakageError, match="1 of 2 test rows are not later than 2024-01-15"):
        assert_disjoint(train, test, time_col="timestamp", gap=5)
    with pytest.raises(LeakageError, match=r"share their 'user_id'.*\[5, 6\]; .*not later.*\[6\]"):
        assert_disjoint(events[:2], events[5:], group_col="user_id", time_col="timestamp")


def test_comparisons_that_cannot_be_made(events):
    unlabelled = events.drop(columns="price")
    with pytest.raises(ValueError, match=r"only one side has the columns \['price'\]"):
        assert_disjoint(events, unlabelled)
    with pytest.raises(LeakageError, match="7 of 7"):
        assert_disjoint(events, unlabelled, columns=["user_id", "timestamp"])
    with pytest.raises(TypeError, match="'timestamp' holds text on one side only"):
        assert_disjoint(events, events.astype({"timestamp": str}))
    with pytest.raises(ValueError, match="test is empty"):
        assert_disjoint(events, events[:0])
    with pytest.raises(ValueError, match="gap needs time_col"):
        assert_disjoint(events[:2], events[2:], gap=1)
    with pytest.raises(ValueError, match="numeric column"):
        assert_disjoint(unlabelled[:2], unlabelled[2:], near=0.1)
    with pytest.raises(TypeError, match="sparse"):
        assert_disjoint(CountVectorizer().fit_transform(["spam"]), [[1]])
