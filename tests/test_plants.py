"""The planters of the recall benchmark make the edits that they name, and no others."""

import ast
from collections import Counter
from textwrap import dedent

import pytest

from benchmarks.plants import drawing
from benchmarks.plants.planters import PLANTERS, plants_in
from benchmarks.plants.scripts import Project
from benchmarks.plants.trials import outcomes

TABULAR = """
    import pandas as pd
    from imblearn.over_sampling import SMOTE
    from sklearn.model_selection import train_test_split
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    table = pd.read_csv("cafés.csv")
    X = table.drop(
        columns=["closed"]
    )
    y = table["closed"]
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    scaler, sampler = StandardScaler(), SMOTE()
    note = "é"; scaled_train = scaler.fit_transform(X_train)
    scaled_test = scaler.transform(X_test)
    model = SVC().fit(scaled_train, y_train)
    print(model.score(scaled_test, y_test))
    plain = SVC()
    plain.fit(X_train, y_train)
    print(plain.score(X_test, y_test))
"""
TEMPORAL = """
    import pandas as pd
    sales = pd.read_csv("sales.csv", parse_dates=["date"])
    sales["lag"] = sales.units.shift(7)
    sales["rolling"] = sales.price.rolling(5).mean()
    train = sales[sales.date < cutoff].copy()
    test = sales[sales.date >= cutoff]
    history = sales.loc[sales.date < cutoff]
    spend = history.groupby("shop").price.sum()
    train_part, test_part = train_test_split(sales, shuffle=False)
    search = GridSearchCV(model, grid, cv=TimeSeriesSplit(3))
    train_rows = sales.iloc[:800]
    test_rows = sales.iloc[800:]
    scaler.fit(train_rows.values)
    model.fit(train.drop(columns="units"), train.units)
"""
DEEP = """
    val_set, test_set, X_val, X_test = load()
    val_data = read(side="val")
    test_data = read(side="test")
    val_loader = DataLoader(val_set)
    test_loader = DataLoader(test_set)
    for epoch in range(9):
        val_loss = measure(net, val_loader)
        test_loss = measure(net, test_loader)
        if val_loss < best:
            best = val_loss
    model.fit(X, y, validation_data=X_val, callbacks=[EarlyStopping()])
"""
EDITS = [
    (TABULAR, "refit-on-held-out", "scaled_test = scaler.fit_transform(X_test)"),
    (TABULAR, "fit-on-stacked", "scaler.fit(np.concatenate([X_train, X_test])).transform(X_train)"),
    (TABULAR, "fit-on-stacked", "import pandas as pd; import numpy as np"),
    (TABULAR, "fit-on-all-rows", 'note = "é"; scaled_train = scaler.fit(X).transform(X_train)'),
    (TABULAR, "train-on-all-rows", "plain.fit(X, y)"),
    (TABULAR, "oversample-before-split", "X, y = SMOTE().fit_resample(X, y); X_train"),
    (TABULAR, "target-kept", "X = (table.copy()"),
    (TEMPORAL, "look-ahead", "shift(-7)"),
    (TEMPORAL, "look-ahead", "rolling(5, center=True)"),
    (TEMPORAL, "training-cut-off-removed", "train = sales.copy()"),
    (TEMPORAL, "event-cut-off-removed", "history = sales\n"),
    (TEMPORAL, "shuffle-time-split", "shuffle=True)\nsearch"),
    (TEMPORAL, "shuffle-time-split", "cv=KFold(n_splits=5, shuffle=True)"),
    (TEMPORAL, "shuffle-time-split", "sales = sales.sample(frac=1); train_rows"),
    (DEEP, "validation-loader-of-test", "val_loader = DataLoader(test_set)"),
    (DEEP, "choose-on-test", "val_loss = measure(net, test_loader)"),
    (DEEP, "compare-test-score", "if test_loss < best:\n        best = test_loss"),
    (DEEP, "validation-side-is-test", "val_data = read(side='test')"),
    (TEMPORAL, "fit-before-the-cut", "scaler.fit(sales.values)"),
    (DEEP, "stop-on-test", "validation_data=X_test"),
]


def planted(text, path="study.py"):
    return list(plants_in(Project({path: dedent(text)})))


@pytest.mark.parametrize(("text", "kind", "expected"), EDITS, ids=[each[1] for each in EDITS])
def test_a_plant_is_valid_python_with_every_line_in_its_place(text, kind, expected):
    [plant] = [each for each in planted(text) if each.kind == kind and expected in each.text]
    ast.parse(plant.text)
    assert plant.text.count("\n") == dedent(text).count("\n")


def test_every_planter_is_tested():
    assert {kind for _, kind, _ in EDITS} == set(PLANTERS)


@pytest.mark.parametrize(
    "text",
    [
        "s.fit(X_train)\ns.transform(X_train)",
        "s.fit(y_train)\ns.transform(y_test)",
        "s = Normalizer()\ns.fit(X_train)\ns.transform(X_test)",
        "s.fit(X_train)\nother.transform(X_test)",
        "def unused(X_train, X_test):\n    s.fit(X_train)\n    s.transform(X_test)",
        "def a():\n    b()\ndef b():\n    s.fit(X_train)\n    s.transform(X_test)",
        "SCALE = False\nif SCALE:\n    s.fit(X_train)\n    s.transform(X_test)",
        "s.fit(X_train)\nTSNE().fit_transform(s.transform(X_test))",
        "t['lag'] = t.units.shift(1)\nX = t[['price', 'day']]",
        "features = t.drop(columns='k')\ny = t['k']\nlen(features)",
        "a, a_test = train_test_split(rows, shuffle=False)",
        "import numpy\nfolds = TimeSeriesSplit()",
        "X = t.drop(columns='k')\ny = t['k']\nX = X[chosen]",
        "X_val, X_test = load()\nnet.fit(X, y, validation_data=X_val)",
        "val_loader = load()\nloss = run(val_loader)\nif loss < best:\n    best = loss",
    ],
)
def test_nothing_is_planted_where_the_edit_would_be_no_leak(text):
    assert planted(f"{text}\nmodel.fit(X, y)") == []


def test_nothing_is_planted_where_no_model_gets_the_rows():
    assert planted("s.fit(X_train)\ns.transform(X_test)") == []


def test_unit_tests_get_no_plants():
    assert planted(TABULAR, "tests/study.py") == []


def test_a_function_that_another_file_calls_gets_plants():
    helper = "def scale(X_train, X_test):\n    s.fit(X_train)\n    s.transform(X_test)"
    project = Project(
        {"steps.py": helper, "run.py": "import steps\nsteps.scale(a, b)\nmodel.fit(a)"}
    )
    assert [each.path for each in plants_in(project)] == ["steps.py"]
    namesake = Project({"steps.py": helper, "run.py": "import steps\nown.scale(a)\nmodel.fit(a)"})
    assert list(plants_in(namesake)) == []


def test_a_draw_is_capped_and_repeatable():
    project = Project({f"study{n}.py": dedent(TABULAR) for n in range(9)})
    plants = drawing.drawn(project, "seed")
    assert plants == drawing.drawn(project, "seed")
    assert len(plants) == drawing.PER_PROJECT
    assert max(Counter(each.path for each in plants).values()) <= drawing.PER_FILE
    assert {each.kind for each in plants} == {each.kind for each in planted(TABULAR)}


def test_only_a_new_finding_of_the_family_counts(tmp_path):
    [refit] = [each for each in planted(TABULAR) if each.kind == "refit-on-held-out"]
    [kept] = [each for each in planted(refit.text) if each.kind == "target-kept"]
    file = tmp_path / "study.py"
    (tmp_path / ".gitignore").write_text("study.py", encoding="utf-8")
    file.write_text(dedent(TABULAR), encoding="utf-8")
    assert list(outcomes(tmp_path, [refit])) == ["found"]
    assert file.read_text(encoding="utf-8") == dedent(TABULAR)
    file.write_text(refit.text, encoding="utf-8")
    assert list(outcomes(tmp_path, [refit, kept])) == ["missed", "found"]
