"""Each fixable shape is run before and after its fix."""

import numpy as np
import pytest

from tests.fixes.harness import ROWS, codes, fixed, held_out_rows_matter, program, run, table
from tests.fixes.parts import (
    FEATURES,
    FOLDS,
    MODEL,
    ONE_FILE,
    SIDES,
    SPLIT,
    STACKED,
    TWO_FILES,
    UNSTACK,
)

SHAPES = {
    "refit on test": (
        "LK103",
        [FEATURES, SPLIT],
        """
        scaler = StandardScaler()
        X_train = scaler.fit_transform(X_train)
        X_test = scaler.fit_transform(X_test)  # the same scale
        """,
        "X_test = scaler.transform(X_test)  # the same scale",
    ),
    "two nameless scalers": (
        "LK103",
        [FEATURES, SPLIT],
        """
        X_train = StandardScaler().fit_transform(X_train)
        X_test = StandardScaler().fit_transform(X_test)
        """,
        "scaler = StandardScaler()\nX_train = scaler.fit_transform(X_train)\n"
        "X_test = scaler.transform(X_test)",
    ),
    "a scaler for each side": (
        "LK103",
        [FEATURES, SPLIT],
        """
        first = MinMaxScaler().fit(X_train)
        second = MinMaxScaler().fit(X_test)
        X_train = first.transform(X_train)
        X_test = second.transform(X_test)
        """,
        "X_test = first.transform(X_test)",
    ),
    "a second fit of its own": (
        "LK103",
        [FEATURES, SPLIT],
        """
        pca = PCA(2)
        pca.fit(X_train)
        X_train = pca.transform(X_train)
        pca.fit(X_test)
        X_test = pca.transform(X_test)
        """,
        "X_train = pca.transform(X_train)\nX_test = pca.transform(X_test)",
    ),
    "test filled with its own median": (
        "LK103",
        [TWO_FILES],
        """
        train["gap"] = train["gap"].fillna(train["gap"].median())
        test["gap"] = test["gap"].fillna(test["gap"].median())
        """
        + SIDES,
        'test["gap"].fillna(train["gap"].median())',
    ),
    "the training column has moved on": (
        "LK103",
        [TWO_FILES],
        """
        train["gap"] = train["gap"].fillna(train["gap"].mean())
        train["gap"] = train["gap"] * 100
        test["gap"] = test["gap"].fillna(test["gap"].mean())
        test["gap"] = test["gap"] * 100
        """
        + SIDES,
        'gap_mean = train["gap"].mean()\ntrain["gap"] = train["gap"].fillna(',
    ),
    "a loop over both tables": (
        "LK103",
        [TWO_FILES],
        """
        for part in [train, test]:
            part["gap"] = part["gap"].fillna(part["gap"].median())
        """
        + SIDES,
        'part["gap"].fillna(train["gap"].median())',
    ),
    "fit on a stack": (
        "LK101",
        [FEATURES, SPLIT],
        """
        scaler = StandardScaler().fit(pd.concat([X_train, X_test]))
        X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)
        """,
        "scaler = StandardScaler().fit(X_train)",
    ),
    "fit on a named stack": (
        "LK101",
        [FEATURES, "X = X.to_numpy()", SPLIT],
        """
        everything = np.vstack([X_train, X_test])
        scaler = StandardScaler()
        scaler.fit(everything)
        X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)
        """,
        "random_state=0)\nscaler = StandardScaler()\nscaler.fit(X_train)",
    ),
    "a stack is transformed": (
        "LK101",
        [STACKED],
        'X = StandardScaler().fit_transform(both[["a", "b"]])\n' + UNSTACK,
        '.fit(both[["a", "b"]].iloc[:len(train)]).transform(both[["a", "b"]])',
    ),
    "a stack is filled": (
        "LK101",
        [STACKED],
        'both["gap"] = both["gap"].fillna(both["gap"].mean())\nX = both[["a", "gap"]]\n' + UNSTACK,
        'fillna(train["gap"].mean())',
    ),
    "a new column of a stack is filled": (
        "LK101",
        [STACKED, 'both["ratio"] = both["gap"] * both["b"]'],
        'both["ratio"] = both["ratio"].fillna(both["ratio"].mean())\nX = both[["ratio"]]\n'
        + UNSTACK,
        'both["ratio"].iloc[:len(train)].mean()',
    ),
    "scale, then split": (
        "LK102",
        [FEATURES],
        "X = StandardScaler().fit_transform(X)  # unit variance\n" + SPLIT,
        f"{SPLIT}\nscaler = StandardScaler()\n"
        "X_train = scaler.fit_transform(X_train)  # unit variance\n"
        "X_test = scaler.transform(X_test)",
    ),
    "a run of steps": (
        "LK102",
        [ONE_FILE],
        """
        imputer = SimpleImputer(keep_empty_features=True)
        imputer.fit(df[["a", "b", "gap"]])
        filled = imputer.transform(df[["a", "b", "gap"]])
        scaled = StandardScaler().fit_transform(filled)
        X = SelectKBest(k=2).fit_transform(scaled, y)
        """
        + SPLIT,
        "X_train = selector.fit_transform(X_train, y_train)",
    ),
    "vectorise, then split": (
        "LK102",
        [ONE_FILE],
        'words = TfidfVectorizer()\nX = words.fit_transform(df["text"]).toarray()\n' + SPLIT,
        "X_test = words.transform(X_test).toarray()",
    ),
    "fit on everything after the split": (
        "LK102",
        [FEATURES, SPLIT],
        """
        scaler = StandardScaler().fit(X)
        X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)
        """,
        "StandardScaler().fit(X_train)",
    ),
    "fill, then split": (
        "LK102",
        [ONE_FILE],
        'df["gap"] = df["gap"].fillna(df["gap"].mean())\nX = df[["gap", "b"]]\n' + SPLIT,
        'gap_mean = X_train["gap"].mean()\nX_train = X_train.fillna({"gap": gap_mean})',
    ),
    "clustered again": (
        "LK105",
        [FEATURES, SPLIT],
        """
        kmeans = KMeans(9, random_state=0)
        X_train = X_train.assign(segment=kmeans.fit_predict(X_train))
        X_test = X_test.assign(segment=kmeans.fit_predict(X_test))
        """,
        "kmeans.predict(X_test)",
    ),
    "a second clusterer": (
        "LK105",
        [FEATURES, SPLIT],
        """
        first = KMeans(9, random_state=0).fit(X_train)
        second = KMeans(9, random_state=1).fit(X_test)
        X_train = X_train.assign(segment=first.labels_)
        X_test = X_test.assign(segment=second.labels_)
        """,
        "segment=first.predict(X_test)",
    ),
    "oversample, then split": (
        "LK201",
        [FEATURES],
        """
        X_more, y_more = RandomOverSampler(random_state=0).fit_resample(X, y)
        X_train, X_test, y_train, y_test = train_test_split(X_more, y_more, random_state=0)
        """,
        f"{SPLIT}\n"
        "X_train, y_train = RandomOverSampler(random_state=0).fit_resample(X_train, y_train)",
    ),
}


def check(code, before, expected, folder, held_out=None):
    after = fixed(before)
    assert code in codes(before)
    assert expected in after
    assert not codes(after)
    assert held_out_rows_matter(before, folder, held_out)
    assert not held_out_rows_matter(after, folder, held_out)


@pytest.mark.parametrize("name", SHAPES)
def test_held_out_rows_stop_shaping_the_model(name, tmp_path):
    code, start, leak, expected = SHAPES[name]
    check(code, program(*start, leak, MODEL), expected, tmp_path)


def test_a_fix_inside_a_function(tmp_path):
    before = program("""
        def study():
            df = pd.read_csv("data.csv")
            scaler = StandardScaler()
            X = scaler.fit_transform(df[["a", "b"]])
            X_train, X_test, y_train, y_test = train_test_split(X, df["y"], random_state=0)
            return Ridge().fit(X_train, y_train).predict(X_test)

        predicted = study()
    """)
    check("LK102", before, "\n    X_test = scaler.transform(X_test)\n", tmp_path)


def test_steps_go_into_the_pipeline_that_is_validated(tmp_path):
    leak = "X = StandardScaler().fit_transform(X)\nX = PCA(2).fit_transform(X)"
    expected = (
        "cross_val_predict(make_pipeline(StandardScaler(), make_pipeline(PCA(2), Ridge())), X, y"
    )
    check("LK104", program(FEATURES, leak, FOLDS), expected, tmp_path, np.arange(30))


def test_a_sampler_goes_into_an_imbalanced_learn_pipeline(tmp_path):
    before = program(
        FEATURES,
        """
        X, y = RandomOverSampler(random_state=0).fit_resample(X, y)
        scores = cross_val_score(LogisticRegression(), X, y, cv=3)
        """,
    )
    after = fixed(before)
    assert (codes(before), codes(after)) == ({"LK201"}, set())
    assert "from imblearn.pipeline import make_pipeline" in after
    old, new = (run(text, tmp_path, {"data.csv": table(0)}) for text in (before, after))
    assert len(old["X"]) > len(new["X"]) == ROWS
    assert np.isfinite(new["scores"]).all()
