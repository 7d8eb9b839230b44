"""Code actions: a finding's fix, and its ignore comment. They are computed in a worker."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.silencing import silencers
from leaklint.core.findings import Finding
from leaklint.core.selection import UNUSED_IGNORE
from leaklint.core.spans import Edit, Span
from leaklint.lsp.checks import Checked, Job, check
from leaklint.lsp.snapshot import Snapshot, any_changed
from leaklint.report.lsp import Json, diagnostic
from leaklint.source.documents import Document, EditError

# How far below a finding to look for a line that can end in a comment.
_LINES_SEARCHED = 50

# Fixes are costly, and an editor asks again whenever the cursor moves.
_latest: dict[Path, Checked] = {}


class Request(NamedTuple):
    job: Job
    uri: str
    lines: range


def touches(lsp_range: Json, lines: range) -> bool:
    first, last = lsp_range["start"]["line"], lsp_range["end"]["line"]
    return bool(first < lines.stop and lines.start <= last)


def code_actions(request: Request) -> list[Json]:
    findings, snapshot, _ = _checked_with_fixes(request.job)
    fixes, ignores = [], []
    for finding in findings:
        place = snapshot.locate(finding.span)
        if place["uri"] != request.uri or not touches(place["range"], request.lines):
            continue
        if not snapshot.is_editable(finding.span):
            continue
        if finding.fix:
            action = _action(finding.fix.title, finding.fix.edits, finding, snapshot)
            fixes.append({**action, "isPreferred": True})
        if edit := ignore_edit(finding, snapshot.read(Path(finding.path))):
            title = f"Ignore {finding.code} for this statement"
            ignores.append(_action(title, [edit], finding, snapshot))
    return fixes + ignores


def _checked_with_fixes(job: Job) -> Checked:
    checked = _latest.get(job.entry)
    if checked is None or any_changed(checked.snapshot.stamps, job.buffers):
        _latest.clear()
        # A fix edits the entry file, and the user would not see a closed one change.
        checked = _latest[job.entry] = check(job, fixes=job.entry in job.buffers)
    return checked


def _action(title: str, edits: Sequence[Edit], finding: Finding, snapshot: Snapshot) -> Json:
    changes: dict[str, list[Json]] = {}
    for edit in edits:
        place = snapshot.locate(edit.span)
        changes.setdefault(place["uri"], []).append({"range": place["range"], "newText": edit.text})
    return {
        "title": f"leaklint: {title}",
        "kind": "quickfix",
        "diagnostics": [diagnostic(finding, snapshot.locate)],
        "edit": {"changes": changes},
    }


def ignore_edit(finding: Finding, document: Document) -> Edit | None:
    """An edit that is seen to silence the finding. One that lands in a string does not."""
    if finding.code == UNUSED_IGNORE:
        return None
    for edit in _ignore_candidates(finding, document):
        with suppress(EditError):
            edited = document.edited([edit])
            if silencers(finding.code, finding.span, edited):
                return edit
    return None


def _ignore_candidates(finding: Finding, document: Document) -> Iterator[Edit]:
    def insertion(line: int, column: int, text: str) -> Edit:
        return Edit(Span(finding.path, finding.cell, line, column, line, column), text)

    for comment in document.ignores:
        if comment.selectors and not comment.whole_file and comment.covers(finding.span):
            closing_bracket = comment.span.end_column - 1
            if document.lines(finding.cell)[comment.span.end_line - 1][closing_bracket - 1] == "]":
                yield insertion(comment.span.end_line, closing_bracket, f", {finding.code}")
    below = document.lines(finding.cell)[finding.line - 1 :][:_LINES_SEARCHED]
    for number, text in enumerate(below, finding.line):
        if not text.endswith("\\"):
            yield insertion(number, len(text) + 1, f"  # leaklint: ignore[{finding.code}]")
