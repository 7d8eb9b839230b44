"""Put off Ctrl-C over the few steps that must not be cut in two."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupts_held() -> Iterator[None]:
    hold_interrupts(True)
    try:
        yield
    finally:
        hold_interrupts(False)


def hold_interrupts(held: bool) -> None:
    if sys.platform != "win32":
        how = signal.SIG_BLOCK if held else signal.SIG_UNBLOCK
        signal.pthread_sigmask(how, {signal.SIGINT, signal.SIGTERM})
