"""Check one document, with the modules that it imports."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.fingerprints import fingerprinted, identified
from leaklint.checking.relevance import hinted_words, holds_vocabulary
from leaklint.checking.silencing import silencers, unused_ignores
from leaklint.core.findings import Finding, TraceStep
from leaklint.core.selection import UNREADABLE_CODE, UNUSED_IGNORE
from leaklint.core.settings import Settings
from leaklint.core.spans import Span
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder


class Review(NamedTuple):
    """What one entry file shows. Fingerprints are provisional until `fingerprinted` has run."""

    findings: list[Finding]
    # LK002 for the entry's own comments, which a file that imports the entry may yet use.
    idle_ignores: list[Finding]
    used_ignores: set[Span]


def check_document(
    document: Document, settings: Settings, finder: ModuleFinder, *, fixes: bool = False
) -> list[Finding]:
    """The findings to show for a document alone, without a look at the files that import it."""
    review = review_document(document, settings, finder, fixes=fixes)
    unused = [idle for idle in review.idle_ignores if not _may_serve_a_caller(idle, document)]
    return fingerprinted([*review.findings, *unused])


def review_document(
    document: Document, settings: Settings, finder: ModuleFinder, *, fixes: bool = False
) -> Review:
    from leaklint.analysis import analyse

    is_damaged = bool(document.problems)
    analysis = analyse(document, settings.hints, finder)

    def read(path: str) -> Document:
        return document if Path(path) == document.path else finder.load(Path(path))

    rules = settings.rules_for(document.path)
    read_whole = all(finding.code != UNREADABLE_CODE for finding in analysis.findings)
    if not (read_whole or is_damaged or _could_leak(document, settings, finder)):
        rules -= {UNREADABLE_CODE}
    findings: list[Finding] = []
    used: set[Span] = set()
    for finding in analysis.findings:
        comments = silencers(finding, read(finding.path), document)
        used.update(comment.span for comment in comments)
        if not comments and finding.code in rules & settings.rules_for(finding.path):
            findings.append(finding)
    if fixes and findings:
        from leaklint.fixes import attach_fixes

        findings = attach_fixes(findings, document, analysis, settings.hints, finder)

    # In a file that was read only in part, a comment may serve a finding that went unseen.
    idle = unused_ignores(document, used, rules) if read_whole and UNUSED_IGNORE in rules else []
    return Review(_finished(findings, settings, read), _finished(idle, settings, read), used)


def lineage_of(
    document: Document, settings: Settings, read: Callable[[Path], Document]
) -> list[TraceStep]:
    from leaklint.analysis import analyse

    return analyse(document, settings.hints, ModuleFinder(settings.src, read)).lineage()


def _could_leak(document: Document, settings: Settings, finder: ModuleFinder) -> bool:
    words = hinted_words(settings.hints)
    return any(holds_vocabulary(each, words) for each in (document, *finder.loaded.values()))


def _finished(
    findings: list[Finding], settings: Settings, read: Callable[[str], Document]
) -> list[Finding]:
    levels = dict(settings.severity)
    return [
        replace(finding, severity=levels.get(finding.code, finding.severity))
        for finding in identified(findings, read)
    ]


def _may_serve_a_caller(idle: Finding, document: Document) -> bool:
    """Whether a comment is indented in a module, where it may silence what only a caller shows."""
    importable = document.path.suffix == ".py"
    return importable and document.lines(idle.cell)[idle.line - 1][:1].isspace()
