"""The check of one open file. It runs in a worker."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from leaklint.checking.baseline.matching import new_findings
from leaklint.checking.single import check_document
from leaklint.core.findings import Finding
from leaklint.core.selection import UNREADABLE_CODE
from leaklint.core.settings import SETTINGS_FILES, Settings, SettingsError, settings_for
from leaklint.lsp.buffers import Buffer
from leaklint.lsp.snapshot import Snapshot, Stamp
from leaklint.report.lsp import Json, diagnostic
from leaklint.source.modules import ModuleFinder

STEPS_WORTH_A_CHECKPOINT = 300


class Job(NamedTuple):
    entry: Path
    buffers: Mapping[Path, Buffer]
    encoding: str


class Outcome(NamedTuple):
    """Diagnostics by URI, some of them in imported modules, and the files that they rest on."""

    diagnostics: dict[str, list[Json]]
    stamps: dict[Path, Stamp]
    settings_error: str | None = None


class Checked(NamedTuple):
    findings: list[Finding]
    snapshot: Snapshot
    settings_error: str | None


def check(job: Job, *, fixes: bool) -> Checked:
    snapshot = Snapshot(job.buffers, job.encoding)
    for folder in job.entry.parents:
        for name in SETTINGS_FILES:
            snapshot.watch(folder / name)
    try:
        settings, settings_error = settings_for(job.entry), None
    except SettingsError as error:
        settings, settings_error = Settings(), str(error)
    document = snapshot.read(job.entry)
    if settings.exclude and settings.exclude.verdict(job.entry):
        return Checked([], snapshot, None)
    finder = ModuleFinder(settings.src, snapshot.read)
    earlier = None
    # The proof of a fix observes a whole run.
    if not fixes and job.entry in job.buffers:
        # The server imports this module too, and never loads the interpreter.
        from leaklint.analysis import Earlier
        from leaklint.interpret.checkpoints import checkpoints_of

        kept = checkpoints_of(job.entry, settings.hints, finder.roots, STEPS_WORTH_A_CHECKPOINT)
        document, earlier = kept.document, Earlier(kept.resume)
        document.revise(job.buffers[job.entry].content)
    findings = check_document(document, settings, finder, fixes=fixes, earlier=earlier)
    if settings.baseline:
        snapshot.watch(settings.baseline)
        try:
            findings = new_findings(findings, job.entry, settings_for, snapshot.read)
        except SettingsError as error:
            settings_error = str(error)
    for path in finder.missing:
        snapshot.watch(path)
    return Checked(findings, snapshot, settings_error)


def diagnose(job: Job) -> Outcome:
    findings, snapshot, settings_error = check(job, fixes=False)
    by_uri: dict[str, list[Json]] = {}
    for finding in _without_flood(findings, job.buffers):
        uri = snapshot.locate(finding.span)["uri"]
        by_uri.setdefault(uri, []).append(diagnostic(finding, snapshot.locate))
    return Outcome(by_uri, snapshot.stamps, settings_error)


def _without_flood(findings: list[Finding], buffers: Mapping[Path, Buffer]) -> list[Finding]:
    """One stray quote can break every line below it, so unsaved text shows its first LK001 only."""
    kept, reported = [], set()
    for finding in findings:
        if finding.code == UNREADABLE_CODE:
            buffer = buffers.get(Path(finding.path))
            if finding.path in reported and buffer is not None and buffer.unsaved:
                continue
            reported.add(finding.path)
        kept.append(finding)
    return kept
