"""Which of the definitions that nobody calls are run."""

import pytest

import leaklint

IMPORTS = "import pandas as pd\nfrom sklearn.svm import SVC\n"
TRAINS = "SVC().fit(rows, rows['paid'])"


def codes(tmp_path, code, **modules):
    for name, text in {"a": code, **modules}.items():
        (tmp_path / f"{name}.py").write_text(IMPORTS + text, encoding="utf-8")
    return [each.code for each in leaklint.check(tmp_path / "a.py", fixes=False)]


def test_a_function_that_trains_is_run(tmp_path):
    assert codes(tmp_path, f"def learn(rows):\n    {TRAINS}\n") == ["LK401"]


def test_an_estimator_is_judged_only_where_it_is_used(tmp_path):
    estimator = f"class Learner:\n    def learn(self, rows):\n        {TRAINS}\n"
    assert codes(tmp_path, estimator) == []
    assert codes(tmp_path, estimator + "Learner().learn(pd.read_csv('a.csv'))\n") == ["LK401"]


@pytest.mark.parametrize("gets", ["rows = pd.read_csv('a.csv')", "rows = self.X_val"])
def test_a_class_that_shows_its_rows_is_run(gets, tmp_path):
    code = f"class Study:\n    def run(self):\n        {gets}\n        {TRAINS}\n"
    assert "LK401" in codes(tmp_path, code)


@pytest.mark.parametrize(
    ("heading", "calls", "is_run"),
    [
        ("def start():", 2, True),
        ("def start():", 3, False),
        ("def main():", 6, True),
        ("@cli.command()\ndef start():", 6, True),
    ],
)
def test_only_a_command_is_run_for_what_lies_far_off(heading, calls, is_run, tmp_path):
    links = "".join(f"def step{n}(rows):\n    step{n - 1}(rows)\n" for n in range(2, calls + 1))
    helpers = f"{links}def step1(rows):\n    SVC().fit(rows[['a', 'b']], rows['paid'])\n"
    code = (
        f"import b\n{heading}\n    rows = pd.read_csv('a.csv')\n"
        f"    rows['a'] = rows['paid'] * 2\n    b.step{calls}(rows)\n"
    )
    assert codes(tmp_path, code, b=helpers) == ["LK401"] * is_run


@pytest.mark.parametrize(("others", "level"), [(1, "error"), (4, "info")])
def test_names_keep_their_level_only_in_a_fragment(others, level):
    code = "def prepare(X_train, X_test):\n    return StandardScaler().fit_transform(X_test)\n"
    code += "".join(f"def other_{at}():\n    pass\n" for at in range(others))
    found = leaklint.check_source(code)
    assert [(each.code, str(each.severity)) for each in found] == [("LK103", level)]
