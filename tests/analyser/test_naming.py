"""Help names the variables that a reader finds at the reported line, or none."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import leaklint
from benchmarks.quoted_names import ASTRAY, kinds_of_names
from tests.projects import as_project

FIXTURES = Path(__file__).parents[2] / "fixtures"
TABLE = "df = pd.read_csv('a.csv')\nX, y = df.drop(columns='y'), df['y']\n"
SPLIT = "a, b, u, v = train_test_split(X, y)\n"
FILES = "train, test = pd.read_csv('train.csv'), pd.read_csv('test.csv')\n"
JUDGE = "print(SVC().fit(a, u).score(b, v))\n"
SCALE = "StandardScaler().fit_transform"
HELPER = f"def scale(rows):\n    return {SCALE}(rows)\n"


def named(finding):
    return re.findall("`(.*?)`", finding.help)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        pytest.param(f"{TABLE}X = {SCALE}(X)\n{SPLIT}{JUDGE}", "a b", id="the split below"),
        pytest.param(f"{HELPER}{TABLE}X = scale(X)\n{SPLIT}{JUDGE}", "", id="a caller's, later"),
        pytest.param(
            f"{HELPER}{TABLE}{SPLIT}a = scale(a)\nb = scale(b)\n{JUDGE}", "a b", id="globals"
        ),
        pytest.param(
            f"{HELPER}def run(X, y):\n    {SPLIT}    a, b = scale(a), scale(b)\n    {JUDGE}",
            "",
            id="a caller's locals",
        ),
        pytest.param(
            f"def scale(old, new):\n    return {SCALE}(old), {SCALE}(new)\n"
            f"{TABLE}{SPLIT}a, b = scale(a, b)\n{JUDGE}",
            "old new",
            id="parameters",
        ),
        pytest.param(
            f"def scale(a):\n    return {SCALE}(a)\n"
            f"{TABLE}{SPLIT}c = scale(a)\nb = scale(b)\nSVC().fit(c, u).score(b, v)",
            "c b",
            id="a global that a parameter hides",
        ),
        pytest.param(
            f"{FILES}train_ages, test_ages = train[['age']], test[['age']]\n{SCALE}(test_ages)",
            "train_ages test_ages",
            id="the operand and its like",
        ),
        pytest.param(
            f"{FILES}kept = train\ntrain = 0\n{SCALE}(test)", "kept test", id="bound anew"
        ),
        pytest.param(f"{FILES}kept = train\ndel train\n{SCALE}(test)", "kept test", id="deleted"),
        pytest.param(
            f"{FILES}ids = train['id']\ndel train\n{SCALE}(test)", "test", id="another column"
        ),
        pytest.param(
            f"{FILES}for part in (train, test):\n    part['x'] = {SCALE}(part[['x']])",
            "train test",
            id="a loop over both sides",
        ),
        pytest.param(
            "class Study:\n    def run(self, X, y):\n"
            "        self.old, self.new = train_test_split(X)\n"
            f"        return {SCALE}(self.new)",
            "self.old self.new",
            id="attributes",
        ),
        pytest.param(f"{SCALE}(X_train)\n{SCALE}(X_test)", "X_train X_test", id="a fragment"),
    ],
)
def test_the_variables_that_help_names(text, names):
    (finding,) = leaklint.check_source(text, fixes=False)
    assert named(finding) == names.split()


def test_no_name_comes_from_another_module(tmp_path):
    (tmp_path / "prepare.py").write_text(
        f"def scale(rows):\n    return {SCALE}(rows)\n"
        "def reduce(step, rows):\n    return step.fit_transform(rows)\n"
    )
    (tmp_path / "train.py").write_text(
        f"from prepare import *\n{TABLE}{SPLIT}a, b = scale(a), scale(b)\n{JUDGE}"
        "pca = PCA()\ncross_val_score(SVC(), reduce(pca, X), y)\n"
    )
    refit, unpiped = leaklint.check(tmp_path, fixes=False)
    assert refit.help == "fit on the training rows and only transform the held-out rows"
    assert unpiped.help.startswith("put PCA in a `Pipeline`")
    assert ("a", ASTRAY) in kinds_of_names(replace(refit, help="fit on `a`"), tmp_path)


@pytest.mark.parametrize(
    "folder", sorted(FIXTURES.glob("*/LK*")), ids=lambda f: "/".join(f.parts[-2:])
)
def test_every_quoted_name_in_the_fixtures_is_in_scope(folder, tmp_path):
    astray = [
        (case.name, finding.line, name)
        for case in sorted(folder.glob("leak_*"))
        for finding in leaklint.check(
            as_project(case, tmp_path / case.stem), select="ALL", ignore="LK0", fixes=False
        )
        for name, kind in kinds_of_names(finding, tmp_path / case.stem)
        if kind == ASTRAY
    ]
    assert astray == []
