"""What ignore comments silence, and which of them silence nothing."""

from collections.abc import Set
from typing import TYPE_CHECKING

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding
from leaklint.core.selection import UNUSED_IGNORE, codes_matching, unknown_rule
from leaklint.core.spans import Span
from leaklint.source.documents import Document

if TYPE_CHECKING:
    from leaklint.source.ignores import Ignore


def silencers(finding: Finding, holder: Document, entry: Document) -> "list[Ignore]":
    """The comments that silence a finding: at its place, or for the whole of the entry file."""
    comments = [comment for comment in holder.ignores if comment.covers(finding.span)]
    if entry is not holder:
        comments += [comment for comment in entry.ignores if comment.whole_file]
    return [c for c in comments if not c.selectors or finding.code in _named_codes(c)]


def unused_ignores(document: Document, used: Set[Span], rules: Set[str]) -> list[Finding]:
    """LK002 for each comment that is not in `used`, unless it names only rules that are off."""
    excuses = [comment for comment in document.ignores if UNUSED_IGNORE in _named_codes(comment)]
    findings = []
    for comment in document.ignores:
        if comment.span in used or comment in excuses:
            continue
        if any(excuse.covers(comment.span) for excuse in excuses):
            continue
        misspelt = [word for word in comment.selectors if not codes_matching(word)]
        if misspelt:
            findings.append(_unused(comment, unknown_rule(misspelt[0])))
        elif not comment.selectors or _named_codes(comment) & rules:
            findings.append(_unused(comment, "remove the comment"))
    return findings


def _named_codes(comment: "Ignore") -> frozenset[str]:
    return frozenset().union(*map(codes_matching, comment.selectors))


def _unused(comment: "Ignore", advice: str) -> Finding:
    rule = RULES[UNUSED_IGNORE]
    named = f" for {', '.join(comment.selectors)}" if comment.selectors else ""
    message = f"The ignore comment{named} silences nothing"
    return Finding(rule.code, rule.name, rule.severity, message, advice, comment.span)
