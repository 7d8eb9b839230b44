"""Each fixable shape is run before and after its fix."""

import pytest

from tests.fixes.harness import codes, fixed, held_out_rows_matter, program
from tests.fixes.parts import (
    FEATURES,
    MODEL,
    ONE_FILE,
    SPLIT,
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
