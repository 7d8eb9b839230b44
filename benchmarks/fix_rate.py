"""How many LK1 and LK201 errors `--fix` removes from the tuning notebooks, and whether it rests.

    python benchmarks/fix_rate.py CLONE [--diff-file FILE]

CLONE is as for accuracy.py. This works on a temporary copy, and runs none of the code.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from accuracy import tuning_files


def leaklint(folder: Path, *options: str) -> str:
    command = [sys.executable, "-m", "leaklint", "--fail-on", "never", *options]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode > 1:
        sys.exit(f"leaklint {' '.join(options)} failed")
    return done.stdout


def errors(folder: Path) -> Counter[str]:
    findings = json.loads(leaklint(folder, "--output-format", "json"))["findings"]
    return Counter(each["code"] for each in findings if each["severity"] == "error")


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.glob("*.py")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--diff-file", type=Path, help="save the edits here, to read them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        for path in tuning_files(options.clone):
            shutil.copyfile(path, copy / path.name)
        original, before = contents(copy), errors(copy)
        if options.diff_file:
            options.diff_file.write_text(leaklint(copy, "--diff"), encoding="utf-8")
        leaklint(copy, "--fix")
        fixed, after = contents(copy), errors(copy)
        leaklint(copy, "--fix")
        rests = contents(copy) == fixed

    counted = sorted(code for code in before | after if code.startswith(("LK1", "LK201")))
    print("| Rule | Errors before | After | Removed |\n|---|---|---|---|")
    for label, codes in [*((code, [code]) for code in counted), ("All", counted)]:
        old, new = (sum(counts[code] for code in codes) for counts in (before, after))
        print(f"| {label} | {old} | {new} | {1 - new / max(old, 1):.0%} |")
    new_errors = after - before
    print(f"\nFiles changed: {sum(fixed[path] != data for path, data in original.items())}")
    print(f"Rules with more errors than before: {', '.join(new_errors) or 'none'}")
    print(f"A second --fix changed {'nothing' if rests else 'files again'}")
    return 0 if rests and not new_errors else 1


if __name__ == "__main__":
    sys.exit(main())
