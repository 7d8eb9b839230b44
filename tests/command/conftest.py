import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from leaklint.checking.outcomes import Job
from leaklint.cli.command import command


class Project:
    """A working folder, and the command run in it."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *arguments, stdin=None):
        arguments = ["--jobs=1", *map(str, arguments)]
        return CliRunner().invoke(command, arguments, input=stdin, catch_exceptions=False)

    def report(self, *arguments, stdin=None):
        result = self.run("--output-format=json", *arguments, stdin=stdin)
        assert result.exit_code in (0, 1), result.stderr
        return json.loads(result.stdout)

    def findings(self, *arguments, stdin=None):
        return self.report(*arguments, stdin=stdin)["findings"]

    def places(self, *arguments, stdin=None):
        return [(f["path"], f["code"]) for f in self.findings(*arguments, stdin=stdin)]

    def paths(self, *arguments):
        return [path for path, _ in self.places(*arguments)]

    def start(self, *arguments, before="", **popen):
        """The real command in its own process, after the Python in `before` has run."""
        program = f"{before}\nfrom leaklint.cli import main\nmain()"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen}
        return subprocess.Popen([sys.executable, "-c", program, *arguments], **pipes)


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    for name in ("LEAKLINT_NO_CACHE", "LEAKLINT_CACHE_DIR", "NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return Project(root)


@pytest.fixture
def analysed(monkeypatch):
    """The names of the entry files that were analysed, in order."""
    names = []
    run = Job.run

    def recorded(job, sources):
        names.append(job.path.name)
        return run(job, sources)

    monkeypatch.setattr(Job, "run", recorded)
    return names
