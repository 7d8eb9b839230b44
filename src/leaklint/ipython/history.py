"""Cuts a session's history down to the statements that still count.

A history holds every draft of every cell. A statement counts while a variable holds its result,
or while a statement that counts depends on it. Sets of statements are the bits of an integer.
"""

import ast
import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from leaklint.ipython.accesses import FIT, Access, Change, Function, access_of
from leaklint.ipython.executions import Execution
from leaklint.source.cells import LINE_END
from leaklint.source.documents import document_from_cells

_CELLS_REMEMBERED = 5_000


class _Statement(NamedTuple):
    line: int
    access: Access
    # The statement less its comments and layout.
    code: str
    is_import: bool
    is_loop: bool


class _Step(NamedTuple):
    """One run of a statement."""

    run: int
    position: int
    bit: int
    # Itself, and every step that it depends on.
    needs: int
    reads: set[str]
    writes: frozenset[str]


@dataclass
class _Variable:
    # What the statement that bound it needs.
    binding: int = 0
    function: Function | None = None
    aliases: frozenset[str] = frozenset()
    # Without its calls, such a function would be analysed with globals that it never met.
    is_called: bool = False
    # The same for each change since, by the part that it replaced.
    changes: dict[Hashable, int] = field(default_factory=dict)
    # The executions whose writes it holds, by the same parts. None stands for the binding.
    writers: dict[Hashable, int] = field(default_factory=dict)


class History:
    def __init__(self) -> None:
        self._executions: list[Execution] = []
        self._steps: list[_Step] = []
        self._variables: dict[str, _Variable] = {}
        self._files: dict[str, int] = {}
        self._imports = 0
        # For each name that was deleted, the last execution that did so.
        self._deleted_in: dict[str, int] = {}
        self._sources: list[str] = []
        self._replaced: set[int] = set()
        self._replaced_steps = 0

    def leads_to(self, executions: Sequence[Execution]) -> bool:
        return self._executions == list(executions[: len(self._executions)])

    def catch_up(self, executions: Sequence[Execution]) -> None:
        """Adds the later ones of some executions that it `leads_to`."""
        for run in range(len(self._executions), len(executions)):
            execution = executions[run]
            self._executions.append(execution)
            for position, statement in enumerate(_completed(execution)):
                self._add(run, position, statement)
            self._delete(execution.deleted_names, run)
        self._sources, self._replaced = _drafts(executions)
        self._replaced_steps = sum(step.bit for step in self._steps if step.run in self._replaced)

    def around_last_cell(self) -> list[str | None]:
        """Each execution's text, for a check of the last one.

        The results of a replaced draft are left out, unless the last cell uses them.
        """
        last = len(self._executions) - 1
        kept = _needs(step for step in self._steps if step.run == last) | self._imports
        unused = self._replaced_steps & ~kept
        held = (step for step in self._steps if self._is_held(step) and not step.needs & unused)
        return self._cells(kept | _needs(held))

    def current(self) -> list[str | None]:
        """Each execution's text, for a check of all that the kernel and the notebook hold."""
        standing = (step for step in self._steps if self._is_held(step) or self._is_shown(step))
        kept = _needs(standing) | self._imports
        # A score stays on show when a cell above it runs again, until its own cell does.
        outputs = self._outputs(kept | self._replaced_steps)
        return self._cells(kept | _needs(step for step in outputs if not self._is_deleted(step)))

    def _is_held(self, step: _Step) -> bool:
        """Whether a variable that the step wrote is still as the step's cell left it."""
        return step.run not in self._replaced and any(
            step.run in variable.writers.values() and not variable.is_called
            for variable in map(self._variables.get, step.writes)
            if variable
        )

    def _is_shown(self, step: _Step) -> bool:
        """A cell with an id is known to be in the notebook, even if its names were reused."""
        is_in_notebook = self._executions[step.run].cell_id and step.run not in self._replaced
        return bool(is_in_notebook) and not self._is_deleted(step)

    def _is_deleted(self, step: _Step) -> bool:
        """Whether all that the step wrote was deleted, or any of what it printed."""
        names = step.writes or step.reads
        deleted = [self._deleted_in.get(name, -1) >= step.run for name in names]
        return all(deleted) if step.writes else any(deleted)

    def _outputs(self, kept: int) -> Iterator[_Step]:
        """The steps that only print or plot, and look at nothing but what is kept."""
        for variable in self._variables.values():
            kept |= variable.binding * variable.is_called
        for step in self._steps:
            if not step.writes and step.run not in self._replaced:
                if not step.needs & ~(kept | step.bit):
                    yield step

    def _cells(self, kept: int) -> list[str | None]:
        kept |= _needs(self._outputs(kept))
        positions: list[set[int]] = [set() for _ in self._executions]
        for step in self._steps:
            if step.bit & kept:
                positions[step.run].add(step.position)
        return [
            _only(source, frozenset(wanted)) if wanted or self._may_ignore(run) else None
            for run, (source, wanted) in enumerate(zip(self._sources, positions, strict=True))
        ]

    def _may_ignore(self, run: int) -> bool:
        return (
            run not in self._replaced
            and self._executions[run].failed_at is None
            and "ignore-file" in self._sources[run].lower()
        )

    def _add(self, run: int, position: int, statement: _Statement) -> None:
        access, bit = statement.access, 1 << len(self._steps)
        changes = set(self._changes(access))
        needs = bit
        for name in self._reads(access):
            variable = self._variables[name]
            needs |= variable.binding
            variable.is_called = variable.function is not None
            for part, change in variable.changes.items():
                # Fitting again owes nothing to the last fit.
                if not (isinstance(part, str) and part.endswith(FIT) and (name, part) in changes):
                    needs |= change
        for name, _ in changes:
            if name in self._variables and name not in access.binds:
                needs |= self._variables[name].binding
        for file in access.loads:
            needs |= self._files.get(file, 0)

        self._files.update(dict.fromkeys(access.saves, needs))
        aliases = {name: self._with_aliases(held) for name, held in access.aliases.items()}
        for name in access.binds:
            function, held = access.functions.get(name), aliases.get(name, frozenset())
            self._variables[name] = _Variable(needs, function, held, writers={None: run})
        for name, part in changes:
            variable = self._variables.setdefault(name, _Variable())
            key = bit if part is None else part
            variable.changes[key], variable.writers[key] = needs, run
        self._delete(access.deletes - access.binds, run)
        self._imports |= bit * statement.is_import
        writes = frozenset(access.binds).union(name for name, _ in changes)
        self._steps.append(_Step(run, position, bit, needs, access.reads, writes))

    def _reads(self, access: Access) -> set[str]:
        """A function reads its globals when it is used, not when it is defined."""
        found: set[str] = set()
        waiting = list(access.reads)
        while waiting:
            name = waiting.pop()
            if name in self._variables and name not in found:
                found.add(name)
                if function := self._variables[name].function:
                    waiting += function.reads
        return found

    def _changes(self, access: Access) -> Iterator[Change]:
        changes = list(access.changes)
        for callee, given in access.calls:
            function = self._variables[callee].function if callee in self._variables else None
            for name, part in function.changes if function else ():
                if function and name in function.parameters:
                    argument = given.get(name) or given.get(function.parameters.index(name))
                    changes += [Change(argument, part)] if argument else []
                else:
                    changes.append(Change(name, part))
        for name, part in changes:
            reached = {name} if name in access.binds else self._with_aliases({name})
            yield from (Change(each, part) for each in reached)

    def _with_aliases(self, names: set[str]) -> frozenset[str]:
        known = names & self._variables.keys()
        return frozenset(names).union(*(self._variables[name].aliases for name in known))

    def _delete(self, names: Iterable[str], run: int) -> None:
        for name in names:
            self._variables.pop(name, None)
            self._deleted_in[name] = run


_latest: list[History] = []


def history_of(executions: Sequence[Execution]) -> History:
    """Continues the last one that was asked for, unless an error left that half made."""
    history = _latest.pop() if _latest else History()
    if not history.leads_to(executions):
        history = History()
    history.catch_up(executions)
    _latest.append(history)
    return history


def _needs(steps: Iterable[_Step]) -> int:
    needs = 0
    for step in steps:
        needs |= step.needs
    return needs


def _drafts(executions: Sequence[Execution]) -> tuple[list[str], set[int]]:
    """Each execution's text, and which of them were replaced by a later run of their cell.

    Without an id, a cell is known only by its code. A run that changed nothing but comments
    lends its text to the earlier ones, so that a new ignore comment needs no other cell to run.
    """
    newest: dict[Hashable, str] = {}
    sources, replaced = [], set()
    later: set[Hashable] = set()
    for run, execution in reversed(list(enumerate(executions))):
        code = tuple(each.code for each in _statements(execution.source)) or execution.source
        sources.append(newest.setdefault((execution.cell_id, code), execution.source))
        cell = execution.cell_id or code
        if cell in later:
            replaced.add(run)
        if execution.failed_at is None:
            later.add(cell)
        later |= execution.deleted_cells
    return sources[::-1], replaced


def _completed(execution: Execution) -> Sequence[_Statement]:
    if execution.failed_at is None:
        return _statements(execution.source)
    begun = [each for each in _statements(execution.source) if each.line <= execution.failed_at]
    # People stop a training loop in order to use what it has learned so far.
    return begun if begun and execution.interrupted and begun[-1].is_loop else begun[:-1]


@lru_cache(maxsize=_CELLS_REMEMBERED)
def _statements(source: str) -> Sequence[_Statement]:
    texts: list[tuple[int, str]] = []
    for statement in document_from_cells([source], Path("cell.ipynb")).statements:
        # `%timeit` is read as a function and a call, and that call has no text of its own.
        if texts and statement.text.endswith("()") and statement.text not in source:
            texts[-1] = (texts[-1][0], f"{texts[-1][1]}\n{statement.text}")
        else:
            texts.append((statement.line, statement.text))
    return [_read(line, text) for line, text in texts]


def _read(line: int, text: str) -> _Statement:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
        access, code = access_of(tree.body), ast.dump(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # The analysis gets the statement all the same, and reports it if it could hold a leak.
        return _Statement(line, Access(), text, is_import=False, is_loop=False)
    is_import = all(isinstance(node, ast.Import | ast.ImportFrom) for node in tree.body)
    is_loop = any(isinstance(node, ast.For | ast.While) for node in ast.walk(tree))
    return _Statement(line, access, code, is_import, is_loop)


@lru_cache(maxsize=_CELLS_REMEMBERED)
def _only(source: str, positions: frozenset[int]) -> str:
    """The cell with `pass` for its other statements. Comments and line numbers stay."""
    statements, lines = _statements(source), LINE_END.split(source)
    ends = [*(each.line - 1 for each in statements[1:]), len(lines)]
    for position, (statement, end) in enumerate(zip(statements, ends, strict=False)):
        if position not in positions:
            first = lines[statement.line - 1]
            for index in range(statement.line - 1, end):
                lines[index] = lines[index] if lines[index].lstrip().startswith("#") else ""
            lines[statement.line - 1] = first.removesuffix(first.lstrip()) + "pass"
    return "\n".join(lines)
