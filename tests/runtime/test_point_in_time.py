import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from leaklint.runtime import (
    LeakageError,
    compute_rfm,
    compute_user_features,
    filter_events_until,
    point_in_time_join,
)

AS_OF = "2024-01-10"
RFM = {
    "al": {"recency_days": 2.0, "frequency": 2, "monetary": 30.0},
    "bo": {"recency_days": 0.5, "frequency": 2, "monetary": 5.0},
}


def rfm(events, as_of=AS_OF):
    return compute_rfm(filter_events_until(events, as_of), as_of).to_dict("index")


def test_filter_is_strict_unless_inclusive(events):
    assert filter_events_until(events, AS_OF).index.tolist() == [0, 1, 3, 6]
    assert filter_events_until(events, AS_OF, inclusive=True).index.tolist() == [0, 1, 3, 4, 6]


def test_filter_returns_a_copy(events):
    everything = filter_events_until(events, "2030-01-01")
    everything.loc[0, "price"] = -1.0
    assert events.loc[0, "price"] == 5.0


@pytest.mark.parametrize(
    "as_of", [AS_OF, dt.date(2024, 1, 10), dt.datetime(2024, 1, 10), np.datetime64(AS_OF)]
)
def test_rfm(events, as_of):
    assert rfm(events, as_of) == RFM


@pytest.mark.parametrize(
    "convert",
    [
        lambda e: e.astype({"timestamp": str}),
        lambda e: e.astype({"timestamp": object}),
        lambda e: e.astype({"timestamp": "category"}),
        lambda e: e.astype({"timestamp": "datetime64[s]"}),
        lambda e: e.astype({"user_id": "category"}),
        lambda e: e.assign(price=[Decimal(price) for price in e["price"]]),
        lambda e: e.convert_dtypes(),
        lambda e: e.set_index("timestamp"),
        lambda e: e.set_index(["user_id", "timestamp"]),
        lambda e: e.set_axis([0] * len(e)),
    ],
)
def test_rfm_is_the_same_however_the_table_is_stored(events, convert):
    assert rfm(convert(events)) == RFM


def test_rfm_refuses_an_event_at_the_cut_off(events):
    with pytest.raises(LeakageError, match=r"1 of 5 events.*filter_events_until"):
        compute_rfm(filter_events_until(events, AS_OF, inclusive=True), AS_OF)


def test_column_names(events):
    orders = filter_events_until(
        events.set_axis(["who", "at", "sum"], axis=1), AS_OF, time_col="at"
    )
    table = compute_rfm(orders, AS_OF, user_col="who", time_col="at", price_col="sum")
    assert (table.index.name, table.to_dict("index")) == ("who", RFM)


def test_time_zones_compare_as_instants(events):
    zoned = events.assign(timestamp=events["timestamp"].dt.tz_localize("UTC"))
    assert rfm(zoned, pd.Timestamp("2024-01-10 09:00", tz="Asia/Tokyo")) == RFM


def test_strings_whose_offset_changes_with_summer_time():
    times = ["2024-03-31T01:30:00+01:00", "2024-03-31T03:30:00+02:00"]
    kept = filter_events_until(pd.DataFrame({"timestamp": times}), "2024-03-31T01:00Z")
    assert kept["timestamp"].tolist() == times[:1]


@pytest.mark.parametrize(
    ("times", "error", "message"),
    [
        (["2024-01-01", None], ValueError, "missing in 1 of 2 rows"),
        (["2024-01-01", ""], ValueError, "missing in 1 of 2 rows"),
        ([np.nan, np.nan], ValueError, "missing in 2 of 2 rows"),
        (pd.to_datetime(["2024-01-01", None]), ValueError, "missing in 1 of 2 rows"),
        (["01/02/2024", "03/02/2024"], ValueError, "ISO 8601"),
        ([1704067200, 1704067201], TypeError, "unit="),
        (pd.period_range("2024-01", periods=2, freq="M"), TypeError, "not points in time"),
        (["2024-01-01 00:00Z", "2024-01-01 00:00"], ValueError, "with and without a time zone"),
        (pd.date_range("2024", periods=2, tz="UTC"), ValueError, "only one of .* has a time zone"),
    ],
)
def test_times_that_cannot_be_placed(times, error, message):
    with pytest.raises(error, match=message):
        filter_events_until(pd.DataFrame({"timestamp": times}), AS_OF)


def test_other_bad_input(events):
    with pytest.raises(KeyError, match="no column 'when'"):
        filter_events_until(events, AS_OF, time_col="when")
    with pytest.raises(ValueError, match="as_of is missing"):
        filter_events_until(events, pd.NaT)
    with pytest.raises(TypeError, match="'price' must hold numbers"):
        rfm(events.assign(price="$3"))
    with pytest.raises(ValueError, match="'user_id' is missing in 2 of 4 rows"):
        rfm(events.assign(user_id=events["user_id"].where(events["user_id"] != "al")))


@pytest.mark.parametrize("as_of", [AS_OF, "2024-01-10T00:00Z"])
def test_no_events(as_of):
    nothing = pd.DataFrame(columns=["user_id", "timestamp", "price"])
    assert rfm(nothing, as_of) == {}
    assert compute_user_features(nothing, as_of, users=["al"])["frequency"].tolist() == [0]


@pytest.mark.parametrize("window", [2, pd.Timedelta(hours=48), np.timedelta64(2, "D")])
def test_window_includes_its_start(events, window):
    table = compute_user_features(filter_events_until(events, AS_OF), AS_OF, window=window)
    assert table.to_dict("index") == {
        "al": RFM["al"] | {"recent_frequency": 1, "recent_monetary": 20.0},
        "bo": RFM["bo"] | {"recent_frequency": 1, "recent_monetary": 5.0},
    }


def test_users_without_history_or_recent_events(events):
    past = filter_events_until(events, AS_OF)
    table = compute_user_features(past, AS_OF, window=1, users=["cy", "al", "cy"])
    assert table.index.tolist() == ["cy", "al"]
    np.testing.assert_array_equal(table, [[np.nan, 0, 0, 0, 0], [2, 2, 30, 0, 0]])
    assert compute_user_features(past, AS_OF, users={"cy", "al"}).index.tolist() == ["al", "cy"]


@pytest.mark.parametrize(("users", "message"), [([1], "text on one side"), ("al", "collection")])
def test_users_that_could_never_match(events, users, message):
    with pytest.raises(TypeError, match=message):
        compute_user_features(events, "2025-01-01", users=users)


def test_later_events_change_no_feature(random_events):
    past, as_of = random_events(100, 0, 29), "2024-01-31"
    for size in (1, 50):
        log = pd.concat([random_events(size, 30, 60, users=20), past])
        assert_frame_equal(
            compute_user_features(filter_events_until(log, as_of), as_of, window=7),
            compute_user_features(past, as_of, window=7),
        )


@pytest.fixture
def asked():
    times = pd.to_datetime(["2024-01-10", "2024-01-01", "2024-01-16", "2024-01-30"])
    return pd.DataFrame({"user_id": ["al", "al", "cy", "di"], "timestamp": times}, [9, 9, 2, 1])


def test_join_is_backward_and_strict(asked, events):
    joined = point_in_time_join(asked, events)
    assert_frame_equal(joined[asked.columns], asked)
    assert joined.columns.tolist() == ["user_id", "timestamp", "timestamp_right", "price"]
    np.testing.assert_array_equal(joined["price"], [20, np.nan, 7, np.nan])


def test_join_options(asked, events):
    recent = point_in_time_join(asked, events, tolerance=1)
    np.testing.assert_array_equal(recent["price"], [np.nan, np.nan, 7, np.nan])
    renamed = events.rename(columns={"timestamp": "at"})
    anyone = point_in_time_join(asked, renamed, user_col=None, right_time_col="at")
    np.testing.assert_array_equal(anyone["price"], [5, np.nan, 7, 1])


def test_join_across_zones_units_and_key_types(asked, events):
    left = asked.assign(timestamp=asked["timestamp"].dt.tz_localize("Asia/Tokyo").dt.as_unit("s"))
    right = events.assign(timestamp=events["timestamp"].dt.tz_localize("UTC"))
    joined = point_in_time_join(left, right.astype({"user_id": "category"}))
    np.testing.assert_array_equal(joined["price"], [20, np.nan, 7, np.nan])
    with pytest.raises(TypeError, match="text on one side only"):
        point_in_time_join(asked.assign(user_id=1), events)


def test_join_with_nothing_to_match(asked, events):
    assert point_in_time_join(asked, events[:0])["price"].isna().tolist() == [True] * 4
    assert point_in_time_join(asked[:0], events).shape == (0, 4)
    anonymous = point_in_time_join(asked.assign(user_id=None), events.assign(user_id=None))
    assert anonymous["price"].isna().all()


def test_join_agrees_with_a_search_of_earlier_rows(random_events):
    left, right = random_events(25), random_events(80)
    ordered = right.sort_values("timestamp", kind="stable")

    def latest(row):
        earlier = (ordered["user_id"] == row.user_id) & (ordered["timestamp"] < row.timestamp)
        return ordered["price"][earlier].iloc[-1] if earlier.any() else np.nan

    joined = point_in_time_join(left, right)
    np.testing.assert_array_equal(joined["price_right"], [latest(row) for row in left.itertuples()])
    with_later = pd.concat([right, random_events(40, 60, 90)])
    assert_frame_equal(point_in_time_join(left, with_later), joined)
