import pytest

from leaklint.core.findings import Severity
from leaklint.core.selection import DEFAULT_RULES, choose_rules
from leaklint.core.settings import SettingsError, settings_for
from tests.command.samples import LEAKY


@pytest.mark.parametrize(
    ("select", "extend", "ignore", "expected"),
    [
        (["lk4"], [], [], {"LK001", "LK401", "LK402"}),
        (["Fit-On-Test, LK301"], ["LK504"], [], {"LK001", "LK103", "LK301", "LK504"}),
        (["LK402"], [], ["LK4"], {"LK001", "LK402"}),
        (["LK4"], [], ["LK402", "LK001"], {"LK401"}),
        (["LK402"], [], ["LK402"], {"LK001"}),
        (None, ["LK103"], ["all"], {"LK103"}),
        (None, ["ALL"], [], DEFAULT_RULES | {"LK003", "LK504"}),
    ],
)
def test_the_narrower_selector_wins(select, extend, ignore, expected):
    assert choose_rules(DEFAULT_RULES, select, extend, ignore) == expected


def test_settings_saved_on_windows(project):
    text = (
        "[tool.leaklint]\nselect = ['lk1']\nfail-on = 'Error'\nsrc = ['lib\\code']\n"
        "time-columns = ['día']\nexclude = ['.\\old\\runs']\nseverity = {lk103 = 'INFO'}\n"
        "[tool.leaklint.per-file-ignores]\n'demo\\*.py' = ['lk102']\n"
    )
    project.write({"pyproject.toml": text.replace("\n", "\r\n").encode("utf-8-sig")})
    windows = settings_for(project.root / "a.py")
    project.write({"pyproject.toml": text.replace("\\", "/").replace("lk", "LK")})
    assert windows == settings_for(project.root / "a.py")
    assert windows.src == (project.root / "lib/code",)
    assert windows.hints.time_columns == {"día"}
    assert windows.severity == (("LK103", Severity.INFO),)
    assert windows.exclude.verdict(project.root / "old/runs/a.py")
    assert "LK102" not in windows.rules_for(project.root / "demo/a.py")
    assert "LK102" in windows.rules_for(project.root / "a.py")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("selct = []", "unknown setting `selct`; did you mean `select`?"),
        ("time_columns = []", "did you mean `time-columns`?"),
        ("ignore = ['fit-on-tset']", "did you mean `fit-on-test`?"),
        ("select = ['LK1O2']", "did you mean `LK102`?"),
        ("fail-on = 'warn'", "did you mean `warning`?"),
        ("severity = {LK102 = 3}", "severity: unknown level `3`"),
        ("severity = ['LK102']", "severity: expected a table"),
        ("per-file-ignores = {'a.py' = ['LK9']}", "per-file-ignores: unknown rule `LK9`"),
        ("splitters = [1]", "splitters: expected a list of strings"),
        ('exclude = ["old\\train.py"]', "write `/` instead"),
        ("select = [", "not valid TOML"),
        ("select = []".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_wrong_settings_name_the_file_and_the_cause(project, content, complaint):
    project.write({"leaklint.toml": content})
    with pytest.raises(SettingsError) as error:
        settings_for(project.root)
    assert complaint in str(error.value)
    result = project.run()
    assert (result.exit_code, result.stdout) == (2, "")
    assert "leaklint.toml" in result.stderr


def test_the_nearest_file_with_settings_applies(project):
    project.write(
        {
            "pyproject.toml": "[tool.leaklint]\nignore = ['LK103']",
            "a.py": LEAKY,
            "own/leaklint.toml": "",
            "own/b.py": LEAKY,
            "template/pyproject.toml": "{% if x %}",
            "template/c.py": LEAKY,
        }
    )
    assert project.paths() == ["own/b.py"]


def test_options_win_over_settings(project):
    project.write({"leaklint.toml": "ignore = ['LK103']\nfail-on = 'never'", "a.py": LEAKY})
    assert project.paths() == []
    assert project.paths("--select=LK1") == project.paths("--extend-select=lk103") == ["a.py"]
    assert project.run("--select=LK1").exit_code == 0
    assert project.run("--select=LK1", "--fail-on=error").exit_code == 1


def test_severity_changes_the_level_and_the_status(project):
    project.write({"leaklint.toml": "severity = {LK103 = 'info', LK1 = 'off'}", "a.py": LEAKY})
    assert [finding["severity"] for finding in project.findings()] == ["info"]
    assert project.run().exit_code == 0
    assert project.run("--fail-on=info").exit_code == 1
    project.write({"leaklint.toml": "severity = {LK1 = 'off'}"})
    assert project.findings() == []


@pytest.mark.parametrize("config", ["ci/lint.toml", "lint.toml"])
def test_config_replaces_the_nearest_settings(project, config):
    project.write({"leaklint.toml": "ignore = ['ALL']", "a.py": LEAKY, "demo/b.py": LEAKY})
    project.write({config: "per-file-ignores = {'demo/*' = ['LK1']}"})
    assert project.paths("--config", config) == ["a.py"]
    assert project.run("--config=absent.toml").exit_code == 2


def test_a_later_pattern_takes_a_path_back_for_the_rules_that_it_lists(project):
    settings = '[per-file-ignores]\n"data/**" = ["LK1"]\n"!data/b.py" = ["LK103"]\n'
    settings += '"!data/c.py" = ["LK102"]\n'
    project.write({"leaklint.toml": settings} | {f"data/{name}.py": LEAKY for name in "abc"})
    assert project.paths() == ["data/b.py"]


def test_check_tests_is_true_or_false(project):
    assert not settings_for(project.root).check_tests
    project.write({"leaklint.toml": "check-tests = true"})
    assert settings_for(project.root).check_tests
    project.write({"leaklint.toml": 'check-tests = "no"', "a.py": LEAKY})
    assert "check-tests: expected true or false" in project.run().stderr
