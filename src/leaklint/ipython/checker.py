"""Hands jobs to the child process in order, and remembers what has been said."""

from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from html import escape

from leaklint.checking.child import OverdueError, Worker, WorkerError
from leaklint.ipython.jobs import Job, Output, answer, get_ready
from leaklint.report.text import printable

_SECONDS_ALLOWED = 15


class Checker:
    def __init__(self) -> None:
        self._worker = Worker(_SECONDS_ALLOWED, logs=False)
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="leaklint")
        # For each leak that has been shown, the id of the cell that it is under.
        self._shown_under: dict[Hashable, str | None] = {}
        self._complaint: str | None = None
        self._is_paused = False

    def submit(self, job: Job, cell_id: str | None) -> Future[Output]:
        check = self._thread.submit(self._check, job, cell_id)
        self._thread.submit(self._get_ready)
        return check

    def close(self) -> None:
        """Ends the child process once it has answered. The next job starts another."""
        self._thread.submit(self._worker.close).result()

    def complain(self, complaint: str | None) -> Output:
        """A fault is said once, and again only if it was mended in between."""
        said, self._complaint = self._complaint, complaint
        if complaint is None or complaint == said:
            return {}
        text = f"leaklint: {printable(complaint)}"
        return {"text/plain": text, "text/html": f"<pre>{escape(text)}</pre>"}

    def _get_ready(self) -> None:
        """If this fails, the next check only takes longer."""
        if not self._is_paused:
            with suppress(WorkerError):
                self._worker.run(get_ready, None)

    def _check(self, job: Job, cell_id: str | None) -> Output:
        if job.scope != "cell":
            self._is_paused = False
        if job.scope == "list":
            self._complaint = None
        if self._is_paused:
            return {}
        if cell_id is not None:
            # Running a cell again clears what was shown under it.
            shown = self._shown_under.items()
            self._shown_under = {leak: under for leak, under in shown if under != cell_id}
        try:
            outcome = self._worker.run(answer, job._replace(shown=frozenset(self._shown_under)))
        except OverdueError as error:
            self._is_paused = True
            return self.complain(f"{error}; cells are not checked until you run %leaklint")
        except WorkerError as error:
            return self.complain(f"the cells could not be checked: {error}")
        self._shown_under = dict.fromkeys(outcome.leaks, cell_id) | self._shown_under
        parts = [part for part in (self.complain(outcome.complaint), outcome.output) if part]
        return {kind: "\n\n".join(part[kind] for part in parts) for part in parts for kind in part}
