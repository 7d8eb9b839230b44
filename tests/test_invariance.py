"""Findings stay the same when a program is rewritten without changing what it does.

Each rewrite edits a syntax tree whose statements keep their first line numbers, so a finding in
the rewritten files can be traced to the statement of the original that it sits on.
"""

import ast
import io
import json
import random
import re
import tokenize
from itertools import pairwise
from pathlib import Path

import pytest

import leaklint
from benchmarks.oracle.execution import run, same
from benchmarks.oracle.generator import generate

FIXTURES = Path(__file__).parent.parent / "fixtures"
SAMPLE = 30
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)

UNRELATED = [
    "import logging\nlogging.getLogger('run').info('still going')",
    "unrelated_total = sum(n * n for n in range(10))",
    "def unrelated_greeting(test, train):\n    return f'{test} and {train}'",
    "class UnrelatedShelf:\n    def fit(self, book):\n        return len(book) < 300",
    "try:\n    import tomllib\nexcept ImportError:\n    tomllib = None",
    "for unrelated_word in ['fit', 'split']:\n    print(unrelated_word.split('i'))",
    "import pandas\nunrelated_rota = pandas.read_csv('rota.csv')\n"
    "print(unrelated_rota['hours'] - unrelated_rota['hours'].mean())",
]


def nodes(roots, kind):
    return [node for root in roots for node in ast.walk(root) if isinstance(node, kind)]


def names(roots, context):
    return {node.id for node in nodes(roots, ast.Name) if isinstance(node.ctx, context)}


def bound_by(statement):
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    inner = nodes([node.target for node in nodes([statement], ast.comprehension)], ast.Name)
    outer = [node for node in nodes([statement], ast.Name) if node not in inner]
    return names(outer, ast.Store)


def added(code):
    """Statements that the original lacks, which line 0 stands for."""
    statements = ast.parse(code).body
    for statement in nodes(statements, ast.stmt):
        statement.lineno = 0
    return statements


def script(statements, name="main.py", layout=str):
    """A file: its text, and for each cell the text and the statements written there."""
    text = layout(ast.unparse(ast.Module(statements, [])) + "\n")
    return {name: (text, {None: (text, statements)})}


def unchanged(tree, rng):
    return script(tree.body)


def rename(tree, new_name):
    own = {node.name for node in tree.body if isinstance(node, DEFINITIONS)}
    old = own | names([tree], ast.Store) | {node.arg for node in nodes([tree], ast.arg)}
    new = {name: new_name(number, name) for number, name in enumerate(sorted(old - {"self"}))}
    for call in nodes([tree], ast.Call):
        if isinstance(call.func, ast.Name) and call.func.id in own:
            for keyword in call.keywords:
                keyword.arg = new[keyword.arg]
    for node in nodes([tree], ast.Name):
        node.id = new.get(node.id, node.id)
    for node in nodes([tree], ast.arg):
        node.arg = new.get(node.arg, node.arg)
    for node in tree.body:
        if isinstance(node, DEFINITIONS):
            node.name = new[node.name]
    for node in nodes([tree], ast.Constant):
        if isinstance(node.value, str):  # DataFrame.query names variables as @name
            node.value = re.sub(r"(?<=@)\w+", lambda match: new[match[0]], node.value)
    return script(tree.body)


def neutral_names(tree, rng):
    stem = rng.choice(["v", "größe_", "_"])
    return rename(tree, lambda number, _: f"{stem}{number}")


def misleading_names(tree, rng):
    if "test.csv" in ast.unparse(tree):  # with separate files, names are evidence
        return neutral_names(tree, rng)
    stems = ["X_train", "X_test", "train", "test"]
    return rename(tree, lambda number, _: f"{rng.choice(stems)}_{number}")


def aliased_imports(tree, rng):
    spellings, body = {}, []
    for statement in tree.body:
        if not isinstance(statement, IMPORTS) or any(a.name == "*" for a in statement.names):
            body.append(statement)
            continue
        for alias in statement.names:
            old, new = alias.asname or alias.name, f"imported{len(spellings)}"
            if "." in old:
                body += added(f"import {old}")
            elif isinstance(statement, ast.Import):
                body += added(f"import {alias.name} as {new}")
                spellings[old] = new
            elif rng.random() < 0.5:
                body += added(f"from {statement.module} import {alias.name} as {new}")
                spellings[old] = new
            else:
                body += added(f"import {statement.module} as {new}")
                spellings[old] = f"{new}.{alias.name}"
    for node in nodes(body, ast.Name):
        node.id = spellings.get(node.id, node.id)
    return script(body)


def reformatted(tree, rng):
    def scatter(text):
        lines = text.splitlines(keepends=True)
        tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
        formatted = {node.lineno for node in nodes([ast.parse(text)], ast.JoinedStr)}
        depth, gaps = 0, []
        for token in tokens:
            if token.type == tokenize.OP and token.end[0] not in formatted:
                depth += (token.string in "([{") - (token.string in ")]}")
                if depth and token.string in "([{,=" and rng.random() < 0.4:
                    gaps.append(token.end)
        for row, column in reversed(gaps):
            gap = rng.choice(["  ", "\n  ", "  # fit(test)\n\n "])
            lines[row - 1] = lines[row - 1][:column] + gap + lines[row - 1][column:]
        text = "".join(lines).replace("\n    ", "\n\t")
        return text.replace("\n", rng.choice(["\n", "\r\n"]))

    return script(tree.body, layout=scatter)


def notebook_cells(tree, rng):
    cuts = [0, *(at for at in range(1, len(tree.body)) if rng.random() < 0.5), len(tree.body)]
    cells, contents = [], {}
    for start, stop in pairwise(cuts):
        if rng.random() < 0.3:
            cells.append({"cell_type": "markdown", "metadata": {}, "source": "scaler.fit(X_test)"})
        statements = tree.body[start:stop]
        text = ast.unparse(ast.Module(statements, []))
        source = text.splitlines(keepends=True)
        cells.append({"cell_type": "code", "metadata": {}, "outputs": [], "source": source})
        contents[len(cells)] = (text, statements)
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return {"main.ipynb": (json.dumps(notebook, indent=1), contents)}


def extract_block(tree, rng):
    """Replace a run of statements by a call, and return the function that now holds them."""
    body = tree.body
    definitions = [node for node in body if isinstance(node, DEFINITIONS)]
    if len(body) > 1 and isinstance(body[-1], ast.If) and definitions:
        body = definitions[-1].body if definitions[-1].name == "main" else body
    shared = set().union(
        *(
            names([node], ast.Load)
            - names([node], ast.Store)
            - {parameter.arg for parameter in nodes([node], ast.arg)}
            for node in definitions
        )
    )
    movable = [
        not nodes([node], (*DEFINITIONS, *IMPORTS, ast.Return)) and not bound_by(node) & shared
        for node in body
    ]
    runs = [
        (start, stop)
        for start in range(len(body))
        for stop in range(start + 1, len(body) + 1)
        if all(movable[start:stop])
    ]
    if not runs:
        return []
    start, stop = rng.choice(runs)
    block = body[start:stop]
    local = set().union(*map(bound_by, block))
    known = set().union(*map(bound_by, body[:start]), (node.name for node in definitions))
    inputs = ", ".join(sorted(known & (names(block, ast.Load) | local)))
    needed = sorted(local & names(body[stop:], ast.Load))
    outputs = "".join(f"{name}, " for name in needed)
    (function,) = added(f"def moved_block({inputs}):\n    return {outputs}")
    function.body[:0] = block
    body[start:stop] = added(f"{outputs and outputs + '= '}moved_block({inputs})")
    return [function]


def moved_to_function(tree, rng):
    function = extract_block(tree, rng)
    return script(function + tree.body)


def moved_to_module(tree, rng):
    imports = [node for node in tree.body if isinstance(node, IMPORTS)]
    function = extract_block(tree, rng)
    link = added("from elsewhere import moved_block") if function else []
    return script(link + tree.body) | script(imports + function, "elsewhere.py")


def unrelated_code(tree, rng):
    for code in rng.sample(UNRELATED, 3):
        at = rng.randint(1, len(tree.body))
        tree.body[at:at] = added(code)
    return script(tree.body)


def original_line(line, text, statements):
    written = nodes(ast.parse(text).body, ast.stmt)
    pairs = zip(written, nodes(statements, ast.stmt), strict=True)
    around = [
        (new.lineno, old.lineno) for new, old in pairs if new.lineno <= line <= new.end_lineno
    ]
    return max(around)[1]


def findings(files, folder, rewrite):
    folder.mkdir()
    for name, (text, _) in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="")
    found = set()
    for finding in leaklint.check(folder, fixes=False):
        cells = files[Path(finding.path).name][1]
        line = original_line(finding.line, *cells[finding.cell])
        # LK302 sits on the call that passes the time, and moving a block adds such a call.
        follows_call = finding.code == "LK302" and rewrite in MOVES
        found.add((finding.code, str(finding.severity), 0 if follows_call else line))
    return sorted(found)


def generated(rng):
    return {f"seed {seed}": generate(seed).text for seed in rng.sample(range(10**6), SAMPLE)}


def fixtures(rng, *, whole_programs):
    texts = {
        path.relative_to(FIXTURES).as_posix(): path.read_text(encoding="utf-8")
        for folder in ("blind", "cases")
        for path in sorted((FIXTURES / folder).glob("LK*/*.py"))
        if not (whole_programs and "fragment" in path.name)
    }
    return dict(rng.sample(list(texts.items()), SAMPLE))


RENAMES = [neutral_names, misleading_names]
MOVES = [moved_to_function, moved_to_module]
REWRITES = [*RENAMES, *MOVES, aliased_imports, reformatted, notebook_cells, unrelated_code]


@pytest.mark.parametrize("rewrite", REWRITES)
def test_findings_survive(rewrite, tmp_path):
    rng = random.Random(rewrite.__name__)
    programs = generated(rng)
    if rewrite not in RENAMES:  # some fixtures rightly depend on their names
        programs |= fixtures(rng, whole_programs=rewrite in MOVES)
    flagged, differences = 0, []
    for number, (label, text) in enumerate(programs.items()):
        before = findings(unchanged(ast.parse(text), rng), tmp_path / f"old{number}", rewrite)
        files = rewrite(ast.parse(text), rng)
        after = findings(files, tmp_path / f"new{number}", rewrite)
        flagged += bool(before)
        if after != before:
            listing = "\n".join(f"# {name}\n{text}" for name, (text, _) in files.items())
            differences.append(f"{label}: {before} became {after}\n{listing}")
    assert not differences, f"{len(differences)} changed, such as {min(differences, key=len)}"
    assert flagged >= len(programs) / 5


@pytest.mark.parametrize(
    "rewrite", [*RENAMES, moved_to_function, aliased_imports, reformatted], ids=lambda f: f.__name__
)
def test_the_rewrite_keeps_what_a_program_does(rewrite):
    rng = random.Random(rewrite.__name__)
    for seed in range(10):
        text = generate(seed).text
        rewritten, _ = rewrite(ast.parse(text), rng)["main.py"]
        assert rewritten != unchanged(ast.parse(text), rng)["main.py"][0]
        assert same(run(rewritten).fits[-1].inputs, run(text).fits[-1].inputs)
