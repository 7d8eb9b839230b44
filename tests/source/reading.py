"""Helpers for looking at what the source layer read."""

from pathlib import Path

import libcst
from libcst import matchers

from leaklint.source.documents import document_from_cells, document_from_text

INPUTS = Path(__file__).parents[2] / "fixtures" / "inputs"


def script(text, name="train.py"):
    return document_from_text(text, Path(name))


def notebook(*cells):
    return document_from_cells(cells, Path("train.ipynb"))


def python_of(document):
    """The code that the analyser is given."""
    nodes = [node for statement in document.statements for node in statement.parse()]
    return libcst.Module(nodes).code.strip()


def calls(document):
    """Each call's text and span."""
    return {
        statement.code(call): statement.span(call)
        for statement in document.statements
        for node in statement.parse()
        for call in matchers.findall(node, matchers.Call())
    }


def problems(document):
    """The line and cause of each problem, once everything has been parsed."""
    for statement in document.statements:
        statement.parse()
    return [(problem.span.line, problem.cause) for problem in document.problems]
