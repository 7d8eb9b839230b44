"""Tries fixes in memory, and keeps those that remove their finding and spoil nothing."""

import ast
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from leaklint.analysis import Analysis
from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding, Fix, Severity
from leaklint.core.selection import UNREADABLE_CODE
from leaklint.core.spans import Edit, Span
from leaklint.fixes.case import Line, line_of
from leaklint.source.documents import Document, EditError

# Fixes are tried together, and apart only after a failure. This bounds the cost of a large file.
MAX_ANALYSES = 24


class Proposal(NamedTuple):
    finding: Finding
    fix: Fix


class Verifier:
    def __init__(
        self, document: Document, analysis: Analysis, analyse: Callable[[Document], Analysis]
    ) -> None:
        self._document = document
        self._analysis = analysis
        self._analyse = analyse
        self._analyses_left = MAX_ANALYSES
        self._texts = {statement.text for statement in document.statements}

    def sound(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        return [each for batch in _batches(proposals) for each in self._sound_of(batch)]

    def _sound_of(self, batch: Sequence[Proposal]) -> list[Proposal]:
        if not batch or not self._analyses_left:
            return []
        edits = list(dict.fromkeys(edit for each in batch for edit in each.fix.edits))
        after = self._outcome(edits)
        if after is not None:
            shift = _Shift(edits)
            faults = self._faults(batch, after, shift)
            blameless = [each for each in batch if faults.isdisjoint(shift.lines_of(each))]
            if len(blameless) < len(batch):
                return self._sound_of(blameless)
            if not faults and not _evaluations(self._analysis) - _evaluations(after):
                return list(batch)
        half = len(batch) // 2
        return self._sound_of(batch[:half]) + self._sound_of(batch[half:]) if half else []

    def _outcome(self, edits: Sequence[Edit]) -> Analysis | None:
        self._analyses_left -= 1
        try:
            edited = self._document.edited(edits)
        except EditError:
            return None
        changed = (each.text for each in edited.statements if each.text not in self._texts)
        return self._analyse(edited) if all(map(_is_python, changed)) else None

    def _faults(self, batch: Sequence[Proposal], after: Analysis, shift: "_Shift") -> set[Line]:
        """The lines with a finding that should have gone, or with an error that is new."""
        targets = {(each.finding.code, line_of(each.finding.span)) for each in batch}
        known = {
            (each.code, each.severity, shift.line(each.span))
            for each in self._analysis.findings
            if (each.code, line_of(each.span)) not in targets
        }
        codes = defaultdict(set)
        for proposal in batch:
            for line in shift.lines_of(proposal):
                codes[line].add(proposal.finding.code)
        return {
            line
            for each in after.findings
            if (each.code, each.severity, line := line_of(each.span)) not in known
            and (
                Severity.ERROR in (each.severity, RULES[each.code].severity)
                or each.code == UNREADABLE_CODE
                or each.code in codes.get(line, ())
            )
        }


def _is_python(text: str) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(text)
        except (SyntaxError, ValueError, RecursionError):
            return False
    return True


def _evaluations(analysis: Analysis) -> Counter[str]:
    record = analysis.record
    return Counter(
        judged=len({each.evaluation.site.place for each in record.assessments if each.held_out}),
        scores=len({each.site.place for each in record.facts.scores}),
    )


def _batches(proposals: Iterable[Proposal]) -> list[list[Proposal]]:
    """Groups within which no two fixes edit one line, unless with the very same edit."""
    batches: list[tuple[list[Proposal], dict[Line, set[Edit]]]] = []
    for proposal in proposals:
        wanted: dict[Line, set[Edit]] = defaultdict(set)
        for edit in proposal.fix.edits:
            path, cell, line, _, end_line, end_column = edit.span
            for number in range(line, end_line + (end_column > 1)):
                wanted[path, cell, number].add(edit)
        for members, taken in batches:
            if all(taken.get(line, edits) == edits for line, edits in wanted.items()):
                members.append(proposal)
                taken.update(wanted)
                break
        else:
            batches.append(([proposal], wanted))
    return [members for members, _ in batches]


class _Shift:
    """Where lines end up once edits are made."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._growing: dict[tuple[str, int | None], list[tuple[Edit, int]]] = defaultdict(list)
        for edit in edits:
            span = edit.span
            if growth := edit.text.count("\n") - (span.end_line - span.line):
                self._growing[span.path, span.cell].append((edit, growth))

    def line(self, span: Span, without: Edit | None = None) -> Line:
        growth = sum(
            growth
            for edit, growth in self._growing.get((span.path, span.cell), ())
            if edit != without and edit.span[4:] <= span[2:4]
        )
        return (span.path, span.cell, span.line + growth)

    def lines_of(self, proposal: Proposal) -> Iterator[Line]:
        """The lines of the result that a fix wrote, and the one that its finding was on."""
        yield self.line(proposal.finding.span)
        for edit in proposal.fix.edits:
            path, cell, first = self.line(edit.span, edit)
            for offset in range(edit.text.removesuffix("\n").count("\n") + bool(edit.text)):
                yield (path, cell, first + offset)
