import os

import pytest

from leaklint.checking import scope
from tests.command.samples import CALLER, CLEAN, HELPER, LEAKY, notebook

IN_HELPER = [("features.py", "LK103")]


def test_a_leak_across_files_is_reported_once_from_either(project):
    project.write({"features.py": HELPER, "train.py": CALLER, "again.py": CALLER})
    assert project.places() == project.places("features.py") == IN_HELPER
    assert project.places("train.py") == project.places("again.py", "train.py") == IN_HELPER
    assert project.report("features.py")["files_checked"] == 1


def test_importers_are_followed_through_packages_to_notebooks(project, analysed):
    project.write(
        {
            "pyproject.toml": "",
            "src/lab/__init__.py": "from .steps import scale\n",
            "src/lab/steps.py": "from .features import scale\n",
            "src/lab/features.py": HELPER,
            "notebooks/run.ipynb": notebook(CALLER.replace("from features", "from lab")),
            "other/features.py": "",
            "other/unrelated.py": "import features\n" + LEAKY,
        }
    )
    assert project.paths("src/lab/features.py") == ["src/lab/features.py"]
    assert "unrelated.py" not in analysed


def test_a_leak_of_the_importer_alone_is_not_reported(project):
    project.write({"paths.py": "ROOT = 'data'\n", "train.py": "import paths\n" + LEAKY})
    assert project.places("paths.py") == []


def test_ignored_and_excluded_importers_stay_out(project):
    project.write({"features.py": HELPER, "old.py": CALLER, "mine.py": CALLER})
    project.write({".gitignore": "mine.py", "leaklint.toml": "exclude = ['old.py']"})
    assert project.places("features.py") == project.places() == []


def test_the_src_setting_links_folders(project):
    project.write({"lib/shared/features.py": HELPER, "jobs/train.py": CALLER})
    project.write({"leaklint.toml": "src = ['lib/shared']"})
    assert project.paths("lib") == project.paths("jobs") == ["lib/shared/features.py"]


def test_an_entry_without_vocabulary_is_checked_for_what_it_imports(project):
    data = CALLER.partition("from features")[0] + "a, b = train_test_split(pd.read_csv('x'))\n"
    main = "from data import a, b\nfrom steps import scale\n"
    project.write({"features.py": HELPER, "data.py": data, "steps.py": "from features import *"})
    project.write({"main.py": main + "seen = scale(a)\nunseen = scale(b)\n"})
    assert project.places("main.py") == IN_HELPER


def test_unsaved_text_stands_in_for_the_saved_module(project):
    project.write({"features.py": "def scale(rows):\n    return rows\n", "train.py": CALLER})
    assert project.places() == []
    assert project.places("-", "--stdin-filename=features.py", stdin=HELPER) == IN_HELPER
    assert project.places() == []


@pytest.mark.parametrize(("marker", "bounded"), [("notes.txt", True), ("setup.py", False)])
def test_only_a_project_is_searched_whole(project, monkeypatch, marker, bounded):
    project.write({"a.py": CLEAN, marker: "", **{f"d{n}/e/f.txt": "" for n in range(30)}})
    listed, scandir = [], os.scandir
    monkeypatch.setattr(scope, "_NEIGHBOURHOOD", 40)
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    project.run("a.py", "--no-cache")
    assert (len(listed) < 15) == bounded
