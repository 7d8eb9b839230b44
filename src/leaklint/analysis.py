"""From one document to its findings: interpret, read the lineage, run the rules, place them."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding, Severity, Stage, TraceStep
from leaklint.core.hints import Hints
from leaklint.core.spans import Span
from leaklint.domain.sites import Site
from leaklint.interpret.programs import interpret
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note, overview
from leaklint.rules.registry import run_rules
from leaklint.rules.report import Report
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder

# The interpreter recurses once for each level of a tree, and the source limits bound the levels.
_RECURSION_LIMIT = 50_000
_MAX_CALLERS_SHOWN = 3
_GRAVEST_FIRST = list(Severity)


@dataclass(frozen=True, slots=True)
class Analysis:
    findings: list[Finding]
    record: Lineage

    def lineage(self) -> list[TraceStep]:
        return sorted(set(_placed(overview(self.record))), key=lambda step: step.span.order)


def analyse(document: Document, hints: Hints, finder: ModuleFinder) -> Analysis:
    """The findings of every rule, at its default level, before selection and ignore comments."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        runs = interpret(document, hints, finder)
        lineages = [Lineage(run.facts, hints) for run in runs]
        findings = _one_per_line(run_rules(lineages))
    finally:
        sys.setrecursionlimit(limit)
    unread = [(problem.span, problem.cause) for problem in document.problems]
    for statement, cause in (stop for run in runs for stop in run.stopped):
        line = statement.line
        unread.append(
            (Span(str(document.path.absolute()), statement.cell, line, 1, line, 1), cause)
        )
    findings += [_unreadable(span, cause) for span, cause in dict.fromkeys(unread)]
    return Analysis(sorted(findings, key=lambda each: (each.span.order, each.code)), lineages[0])


def _unreadable(span: Span, cause: str) -> Finding:
    rule = RULES["LK001"]
    advice = "this code was not checked; mend it, or exclude the file"
    return Finding(rule.code, rule.name, rule.severity, cause, advice, span, Stage.SOURCE)


def _one_per_line(reports: list[tuple[str, Report]]) -> list[Finding]:
    """`(x - x.mean()) / x.std()` is one leak, however many models it reaches."""
    by_place: dict[object, tuple[str, Report, Severity]] = {}
    for code, report in reports:
        severity = report.severity or RULES[code].severity
        kept = by_place.setdefault((code, report.site.place), (code, report, severity))
        if _GRAVEST_FIRST.index(severity) < _GRAVEST_FIRST.index(kept[2]):
            by_place[code, report.site.place] = (code, report, severity)
    by_line: dict[object, Finding] = {}
    for code, report, severity in sorted(
        by_place.values(), key=lambda each: (_GRAVEST_FIRST.index(each[2]), each[1].site.span.order)
    ):
        span = report.site.span
        key = (code, span.path, span.cell, span.line)
        if key not in by_line:
            notes = [*_callers(report.site), *report.notes]
            trace = _distinct(step for step in _placed(notes) if step.span != span)
            by_line[key] = Finding(
                code,
                RULES[code].name,
                severity,
                report.message,
                report.help,
                span,
                report.stage,
                trace,
            )
    return list(by_line.values())


def _distinct(steps: Iterable[TraceStep]) -> tuple[TraceStep, ...]:
    """One call may split, train and score. It is shown once, for the first of those."""
    first: dict[Span, TraceStep] = {}
    for step in steps:
        first.setdefault(step.span, step)
    return tuple(first.values())


def _callers(site: Site) -> list[Note]:
    """The calls that led to a place in a helper, outermost first."""
    chain = []
    while site.caller:
        if site.caller.statement is not site.statement or site.caller.span.line != site.span.line:
            chain.append(Note(site.caller, "called here", Stage.CALL))
        site = site.caller
    chain.reverse()
    return chain if len(chain) <= _MAX_CALLERS_SHOWN else [chain[0], *chain[-2:]]


def _placed(notes: Iterable[Note]) -> Iterator[TraceStep]:
    return (TraceStep(note.site.span, note.message, note.stage) for note in notes)
