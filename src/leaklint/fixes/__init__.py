"""Edits that remove a leak. Each is analysed in memory before it is offered."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from leaklint.analysis import Analysis, analyse
from leaklint.core.findings import Finding, Fix
from leaklint.core.hints import Hints
from leaklint.fixes import (
    moving,
    restricting,
    reusing,
    timing,
)
from leaklint.fixes.case import Case, Program
from leaklint.fixes.editing import UnfixableError
from leaklint.fixes.verification import Proposal, Verifier
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder

__all__ = ["attach_fixes"]

# For each rule, the ways to fix it, the most natural first.
_RECIPES: dict[str, Sequence[Callable[[Case], Fix]]] = {
    "LK101": (restricting.fit_on_training_member,),
    "LK102": (restricting.fit_on_training_side, moving.move_steps_after_split),
    "LK103": (reusing.reuse_fitted,),
    "LK105": (reusing.reuse_fitted,),
    "LK201": (moving.move_steps_after_split,),
    "LK301": (timing.split_in_time_order,),
    "LK302": (timing.cut_events,),
}


def attach_fixes(
    findings: Sequence[Finding],
    document: Document,
    analysis: Analysis,
    hints: Hints,
    finder: ModuleFinder,
) -> list[Finding]:
    """The findings, each with a fix if a safe one lies wholly within `document`."""
    program = Program(document, analysis.record)
    waiting = {
        finding: _proposals(Case(finding, program))
        for finding in findings
        if finding.code in _RECIPES
    }
    # Imported modules are as they were, so the finder's answers still hold.
    verifier = Verifier(document, analysis, lambda edited: analyse(edited, hints, finder))
    fixes: dict[Finding, Fix] = {}
    while proposals := [each for rest in waiting.values() if (each := next(rest, None))]:
        for finding, fix in verifier.sound(proposals):
            fixes[finding] = fix
            del waiting[finding]
    return [replace(each, fix=fixes[each]) if each in fixes else each for each in findings]


def _proposals(case: Case) -> Iterator[Proposal]:
    for recipe in _RECIPES[case.finding.code]:
        with suppress(UnfixableError, RecursionError):
            yield Proposal(case.finding, recipe(case))
