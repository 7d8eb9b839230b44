import os

import pytest

from leaklint.checking.discovery import may_hold_python
from tests.command.samples import LEAKY, notebook


def leaky(*names):
    return dict.fromkeys(names, LEAKY)


def test_a_walk_finds_every_kind_in_any_case(project):
    project.write(leaky("a.PY", "data set/é.py", "script", "notes.txt", "._a.py"))
    project.write({"b.IPYNB": notebook(LEAKY), "c.Qmd": f"```{{python}}\n{LEAKY}```\n"})
    assert project.paths() == ["a.PY", "b.IPYNB", "c.Qmd", "data set/é.py"]
    assert project.paths("script") == ["script"]


def test_python_is_known_by_its_extension_or_its_shebang(project):
    python = {"a.IPYNB": "", "b.Qmd": "", "c.pyw": "", "train": "#!/usr/bin/env python3\r\n"}
    python |= {"v1.2": "#!/opt/bin/python3.12 -u\n", "tool": "#!/usr/bin/env -S uv run --script\n"}
    others = {"Makefile": "a = b(\n", "run": "#!/opt/python/bin/sh\npython a.py", "a.md": LEAKY}
    project.write(python | others)
    assert [name for name in python | others if may_hold_python(project.root / name)] == [*python]


def test_environments_and_checkpoints_are_skipped_unless_named(project):
    skipped = (".venv/a.py", "py311/lib/a.py", "conda/a.py", ".ipynb_checkpoints/a.py")
    project.write({**leaky("env/a.py", *skipped), "py311/pyvenv.cfg": "", "conda/conda-meta/x": ""})
    assert project.paths() == ["env/a.py"]
    assert project.paths("py311") == ["py311/lib/a.py"]
    assert project.paths(*skipped) == sorted(skipped)
    assert project.paths("--force-exclude", *skipped) == []


def test_nested_gitignores(project):
    project.write(leaky("a.py", "tmp_a.py", "out/a.py", "mine.py"))
    project.write(leaky("sub/tmp_a.py", "sub/tmp_b.py", "sub/a.py", "sub/deep/a.py"))
    project.write(
        {
            ".gitignore": "\ufefftmp_*\r\n# a.py\r\n\r\n!\r\n[z-a]\r\n/out/\r\n",
            "sub/.gitignore": "!tmp_b.py\n/a.py\n",
            ".git/info/exclude": "mine.py",
        }
    )
    assert project.paths() == ["a.py", "sub/deep/a.py", "sub/tmp_b.py"]
    assert project.paths("sub") == ["sub/deep/a.py", "sub/tmp_b.py"]
    assert project.paths("out", "tmp_a.py") == ["out/a.py", "tmp_a.py"]


def test_exclusions_spare_named_paths_unless_forced(project):
    project.write({**leaky("a.py", "b.py", "old/c.py"), "leaklint.toml": "exclude = ['old']"})
    assert project.paths() == ["a.py", "b.py"]
    assert project.paths("--exclude=b.*,z") == ["a.py"]
    assert project.paths("--exclude", project.root / "a.py") == ["b.py"]
    assert project.paths("old") == project.paths("old/c.py") == ["old/c.py"]
    forced = ("--force-exclude", "--exclude=b.py")
    assert project.paths(*forced, "a.py", "b.py", "old/c.py", "old") == ["a.py"]


def test_links_neither_loop_nor_repeat(project):
    project.write(leaky("sub/z.py"))
    (project.root / "sub/up").symlink_to("..")
    (project.root / "alias.py").symlink_to("sub/z.py")
    (project.root / "loop.py").symlink_to("loop.py")
    os.mkfifo(project.root / "pipe.py")
    assert project.places() == [("loop.py", "LK001"), ("sub/z.py", "LK103")]
    assert project.report("sub", "sub/z.py", "./sub/../sub/z.py")["files_checked"] == 1


def test_a_folder_that_cannot_be_listed_is_reported(project, monkeypatch):
    project.write(leaky("a.py", "locked/b.py"))
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert project.places() == [("a.py", "LK103"), ("locked", "LK001")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", b"\x7fELF\0\1"),
        ("a.py", LEAKY.encode("utf-16")),
        ("a.ipynb", notebook("x = 1")[:40]),
        ("a.ipynb", "<<<<<<< HEAD\n" + notebook("x = 1")),
    ],
    ids=["binary", "utf-16", "truncated", "conflict"],
)
def test_a_damaged_file_is_never_passed_over(project, name, content):
    project.write({name: content})
    assert project.places() == project.places("--select=LK3") == [(name, "LK001")]
