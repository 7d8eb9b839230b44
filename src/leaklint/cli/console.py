"""Standard output and standard error, whatever they are connected to."""

import os
import sys
import time
from contextlib import suppress
from typing import TextIO

from leaklint.report.text import printable

PASSED, FAILED, ERROR = 0, 1, 2

_SECONDS_BEFORE_PROGRESS = 0.5
_SECONDS_BETWEEN_DRAWS = 0.1
_BAR_WIDTH = 24


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def wants_colour(stream: TextIO | None) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "0") not in ("", "0"):
        return True
    return is_terminal(stream) and os.environ.get("TERM") != "dumb"


def show(content: str | bytes, *, on_stderr: bool = False) -> None:
    """Write text in the stream's own encoding, with escapes for what it lacks, or bytes as is."""
    stream = sys.stderr if on_stderr else sys.stdout
    if stream is None:
        return
    if isinstance(content, str):
        content = content.encode(stream.encoding, errors="backslashreplace")
    try:
        stream.buffer.write(content)
        stream.buffer.flush()
    except OSError as failure:
        # What is left in the buffer would otherwise fail again, aloud, when Python exits.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not (on_stderr or isinstance(failure, BrokenPipeError)):
            raise OSError(failure.errno, failure.strerror, "standard output") from None


def note(message: str) -> None:
    show(printable(message) + "\n", on_stderr=True)


def error(message: str) -> None:
    note(f"leaklint: error: {message}")


class ProgressBar:
    """Appears on a terminal once a run has proved long, and leaves nothing behind."""

    def __init__(self, *, wanted: bool) -> None:
        self._wanted = wanted and is_terminal(sys.stderr)
        self._next_draw = time.monotonic() + _SECONDS_BEFORE_PROGRESS
        self._drawn = 0

    def update(self, done: int, total: int) -> None:
        if self._wanted and done < total and time.monotonic() >= self._next_draw:
            bar = "#" * (_BAR_WIDTH * done // total)
            line = f"Checking [{bar:.<{_BAR_WIDTH}}] {done}/{total} files"
            show(f"\r{line:<{self._drawn}}", on_stderr=True)
            self._drawn = max(self._drawn, len(line))
            self._next_draw = time.monotonic() + _SECONDS_BETWEEN_DRAWS

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._drawn:
            show(f"\r{'':<{self._drawn}}\r", on_stderr=True)
