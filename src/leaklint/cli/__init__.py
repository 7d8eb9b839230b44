"""The `leaklint` command."""

import gc
import signal
import sys

from leaklint.core.collector import collect_seldom


def main() -> None:
    collect_seldom()
    # Leaving by an exception ends the workers and removes any temporary file.
    for ending in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, lambda number, frame: sys.exit(128 + number))

    from leaklint.cli.command import command

    try:
        command(prog_name="leaklint")
    finally:
        gc.freeze()  # Spares the interpreter's last collection.
