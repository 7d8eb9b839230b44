"""Time leaklint beside its peers and a bare LibCST parse, and hold each ratio to its target.

    python -m benchmarks.speed CLONE --peers VENV

CLONE is a checkout of tahh1/data-leakage-detection, of which only the tuning files are opened.
VENV is an environment with waldean, ml-leakproof and timeleak. This needs Linux or macOS.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import click

from benchmarks.accuracy import tuning_files
from benchmarks.editor_latency import IMPORTS, STUDY
from leaklint.report import FORMATS

LEAKLINT = (sys.executable, "-m", "leaklint")
UNCACHED = (*LEAKLINT, "--no-cache")
BARE_PARSE = """
import contextlib, pathlib, libcst
for file in pathlib.Path().glob("*.py"):
    with contextlib.suppress(libcst.ParserSyntaxError):
        libcst.parse_module(file.read_bytes())
"""
PLAIN_MODULE = (
    "from app.part{part} import m{other}\n\n\ndef f{n}(x):\n    return m{other}.g(x) + {n}\n"
)
# Commands that take less than a second are repeated more, since noise weighs more on them.
QUICK_REPEATS = 5


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class Bench:
    def __init__(self, scratch, notebooks, tree, peers, repeats):
        self.scratch, self.tree, self.peers, self.repeats = scratch, tree, peers, repeats
        self.notebooks = {file.name: file.read_bytes() for file in notebooks}
        by_size = sorted(self.notebooks.values(), key=len)
        self.typical = by_size[len(by_size) // 2]
        # An installed package has its bytecode, whatever this shell says about writing it.
        self.environment = {
            **os.environ,
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        }

    def project(self, files):
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for name, content in {"pyproject.toml": "", **files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    def run(self, folder, command):
        """The cost of a command with its workers. Its memory is that of the largest process."""
        start = perf_counter()
        with (self.scratch / "output").open("wb") as log:
            process = subprocess.Popen(
                command, cwd=folder, env=self.environment, stdout=log, stderr=log
            )
            _, status, usage = os.wait4(process.pid, 0)
        wall = perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        # The peers exit with 2 when they cannot parse one of the files.
        if process.returncode not in ((0, 1) if command[0] == sys.executable else (0, 1, 2)):
            raise click.ClickException(f"{command[:4]} failed:\n{self.output[-2000:]}")
        unit = 1 << (20 if sys.platform == "darwin" else 10)
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)

    @property
    def output(self):
        return (self.scratch / "output").read_text(encoding="utf-8", errors="replace")

    def best(self, folder, *commands, times=1, before=lambda: None):
        """The least cost of each command. They take turns, so that all meet the same load."""
        costs = [[] for _ in commands]
        for _ in range(self.repeats * times):
            before()
            for each, command in zip(costs, commands, strict=True):
                each.append(self.run(folder, command))
        return [Cost(*map(min, zip(*each, strict=True))) for each in costs]

    def peer(self, name, *targets):
        options = {
            "waldean": ("check", "--keep-going", "--format", "json"),
            "ml-leakproof": ("check", "--format", "json"),
            "timeleak": ("--format", "json"),
        }
        return (str(self.peers / "bin" / name), *options[name], *targets)

    def warm_up(self):
        folder = self.project({"a.py": studies(1)})
        for name in ("waldean", "ml-leakproof", "timeleak"):
            self.run(folder, self.peer(name, "a.py"))
        for options in (["--diff"], *([f"--output-format={name}"] for name in FORMATS)):
            self.run(folder, (*UNCACHED, *options))


def row(work, measured, target="", is_met=None):
    verdict = {True: "met", False: "**missed**", None: ""}[is_met]
    click.echo(f"| {work} | {measured} | {target} | {verdict} |")


def ratio(work, ours, theirs, limit=None):
    measured = f"{ours:.2f} s / {theirs:.2f} s = {ours / theirs:.2f}"
    row(work, measured, *((f"{limit:.3g}", ours <= limit * theirs) if limit else ()))


def study_cells(number, every=4):
    """Studies of 50 lines in five cells, of which one in `every` leaks."""
    methods = ("transform" if n % every else "fit_transform" for n in range(number))
    texts = (STUDY.format(n=n, method=method) for n, method in enumerate(methods))
    return [IMPORTS, *(cell for text in texts for cell in text.split("---\n"))]


def studies(number, every=4):
    return "".join(study_cells(number, every))


def notebook(cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def tuning_set(bench):
    folder = bench.project(bench.notebooks)
    bench.run(folder, LEAKLINT)
    ours, cached, with_fixes, bare, waldean, leakproof, timeleak = bench.best(
        folder,
        UNCACHED,
        LEAKLINT,
        (*UNCACHED, "--output-format=json"),
        (sys.executable, "-c", BARE_PARSE),
        bench.peer("waldean", *bench.notebooks),
        bench.peer("ml-leakproof", "."),
        bench.peer("timeleak", "."),
    )
    ratio("Tuning set, CPU / bare parse", ours.cpu, bare.cpu, 1.75)
    ratio("Tuning set, CPU / waldean", ours.cpu, waldean.cpu, 1 / 5)
    ratio("Tuning set, wall / ml-leakproof", ours.wall, leakproof.wall, 1 / 2)
    ratio("Tuning set, wall / timeleak", ours.wall, timeleak.wall)
    ratio("Tuning set cached, wall / timeleak", cached.wall, timeleak.wall, 1 / 3)
    ratio("Tuning set, CPU with fixes (JSON) / without", with_fixes.cpu, ours.cpu)
    row("Tuning set, largest process", f"{ours.megabytes:.0f} MB", "200 MB", ours.megabytes < 200)


def large_tree(bench):
    files = {
        str(file.relative_to(bench.tree.parent)): file.read_bytes()
        for file in bench.tree.rglob("*.py")
    }
    ours, timeleak = bench.best(bench.project(files), UNCACHED, bench.peer("timeleak", "."))
    name = f"{bench.tree.name}, {len(files):,} files"
    ratio(f"{name}, wall / timeleak", ours.wall, timeleak.wall, 1 / 2)
    ratio(f"{name}, CPU / timeleak", ours.cpu, timeleak.cpu)


def one_file(bench):
    files = {
        f"app/part{n % 40}/m{n}.py": PLAIN_MODULE.format(n=n, part=n // 2 % 40, other=n // 2)
        for n in range(2000)
    }
    project = bench.project({**files, "study.py": bench.typical, "run.py": "import study\n"})
    bench.run(project, LEAKLINT)
    edits = count()

    def edit():
        (project / "study.py").write_bytes(bench.typical + b"\nedit = %d\n" % next(edits))

    alone = bench.project({"study.py": bench.typical}) / "study.py"
    ours, libcst, hook = bench.best(
        project,
        (*UNCACHED, str(alone)),
        (sys.executable, "-c", "import libcst"),
        (*LEAKLINT, "--force-exclude", "study.py"),
        times=QUICK_REPEATS,
        before=edit,
    )
    ratio("One notebook, wall / `import libcst`", ours.wall, libcst.wall, 1.8)
    ratio("Hook in 2,000 modules, wall / one notebook", hook.wall, ours.wall, 2)
    for work, arguments in {
        "`--version`": ["--version"],
        "A commit with no ML file": ["--no-cache", "app/part7/m7.py"],
    }.items():
        bench.run(project, (sys.executable, "-X", "importtime", *LEAKLINT[1:], *arguments))
        imported = re.search(r"\| +libcst$", bench.output, re.MULTILINE) is not None
        row(work, "LibCST" if imported else "no LibCST", "no LibCST", not imported)


def editor(bench):
    bench.run(bench.scratch, (sys.executable, str(Path(__file__).with_name("editor_latency.py"))))
    results = re.findall(r"^\| \S+ ([^|]+) \|.* (\d+) ms \|$", bench.output, re.MULTILINE)
    if not results:
        raise click.ClickException(bench.output)
    for size, p95 in results:
        row(f"Editor, an edit in {size}, p95", f"{p95} ms", "100 ms", int(p95) < 100)


def growth(bench):
    """CPU time beyond that of the smallest such input, so that start-up hides nothing."""
    for what, size, files in [
        ("lines (2,000 to 20,000)", 40, lambda n: {"a.py": studies(n, every=n)}),
        ("cells (200 to 2,000)", 40, lambda n: {"a.ipynb": notebook(study_cells(n, every=n))}),
        ("findings in a file (40 to 400)", 40, lambda n: {"a.py": studies(n, every=1)}),
        ("files (100 to 1,000)", 100, many_files),
    ]:
        commands = [
            (*UNCACHED, "--jobs=1", str(bench.project(files(n)))) for n in (1, size, 10 * size)
        ]
        start, small, large = (cost.cpu for cost in bench.best(bench.scratch, *commands))
        ratio(f"Ten times the {what}, CPU", large - start, small - start, 12)


def many_files(number):
    return {f"s{n}.py": IMPORTS + STUDY.format(n=n, method="fit_transform") for n in range(number)}


def outputs(bench):
    """With the findings in the cache, what is left is the output's own cost."""
    folder = bench.project(many_files(1000))
    options = [
        *(f"--output-format={name}" for name in FORMATS),
        "--write-baseline=known.json",
        "--baseline=known.json",
    ]
    for option in (options[0], "--output-format=json"):
        bench.run(folder, (*LEAKLINT, option))
    costs = bench.best(folder, *((*LEAKLINT, option) for option in options))
    for option, cost in zip(options, costs, strict=True):
        row(f"1,000 findings cached, `{option.removesuffix('=known.json')}`", f"{cost.cpu:.2f} s")


def fixes(bench):
    for what, files in {
        "200 files": many_files(200),
        "a file with 4 findings": {"a.py": studies(4, every=1)},
        "a file with 40 findings": {"a.py": studies(40, every=1)},
    }.items():
        original, folder = bench.project(files), bench.project({})

        def restore(original=original, folder=folder):
            shutil.copytree(original, folder, dirs_exist_ok=True)

        check, fix = bench.best(folder, UNCACHED, (*UNCACHED, "--fix"), before=restore)
        ratio(f"`--fix` of {what}, CPU / check", fix.cpu, check.cpu)


PARTS = {
    part.__name__: part
    for part in (tuning_set, large_tree, one_file, editor, growth, outputs, fixes)
}
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("clone", type=FOLDER)
@click.option("--peers", type=FOLDER, required=True, help="The peers' virtual environment.")
@click.option("--tree", type=FOLDER, help="A large tree with little ML.  [default: pandas]")
@click.option("--repeats", default=3, type=click.IntRange(1), show_default=True)
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)))
def main(clone, peers, tree, repeats, only):
    notebooks = tuning_files(clone)
    if not notebooks:
        raise click.BadParameter("it holds no data/Experiment1/*.py", param_hint="CLONE")
    tree = tree or Path(find_spec("pandas").origin).parent
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), notebooks, tree, peers, repeats)
        bench.warm_up()
        click.echo("| Work | Measured | At most | |\n|---|---|---|---|")
        for name in only or PARTS:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
