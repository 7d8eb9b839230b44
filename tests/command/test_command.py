import json
from pathlib import Path

import pytest

import leaklint
from leaklint.checking.outcomes import Job
from leaklint.core.catalogue import RULES
from leaklint.core.pages import rule_page
from leaklint.report import FORMATS
from tests.command.samples import CALLER, CLEAN, HELPER, LEAKY, notebook


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["clean.py"], 0, ""),
        (["leaky.py"], 1, ""),
        (["leaky.py", "--fail-on=never"], 0, ""),
        (["empty"], 0, "found no .py"),
        (["leaky.py", "absent.py"], 2, "absent.py: No such file"),
        (["--select=LK1O3"], 2, "did you mean `LK103`"),
        (["--explain=fit-on-tset"], 2, "did you mean `fit-on-test`"),
        (["--fix", "--diff"], 2, "--fix cannot be used with --diff"),
        (["-", "leaky.py"], 2, "standard input"),
        (["--write-baseline", "leaky.py"], 2, "will not write over"),
        (["--output-file", "clean.py/report"], 2, "clean.py/report: cannot be written"),
    ],
)
def test_exit_status(project, arguments, status, said):
    project.write({"clean.py": CLEAN, "leaky.py": LEAKY, "empty/notes.txt": ""})
    result = project.run(*arguments)
    assert result.exit_code == status
    assert said in result.stderr if said else result.stderr == ""
    assert project.read("leaky.py") == LEAKY


@pytest.mark.parametrize("output_format", FORMATS)
def test_a_report_goes_to_standard_output_or_to_a_file(project, output_format):
    project.write({"a.py": LEAKY})
    shown = project.run("--output-format", output_format)
    saved = project.run("--output-format", output_format, "--output-file=out/report")
    assert "LK103" in shown.stdout
    assert (saved.exit_code, saved.stdout, project.read("out/report")) == (1, "", shown.stdout)


def test_standard_input(project):
    assert project.places("-", stdin=LEAKY) == [("<stdin>", "LK103")]
    assert project.findings("-", stdin=notebook("", LEAKY))[0]["cell"] == 2
    project.write({"leaklint.toml": "exclude = ['old']"})
    named = "--stdin-filename=old/a.py"
    assert project.places(named, stdin=LEAKY) == [("old/a.py", "LK103")]
    assert project.places(named, "--force-exclude", stdin=LEAKY) == []


def test_quiet_prints_only_findings(project):
    project.write({"clean.py": CLEAN, "leaky.py": LEAKY})
    assert project.run("--quiet", "clean.py").output == ""
    assert "LK103" in project.run("--quiet").stdout


def test_statistics_never_spoil_a_machine_format(project):
    project.write({"a.py": LEAKY, "b.py": LEAKY})
    assert project.run("--statistics").stdout.split() == ["2", "LK103", "fit-on-test"]
    result = project.run("--statistics", "--output-format=json")
    assert len(json.loads(result.stdout)["findings"]) == 2
    assert result.stderr.split() == ["2", "LK103", "fit-on-test"]


def test_explain_and_list_rules(project):
    assert project.run("--explain=lk103").stdout == rule_page("LK103")
    assert project.run("--explain=fit-on-test").stdout == rule_page("LK103")
    assert [line.split()[0] for line in project.run("--list-rules").stdout.splitlines()] == [*RULES]


def test_show_lineage(project):
    project.write({"a.py": LEAKY, "b.py": "x = 1\n", "c.py": b"\0"})
    result = project.run("--show-lineage")
    assert result.exit_code == 0
    for expected in ("a.py:8:10", "split", "b.py: no data", "c.py: not read: the file is binary"):
        assert expected in result.stdout


def test_an_internal_error_costs_one_file(project, monkeypatch):
    run = Job.run
    monkeypatch.setattr(Job, "run", lambda job, s: 1 / 0 if job.path.stem == "b" else run(job, s))
    project.write({"a.py": LEAKY, "b.py": LEAKY, "c.py": LEAKY})
    result = project.run("--output-format=concise")
    assert result.exit_code == 2
    assert [line[:4] for line in result.stdout.splitlines()] == ["a.py", "c.py"]
    assert "b.py: internal error: ZeroDivisionError" in result.stderr
    assert project.run("--write-baseline=known.json").exit_code == 2
    assert not Path("known.json").exists()
    with pytest.raises(leaklint.CheckError, match=r"b\.py") as error:
        leaklint.check()
    assert [finding.path for finding in error.value.findings] == ["a.py", "c.py"]


def test_the_api_agrees_with_the_command(project):
    project.write({"features.py": HELPER, "train.py": CALLER})
    (reported,) = project.findings()
    (finding,) = leaklint.check([Path("train.py")])
    assert isinstance(finding, leaklint.Finding)
    for field in ("code", "severity", "path", "line", "column", "fingerprint", "fixable"):
        assert getattr(finding, field) == reported[field]
    assert "train.py" in {step.span.path for step in finding.trace}
    assert leaklint.check("train.py") == leaklint.check_source(CALLER, "train.py") == [finding]
    assert leaklint.check(".", ignore=["LK1"]) == []


def test_the_api_takes_nameless_text_and_raises_for_wrong_input(project):
    assert [finding.line for finding in leaklint.check_source(LEAKY)] == [8]
    assert [finding.cell for finding in leaklint.check_source(notebook(LEAKY))] == [1]
    with pytest.raises(FileNotFoundError):
        leaklint.check("absent.py")
    with pytest.raises(leaklint.SettingsError):
        leaklint.check_source(LEAKY, select="LK9")
