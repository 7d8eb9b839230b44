"""The `leaklint` command."""

import gc
import signal
import sys

# A run builds large trees that live long, so collecting at the default pace mostly finds nothing.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 500_000


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # Leaving by an exception ends the workers and removes any temporary file.
    for ending in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, lambda number, frame: sys.exit(128 + number))

    from leaklint.cli.command import command

    try:
        command(prog_name="leaklint")
    finally:
        gc.freeze()  # Spares the interpreter's last collection.
