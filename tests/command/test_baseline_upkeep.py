"""The `baseline` setting, and the report of entries that match nothing."""

import json

import pytest

import leaklint
from tests.command.samples import CALLER, CLEAN, HELPER, LEAKY
from tests.command.test_baseline import KNOWN, record

SETTING = {"leaklint.toml": 'baseline = "known.json"'}


def stale(project, *arguments, stdin=None):
    lines = project.run(KNOWN, *arguments, stdin=stdin).stderr.splitlines()
    return [line.strip() for line in lines if line.startswith("  ")]


def test_the_setting_is_relative_to_its_file(project, monkeypatch):
    record(project, {**SETTING, "sub/a.py": LEAKY})
    project.write({"sub/b.py": LEAKY, "ci/lint.toml": 'baseline = "../known.json"'})
    assert project.paths() == project.paths("--config=ci/lint.toml") == ["sub/b.py"]
    monkeypatch.chdir("sub")
    assert project.paths() == project.paths("--config=../ci/lint.toml") == ["b.py"]


def test_options_win_over_the_setting(project):
    project.write(SETTING)
    assert project.run("--write-baseline=empty.json").exit_code == 0
    before = record(project, {"a.py": LEAKY})
    assert project.paths() == []
    assert project.paths("--baseline=empty.json") == project.paths("--no-baseline") == ["a.py"]
    assert record(project, {}) == before


def test_each_project_has_its_own_baseline(project):
    for name in ("one", "two"):
        settings = 'baseline = "known.json"\nsrc = ["../lib"]'
        files = {f"{name}/leaklint.toml": settings, f"{name}/train.py": CALLER}
        project.write({**files, "lib/features.py": HELPER})
        assert project.run(name, f"--write-baseline={name}/known.json").exit_code == 0
    assert project.paths() == []
    project.write({"two/tune.py": CALLER})
    assert project.paths() == ["lib/features.py"]
    assert project.paths("one") == []


@pytest.mark.parametrize(
    ("value", "complaint"),
    [('"gone.json"', "cannot read the baseline"), ('""', "path of a file"), ("true", "path of")],
)
def test_a_wrong_setting_is_an_error(project, value, complaint):
    project.write({"leaklint.toml": f"baseline = {value}", "a.py": CLEAN})
    result = project.run()
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_the_python_api_agrees_with_the_command(project):
    record(project, {**SETTING, "features.py": HELPER, "train.py": CALLER})
    assert leaklint.check() == leaklint.check_source(CALLER, "train.py") == []
    assert len(leaklint.check_source(CALLER, "tune.py")) == 1
    assert len(leaklint.check(baseline=False)) == 1
    assert len(leaklint.check_source(CALLER, "train.py", baseline=False)) == 1
    with pytest.raises(leaklint.SettingsError, match="cannot read the baseline"):
        leaklint.check(baseline="gone.json")


def test_a_mended_leak_is_noted_without_failing_or_touching_the_report(project):
    record(project, {"a.py": LEAKY, "b.py": LEAKY})
    project.write({"a.py": CLEAN})
    result = project.run(KNOWN, "--output-format=json")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["findings"] == []
    assert "known.json: 1 entry matches nothing any more" in result.stderr
    assert stale(project) == stale(project, "a.py") == ["LK103 in a.py"]
    assert project.run(KNOWN, "--quiet").stderr == ""
    record(project, {})
    assert stale(project) == []


def test_an_entry_whose_file_is_gone_is_noted(project):
    record(project, {"features.py": HELPER, "train.py": CALLER, "tune.py": CALLER})
    (project.root / "tune.py").unlink()
    assert stale(project) == stale(project, "train.py") == ["LK103 in features.py through tune.py"]


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({}, ["b.py"]),
        ({}, ["--ignore=LK103"]),
        ({}, ["--select=LK3"]),
        ({}, ["--exclude=train.py"]),
        ({"leaklint.toml": 'per-file-ignores = {"train.py" = ["LK1"]}'}, []),
        ({"leaklint.toml": 'per-file-ignores = {"features.py" = ["LK1"]}'}, []),
        ({"train.py": CALLER.replace("scale(X_test)", "= scale(X_test)")}, []),
        ({"features.py": HELPER.replace("return", "return =")}, []),
        ({"features.py": HELPER.replace("return", "return =")}, ["train.py"]),
        ({"features.py": HELPER.replace("return", "return =")}, ["--ignore=LK001"]),
        ({}, ["--stdin-filename=train.py"]),
    ],
    ids=str,
)
def test_an_entry_that_the_run_could_not_match_is_not_noted(project, files, arguments):
    record(project, {"features.py": HELPER, "train.py": CALLER, "b.py": CLEAN})
    project.write(files)
    assert "LK103" not in project.run(*arguments, stdin="").stdout
    assert stale(project, *arguments, stdin="") == []


def test_a_broken_module_between_script_and_helper_makes_no_entry_stale(project):
    middle = f"{CLEAN}import features\ndef scale(rows):\n    return features.scale(rows)\n"
    train = CALLER.replace("from features", "from middle")
    record(project, {"features.py": HELPER, "middle.py": middle, "train.py": train})
    project.write({"middle.py": middle.replace("return", "return =")})
    assert project.places() == [("middle.py", "LK001")]
    assert stale(project) == []


def test_a_commit_without_python_passes_in_silence(project):
    record(project, {"a.py": LEAKY, "notes.txt": LEAKY})
    (project.root / "a.py").unlink()
    assert project.paths("notes.txt") == ["notes.txt"]
    result = project.run(KNOWN, "--only-python", "notes.txt")
    assert (result.exit_code, result.stderr) == (0, "")
