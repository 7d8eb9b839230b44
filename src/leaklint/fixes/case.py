"""A finding together with the recorded facts and the syntax that a fix for it starts from."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from leaklint.core.findings import Finding
from leaklint.core.spans import Span
from leaklint.domain.facts import Learns, Step
from leaklint.domain.rows import Part, Rows
from leaklint.domain.sites import Site
from leaklint.fixes import syntax
from leaklint.fixes.editing import fresh_name, require, sure
from leaklint.fixes.scope import Scope, Unit
from leaklint.lineage.exposures import Exposure
from leaklint.lineage.record import Lineage
from leaklint.lineage.trials import Trial
from leaklint.source.documents import Document

Line = tuple[str, int | None, int]


def line_of(span: Span) -> Line:
    return (span.path, span.cell, span.line)


class Program:
    """One document, indexed once for all of its findings."""

    def __init__(self, document: Document, record: Lineage) -> None:
        self.document = document
        self.record = record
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
    def leaking_statistics(self) -> int:
        steps = {each.step for each in self.record.exposures if each.saw_training}
        return sum(step.learns is Learns.STATISTIC for step in steps)

    @cached_property
    def steps(self) -> dict[Hashable, list[Step]]:
        found: dict[Hashable, list[Step]] = defaultdict(list)
        for step in self.record.facts.steps:
            found[step.site.place].append(step)
        return found

    @cached_property
    def trials(self) -> dict[object, list[Trial]]:
        """The trials that each step shapes."""
        found: dict[object, list[Trial]] = defaultdict(list)
        for trial in self.record.trials:
            for mark in trial.feature_marks | trial.target_marks if trial.held_out else ():
                found[mark].append(trial)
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
        rows = tuple(segment for trial in trials for segment in trial.trained)
        return rows or self.record.training_rows

    @property
    def separators(self) -> list[Part]:
        """The cuts that hold out rows which the finding's steps saw."""
        trials = (trial for step in self.steps for trial in self.program.trials.get(step, ()))
        parts = [trial.separator() for trial in dict.fromkeys(trials)]
        parts += [exposure.separator for exposure in self.exposures]
        return list({part.split: part for part in parts if part}.values())

    @property
    def runs_once(self) -> bool:
        """Whether the code of the finding's steps runs on no other rows."""
        steps = self.program.steps
        return all(each.rows == step.rows for step in self.steps for each in steps[step.site.place])

    @property
    def is_one_call(self) -> bool:
        return len({step.site.place for step in self.steps}) == 1 and self.runs_once

    def call_at(self, site: Site) -> tuple[Scope, Unit, cst.Call]:
        scope, unit = self.program.locate(site)
        call = site.node
        require(isinstance(call, cst.Call) and not syntax.is_starred(call))
        require(not any(map(syntax.has_own_scope, unit.ancestors(call))))
        return scope, unit, call
