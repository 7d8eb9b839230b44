"""The example studies and their leaky twins run, and give the findings that their README lists."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

import leaklint

EXAMPLES = Path(__file__).parent.parent / "examples"
SOUND, LEAKY = EXAMPLES / "ecommerce", EXAMPLES / "ecommerce_leaky"
SOUND_STAGES, LEAKY_STAGES = EXAMPLES / "churn", EXAMPLES / "churn_leaky"


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a script or notebook beside its modules, and returns what it prints."""

    def run(path):
        source = path.read_text(encoding="utf-8")
        if path.suffix == ".ipynb":
            cells = [cell for cell in json.loads(source)["cells"] if cell["cell_type"] == "code"]
            source = "\n".join("".join(cell["source"]) for cell in cells)
        monkeypatch.syspath_prepend(path.parent)
        try:
            exec(source, {"__name__": "__main__", "__file__": str(path)})
        finally:
            # Both folders use the same module names.
            for module in path.parent.glob("*.py"):
                sys.modules.pop(module.stem, None)
        return capsys.readouterr().out

    return run


def figure(output, label):
    return float(re.search(rf"{label}: (\S+)", output)[1])


def test_the_sound_study_learns_something_real(run):
    output = run(SOUND / "study.py")
    assert figure(output, "segment accuracy") == pytest.approx(0.82, abs=0.03)
    assert figure(output, "segment accuracy") > figure(output, "stay in their segment")
    assert "shuffle test passed" in output
    assert run(SOUND / "study.ipynb") == output


def test_the_twin_runs_on_the_same_data_and_scores_nonsense(run):
    assert (LEAKY / "shop.py").read_bytes() == (SOUND / "shop.py").read_bytes()
    assert figure(run(LEAKY / "study.py"), "segment accuracy") < 0.5


def test_the_sound_study_has_no_findings():
    assert leaklint.check(SOUND) == []


def test_the_twin_shows_the_five_headline_rules():
    found = []
    for finding in leaklint.check(LEAKY):
        line = Path(finding.path).read_text(encoding="utf-8").splitlines()[finding.line - 1]
        found.append((finding.code, finding.severity, line.split("=")[0].strip()))
    assert sorted(found) == [
        ("LK101", "error", "scaler"),
        ("LK103", "error", "filled_test"),
        ("LK105", "error", "y_test"),
        ("LK301", "error", "folds"),
        ("LK302", "error", "train"),
    ]


@pytest.mark.parametrize(("folder", "recall"), [(SOUND_STAGES, 0.59), (LEAKY_STAGES, 1.0)])
def test_the_stages_run_and_the_leak_inflates_the_score(run, tmp_path, folder, recall):
    copy = shutil.copytree(folder, tmp_path / folder.name)
    output = "".join(run(copy / f"{stage}.py") for stage in ("collect", "prepare", "train"))
    assert figure(output, "recall") == pytest.approx(recall, abs=0.05)


def test_the_leak_is_followed_from_one_stage_to_the_next():
    (finding,) = leaklint.check(LEAKY_STAGES)
    assert (finding.code, finding.severity, finding.assumptions) == ("LK201", "error", ())
    assert Path(finding.path).name == "prepare.py"
    assert {Path(step.span.path).name for step in finding.trace} == {"train.py"}


def test_the_sound_stages_have_no_findings():
    assert leaklint.check(SOUND_STAGES, extend_select=["LK003"]) == []


def test_the_sound_stages_are_silent_because_their_files_are_followed(tmp_path):
    prepare = shutil.copytree(SOUND_STAGES, tmp_path / "churn") / "prepare.py"
    prepare.write_text(
        prepare.read_text().replace("[stayed, repeated]", "[stayed, repeated, test]")
    )
    assert [finding.code for finding in leaklint.check(prepare.parent)] == ["LK203"]
