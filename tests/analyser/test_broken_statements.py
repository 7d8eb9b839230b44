"""A broken statement fails a build only where it could hold a leak."""

import json

import pytest

from leaklint import check_source

STUDY = "from sklearn.svm import SVC\nmodel = SVC().fit(X_train, y_train)"


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": each} for each in cells]})


@pytest.mark.parametrize(
    ("broken", "level"),
    [
        ("width = ", "info"),
        ("print(len(paths[1])", "info"),
        ("search(X_train, trials=9, ...)", "info"),
        ("rows = scaler.fit_transform(rows,,)", "warning"),
        ("a, b = train_test_split(rows,,)", "warning"),
        ("rows = prepare(X_test,,)", "warning"),
    ],
)
def test_a_broken_statement(broken, level):
    for name, text in (("a.ipynb", notebook(STUDY, broken)), ("a.py", f"{STUDY}\n{broken}\n")):
        (finding,) = check_source(text, name)
        assert (finding.code, finding.severity) == ("LK001", level)
