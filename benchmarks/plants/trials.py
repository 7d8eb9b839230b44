"""Check a copy of a project with each plant in turn."""

import shutil
import sys
import tempfile
from pathlib import Path

import leaklint


def outcomes(folder, plants):
    """For each plant: "found", "info" or "missed", by the new findings of its family."""
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary, "project")
        # A checkout's files are tracked, so no `.gitignore` hides them. The copy has no index.
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".git", ".gitignore"))
        (copy / ".git").mkdir()

        def findings():
            # The cache leaves only the programs that read the planted file to be checked again.
            try:
                found = leaklint.check(copy, fixes=False, cache_dir=Path(temporary, "cache"))
            except leaklint.CheckError as error:
                print(error, file=sys.stderr)
                found = error.findings
            return {(each.code, each.severity, each.path, each.cell, each.line) for each in found}

        unplanted = findings()
        for plant in plants:
            file = copy / plant.path
            original = file.read_bytes()
            file.write_text(plant.text, encoding="utf-8")
            new = findings() - unplanted
            file.write_bytes(original)
            levels = {str(level) for code, level, *_ in new if code.startswith(plant.family)}
            yield "found" if levels - {"info"} else "info" if levels else "missed"
