"""Where an edit could break the program or only hide the leak, there is no fix."""

import pytest

from tests.fixes.harness import document, findings_in, program
from tests.fixes.parts import FEATURES, MODEL, ONE_FILE, SIDES, SPLIT, STACKED, TWO_FILES

FILL = 'df["gap"] = df["gap"].fillna(df["gap"].mean())\ndf["gap"] = df["gap"].round()'
PICK = 'X, y = df[["gap", "b"]], df["y"]'

UNSAFE = {
    "an encoder would meet new categories": (
        "LK103",
        TWO_FILES,
        """
        encoder = OneHotEncoder()
        X_train = encoder.fit_transform(train[["kind"]])
        X_test = encoder.fit_transform(test[["kind"]])
        """,
    ),
    "the step cannot transform new rows": (
        "LK102",
        FEATURES,
        "X = TSNE().fit_transform(X)",
        SPLIT,
    ),
    "the clusterer cannot predict": (
        "LK105",
        FEATURES,
        SPLIT,
        """
        finder = DBSCAN()
        X_train["segment"] = finder.fit_predict(X_train)
        X_test["segment"] = finder.fit_predict(X_test)
        """,
    ),
    "the scaler was last fitted on other columns": (
        "LK103",
        TWO_FILES,
        """
        scaler = StandardScaler()
        train[["a"]] = scaler.fit_transform(train[["a"]])
        train[["gap"]] = scaler.fit_transform(train[["gap"]])
        test[["a"]] = scaler.fit_transform(test[["a"]])
        """,
        SIDES,
    ),
    "the training table also holds the target": (
        "LK103",
        TWO_FILES,
        """
        scaler = StandardScaler()
        X_train = scaler.fit_transform(train)[:, :-1]
        X_test = scaler.fit_transform(test)
        """,
    ),
    "the held-out column is in other units": (
        "LK103",
        TWO_FILES,
        """
        test["gap"] = np.log1p(test["gap"])
        test["gap"] = test["gap"].fillna(test["gap"].mean())
        """,
        SIDES,
    ),
    "the training rows are read later": (
        "LK103",
        """
        test = pd.read_csv("test.csv")
        test["gap"] = test["gap"].fillna(test["gap"].mean())
        train = pd.read_csv("train.csv")
        y_train = train["y"]
        """,
        SIDES,
    ),
    "rows are dropped before the split": ("LK102", ONE_FILE, FILL, "df = df.dropna()", PICK, SPLIT),
    "rows are sorted before the split": (
        "LK102",
        ONE_FILE,
        FILL,
        'df.sort_values("b", inplace=True)',
        PICK,
        SPLIT,
    ),
    "a helper drops rows": (
        "LK102",
        "def tidy(table):\n    table.dropna(inplace=True)",
        ONE_FILE,
        FILL,
        "tidy(df)",
        PICK,
        SPLIT,
    ),
    "rows are dropped through an alias": (
        "LK102",
        ONE_FILE,
        FILL,
        "for each in [df]:\n    each.dropna(inplace=True)",
        PICK,
        SPLIT,
    ),
    "rows are dropped in a loop": (
        "LK102",
        ONE_FILE,
        FILL,
        "for name in df.columns:\n    df = df.dropna(subset=[name])",
        PICK,
        SPLIT,
    ),
    "the seed is a generator": (
        "LK102",
        ONE_FILE,
        "rng = np.random.RandomState(0)",
        FILL,
        PICK,
        SPLIT.replace("=0", "=rng"),
    ),
    "the stack was shuffled": (
        "LK101",
        STACKED,
        """
        both = both.sample(frac=1)
        both["z"] = StandardScaler().fit_transform(both[["a"]])
        X_train, X_test = both[both.y.notnull()][["z"]], both[both.y.isnull()][["z"]]
        """,
    ),
    "the network counts on the vocabulary's size": (
        "LK102",
        ONE_FILE,
        'X = TfidfVectorizer().fit_transform(df["text"])',
        SPLIT,
        "from keras import Sequential, layers",
        "Sequential([layers.Dense(8, input_dim=4)]).fit(X_train, y_train)",
    ),
    "the resampled rows are used elsewhere": (
        "LK201",
        FEATURES,
        "X, y = RandomOverSampler().fit_resample(X, y)\nweights = y.value_counts()",
        SPLIT,
    ),
    "the scaled table is needed after the folds": (
        "LK104",
        FEATURES,
        """
        X = StandardScaler().fit_transform(X)
        cross_val_score(Ridge(), X, y)
        print(X[:, 0])
        """,
    ),
}


@pytest.mark.parametrize("name", UNSAFE)
def test_no_fix_is_offered(name):
    code, *parts = UNSAFE[name]
    text = program(*parts, "" if code == "LK104" else MODEL)
    found = [each for each in findings_in(document(text)) if each.code == code]
    assert found
    assert [each.fix for each in found] == [None] * len(found)


def test_an_encoder_that_allows_new_categories_is_reused():
    code, start, leak = UNSAFE["an encoder would meet new categories"]
    text = program(start, leak.replace("Encoder()", 'Encoder(handle_unknown="ignore")'), MODEL)
    assert [each.code for each in findings_in(document(text)) if each.fix] == [code]


def test_a_file_that_the_program_wrote_is_not_taken_for_raw_data():
    rewrite = """
        (pd.read_csv("raw.csv") * 12).to_csv("train.csv")
        train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        y_train = train["y"]
        test["gap"] = test["gap"].fillna(test["gap"].mean())
    """
    found = findings_in(document(program(rewrite, SIDES, MODEL)))
    assert [(each.code, each.fixable) for each in found] == [("LK103", False)]
