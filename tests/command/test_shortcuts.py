"""The skip filter, the cache and the workers save time, and change no finding."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import leaklint
from benchmarks.shortcuts import without_shortcuts
from leaklint.checking import batches, cache, survey
from tests.command.samples import CALLER, CLEAN, HELPER, LEAKY, notebook

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(autouse=True)
def trusted_stamps(monkeypatch):
    """Have files count as long settled, which is when the cache trusts their times."""
    monkeypatch.setattr(survey, "time_ns", lambda: 0)


def test_shortcuts_agree_with_a_plain_run(project, analysed, monkeypatch):
    def check(**how):
        paths = [FIXTURES / "cases", FIXTURES / "inputs", project.root]
        return leaklint.check(paths, select="ALL", fixes=False, **how)

    project.write({"tool.py": "print(1)\n", "broken.py": "def (:\n", "b.ipynb": notebook("1 +")})
    with without_shortcuts():
        plain = check()
    assert len(plain) > 20
    monkeypatch.setattr(batches, "FILES_WORTH_SHARING", 1)
    assert check(jobs=2, cache_dir="cache") == plain
    analysed.clear()
    assert check(cache_dir="cache") == plain
    assert analysed == []


def test_hinted_apis_count_as_vocabulary(project, analysed):
    project.write({"a.py": "from house import carve\nleft, right = carve(table)\n"})
    project.run()
    assert analysed == []
    project.write({"leaklint.toml": "splitters = ['house.carve']"})
    project.run()
    assert analysed == ["a.py"]


@pytest.mark.parametrize("arguments", [["--version"], ["tool.py", "plot.ipynb"], ["leaky.py"]])
def test_libcst_is_not_imported_without_need(project, arguments):
    output = {"output_type": "stream", "text": "model.fit(X) after train_test_split(X)"}
    project.write({"tool.py": "import os\n", "plot.ipynb": notebook("print(1)", outputs=[output])})
    project.write({"leaky.py": LEAKY})
    project.run()
    before = "import atexit, sys\natexit.register(lambda: print('libcst' in sys.modules))"
    out, err = project.start(*arguments, before=before).communicate()
    assert (out.split()[-1], err) == (b"False", b"")


def test_only_what_an_edit_can_affect_is_analysed_again(project, analysed):
    project.write({"features.py": HELPER, "train.py": CALLER, "other.py": CLEAN})
    assert project.paths() == ["features.py"]
    analysed.clear()
    project.write({"features.py": "def scale(rows):\n    return rows\n", "other.py": CLEAN})
    assert project.paths() == []
    assert analysed == ["train.py"]


def test_an_edit_that_keeps_size_and_time_is_noticed(project):
    project.write({"a.py": LEAKY.replace("fit_transform(X_test)", "transform(X_test)    ")})
    status = (project.root / "a.py").stat()
    assert project.paths() == []
    project.write({"a.py": LEAKY})
    os.utime("a.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert project.paths() == ["a.py"]


def test_a_module_that_appears_or_comes_nearer_is_noticed(project):
    project.write({"pyproject.toml": "", "jobs/train.py": CALLER})
    assert project.paths("jobs") == []
    project.write({"features.py": HELPER})
    assert project.paths("jobs") == ["features.py"]
    project.write({"jobs/features.py": HELPER})
    assert project.paths("jobs") == ["jobs/features.py"]


def test_other_code_makes_no_use_of_the_cache(project, analysed, monkeypatch, tmp_path):
    project.write({"a.py": LEAKY})
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "own/checking/cache.py"))
    for version in ("1", "1", "2"):
        project.write({"../own/rule.py": version})
        project.run()
    assert analysed == ["a.py", "a.py"]


@pytest.mark.parametrize("damage", [lambda d: d[:-9], lambda d: d.replace(b"LK103", b"LK102")])
def test_a_damaged_cache_is_ignored(project, damage):
    project.write({"a.py": LEAKY})
    sound = project.findings()
    for record in Path(".leaklint_cache").rglob("*"):
        if record.is_file():
            record.write_bytes(damage(record.read_bytes()))
    assert project.findings() == sound


def test_a_cache_that_cannot_be_written_is_ignored(project):
    project.write({"a.py": LEAKY, ".leaklint_cache": "a file is in the way"})
    assert project.paths() == ["a.py"]


def test_no_cache_writes_nothing(project):
    project.write({"a.py": LEAKY})
    project.run("--no-cache")
    leaklint.check(".")
    assert [path.name for path in project.root.iterdir()] == ["a.py"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("where", [[], ["--cache-dir=."]])
def test_the_cache_keeps_itself_out_of_git(project, where):
    project.write({"a.py": LEAKY})
    subprocess.run(["git", "init", "-q"], check=True)
    project.run(*where)
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b"?? a.py\n"


def test_concurrent_runs_share_a_cache(project):
    project.write({f"m{number}.py": LEAKY for number in range(12)})
    runs = [project.start("--output-format=concise", "--jobs=1") for _ in range(2)]
    outputs = {run.communicate() for run in runs}
    assert outputs == {(project.run("--output-format=concise").stdout_bytes, b"")}


def test_spawned_workers_run_none_of_the_checked_code(project):
    trap = "open('ran', 'w').close()\n"
    project.write({"a.py": LEAKY, "b.py": LEAKY, "signal.py": trap, "pickle.py": trap})
    before = (
        "import sys\nsys.path.remove('')\n"
        "import threading\nthreading.active_count = lambda: 2  # Workers are then spawned."
        "\nfrom leaklint.checking import batches"
        "\nbatches.FILES_IN_A_BATCH = batches.FILES_WORTH_SHARING = 1"
    )
    out, _ = project.start("--jobs", "2", "--no-cache", before=before).communicate()
    assert b"a.py" in out
    assert b"b.py" in out
    assert not (project.root / "ran").exists()


def test_an_edit_to_an_unused_function_costs_its_importers_nothing(project, analysed):
    harmless = "def scale(rows):\n    return rows\ndef unused():\n    return 1\n"
    project.write({"features.py": harmless, "train.py": CALLER})
    assert project.paths() == []
    analysed.clear()
    project.write({"features.py": "# A comment\n" + harmless.replace("1", "2")})
    assert (project.paths(), analysed) == ([], [])
    project.write({"features.py": HELPER})
    assert (project.paths(), analysed) == (["features.py"], ["features.py", "train.py"])


def test_broken_code_on_the_way_to_a_leak_is_reported(project):
    relay = "from scaling import scale as inner\ndef scale(rows):\n    return inner(rows\n"
    plain = "def scale(rows):\n    return tidy(rows\n"
    for text in (relay, plain):
        project.write({"scaling.py": HELPER, "features.py": text, "train.py": CALLER})
        assert project.places() == [("features.py", "LK001")]


def test_no_fix_is_offered_in_a_file_that_another_imports(project):
    project.write({"pyproject.toml": "", "a.py": LEAKY})
    assert [each["fixable"] for each in project.findings("a.py")] == [True]
    project.write({"b.py": "from a import unseen\n"})
    assert [each["fixable"] for each in project.findings("a.py")] == [False]
    assert [each.fix for each in leaklint.check_source(LEAKY, "a.py")] == [None]
