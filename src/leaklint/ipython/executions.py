"""What the kernel knows of each run of a cell."""

from __future__ import annotations

import ast
import re
import warnings
from traceback import walk_tb
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionResult, InteractiveShell

_RESET = re.compile(r"^%reset(?: +-[-\w]+)* *$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FAILED_LINE = re.compile(r"In ?\[\d+\], line (\d+)")
_LEADING_BLANK_LINES = re.compile(r"(?:[ \t]*\r?\n)*")


class Execution(NamedTuple):
    # The number in the cell's prompt.
    count_shown: int
    source: str
    cell_id: str | None = None
    # The line of the source at which the cell failed, or 0 if none of it ran.
    failed_at: int | None = None
    interrupted: bool = False
    deleted_names: frozenset[str] = frozenset()
    # The ids of the cells that were deleted from the notebook before this one ran.
    deleted_cells: frozenset[str] = frozenset()


def finished_execution(
    shell: InteractiveShell, result: ExecutionResult, deleted_names: frozenset[str]
) -> Execution:
    source = source_of(result)
    request = getattr(shell, "parent_header", {}).get("metadata", {})
    error = result.error_before_exec or result.error_in_exec
    return Execution(
        result.execution_count or 0,
        source,
        getattr(result.info, "cell_id", None) or request.get("cellId"),
        None if error is None else _failed_line(shell, source, error),
        isinstance(error, KeyboardInterrupt),
        deleted_names,
        frozenset(request.get("deletedCells") or ()),
    )


def source_of(result: ExecutionResult) -> str:
    return getattr(result.info, "raw_cell", None) or ""


def earlier_executions(shell: InteractiveShell, after: int) -> list[Execution]:
    """The inputs that IPython's history holds after the given one. It keeps no cell ids."""
    history = shell.history_manager
    if history is None:
        return []
    executions: list[Execution] = []
    inputs = list(enumerate(zip(history.input_hist_raw, history.input_hist_parsed, strict=False)))
    for count, (source, python) in inputs[after + 1 :]:
        if _RESET.search(source):
            executions.clear()
        # Only newer versions of IPython record failures, as the text of their tracebacks.
        if failure := getattr(history, "exceptions", {}).get(count):
            line = _FAILED_LINE.search(_COLOUR.sub("", "\n".join(failure["traceback"])))
            failed_at = _source_line(source, int(line[1])) if line and _compiles(python) else 0
            interrupted = failure["ename"] == KeyboardInterrupt.__name__
            executions.append(Execution(count, source, None, failed_at, interrupted))
        else:
            executions.append(Execution(count, source, None, None if _compiles(python) else 0))
    return executions


def _failed_line(shell: InteractiveShell, source: str, error: BaseException) -> int:
    lines = [
        line
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals is shell.user_global_ns
        and frame.f_code.co_name.startswith(("<module>", "<cell line"))
    ]
    if source.lstrip().startswith("%%"):
        # The magic has the first frame, and compiles the lines below it on their own.
        return _source_line(source, lines[1] + 1) if len(lines) > 1 else 0
    return _source_line(source, lines[0]) if lines else 0


def _source_line(source: str, compiled_line: int) -> int:
    """IPython strips a cell's leading blank lines before it compiles the rest."""
    blank = _LEADING_BLANK_LINES.match(source)
    return compiled_line + (blank[0].count("\n") if blank else 0)


def _compiles(python: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(python)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
