"""Fuzz one of the file readers with mutated fixtures, and check what must hold for any input.

    python benchmarks/fuzz.py magics --seconds 600

Each failure prints its seed, which `--seed SEED --runs 1` replays.
"""

import argparse
import itertools
import json
import random
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import libcst

from leaklint.core.spans import Edit, Span
from leaklint.source.cells import LINE_END
from leaklint.source.documents import (
    Document,
    EditError,
    document_from_bytes,
    document_from_cells,
    document_from_text,
)
from leaklint.source.imports import imported_modules

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
SLOW_SECONDS = 2

CHARACTERS = [
    *"()[]{}'\"\\#%!?:;,=@`\t\f\r\n\0 é🚀\u2028\ufeff\u00a0",
    "\r\n",
    "'''",
    '"""',
    "\\\n",
]
LINES = [
    *("if a:", "elif b:", "else:", "try:", "except E, e:", "except E :", "finally:", "@wrap"),
    *("def f(a,", "def g(_x):", "class C:", "for i in r:", "match a:", "case [b]:", "return _x"),
    *("x = f(a,", "b)", "print f(x), 'a'", "print >>f, 010L", "(a): int = f()", "pass", "\\", ""),
    *('s = f"{a["k"]!r:>{w}}"', "t = rf'''{a}", "y = lambda: _x", "if a: f(); g()", "# note"),
    *("%time x = f(y)", "%timeit -n 1 y = f()", "a, b = %time f()", "x = !ls", "!echo it's \\"),
    *("%%time", "%%timeit", "%%capture out", "%%bash", "%%unknown", "df.head?", ">>> f(x)"),
    *("pip install x==1", "<<<<<<< ours", "=======", ">>>>>>> theirs", "from . import (a,"),
    r"get_ipython().run_cell_magic('time', '', '%%timeit\nx = f(\'\xe9\')\r\n%time g(x)')",
    r"x = get_ipython().run_line_magic('time', 'f(y)')",
    r"get_ipython().magic(u'timeit y = f()')",
    *("# %%", "# %%writefile a", "# %time x = f(y)", "# COMMAND ----------", "# MAGIC %python"),
    *("# MAGIC x = f(y)", "```{python}", "```", "#| eval: false", "@app.cell", "with app.setup:"),
]
IGNORES = [
    *("# leaklint: ignore", "# leaklint: ignore[LK1, lk302] why", "#leaklint:ignore-file[LK3]"),
    *("# leaklint: ignore[", "'# leaklint: ignore'", "# noqa # leaklint: ignore[,]"),
]


@cache
def fixtures(*suffixes: str) -> list[tuple[Path, bytes]]:
    paths = sorted(path for path in INPUTS.iterdir() if path.suffix.lower() in suffixes)
    return [(path, path.read_bytes()) for path in paths]


def mutate(rng: random.Random, text: str, extra_lines: list[str] = LINES) -> str:
    for _ in range(rng.randint(0, 6)):
        at, choice = rng.randint(0, len(text)), rng.random()
        if choice < 0.25:
            text = text[:at] + rng.choice(CHARACTERS) + text[at:]
        elif choice < 0.4:
            text = text[:at] + text[at + rng.randint(1, 12) :]
        else:
            at = max(text.rfind("\n", 0, at), 0)
            joint = rng.choice(["\n", "\n", "\n    ", "\n\t", "\n  ", "  "])
            text = text[:at] + joint + rng.choice(extra_lines) + text[at:]
    return text


def random_code(rng: random.Random) -> str:
    margins = ["", "", "", "    ", "    ", "        ", "\t"]
    lines = [rng.choice(margins) + rng.choice(LINES) for _ in range(rng.randint(0, 8))]
    return mutate(rng, "\n".join(lines))


def walk(node: libcst.CSTNode) -> Iterator[libcst.CSTNode]:
    yield node
    for child in node.children:
        yield from walk(child)


def text_at(document: Document, span: Span) -> str:
    """The text of a span, which must lie within the document."""
    lines = [*document.lines(span.cell), "", ""][span.line - 1 : span.end_line]
    assert (1, 1) <= (span.line, span.column) <= (span.end_line, span.end_column), span
    assert len(lines) == span.end_line - span.line + 1, span
    assert span.column <= len(lines[0]) + 1 and span.end_column <= len(lines[-1]) + 1, span
    lines[-1] = lines[-1][: span.end_column - 1]
    return "\n".join(lines)[span.column - 1 :]


def check(document: Document) -> None:
    """Every place lies in the file, and the user's names are where their spans say."""
    imported_modules(document.code)
    for statement in document.statements:
        assert statement.line >= 1
        for tree in statement.parse():
            for node in walk(tree):
                if isinstance(node, libcst.Name) and node.value in ("x", "f", "scaler", "X_test"):
                    found = text_at(document, statement.span(node))
                    assert node.value in statement.names, node.value
                    assert found == node.value or "\\" in found, (found, node.value)
            assert document.raw_line(statement.span(tree)) >= 1
    for place in (*document.problems, *document.ignores):
        text_at(document, place.span)


def check_edit(rng: random.Random, document: Document, cell: int | None) -> Document | None:
    """A random edit gives the text that it should, or is refused."""
    lines = list(document.lines(cell))
    if not lines:
        return None
    rows = sorted(rng.randrange(len(lines)) for _ in range(2))
    start, end = sorted((row + 1, rng.randint(0, len(lines[row])) + 1) for row in rows)
    new = rng.choice(["", "z", "z\n", "\nz", 'é"\\\nz\n'])
    try:
        edited = document.edited([Edit(Span(str(document.path), cell, *start, *end), new)])
    except EditError:
        return None
    before = "\n".join([*lines[: start[0] - 1], lines[start[0] - 1][: start[1] - 1]])
    after = "\n".join([lines[end[0] - 1][end[1] - 1 :], *lines[end[0] :]])
    # An edit can bring a lone CR up against an LF, which makes one line end of two.
    expected, found = before + new + after, "\n".join(edited.lines(cell))
    assert list(filter(None, found.split("\n"))) == list(filter(None, expected.split("\n")))
    return edited


def random_notebook(rng: random.Random) -> bytes:
    version_3 = rng.random() < 0.3
    cells = []
    for _ in range(rng.randint(1, 4)):
        code = random_code(rng)
        shapes = [code, code.splitlines(keepends=True), [code[:5], "", code[5:]]]
        source = rng.choice([*shapes, code.split("\n")] if version_3 else shapes)
        items = [
            ("cell_type", rng.choice(["code", "code", "markdown"])),
            ("input" if version_3 else "source", source),
            ("outputs", [{"source": ['"]}', float("nan")], "cells": {}}]),
        ]
        cells.append(dict(rng.sample(items, len(items))))
    text = json.dumps(
        {"worksheets": [{"cells": cells}]} if version_3 else {"cells": cells},
        indent=rng.choice([None, 1, "\t"]),
        ensure_ascii=rng.random() < 0.5,
    )
    return (rng.choice(["", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))).encode()


def fuzz_notebook_offsets(rng: random.Random) -> None:
    data = random_notebook(rng) if rng.random() < 0.8 else rng.choice(fixtures(".ipynb"))[1]
    if rng.random() < 0.3:
        values = ["null,", '"source": 1,', '"source": [],', '"cells": [1],', '"input": "a",', "[]"]
        data = mutate(rng, data.decode(), values).encode()
    document = document_from_bytes(data, INPUTS / "fuzz.ipynb")
    check(document)
    raw_lines = data.decode().split("\n")
    cell = rng.randint(1, 4)
    for number, line in enumerate(document.lines(cell), start=1):
        raw = raw_lines[document.raw_line(Span("", cell, number, 1, number, 1)) - 1]
        assert not (line[:1].isascii() and line[:1].isalpha()) or line[0] in raw, (line, raw)
    if edited := check_edit(rng, document, cell):
        reread = document_from_bytes(edited.data, document.path)
        assert reread.lines(cell) == edited.lines(cell)
        assert all(reread.lines(n) == document.lines(n) for n in range(1, 9) if n != cell)


def fuzz_magics(rng: random.Random) -> None:
    check(document_from_cells([random_code(rng), None, random_code(rng)], INPUTS / "fuzz.ipynb"))


def fuzz_text_notebooks(rng: random.Random) -> None:
    path, data = rng.choice(fixtures(".py", ".qmd"))
    text = mutate(rng, data.decode("latin-1"))
    document = document_from_bytes(text.encode("latin-1", errors="ignore"), path)
    check(document)
    if edited := check_edit(rng, document, None):
        check(edited)


def fuzz_ignore_comments(rng: random.Random) -> None:
    path, data = rng.choice(fixtures(".py", ".qmd"))
    text = rng.choice([data.decode(errors="replace"), random_code(rng)])
    document = document_from_text(mutate(rng, text, IGNORES), path)
    check(document)
    for ignore in document.ignores:
        assert text_at(document, ignore.span).startswith("#")
        assert not any(LINE_END.search(selector) for selector in ignore.selectors)
        assert ignore.statement is None or ignore.covers(ignore.statement)


TARGETS: dict[str, Callable[[random.Random], None]] = {
    "notebook-offsets": fuzz_notebook_offsets,
    "magics": fuzz_magics,
    "text-notebooks": fuzz_text_notebooks,
    "ignore-comments": fuzz_ignore_comments,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=int)
    options = parser.parse_args()
    deadline, runs, failures = time.monotonic() + options.seconds, 0, 0
    for seed in itertools.islice(itertools.count(options.seed), options.runs):
        if time.monotonic() > deadline or failures >= 20:
            break
        runs, started = runs + 1, time.process_time()
        try:
            TARGETS[options.target](random.Random(seed))
            assert time.process_time() - started < SLOW_SECONDS, "too slow"
        except KeyboardInterrupt:
            break
        except BaseException:  # a panic in LibCST's native code is not an Exception
            failures += 1
            print(f"seed {seed}\n{traceback.format_exc(limit=-2)}", flush=True)
    print(f"{options.target}: {runs} runs, {failures} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
