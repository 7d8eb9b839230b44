"""Turns the rules' reports into findings, with their positions and traces."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Cause, Finding, Impact, Stage, TraceStep
from leaklint.core.spans import Span
from leaklint.domain.sites import Site
from leaklint.lineage.naming import Naming
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report

_MAX_CALLERS_SHOWN = 3


def findings_of(
    reports: list[tuple[str, Report]],
    naming: Naming,
    is_hidden: Callable[[Finding], bool] | None = None,
) -> list[Finding]:
    """`(x - x.mean()) / x.std()` is one finding with two causes, whatever models it reaches.

    Choosing variables for a message is slow, so a finding that nobody will read keeps placeholders.
    """
    by_line: dict[object, list[tuple[str, Report]]] = defaultdict(list)
    for code, report in sorted(reports, key=lambda each: _precedence(*each)):
        span = report.site.span
        by_line[code, span.path, span.cell, span.line].append((code, report))
    findings = []
    for group in by_line.values():
        code, shown = group[0]
        finding = _finding(code, [report for _, report in group])
        if not (is_hidden and is_hidden(finding)):
            spelt = naming.speller(shown.site)
            finding = replace(finding, message=spelt(shown.message), help=spelt(shown.help))
        findings.append(finding)
    return findings


def _precedence(code: str, report: Report) -> tuple[object, ...]:
    gravity = (report.severity or RULES[code].severity).rank
    return gravity, report.impact is Impact.LOW, bool(report.assumptions), report.site.span.order


def _finding(code: str, reports: list[Report]) -> Finding:
    rule, shown = RULES[code], reports[0]
    by_chain: dict[tuple[Span, ...], list[Report]] = defaultdict(list)
    for report in reports:
        chain = _chain(report.operation or report.site)
        by_chain[tuple(site.span for site in reversed(chain))].append(report)
    in_order = sorted(by_chain, key=lambda spans: [(span.order, span[4:]) for span in spans])
    return Finding(
        code,
        rule.name,
        shown.severity or rule.severity,
        shown.message,
        shown.help,
        shown.site.span,
        shown.stage,
        _trace(shown),
        impact=Impact.LOW if all(each.impact is Impact.LOW for each in reports) else Impact.HIGH,
        causes=tuple(_cause(by_chain[spans]) for spans in in_order),
    )


def _cause(reports: list[Report]) -> Cause:
    """The reports differ only in what the operation reaches, such as the model."""
    first = reports[0]
    operation = first.operation or first.site
    former = [site for report in reports for site in report.former_sites]
    noted = [note.site for report in reports for note in report.notes]
    starts: dict[str, Span] = {}
    for site in (operation, first.site, *noted):
        span = site.outermost.span
        starts.setdefault(span.path, span)
    route = (*former, *_chain(first.site), *_chain(operation))
    places = tuple(starts.values()), _spans((*route, *noted)), _spans(route)
    return Cause(operation.span, _trace(first), *places)


def _spans(sites: Iterable[Site]) -> tuple[Span, ...]:
    return tuple(dict.fromkeys(site.span for site in sites))


def _chain(site: Site) -> list[Site]:
    """A site and the calls that led to it, innermost first."""
    return [site, *(_chain(site.caller) if site.caller else ())]


def _trace(report: Report) -> tuple[TraceStep, ...]:
    steps = placed([*_callers(report.site), *report.notes])
    guesses = (
        TraceStep(each.site.span, each.message, Stage.ASSUMPTION) for each in report.assumptions
    )
    return (*_distinct(step for step in steps if step.span != report.site.span), *guesses)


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
