"""Runs Git so that it starts no program that a repository names, and fetches nothing."""

import os
import subprocess
from pathlib import Path

# A repository's own settings can name a program as its file-system monitor, which Git would run.
_COMMAND = ("git", "--no-pager", "-c", "core.fsmonitor=false")


def git(
    folder: Path, *arguments: str, stdin: bytes = b"", ceiling: Path | None = None
) -> "subprocess.CompletedProcess[bytes]":
    """Only for commands that read no file of the work tree, since Git would run its filters.

    Git looks for the repository from `folder` up to just below `ceiling`.
    Raises OSError if there is no Git.
    """
    # A hook inherits GIT_DIR and GIT_INDEX_FILE, which may belong to another repository.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
    }
    if ceiling:
        environment["GIT_CEILING_DIRECTORIES"] = str(ceiling)
    # A partial clone would otherwise fetch the objects that it lacks.
    environment.update(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="", LC_ALL="C")
    command = (*_COMMAND, "-C", str(folder), *arguments)
    return subprocess.run(command, input=stdin, env=environment, capture_output=True, check=False)
