"""From one document to its findings: interpret, read the lineage, run the rules, place them."""

import sys
from dataclasses import dataclass

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding, Stage, TraceStep
from leaklint.core.hints import Hints
from leaklint.core.spans import Span
from leaklint.interpret.observer import Observer
from leaklint.interpret.programs import interpret
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import overview
from leaklint.placing import findings_of, placed
from leaklint.rules.registry import run_rules
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder

# The interpreter recurses once for each level of a tree, and the source limits bound the levels.
_RECURSION_LIMIT = 50_000


@dataclass(frozen=True, slots=True)
class Analysis:
    findings: list[Finding]
    record: Lineage

    def lineage(self) -> list[TraceStep]:
        return sorted(
            dict.fromkeys(placed(overview(self.record))), key=lambda step: step.span.order
        )


def analyse(
    document: Document, hints: Hints, finder: ModuleFinder, observer: Observer | None = None
) -> Analysis:
    """The findings of every rule, at its default level, before selection and ignore comments."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        run = interpret(document, hints, finder, observer)
        lineage = Lineage(run.facts, hints)
        findings = findings_of(run_rules(lineage))
    finally:
        sys.setrecursionlimit(limit)
    unread = [(problem.span, problem.cause) for problem in document.problems]
    for statement, cause in run.stopped:
        line = statement.line
        unread.append(
            (Span(str(document.path.absolute()), statement.cell, line, 1, line, 1), cause)
        )
    findings += [_unreadable(span, cause) for span, cause in dict.fromkeys(unread)]
    return Analysis(sorted(findings, key=lambda each: (each.span.order, each.code)), lineage)


def _unreadable(span: Span, cause: str) -> Finding:
    rule = RULES["LK001"]
    advice = "this code was not checked; mend it, or exclude the file"
    return Finding(rule.code, rule.name, rule.severity, cause, advice, span, Stage.SOURCE)
