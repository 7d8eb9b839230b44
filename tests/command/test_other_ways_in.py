"""Code that is reached by `%run`, by `sys.path`, from inside a function, or out of order."""

import json

import pytest

from tests.command.samples import CALLER, HELPER, LEAK_LINE, PREAMBLE, notebook

READ = "import pandas as pd\nX, y = pd.read_csv('a.csv'), pd.read_csv('b.csv')['y']\n"
SCALE = "X = StandardScaler().fit_transform(X)\n"
SPLIT = "a, b, u, v = train_test_split(X, y)\n"
JUDGE = "Ridge().fit(a, u).score(b, v)\n"


@pytest.mark.parametrize("magic", ["%run ../lib/common.py", "%run -i './../lib/common.py' --fast"])
def test_a_script_that_a_notebook_runs(project, magic):
    project.write({"pyproject.toml": "", "lib/common.py": READ + SCALE})
    project.write({"notebooks/a.ipynb": notebook(magic, SPLIT + JUDGE)})
    assert project.places() == project.places("lib/common.py") == [("lib/common.py", "LK102")]


@pytest.mark.parametrize(
    "edit",
    [
        "sys.path.append('../tools/lib')",
        "sys.path.insert(0, os.path.join(os.path.dirname(__file__), '..', 'tools', 'lib'))",
        "sys.path.insert(0, str(Path(__file__).parents[1] / 'tools' / 'lib'))",
    ],
)
def test_a_folder_that_one_file_adds_to_the_path(project, edit):
    project.write({"pyproject.toml": "", "tools/lib/features.py": HELPER, "jobs/a.py": CALLER})
    assert project.places() == []
    project.write({"jobs/b.py": f"import os, sys\nfrom pathlib import Path\n{edit}\n{CALLER}"})
    for named in (".", "tools/lib/features.py"):
        (found,) = project.findings(named)
        assert {step["path"] for step in found["trace"]} - {found["path"]} == {"jobs/b.py"}


@pytest.mark.parametrize(
    "inner",
    [
        "    def step():\n        {}    register(step)\n",
        "    class Job:\n        def run(self):\n            {}    return Job\n",
    ],
)
@pytest.mark.parametrize("call", ["", "outer()\n"])
def test_a_definition_inside_a_function(project, inner, call):
    project.write({"a.py": f"{PREAMBLE}def outer():\n{inner.format(LEAK_LINE)}{call}"})
    assert project.places() == [("a.py", "LK103")]


def test_an_inner_function_is_judged_by_its_calls(project):
    inner = "    def scale(X_test):\n        return scaler.fit_transform(X_test)\n"
    project.write({"a.py": f"{PREAMBLE}def outer():\n{inner}    return scale(X_train)\n"})
    assert project.places() == []


@pytest.mark.parametrize(
    ("counts", "levels"),
    [
        ([1, 3, 4, 2], ["error"]),
        ([1, 7, 8, 2], ["info"]),
        ([1, 2, 3, 4], []),
        ([1, 3, 4, None], []),
        ([1, 3, 3, 2], []),
        ([4, 2, 3, 1], []),
    ],
)
def test_the_order_in_which_the_cells_ran(project, counts, levels):
    saved = json.loads(notebook(READ, SPLIT, JUDGE, SCALE))
    for cell, count in zip(saved["cells"], counts, strict=True):
        cell["execution_count"] = count
    project.write({"a.ipynb": json.dumps(saved)})
    found = project.findings()
    assert [each["severity"] for each in found] == levels
    assert all("cells last ran" in each["message"] and not each["fixable"] for each in found)
