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
        'gap_mean = train["gap"].mean()\ntrain["gap"] = train["gap"] * 100',
    ),
    "a loop over both tables": (
        "LK103",
        [TWO_FILES],
        """
        for part in [train, test]:
            part["gap"] = part["gap"].fillna(part["gap"].median())
        """
        + SIDES,
        'gap_median = train["gap"].median()\nfor part',
    ),
    "test filled by its own groups": (
        "LK103",
        [TWO_FILES],
        """
        train["gap"] = train["gap"].fillna(train.groupby("kind")["gap"].transform("mean"))
        test["gap"] = test["gap"].fillna(test.groupby("kind")["gap"].transform("mean"))
        """
        + SIDES,
        'test["kind"].map(gap_by_kind).fillna(gap_mean)',
    ),
    "label codes with a new category": (
        "LK103",
        [TWO_FILES],
        """
        encoder = LabelEncoder()
        train["kind"] = encoder.fit_transform(train["kind"])
        test["kind"] = encoder.fit_transform(test["kind"])
        X_train, X_test = train[["a", "kind"]], test[["a", "kind"]]
        """,
        'test["kind"] = kind_classes.get_indexer(test["kind"])',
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
        '.fit(both[["a", "b"]][:len(train)]).transform(both[["a", "b"]])',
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
    "a stack is filled, and its training rows are split": (
        "LK101",
        [STACKED],
        """
        both["gap"] = both["gap"].fillna(both["gap"].mean())
        X, y = both[["a", "gap"]][: len(train)], y_train
        """
        + SPLIT,
        'both["gap"].iloc[train_rows].mean()',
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
        imputer = SimpleImputer()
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
    "filled values are used before the split": (
        "LK102",
        [ONE_FILE],
        """
        df["gap"] = df["gap"].fillna(df["gap"].mean())
        df["b"] = (df["b"] - df["b"].mean()) / df["b"].std()
        df["whole"] = (df["gap"] * 100).astype(int)
        X = df[["whole", "b"]].to_numpy()
        X_train, X_test, y_train, y_test = train_test_split(X, y)
        """,
        "train_rows, _ = train_test_split(list(range(len(df))), random_state=0)",
    ),
    "the scaled table is used again": (
        "LK102",
        [FEATURES],
        "X = StandardScaler().fit_transform(X)\nspread = X[:, 0].std()\n" + SPLIT,
        "X = StandardScaler().fit(X_fit).transform(X)",
    ),
    "a scaling function, then split": (
        "LK102",
        [FEATURES],
        "X = scale(X)\n" + SPLIT,
        "X = StandardScaler().fit(X_fit).transform(X)",
    ),
    "columns are added in a loop before the split": (
        "LK102",
        [ONE_FILE],
        """
        df["gap"] = df["gap"].fillna(df["gap"].mean())
        X = df[["gap", "b"]]
        for name in ["a", "c"]:
            X = pd.concat([X, df[name]], axis=1)
        """
        + SPLIT,
        'df["gap"].iloc[train_rows].mean()',
    ),
    "filled by group, then split": (
        "LK102",
        [ONE_FILE],
        """
        df["gap"] = df.groupby("kind")["gap"].transform(lambda x: x.fillna(x.median()))
        X = df[["gap", "b"]]
        """
        + SPLIT,
        'gap_by_kind = df.iloc[train_rows].groupby("kind")["gap"].median()',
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
        X_more, y_more = SMOTE(random_state=0).fit_resample(X, y)
        X_train, X_test, y_train, y_test = train_test_split(X_more, y_more, random_state=0)
        """,
        f"{SPLIT}\nX_train, y_train = SMOTE(random_state=0).fit_resample(X_train, y_train)",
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


def test_a_scaling_function_becomes_a_scaler(tmp_path):
    leak = "model = Ridge().fit(scale(X_train), y_train)\npredicted = model.predict(scale(X_test))"
    expected = "predict(StandardScaler().fit(X_train).transform(X_test))"
    check("LK103", program(FEATURES, SPLIT, leak), expected, tmp_path)


def test_a_slice_gives_the_training_rows(tmp_path):
    leak = """
        X = MinMaxScaler().fit_transform(X)
        cut = int(len(X) * 0.75)
        X_train, X_test, y_train = X[:cut], X[cut:], y[:cut]
    """
    expected = "MinMaxScaler().fit(X[:int(len(X) * 0.75)]).transform(X)"
    check("LK102", program(FEATURES, leak, MODEL), expected, tmp_path, np.arange(90, ROWS))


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
    expected = "cross_val_predict(make_pipeline(StandardScaler(), PCA(2), Ridge()), X, y"
    check("LK104", program(FEATURES, leak, FOLDS), expected, tmp_path, np.arange(30))


def test_a_search_tunes_the_pipeline(tmp_path):
    before = program(
        FEATURES,
        """
        X = SelectKBest(k=2).fit_transform(X, y)
        grid = {"alpha": [0.1, 1.0]}
        search = GridSearchCV(Ridge(), grid, cv=3)
        search.fit(X, y)
        print(search.best_score_)
        """,
    )
    after = fixed(before)
    assert (codes(before), codes(after)) == ({"LK104"}, set())
    search = run(after, tmp_path, {"data.csv": table(0)})["search"]
    assert list(search.best_params_) == ["ridge__alpha"]
    assert search.best_estimator_[0].n_features_in_ == 3


def test_a_sampler_goes_into_an_imbalanced_learn_pipeline(tmp_path):
    before = program(
        FEATURES,
        """
        X, y = SMOTE(random_state=0).fit_resample(X, y)
        scores = cross_val_score(LogisticRegression(), X, y, cv=3)
        """,
    )
    after = fixed(before)
    assert (codes(before), codes(after)) == ({"LK201"}, set())
    assert "from imblearn.pipeline import make_pipeline" in after
    old, new = (run(text, tmp_path, {"data.csv": table(0)}) for text in (before, after))
    assert len(old["X"]) > len(new["X"]) == ROWS
    assert np.isfinite(new["scores"]).all()


def test_an_early_draw_is_the_same_as_a_stratified_split(tmp_path):
    before = program(
        """
        df = pd.read_csv("data.csv")
        df["gap"] = df["gap"].fillna(df["gap"].median())
        df["gap"] = df["gap"].round()
        X = df[["gap", "b"]]
        y = df["y"]
        X_train, X_test, y_train, y_test = train_test_split(
            X, y, test_size=0.4, stratify=y, random_state=7
        )
        """,
        MODEL,
    )
    found = run(fixed(before), tmp_path, {"data.csv": table(0)})
    assert found["train_rows"] == list(found["X_train"].index)
