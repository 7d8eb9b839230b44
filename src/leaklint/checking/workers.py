"""Run jobs, in this process or in several, so that one that fails costs only its own file."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, TypeVar

from leaklint.checking.interrupts import hold_interrupts, interrupts_held
from leaklint.checking.sources import Sources
from leaklint.core.collector import collect_last_job

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

# A forked worker starts in milliseconds; a spawned one must import LibCST for itself.
_JOBS_THAT_PAY_FOR_A_WORKER = {"fork": 3, "spawn": 25}


class Work(Protocol):
    # The module that it imports late. Forked workers get it from their parent.
    needs: ClassVar[str]

    @property
    def path(self) -> Path: ...

    def run(self, sources: Sources) -> Any: ...


_Job = TypeVar("_Job", bound=Work)


class Failure(NamedTuple):
    """A file that leaklint could not finish with, through no fault of its code."""

    path: Path
    cause: str


def internal_error(error: Exception) -> str:
    import traceback

    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    place = f"{Path(frame.f_code.co_filename).name}:{line}"
    return f"internal error: {type(error).__name__}: {error} (at {place})"


def run_jobs(
    jobs: Sequence[_Job], sources: Sources, processes: int | None
) -> Generator[tuple[_Job, Any], None, None]:
    """Each job's result or `Failure`, as it ends. Closing the generator ends the workers."""
    if (workers := workers_for(len(jobs), processes)) > 1:
        yield from _run_in_workers(jobs, sources, workers, _start_method())
    else:
        for done, job in enumerate(jobs):
            if done:
                collect_last_job()
            yield job, _attempt(job, sources)


def workers_for(jobs: int, processes: int | None) -> int:
    if processes is None:
        processes = min(_cores(), jobs // _JOBS_THAT_PAY_FOR_A_WORKER[_start_method()])
    return min(processes, jobs)


def _start_method() -> str:
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _attempt(job: Work, sources: Sources) -> Any:
    """Nearly all that a job makes lives until it ends, so nothing is collected before that."""
    collects = gc.isenabled()
    gc.disable()
    try:
        return job.run(sources)
    except Exception as error:
        return Failure(job.path, internal_error(error))
    finally:
        if collects:
            gc.enable()


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)  # Windows waits on no more handles at once.


def _run_in_workers(
    jobs: Sequence[_Job], sources: Sources, processes: int, method: str
) -> Iterator[tuple[_Job, Any]]:
    # The standard pools lose track of which job a dead worker held, and fail all the others.
    import multiprocessing
    from multiprocessing.connection import wait

    context: Any = multiprocessing.get_context(method)
    if method == "fork":
        import_module(jobs[0].needs)

    waiting = sorted(jobs, key=_size)
    workers: dict[Connection, BaseProcess] = {}
    held: dict[Connection, _Job] = {}

    def hire() -> "Connection":
        ours, theirs = context.Pipe()
        inherited = [*workers, ours] if method == "fork" else []
        process = context.Process(target=_serve, args=(theirs, inherited, sources), daemon=True)
        with theirs, interrupts_held(), _working_folder_off_the_path():
            process.start()
            workers[ours] = process
        return ours  # type: ignore[no-any-return]

    def assign(pipe: "Connection") -> None:
        held[pipe] = waiting.pop()
        with suppress(OSError):  # A dead worker is noticed when its answer is read.
            pipe.send(held[pipe])

    def dismiss(pipe: "Connection") -> int | None:
        process = workers[pipe]
        process.kill()
        process.join()
        pipe.close()
        return workers.pop(pipe).exitcode

    try:
        while waiting or held:
            while waiting and len(workers) < processes:
                try:
                    assign(hire())
                except OSError:  # The system has no more processes to give.
                    processes = len(workers)
            if not workers:
                yield from run_jobs(waiting, sources, 1)
                return
            ready = wait(list(held))
            for pipe in [pipe for pipe in held if pipe in ready]:
                job = held.pop(pipe)
                try:
                    result = pipe.recv()
                except (EOFError, OSError):
                    workers[pipe].join(timeout=1)
                    result = Failure(job.path, f"internal error: {_death(dismiss(pipe))}")
                else:
                    if waiting:
                        assign(pipe)
                yield job, result
    finally:
        with interrupts_held():
            for pipe in list(workers):
                dismiss(pipe)


@contextmanager
def _working_folder_off_the_path() -> Iterator[None]:
    """A spawned worker starts as `python -c`, which would import the user's own `signal.py`."""
    if os.environ.get("PYTHONSAFEPATH"):
        yield
        return
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        del os.environ["PYTHONSAFEPATH"]


def _serve(pipe: "Connection", inherited: "list[Connection]", sources: Sources) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    hold_interrupts(False)
    # With these closed, a worker whose parent was killed reads the end of its pipe and leaves.
    for other in inherited:
        other.close()
    gc.freeze()  # A collection would copy the pages that are shared with the parent.
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_attempt(pipe.recv(), sources))
            collect_last_job()


def _death(status: int | None) -> str:
    if status and status < 0:
        return f"its worker was ended by a signal ({signal.strsignal(-status)})"
    return f"its worker ended with status {status}"


def _size(job: Work) -> int:
    try:
        return job.path.stat().st_size
    except OSError:
        return 0
