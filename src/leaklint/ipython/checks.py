"""The check of a session's history. It runs in the child process."""

import os
from collections.abc import Hashable
from pathlib import Path

from leaklint.analysis import Earlier
from leaklint.checking.baseline.matching import new_findings
from leaklint.checking.fingerprints import identified
from leaklint.checking.single import check_document
from leaklint.core.findings import Finding
from leaklint.core.selection import UNUSED_IGNORE
from leaklint.core.settings import Settings, SettingsError, settings_for
from leaklint.core.stack import with_a_deep_stack
from leaklint.interpret.checkpoints import Checkpoints, checkpoints_of
from leaklint.ipython.history import history_of
from leaklint.ipython.jobs import Job, Outcome
from leaklint.ipython.output import SessionPlaces, render
from leaklint.source.documents import Document
from leaklint.source.modules import ModuleFinder

# The next cell often settles these: it scores the model, or completes the leak that is ignored.
LISTED_ONLY = frozenset({"LK003", "LK206", "LK502", UNUSED_IGNORE})
_latest: list[Checkpoints] = []


def check(job: Job) -> Outcome:
    os.chdir(job.folder)
    history = history_of(job.executions)
    cells = history.around_last_cell() if job.scope == "cell" else history.current()
    try:
        settings, complaint = settings_for(job.notebook), None
    except SettingsError as error:
        settings, complaint = Settings(), f"{error} (the default settings are in use)"
    finder = ModuleFinder([*settings.src, job.folder])
    checkpoints = checkpoints_of(job.notebook, settings.hints, finder.roots)
    _latest[:], document = [checkpoints], checkpoints.document
    document.revise(cells)

    def read(path: Path) -> Document:
        return document if path == job.notebook else finder.load(path)

    def is_hidden(finding: Finding) -> bool:
        if job.scope == "list":
            return False
        (finding,) = identified([finding], lambda path: read(Path(path)))
        return finding.code in LISTED_ONLY or _leaks(finding, job.notebook) <= job.shown

    earlier = Earlier(checkpoints.resume, is_hidden)
    findings = check_document(document, settings, finder, earlier=earlier)
    if settings.baseline:
        try:
            findings = new_findings(findings, job.notebook, settings_for, read)
        except SettingsError as error:
            complaint = str(error)
    findings = [finding for finding in findings if not is_hidden(finding)]
    places = SessionPlaces(read, job.folder, [each.count_shown for each in job.executions])
    return Outcome(
        render(findings, places, colour=job.colour, summary=job.scope == "list"),
        frozenset().union(*(_leaks(finding, job.notebook) for finding in findings)),
        complaint,
    )


def prepare() -> None:
    for checkpoints in _latest:
        with_a_deep_stack(checkpoints.prepare)


def _leaks(finding: Finding, notebook: Path) -> set[Hashable]:
    """A name for each cause: its rule, its operation, and the execution that holds or calls it."""
    leaks: set[Hashable] = set()
    for cause in finding.causes:
        own = (span for span in (cause.operation, *cause.starts) if Path(span.path) == notebook)
        leaks.add((finding.code, cause.digest, next(own, cause.operation).cell))
    return leaks
