"""A fix stays through the usual uses of what it changes, and goes at any not known to be safe."""

import numpy as np
import pytest

from tests.fixes.harness import codes, fixed, program, run, table
from tests.fixes.parts import FEATURES, MODEL, SIDES, SPLIT, STACKED, TWO_FILES, UNSTACK

CLASSIFY = "model = LogisticRegression().fit(X_train, y_train)\npredicted = model.predict(X_test)"
DAILY = """
    df = pd.read_csv("data.csv", parse_dates=["date"]).sort_values("date")
    X, y = df[["a", "b"]], df["y"]
"""
SCALED = [FEATURES, "X = StandardScaler().fit_transform(X)", SPLIT, CLASSIFY]
SELECTED = [FEATURES, "X = SelectKBest(k=2).fit_transform(X, y)", SPLIT, CLASSIFY]
SHUFFLED = [DAILY, SPLIT, CLASSIFY]
CLUSTERED = [
    TWO_FILES,
    """
    step = KMeans(3)
    train["gap"] = step.fit_predict(train[["a", "b"]])
    test["gap"] = step.fit_predict(test[["a", "b"]])
    """,
    SIDES,
    MODEL,
]


def each_side(line, test_line=None):
    lines = line.replace("T[", "train["), (test_line or line).replace("T[", "test[")
    return [TWO_FILES, *lines, SIDES.replace("gap", "b"), MODEL]


def on_the_stack(line):
    return [STACKED, line.replace("T[", "both["), 'X = both[["a", "b"]]', UNSTACK, MODEL]


def resampled(sampler, split=SPLIT):
    return [FEATURES, f"X, y = {sampler}.fit_resample(X, y)", split, CLASSIFY]


def folded(model="Ridge()", options="cv=KFold(4, shuffle=True)"):
    return [DAILY, f"scores = cross_val_score({model}, X, y, {options})"]


def summarised(expression, then=""):
    return [
        f"""
        def features(events, as_of):
            users = events.groupby("user_id")
            days = (as_of - users["timestamp"].max()).dt.days
            return pd.DataFrame({{"days": days, "other": {expression}}})

        events = pd.read_csv("events.csv", parse_dates=["timestamp"])
        as_of = pd.Timestamp("2024-03-01")
        X = features(events, as_of)
        """,
        then,
    ]


STANDARDISE = 'T["a"] = (T["a"] - T["a"].mean()) / T["a"].std()'
LABELS = 'labels = pd.read_csv("labels.csv")\n'
SAFE = {
    "both sides are standardised": each_side(STANDARDISE),
    "both sides are divided in place": each_side('T["a"] /= T["a"].max()'),
    "both sides are brought into a range": each_side(
        'T["a"] = (T["a"] - T["a"].min()) / (T["a"].max() - T["a"].min())'
    ),
    "both sides are clipped": each_side('T["a"] = T["a"].clip(upper=T["a"].quantile(0.99))'),
    "both sides use NumPy's median": each_side('T["a"] = T["a"] - np.median(T["a"])'),
    "gaps are assigned": each_side("", 'test.loc[T["a"].isna(), "a"] = T["a"].median()'),
    "a stack is centred": on_the_stack('T["a"] = T["a"] - T["a"].mean()'),
    "random copies": resampled("RandomOverSampler(random_state=0)"),
    "random copies are scored": [
        *resampled("RandomOverSampler()"),
        "print(accuracy_score(y_test, predicted), classification_report(y_test, predicted))",
    ],
    "scaled rows are scored and shown": [
        *SCALED,
        """
        print(X_train.shape, X_test[:5], X_train.mean(axis=0).round(2), len(X_test))
        print("AUC %.2f" % roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]))
        tn, fp, fn, tp = confusion_matrix(y_test, predicted).ravel()
        weights = pd.Series(model.coef_[0], index=["a", "b", "c"]).sort_values()
        if model.score(X_test, y_test) > 0.5:
            pd.DataFrame({"y": predicted}).to_csv("out.csv")
        """,
    ],
    "scaled rows go to several models": [
        *SCALED[:3],
        """
        for name, model in {"r": Ridge(), "l": LogisticRegression()}.items():
            model.fit(X_train, y_train)
            print(f"{name}: {model.score(X_test, y_test):.2f}")
        """,
    ],
    "selected columns are scored": [*SELECTED, "print(model.score(X_test, y_test), model.coef_)"],
    "clusters are counted": [*CLUSTERED, 'print(test["gap"].value_counts().sort_index())'],
    "the latest rows are scored": [
        DAILY,
        SPLIT,
        """
        scaler = StandardScaler()
        model = Ridge().fit(scaler.fit_transform(X_train), y_train)
        predicted = model.predict(scaler.transform(X_test))
        print(np.sqrt(mean_squared_error(y_test, predicted)), (y_test - predicted).abs().mean())
        """,
    ],
    "folds are scored by name": folded(options='cv=4, scoring="neg_mean_absolute_error"'),
    "events are totalled": summarised('users["price"].sum()'),
    "events are aggregated": summarised('users["price"].agg("mean")'),
    "events are joined to labels": summarised("users.size()", LABELS + 'labels.merge(X, on="u")'),
}
UNSAFE = {
    "a stack is divided by its spread": on_the_stack(STANDARDISE),
    "a stack is divided by its range": on_the_stack(
        'low = T["a"].min()\nhigh = T["a"].max()\nT["a"] = (T["a"] - low) / (high - low)'
    ),
    "a stack is divided in place": on_the_stack('T["a"] /= T["a"].max()'),
    "a stack is divided by a method": on_the_stack('T["a"] = T["a"].div(T["a"].std())'),
    "a stack is divided by NumPy": on_the_stack('T["a"] = np.divide(T["a"], T["a"].std())'),
    "a stack is multiplied by an inverse": on_the_stack('T["a"] = T["a"] * T["a"].std() ** -1'),
    "a helper divides": on_the_stack(
        'def over(x, d):\n    return x / d\nT["a"] = over(T["a"], T["a"].std())'
    ),
    "only the held-out side is divided": each_side(
        'T["b"] = T["a"] * 2', 'T["b"] = T["a"] / T["a"].std()'
    ),
    "the training side is divided by something else": each_side(
        'T["b"] = T["a"] / (T["a"].std() + 1)', 'T["b"] = T["a"] / T["a"].std()'
    ),
    "the training side guards its division": each_side(
        'if T["a"].std() > 0:\n    T["b"] = T["a"] / T["a"].std()', 'T["b"] = T["a"] / T["a"].std()'
    ),
    "zero over zero is filled": each_side('T["a"] = (T["a"] / T["a"].std()).fillna(0)'),
    "a gap in training would spoil the median": each_side(
        "", 'T["a"] = T["a"].fillna(np.median(T["a"].values))'
    ),
    "integers are overwritten with a median": each_side(
        "", 'test.loc[T["a"] == 0, "a"] = T["a"].median()'
    ),
    "a filled table is divided by its spread": [
        FEATURES,
        "X = SimpleImputer(keep_empty_features=True).fit_transform(X)",
        SPLIT,
        MODEL.replace("X_test", "X_test / X_train.std(axis=0)"),
    ],
    "an imputer may drop a column": on_the_stack(
        'T[["a", "b"]] = SimpleImputer().fit_transform(T[["a", "b"]])'
    ),
    "a filled column divides": each_side(
        "", 'T["a"] = T["a"].fillna(T["a"].median())\nT["b"] = T["b"] / T["a"]'
    ),
    **{name: resampled(f"{name}()") for name in ("ADASYN", "SMOTE")},
    "neighbours in each fold": [
        FEATURES,
        "X, y = SMOTE().fit_resample(X, y)\ncross_val_score(LogisticRegression(), X, y)",
    ],
    "a ratio of classes": resampled("RandomOverSampler(sampling_strategy=0.5)"),
    "a class of one is stratified": resampled("RandomOverSampler()", SPLIT[:-1] + ", stratify=y)"),
    **{
        f"after resampling, {line}": [*resampled("RandomOverSampler()"), line]
        for line in (
            "roc_auc_score(y_test, predicted)",
            "X_test.sample(40)",
            "assert len(X_test) == 45",
            "tn, fp, fn, tp = confusion_matrix(y_test, predicted).ravel()",
            'classification_report(y_test, predicted, target_names=["no", "yes"])',
        )
    },
    **{
        f"after scaling, {line}": [*SCALED, line]
        for line in (
            "X_test[:, 0] / X_test[:, 1]",
            "np.exp(X_test)",
            "X_test[X_test[:, 0] > 3].max()",
            "np.linalg.inv(X_test.T @ X_test)",
            "OneHotEncoder().fit(X_train).transform(X_test)",
            "if X_test.max() > 4:\n    raise ValueError",
        )
    },
    **{
        f"after selecting, {line}": [*SELECTED, line]
        for line in (
            'pd.DataFrame(X_train, columns=["a", "c"])',
            'pd.Series(model.coef_[0], index=["a", "c"])',
            "model.predict([[1, 2]])",
            "p, q = model.coef_.T",
        )
    },
    **{
        f"after clustering, {line}": [*CLUSTERED, line]
        for line in (
            'pd.get_dummies(test["gap"])',
            'test["loyal"] = test["gap"] == 2',
            'test["gap"].replace({0: "low", 1: "high"})',
            'silhouette_score(test[["a", "b"]], test["gap"])',
        )
    },
    **{
        f"after a split by time, {line}": [*SHUFFLED, line]
        for line in (
            "roc_auc_score(y_test, predicted)",
            "pd.get_dummies(X_test)",
            "OneHotEncoder().fit(X_train).transform(X_test)",
            "X_test / X_train.std()",
            "SMOTE().fit_resample(X_train, y_train)",
            "X_test.loc[17]",
        )
    },
    "a stratified split": [DAILY, SPLIT[:-1] + ", stratify=y)", CLASSIFY],
    "stratified folds": folded("LogisticRegression()", "cv=StratifiedKFold(4, shuffle=True)"),
    "a fold's score needs both classes": folded("LogisticRegression()", 'scoring="roc_auc"'),
    "a class is rare": folded('LogisticRegression(class_weight="balanced")'),
    "a fold meets new categories": folded("make_pipeline(OneHotEncoder(), Ridge())"),
    "one event has no spread": summarised('users["price"].std()'),
    "one event has no spread by name": summarised('users["price"].agg("std")'),
    "one event has no span": summarised('users["price"].sum() / (users.size() - 1)'),
    "some events are summarised apart": summarised(
        'events[events["price"] > 9].groupby("user_id")["price"].sum()'
    ),
    "every label keeps its row": summarised("users.size()", LABELS + 'labels.merge(X, "left")'),
}


@pytest.mark.parametrize("name", SAFE)
def test_the_fix_stays(name):
    text = program(*SAFE[name])
    assert codes(text)
    assert not codes(fixed(text))


@pytest.mark.parametrize("name", UNSAFE)
def test_the_fix_goes(name):
    text = program(*UNSAFE[name])
    assert codes(text)
    assert fixed(text) == text


@pytest.mark.parametrize("name", [each for each in UNSAFE if each.startswith("a stack")])
def test_a_column_that_is_constant_in_training_stays_finite(name, tmp_path):
    files = {"train.csv": table(0).assign(a=0.0), "test.csv": table(1)}
    found = run(fixed(program(*UNSAFE[name])), tmp_path, files)
    assert np.isfinite(found["predicted"]).all()
