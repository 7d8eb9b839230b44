"""Time leaklint beside its peers and a bare LibCST parse, and hold each ratio to its target.

    python -m benchmarks.speed CLONE --peers VENV --django FOLDER --projects FOLDER

CLONE is a checkout of tahh1/data-leakage-detection, of which only the tuning files are opened.
VENV is an environment with waldean, ml-leakproof and timeleak. This needs Linux or macOS.
"""

import ast
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from itertools import count, islice
from os.path import getsize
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
for file in pathlib.Path().rglob("*.py"):
    with contextlib.suppress(libcst.ParserSyntaxError, UnicodeError):
        libcst.parse_module(file.read_bytes())
"""
PLAIN_MODULE = (
    "from app.part{part} import m{other}\n\n\ndef f{n}(x):\n    return m{other}.g(x) + {n}\n"
)
SUBCLASS = "class C{1}(C{0}):\n    def step(self):\n        return self.size\n"
DIAMOND = "class L{0}(C{0}): pass\nclass R{0}(C{0}): pass\nclass C{1}(L{0}, R{0}): pass\n"
# Commands that take less than a second are repeated more, since noise weighs more on them.
QUICK_REPEATS = 5
HOOKS_PER_PROJECT = 3


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class Bench:
    def __init__(self, scratch, notebooks, trees, projects, peers, repeats):
        self.scratch, self.peers, self.repeats = scratch, peers, repeats
        self.trees, self.projects = trees, projects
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

    def copy_of(self, tree, inside=""):
        """Its Python files, as a project of their own."""
        files = {file.relative_to(tree): file for file in sorted(tree.rglob("*.py"))}
        own = {name: file for name, file in files.items() if "site-packages" not in name.parts}
        return self.project({Path(inside, name): own[name].read_bytes() for name in own}), len(own)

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
    memory("Tuning set", ours.megabytes)


def memory(work, megabytes):
    row(f"{work}, largest process", f"{megabytes:.0f} MB", "500 MB", megabytes < 500)


def large_trees(bench):
    for name, (tree, limit) in bench.trees.items():
        folder, size = bench.copy_of(tree, inside=tree.name)
        ours, timeleak = bench.best(folder, UNCACHED, bench.peer("timeleak", "."))
        ratio(f"{name}, {size:,} files, wall / timeleak", ours.wall, timeleak.wall, limit)
        ratio(f"{name}, CPU / timeleak", ours.cpu, timeleak.cpu)
        memory(name, ours.megabytes)


def edits_in(folder, rng):
    """Each file that has a function, with a new statement at the end of one, in random order."""
    files = [file for file in sorted(folder.rglob("*.py")) if "test" not in file.name]
    for file in rng.sample(files, len(files)):
        with suppress(SyntaxError, ValueError):
            nodes = ast.walk(ast.parse(file.read_bytes()))
            bodies = [node.body for node in nodes if isinstance(node, ast.FunctionDef)]
            if bodies:
                last, lines = rng.choice(bodies)[-1], file.read_bytes().splitlines(keepends=True)
                lines.insert(
                    last.lineno - 1, lines[last.lineno - 1][: last.col_offset] + b"edited = 1\n"
                )
                yield file, b"".join(lines)


def projects(bench):
    """The first run fills the cache, which the hook then uses."""
    alone = (*UNCACHED, str(bench.project({"study.py": bench.typical}) / "study.py"))
    whole, hooks, megabytes = {}, {}, 0
    for project in bench.projects:
        folder, size = bench.copy_of(project)

        def empty_the_cache(folder=folder):
            shutil.rmtree(folder / ".leaklint_cache", ignore_errors=True)

        bare_parse = (sys.executable, "-c", BARE_PARSE)
        ours, bare = bench.best(folder, LEAKLINT, bare_parse, before=empty_the_cache)
        whole[project.name], megabytes = ours.cpu / bare.cpu, max(megabytes, ours.megabytes)
        hooks[project.name] = []
        for file, edited in islice(edits_in(folder, random.Random(0)), HOOKS_PER_PROJECT):
            file.write_bytes(edited)
            hook = bench.run(folder, (*LEAKLINT, "--force-exclude", str(file)))
            hooks[project.name].append(hook.wall / bench.run(folder, alone).wall)
        shown = ", ".join(f"{each:.1f}" for each in hooks[project.name])
        ratio(
            f"{project.name}, {size} files, CPU / bare parse (hooks: {shown})", ours.cpu, bare.cpu
        )
    every_hook = [each for ratios in hooks.values() for each in ratios]
    for work, value, limit in [
        ("Projects, CPU / bare parse, median", statistics.median(whole.values()), 1.5),
        ("Projects, CPU / bare parse, worst", max(whole.values()), 3),
        ("Hook, wall / one notebook, median", statistics.median(every_hook), 3),
        ("Hook, wall / one notebook, worst", max(every_hook), 3),
    ]:
        row(work, f"{value:.2f}", limit, value <= limit)
    memory("Projects", megabytes)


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


def training_script(project):
    """Of the scripts that train and run as programs, the one of median size."""
    trains = re.compile(rb"^(?:[^\s#].*\.fit\(|if __name__[\s\S]*\btrain)", re.MULTILINE)
    files = (file for file in sorted(project.rglob("*.py")) if "test" not in file.name)
    scripts = sorted((file for file in files if trains.search(file.read_bytes())), key=getsize)
    return scripts[len(scripts) // 2 :][:1]


def editor(bench):
    command = (sys.executable, str(Path(__file__).with_name("editor_latency.py")))
    bench.run(bench.scratch, command)
    output = bench.output
    for project in bench.projects:
        for script in training_script(bench.copy_of(project)[0]):
            bench.run(bench.scratch, (*command, str(script)))
            output += bench.output.replace(script.name, f"{project.name}'s {script.name}")
    rows = [line.strip("| ").split(" | ") for line in output.splitlines() if line.endswith(" ms |")]
    if not rows:
        raise click.ClickException(output)
    for file, _, *medians, p95 in rows:
        shown = f"early, middle, late, comment: {', '.join(medians)}; p95 {p95}"
        row(f"Editor, {file}", shown, "100 ms", int(p95.split()[0]) < 100)


def growth(bench):
    """CPU time beyond that of the smallest such input, so that start-up hides nothing."""
    for what, size, files in [
        ("lines (2,000 to 20,000)", 40, lambda n: {"a.py": studies(n, every=n)}),
        ("cells (200 to 2,000)", 40, lambda n: {"a.ipynb": notebook(study_cells(n, every=n))}),
        ("findings in a file (40 to 400)", 40, lambda n: {"a.py": studies(n, every=1)}),
        ("files (100 to 1,000)", 100, many_files),
        ("subclasses in a chain (150 to 1,500)", 150, partial(hierarchy, SUBCLASS)),
        ("stacked diamonds (60 to 600)", 60, partial(hierarchy, DIAMOND)),
        ("`if`s that filter a table (200 to 2,000)", 200, filters),
    ]:
        commands = [
            (*UNCACHED, "--jobs=1", str(bench.project(files(n)))) for n in (1, size, 10 * size)
        ]
        start, small, large = (cost.cpu for cost in bench.best(bench.scratch, *commands))
        ratio(f"Ten times the {what}, CPU", large - start, small - start, 12)


def hierarchy(link, number):
    top = "class C0:\n    def prepare(self, rows):\n        return scaler.fit_transform(rows)\n"
    classes = "".join(link.format(n, n + 1) for n in range(number))
    return {"a.py": f"{top}{classes}scaler.fit(X_train)\nC{number}().prepare(X_test)\n"}


def filters(number):
    tests = "".join(f"if flag{n}:\n    df0 = df0[df0['c{n}'] > 0]\n" for n in range(number))
    return {"a.py": studies(1).replace("print(df0.shape)\n", tests)}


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
    for part in (tuning_set, large_trees, projects, one_file, editor, growth, outputs, fixes)
}
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("clone", type=FOLDER)
@click.option("--peers", type=FOLDER, required=True, help="The peers' virtual environment.")
@click.option("--django", type=FOLDER, required=True, help="The folder of Django's package.")
@click.option("--projects", type=FOLDER, required=True, help="A folder of ML projects.")
@click.option("--repeats", default=3, type=click.IntRange(1), show_default=True)
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)))
def main(clone, peers, django, projects, repeats, only):
    notebooks = tuning_files(clone)
    if not notebooks:
        raise click.BadParameter("it holds no data/Experiment1/*.py", param_hint="CLONE")
    trees = {
        "Django": (django, 0.5),
        "The standard library": (Path(os.__file__).parent, 0.5),
        "pandas": (Path(find_spec("pandas").origin).parent, 1),
        "SciPy": (Path(find_spec("scipy").origin).parent, 1),
    }
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), notebooks, trees, sorted(projects.iterdir()), peers, repeats)
        bench.warm_up()
        click.echo("| Work | Measured | At most | |\n|---|---|---|---|")
        for name in only or PARTS:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
