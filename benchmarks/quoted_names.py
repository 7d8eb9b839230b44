"""Check that each name in a finding's message or help means something at the finding's line.

python -m benchmarks.quoted_names PATH ...

Scopes are read with Python's own `ast`, apart from the analyser. A quoted name passes if it is a
variable in scope, a word of the reported code or of its trace, a column that the program or its
configuration spells out, or an API that the rule itself recommends.
"""

import ast
import re
import sys
import warnings
from collections import Counter
from functools import cache
from itertools import zip_longest
from pathlib import Path

import click

import leaklint
from leaklint.library import lookup
from leaklint.source.documents import read_document

QUOTED = re.compile(r"`([^`]+)`")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
# The parts of a help that tell the user which variable to work on.
VARIABLE_SLOT = re.compile(
    r"(?:fit on|fitted on|transform|it on|value to|from|outside|resample only|multiply only|sort"
    r"|score on|and score|scored on|tunes on|`predict` on|rows of|out of|that gave|before) $"
)
CONFIGURATION = (".cfg", ".ini", ".json", ".sql", ".toml", ".yaml", ".yml")
ASTRAY = "out of scope"


@cache
def wording():
    """What the rules quote whatever the code is."""
    sources = (Path(leaklint.__file__).parent / "rules").rglob("*.py")
    return {name for file in sources for name in QUOTED.findall(file.read_text(encoding="utf-8"))}


@cache
def document(path):
    return read_document(Path(path).absolute())


@cache
def trees(path):
    """Each top-level statement that Python can parse, with its cell and its first line."""
    found, statements = [], document(path).statements
    for statement, following in zip_longest(statements, statements[1:]):
        end = following.line - 1 if following and following.cell == statement.cell else None
        text = "\n".join(document(path).lines(statement.cell)[statement.line - 1 : end])
        try:
            with warnings.catch_warnings(action="ignore"):
                found.append((statement.cell, statement.line, ast.parse(text)))
        except (SyntaxError, ValueError):
            # Magics and Python 2: any word of the statement may be a variable.
            found.append((None, 0, ast.Module([*map(ast.Name, statement.names)], [])))
    return found


def visible_nodes(node, line):
    """The nodes of a tree, less the bodies of the functions that do not hold the line."""
    yield node
    if not isinstance(node, FUNCTIONS) or node.lineno <= line <= node.end_lineno:
        for child in ast.iter_child_nodes(node):
            yield from visible_nodes(child, line)


@cache
def variables_at(span):
    found = set()
    for cell, first, tree in trees(span.path):
        for node in visible_nodes(tree, span.line - first + 1 if cell == span.cell else 0):
            if isinstance(node, ast.Name | ast.Attribute):
                found.add(ast.unparse(node))
            elif isinstance(node, ast.arg):
                found.add(node.arg)
    return found


@cache
def columns_in(path):
    nodes = [node for _, _, tree in trees(path) for node in ast.walk(tree)]
    constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return {
        *constants,
        # The functions that an SQL query calls.
        *(name.upper() for each in constants for name in re.findall(r"(\w+)\(", str(each))),
        *(node.attr for node in nodes if isinstance(node, ast.Attribute)),
        *(node.arg for node in nodes if isinstance(node, ast.keyword)),
    }


@cache
def configured_words(project):
    files = [file for file in Path(project).rglob("*") if file.suffix in CONFIGURATION]
    return {word for file in files for word in re.findall(r"\w+", file.read_text("latin-1"))}


def code_at(span):
    return "\n".join(document(span.path).lines(span.cell)[span.line - 1 : span.end_line])


def kinds_of_names(finding, project):
    """Each quoted name, with what it was found to be."""
    spans = [finding.span, *(step.span for step in finding.trace)]
    for text in (finding.message, finding.help):
        for quote in QUOTED.finditer(text):
            name = quote[1]
            if name in variables_at(finding.span):
                yield name, "variable in scope"
            elif name in wording() or re.fullmatch(r"\w+=\w+", name):
                yield name, "advice"
            elif text is finding.help and VARIABLE_SLOT.search(text[: quote.start()]):
                yield name, ASTRAY
            elif any(name in columns_in(span.path) for span in spans):
                yield name, "column or method"
            elif any(name.rpartition(".")[2] in code_at(span) for span in spans):
                yield name, "in the code shown"
            elif name in configured_words(project):
                yield name, "column or method"
            else:
                yield name, "advice" if lookup.unimported(name, []) else ASTRAY


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True))
def main(paths):
    counts, total = Counter(), 0
    for path in paths:
        for finding in leaklint.check(path, select="ALL", ignore="LK0", fixes=False):
            total += finding.is_leak
            for name, kind in kinds_of_names(finding, path) if finding.is_leak else ():
                counts[kind] += 1
                if kind == ASTRAY:
                    place = f"{finding.path}:{finding.cell or ''}:{finding.line}"
                    click.echo(
                        f"{place} {finding.code} `{name}`: {finding.message}; {finding.help}"
                    )
    click.echo(f"{counts.total()} names in {total} findings")
    for kind, count in counts.most_common():
        click.echo(f"{count:>6} {kind}")
    sys.exit(counts[ASTRAY] > 0)


if __name__ == "__main__":
    main()
