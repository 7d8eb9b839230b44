"""Scripts that break different rules at one place of a helper give the most specific finding."""

import pytest

from tests.command.test_baseline import KNOWN, record

HELPER = """\
from sklearn.preprocessing import StandardScaler


def scaled(X):
    return StandardScaler().fit_transform(X)
"""
LOAD = """\
import pandas as pd
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.svm import SVC

from prepare import scaled

X, y = scaled(pd.read_csv("a.csv")), pd.read_csv("b.csv")
"""
FOLDS = {"prepare.py": HELPER, "folds.py": LOAD + "print(cross_val_score(SVC(), X, y))\n"}
HOLDOUT = {
    "holdout.py": LOAD + "a, b, u, v = train_test_split(X, y)\nSVC().fit(a, u).score(b, v)\n"
}


def test_the_most_specific_rule_stands_for_both_scripts(project):
    project.write(FOLDS | HOLDOUT)
    assert [each["code"] for each in project.findings()] == ["LK102"]
    assert [each["code"] for each in project.findings("folds.py")] == ["LK104"]


@pytest.mark.parametrize("paths", [[], ["folds.py"], ["holdout.py"], ["prepare.py"]], ids=str)
def test_a_baseline_knows_the_beaten_finding(project, paths):
    record(project, FOLDS | HOLDOUT)
    assert project.findings(KNOWN, *paths) == []


@pytest.mark.parametrize(
    ("old", "new"), [(FOLDS, HOLDOUT), (FOLDS | HOLDOUT, {"more.py": FOLDS["folds.py"]})]
)
def test_another_script_at_a_known_place_is_new(project, old, new):
    record(project, old)
    project.write(new)
    assert [each["code"] for each in project.findings(KNOWN)] == ["LK102"]
