"""The answer depends on the values, and not on the types that hold them."""

from datetime import date
from decimal import Decimal
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from leaklint import runtime
from leaklint.runtime import LeakageError

BIG = 2**53
AS_OF = pd.Timestamp("2024-01-05")
NAIVE = {
    "datetime64": lambda times: times,
    "seconds": lambda times: times.dt.as_unit("s"),
    "date": lambda times: times.dt.date,
    "datetime": lambda times: pd.Series([each.to_pydatetime() for each in times], dtype=object),
    "categorical": lambda times: times.astype("category"),
    "categorical date": lambda times: times.dt.date.astype("category"),
}
if find_spec("pyarrow"):
    NAIVE["arrow"] = lambda times: times.astype("timestamp[us][pyarrow]")
    NAIVE["arrow date"] = lambda times: times.dt.date.astype("date32[pyarrow]")
TEXT = {
    "day": lambda times: times.dt.strftime("%Y-%m-%d"),
    "text": lambda times: times.dt.strftime("%Y-%m-%dT%H:%M:%S.%f"),
    "categorical text": lambda times: times.dt.strftime("%Y%m%d").astype("category"),
}
ZONED = {
    "zoned": lambda times: times.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
    "zoned objects": lambda times: times.dt.tz_localize("UTC").astype(object),
    "zoned categorical": lambda times: times.dt.tz_localize("UTC").astype("category"),
}
OFFSET = {"offset": lambda times: times.dt.strftime("%Y-%m-%d 02:00+02:00")}
FORMS = NAIVE | TEXT | ZONED | OFFSET


def log(form="datetime64", users=(1, 2, 1, 2, 1)):
    days = pd.Series(pd.to_datetime([f"2024-01-{day:02}" for day in (1, 3, 7, 7, 9)]))
    return pd.DataFrame({"user_id": users, "timestamp": FORMS[form](days), "price": 1.0})


def as_of(form):
    return AS_OF.tz_localize("UTC") if form in ZONED | OFFSET else AS_OF


def ids(values, dtype):
    if dtype == "category":
        return pd.Series(values, dtype="uint64").astype(dtype)
    return pd.Series(values, dtype=dtype)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("index", [None, "times", "times and users"])
def test_a_cut_that_includes_the_moment_is_caught(form, index):
    def cutting(inclusive):
        return lambda events, moment: (
            runtime.filter_events_until(events, moment, inclusive).groupby("user_id")["price"].sum()
        )

    events = log(form)
    if index:
        times = pd.Index(events["timestamp"], dtype=events["timestamp"].dtype)
        events = events.drop(columns="timestamp").set_axis(times)
    if index == "times and users":
        events = events.set_index("user_id", append=True)
    runtime.assert_point_in_time(cutting(False), events, as_of(form))
    with pytest.raises(LeakageError):
        runtime.assert_point_in_time(cutting(True), events, as_of(form))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("keeps_column", [False, True])
def test_a_label_slice_includes_the_moment(step, keeps_column):
    def sliced(events, moment):
        return events.iloc[::step].loc[:moment, ["price"]].sum()

    def strict(events, moment):
        return sliced(events, moment - pd.Timedelta(seconds=1))

    events = log().set_index("timestamp", drop=not keeps_column).iloc[::step]
    events = events.rename_axis(None) if keeps_column else events
    runtime.assert_point_in_time(strict, events, AS_OF)
    with pytest.raises(LeakageError):
        runtime.assert_point_in_time(sliced, events, AS_OF)


@pytest.mark.parametrize("form", ["date", "day", "seconds"])
def test_a_moment_that_the_column_cannot_hold_raises_no_alarm(form):
    def honest(events, moment):
        return runtime.compute_rfm(runtime.filter_events_until(events, moment), moment)

    assert runtime.assert_point_in_time(honest, log(form), "2024-01-05 12:00:00.5") is None


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_time_gives_the_same_results(form):
    events, moment = log(form), as_of(form)
    past = runtime.filter_events_until(events, moment)
    assert runtime.compute_rfm(past, moment)["recency_days"].tolist() == [4, 2]
    assert len(runtime.chronological_split(events, cutoff=moment)[0]) == 2
    assert [test.tolist() for _, test in runtime.WalkForwardSplit(2).split(events)] == [[2, 3], [4]]
    assert runtime.point_in_time_join(events, events)["price_right"].count() == 3


@pytest.mark.parametrize(
    ("first", "second"), [(a, b) for forms in (NAIVE, ZONED) for a in forms for b in forms]
)
def test_equal_times_are_equal_in_any_type(first, second):
    runtime.assert_disjoint(log(first)[:3], log(second)[3:], near=0.01)
    with pytest.raises(LeakageError, match=r"1 of 3 .* also training .* 2 of 3 .* share their"):
        runtime.assert_disjoint(log(first)[:3], log(second)[2:], group_col="timestamp")


@pytest.mark.parametrize("naive", NAIVE)
@pytest.mark.parametrize("zoned", ZONED)
def test_a_zone_on_one_side_is_refused(naive, zoned):
    for options in ({}, {"columns": ["price"], "group_col": "timestamp"}):
        with pytest.raises(ValueError, match=r"only one .* has a time zone"):
            runtime.assert_disjoint(log(naive), log(zoned), **options)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([date(9999, 12, 31), None], np.array(["9999-12-31", "NaT"], "datetime64[s]")),
        ([Decimal("0.1"), None], [0.1, np.nan]),
        (pd.array([0.1, None], "Float32"), [0.1, np.nan]),
        (pd.Categorical([BIG + 1, None]), pd.array([BIG + 1, None], "UInt64")),
    ],
)
def test_copies_in_another_type_are_found(first, second):
    with pytest.raises(LeakageError, match="2 of 2"):
        runtime.assert_disjoint(pd.DataFrame({"a": first}), pd.DataFrame({"a": second}))


@pytest.mark.parametrize("other", [[1], pd.period_range("2024-01-01", periods=1)])
def test_times_against_other_values_are_refused(other):
    with pytest.raises(TypeError, match="times on one side only"):
        runtime.assert_disjoint(pd.DataFrame({"a": [AS_OF]}), pd.DataFrame({"a": other}))


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
def test_an_unmatched_row_rounds_no_integer(dtype):
    right = log().assign(order=ids([BIG + 1] * 5, dtype), small=7)
    joined = runtime.point_in_time_join(log(), right)
    assert joined["order"].tolist()[2:] == [BIG + 1] * 3
    assert joined["order"].isna().tolist() == [True, True, False, False, False]
    assert (joined["small"].dtype, right["order"].dtype) == (float, dtype)


ID_TYPES = ["int64", "uint64", "Int64", "UInt64", "object", "category"]


@pytest.mark.parametrize("first", ID_TYPES)
@pytest.mark.parametrize("second", ID_TYPES)
def test_large_ids_stay_apart(first, second):
    events = log(users=ids([BIG] * 5, first))
    asked = log(users=ids([BIG + 1] * 4 + [BIG], second))
    joined = runtime.point_in_time_join(asked, events)
    assert joined["price_right"].notna().tolist() == [False] * 4 + [True]
    runtime.assert_disjoint(events, asked[:4], group_col="user_id")
    with pytest.raises(LeakageError, match=r"1 of 5 .* also training .* 1 of 5 .* share their"):
        runtime.assert_disjoint(events, asked, group_col="user_id")
    features = runtime.compute_user_features(events, "2025-01-01", users=asked["user_id"])
    assert features["frequency"].to_dict() == {BIG + 1: 0, BIG: 5}
    with pytest.raises(ValueError, match="1 users have no features"):
        clusters(events, users=asked["user_id"])


def test_ids_that_a_float_has_rounded_are_refused():
    with pytest.raises(TypeError, match="too large to tell ids apart"):
        runtime.point_in_time_join(log(users=[BIG + 1] * 5), log(users=[float(BIG)] * 5))


def test_a_list_of_users_keeps_large_ids_beside_a_missing_one():
    events = log(users=[BIG + 1] * 5)
    features = runtime.compute_user_features(events, "2025-01-01", users=[BIG + 1, BIG, np.nan])
    assert features["frequency"].tolist() == [5, 0, 0]


def clusters(events, **options):
    scaler, clusterer = StandardScaler().fit(np.eye(3)), KMeans(1, n_init=1).fit(np.eye(3))
    return runtime.make_future_user_clusters(
        events, AS_OF, 1, scaler=scaler, clusterer=clusterer, **options
    )


@pytest.mark.parametrize("table", [log()[["user_id"]], np.ones((5, 1))])
def test_a_table_is_not_taken_for_a_column(table):
    with pytest.raises(TypeError, match="one column"):
        runtime.compute_user_features(log(), "2025-01-01", users=table)
    with pytest.raises(TypeError, match="one column"):
        clusters(log(), users=table)
    with pytest.raises(TypeError, match="one column"):
        list(runtime.WalkForwardSplit(2, times=table).split(log()))


def test_a_name_is_not_taken_for_its_letters():
    table = pd.DataFrame({"a": [1], "b": [2], "ab": [3]})
    with pytest.raises(TypeError, match=r"\['ab'\]"):
        runtime.assert_disjoint(table, table, columns="ab")


@pytest.mark.parametrize("word", ["now", "today"])
def test_the_clock_is_not_a_time(word):
    with pytest.raises(ValueError, match="run to run"):
        runtime.filter_events_until(log(), word)
    with pytest.raises(ValueError, match="run to run"):
        runtime.chronological_split(pd.DataFrame({"timestamp": ["2024-01-01", word]}))


@pytest.mark.parametrize("dtype", [object, "category"])
def test_numbers_are_not_times_in_any_type(dtype):
    with pytest.raises(TypeError, match="not points in time"):
        runtime.pick_snapshots(pd.DataFrame({"timestamp": ids([2001, 2024], dtype)}), 1)


def test_a_missing_categorical_time_is_refused():
    with pytest.raises(ValueError, match="missing in 1 of 2"):
        runtime.pick_snapshots(pd.DataFrame({"timestamp": pd.Categorical([AS_OF, None])}), 1)


def test_a_polars_frame_is_named_or_read_by_its_columns():
    polars = pytest.importorskip("polars")
    frame = polars.DataFrame({"timestamp": [date(2024, 1, 1)], "a": [1]})
    for call in (
        lambda: runtime.filter_events_until(frame, AS_OF),
        lambda: list(runtime.WalkForwardSplit().split(frame)),
        lambda: runtime.assert_point_in_time(lambda *_: frame, log(), AS_OF),
        lambda: clusters(log(), feature_fn=lambda *_: frame),
    ):
        with pytest.raises(TypeError, match=r"pandas .* not polars\.DataFrame; .*to_pandas"):
            call()
    with pytest.raises(LeakageError):
        runtime.assert_disjoint(frame, frame.select("a", "timestamp"))
    X = polars.DataFrame({"noise": [0] * 20, "copy": [0, 1] * 10})
    assert runtime.suspicious_features(DecisionTreeClassifier(), X, X["copy"]).features == ("copy",)
