"""Check one document, with the modules that it imports."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from leaklint.checking.census import identified_models
from leaklint.checking.fingerprints import fingerprinted, identified
from leaklint.checking.silencing import unsilenced, unused_ignores
from leaklint.checking.surroundings import Surroundings
from leaklint.core.findings import Finding, TraceStep
from leaklint.core.models import ModelPlace
from leaklint.core.selection import MODEL_NOT_FOLLOWED, UNREADABLE_CODE, UNUSED_IGNORE
from leaklint.core.settings import Settings
from leaklint.core.spans import Span
from leaklint.index.call_graph import graph_around
from leaklint.index.unit_tests import UnitTests, unit_tests_in
from leaklint.rules.needs import may_report
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder

if TYPE_CHECKING:
    from leaklint.analysis import Earlier


class Review(NamedTuple):
    """What one entry file shows. Fingerprints are provisional until `fingerprinted` has run."""

    findings: list[Finding]
    # LK002 for the entry's own comments, which a file that imports the entry may yet use.
    idle_ignores: list[Finding]
    used_ignores: set[Span]
    models: list[ModelPlace]


def check_document(
    document: Document,
    settings: Settings,
    finder: ModuleFinder,
    *,
    fixes: bool = False,
    earlier: "Earlier | None" = None,
) -> list[Finding]:
    """The findings to show for a document alone, without a look at what its importers pass it."""
    tests = UnitTests() if settings.check_tests else unit_tests_in(document)
    if tests.fill_the_file:
        return []
    around = Surroundings(document)
    finder.producers = around.producers
    graph = graph_around(document, settings.hints, finder, may_report)
    finder.may_study = graph.may_study
    starts = graph.entry_points(str(document.path), loads_a_stage=bool(around.producers()))
    starts = starts.difference(tests.names)
    if not (starts or document.problems or document.ignores):
        return []
    review = review_document(
        document, settings, finder, starts=starts, fixes=fixes, earlier=earlier
    )
    unused = [idle for idle in review.idle_ignores if not _may_serve_a_caller(idle, document)]
    return fingerprinted([*without_shared_fixes(review.findings, around.is_imported), *unused])


def without_shared_fixes(
    findings: list[Finding], is_imported: Callable[[str], bool]
) -> list[Finding]:
    """A fix is proved from one entry file, which says nothing of a module's other users."""
    is_imported = cache(is_imported)
    return [
        replace(each, fix=None)
        if each.fix and any(is_imported(edit.span.path) for edit in each.fix.edits)
        else each
        for each in findings
    ]


def review_document(
    document: Document,
    settings: Settings,
    finder: ModuleFinder,
    *,
    starts: frozenset[str],
    fixes: bool = False,
    earlier: "Earlier | None" = None,
) -> Review:
    """`starts` are the entry points that the index chose."""
    from leaklint.analysis import analyse

    is_damaged = bool(document.problems)
    analysis = analyse(document, settings.hints, finder, starts=starts, earlier=earlier)

    def read(path: str) -> Document:
        return document if Path(path) == document.path else finder.load(Path(path))

    rules = settings.rules_for(document.path)
    read_whole = all(finding.code != UNREADABLE_CODE for finding in analysis.findings)
    if not (starts or is_damaged):
        rules -= {UNREADABLE_CODE}
    unfollowed = analysis.models_not_followed() if MODEL_NOT_FOLLOWED in rules else []
    findings, used = unsilenced([*analysis.findings, *unfollowed], document, read)
    findings = [each for each in findings if each.code in rules & settings.rules_for(each.path)]
    if fixes and findings:
        from leaklint.fixes import attach_fixes

        findings = attach_fixes(findings, document, analysis, settings.hints, finder)

    # In a file that was read only in part, a comment may serve a finding that went unseen.
    idle = unused_ignores(document, used, rules) if read_whole and UNUSED_IGNORE in rules else []
    models = identified_models(analysis.record.models, read)
    return Review(
        _finished(findings, settings, read), _finished(idle, settings, read), used, models
    )


def lineage_of(
    document: Document, settings: Settings, read: Callable[[Path], Document]
) -> list[list[TraceStep]]:
    from leaklint.analysis import analyse

    finder = ModuleFinder(settings.src, read)
    finder.producers = Surroundings(document).producers
    return analyse(document, settings.hints, finder).studies(str(document.path))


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
