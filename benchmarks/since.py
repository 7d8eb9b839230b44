"""What `--since` costs, as a ratio of CPU time to a plain run of the same command.

    python -m benchmarks.since [REPOSITORY...] [--revision main]

With no repository, it names one script in a generated repository of 10,000 files.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.editor_latency import IMPORTS

MODULE = "from app.part{part} import m{other}\n" + "".join(
    f"\n\ndef f{k}(x):\n    return m{{other}}.f{k}(x) + {{n}}\n" for k in range(40)
)
HELPER = IMPORTS + "def scale(rows):\n    return StandardScaler().fit_transform(rows)\n"
STUDY = (
    IMPORTS + "from prep import scale\n"
    "X_train, X_test = train_test_split(pd.read_csv({}))\n"
    "seen, unseen = scale(X_train), scale(X_test)\n"
)
# Each makes a check ask something else of the whole project.
SCRIPTS = {
    "lone.py": STUDY.format("input()"),
    "stage.py": STUDY.format("'work/sales.csv'"),
    "imported.py": STUDY.format("'work/sales.csv'"),
}
NEIGHBOURS = {
    "prep.py": HELPER,
    "save.py": IMPORTS + "pd.read_csv('raw.csv').to_csv('work/sales.csv')\n",
    "run.py": "import imported\n",
}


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


def ratios(repository, paths, arguments, change=None):
    """The plain run's seconds and the ratio, for each state of the cache."""
    since, found = f"--since={arguments.revision}", {}
    with TemporaryDirectory() as folder:
        # With one cache, the first run of a pair would do the second one's work.
        caches = f"--cache-dir={folder}/plain", f"--cache-dir={folder}/since"
        states = {"cold": (("--no-cache",) * 2, None), "cached": (caches, None)}
        states |= {"new base": (caches, change)} if change else {}
        cpu_seconds(repository, caches[0], *paths)
        cpu_seconds(repository, caches[1], since, *paths)
        for state, ((first, second), before) in states.items():
            plain, compared = [], []
            for _ in range(arguments.repeats):
                if before:
                    before()
                plain.append(cpu_seconds(repository, first, *paths))
                compared.append(cpu_seconds(repository, second, since, *paths))
            found[state] = min(plain), min(compared) / min(plain)
    return found


def git(repository, *arguments):
    settings = ("-c", "user.name=B", "-c", "user.email=b@example.org", "-c", "gc.auto=0")
    subprocess.run(["git", *settings, *arguments], cwd=repository, check=True)


def scripts_in_a_large_repository(arguments):
    files = SCRIPTS | NEIGHBOURS
    for n in range(10_000 - len(files)):
        files[f"app/part{n % 200}/m{n}.py"] = MODULE.format(n=n, part=n // 2 % 200, other=n // 2)
    with TemporaryDirectory() as folder:
        root, edits = Path(folder), count()
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")

        def commit_and_edit():
            git(root, "add", "--all")
            git(root, "commit", "--quiet", "--message=Change")
            for name, text in SCRIPTS.items():
                (root / name).write_text(f"{text}edit = {next(edits)}\n", encoding="utf-8")

        git(root, "init", "--quiet", "--initial-branch=main")
        commit_and_edit()
        git(root, "gc", "--quiet")
        for name in SCRIPTS:
            yield name, ratios(root, [name], arguments, commit_and_edit)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path)
    parser.add_argument("--revision", default="HEAD")
    parser.add_argument("--repeats", type=int, default=3)
    arguments, rows = parser.parse_args(), []
    cases = ((each.name, ratios(each, [], arguments)) for each in arguments.repositories)
    with TemporaryDirectory() as bytecode:
        # An installed package has its bytecode. Compiling it in every run would flatter the ratios.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=bytecode)
        for name, row in (
            cases if arguments.repositories else scripts_in_a_large_repository(arguments)
        ):
            rows.append(row)
            shown = ("{} {:5.2f} s x{:.2f}".format(state, *row[state]) for state in row)
            print(f"{name[:30]:30} {'   '.join(shown)}", flush=True)
    for state in rows[0]:
        found = [row[state][1] for row in rows]
        print(f"{state}: median x{statistics.median(found):.2f}, worst x{max(found):.2f}")


if __name__ == "__main__":
    main()
