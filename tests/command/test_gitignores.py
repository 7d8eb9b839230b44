"""A walk checks what Git lists, whether or not Git is there to ask."""

import os
import random
import shutil
import subprocess

import pytest

from leaklint.checking.options import Options
from leaklint.checking.scope import FileScope
from leaklint.checking.sources import Sources
from tests.command.samples import CALLER, HELPER, LEAKY

GIT, PATH = shutil.which("git"), os.environ["PATH"]
pytestmark = pytest.mark.skipif(not GIT, reason="needs git")


def git(*arguments):
    identity = ("-c", "user.name=A", "-c", "user.email=a@example.org")
    return subprocess.check_output([GIT, *identity, *arguments], env={**os.environ, "PATH": PATH})


def empty(*names):
    return dict.fromkeys(names, "")


def checked(project, folder="."):
    files = FileScope([project.root / folder], Options(), Sources()).files
    return [file.relative_to(project.root).as_posix() for file in files]


def listed_by_git():
    names = git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split(b"\0")
    return sorted(os.fsdecode(name) for name in names if name.endswith((b".py", b".qmd")))


@pytest.fixture(autouse=True)
def repository(project, monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    git("init")


@pytest.fixture(params=["answers", "is missing", "refuses"])
def any_git(request, monkeypatch, tmp_path):
    if request.param != "answers":
        monkeypatch.setenv("PATH", str(tmp_path))
    if request.param == "refuses":
        (tmp_path / "git").write_text("#!/bin/sh\necho 'fatal: dubious ownership' >&2\nexit 128\n")
        (tmp_path / "git").chmod(0o755)


def test_a_tracked_file_is_never_ignored(project, any_git):
    tracked = ["a.py", "src/models/deep/b.py", "src/models/train.py"]
    project.write({**empty(*tracked, "gone.py"), ".gitignore": "models/\na.py\n"})
    git("add", "--force", ".")
    (project.root / "gone.py").unlink()
    project.write(empty("new.py", "src/models/scratch.py", "src/models/deep/c.py", "x/models/d.py"))
    assert checked(project) == sorted([*tracked, "new.py"])
    assert checked(project, "src") == tracked[1:]


@pytest.mark.parametrize("layout", ["--index-version=4", "--split-index"])
def test_every_layout_of_the_index_keeps_its_files(project, any_git, layout):
    project.write({**empty("models/a.py", "models/b.py"), ".gitignore": "models/"})
    git("add", "--force", ".")
    git("update-index", *layout.split("="))
    assert checked(project) == ["models/a.py", "models/b.py"]


def test_an_ignored_importer_counts_if_it_is_tracked(project):
    project.write({"features.py": HELPER, "train.py": CALLER, ".gitignore": "train.py"})
    assert project.paths("features.py") == []
    git("add", "--force", "train.py")
    assert project.paths("features.py") == ["features.py"]


@pytest.mark.parametrize("pattern", ["out/", "out/**", "/o*"])
def test_a_named_folder_is_checked_although_it_is_ignored(project, any_git, pattern):
    names = ["out/a.py", "out/deep/b.py", "out/tracked.py"]
    project.write({**empty(*names, "out/tmp_a.py"), ".gitignore": f"{pattern}\ntmp_*\n"})
    git("add", "--force", "out/tracked.py")
    assert checked(project) == ["out/tracked.py"]
    assert checked(project, "out") == names
    assert checked(project, "out/deep") == ["out/deep/b.py"]


def test_submodules_and_nested_repositories_have_their_own_rules(project, any_git):
    project.write({".gitignore": "a.py\nvendor/\nclone/\n"})
    for inner in ("nested", "vendor/module", "clone"):
        project.write(empty(*(f"{inner}/{name}.py" for name in "abc")))
        project.write({f"{inner}/.gitignore": "b.py\nc.py\n"})
        git("-C", inner, "init")
        git("-C", inner, "add", "--force", "c.py")
        git("-C", inner, "commit", "--message=Start")
    git("submodule", "add", "--force", "./vendor/module", "vendor/module")
    git("submodule", "absorbgitdirs")
    expected = ["nested/a.py", "nested/c.py", "vendor/module/a.py", "vendor/module/c.py"]
    assert checked(project) == expected


def test_a_worktree_is_read_by_its_own_index_during_a_hook(project, any_git, monkeypatch):
    git("commit", "--allow-empty", "--message=Start")
    git("worktree", "add", "tree")
    project.write({**empty("tree/a.py", "tree/b.py"), "tree/.gitignore": "*.py"})
    git("-C", "tree", "add", "--force", "a.py")
    monkeypatch.setenv("GIT_DIR", str(project.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    assert checked(project) == checked(project, "tree") == ["tree/a.py"]


def test_odd_names(project, any_git):
    names = ["-a.py", 'b "\n\t.py', "c\\[1]*.py", "é/ü.py", os.fsdecode(b"\xff.py")]
    project.write({**empty(*names), ".gitignore": "*.py"})
    git("add", "--force", ".")
    project.write(empty(*(f"{name}.py" for name in names)))
    assert checked(project) == names


def test_the_users_own_ignore_file_counts(project, tmp_path):
    project.write({**empty("a.py", "mine.py"), "../git/ignore": "mine.py"})
    assert checked(project) == ["a.py"]


def test_a_repository_cannot_name_a_program_to_run(project):
    project.write({"a.py": LEAKY})
    git("add", ".")
    git("config", "core.fsmonitor", "touch ran; false")
    assert project.paths() == ["a.py"]
    assert not (project.root / "ran").exists()


TREE = [
    f"{folder}{name}"
    for folder in ("", "data/", "data/raw/", "src/", "src/data/", "src/b.py.d/")
    for name in ("a.py", "b.py", "c.qmd")
]
GLOBS = [
    *("*", "*/", "**", "**/", "/*", "/*/", "*.py", "b.py", "/a.py", "[ab].py", "?.qmd ", "b.py/"),
    *("data", "data/", "/data", "data/*", "data/**", "data/**/", "data/b.py", "**/data/*.py"),
    *("src", "src/*/", "src/**/a.py", "*/a.py", "raw", "data/raw/", "**/raw/**", "/", "\\a.py"),
]


def pattern_lists():
    yield ["*", "!*/", "!*.py"]
    yield ["data/**", "!data/b.py"]
    yield ["data/", "!data/b.py"]
    yield ["/*", "!/src", "/src/*", "!/src/data"]
    draw = random.Random(0)
    for _ in range(60):
        yield [draw.choice(["", "!"]) + glob for glob in draw.choices(GLOBS, k=draw.randint(1, 6))]


def test_patterns_mean_what_they_mean_to_git(project, any_git):
    project.write(empty(*TREE))
    git("add", "src/data/a.py")
    for lines in pattern_lists():
        project.write({".gitignore": "\n".join(lines), "src/.gitignore": "\n".join(lines[3:])})
        assert checked(project) == listed_by_git(), lines


def test_patterns_mean_the_same_outside_a_repository_and_in_settings(project):
    project.write(empty(*TREE))
    expected = []
    for lines in pattern_lists():
        project.write({".gitignore": "\n".join(lines)})
        expected.append((lines, listed_by_git()))
    shutil.rmtree(".git")
    for lines, names in expected:
        project.write({".gitignore": "\n".join(lines), "leaklint.toml": ""})
        assert checked(project) == names, lines
        if not any("\\" in line for line in lines):  # In settings, a backslash separates folders.
            project.write({".gitignore": "", "leaklint.toml": f"exclude = {lines}"})
            assert checked(project) == names, lines
            paths = [project.root / name for name in TREE]
            forced = FileScope(paths, Options(force_exclude=True), Sources()).files
            assert forced == [project.root / name for name in names], lines
