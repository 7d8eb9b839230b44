import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor

from leaklint.runtime import (
    PurgedTimeSplit,
    WalkForwardSplit,
    choose_splitter,
    chronological_split,
    nested_cv,
)


def on_days(*days):
    return pd.DataFrame({"timestamp": [pd.Timestamp(2024, 1, day) for day in days]})


def labels(sides):
    return [side.index.tolist() for side in sides]


def folds(splitter, X):
    return [(train.tolist(), test.tolist()) for train, test in splitter.split(X)]


def test_chronological_split(events):
    assert labels(chronological_split(events)) == [[1, 6, 3, 0, 4], [2, 5]]
    assert labels(chronological_split(events, cutoff="2024-01-10")) == [[1, 6, 3, 0], [4, 2, 5]]
    assert labels(chronological_split(events, cutoff="2024-01-10", gap=2)) == [[1, 6], [4, 2, 5]]


def test_ties_stay_on_the_test_side():
    assert labels(chronological_split(on_days(2, 1, 2, 2), 0.25)) == [[1], [0, 2, 3]]


def test_share_is_not_inflated_by_rounding():
    rows = pd.DataFrame({"timestamp": pd.date_range("2024", periods=100, tz="Europe/Paris")})
    assert len(chronological_split(rows, 0.07)[1]) == 7


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (on_days(), {}, "no rows"),
        (on_days(1, 1), {}, "training side is empty"),
        (on_days(1, 2), {"cutoff": "2025-01-01"}, "test side is empty"),
        (on_days(1, 2), {"cutoff": "2024-01-02", "test_size": 0.5}, "not both"),
        (on_days(1, 2), {"test_size": 20}, "between 0 and 1"),
        (on_days(1, 2), {"gap": -1}, "zero or positive"),
    ],
)
def test_impossible_chronological_splits(rows, options, message):
    with pytest.raises(ValueError, match=message):
        chronological_split(rows, **options)


ROWS = on_days(9, 1, 5, 5, 2, 6, 10)


@pytest.mark.parametrize(
    ("splitter", "first", "second"),
    [
        (WalkForwardSplit(2), [1, 4], [1, 4, 2, 3, 5]),
        (WalkForwardSplit(2, window=3), [4], [5]),
        (PurgedTimeSplit(2, horizon=3), [1], [1, 4, 2, 3]),
        (PurgedTimeSplit(2, horizon=2, gap=pd.Timedelta(days=1)), [1], [1, 4, 2, 3]),
        (PurgedTimeSplit(2, gap=3, window=1), [1], [2, 3]),
    ],
)
def test_folds(splitter, first, second):
    assert folds(splitter, ROWS) == [(first, [2, 3, 5]), (second, [0, 6])]


def test_every_way_to_give_the_times():
    expected = folds(WalkForwardSplit(2), ROWS)
    times = ROWS["timestamp"]
    assert folds(WalkForwardSplit(2, times=times), np.zeros((7, 1))) == expected
    assert folds(WalkForwardSplit(2, times=times.astype(str).tolist()), ROWS) == expected
    assert folds(WalkForwardSplit(2), pd.DataFrame(index=times.array)) == expected
    assert folds(WalkForwardSplit(2, time_col="at"), ROWS.set_axis(["at"], axis=1)) == expected


def test_regular_sorted_rows_split_as_in_scikit_learn():
    rows = on_days(*range(1, 24))
    assert folds(PurgedTimeSplit(4, horizon=2), rows) == folds(TimeSeriesSplit(4, gap=2), rows)


@pytest.mark.parametrize(
    ("splitter", "X", "message"),
    [
        (WalkForwardSplit(6), ROWS, "7 distinct timestamps, and there are 6"),
        (WalkForwardSplit(2), on_days(), "there are 0"),
        (WalkForwardSplit(2), np.zeros((7, 1)), "times="),
        (WalkForwardSplit(2, times=ROWS["timestamp"]), ROWS[:4], "differ in length"),
        (WalkForwardSplit(2, times=ROWS["timestamp"]), ROWS[::-1], "different indexes"),
        (PurgedTimeSplit(2, horizon=4), ROWS, "no training rows"),
    ],
)
def test_impossible_folds(splitter, X, message):
    with pytest.raises(ValueError, match=message):
        folds(splitter, X)


def test_groups_are_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="groups"):
        next(WalkForwardSplit(2).split(ROWS, groups=range(7)))


def test_no_label_window_reaches_its_test_period(random_events):
    log = random_events(200)
    times, tested = log["timestamp"], []
    for train, test in PurgedTimeSplit(4, horizon=3, gap=1).split(log):
        allowed = times + pd.Timedelta(days=4) < times[test].min()
        assert set(train) == set(np.flatnonzero(allowed))
        assert set(test) == set(np.flatnonzero(times.between(times[test].min(), times[test].max())))
        tested.extend(test)
    assert len(tested) == len(set(tested))


def test_later_rows_never_change_the_training_side(random_events):
    past = random_events(50, 0, 29)
    first, second = (
        chronological_split(pd.concat([random_events(size, 30, 60), past]), cutoff="2024-01-31")[0]
        for size in (1, 80)
    )
    pd.testing.assert_frame_equal(first, second)


@pytest.mark.parametrize("kind", [WalkForwardSplit, PurgedTimeSplit])
def test_splitters_work_as_cv(kind):
    # Each row's target is its day. Training means are 1.5 and 3.8; test means 16/3 and 9.5.
    X, y = np.zeros((7, 1)), ROWS["timestamp"].dt.day
    options = {"cv": kind(2, times=ROWS["timestamp"]), "scoring": "neg_mean_absolute_error"}
    scores = cross_val_score(DummyRegressor(), X, y, **options)
    assert scores == pytest.approx([1.5 - 16 / 3, 3.8 - 9.5])
    search = GridSearchCV(DummyRegressor(), {"strategy": ["mean", "median"]}, **options).fit(X, y)
    assert search.best_params_ == {"strategy": "median"}
    assert "n_splits=2" in repr(options["cv"])


@pytest.mark.parametrize(
    ("situation", "name"),
    [
        ("independent", "KFold"),
        ("rare_label", "StratifiedKFold"),
        ("new_entities", "GroupKFold"),
        ("rare_label_new_entities", "StratifiedGroupKFold"),
        ("future", "PurgedTimeSplit"),
    ],
)
def test_choose_splitter(situation, name):
    splitter = choose_splitter(situation, 3)
    assert (type(splitter).__name__, splitter.get_n_splits()) == (name, 3)


def test_choose_splitter_options():
    assert choose_splitter("future", horizon=7).horizon == pd.Timedelta(days=7)
    with pytest.raises(ValueError, match="only to the situation 'future'"):
        choose_splitter("independent", horizon=7)
    with pytest.raises(ValueError, match="must be one of"):
        choose_splitter("time")


def test_nested_cv_reports_every_outer_fold():
    # Each half chooses its own value as the constant, and is then 10 off on the other half.
    X, y = np.zeros((8, 1)), np.repeat([0.0, 10.0], 4)
    model, grid = DummyRegressor(strategy="constant"), {"constant": [0, 8]}
    result = nested_cv(model, grid, X, y, cv=KFold(2), scoring="neg_mean_absolute_error")
    assert result.best_params == ({"constant": 8}, {"constant": 0})
    assert (result.scores, result.mean, result.std) == ((-8, -10), -9, 1)
    assert str(result) == "-9.000 +/- 1.000 (folds: -8.000, -10.000)"
    with pytest.raises(TypeError, match="inner_cv"):
        nested_cv(model, grid, X, y, cv=list(KFold(2).split(X)))


def test_nested_cv_keeps_groups_apart_at_both_levels():
    random = np.random.default_rng(0)
    groups = np.tile(np.arange(60), 4)
    X, y = random.normal(size=(60, 2))[groups], random.normal(size=60)[groups]
    search = (KNeighborsRegressor(), {"n_neighbors": [1, 60]}, X, y)
    assert nested_cv(*search, cv=3).mean == 1
    apart = nested_cv(*search, cv=3, groups=groups)
    assert apart.mean < 0.1
    assert apart.best_params == ({"n_neighbors": 60},) * 3


def test_nested_cv_by_time():
    X = pd.DataFrame({"x": np.arange(60.0)}, pd.date_range("2024", periods=60))[::-1]
    result = nested_cv(Ridge(), {"alpha": [1e-6, 1e6]}, X, 2 * X["x"], cv=WalkForwardSplit(2))
    assert result.scores == pytest.approx([1, 1])
