"""--since copies only what has changed, and finds what a whole copy of the merge base would."""

import errno
import os
import time
from pathlib import Path

import pytest

from leaklint.checking import workers
from leaklint.checking.since import snapshots
from leaklint.checking.since.trees import Blob
from tests.command.history import SINCE, branch_off, commit, git
from tests.command.samples import CALLER, HELPER, LEAKY

BYSTANDERS = {f"app/m{n}.py": f"size = {n}\n" for n in range(5)} | {"app/rows.json": "[]"}
SAVER = """\
import pandas as pd
from sklearn.preprocessing import StandardScaler

rows = pd.read_csv("raw.csv")
rows[["area"]] = {}
rows.to_csv("work/flats_ready.csv")
"""
LEAKY_SAVER = SAVER.format('StandardScaler().fit_transform(rows[["area"]])')
LOADER = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

rows = pd.read_csv("work/flats_ready.csv")
a, b, u, v = train_test_split(rows[["area"]], rows["rent"])
print(Ridge().fit(a, u).score(b, v))
"""


def settle():
    """Nothing is remembered of a file that was written a moment ago."""
    time.sleep(0.06)


@pytest.fixture(params=["hard links", "no hard links"])
def _any_file_system(request, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EMLINK, "Too many links")

    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", refuse)


@pytest.fixture
def fetched(monkeypatch):
    """The names of the files that were read from Git."""
    names, contents = [], snapshots.contents

    def recorded(*arguments):
        for name, data in contents(*arguments):
            names.append(name)
            yield name, data

    monkeypatch.setattr(snapshots, "contents", recorded)
    return names


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_only_named_and_changed_sources_come_from_git(project, fetched, object_format):
    git("init", "--initial-branch=main", f"--object-format={object_format}")
    branch_off(project, {"features.py": HELPER, "train.py": CALLER, **BYSTANDERS})
    project.write({"app/m1.py": "size = 9\n", "app/rows.json": "[1]"})
    assert project.findings(SINCE, "train.py") == []
    assert sorted(fetched) == ["app/m1.py", "train.py"]


def test_an_untouched_file_is_compared_once_for_all_merge_bases(project, monkeypatch):
    branch_off(project, {"train.py": LEAKY, **BYSTANDERS})
    settle()
    assert project.findings("--since=HEAD", "train.py") == []
    commit(project, {"app/m1.py": "size = 9\n"})
    settle()
    compared, read_from = [], Blob.read_from
    monkeypatch.setattr(Blob, "read_from", lambda b, at: compared.append(at) or read_from(b, at))
    assert project.findings("--since=HEAD", "train.py") == []
    assert [Path(path).name for path in compared] == ["m1.py"]


def test_a_helper_that_once_was_unchanged_is_not_taken_to_stay_so(project):
    harmless = HELPER.replace("fit_transform", "set_params   ")
    branch_off(project, {"features.py": harmless, "train.py": CALLER, "old.py": LEAKY})
    settle()
    assert project.findings(SINCE) == []
    project.write({"features.py": HELPER})
    settle()
    assert project.paths(SINCE, "train.py") == ["features.py"]


@pytest.mark.usefixtures("_any_file_system")
@pytest.mark.parametrize("named", ["fit.py", "prepare.py"])
@pytest.mark.parametrize(
    ("before", "is_new"),
    [
        ({"prepare.py": LEAKY_SAVER}, False),
        ({"prepare.py": SAVER.format("0")}, True),
        ({}, True),
        # With two programs that save the file, neither was taken for its producer.
        ({"prepare.py": LEAKY_SAVER, "rival.py": SAVER.format("0")}, True),
    ],
    ids=["same", "changed", "added", "rival deleted"],
)
def test_an_earlier_stage_is_as_it_was(project, named, before, is_new):
    branch_off(project, {"fit.py": LOADER, **before, **BYSTANDERS})
    (project.root / "rival.py").unlink(missing_ok=True)
    project.write({"prepare.py": LEAKY_SAVER})
    settle()
    assert project.paths(named) == ["prepare.py"]
    assert project.paths(SINCE, named) == ["prepare.py"] * is_new


@pytest.mark.usefixtures("_any_file_system")
def test_a_module_behind_a_linked_folder_is_read(project):
    project.write({"shared/features.py": HELPER})
    (project.root / "lib").symlink_to("shared")
    branch_off(project, {"train.py": CALLER.replace("features", "lib.features")})
    assert project.findings("train.py")
    assert project.findings(SINCE, "train.py") == []


def test_settings_behind_two_links_are_read(project):
    project.write({"conf/lint.toml": 'ignore = ["LK103"]'})
    (project.root / "etc").symlink_to("conf")
    (project.root / "leaklint.toml").symlink_to("etc/lint.toml")
    branch_off(project, {"a.py": LEAKY})
    project.write({"conf/lint.toml": ""})
    assert project.paths(SINCE) == ["a.py"]


def test_unsaved_text_says_nothing_of_the_saved_file(project):
    branch_off(project, {"features.py": "def scale(rows):\n    return rows\n", "train.py": CALLER})
    settle()
    assert project.places(SINCE, "--stdin-filename=features.py", stdin=HELPER)


def test_a_spawned_worker_reads_the_blanks(project, monkeypatch):
    monkeypatch.setattr(workers, "_start_method", lambda: "spawn")
    branch_off(project, {"features.py": HELPER, "train.py": CALLER, "tune.py": CALLER})
    assert project.findings(SINCE, "--jobs=2") == []
