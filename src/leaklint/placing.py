"""Turns the rules' reports into findings, with their positions and traces."""

from collections.abc import Iterable, Iterator

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding, Severity, Stage, TraceStep
from leaklint.core.spans import Span
from leaklint.domain.sites import Site
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report

_MAX_CALLERS_SHOWN = 3
_GRAVEST_FIRST = list(Severity)


def findings_of(reports: list[tuple[str, Report]]) -> list[Finding]:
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
            trace = _distinct(step for step in placed(notes) if step.span != span)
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


def placed(notes: Iterable[Note]) -> Iterator[TraceStep]:
    return (TraceStep(note.site.span, note.message, note.stage) for note in notes)
