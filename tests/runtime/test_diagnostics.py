import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import KFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from leaklint.runtime import WalkForwardSplit, shuffle_test, suspicious_features

TREE = DecisionTreeClassifier(random_state=0)


@pytest.fixture
def X():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=["a", "b", "c"])
    return table.set_axis(pd.date_range("2024", periods=200))


def test_guessing_the_majority_is_exactly_chance(X):
    result = shuffle_test(DummyClassifier(), X, np.arange(200) < 10, n_permutations=2)
    assert (result.scores, result.chance, result.limit) == ((0.5, 0.5), 0.5, 0.75)
    assert str(result) == "passed: 0.50 on permuted labels (chance 0.50, limit 0.75)"


@pytest.mark.parametrize("counts", [[195, 5], [180, 10, 10], [20] * 10])
def test_no_false_alarm_on_rare_or_many_classes(X, counts):
    y = np.repeat([f"class {n}" for n in range(len(counts))], counts)
    result = shuffle_test(TREE, X.to_numpy(), y)
    assert result.chance == pytest.approx(1 / len(counts))
    assert not result.leaking


@pytest.mark.parametrize(
    ("model", "limit"), [(KNeighborsClassifier(1), 0.75), (DecisionTreeRegressor(), 1 / 3)]
)
def test_overlapping_folds_are_flagged(X, model, limit):
    y = (X["a"] > 0).astype(int)
    overlapping = iter([(np.arange(200), np.arange(100))])
    result = shuffle_test(model, X, y, cv=overlapping, n_permutations=2)
    assert (result.score, result.limit, result.leaking) == (1, pytest.approx(limit), True)
    assert not shuffle_test(model, X, y, cv=WalkForwardSplit(2), n_permutations=2).leaking


@pytest.mark.parametrize(
    ("model", "target"), [(TREE, lambda a: a > 0), (LinearRegression(), lambda a: a)]
)
def test_a_whole_procedure_that_encodes_the_target(X, model, target):
    def procedure(X, y):
        X["rate"] = y.groupby(np.arange(200) % 180).transform("mean")
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        return y_test, model.fit(X_train, y_train).predict(X_test)

    assert shuffle_test(procedure, X, target(X["a"]), n_permutations=3).leaking
    assert "rate" not in X


def test_a_copy_of_the_target_passes_one_check_and_fails_the_other(X):
    y = X["a"] + X["b"] > 1.5
    leaky = X.assign(refund=y * 10 + X["c"])
    assert not shuffle_test(TREE, leaky, y, n_permutations=3).leaking
    result = suspicious_features(TREE, leaky, y, cv=3)
    assert result.features == ("refund",)
    assert next(iter(result.importance.items())) == ("refund", 1)
    assert result.alone["refund"] > 0.95


def test_a_text_proxy_with_many_values(X):
    codes = np.arange(200) % 20
    encode = make_column_transformer((OneHotEncoder(), ["code"]), remainder="passthrough")
    table = X.assign(code=[f"{code:02}" for code in codes])
    model = make_pipeline(encode, RidgeClassifier())
    assert suspicious_features(model, table, codes % 2, cv=2).features == ("code",)


def test_a_regression_proxy_in_an_array(X):
    y = X["c"] + 0.05 * X["a"]
    assert suspicious_features(LinearRegression(), X.to_numpy(), y, cv=3).features == (2,)


def test_a_strong_honest_feature_is_not_flagged(X):
    result = suspicious_features(LinearRegression(), X, 1.5 * X["a"] + X["b"], cv=KFold(3))
    assert (list(result.alone), result.features) == (["a"], ())


def test_nothing_is_flagged_in_a_model_at_chance(X):
    class BarelyListens(LinearRegression):
        def predict(self, X):
            return 0.01 * super().predict(X)

    result = suspicious_features(BarelyListens(), X, X["a"], cv=3)
    assert result.alone["a"] > 0.9
    assert result.features == ()


@pytest.mark.parametrize("check", [shuffle_test, suspicious_features])
def test_labels_that_cannot_be_scored(X, check):
    with pytest.raises(ValueError, match="two different values"):
        check(TREE, X, np.zeros(200))
    with pytest.raises(ValueError, match="two different values"):
        check(TREE, X[:0], [])
    with pytest.raises(ValueError, match="inconsistent numbers"):
        check(TREE, X, [0, 1])


def test_importance_needs_columns():
    with pytest.raises(TypeError, match="one column per feature"):
        suspicious_features(TREE, ["spam", "eggs"], [0, 1])
