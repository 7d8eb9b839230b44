"""A broken statement fails a build only where it could hold a leak."""

import json

import pytest

from leaklint import check_source

STUDY = "from sklearn.svm import SVC\nmodel = SVC().fit(X_train, y_train)"


@pytest.mark.parametrize(
    ("broken", "level"),
    [
        ("width = ", "info"),
        ("print(len(paths[1])", "info"),
        ("rows = scaler.fit_transform(rows,,)", "warning"),
        ("a, b = train_test_split(rows,,)", "warning"),
        ("rows = prepare(X_test,,)", "warning"),
    ],
)
def test_a_broken_cell(broken, level):
    cells = [{"cell_type": "code", "source": each} for each in (STUDY, broken)]
    (finding,) = check_source(json.dumps({"cells": cells}), "a.ipynb")
    assert (finding.code, finding.severity) == ("LK001", level)


def test_a_script_that_cannot_run_is_a_warning():
    (finding,) = check_source(f"{STUDY}\nwidth = \n")
    assert (finding.code, finding.severity) == ("LK001", "warning")
