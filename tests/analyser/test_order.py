"""No finding depends on the order of definitions, methods or files."""

import ast
import random
from pathlib import Path

import pytest

import leaklint
from tests.projects import as_project

FIXTURES = Path(__file__).parents[2] / "fixtures"
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
STUDY = """
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

class Study:
    def read(self):
        self.rows = pd.read_csv("a.csv")
    def choose(self):
        self.X, self.y = self.rows.drop(columns="y"), self.rows["y"]
    def scale(self):
        self.scaled = StandardScaler().fit_transform(self.X)
    def part(self):
        self.a, self.b, self.u, self.v = train_test_split(self.scaled, self.y)
    def learn(self):
        self.model = Ridge().fit(self.a, self.u)
    def judge(self):
        return self.model.score(self.b, self.v)

def inner(X_test):
    return StandardScaler().fit_transform(X_test)
def middle(rows):
    return inner(rows)
def outer(X_train):
    return middle(X_train)
"""


def shuffled(text, rng):
    """Moves each definition only among its neighbours, and never past a use at definition time."""
    tree = ast.parse(text)
    for owner in [tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))]:
        names = [node.name for node in owner.body if isinstance(node, DEFINITIONS)]
        run = []
        for at, node in enumerate([*owner.body, None]):
            if isinstance(node, DEFINITIONS) and is_free(node, names):
                run.append(at)
            else:
                moved = rng.sample([owner.body[each] for each in run], len(run))
                for place, each in zip(run, moved, strict=True):
                    owner.body[place] = each
                run = []
    return ast.unparse(tree) + "\n"


def is_free(node, names):
    needs = [*node.decorator_list, *getattr(node, "bases", ())]
    used = {name.id for each in needs for name in ast.walk(each) if isinstance(name, ast.Name)}
    return names.count(node.name) == 1 and used.isdisjoint(names)


def findings(text):
    lines = text.splitlines()
    found = leaklint.check_source(text, select="ALL", fixes=False)
    return sorted((each.code, each.severity, lines[each.line - 1].strip()) for each in found)


@pytest.mark.parametrize("seed", range(10))
def test_methods_run_in_the_order_of_their_data(seed):
    assert findings(shuffled(STUDY, random.Random(seed))) == [
        ("LK102", "info", "self.scaled = StandardScaler().fit_transform(self.X)")
    ]


def test_the_order_of_definitions_in_the_fixtures():
    reordered = 0
    for case in sorted(FIXTURES.glob("*/LK*/*.py")):
        text = case.read_text(encoding="utf-8")
        if text.count("def ") > 1:
            plain = ast.unparse(ast.parse(text)) + "\n"
            for variant in {shuffled(text, random.Random(seed)) for seed in range(3)} - {plain}:
                reordered += 1
                assert findings(variant) == findings(plain), case
    assert reordered > 50


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_files_and_their_workers(seed, tmp_path, monkeypatch):
    for number, case in enumerate(
        each for each in sorted(FIXTURES.glob("*/LK*/*")) if each.is_dir()
    ):
        as_project(case, tmp_path / f"case{number}")
    expected = leaklint.check(tmp_path, select="ALL", fixes=False)
    assert len(expected) > 10

    rng, run_jobs = random.Random(seed), leaklint.checking.checker.run_jobs
    monkeypatch.setattr(
        "leaklint.checking.checker.run_jobs",
        lambda jobs, *rest: run_jobs(rng.sample(jobs, len(jobs)), *rest),
    )
    files = sorted(each for each in tmp_path.rglob("*") if each.suffix in (".py", ".ipynb"))
    rng.shuffle(files)
    assert leaklint.check(files, select="ALL", fixes=False, jobs=1 + seed % 2) == expected


def test_what_one_entry_writes_to_a_module_stays_its_own(tmp_path):
    files = {
        "pyproject.toml": "",
        "state.py": "from sklearn.preprocessing import StandardScaler\nheld = []\n"
        "def scale():\n    return StandardScaler().fit_transform(held[0])\n",
        "a.py": "import state\nstate.held.append(X_test)\nmodel.fit(X_train)\n",
        "b.py": "import state\nstate.held.append(X_train)\nmodel.fit(state.scale())\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert leaklint.check(tmp_path) == []
    (tmp_path / "c.py").write_text(files["a.py"] + "state.scale()\n", encoding="utf-8")
    assert [each.code for each in leaklint.check(tmp_path)] == ["LK103"]
