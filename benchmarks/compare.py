"""List the findings that differ between two revisions of leaklint, over any folder.

    python -m benchmarks.compare FOLDER OLD [NEW]

OLD and NEW are git revisions. Without NEW, the work tree is used.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path

import click

PROJECT = Path(__file__).resolve().parent.parent
CHECK = """
import json, sys, leaklint
found = leaklint.check(sys.argv[1], select=["ALL"], fixes=False)
print(json.dumps([[f.path, f.cell or 0, f.line, f.code, f.severity, f.message] for f in found]))
"""


def findings(source, folder):
    environment = {**os.environ, "PYTHONPATH": str(source)}
    output = subprocess.check_output([sys.executable, "-P", "-c", CHECK, folder], env=environment)
    return {tuple(finding) for finding in json.loads(output)}


def findings_at(revision, folder):
    if revision is None:
        return findings(PROJECT / "src", folder)
    archive = subprocess.check_output(["git", "archive", revision, "src"], cwd=PROJECT)
    with tempfile.TemporaryDirectory() as checkout, tarfile.open(fileobj=BytesIO(archive)) as tar:
        tar.extractall(checkout, filter="data")
        return findings(Path(checkout, "src"), folder)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True))
@click.argument("old")
@click.argument("new", required=False)
def main(folder, old, new):
    before, after = findings_at(old, folder), findings_at(new, folder)
    for finding in sorted(before ^ after):
        path, cell, line, code, severity, message = finding
        place = f"{path}:cell {cell}:{line}" if cell else f"{path}:{line}"
        click.echo(f"{'+' if finding in after else '-'} {place} {severity}[{code}] {message}")
    click.echo(f"{len(after - before)} new, {len(before - after)} gone, {len(before & after)} kept")


if __name__ == "__main__":
    main()
