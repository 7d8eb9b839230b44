"""A child process that runs checks, so that no crash or hang can take a server or a kernel."""

import asyncio
import gc
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Timer
from typing import TypeVar

_Argument = TypeVar("_Argument")
_Result = TypeVar("_Result")

# A notebook may have found leaklint through a folder that it added to `sys.path`.
_START = f"import sys; sys.path.append(sys.argv[1]); import {__name__} as m; m.answer_calls()"
# -P keeps the working folder, which holds the user's code, off the import path.
_COMMAND = (sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2]))
_ALLOCATIONS_PER_COLLECTION = 500_000
# What one call keeps for the next outlives a quick collection, so memory decides on a full one.
_GROWTH_PER_FULL_COLLECTION = 1.5


class WorkerError(Exception):
    """Its text completes "could not be checked: "."""


class OverdueError(WorkerError):
    pass


class Worker:
    """Starts on first use, and again after it has died. It runs one call at a time."""

    def __init__(self, seconds_allowed: float, *, logs: bool = True) -> None:
        self._stderr = None if logs else subprocess.DEVNULL
        self._seconds_allowed = seconds_allowed
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = ThreadPoolExecutor(max_workers=1)

    async def call(self, function: Callable[[_Argument], _Result], argument: _Argument) -> _Result:
        return await asyncio.wrap_future(self._thread.submit(self.run, function, argument))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        if process := self._process:
            process.kill()
        self._thread.shutdown()
        self._discard()

    def run(self, function: Callable[[_Argument], _Result], argument: _Argument) -> _Result:
        """Like `call`, but it blocks."""
        process = self._running()
        assert process.stdin
        assert process.stdout
        overdue = False

        def give_up() -> None:
            nonlocal overdue
            overdue = True
            process.kill()

        deadline = Timer(self._seconds_allowed, give_up)
        deadline.start()
        try:
            pickle.dump((function, argument), process.stdin)
            process.stdin.flush()
            result: _Result | WorkerError = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._discard()
            limit = f"the analysis passed its limit of {self._seconds_allowed:g} seconds"
            raise (
                OverdueError(limit) if overdue else WorkerError("the analysis crashed")
            ) from None
        finally:
            deadline.cancel()
        if isinstance(result, WorkerError):
            raise result
        return result

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self._discard()
            try:
                # Jupyter interrupts a kernel's whole process group, so the child has its own.
                self._process = subprocess.Popen(
                    _COMMAND,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._stderr,
                    start_new_session=True,
                )
            except OSError as error:
                raise WorkerError(f"no process could be started: {error.strerror}") from None
        return self._process

    def _discard(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def answer_calls() -> None:
    """Runs until the parent closes the pipe, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # Walking the cached trees takes longer than a check, so garbage is collected between calls.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    blocks = 0
    with suppress(EOFError, BrokenPipeError), answers:
        while True:
            function, argument = pickle.load(sys.stdin.buffer)
            try:
                result = function(argument)
            except Exception as error:
                traceback.print_exc()
                result = WorkerError(f"internal error, {type(error).__name__}: {error}")
            pickle.dump(result, answers)
            answers.flush()
            gc.collect(0)
            blocks = blocks or sys.getallocatedblocks()
            if sys.getallocatedblocks() > blocks * _GROWTH_PER_FULL_COLLECTION:
                gc.collect()
                blocks = sys.getallocatedblocks()
