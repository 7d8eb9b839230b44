"""Decides what to check and when: each open file, and the closed files that call an open module."""

import asyncio
import os
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from leaklint.checking.child import Worker, WorkerError
from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding
from leaklint.core.selection import UNREADABLE_CODE
from leaklint.core.spans import Span
from leaklint.lsp.actions import Request, code_actions, touches
from leaklint.lsp.agenda import Agenda
from leaklint.lsp.callers import find_callers
from leaklint.lsp.checks import Job, Outcome, diagnose
from leaklint.lsp.editor import Editor
from leaklint.lsp.publisher import Publisher
from leaklint.lsp.snapshot import stamp_of
from leaklint.report.lsp import Json, diagnostic

DEBOUNCE_SECONDS = 0.15
# Editors differ in which files they watch, and several watch none, so the server looks itself.
_POLL_SECONDS = 1.0
# A search for callers walks the project. Unprompted ones are spaced to take this share of a core.
_SEARCH_LOAD = 0.02
_LEAST_SECONDS_BETWEEN_SEARCHES = 2.0
_PAUSE_BEFORE_UNASKED_FIXES = 0.5
_CHECK_SECONDS = 15
_FIX_SECONDS = 60


class Session:
    def __init__(
        self, editor: Editor, publish: Callable[[Json], None], warn: Callable[[str], None]
    ) -> None:
        self._editor = editor
        self._publisher = Publisher(editor, publish)
        self._warn = warn
        self._outcomes: dict[Path, Outcome] = {}
        self._outdated: set[Path] = set()
        self._callers: set[Path] = set()
        self._search_wanted = asyncio.Event()
        # Callers and fixes have processes of their own, so that an edit never queues behind them.
        self._checker = Worker(_CHECK_SECONDS)
        self._caller_checker = Worker(_CHECK_SECONDS)
        self._fixer = Worker(_FIX_SECONDS)
        self._open_files = Agenda(self._check)
        self._closed_files = Agenda(self._check, after=self._open_files)
        work = (self._open_files.run(), self._closed_files.run(), self._poll(), self._search())
        self._tasks = [asyncio.create_task(each) for each in work]

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for worker in (self._checker, self._caller_checker, self._fixer):
            worker.close()

    def changed(self, path: Path, delay: float = 0) -> None:
        """A buffer was opened, edited or saved: check it and whatever imports it."""
        is_known = path in self._outcomes or path in self._outdated
        if path in self._callers or not is_known:
            self._callers.discard(path)
            self._closed_files.discard(path)
            self._search_wanted.set()
        self._schedule(path, delay)
        self._schedule_importers(path, delay)

    def closed(self, path: Path) -> None:
        self._open_files.discard(path)
        if path in self._outcomes and os.path.isfile(path):  # noqa: PTH113 (Path raises for long names)
            # It may call a module that is still open, whose diagnostics then stay meanwhile.
            self._outcomes[path] = self._in_open_files(self._outcomes[path])
            self._callers.add(path)
            self._schedule(path, 0)
        else:
            self._forget(path)
        self._search_wanted.set()
        self._schedule_importers(path, 0)
        self._publish()

    def disk_changed(self) -> None:
        self._search_wanted.set()
        self._compare_with_disk()

    def shown(self, uri: str) -> list[Json]:
        return [each.diagnostic for each in self._publisher.shown(uri)]

    async def actions(self, uri: str, lines: range, *, asked: bool) -> list[Json]:
        """`asked` is False when the editor only wants to know whether to show a light bulb."""
        texts = dict(self._editor.parts)
        if not asked:
            await asyncio.sleep(_PAUSE_BEFORE_UNASKED_FIXES)
        await self._open_files.idle.wait()
        shown = self._publisher.shown(uri)
        entries = [each.entry for each in shown if touches(each.diagnostic["range"], lines)]
        actions: dict[tuple[str, str], Json] = {}
        for entry in dict.fromkeys(entries):
            if texts == self._editor.parts:
                request = Request(self._job(entry), uri, lines)
                with suppress(WorkerError):  # The worker has logged it; diagnostics still stand.
                    for action in await self._fixer.call(code_actions, request):
                        actions.setdefault((action["title"], repr(action["edit"])), action)
        # Edits for text that has since changed would damage it.
        return list(actions.values()) if texts == self._editor.parts else []

    def _job(self, entry: Path) -> Job:
        return Job(entry, dict(self._editor.buffers), self._editor.encoding)

    def _agenda(self, entry: Path) -> Agenda:
        return self._open_files if entry in self._editor.buffers else self._closed_files

    def _schedule(self, entry: Path, delay: float) -> None:
        self._outdated.add(entry)
        self._agenda(entry).add(entry, delay)

    def _schedule_importers(self, path: Path, delay: float) -> None:
        importers = [entry for entry, outcome in self._outcomes.items() if path in outcome.stamps]
        # The callers whose diagnostics are on the screen go first.
        for entry in sorted(importers, key=lambda each: not self._outcomes[each].diagnostics):
            self._schedule(entry, delay)

    def _forget(self, entry: Path) -> None:
        self._outcomes.pop(entry, None)
        self._outdated.discard(entry)
        self._closed_files.discard(entry)

    def _publish(self) -> None:
        self._publisher.update(self._outcomes, self._outdated)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if self._open_files.idle.is_set():
                self._compare_with_disk()

    def _compare_with_disk(self) -> None:
        now = cache(lambda path: stamp_of(path, self._editor.buffers))
        for entry, outcome in self._outcomes.items():
            if entry not in self._outdated:
                if any(stamp != now(path) for path, stamp in outcome.stamps.items()):
                    self._schedule(entry, 0)

    async def _search(self) -> None:
        """Keeps `_callers` current."""
        # The first search of a project reads every file, so it says little about the next.
        costs = deque([0.0], maxlen=2)
        has_warned = False
        while True:
            pause = max(min(costs) / _SEARCH_LOAD, _LEAST_SECONDS_BETWEEN_SEARCHES)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._search_wanted.wait(), pause)
            await self._open_files.idle.wait()
            self._search_wanted.clear()
            modules, found = self._editor.modules(), list[Path]()
            try:
                if modules:
                    found, cost = await self._caller_checker.call(find_callers, modules)
                    costs.append(cost)
            except WorkerError as error:
                costs.append(_CHECK_SECONDS)
                if not has_warned:
                    self._warn(f"leaklint could not search for this module's callers: {error}")
                has_warned = True
            if modules.keys() == self._editor.modules().keys():
                self._set_callers(set(found).difference(self._editor.buffers))

    def _set_callers(self, callers: set[Path]) -> None:
        new, gone = callers - self._callers, self._callers - callers
        self._callers = callers
        for path in sorted(new):
            self._schedule(path, 0)
        for path in gone:
            self._forget(path)
        if gone:
            self._publish()

    async def _check(self, entry: Path) -> None:
        job, agenda = self._job(entry), self._agenda(entry)
        is_open = entry in job.buffers
        try:
            outcome = await (self._checker if is_open else self._caller_checker).call(diagnose, job)
        except WorkerError as error:
            outcome = self._failure(job, str(error))
        else:
            outcome = outcome if is_open else self._in_open_files(outcome)
        buffers = self._editor.buffers
        if entry in agenda or entry not in (buffers if is_open else self._callers):
            return
        if any(buffers.get(path) is not job.buffers.get(path) for path in outcome.stamps):
            self._schedule(entry, 0)
            return
        problem = outcome.settings_error
        if problem and all(problem != other.settings_error for other in self._outcomes.values()):
            self._warn(f"leaklint falls back on its defaults until this is mended: {problem}")
        self._outcomes[entry] = outcome
        self._outdated.discard(entry)
        self._publish()

    def _in_open_files(self, outcome: Outcome) -> Outcome:
        """A closed file is checked for the sake of the open ones, and shows nothing elsewhere."""
        kept = {uri: each for uri, each in outcome.diagnostics.items() if uri in self._editor.parts}
        return outcome._replace(diagnostics=kept)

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
        code = [job.entry.as_uri()]
        if buffer := job.buffers.get(job.entry):
            code = [part.uri for part in buffer.parts if part.text is not None]
        earlier = self._outcomes[job.entry].stamps if job.entry in self._outcomes else {}
        stamps = {path: stamp_of(path, job.buffers) for path in (job.entry, *earlier)}
        return Outcome({uri: [shown] for uri in code[:1]}, stamps)
