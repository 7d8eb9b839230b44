"""Edits that remove a leak. Each is proved from the journal, and analysed before it is offered."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from leaklint.analysis import Analysis, analyse
from leaklint.core.findings import Finding, Fix
from leaklint.core.hints import Hints
from leaklint.core.selection import UNREADABLE_CODE
from leaklint.fixes import events, moving, pipelines, restricting, reusing, statistics, timing
from leaklint.fixes.case import Case, Program, line_of
from leaklint.fixes.deletions import require_nothing_lost
from leaklint.fixes.editing import UnfixableError
from leaklint.fixes.splits import has_reversed_split
from leaklint.fixes.surroundings import has_shared_state
from leaklint.fixes.verification import Proposal, Verifier
from leaklint.interpret.journal.recorder import Journal
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder

__all__ = ["attach_fixes"]

# For each rule, the ways to fix it, the most natural first.
_RECIPES: dict[str, Sequence[Callable[[Case], Fix]]] = {
    "LK101": (
        restricting.fit_on_training_member,
        restricting.fit_on_leading_rows,
        statistics.take_from_training_table,
        statistics.take_from_leading_rows,
    ),
    "LK102": (
        restricting.fit_on_training_side,
        moving.move_transformer,
        moving.move_fill,
        statistics.take_from_training_table,
    ),
    "LK103": (reusing.reuse_fitted, statistics.take_from_training_table),
    "LK104": (pipelines.validate_with_transformer,),
    "LK105": (reusing.reuse_fitted,),
    "LK201": (moving.move_sampler, pipelines.validate_with_sampler),
    "LK301": (timing.hold_out_latest_rows, timing.use_forward_folds),
    "LK302": (events.cut_events,),
}


def attach_fixes(
    findings: Sequence[Finding],
    document: Document,
    analysis: Analysis,
    hints: Hints,
    finder: ModuleFinder,
) -> list[Finding]:
    """The findings, each with a fix if a safe one lies wholly within `document`.

    The proofs take `document` for the whole program: the caller withholds the fixes of a file
    that another one imports.
    """
    path = str(document.path.absolute())
    fixable = [each for each in findings if each.code in _RECIPES and each.span.path == path]
    fixable = _of_a_known_kind(fixable, analysis)
    if not fixable or any(each.code == UNREADABLE_CODE for each in analysis.findings):
        return list(findings)
    journal = Journal()
    watched = analyse(document, hints, finder, journal)
    if not journal.is_whole or any(each.code == UNREADABLE_CODE for each in watched.findings):
        return list(findings)
    program = Program(document, watched.record, journal, finder)
    if has_shared_state(program) or has_reversed_split(program):
        return list(findings)
    waiting = {finding: _proposals(Case(finding, program)) for finding in fixable}
    # Imported modules are as they were, so the finder's answers still hold.
    verifier = Verifier(document, analysis, lambda edited: analyse(edited, hints, finder))
    fixes: dict[Finding, Fix] = {}
    while proposals := [each for rest in waiting.values() if (each := next(rest, None))]:
        for finding, fix in verifier.sound(proposals):
            fixes[finding] = fix
            del waiting[finding]
    return [replace(each, fix=fixes[each]) if each in fixes else each for each in findings]


def _proposals(case: Case) -> Iterator[Proposal]:
    """A finding that stands for several statements is fixed in all of them, or in none."""
    for fixes in zip(*map(_fixes, case.statements()), strict=False):
        titles = {each.title for each in fixes}
        title = titles.pop() if len(titles) == 1 else "Learn from the training rows alone"
        edits = dict.fromkeys(edit for each in fixes for edit in each.edits)
        yield Proposal(case.finding, Fix(title, tuple(edits)))


def _fixes(case: Case) -> Iterator[Fix]:
    for recipe in _RECIPES[case.finding.code]:
        with suppress(UnfixableError, RecursionError):
            fix = recipe(case)
            require_nothing_lost(case.program, fix)
            yield fix


def _of_a_known_kind(findings: list[Finding], analysis: Analysis) -> list[Finding]:
    """Keeping a journal costs more than the check, so steps that no recipe takes are left out."""
    if not findings:
        return findings
    hopeless = {
        line_of(step.site.span)
        for step in (each.step for each in analysis.record.exposures)
        if step.takes_labels or (step.by_hand and not statistics.is_plain(step))
    }
    return [e for e in findings if e.code[:3] != "LK1" or line_of(e.span) not in hopeless]
