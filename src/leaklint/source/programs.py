"""Reads a document's cells into one program: its statements, in the order in which they run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from leaklint.core.spans import Span
from leaklint.source import exports, magics, text_notebooks
from leaklint.source.blocks import group
from leaklint.source.cells import Cell
from leaklint.source.ignores import Ignore, find_ignores
from leaklint.source.marimo import exported_cells, marimo_cells
from leaklint.source.problems import Problem
from leaklint.source.quarto import quarto_cells
from leaklint.source.scanner import Scan, scanned
from leaklint.source.snippets import Rewrite, Snippet
from leaklint.source.statements import File, Passage, Statement

CONFLICT_START = "<<<<<<< "
MERGE_CONFLICT = "unresolved merge conflict"
_CONFLICT_MARKER = re.compile(r"^(?:<{7} .*|\|{7}(?: .*)?|={7}|>{7} .*)$", re.M)
# Magics can hold magics, as in `%time !ls`.
_MAX_MAGIC_DEPTH = 4
# What each cell of a notebook was read as, by its number and its text.
CellPrograms = dict[tuple[int | None, str], "Program"]


class Program:
    def __init__(self, document: File, earlier: CellPrograms | None = None) -> None:
        self.cells: CellPrograms = {}
        self._earlier = earlier or {}
        self.statements: list[Statement] = []
        # Regions that an edit must not reach into, each with the reason.
        self.protected: list[tuple[Span, str]] = []
        self.is_marimo = False
        self._document = document
        self._scans: list[tuple[Passage, Scan]] = []

    def ignores(self) -> list[Ignore]:
        found: dict[Span, Ignore] = {}
        for passage, scan in self._scans:
            for ignore in find_ignores(passage.cell, passage.snippet, scan):
                found.setdefault(ignore.span, ignore)
        return sorted(found.values(), key=lambda ignore: ignore.span.order)

    def read_notebook_cell(self, cell: Cell) -> None:
        key = cell.number, cell.saved
        if (part := self._earlier.get(key)) is None:
            part = Program(self._document)
            part._read_cell(part._whole(cell))
        self.cells[key] = part
        self.statements += part.statements
        self.protected += part.protected
        self._scans += part._scans

    def read_quarto(self, cell: Cell) -> None:
        fenced = list(quarto_cells(self._whole(cell).snippet))
        plain = [each.body for each in fenced if not each.is_marimo]
        exported = exported_cells([each.body for each in fenced if each.is_marimo])
        self.is_marimo = bool(exported)
        for snippet in (*plain, *exported):
            self._read_cell(Passage(cell, snippet))

    def read_script(self, cell: Cell) -> None:
        whole = self._whole(cell)
        script = whole.snippet
        if script.text.startswith(text_notebooks.DATABRICKS_HEADER):
            for snippet, encoded in text_notebooks.databricks_cells(script):
                passage = Passage(cell, snippet, encoded=encoded)
                if encoded:
                    self._mark_encoded(passage, 0, len(snippet.text))
                self._read_cell(passage)
        elif (snippets := marimo_cells(script)) is not None:
            self.is_marimo = True
            for snippet in snippets:
                self._read_python(Passage(cell, snippet))
        else:
            rewrites = []
            for rewrite, reach in text_notebooks.percent_rewrites(script.text):
                rewrites.append(rewrite)
                self._mark_encoded(whole, rewrite.start, reach)
            self._read_python(Passage(cell, script.rewritten(rewrites)))

    def _whole(self, cell: Cell) -> Passage:
        return Passage(cell, Snippet(cell.text).rewritten(self._take_our_side(cell)))

    def _take_our_side(self, cell: Cell) -> Iterator[Rewrite]:
        """Report each merge conflict, and read its first side only: the two never run together."""
        if CONFLICT_START not in cell.text:
            return
        scan, in_conflict, theirs = Scan(cell.text), False, None
        for marker in _CONFLICT_MARKER.finditer(cell.text):
            if not in_conflict:
                if marker[0][0] == "<" and not scan.in_long_string(marker.start()):
                    in_conflict = True
                    cause = f"{MERGE_CONFLICT}; only its first side is checked"
                    self._document.problems.append(Problem(cell.span(*marker.span()), cause))
                    yield Rewrite(*marker.span())
            elif marker[0][0] == ">":
                yield Rewrite((theirs or marker).start(), marker.end())
                in_conflict, theirs = False, None
            else:
                theirs = theirs or marker

    def _read_cell(self, passage: Passage, depth: int = 0) -> None:
        if body := magics.cell_body(passage.snippet):
            if body.header and not passage.encoded:
                header = passage.cell.span(*body.header)
                region = header._replace(column=0, end_column=header.end_column + 1)
                self.protected.append((region, "a cell magic must stay first in its cell"))
            surely_python = body.surely_python and passage.surely_python
            self._read_python(
                Passage(passage.cell, body.snippet, surely_python, passage.encoded), depth
            )

    def _read_python(self, passage: Passage, depth: int = 0) -> None:
        snippet, text = passage.snippet, passage.snippet.text
        scan = scanned(text)
        self._scans.append((passage, scan))
        may_unwrap = depth < _MAX_MAGIC_DEPTH
        if may_unwrap and (rewrites := list(self._line_magics(passage, scan))):
            self._read_python(passage._replace(snippet=snippet.rewritten(rewrites)), depth + 1)
            return
        has_exports = may_unwrap and "run_cell_magic" in text
        for lines in group(text, scan.lines):
            line = lines[0]
            if has_exports and (rewrites := exports.cell_magic_rewrites(text, line)):
                self._mark_encoded(passage, line.first, line.end)
                alone = [Rewrite(0, line.first), *rewrites, Rewrite(line.end, len(text))]
                cell = passage._replace(snippet=snippet.rewritten(alone), encoded=True)
                self._read_cell(cell, depth + 1)
            elif line.end - line.first != len("pass") or not text.startswith("pass", line.first):
                self.statements.append(Statement(self._document, passage, lines))

    def _line_magics(self, passage: Passage, scan: Scan) -> Iterator[Rewrite]:
        has_exports = "get_ipython" in scan.text
        for line in scan.lines:
            if line.is_command:
                yield from magics.command_rewrites(scan.text, line)
            elif has_exports and (rewrites := exports.line_magic_rewrites(scan.text, line)):
                self._mark_encoded(passage, line.first, line.end)
                yield from rewrites

    def _mark_encoded(self, passage: Passage, start: int, end: int) -> None:
        region = passage.cell.span(*passage.snippet.origin(start, end))
        self.protected.append((region, "the code is saved inside a string or a comment"))
