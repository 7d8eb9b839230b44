"""Where a project begins."""

import os
from pathlib import Path

from leaklint.core.settings import SETTINGS_FILES

_REPOSITORY_MARKS = (".git", ".hg")
_PROJECT_MARKS = (*SETTINGS_FILES, "setup.py", "setup.cfg")


def project_root(folder: Path) -> Path | None:
    """The repository that holds `folder`, else the outermost folder with a project file.

    The home folder is no project, even when it is a repository of dotfiles.
    """
    home = os.path.expanduser("~")  # noqa: PTH111 (Path.home raises for a user without one)
    outermost = None
    for candidate in (folder, *folder.parents):
        if str(candidate) == home or candidate == candidate.parent:
            break
        if _holds(candidate, _REPOSITORY_MARKS):
            return candidate
        if _holds(candidate, _PROJECT_MARKS):
            outermost = candidate
    return outermost


def portable_name(path: str) -> str:
    """A file's name that is the same in every clone and from every folder of its project."""
    file = Path(path)
    root = project_root(file.parent) or Path.cwd()
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()


def _holds(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.lexists(f"{folder}{os.sep}{name}") for name in names)
