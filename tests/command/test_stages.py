"""What one program saves and another loads is one value."""

from pathlib import Path

import pytest

from leaklint.interpret import stages
from leaklint.lsp import checks
from tests.command.samples import notebook

PREPARE = """\
import pandas as pd
from sklearn.preprocessing import StandardScaler
rows = pd.read_csv("raw.csv")
rows[["a", "b"]] = StandardScaler().fit_transform(rows[["a", "b"]])
rows.to_csv({})
"""
HARMLESS = "import pandas as pd\npd.read_csv('raw.csv').to_csv({})\n"
TRAIN = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
rows = pd.read_csv({})
a, b, u, v = train_test_split(rows[["a", "b"]], rows["y"])
Ridge().fit(a, u).score(b, v)
"""
SCALED = "'scaled.csv'"
PAIR = {
    "pyproject.toml": "",
    "prepare.py": PREPARE.format(SCALED),
    "train.py": TRAIN.format(SCALED),
}
LEAK = [("prepare.py", "LK102")]


def write(project, producer, saved, consumer, loaded):
    codes = {producer: PREPARE.format(saved), consumer: TRAIN.format(loaded)}
    files = {name: notebook(code) if "ipynb" in name else code for name, code in codes.items()}
    project.write({"pyproject.toml": "", **files})


@pytest.mark.parametrize(
    ("producer", "saved", "consumer", "loaded"),
    [
        ("a.py", "'./data//scaled.csv'", "b.py", "'data/x/../scaled.csv'"),
        ("a.py", "'data/processed/train.csv'", "b.py", "'data/processed/train.csv'"),
        ("src/data/a.py", "'data/scaled.csv'", "src/models/b.py", "'data/scaled.csv'"),
        ("src/a.py", "'data/scaled.csv'", "notebooks/b.ipynb", "'../data/scaled.csv'"),
        ("one/a.ipynb", "'scaled.csv'", "two/b.ipynb", "'../one/scaled.csv'"),
    ],
)
def test_one_file_under_two_spellings(project, producer, saved, consumer, loaded):
    write(project, producer, saved, consumer, loaded)
    (found,) = project.findings()
    assert (found["path"], found["code"], found["severity"]) == (producer, "LK102", "error")


@pytest.mark.parametrize(
    ("producer", "saved", "consumer", "loaded"),
    [
        ("a.py", "'train.csv'", "b.py", "'train.csv'"),
        ("a.ipynb", "'submission.csv'", "b.ipynb", "'submission.csv'"),
        ("a.py", "'../input/train.csv'", "b.py", "'../input/train.csv'"),
        ("a.py", "'old/scaled.csv'", "b.py", "'new/scaled.csv'"),
        ("week1/a.py", SCALED, "week2/b.py", SCALED),
        ("one/a.ipynb", "'data/scaled.csv'", "two/b.ipynb", "'data/scaled.csv'"),
        ("a.py", "'raw.csv'", "b.py", "'raw.csv'"),
    ],
)
def test_different_files_of_one_name(project, producer, saved, consumer, loaded):
    write(project, producer, saved, consumer, loaded)
    assert project.places() == []


def test_sibling_studies_each_read_their_own_file(project):
    path = "'data/scaled.csv'"
    write(project, "studies/a/prepare.py", path, "studies/a/train.py", path)
    project.write(
        {"studies/b/prepare.py": HARMLESS.format(path), "studies/b/train.py": TRAIN.format(path)}
    )
    (found,) = project.findings()
    assert (found["path"], found["code"]) == ("studies/a/prepare.py", "LK102")
    assert not any("studies/b" in step["path"] for step in found["trace"])


def test_a_module_that_both_import_may_name_any_file(project):
    write(project, "prepare.py", "paths.TRAIN", "train.py", "paths.TRAIN")
    project.write(
        {name: "import paths\n" + project.read(name) for name in ("prepare.py", "train.py")}
    )
    project.write({"paths.py": "TRAIN = 'train.csv'\n"})
    assert project.places() == project.places("paths.py", "train.py") == LEAK


def test_a_folder_that_is_not_known_is_an_assumption(project):
    write(project, "prepare.py", "f'{out}/scaled.csv'", "train.py", "f'{folder}/scaled.csv'")
    (found,) = project.findings()
    assert found["severity"] == "info"
    assert "scaled.csv" in found["assumptions"][0]["message"]


def test_a_second_producer_is_not_guessed_between(project):
    project.write(PAIR)
    assert project.places() == LEAK
    project.write({"other.py": HARMLESS.format(SCALED)})
    assert project.places() == []
    project.write({"other.py": HARMLESS.format("'copies/scaled.csv'")})
    assert project.places() == LEAK


def test_a_program_too_long_to_follow_may_be_the_producer(project, monkeypatch):
    monkeypatch.setattr("leaklint.interpret.stages.MAX_STEPS_OF_A_REHEARSAL", 100)
    project.write(PAIR | {"other.py": "n = 1\n" * 100 + HARMLESS.format(SCALED)})
    assert project.places() == []


def test_no_more_programs_are_rehearsed_once_none_can_be_the_producer(project, monkeypatch):
    rehearsed, rehearse = [], stages._rehearse
    monkeypatch.setattr(stages, "MAX_STEPS_OF_A_REHEARSAL", 100)
    monkeypatch.setattr(
        stages,
        "_rehearse",
        lambda path, *rest: rehearsed.append(path.name) or rehearse(path, *rest),
    )
    project.write(PAIR | {"other.py": "n = 1\n" * 100 + HARMLESS.format(SCALED)})
    assert project.places("--jobs=1") == []
    assert rehearsed == ["other.py"]


def test_a_collection_of_programs_is_no_pipeline(project):
    project.write(PAIR | {f"n{n}.py": HARMLESS.format(f"'n{n}.csv'") for n in range(50)})
    assert project.places() == []


def test_stages_in_a_chain_and_in_a_circle(project):
    step = "import pandas as pd\npd.read_csv({}).dropna().to_csv({})\n"
    project.write(PAIR | {"train.py": TRAIN.format("'clean.csv'")})
    project.write({"clean.py": step.format(SCALED, "'clean.csv'")})
    assert project.places() == project.places("prepare.py") == LEAK
    project.write({"prepare.py": step.format("'clean.csv'", SCALED)})
    assert project.places() == []


@pytest.mark.parametrize("named", ["prepare.py", "train.py"])
def test_either_file_shows_the_leak_and_the_cache_follows_the_other(project, named):
    project.write(PAIR)
    assert project.places(named) == LEAK
    project.write({"prepare.py": HARMLESS.format(SCALED)})
    assert project.places(named) == []
    project.write(PAIR)
    assert project.places(named) == LEAK
    project.write({"train.py": TRAIN.format("'other.csv'")})
    assert project.places(named) == []


def test_the_editor_watches_the_earlier_stage(project):
    project.write(PAIR)
    outcome = checks.diagnose(checks.Job(project.root / "train.py", {}, "utf-16"))
    assert [Path(uri).name for uri in outcome.diagnostics] == ["prepare.py"]
    assert project.root / "prepare.py" in outcome.stamps


def test_a_named_program_brings_in_only_the_readers_of_what_it_saves(project, analysed):
    library = "def export(rows):\n    rows.to_csv('export.csv')\n"
    project.write(PAIR | {"tools.py": library})
    project.write({"prepare.py": "import tools\n" + PAIR["prepare.py"]})
    project.write({f"user{n}.py": TRAIN.format("'export.csv'") for n in range(5)})
    assert project.places("prepare.py") == LEAK
    assert analysed == ["prepare.py", "train.py"]


def test_a_fault_in_finding_what_is_saved_loses_no_reader(project, monkeypatch):
    monkeypatch.setattr("leaklint.analysis.names_saved", lambda *_: 1 / 0)
    project.write(PAIR)
    assert project.places("prepare.py") == LEAK
