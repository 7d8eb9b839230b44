"""From one document to its findings: interpret, read the lineage, run the rules, place them."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding, Severity, Stage, TraceStep
from leaklint.core.hints import Hints
from leaklint.core.selection import MODEL_NOT_FOLLOWED
from leaklint.core.spans import Span
from leaklint.core.stack import with_a_deep_stack
from leaklint.domain.facts import Facts
from leaklint.domain.rows import Source
from leaklint.index.call_graph import graph_around
from leaklint.interpret.observer import Observer
from leaklint.interpret.programs import Resume, interpret
from leaklint.interpret.stages import names_saved
from leaklint.library.vocabulary import may_learn_or_split
from leaklint.lineage.overview import studies
from leaklint.lineage.record import Lineage
from leaklint.placing import findings_of, placed
from leaklint.rules.checks import lk003_model_not_followed
from leaklint.rules.needs import may_report
from leaklint.rules.registry import run_rules
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder

_ELIDED_ARGUMENTS = re.compile(r",\s*\.\.\.\s*[,)]")


class Earlier(NamedTuple):
    """The work that earlier checks of a document spare this one."""

    resume: Resume
    is_hidden: Callable[[Finding], bool] | None = None


@dataclass(frozen=True, slots=True)
class Analysis:
    findings: list[Finding]
    record: Lineage

    def studies(self, entry: str) -> list[list[TraceStep]]:
        return [list(dict.fromkeys(placed(notes))) for notes in studies(self.record, entry)]

    def models_not_followed(self) -> list[Finding]:
        """LK003 is about the analysis itself, so no assumption weakens it and no rule beats it."""
        reports = lk003_model_not_followed.check(self.record)
        return findings_of([(MODEL_NOT_FOLLOWED, each) for each in reports], self.record.naming)


def analyse(
    document: Document,
    hints: Hints,
    finder: ModuleFinder,
    observer: Observer | None = None,
    starts: Collection[str] | None = None,
    earlier: Earlier | None = None,
) -> Analysis:
    """The findings of every rule, at its default level, before selection and ignore comments.

    `starts` are the entry points, for a caller that has asked the index already.
    """
    if starts is None:
        graph = graph_around(document, hints, finder, may_report)
        finder.may_study = graph.may_study
        starts = graph.entry_points(str(document.path), loads_a_stage=bool(finder.producers()))
    return with_a_deep_stack(lambda: _analysis(document, hints, finder, observer, starts, earlier))


def _analysis(
    document: Document,
    hints: Hints,
    finder: ModuleFinder,
    observer: Observer | None,
    starts: Collection[str],
    earlier: Earlier | None,
) -> Analysis:
    resume, is_hidden = earlier or (None, None)
    run = interpret(document, hints, finder, observer, starts, document.statements, resume)
    lineage = Lineage(run.facts, hints)
    findings = findings_of(run_rules(lineage), lineage.naming, is_hidden)
    if (counts := document.execution_counts) and not observer:
        ran = [each for each in document.statements if each.cell in counts]
        ran.sort(key=lambda statement: counts[statement.cell])
        other = interpret(document, hints, finder, None, starts, ran).facts
        if _undefined(other) <= _undefined(run.facts):
            findings += _only_as_run(Lineage(other, hints), findings, counts.values())
    problems = dict.fromkeys((*document.problems, *run.problems))
    findings += [_unreadable(document, *each) for each in problems]
    return Analysis(sorted(findings, key=lambda each: (each.span.order, each.code)), lineage)


def names_saved_by(program: Path, hints: Hints, finder: ModuleFinder) -> set[str]:
    return with_a_deep_stack(lambda: names_saved(program, hints, finder))


def _undefined(facts: Facts) -> set[object]:
    """An order that uses rows before it makes them is not the one in which the cells ran."""
    return {each.site.place for each in facts.origins if each.source is Source.UNDEFINED}


def _only_as_run(lineage: Lineage, known: list[Finding], counts: Collection[int]) -> list[Finding]:
    """The leaks that a notebook has in the order of its execution counts alone."""
    places = {each.span for each in known}
    # A count that is missing belongs to a run that left no trace, and may have undone the leak.
    is_whole = max(counts) - min(counts) < len(counts)
    return [
        replace(
            each,
            message=f"{each.message}, in the order in which the cells last ran",
            severity=each.severity if is_whole else Severity.INFO,
            help="restart the kernel and run all cells from the top",
        )
        for each in findings_of(run_rules(lineage), lineage.naming)
        if each.span not in places and each.severity is not Severity.INFO
    ]


def _unreadable(document: Document, span: Span, cause: str) -> Finding:
    rule = RULES["LK001"]
    level = Severity.INFO if _shows_no_study(document, span, cause) else rule.severity
    advice = "this code was not checked; mend it, or exclude the file"
    return Finding(rule.code, rule.name, level, cause, advice, span, Stage.SOURCE)


def _shows_no_study(document: Document, span: Span, cause: str) -> bool:
    """A broken statement that heads no block, and is a manual's sketch or has no fit or split."""
    if span.path != str(document.path) or not cause.startswith("syntax error"):
        return False
    text = "\n".join(document.lines(span.cell)[span.line - 1 : span.end_line])
    is_a_sketch = bool(_ELIDED_ARGUMENTS.search(text))
    return not text.rstrip().endswith(":") and (is_a_sketch or not may_learn_or_split(text))
