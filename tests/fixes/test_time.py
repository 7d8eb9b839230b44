import numpy as np
import pandas as pd
import pytest

from tests.fixes.harness import ROWS, codes, fixed, program, run, table

DAILY = """
    df = pd.read_csv("data.csv", parse_dates=["date"])
    df = df.sort_values("date")
    X, y = df[["a", "b"]], df["y"]
"""
EVENTS = """
    events = pd.read_csv("events.csv", parse_dates=["timestamp"])
    as_of = pd.Timestamp("2024-03-01")
"""
RECENCY = """
    def recency(events, as_of):
        return (as_of - events.groupby("user_id")["timestamp"].max()).dt.days
"""


def days():
    dates = pd.date_range("2024-01-01", periods=ROWS)
    return table(0).assign(date=np.random.default_rng(0).permutation(dates))


@pytest.mark.parametrize("options", ["", ", random_state=1", ", random_state=1, shuffle=True"])
def test_the_latest_rows_are_held_out(options, tmp_path):
    before = program(
        DAILY,
        f"X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2{options})",
        "score = Ridge().fit(X_train, y_train).score(X_test, y_test)",
    )

    def trains_on_the_past(text):
        found = run(text, tmp_path, {"data.csv": days()})
        dates = found["df"]["date"]
        return dates[found["X_train"].index].max() < dates[found["X_test"].index].min()

    after = fixed(before)
    assert "(X, y, test_size=0.2, shuffle=False)" in after
    assert (trains_on_the_past(before), trains_on_the_past(after)) == (False, True)


@pytest.mark.parametrize("folds", ["KFold(4, shuffle=True, random_state=0)", "4"])
def test_folds_follow_time(folds, tmp_path):
    before = program(DAILY, f"scores = cross_val_score(Ridge(), X, y, cv={folds})")
    after = fixed(before)
    assert (codes(before), codes(after)) == ({"LK301"}, set())
    assert "cv=TimeSeriesSplit(n_splits=4)" in after
    assert np.isfinite(run(after, tmp_path, {"data.csv": days()})["scores"]).sum() == 4


def test_folds_that_are_repeated_for_each_score_all_follow_time():
    before = program(
        DAILY,
        "scores = cross_val_score(Ridge(), X, y, cv=4)",
        'errors = cross_val_score(Ridge(), X, y, cv=4, scoring="max_error")',
    )
    after = fixed(before)
    assert (codes(before), codes(after)) == ({"LK301"}, set())
    assert after.count("cv=TimeSeriesSplit(n_splits=4)") == 2
    assert after.count("import TimeSeriesSplit") + after.count(", TimeSeriesSplit") == 1


@pytest.mark.parametrize(
    "text",
    [
        program(
            DAILY.replace('df.sort_values("date")', 'df.set_index("date")'),
            "cross_val_score(Ridge(), X, y, cv=KFold(shuffle=True))",
        ),
        program(DAILY, "cross_val_predict(Ridge(), X, y, cv=KFold(shuffle=True))"),
        program(
            DAILY,
            """
            guesses = np.zeros(len(X))
            for fit, held in KFold(shuffle=True).split(X):
                guesses[held] = Ridge().fit(X.iloc[fit], y.iloc[fit]).predict(X.iloc[held])
            """,
        ),
    ],
    ids=["order unknown", "every row needs a prediction", "predictions kept by row"],
)
def test_a_split_that_cannot_simply_follow_time_is_left(text):
    assert "LK301" in codes(text)
    assert fixed(text) == text


def events(with_future):
    rng = np.random.default_rng(0)
    stamps = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(90, size=200), unit="D")
    rows = pd.DataFrame({"user_id": rng.integers(20, size=200), "timestamp": stamps, "price": 1.0})
    return rows if with_future else rows[stamps < "2024-03-01"]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (
            [RECENCY, EVENTS, "X = recency(events, as_of)"],
            'recency(events[events["timestamp"] < as_of], as_of)',
        ),
        (
            [EVENTS, 'X = as_of - events.groupby("user_id")["timestamp"].max()'],
            'events[events["timestamp"] < as_of].groupby("user_id")',
        ),
    ],
)
def test_later_events_stop_shaping_the_features(parts, expected, tmp_path):
    def sees_the_future(text):
        first, second = (run(text, tmp_path, {"events.csv": events(f)})["X"] for f in (True, False))
        return not first.equals(second)

    before = program(*parts)
    after = fixed(before)
    assert expected in after
    assert (codes(before), codes(after)) == ({"LK302"}, set())
    assert (sees_the_future(before), sees_the_future(after)) == (True, False)


def test_events_stay_uncut_if_the_code_looks_up_users_who_would_drop_out():
    text = program(RECENCY, EVENTS, "X = recency(events, as_of)", "X = X.loc[range(20)]")
    assert codes(text) == {"LK302"}
    assert fixed(text) == text


def test_a_later_snapshot_gets_the_earlier_clusters(tmp_path):
    before = program(
        EVENTS,
        """
        def profile(moment):
            past = events[events["timestamp"] < moment]
            return past.groupby("user_id")["price"].agg(["count", "sum"])

        earlier = profile(as_of)
        later = profile(as_of + pd.Timedelta(days=30)).loc[earlier.index]
        old = KMeans(3, random_state=0).fit_predict(earlier)
        new = KMeans(3, random_state=0).fit_predict(later)
        moved = (old != new).mean()
        """,
    )
    after = fixed(before)
    assert (codes(before), codes(after)) == ({"LK105"}, set())
    found = run(after, tmp_path, {"events.csv": events(with_future=True)})
    assert list(found["new"]) == list(found["kmeans"].predict(found["later"]))
