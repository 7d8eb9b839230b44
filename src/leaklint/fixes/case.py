"""A finding, with the facts behind it and the questions that a fix may ask about the program."""

import keyword
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import libcst as cst

from leaklint.core.findings import Finding
from leaklint.core.spans import Span
from leaklint.domain.data import Data
from leaklint.domain.facts import Step
from leaklint.domain.relations import covers, overlap
from leaklint.domain.rows import Rows
from leaklint.domain.sites import Site
from leaklint.domain.values import Const, External
from leaklint.fixes.editing import require, sure
from leaklint.interpret.journal.entries import Event, Run, Tracked
from leaklint.interpret.journal.recorder import Journal
from leaklint.interpret.objects import Deferred
from leaklint.library import guarantees
from leaklint.lineage.exposures import Exposure
from leaklint.lineage.record import Lineage
from leaklint.source import nodes
from leaklint.source.documents import Document
from leaklint.source.imports import imported_modules
from leaklint.source.modules import ModuleFinder
from leaklint.source.statements import Statement

Line = tuple[str, int | None, int]

# `%store X` or `!echo $X`: in a notebook's JSON, in a comment, or as an export writes it.
_MAGIC = re.compile(r"""(?:^[\s#]*|"\s*|\\n\s*)[%!]+[A-Za-z].*|get_ipython\(.*""", re.MULTILINE)


def line_of(span: Span) -> Line:
    return (span.path, span.cell, span.line)


class Program:
    def __init__(
        self, document: Document, record: Lineage, journal: Journal, finder: ModuleFinder
    ) -> None:
        self.document = document
        self.record = record
        self.journal = journal
        self._finder = finder
        self._names: dict[Hashable, str] = {}

    @cached_property
    def exposures(self) -> dict[Line, list[Exposure]]:
        found = defaultdict(list)
        for exposure in self.record.exposures:
            found[line_of(exposure.step.site.span)].append(exposure)
        return found

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*(each.names for each in self.document.statements))

    @cached_property
    def run_on_import(self) -> list[Statement]:
        """The plain statements of the user's modules. The interpreter skips most of them."""
        found = [self.document]
        for importer in found:
            for name in imported_modules(importer.code):
                path = self._finder.find_spelled(name, str(importer.path))
                if path.endswith(".py") and (module := self._finder.load(Path(path))) not in found:
                    found.append(module)
        return [each for module in found[1:] for each in module.statements if not each.defines]

    @cached_property
    def _unread_words(self) -> frozenset[str]:
        """The words of notebook magics, and of plain statements that the interpreter skipped."""
        seen = {each.statement for each in self.journal.runs}
        definitions = cst.FunctionDef | cst.ClassDef
        skipped = [
            each.names
            for each in self.document.statements
            if each not in seen and not all(isinstance(node, definitions) for node in each.parse())
        ]
        magics = _MAGIC.findall(self.document.data.decode(errors="replace"))
        return frozenset(re.findall(r"\w+", "\n".join(magics))).union(*skipped)

    def new_name(self, key: Hashable, *words: str) -> str:
        """A name made of the words, which neither the file nor a fix with another `key` uses."""
        if key not in self._names:
            text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", "_".join(words))
            parts = re.findall(r"[A-Za-z0-9]+", text)
            base = "_".join(part if part == "X" else part.lower() for part in parts)
            base = base if base.isidentifier() and not keyword.iskeyword(base) else f"column_{base}"
            name, number = base, 1
            while name in self.words or name in self._names.values():
                name = f"{base}_{(number := number + 1)}"
            self._names[key] = name
        return self._names[key]

    def evaluations(self, site: Site) -> list[Event]:
        """Every time that an expression of this file runs, if all of them are in sight."""
        found = self.journal.evaluations.get(site.place, [])
        require(found and all(not e.may_repeat and self.is_editable(e.run) for e in found))
        return found

    def only_evaluation(self, site: Site) -> Event:
        found = self.evaluations(site)
        require(len(found) == 1)
        return found[0]

    def runs_once(self, event: Event) -> Event:
        return self.only_evaluation(Site(event.run.statement, event.node))

    def is_editable(self, run: Run) -> bool:
        callbacks = self.journal.memory.callbacks
        callers: Run | None = run
        while callers and callers.function not in callbacks:
            callers = callers.parent
        is_ours = run.statement.document.path == self.document.path
        return is_ours and callers is None and not run.may_repeat

    def holder(self, name: str, run: Run, without: Sequence[Run] = ()) -> Tracked | None:
        """The object in a variable as a statement starts, if the statement may name it."""
        memory = self.journal.memory
        is_local = memory.home(run.scope, name) is run.scope
        return memory.resolve(name, run, without) if is_local or self._is_free(name, run) else None

    def is_constant(self, name: str, run: Run, meaning: str = "") -> bool:
        """Whether a name only ever stands for one thing of a library's."""
        memory = self.journal.memory
        scope = memory.home(run.scope, name)
        values = [each.value for each in memory.bindings.get((scope, name), ())]
        values = [each.value if isinstance(each, Deferred) else each for each in values]
        paths = {each.path if isinstance(each, External) else None for each in values}
        return None not in paths and len(paths | {meaning} - {""}) <= 1

    def is_bound(self, name: str, run: Run) -> bool:
        memory = self.journal.memory
        found = memory.reaching(memory.home(run.scope, name), name, run.guards, run.start)
        return bool(found) and found[-1].guards <= run.guards

    def _is_free(self, name: str, run: Run) -> bool:
        return run.function is not None and name in nodes.free_names(run.function.node)

    def variables(self, run: Run) -> Iterator[tuple[str, Tracked]]:
        """The variables of a statement's own scope, the one last assigned first."""
        memory = self.journal.memory
        found = [
            (bindings[0].time, name, held)
            for (scope, name), every in memory.bindings.items()
            if scope is run.scope
            and (held := memory.resolve(name, run))
            and (bindings := [each for each in every if each.held is held])
        ]
        for _, name, held in sorted(found, key=lambda each: each[:2], reverse=True):
            yield name, held

    def require_same_at(self, event: Event, run: Run, without: Sequence[Run] = ()) -> None:
        """The expression's text would give the same value in `run`, with some statements gone."""
        require(event.run.scope is run.scope and "\n" not in event.code)
        require(not any(isinstance(n, cst.NamedExpr | cst.Lambda) for n in nodes.walk(event.node)))
        for each in event.tree():
            require(not each.is_followed and not each.may_repeat)
            if isinstance(each.node, cst.Call):
                require(each.does in guarantees.REPEATABLE and "inplace" not in each.keywords)
            if isinstance(each.node, cst.Name) and each.code not in ("None", "True", "False"):
                is_library = isinstance(each.value, External) and self.is_constant(each.code, run)
                require(is_library or self.holder(each.code, run, without) is each.held)
            if not isinstance(each.value, Const | External) and each.held.made is not each:
                require(each.held.at(run.start) is each.contents)

    def readers(self, run: Run, name: str) -> list[Event]:
        """Every read of what a statement assigns to a variable, if all of them are in sight."""
        memory = self.journal.memory
        made = (each for each in memory.bindings.get((run.scope, name), ()) if each.run is run)
        binding = sure(next(made, None))
        require(sure(binding.held).escaped is None and not self._is_captured(name, run))
        require(name not in self._unread_words)
        require(all(each.binding is binding for each in binding.reads))
        return binding.reads

    def _is_captured(self, name: str, run: Run) -> bool:
        """Whether a function names the variable. A notebook's user may call it at any time."""
        if run.function:
            code: list[cst.CSTNode] = [run.function.node.body]
        else:
            code = [n for s in self.document.statements if name in s.names for n in s.parse()]
        inner = (each for node in code for each in nodes.walk(node))
        functions = (each for each in inner if isinstance(each, cst.FunctionDef | cst.Lambda))
        return any(name in nodes.free_names(each) for each in functions)


@dataclass
class Case:
    finding: Finding
    program: Program
    # The further lines whose steps are mended with that of the finding.
    lines: tuple[Line, ...] = ()

    @property
    def record(self) -> Lineage:
        return self.program.record

    def statements(self) -> list["Case"]:
        """A case for each statement that the finding stands for.

        Statistics that fill no gaps share one, since a mean and a deviation work together.
        """
        finding = self.finding
        causes = {each.operation for each in finding.causes}
        steps = [each.step for each in self.record.exposures if each.step.site.span in causes]
        splits = self.record.splits if finding.code == "LK301" else ()
        spans = {line_of(finding.span): finding.span}
        for span in (each.site.span for each in (*steps, *splits)):
            if span in causes:
                spans.setdefault(line_of(span), span)
        if steps and all(each.is_statistic and not each.fills_gaps for each in steps):
            return [Case(finding, self.program, tuple(spans)[1:])]
        return [Case(replace(finding, span=span), self.program) for span in spans.values()]

    @property
    def exposures(self) -> list[Exposure]:
        lines = (line_of(self.finding.span), *self.lines)
        return [each for line in lines for each in self.program.exposures.get(line, [])]

    @property
    def steps(self) -> list[Step]:
        """A finding stands for every leaking step on its line."""
        return list(dict.fromkeys(exposure.step for exposure in self.exposures))

    @property
    def held_out(self) -> Rows:
        return tuple(each for exposure in self.exposures for each in exposure.held_out)

    @property
    def trained(self) -> Rows:
        """The rows that the models behind the finding learn from."""
        assessments = [exposure.assessment for exposure in self.exposures if exposure.assessment]
        rows = tuple(segment for assessment in assessments for segment in assessment.trained)
        return rows or self.record.training_rows

    def is_training_table(self, data: Data) -> bool:
        if data.grouping or data.element or any(each.copies for each in data.rows):
            return False
        is_whole = any(covers(data.rows, (each,)) for each in self.trained)
        return is_whole and not overlap(data.rows, self.held_out)
