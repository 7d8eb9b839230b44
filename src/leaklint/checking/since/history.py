"""Finds the repository and the merge base, or says why there is none."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.git import git
from leaklint.checking.sources import absolute, real_path
from leaklint.core.settings import SettingsError

_UNSHALLOW = (
    "run `git fetch --unshallow`, or check out with `fetch-depth: 0` on GitHub "
    "or `GIT_DEPTH: 0` on GitLab"
)


class HistoryError(SettingsError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"--since: {cause}")


class Commit(NamedTuple):
    # The top of the work tree.
    root: Path
    id: str


def answer(folder: Path, *arguments: str) -> str:
    """What a Git command prints, or an empty string if it fails."""
    done = git(folder, *arguments)
    return "" if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")


def merge_base(revision: str, paths: Iterable[Path]) -> Commit:
    """The last commit that `revision` shares with the work tree that holds `paths`."""
    if not revision:
        raise HistoryError("the revision is empty; name a branch, a tag or a commit")
    if revision.startswith("-") or "\0" in revision:
        raise HistoryError(f"{revision!r} is not a revision; one cannot begin with '-' or hold NUL")
    root = _work_tree(paths)
    is_shallow = answer(root, "rev-parse", "--is-shallow-repository") == "true"
    target = _commit_id(root, revision)
    if not target:
        raise HistoryError(_unknown(root, revision, is_shallow=is_shallow))
    # During a merge, the work tree already holds the other side's commits.
    heads = [each for name in ("HEAD", "MERGE_HEAD") if (each := _commit_id(root, name))]
    if not heads:
        raise HistoryError(f"this branch has no commit yet, so it shares none with {revision!r}")
    base = answer(root, "merge-base", target, *heads)
    if is_shallow and not (base and _is_surely_latest(root, base, [target, *heads])):
        raise HistoryError(
            f"this shallow clone lacks the history that leads to the merge base with {revision!r}; "
            + _UNSHALLOW
        )
    if not base:
        raise HistoryError(f"{revision!r} and HEAD have no common ancestor")
    return Commit(root, base)


def _work_tree(paths: Iterable[Path]) -> Path:
    folders = [_nearest_folder(absolute(path)) for path in paths] or [Path.cwd()]
    try:
        folder = Path(os.path.commonpath(folders))
        done = git(folder, "rev-parse", "--show-toplevel")
    except ValueError:
        raise HistoryError("the paths lie on different drives; check each alone") from None
    except OSError as error:
        raise HistoryError(
            f"Git is needed, and `git` cannot be run ({error.strerror}); "
            "install it, or use a baseline file"
        ) from None
    if b"not a git repository" in done.stderr:
        where = f"{folder} is not in a" if len(set(folders)) == 1 else "the paths are not in one"
        raise HistoryError(f"{where} Git repository; without one, use a baseline file")
    if done.returncode:
        raise HistoryError(f"Git refuses {folder}: {' '.join(os.fsdecode(done.stderr).split())}")
    return real_path(os.fsdecode(done.stdout).removesuffix("\n"))


def _nearest_folder(path: Path) -> Path:
    return real_path(next(filter(os.path.isdir, (path, *path.parents))))


def _commit_id(root: Path, revision: str) -> str:
    # A search such as `:/text` would take a suffix for more of its text, so it is resolved first.
    found = answer(root, "rev-parse", "--verify", "--quiet", revision)
    if not found.isalnum():
        return ""
    return answer(root, "rev-parse", "--verify", "--quiet", f"{found}^{{commit}}")


def _unknown(root: Path, revision: str, *, is_shallow: bool) -> str:
    cause = f"unknown revision {revision!r}"
    for remote in answer(root, "remote").split():
        if _commit_id(root, f"{remote}/{revision}"):
            return f"{cause}; did you mean '{remote}/{revision}'?"
    if is_shallow:
        return f"{cause}; this shallow clone may lack it: fetch that branch, and {_UNSHALLOW}"
    return f"{cause}; name one branch, tag or commit that this clone has, or fetch it first"


def _is_surely_latest(root: Path, base: str, tips: list[str]) -> bool:
    """Where a shallow clone's history is cut short of `base`, a later ancestor may lie beyond."""
    return base in tips or not answer(root, "rev-list", "--max-parents=0", *tips, f"^{base}")
