"""A script or notebook: its statements, its ignore comments, and what could not be read."""

from __future__ import annotations

import codecs
import io
import json
import os
import stat
import tokenize
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from leaklint.core.recent import Recent
from leaklint.core.spans import Edit, Span
from leaklint.source import limits
from leaklint.source.cells import Cell
from leaklint.source.edits import reaches_into, to_rewrites
from leaklint.source.ignores import Ignore
from leaklint.source.notebook_layout import Layout
from leaklint.source.notebooks import SavedCell, read_cells
from leaklint.source.problems import EditError, Problem, UnreadableError
from leaklint.source.programs import CONFLICT_START, CellPrograms, Program
from leaklint.source.snippets import Snippet
from leaklint.source.statements import Statement

__all__ = [
    "Document",
    "EditError",
    "Ignore",
    "Problem",
    "document_from_bytes",
    "document_from_cells",
    "document_from_text",
    "read_document",
]

_BOM = "\ufeff"
_EXCERPT_WIDTH = 200
_shared = Recent["Document"](3_000_000)


class _Form(Enum):
    SCRIPT = auto()
    NOTEBOOK = auto()
    QUARTO = auto()


_FORMS = {".ipynb": _Form.NOTEBOOK, ".qmd": _Form.QUARTO, ".rmd": _Form.QUARTO}


def _form_of(path: Path) -> _Form:
    return _FORMS.get(path.suffix.lower(), _Form.SCRIPT)


def read_document(path: Path) -> Document:
    """Never raises for a bad file: the cause goes into the document's problems."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            # A folder's data is its listing, so that its digest changes when a file is added.
            names = sorted(each.name for each in path.iterdir()) if path.is_dir() else ()
            return _unreadable(path, os.fsencode("/".join(names)), "this is not a regular file")
        if status.st_size > limits.MAX_FILE_BYTES:
            return _unreadable(path, b"", limits.FILE_TOO_LARGE)
        data = path.read_bytes()
    except OSError as error:
        return _unreadable(path, b"", f"the file cannot be opened: {error.strerror}")
    return document_from_bytes(data, path)


def document_from_bytes(data: bytes, path: Path) -> Document:
    form, encoding = _form_of(path), "utf-8"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _unreadable(path, data, "the file is saved as UTF-16; save it as UTF-8")
    if b"\0" in data:
        return _unreadable(path, data, "the file is binary: it holds null bytes")
    try:
        if form is _Form.SCRIPT:
            # Without "-sig" a BOM stays in the text, and so is written back.
            encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0].removesuffix("-sig")
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        return _unreadable(path, data, f"the file is not valid {encoding} text (line {line})")
    except (SyntaxError, LookupError, ValueError) as error:
        return _unreadable(path, data, f"the file's encoding is not usable: {error}")
    return Document(path, data, text, form, encoding)


def document_from_text(text: str, path: Path) -> Document:
    """An editor's buffer. It is already decoded, so a coding cookie in it has no say."""
    return Document(path, text.encode(errors="surrogatepass"), text, _form_of(path))


def document_from_cells(cells: Sequence[str | None], path: Path) -> Document:
    """An editor's notebook, with None for each cell that is not code."""
    text = _notebook_of(cells)
    return Document(path, text.encode(), text, _Form.NOTEBOOK)


def _notebook_of(cells: Sequence[str | None]) -> str:
    saved = [
        {"cell_type": "raw" if source is None else "code", "source": source or ""}
        for source in cells
    ]
    return json.dumps({"cells": saved})


def _unreadable(path: Path, data: bytes, cause: str) -> Document:
    document = Document(path, data, "", _Form.SCRIPT)
    document._give_up(cause)
    return document


class Document:
    """Made by the functions above. Nothing is scanned or parsed until it is needed."""

    _earlier: CellPrograms | None = None

    def __init__(
        self, path: Path, data: bytes, text: str, form: _Form, encoding: str = "utf-8"
    ) -> None:
        self.path = path
        self.data = data
        self.problems: list[Problem] = []
        self._span_path = os.path.abspath(path)  # noqa: PTH100 (links must stay unresolved)
        self._form = form
        self._encoding = encoding
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._text = text.removeprefix(_BOM)
        self._is_readable = True
        self._cells: dict[int | None, Cell] = {}
        self._saved_cells: list[SavedCell] = []
        if form is _Form.NOTEBOOK:
            self._load_notebook()
        else:
            self._cells[None] = Cell(self._span_path, None, self._text)
        self._code = self._code_within_limit()
        if any(CONFLICT_START in cell.saved for cell in self._code):
            _ = self._program  # reports the conflicts

    def __repr__(self) -> str:
        return f"Document({str(self.path)!r})"

    @property
    def statements(self) -> Sequence[Statement]:
        """The top-level statements in the order in which they run, with magics resolved."""
        return self._program.statements

    @property
    def code(self) -> str:
        """The saved text, without a notebook's outputs and prose."""
        return "\n".join(cell.saved for cell in self._code)

    @property
    def execution_counts(self) -> dict[int | None, int]:
        """By cell. Empty unless they show that the cells did not run from top to bottom."""
        counts: dict[int | None, int] = {
            number: cell.execution_count
            for number, cell in enumerate(self._saved_cells, start=1)
            if cell.is_python and cell.execution_count is not None
        }
        written = list(counts.values())
        # Equal counts come from different sessions, which have no order between them.
        return counts if sorted(written) != written and len(set(written)) == len(written) else {}

    def revise(self, content: str | Sequence[str | None]) -> None:
        """Become this text, or a notebook of these cells.

        Up to the first change in what runs, it keeps its very statements, wherever they now stand.
        """
        path, earlier = self.path, self._program
        # Reading a damaged cell is what reports it.
        damaged = {each.span.cell for each in self.problems}
        vars(self).clear()
        self._earlier = {key: each for key, each in earlier.cells.items() if key[0] not in damaged}
        text = content if isinstance(content, str) else _notebook_of(content)
        form = _form_of(path) if isinstance(content, str) else _Form.NOTEBOOK
        Document.__init__(self, path, text.encode(errors="surrogatepass"), text, form)
        statements = self._program.statements
        for index, (old, new) in enumerate(zip(earlier.statements, statements, strict=False)):
            if old is not new:
                if not old.may_become(new):
                    break
                old.become(new)
                statements[index] = old

    def shared(self) -> Document:
        """An equal document that may be scanned and parsed already, for use as an import.

        Its `problems` depend on what earlier users parsed, so it cannot serve as an entry file.
        """
        if self._form is not _Form.SCRIPT or not self._text:
            return self
        return _shared.get((self.path, self.data, self._text), len(self._text), lambda: self)

    @cached_property
    def ignores(self) -> Sequence[Ignore]:
        if any("leaklint" in cell.saved.lower() for cell in self._code):
            return self._program.ignores()
        return ()

    def lines(self, cell: int | None) -> Sequence[str]:
        """The user's own lines, without their line ends."""
        return self._cells[cell].lines if cell in self._cells else ()

    def raw_line(self, span: Span) -> int:
        """The line of the file as saved, which for a notebook is a line of its JSON."""
        if span.cell is None or span.cell not in self._cells:
            return span.line
        return self._layout.line_of(self._saved_cells[span.cell - 1], span.line)

    def edited(self, edits: Sequence[Edit]) -> Document:
        """This document with edits made, in memory. Every other byte of `data` stays as it is.

        Raises EditError if edits overlap, lie outside the code, reach into code that is saved
        inside a string or comments, displace a cell magic, add or remove lines of a marimo app,
        or need a character that the file's encoding lacks.
        """
        if not edits:
            return self
        by_cell: dict[int | None, list[Edit]] = defaultdict(list)
        for edit in edits:
            self._check_editable(edit)
            by_cell[edit.span.cell].append(edit)
        rewrites, intended = [], {}
        for number, cell_edits in by_cell.items():
            in_cell = to_rewrites(self._cells[number].saved, cell_edits)
            if number is None:
                rewrites += in_cell
            else:
                intended[number] = Snippet(self._cells[number].saved).rewritten(in_cell).text
                rewrites.append(self._layout.rewrite(self._saved_cells[number - 1], in_cell))
        rewrites.sort(key=lambda rewrite: rewrite.start)
        text = self._bom + Snippet(self._text).rewritten(rewrites).text
        try:
            if (self._bom + self._text).encode(self._encoding) != self.data:
                raise EditError(f"writing {self._encoding} would change other bytes of the file")
            data = text.encode(self._encoding)
        except UnicodeError:
            raise EditError(f"the edited text cannot be written as {self._encoding}") from None
        edited = Document(self.path, data, text, self._form, self._encoding)
        # In format 3 the first line of a list decides how all of them are joined.
        if any(edited._cells[number].saved != source for number, source in intended.items()):
            raise EditError("the notebook's format cannot hold the edited cell")
        return edited

    def _check_editable(self, edit: Edit) -> None:
        span = edit.span
        if not self._is_readable or span.path != self._span_path or span.cell not in self._cells:
            raise EditError("the edit is not in this file's code")
        for region, reason in self._program.protected:
            if reaches_into(span, region):
                raise EditError(reason)
        if self._program.is_marimo and (span.line != span.end_line or "\n" in edit.text):
            raise EditError("moving code could break the links between marimo's cells")

    def _load_notebook(self) -> None:
        try:
            self._saved_cells = read_cells(self._text)
        except UnreadableError as error:
            lines = self._text.split("\n", error.line)[: error.line]
            excerpt = "\n".join(line[:_EXCERPT_WIDTH].replace("\r", "") for line in lines)
            self._cells[None] = Cell(self._span_path, None, excerpt, is_code=False)
            self._give_up(error.cause, min(error.line, len(self._cells[None].lines) or 1))
        for number, saved in enumerate(self._saved_cells, start=1):
            cell = Cell(self._span_path, number, saved.source, is_code=saved.is_python)
            self._cells[number] = cell

    def _give_up(self, cause: str, line: int = 1) -> None:
        self._is_readable = False
        self.problems.append(Problem(Span(self._span_path, None, line, 1, line, 1), cause))

    def _code_within_limit(self) -> list[Cell]:
        code, room = [], limits.MAX_CODE_CHARACTERS
        for cell in self._cells.values():
            if cell.is_code and len(cell.saved) <= room:
                code.append(cell)
                room -= len(cell.saved)
            elif cell.is_code:
                start = Span(self._span_path, cell.number, 1, 1, 1, 1)
                self.problems.append(Problem(start, limits.CODE_TOO_LONG))
        return code

    @cached_property
    def _program(self) -> Program:
        program = Program(self, self._earlier)
        read = {
            _Form.SCRIPT: program.read_script,
            _Form.NOTEBOOK: program.read_notebook_cell,
            _Form.QUARTO: program.read_quarto,
        }[self._form]
        for cell in self._code:
            read(cell)
        return program

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self._text)
