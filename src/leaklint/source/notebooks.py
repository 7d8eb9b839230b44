"""Reads the cells of a Jupyter notebook, in format 3 or 4."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from leaklint.source.configuration import entry_at
from leaklint.source.problems import UnreadableError

Key = str | int


class SavedCell(NamedTuple):
    source: str
    is_python: bool
    # The keys and indices that lead to the source within the JSON.
    address: tuple[Key, ...]
    # Format 3 may list lines without their line ends.
    bare_lines: bool = False
    # When it last ran in the session that saved the notebook, if it did.
    execution_count: int | None = None


def read_cells(text: str) -> list[SavedCell]:
    """Every cell, code or not. Raises UnreadableError."""
    if not text or text.isspace():
        return []
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise _explain(text, error) from None
    except (RecursionError, ValueError):
        raise UnreadableError(
            "the notebook's JSON is too deep, or holds too long a number"
        ) from None
    in_python = _is_python(
        entry_at(notebook, "metadata", "language_info", "name")
        or entry_at(notebook, "metadata", "kernelspec", "language")
    )
    return [_read_cell(cell, address, in_python) for address, cell in _cells(notebook)]


def _explain(text: str, error: json.JSONDecodeError) -> UnreadableError:
    if text.startswith("<<<<<<< ") or "\n<<<<<<< " in text:
        return UnreadableError("the notebook has an unresolved merge conflict", error.lineno)
    if text.startswith("version https://git-lfs"):
        return UnreadableError("the file is a Git LFS pointer, not the notebook itself")
    is_left_open = text.lstrip().startswith("{") and not text.rstrip().endswith("}")
    if is_left_open or error.msg.startswith("Unterminated") or not text[error.pos :].strip():
        return UnreadableError("the notebook is truncated: its JSON ends too soon", error.lineno)
    return UnreadableError(f"the notebook is not valid JSON: {error.msg}", error.lineno)


def _is_python(language: object) -> bool:
    if not language or not isinstance(language, str):
        return True
    return "python" in language.lower() or language.lower() == "pyspark"


def _cells(notebook: Any) -> Iterator[tuple[tuple[Key, ...], Any]]:
    sheets: list[tuple[tuple[Key, ...], Any]] = [((), notebook)]
    if isinstance(worksheets := entry_at(notebook, "worksheets"), list) and "cells" not in notebook:
        sheets = [(("worksheets", index), sheet) for index, sheet in enumerate(worksheets)]
    for address, sheet in sheets:
        if not isinstance(cells := entry_at(sheet, "cells"), list):
            raise UnreadableError("the file is not a notebook: it has no list of cells")
        for index, cell in enumerate(cells):
            yield (*address, "cells", index), cell


def _read_cell(cell: Any, address: tuple[Key, ...], in_python: bool) -> SavedCell:
    if not isinstance(cell, dict):
        raise UnreadableError("the file is not a notebook: a cell is not a JSON object")
    is_python = (
        in_python
        and cell.get("cell_type") == "code"
        and _is_python(cell.get("language") or entry_at(cell, "metadata", "vscode", "languageId"))
    )
    key = "input" if "input" in cell and "source" not in cell else "source"
    source, bare_lines = cell.get(key) or "", False
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        bare_lines = key == "input" and len(source) > 1 and not source[0].endswith(("\n", "\r"))
        source = ("\n" if bare_lines else "").join(source)
    if not isinstance(source, str):
        if is_python:
            raise UnreadableError("the file is not a notebook: a cell's source is not text")
        source = ""
    count = cell.get("execution_count", cell.get("prompt_number"))
    return SavedCell(
        source, is_python, (*address, key), bare_lines, count if type(count) is int else None
    )
