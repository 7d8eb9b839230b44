"""The example study and its leaky twin run, and give the findings that their README lists."""

import json
import re
import sys
from pathlib import Path

import pytest

import leaklint

EXAMPLES = Path(__file__).parent.parent / "examples"
SOUND, LEAKY = EXAMPLES / "ecommerce", EXAMPLES / "ecommerce_leaky"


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
            exec(source, {"__name__": "__main__"})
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
