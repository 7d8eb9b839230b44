"""What a fix may delete: no comment, and no expression with an effect but the step's own."""

import re
from collections import Counter

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit, Span
from leaklint.effects.values.objects import Estimator
from leaklint.fixes.case import Program
from leaklint.fixes.editing import require, sure
from leaklint.interpret.journal.entries import Event, Run
from leaklint.library import guarantees
from leaklint.library.api import Does
from leaklint.source import nodes

# A `#` within a string is taken for a comment too, which only declines more.
_COMMENT = re.compile(r"#[^#\n]*")
_ACTIONS = (cst.Call, cst.NamedExpr, cst.Await, cst.Yield)


def require_nothing_lost(program: Program, fix: Fix) -> None:
    # An edit that removes the last line ends on the one after it.
    old = "\n".join(span.text_in([*program.document.lines(span.cell), ""]) for span, _ in fix.edits)
    require(_comments(old) <= _comments("\n".join(each.text for each in fix.edits)))
    for run in program.journal.runs:
        for edit in fix.edits:
            if _overlap(run.statement.span(run.node), edit.span):
                _require_no_effect(run, edit)


def _comments(text: str) -> Counter[str]:
    return Counter(each.rstrip() for each in _COMMENT.findall(text))


def _overlap(first: Span, second: Span) -> bool:
    return first[:2] == second[:2] and first[2:4] < second[4:] and second[2:4] < first[4:]


def _require_no_effect(run: Run, edit: Edit) -> None:
    # The statements within a compound one have runs of their own.
    if isinstance(run.node, cst.BaseCompoundStatement):
        parts: list[cst.CSTNode] = [each.node for each in run.events]
    else:
        parts = list(nodes.walk(run.node))
    for node in parts:
        event = run.event(node)
        if isinstance(node, _ACTIONS) or (event and event.is_followed):
            span = run.statement.span(node)
            is_covered = edit.span[2:4] <= span[2:4] and span[4:] <= edit.span[4:]
            if is_covered and run.code(node) not in edit.text:
                require(_may_go(sure(event)))


def _may_go(event: Event) -> bool:
    user = event.consumer
    # The step that a fix moves or drops leads its statement. It is never another call's argument.
    leads = user is None or user.receiver is event
    if event.is_followed or event.is_starred:
        return False
    if event.receiver and isinstance(event.receiver.value, Estimator):
        return leads or event.name in ("predict", "transform")
    if event.name in guarantees.IN_PLACE or not {"inplace", "out"}.isdisjoint(event.keywords):
        return leads and event.does is Does.FILL
    return event.does in guarantees.ONLY_COMPUTE or event.name in guarantees.COPYING_NAMES
