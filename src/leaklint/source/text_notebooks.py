"""Finds the code in notebooks that are saved as scripts: Databricks and percent scripts."""

import re
from collections.abc import Iterator

from leaklint.source.magics import FOREIGN_MAGICS
from leaklint.source.scanner import Scan
from leaklint.source.snippets import Rewrite, Snippet

DATABRICKS_HEADER = "# Databricks notebook source"
_DATABRICKS_SEPARATOR = re.compile(r"^# COMMAND -{5,}[ \t]*$", re.M)
_DATABRICKS_PREFIX = re.compile(r"^# MAGIC(?: |$)", re.M)

_PERCENT_MARKER = re.compile(r"^# ?%%(?: .*)?$", re.M)
_COMMENTED_CELL_MAGIC = re.compile(r"\s*+# %%(\w+)")
_COMMENTED_LINE_MAGIC = re.compile(r"^[ \t]*+(# )(?:\w[\w, ]*+= *+)?%(?:time|timeit|prun) .*", re.M)


def databricks_cells(document: Snippet) -> Iterator[tuple[Snippet, bool]]:
    """Each cell, and whether it was saved as `# MAGIC` comments."""
    starts = [0, *(found.start() for found in _DATABRICKS_SEPARATOR.finditer(document.text))]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        cell = document.part(start, end)
        prefixes = [Rewrite(*found.span()) for found in _DATABRICKS_PREFIX.finditer(cell.text)]
        if not prefixes or Scan(cell.text).lines:
            yield cell, False
        elif not cell.text.startswith("%sql", prefixes[0].end):
            yield cell.rewritten(prefixes), True


def percent_rewrites(text: str) -> Iterator[tuple[Rewrite, int]]:
    """Undo jupytext's commenting of magics. Each rewrite comes with the end of what it affects.

    The script is not cut at its `# %%` markers: it is valid Python, and they may lie in a block.
    """
    if "%%" not in text:
        return
    markers = list(_PERCENT_MARKER.finditer(text))
    scan = None
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        start, end = marker.end(), following.start() if following else len(text)
        cell_magic = _COMMENTED_CELL_MAGIC.match(text, start, end)
        if cell_magic and cell_magic[1] in FOREIGN_MAGICS:
            found = [(Rewrite(cell_magic.start(1), end, "\n"), end)]
        elif "[markdown]" in marker[0] or "[raw]" in marker[0] or "language=" in marker[0]:
            continue
        else:
            magics = _COMMENTED_LINE_MAGIC.finditer(text, start, end)
            found = [(Rewrite(*magic.span(1)), magic.end()) for magic in magics]
        for rewrite, reach in found:
            scan = scan or Scan(text)
            if scan.between_lines(rewrite.start):
                yield rewrite, reach
