"""Each script is fixed as it stands, and no longer once one change makes that fix wrong."""

import pytest

from tests.fixes.harness import codes, fixed, program
from tests.fixes.parts import FEATURES, MODEL, SIDES, SPLIT, TWO_FILES

MOVED = program(FEATURES, "X = PCA(2).fit_transform(X)", SPLIT, MODEL)
UNSEEDED = MOVED.replace(", random_state=0", "")
FOLDED = program(
    FEATURES, "X = StandardScaler().fit_transform(X)", "cross_val_score(Ridge(), X, y)"
)
WORDS = program(FEATURES, 'X = TfidfVectorizer(min_df=2).fit_transform(df["text"])', SPLIT, MODEL)
RESAMPLED = program(FEATURES, "X, y = RandomOverSampler().fit_resample(X, y)", SPLIT, MODEL)
REFITTED = program(
    FEATURES,
    SPLIT,
    """
    step = StandardScaler()
    X_train = step.fit_transform(X_train)
    X_test = step.fit_transform(X_test)
    """,
    MODEL,
)
ENCODED = program(
    "from sklearn.preprocessing import OrdinalEncoder",
    TWO_FILES,
    """
    step = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    X_train = step.fit_transform(train[["kind"]])
    X_test = step.fit_transform(test[["kind"]])
    """,
    MODEL,
)
CLUSTERED = program(
    TWO_FILES,
    """
    step = KMeans(8)
    train["gap"] = step.fit_predict(train[["a", "b"]])
    test["gap"] = step.fit_predict(test[["a", "b"]])
    """,
    SIDES,
    MODEL,
)
FILLED = program(
    TWO_FILES,
    'middle = test["gap"].median()\ntest["gap"] = test["gap"].fillna(middle)',
    SIDES,
    MODEL,
)
STACKED = program(
    TWO_FILES,
    """
    both = pd.concat([train[["a", "b"]], test[["a", "b"]]])
    X = SimpleImputer().fit_transform(both)
    X_train, X_test = X[: len(train)], X[len(train) :]
    """,
    MODEL,
)
DAILY = program(
    """
    df = pd.read_csv("data.csv")
    df["date"] = pd.to_datetime(df["date"])
    df = df.sort_values("date")
    df["b"] = df["a"].shift(1)
    X, y = df[["a", "b"]], df["y"]
    """,
    SPLIT,
    MODEL,
)
EVENTS = program(
    """
    def recency(events, as_of):
        return (as_of - events.groupby("user_id")["timestamp"].max()).dt.days

    events = pd.read_csv("events.csv", parse_dates=["timestamp"])
    as_of = pd.Timestamp("2024-03-01")
    X = recency(events, as_of)
    """
)
PARSE = 'df["date"] = pd.to_datetime(df["date"])\n'
SORT = 'df = df.sort_values("date")\n'
MERGED = DAILY.replace("X, y =", 'df = df.merge(pd.read_csv("k.csv"), on="k", how="left")\nX, y =')
INDEXED = DAILY.replace(SORT, 'df = df.set_index("date").sort_index()\n')


def before(text, marker, line):
    return text, text.replace(marker, f"{line}\n{marker}", 1)


def after(text, line):
    return text, f"{text}{line}\n"


def changed(text, old, new):
    return text, text.replace(old, new)


TWINS = {
    "the step and the split share a generator": before(UNSEEDED, "df =", "np.random.seed(0)"),
    "later rows are drawn from the generator": after(
        RESAMPLED.replace("df =", "import numpy as np\nnp.random.seed(0)\ndf =", 1), "df.sample(5)"
    ),
    "the output's type is set in between": before(
        MOVED, "X_train,", 'import sklearn\nsklearn.set_config(transform_output="pandas")'
    ),
    "the components need many rows": changed(MOVED, "PCA(2)", "PCA(100)"),
    "a word needs many rows": changed(WORDS, "min_df=2", "min_df=100"),
    "the statement holds a comment": changed(MOVED, "transform(X)", "transform(\n X  # all\n)"),
    "a star import hides the pipeline": before(
        "from sklearn.pipeline import make_pipeline\n" + FOLDED,
        "df =",
        "from imblearn.pipeline import *",
    ),
    "the sides are stacked by label": after(RESAMPLED, "pd.concat([X_train, X_test])"),
    "the held-out labels are shown": after(RESAMPLED, "print(X_test.index)"),
    "the sampler flattens the target": changed(RESAMPLED, '["y"]', '["y"].values.reshape(-1, 1)'),
    "the held-out fit is shown": after(REFITTED, "print(step.mean_)"),
    "the held-out scale is tested": after(REFITTED, "np.testing.assert_allclose(X_test.std(), 1)"),
    "a new category becomes a gap": changed(ENCODED, "=-1", '=float("nan")'),
    "a cluster's size is looked up": after(CLUSTERED, 'print(test["gap"].value_counts()[7])'),
    "a cluster's mean is looked up": after(CLUSTERED, 'test.groupby("gap")["a"].mean().loc[7]'),
    "the statistic is printed": after(FILLED, 'print(f"test median: {middle * 12}")'),
    "the statistic also divides rows": after(FILLED, 'older = test[test["gap"] > middle]'),
    "the column becomes integers": changed(FILLED, "(middle)", '(middle).astype("Int64")'),
    "the column holds categories": changed(FILLED, '.csv")', '.csv", dtype={"gap": "category"})'),
    "a column is in the held-out table alone": changed(STACKED, '"b"]]])', '"b", "c"]]])'),
    "ids are split with the same seed": after(
        DAILY, "first, second = train_test_split(list(range(120)), random_state=0)"
    ),
    "dates are sorted before they are parsed": changed(DAILY, PARSE + SORT, SORT + PARSE),
    "dates are sorted as text": before(DAILY, SORT, 'df["date"] = df["date"].dt.strftime("%d/%m")'),
    "the index is sorted as text": changed(INDEXED, PARSE, ""),
    "a merge sorts by its key": changed(MERGED, '"left"', '"outer"'),
    "the function gives the time a zone": changed(
        EVENTS, "(as_of -", '(as_of.tz_localize("UTC") -'
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_only_the_safe_twin_is_fixed(name):
    safe, unsafe = TWINS[name]
    assert fixed(safe) != safe
    unsafe = f"import numpy as np\n{unsafe}"
    assert codes(unsafe)
    assert fixed(unsafe) == unsafe
