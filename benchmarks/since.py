"""What `--since` costs, as a ratio of CPU time to a plain run over the same repository.

python -m benchmarks.since REPOSITORY... [--revision main]
"""

import argparse
import resource
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def cpu_seconds(repository, *options):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    command = [sys.executable, "-P", "-m", "leaklint", "--jobs=1", "--fail-on=never", *options]
    done = subprocess.run(command, cwd=repository, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return spent() - before


def ratio(repository, since, cache, repeats):
    pairs = [
        (cpu_seconds(repository, cache), cpu_seconds(repository, cache, since))
        for _ in range(repeats)
    ]
    plain, compared = map(min, zip(*pairs, strict=True))
    return plain, compared / plain


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    since, rows = f"--since={arguments.revision}", []
    for repository in arguments.repositories:
        with TemporaryDirectory() as folder:
            cache = f"--cache-dir={folder}"
            cold = ratio(repository, since, "--no-cache", arguments.repeats)
            cpu_seconds(repository, cache, since)
            cached = ratio(repository, since, cache, arguments.repeats)
        rows.append((cold[1], cached[1]))
        shown = "cold {:5.2f} s x{:.2f}   cached {:5.2f} s x{:.2f}".format(*cold, *cached)
        print(f"{repository.name[:30]:30} {shown}", flush=True)
    for name, ratios in zip(("cold", "cached"), zip(*rows, strict=True), strict=True):
        print(f"{name}: median x{statistics.median(ratios):.2f}, worst x{max(ratios):.2f}")


if __name__ == "__main__":
    main()
