"""Decides what to check and when, and publishes the diagnostics."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding
from leaklint.core.selection import UNREADABLE_CODE
from leaklint.core.spans import Span
from leaklint.lsp.actions import Request, code_actions, touches
from leaklint.lsp.checks import Job, Outcome, diagnose
from leaklint.lsp.editor import Editor
from leaklint.lsp.snapshot import any_changed, stamp_of
from leaklint.lsp.worker import Worker, WorkerError
from leaklint.report.lsp import Json, diagnostic

DEBOUNCE_SECONDS = 0.15
# Editors differ in which files they watch, and several watch none, so the server looks itself.
_POLL_SECONDS = 1.0
_PAUSE_BEFORE_UNASKED_FIXES = 0.5
_CHECK_SECONDS = 15
_FIX_SECONDS = 60


class Session:
    def __init__(
        self, editor: Editor, publish: Callable[[Json], None], warn: Callable[[str], None]
    ) -> None:
        self._editor = editor
        self._publish = publish
        self._warn = warn
        self._outcomes: dict[Path, Outcome] = {}
        self._due: dict[Path, float] = {}
        self._published: dict[str, Json] = {}
        self._woken = asyncio.Event()
        self._idle = asyncio.Event()
        self._checker = Worker(_CHECK_SECONDS)
        # Fixes have a process of their own, so that diagnostics never queue behind them.
        self._fixer = Worker(_FIX_SECONDS)
        self._tasks = [asyncio.create_task(work) for work in (self._run(), self._poll())]

    def close(self) -> None:
        self._checker.close()
        self._fixer.close()

    def changed(self, path: Path, delay: float = 0) -> None:
        """A buffer was opened, edited, saved or closed: check it and whatever imports it."""
        if path in self._editor.buffers:
            self._schedule(path, delay)
        else:
            self._outcomes.pop(path, None)
            self._due.pop(path, None)
        for entry, outcome in self._outcomes.items():
            if entry != path and path in outcome.stamps:
                self._schedule(entry, delay)
        if path not in self._editor.buffers:
            self._publish_settled()

    def look_at_disk(self) -> None:
        for entry, outcome in self._outcomes.items():
            if entry not in self._due and any_changed(outcome.stamps, self._editor.buffers):
                self._schedule(entry, 0)

    def shown(self, uri: str) -> list[Json]:
        return list(self._published.get(uri, {}).get("diagnostics", ()))

    async def actions(self, uri: str, lines: range, *, asked: bool) -> list[Json]:
        """`asked` is False when the editor only wants to know whether to show a light bulb."""
        texts = dict(self._editor.parts)
        if not asked:
            await asyncio.sleep(_PAUSE_BEFORE_UNASKED_FIXES)
        await self._idle.wait()
        entries = [
            entry
            for entry, outcome in self._outcomes.items()
            if any(touches(shown["range"], lines) for shown in outcome.diagnostics.get(uri, ()))
        ]
        actions: dict[tuple[str, str], Json] = {}
        for entry in entries:
            if texts == self._editor.parts:
                request = Request(self._job(entry), uri, lines)
                with suppress(WorkerError):  # The worker has logged it; diagnostics still stand.
                    for action in await self._fixer.call(code_actions, request):
                        actions.setdefault((action["title"], repr(action["edit"])), action)
        # Edits for text that has since changed would damage it.
        return list(actions.values()) if texts == self._editor.parts else []

    def _job(self, entry: Path) -> Job:
        return Job(entry, dict(self._editor.buffers), self._editor.encoding)

    def _schedule(self, entry: Path, delay: float) -> None:
        self._due[entry] = monotonic() + delay
        self._idle.clear()
        self._woken.set()

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if self._idle.is_set():
                self.look_at_disk()

    async def _run(self) -> None:
        while True:
            self._woken.clear()
            entry = min(self._due, key=self._due.__getitem__, default=None)
            if entry is None:
                self._idle.set()
                await self._woken.wait()
            elif (wait := self._due[entry] - monotonic()) > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), wait)
            else:
                del self._due[entry]
                await self._check(entry)

    async def _check(self, entry: Path) -> None:
        job = self._job(entry)
        try:
            outcome = await self._checker.call(diagnose, job)
        except WorkerError as error:
            outcome = self._failure(job, str(error))
        buffers = self._editor.buffers
        if entry not in buffers:
            return
        if any(buffers.get(path) is not job.buffers.get(path) for path in outcome.stamps):
            self._schedule(entry, self._due.get(entry, 0) - monotonic())
            return
        problem = outcome.settings_error
        if problem and all(problem != other.settings_error for other in self._outcomes.values()):
            self._warn(f"leaklint falls back on its defaults until this is mended: {problem}")
        self._outcomes[entry] = outcome
        self._publish_settled()

    def _failure(self, job: Job, cause: str) -> Outcome:
        """Say so at the top of the file, since silence would look like a clean result."""
        rule = RULES[UNREADABLE_CODE]
        message = f"This file could not be checked: {cause}"
        advice = "run `leaklint` on the file to see whether the command can check it"
        top = Span(str(job.entry), None, 1, 1, 1, 1)
        start = {"line": 0, "character": 0}
        shown = diagnostic(
            Finding(rule.code, rule.name, rule.severity, message, advice, top),
            lambda _: {"range": {"start": start, "end": start}},
        )
        code = [part.uri for part in job.buffers[job.entry].parts if part.text is not None]
        earlier = self._outcomes[job.entry].stamps if job.entry in self._outcomes else {}
        stamps = {path: stamp_of(path, job.buffers) for path in (job.entry, *earlier)}
        return Outcome({uri: [shown] for uri in code[:1]}, stamps)

    def _publish_settled(self) -> None:
        """Send what has changed, except where a check that is still due has a say."""
        current: dict[str, list[Json]] = {}
        unsettled: set[str] = set()
        for entry, buffer in self._editor.buffers.items():
            own = [part.uri for part in buffer.parts if part.text is not None]
            found = self._outcomes[entry].diagnostics if entry in self._outcomes else {}
            if entry in self._due or entry not in self._outcomes:
                unsettled.update(own, found)
            for uri in (*own, *found):
                current.setdefault(uri, []).extend(found.get(uri, ()))
        # Clear first: two spellings of a URI may be one file to the editor.
        for uri in [*(self._published.keys() - current.keys()), *current]:
            params: Json = {"uri": uri, "diagnostics": _distinct(current.get(uri, []))}
            if part := self._editor.parts.get(uri):
                params["version"] = part.version
            if uri not in unsettled and params != self._published.get(uri):
                self._publish(params)
                self._published[uri] = params
            if uri not in current:
                del self._published[uri]


def _distinct(diagnostics: list[Json]) -> list[Json]:
    """Several open files may lead to the same leak in a module that they share."""
    firsts: dict[tuple[str, str], Json] = {}
    for each in diagnostics:
        firsts.setdefault((each["code"], repr(each["range"])), each)
    return list(firsts.values())
