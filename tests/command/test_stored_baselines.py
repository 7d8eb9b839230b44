"""Baselines that 0.1.0 wrote hide what they hid, wherever the findings now sit."""

import json
import shutil
from pathlib import Path

import pytest

from leaklint.rules.registry import CHECKS
from tests.command.samples import CLEAN, LEAK_LINE
from tests.command.test_baseline import KNOWN
from tests.command.test_baseline_upkeep import stale

STORED = Path(__file__).parents[2] / "fixtures" / "baselines"


def unpack(project, case):
    shutil.copytree(STORED / case, project.root, dirs_exist_ok=True)
    project.write({"leaklint.toml": ""})


def move(monkeypatch, code, moved):
    check = CHECKS[code]
    monkeypatch.setitem(CHECKS, code, lambda lineage: map(moved, check(lineage)))


def to_the_aggregate(report):
    return report._replace(site=report.operation)


def to_the_call(report):
    former = [report.site, *report.former_sites]
    return report._replace(site=report.site.outermost, former_sites=former)


def assert_all_hidden(project, name="known.json"):
    assert project.findings()
    result = project.run(f"--baseline={name}", "--output-format=json")
    assert json.loads(result.stdout)["findings"] == []
    assert "any more" not in result.stderr


def stored_fingerprints(project):
    return {entry["fingerprint"] for entry in json.loads(project.read("known.json"))["findings"]}


@pytest.mark.parametrize("case", ["unmoved", "uncut_aggregate", "own_transformer"])
def test_it_hides_what_it_hid_and_can_be_upgraded(project, case):
    unpack(project, case)
    assert_all_hidden(project)
    assert "upgrade it with --write-baseline" in project.run(KNOWN).stderr
    assert project.run(KNOWN, "--write-baseline=known.json").exit_code == 0
    assert json.loads(project.read("known.json"))["version"] == 2
    assert_all_hidden(project)
    assert "upgrade" not in project.run(KNOWN).stderr


def test_it_hides_a_choice_at_whichever_score_it_was_recorded(project):
    unpack(project, "several_scores")
    for number in range(1, 6):
        assert_all_hidden(project, f"known-{number}.json")


def test_fingerprints_keep_their_values(project):
    unpack(project, "unmoved")
    assert {each["fingerprint"] for each in project.findings()} == stored_fingerprints(project)


@pytest.mark.parametrize(
    ("case", "code", "moved", "path"),
    [
        ("uncut_aggregate", "LK302", to_the_aggregate, "features.py"),
        ("own_transformer", "LK102", to_the_call, "train.py"),
    ],
)
def test_it_hides_a_finding_that_has_moved(project, monkeypatch, case, code, moved, path):
    unpack(project, case)
    move(monkeypatch, code, moved)
    [finding] = project.findings()
    assert finding["path"] == path
    assert finding["fingerprint"] not in stored_fingerprints(project)
    assert_all_hidden(project)
    assert project.paths(KNOWN, "train.py") == []


def test_an_entry_hides_one_moved_finding_only(project, monkeypatch):
    unpack(project, "own_transformer")
    move(monkeypatch, "LK102", to_the_call)
    project.write({"tune.py": project.read("train.py")})
    assert project.paths() == ["train.py", "tune.py"]
    assert len(project.paths(KNOWN)) == 1


def test_a_further_copy_is_new(project):
    unpack(project, "unmoved")
    project.write({"copies.py": project.read("copies.py") + LEAK_LINE})
    assert [(each["path"], each["line"]) for each in project.findings(KNOWN)] == [("copies.py", 11)]


def test_only_a_run_over_the_whole_project_notes_stale_entries(project):
    unpack(project, "unmoved")
    project.write({"train.py": CLEAN})
    (project.root / "notebooks/study.ipynb").unlink()
    assert stale(project) == [
        "LK103 in features.py",
        "LK001 in notebooks/study.ipynb",
        "LK102 in notebooks/study.ipynb",
    ]
    assert stale(project, "features.py") == stale(project, "notebooks") == []
