"""A finding together with the recorded facts and the syntax that a fix for it starts from."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from leaklint.core.findings import Finding
from leaklint.core.spans import Span
from leaklint.domain.facts import Step
from leaklint.domain.rows import Role, Rows
from leaklint.domain.sites import Site
from leaklint.fixes import syntax
from leaklint.fixes.editing import fresh_name, require, sure
from leaklint.fixes.scope import Scope, Unit
from leaklint.lineage.exposures import Exposure
from leaklint.lineage.record import Lineage
from leaklint.source.documents import Document

Line = tuple[str, int | None, int]


def line_of(span: Span) -> Line:
    return (span.path, span.cell, span.line)


class Program:
    """One document, indexed once for all of its findings."""

    def __init__(self, document: Document, record: Lineage) -> None:
        self.document = document
        self.record = record
        # For each split, the statements before which fixes draw its training rows.
        self.draws: dict[Unit, list[tuple[Unit, str]]] = defaultdict(list)
        self._names: dict[Hashable, str] = {}
        self._taken: set[str] = set()

    @cached_property
    def scope(self) -> Scope:
        statements = self.document.statements
        return Scope([(statement, node) for statement in statements for node in statement.parse()])

    @cached_property
    def exposures(self) -> dict[Line, list[Exposure]]:
        found = defaultdict(list)
        for exposure in self.record.exposures:
            found[line_of(exposure.step.site.span)].append(exposure)
        return found

    @cached_property
    def steps(self) -> dict[Hashable, list[Step]]:
        found: dict[Hashable, list[Step]] = defaultdict(list)
        for step in self.record.facts.steps:
            found[step.site.place].append(step)
        return found

    def new_name(self, key: Hashable, *words: str) -> str:
        """A name that neither the file nor a fix with another `key` uses."""
        if key not in self._names:
            self._names[key] = fresh_name(self.scope, *words, taken=self._taken)
            self._taken.add(self._names[key])
        return self._names[key]

    def locate(self, site: Site) -> tuple[Scope, Unit]:
        return sure(self.scope.locate(site.statement, site.node))


@dataclass
class Case:
    finding: Finding
    program: Program

    @property
    def record(self) -> Lineage:
        return self.program.record

    @property
    def exposures(self) -> list[Exposure]:
        return self.program.exposures.get(line_of(self.finding.span), [])

    @property
    def steps(self) -> list[Step]:
        """A finding stands for every leaking step on its line."""
        return list(dict.fromkeys(exposure.step for exposure in self.exposures))

    @property
    def trained(self) -> Rows:
        """The rows that the models behind the finding learn from."""
        trials = [exposure.trial for exposure in self.exposures if exposure.trial]
        facts = self.record.facts
        rows = [segment for trial in trials for segment in trial.trained]
        return tuple(rows or (each for each in facts.names if facts.role(each) is Role.TRAIN))

    def only_step(self) -> Step:
        """The finding's step, if its code runs on no other rows."""
        require(len(self.steps) == 1)
        step = self.steps[0]
        require(all(each.rows == step.rows for each in self.program.steps[step.site.place]))
        return step

    def call_at(self, site: Site) -> tuple[Scope, Unit, cst.Call]:
        scope, unit = self.program.locate(site)
        call = site.node
        require(isinstance(call, cst.Call) and not syntax.is_starred(call))
        require(not any(map(syntax.has_own_scope, unit.ancestors(call))))
        return scope, unit, call

    def steps_in(self, unit: Unit) -> Iterator[Step]:
        for call in unit.calls:
            yield from self.program.steps.get((unit.statement, call), ())
