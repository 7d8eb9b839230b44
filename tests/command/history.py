"""Git repositories for the tests of --since."""

import os
import subprocess

SINCE = "--since=main"


def git(*arguments, stdin=None, check=True):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    settings = ("user.name=T", "user.email=t@example.org", "protocol.file.allow=always")
    command = ["git", *(part for each in settings for part in ("-c", each)), *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, env=environment, capture_output=True, text=True, check=check
    )
    return done.stdout.strip()


def commit(project, files=None):
    project.write(files or {})
    git("add", "--all")
    git("commit", "--allow-empty", "--message=Change")


def branch_off(project, files):
    """Commit the files to `main`, and go on in the branch `work`."""
    git("init", "--initial-branch=main")
    commit(project, files)
    git("switch", "--create", "work")
