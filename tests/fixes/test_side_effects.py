"""Each script is fixed as it stands, and no longer once one change makes that fix wrong."""

import pytest

from leaklint.source.documents import read_document
from tests.fixes.harness import codes, findings_in, fixed, program, run, table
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
NEUTRAL = "p, q, y_p, y_q = train_test_split(X, y)\nRidge().fit(p, y_p).score(q, y_q)\n"
SAVED = DAILY[: DAILY.index("model =")] + 'X_train.to_csv("a.csv")\nX_test.to_csv("b.csv")\n'
BY_TIME = "from sklearn.model_selection import KFold, cross_val_score\n" + (
    DAILY[: DAILY.index(SPLIT)] + "cross_val_score(Ridge(), X, y, cv=KFold(4, shuffle=True))\n"
)
RESAMPLED_FOLDS = program(
    FEATURES,
    "X, y = RandomOverSampler().fit_resample(X, y)",
    "cross_val_score(LogisticRegression(), X, y, cv=KFold(4, shuffle=True))",
)
JOINED = REFITTED.replace(
    "X_train = step.fit_", "step.fit(np.vstack([X_train, X_test]))\nX_train = step."
).replace("step.fit_transform", "step.transform")
JOINED = f"import numpy as np\n{JOINED}"
FILLED_FIRST = program(
    'df = pd.read_csv("data.csv")\ndf["a"] = df["a"].fillna(df["a"].mean())',
    'X = df[["a", "b"]]\ny = df["y"]',
    SPLIT,
    MODEL,
)
COUNTED_BACK = program(
    TWO_FILES,
    'train["gap"] = train["b"].max() - train["b"]\ntest["gap"] = test["b"].max() - test["b"]',
    SIDES,
    MODEL,
)
AS_FRAMES = program(
    FEATURES,
    'step = StandardScaler()\nstep.set_output(transform="pandas")\nX = step.fit_transform(X)',
    SPLIT,
    MODEL,
)
GENERATOR = "rng = np.random.RandomState(0)\ndf ="


def before(text, marker, line):
    return text, text.replace(marker, f"{line}\n{marker}", 1)


def after(text, line):
    return text, f"{text}{line}\n"


def changed(text, old, new):
    return text, text.replace(old, new)


def reversed_sides(text):
    return changed(text, "X_train, X_test, y_train, y_test =", "X_test, X_train, y_test, y_train =")


def reversed_use(text):
    text = text[: text.index(SPLIT)] + NEUTRAL
    return changed(text, "(p, y_p).score(q, y_q)", "(q, y_q).score(p, y_p)")


def sharing_a_generator(text, old, new):
    return text, text.replace(old, new).replace("df =", GENERATOR, 1) + "rng.choice(9)\n"


TWINS = {
    "the earliest rows would be held out": reversed_sides(DAILY),
    "the held-out rows would be resampled": reversed_sides(RESAMPLED),
    "only the names say which side trains": reversed_sides(SAVED),
    "only the model says which side is resampled": reversed_use(RESAMPLED),
    "only the model says which side is earlier": reversed_use(DAILY),
    "a stack holds a comment": changed(JOINED, "[X_train, ", "[X_train,  # spring\n"),
    "a splitter holds a comment": changed(BY_TIME, "(4, ", "(4,  # quarters\n"),
    "a seed follows a comment": changed(DAILY, "y, random", "y, shuffle=True,  # mix\nrandom"),
    "a dropped argument pops a column": changed(REFITTED, "m(X_test)", 'm(X_test, df.pop("y"))'),
    "a dropped argument assigns": changed(REFITTED, "m(X_test)", "m(X_test, (last := y_test))"),
    "a dropped argument prints": changed(REFITTED, "m(X_test)", 'm(X_test, print("test"))'),
    "a dropped seed is counted": changed(
        "def seed():\n    print('seeded')\n    return 0\n" + DAILY, "state=0", "state=seed()"
    ),
    "the step holds a generator": sharing_a_generator(MOVED, "(2)", "(2, random_state=rng)"),
    "the clusterer holds a generator": sharing_a_generator(
        CLUSTERED.replace("train =", "df = None\ntrain =", 1), "(8)", "(8, random_state=rng)"
    ),
    "the sampler holds a generator": sharing_a_generator(RESAMPLED, "r()", "r(random_state=rng)"),
    "a split of fewer rows holds a generator": sharing_a_generator(RESAMPLED, "=0", "=rng"),
    "a model of fewer rows holds a generator": sharing_a_generator(
        RESAMPLED, "Ridge()", "Ridge(random_state=rng)"
    ),
    "the output's type is set for all": changed(
        "import sklearn\nsklearn.set_config(display='text')\n" + MOVED,
        "display='text'",
        "transform_output='pandas'",
    ),
    "an array's rows get labels": changed(AS_FRAMES, '"c"]]', '"c"]].values'),
    "warnings are errors": changed(
        "import warnings\nwarnings.simplefilter('ignore')\n" + MOVED, "ignore", "error"
    ),
    "the sampler converts the target": changed(RESAMPLED, 'df["y"]', 'tuple(df["y"])'),
    "the sampler converts the rows": changed(
        RESAMPLED, 'df[["a", "b", "c"]]', 'tuple(df[["a", "b", "c"]].values)'
    ),
    "the documents are open files": changed(WORDS, "min_df=2", 'input="file"'),
    "the column wraps around": changed(COUNTED_BACK, '.csv")', '.csv", dtype={"b": "uint16"})'),
    "the column is cast to wrap around": before(
        COUNTED_BACK,
        'train["gap"] =',
        'train["b"] = train["b"].astype(np.uint8)\ntest["b"] = test["b"].astype(np.uint8)',
    ),
    "the fill may do nothing": changed(
        FILLED_FIRST,
        'df["a"] = df["a"].fillna(df["a"].mean())',
        'df["a"].fillna(df["a"].mean(), inplace=True)',
    ),
    "the selector may keep nothing": changed(
        "from sklearn.feature_selection import VarianceThreshold\n" + MOVED,
        "PCA(2)",
        "VarianceThreshold()",
    ),
    "the model needs the copies": changed(
        "from sklearn.neighbors import KNeighborsClassifier\n"
        + RESAMPLED.replace("Ridge()", "KNeighborsClassifier(5)"),
        "(5)",
        "(100)",
    ),
    "a search needs every entity": changed(
        "from sklearn.cluster import KMeans\nfrom sklearn.model_selection import GridSearchCV\n"
        + EVENTS
        + 'GridSearchCV(KMeans(), {"n_init": [100]}).fit(X.to_frame())\n',
        "n_init",
        "n_clusters",
    ),
    "the sampler follows an unshuffled split": changed(
        RESAMPLED, "random_state=0", "shuffle=False"
    ),
    "the sampler follows unshuffled folds": changed(RESAMPLED_FOLDS, ", shuffle=True", ""),
    "the sampler would follow a split by time": before(
        "from imblearn.over_sampling import RandomOverSampler\n" + DAILY,
        "model =",
        "X_train, y_train = RandomOverSampler().fit_resample(X_train, y_train)",
    ),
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


@pytest.mark.filterwarnings("ignore:X has feature names")
@pytest.mark.parametrize("cast", ["", 'X_train = X_train.astype("float32")\n'])
def test_a_fit_on_a_stack_keeps_its_type(cast, tmp_path):
    text = JOINED.replace("step =", f"{cast}step =").replace("StandardScaler()", "KMeans(2)")
    text = "from sklearn.cluster import KMeans\n" + text
    after = fixed(text)
    step = run(after, tmp_path, {"data.csv": table(0)})["step"]
    assert not hasattr(step, "feature_names_in_")
    assert step.cluster_centers_.dtype == "float64"
    assert cast or "step.fit(X_train.to_numpy())" in after


@pytest.mark.parametrize(
    ("setting", "is_fixed"),
    [
        ("ROWS = 5", True),
        ("import sklearn\nsklearn.set_config(transform_output='pandas')", False),
        ("import numpy as np\nnp.random.seed(0)", False),
    ],
)
def test_state_that_an_import_sets_counts(setting, is_fixed, tmp_path):
    (tmp_path / "main.py").write_text(f"import common\n{UNSEEDED}")
    (tmp_path / "common.py").write_text("import settings\n")
    (tmp_path / "settings.py").write_text(setting)
    assert [each.fixable for each in findings_in(read_document(tmp_path / "main.py"))] == [is_fixed]
