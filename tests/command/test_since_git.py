"""--since leaves the repository alone, and explains a history that it cannot use."""

import re
import subprocess
import tempfile

import pytest

from tests.command.history import SINCE, branch_off, commit, git
from tests.command.samples import CLEAN, LEAKY


def refusal(project, *arguments):
    result = project.run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("leaklint: error: --since: ")
    return result.stderr


def state(root):
    paths = [root, *root.rglob("*")]
    return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in paths}


def clone(project, monkeypatch, *options):
    git("config", "uploadpack.allowFilter", "true")
    folder = project.root.parent / "clone"
    git("clone", *options, project.root.as_uri(), folder)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_nothing_is_changed_run_or_left_behind(project, temporary):
    attributes = {".gitattributes": "* filter=spy diff=spy\n"}
    branch_off(project, {"a.py": LEAKY, "b.py": CLEAN, **attributes})
    (project.root / "a.py").rename("moved.py")
    spy = f"#!/bin/sh\ntouch {project.root}/ran\n"
    hooks = ("spy", "post-checkout", "post-index-change", "reference-transaction")
    project.write({"b.py": LEAKY, **{f".git/hooks/{name}": spy for name in hooks}})
    for name in hooks:
        (project.root / ".git/hooks" / name).chmod(0o755)
    for key in (
        *("core.fsmonitor", "core.pager", "diff.external", "diff.spy.textconv", "diff.spy.command"),
        *("filter.spy.clean", "filter.spy.smudge", "filter.spy.process"),
    ):
        git("config", key, project.root / ".git/hooks/spy")
    before = state(project.root)
    assert project.paths(SINCE, "--no-cache") == ["b.py"]
    assert state(project.root) == before
    assert list(temporary.iterdir()) == []


def test_settings_in_the_temporary_folder_have_no_say(project, temporary):
    (temporary / "leaklint.toml").write_text('ignore = ["ALL"]')
    branch_off(project, {"a.py": LEAKY})
    assert project.paths(SINCE) == []


def test_a_tree_cannot_write_outside_its_copy(project, temporary):
    branch_off(project, {"a.py": LEAKY})
    blob = git("rev-parse", "HEAD:a.py")
    tree = git("mktree", stdin=f"100644 blob {blob}\tescaped.py\n")
    link = git("hash-object", "-w", "--stdin", stdin=str(temporary))
    rows = [f"100644 blob {blob}\ta.py", f"120000 blob {link}\tout", f"040000 tree {tree}\tout"]
    for _ in range(len(project.root.parts) + 1):
        tree = git("mktree", stdin=f"040000 tree {tree}\t..\n")
    top = git("mktree", stdin="\n".join([*rows, f"040000 tree {tree}\tup", ""]))
    git("update-ref", "HEAD", git("commit-tree", top, "-m", "Odd"))
    assert project.paths("--since=HEAD") == []
    assert list(temporary.iterdir()) == []


def test_a_linked_work_tree_is_used_whatever_a_hook_inherits(project, monkeypatch):
    branch_off(project, {"a.py": LEAKY})
    git("worktree", "add", "../linked")
    project.write({"../linked/b.py": LEAKY})
    monkeypatch.chdir("../linked")
    monkeypatch.setenv("GIT_DIR", "elsewhere")
    assert project.paths(SINCE) == ["b.py"]


@pytest.mark.parametrize("revision", ["HEAD~1", "v1", "@{-1}", ":/First"])
def test_any_name_of_a_commit_will_do(project, revision):
    git("init", "--initial-branch=main")
    project.write({"a.py": LEAKY})
    git("add", "a.py")
    git("commit", "--message=First")
    git("tag", "--annotate", "--message=One", "v1")
    git("switch", "--create", "work")
    commit(project, {"b.py": LEAKY})
    assert project.paths("--since", revision) == ["b.py"]


@pytest.mark.parametrize(
    ("revision", "cause"),
    [
        *((each, "unknown revision") for each in ("trunk", "main..work", "^main", "main:a.py")),
        ("0" * 40, "unknown revision"),
        ("--output=x", "cannot begin with '-'"),
        ("-", "cannot begin with '-'"),
        ("", "the revision is empty"),
    ],
)
def test_a_wrong_revision_is_explained_even_without_findings(project, revision, cause):
    branch_off(project, {"a.py": CLEAN})
    assert cause in refusal(project, "--since", revision)


def test_a_branch_that_only_the_remote_has_is_suggested(project, monkeypatch):
    branch_off(project, {"a.py": LEAKY})
    clone(project, monkeypatch)
    assert "did you mean 'origin/main'?" in refusal(project, SINCE)


@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_a_shallow_clone_is_explained(project, monkeypatch, branches):
    branch_off(project, {"a.py": LEAKY})
    commit(project)
    clone(project, monkeypatch, "--depth=1", branches)
    message = refusal(project, "--since=origin/main")
    assert "shallow clone" in message
    assert "git fetch --unshallow" in message


def test_a_shallow_clone_that_reaches_the_merge_base_will_do(project, monkeypatch):
    branch_off(project, {"a.py": LEAKY})
    commit(project, {"b.py": LEAKY})
    git("switch", "main")
    commit(project)
    git("switch", "work")
    clone(project, monkeypatch, "--depth=2", "--no-single-branch")
    assert project.paths("--since=origin/main") == ["b.py"]


def test_a_shallow_clone_that_shows_only_an_older_ancestor_is_refused(project, monkeypatch):
    branch_off(project, {"a.py": CLEAN})
    tree, first = git("rev-parse", "HEAD^{tree}", "HEAD").split()

    def child(name, *parents):
        return git("commit-tree", tree, "-m", name, *(f"-p{each}" for each in parents))

    base = child("base", first)
    for name in ("main", "work"):
        far = child(name, child(name, base))
        git("update-ref", f"refs/heads/{name}", child(name, far, first))
    clone(project, monkeypatch, "--depth=2", "--no-single-branch")
    assert git("merge-base", "origin/main", "HEAD") == first
    assert "shallow clone" in refusal(project, "--since=origin/main")


@pytest.mark.parametrize("changed", ["a.py", "params.yaml"])
def test_a_partial_clone_fetches_nothing_and_says_how_to(project, monkeypatch, changed):
    branch_off(project, {"a.py": LEAKY, "params.yaml": "seed: 1\n"})
    commit(project, {changed: "# New.\n" + project.read(changed)})
    folder = clone(project, monkeypatch, "--filter=blob:none")
    before = state(folder)
    message = refusal(project, "--since=origin/main", "--no-cache")
    assert "partial clone" in message
    assert state(folder) == before
    subprocess.run(re.search("`(.*)`", message)[1], shell=True, check=True)
    assert project.paths("--since=origin/main") == []


def test_unrelated_histories_are_explained(project):
    branch_off(project, {"a.py": LEAKY})
    git("switch", "--orphan", "other")
    assert "no commit yet" in refusal(project, SINCE)
    commit(project, {"b.py": LEAKY})
    assert "no common ancestor" in refusal(project, SINCE)


def test_a_folder_outside_any_repository_is_explained(project):
    project.write({"a.py": LEAKY, "../other/b.py": LEAKY})
    assert "is not in a Git repository" in refusal(project, SINCE)
    branch_off(project, {})
    assert "not in one Git repository" in refusal(project, SINCE, ".", "../other")


def test_a_missing_git_is_explained(project, monkeypatch):
    branch_off(project, {"a.py": LEAKY})
    monkeypatch.setenv("PATH", str(project.root))
    assert "Git is needed" in refusal(project, SINCE)
