"""A finding is known while the baseline holds each of its causes."""

import json
import shutil

import pytest

from tests.command.samples import CALLER, HELPER, LEAK_LINE, LEAKY, PREAMBLE, notebook
from tests.command.test_baseline import KNOWN, record

SNAPSHOT = """\
import pandas as pd
from sklearn.svm import SVC


def features(events, as_of):
    table = (as_of - events.groupby("user")["ts"].max()).dt.days.to_frame("idle")
    return table


events = pd.read_csv("events.csv", parse_dates=["ts"])
X = features(events, pd.Timestamp("2024-04-01"))
SVC().fit(X, pd.read_csv("labels.csv")["churned"])
"""
SECOND_AGGREGATE = '    table["spent"] = events.groupby("user")["total"].sum()\n    return table'

LOAD = 'import pandas as pd\nX, y = pd.read_csv("a.csv"), pd.read_csv("b.csv")\n'
TRAIN = """\
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
a, b, u, v = train_test_split(X, y)
SVC().fit(a, u).score(b, v)
"""
STANDARDISED = "X = (X - X.mean()) / X.std()\n"
SHARED = {"features.py": HELPER, "train.py": CALLER}


def study(step):
    return LOAD + step + TRAIN


def traced(finding):
    return {(step["path"], step["line"]) for step in finding["trace"]}


@pytest.mark.parametrize("paths", [[], ["tune.py"], ["features.py"]], ids=str)
def test_a_new_script_that_leaks_through_a_known_helper_is_new(project, paths):
    record(project, SHARED)
    project.write({"tune.py": CALLER})
    [finding] = project.findings(KNOWN, *paths)
    assert finding["path"] == "features.py"
    assert ("tune.py", 8) in traced(finding)
    assert project.run(KNOWN, *paths).exit_code == 1
    assert project.findings(KNOWN, "train.py") == []


@pytest.mark.parametrize("paths", [[], ["tune.py"]], ids=str)
def test_a_new_caller_of_a_module_that_also_calls_itself_is_new(project, paths):
    body = "".join(f"    {line}\n" for line in study(STANDARDISED).splitlines())
    record(project, {"job.py": f"def run():\n{body}run()\n"})
    project.write({"tune.py": "from job import run\nrun()\n"})
    [finding] = project.findings(KNOWN, *paths)
    assert ("tune.py", 2) in traced(finding)


def test_a_new_script_that_trains_on_the_leaky_table_of_a_module_is_new(project):
    script = "from table import X, y\n" + TRAIN
    record(project, {"table.py": LOAD + STANDARDISED, "train.py": script})
    assert project.paths(KNOWN) == []
    project.write({"tune.py": script})
    assert project.paths(KNOWN) == project.paths(KNOWN, "tune.py") == ["table.py"]


def test_a_second_leaking_call_in_a_known_script_is_new(project):
    record(project, SHARED)
    more = 'A_train, A_test = train_test_split(pd.read_csv("b.csv"))\nscale(A_train)\n'
    project.write({"train.py": CALLER + more + "other = scale(A_test)\n"})
    [finding] = project.findings(KNOWN)
    assert ("train.py", 11) in traced(finding)


def test_a_second_uncut_aggregate_is_new(project):
    record(project, {"a.py": SNAPSHOT})
    assert project.findings(KNOWN) == []
    project.write({"a.py": SNAPSHOT.replace("    return table", SECOND_AGGREGATE)})
    [finding] = project.findings(KNOWN)
    assert finding["code"] == "LK302"
    assert ("a.py", 7) in {("a.py", finding["line"]), *traced(finding)}


@pytest.mark.parametrize("line", [STANDARDISED, "X = (X - X.mean()) / X.mean()\n"])
def test_a_second_statistic_on_a_known_line_is_new(project, line):
    record(project, {"a.py": study("X = (X - X.mean())\n")})
    project.write({"a.py": study(line)})
    [finding] = project.findings(KNOWN)
    step = finding["trace"][0]
    assert (step["line"], step["column"], step["message"]) == (3, 22, "not in the baseline")


@pytest.mark.parametrize("mark", ["pyproject.toml", ".git/HEAD"])
def test_two_projects_that_hold_the_same_line_are_told_apart(project, monkeypatch, mark):
    record(project, {f"old/{mark}": "", "old/a.py": LEAKY})
    project.write({f"new/{mark}": "", "new/a.py": LEAKY})
    assert project.paths(KNOWN) == project.paths(KNOWN, "new") == ["new/a.py"]
    assert project.paths(KNOWN, "old") == []
    monkeypatch.chdir("new")
    assert project.paths("--baseline=../known.json") == ["a.py"]


@pytest.mark.parametrize(
    "edited",
    [
        study("X = X - X.mean()\n"),
        study("X = X / X.std()\n"),
        study("X = (\n    (X - X.mean())\n    / X.std()\n)\n"),
        study(STANDARDISED) + "SVC(C=2).fit(a, u).score(b, v)\n",
    ],
    ids=["first cause left", "second cause left", "one line made two", "another model"],
)
def test_edits_that_add_no_cause(project, edited):
    record(project, {"a.py": study(STANDARDISED)})
    project.write({"a.py": edited})
    assert project.paths()
    assert project.paths(KNOWN) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("X = ((X - X.mean())\n  / X.std())\n", STANDARDISED),
        ("X = X - X.quantile(.5)\n", "X = X - X.quantile(0.50)\n"),
        ("X = X - (X[u'it\\'s']).mean()\n", 'X = X - X["it\'s"].mean()\n'),
        ("X = X - X.mean(\n    axis=0,  # why\n)\n", "X = X - X.mean(axis=0)\n"),
    ],
)
def test_a_formatter_changes_nothing(project, before, after):
    record(project, {"a.py": study(before)})
    project.write({"a.py": study(after)})
    assert project.paths()
    assert project.paths(KNOWN) == []
    assert "any more" not in project.run(KNOWN).stderr


@pytest.mark.parametrize(
    "caller",
    [
        CALLER.replace("X_test", "held_out").replace("unseen =", "scaled ="),
        CALLER.replace("unseen = scale(X_test)", "def main():\n    return scale(X_test)\nmain()"),
        CALLER + "again = scale(X_train)\n",
    ],
    ids=["renamed", "moved into a function", "a call that does not leak"],
)
def test_edits_in_the_caller_change_nothing(project, caller):
    record(project, SHARED)
    project.write({"train.py": caller})
    assert project.paths() == ["features.py"]
    assert project.paths(KNOWN) == []


def test_a_file_that_only_imports_a_leaky_script_adds_no_cause(project):
    before = record(project, {"train.py": study(STANDARDISED)})
    project.write({"plot.py": "from train import a\ncentre = a.mean()\n"})
    assert project.paths(KNOWN) == []
    assert record(project, {}) == before


def test_a_leak_that_shows_only_through_an_import_can_be_recorded(project):
    files = {"table.py": LOAD + STANDARDISED, "train.py": "from table import X, y\n" + TRAIN}
    files |= {
        "plot.py": "from train import a\ncentre = a.mean()\n",
        "leaklint.toml": 'exclude = ["train.py"]',
    }
    [entry, _] = json.loads(record(project, files))["findings"]
    assert entry["through"] is None
    assert project.paths() == ["table.py"]
    assert project.paths(KNOWN) == []
    assert "any more" not in project.run(KNOWN).stderr


def test_a_copy_above_the_known_one_is_the_one_reported(project):
    record(project, {"a.py": LEAKY})
    project.write({"a.py": PREAMBLE + LEAK_LINE.replace("unseen", "other") + LEAK_LINE})
    assert [finding["line"] for finding in project.findings(KNOWN)] == [8]


def test_unreadable_code_and_idle_comments_can_be_recorded(project):
    record(project, {"a.ipynb": notebook(LEAKY, "x = = 1"), "b.py": "x = 1  # leaklint: ignore\n"})
    assert {code for _, code in project.places()} == {"LK001", "LK002", "LK103"}
    assert project.places(KNOWN) == []


@pytest.mark.parametrize("cache", ["--no-cache", "--cache-dir=cache"])
def test_each_file_alone_agrees_with_the_whole_tree(project, cache):
    twice = HELPER.replace(
        "    return",
        "    if again:\n        return StandardScaler().fit_transform(rows)\n    return",
    )
    files = {
        "features.py": twice.replace("(rows):", "(rows, again=False):"),
        "train.py": CALLER,
        "tune.py": CALLER.replace("scale(X_test)", "scale(X_test, True)"),
        "look.ipynb": notebook(CALLER),
    }
    assert len(json.loads(record(project, files))["findings"]) == 3
    for path in (*files, ".", *files):
        result = project.run(KNOWN, cache, "--force-exclude", path)
        assert result.exit_code == 0
        assert "Left out" in result.stderr
        assert "any more" not in result.stderr


def test_a_baseline_in_a_side_folder_holds_in_a_clone_and_through_a_link(project, tmp_path):
    project.write(SHARED)
    assert project.run("--write-baseline=ci/known.json").exit_code == 0
    [entry] = json.loads(project.read("ci/known.json"))["findings"]
    assert (entry["path"], entry["through"]) == ("../features.py", "../train.py")
    clone, link = tmp_path / "clone", tmp_path / "link"
    shutil.copytree(project.root, clone)
    link.symlink_to(clone)
    for checked, holder in [(clone, clone), (link, clone), (clone, link)]:
        assert project.paths(checked)
        assert project.paths(checked, f"--baseline={holder}/ci/known.json") == []
