import json
import shutil

import pytest

from tests.command.samples import LEAK_LINE, LEAKY, PREAMBLE, notebook

KNOWN = "--baseline=known.json"


def record(project, files):
    project.write(files)
    assert project.run("--write-baseline=known.json").exit_code == 0
    return project.read("known.json")


@pytest.mark.parametrize(
    "edited",
    [
        "import os\n\n\n" + LEAKY + "print(1)\n",
        LEAKY.replace("\n", "\r\n"),
        PREAMBLE + "if True:\n    " + LEAK_LINE,
        PREAMBLE + "unseen=scaler.fit_transform(  # why\n    X_test,\n)  # so\n",
    ],
    ids=["moved", "crlf", "indented", "reformatted"],
)
def test_a_known_finding_survives_edits(project, edited):
    before = record(project, {"a.py": LEAKY})
    assert record(project, {"a.py": edited}) == before
    assert project.run(KNOWN).exit_code == 0


def test_a_known_finding_survives_moved_cells(project):
    before = record(project, {"a.ipynb": notebook(PREAMBLE, LEAK_LINE, "print(1)")})
    assert record(project, {"a.ipynb": notebook("print(1)", PREAMBLE, "\n" + LEAK_LINE)}) == before


def test_copies_are_new(project):
    record(project, {"a.py": LEAKY})
    project.write({"a.py": LEAKY + LEAK_LINE, "b.py": LEAKY})
    assert len({finding["fingerprint"] for finding in project.findings()}) == 3
    assert [(f["path"], f["line"]) for f in project.findings(KNOWN)] == [("a.py", 9), ("b.py", 8)]
    assert project.run(KNOWN).exit_code == 1


def test_a_copy_in_another_function_is_the_one_reported(project):
    def function(name):
        return f"def {name}():\n    {LEAK_LINE}    return unseen\n{name}()\n"

    record(project, {"a.py": PREAMBLE + function("old")})
    project.write({"a.py": PREAMBLE + function("new") + function("old")})
    assert [finding["line"] for finding in project.findings(KNOWN)] == [9]


def test_a_finding_that_grew_graver_is_new(project):
    record(project, {"a.py": LEAKY, "leaklint.toml": "severity = {LK103 = 'info'}"})
    project.write({"leaklint.toml": ""})
    assert project.paths(KNOWN) == ["a.py"]


def test_a_baseline_holds_in_another_clone_and_folder(project, monkeypatch, tmp_path):
    record(project, {"pyproject.toml": "", "sub/a.py": LEAKY})
    shutil.copytree(project.root, tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone/sub")
    assert project.paths() == ["a.py"]
    assert project.paths("--baseline=../known.json") == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_saved_on_windows(project, encoding):
    text = record(project, {"sub/a.py": LEAKY}).replace("/", "\\\\").replace("\n", "\r\n")
    project.write({"known.json": text.lower().encode(encoding)})
    assert project.paths(KNOWN) == []


def test_the_file_has_a_version_and_a_line_for_each_finding(project):
    assert json.loads(record(project, {"a.py": ""})) == {"version": 2, "findings": []}
    lines = record(project, {"b.py": LEAKY, "a.py": LEAKY}).splitlines()
    assert [json.loads(line.rstrip(","))["path"] for line in lines[3:-2]] == ["a.py", "b.py"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(None, "cannot read"), ("<<<<", "damaged"), ("[]", "not a leaklint"), ('{"version": 9}', "9")],
)
def test_a_wrong_baseline_is_an_error(project, content, complaint):
    project.write({"known.json": content} if content else {})
    result = project.run(KNOWN)
    assert result.exit_code == 2
    assert "known.json" in result.stderr
    assert complaint in result.stderr
