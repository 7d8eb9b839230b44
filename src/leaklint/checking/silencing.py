"""What ignore comments silence, and which of them silence nothing."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace
from typing import TYPE_CHECKING

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Cause, Finding
from leaklint.core.selection import UNUSED_IGNORE, codes_matching, unknown_rule
from leaklint.core.spans import Span
from leaklint.source.documents import Document

if TYPE_CHECKING:
    from leaklint.source.ignores import Ignore


def silencers(code: str, span: Span, holder: Document) -> "list[Ignore]":
    return [each for each in holder.ignores if each.covers(span) and _admits(each, code)]


def unsilenced(
    findings: Sequence[Finding], entry: Document, read: Callable[[str], Document]
) -> tuple[list[Finding], set[Span]]:
    """The findings less the causes that comments silence, and the comments that do so."""

    def at(code: str, spans: Iterable[Span]) -> "list[Ignore]":
        return [each for span in spans for each in silencers(code, span, read(span.path))]

    def own(finding: Finding, cause: Cause) -> "list[Ignore]":
        """On the finding, its operation or a call that leads there, or for the whole file."""
        code = finding.code
        on_calls = [each for each in at(code, cause.route) if not each.whole_file]
        for_entry = [each for each in entry.ignores if each.whole_file and _admits(each, code)]
        return [*at(code, (finding.span, cause.operation)), *on_calls, *for_entry]

    judged = [
        (
            finding,
            [(cause, own(finding, cause)) for cause in finding.causes or [Cause(finding.span)]],
        )
        for finding in findings
    ]
    taken = {(f.code, each) for f, causes in judged for _, comments in causes for each in comments}

    def on_evidence(code: str, cause: Cause) -> "list[Ignore]":
        """Many leaks share a split or a fit, so a comment there must name the very rule.

        One that already silences a finding of that rule was written for that finding.
        """
        return [
            each
            for each in at(code, cause.other_places)
            if not each.whole_file
            and frozenset([code]) in map(codes_matching, each.selectors)
            and (code, each) not in taken
        ]

    kept, used = [], set[Span]()
    for finding, causes in judged:
        verdicts = [(cause, [*near, *on_evidence(finding.code, cause)]) for cause, near in causes]
        used.update(each.span for _, comments in verdicts for each in comments)
        left = tuple(cause for cause, comments in verdicts if not comments)
        if len(left) == len(causes):
            kept.append(finding)
        elif left:
            kept.append(replace(finding, causes=left, trace=left[0].trace))
    return kept, used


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


def _admits(comment: "Ignore", code: str) -> bool:
    return not comment.selectors or code in _named_codes(comment)


def _named_codes(comment: "Ignore") -> frozenset[str]:
    return frozenset().union(*map(codes_matching, comment.selectors))


def _unused(comment: "Ignore", advice: str) -> Finding:
    rule = RULES[UNUSED_IGNORE]
    named = f" for {', '.join(comment.selectors)}" if comment.selectors else ""
    message = f"The ignore comment{named} silences nothing"
    return Finding(rule.code, rule.name, rule.severity, message, advice, comment.span)
