"""How long the IPython extension takes to check a cell, in a history of 200 real cells.

    python -m benchmarks.notebook_latency CLONE [--compare]

CLONE is a checkout of tahh1/data-leakage-detection, of which only the tuning files are opened.
Their cells are replayed as text, and never run.
"""

import gc
import re
import statistics
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path
from time import process_time
from typing import NamedTuple

import click

import leaklint
from benchmarks.accuracy import tuning_files
from leaklint.ipython.checks import LISTED_ONLY
from leaklint.ipython.executions import Execution
from leaklint.ipython.jobs import Job, answer, get_ready
from leaklint.source.documents import document_from_cells

CELLS = 200
MEASURED = 50
PROMPT = re.compile(r"^# In\[[ \d]*\]:\n", re.MULTILINE)


class Seconds(NamedTuple):
    check: float
    # What the child process does once it has answered. A cell that ends meanwhile waits for it.
    afterwards: float


def cells_of(path):
    cells = PROMPT.split(path.read_text(encoding="utf-8", errors="replace"))[1:]
    return [cell.strip("\n") for cell in cells if cell.strip()]


def run_once(notebooks):
    """Whole notebooks, one after another."""
    return [(None, cell) for cells in notebooks for cell in cells]


def run_again(notebooks):
    """The first notebook from top to bottom, over and over, with cell ids."""
    return [(str(number), cell) for number, cell in enumerate(notebooks[0])] * CELLS


def replay(session, folder, first=1):
    """For each cell, the CPU time that it takes and the leaks that are shown under it."""
    executions, shown = [], frozenset()
    for count, (cell_id, source) in enumerate(session, start=1):
        executions.append(Execution(count, source, cell_id))
        if count < first:
            continue
        start = process_time()
        outcome = answer(Job("cell", executions, folder / "a.ipynb", folder, False, shown))
        answered = process_time()
        gc.collect(0)
        get_ready(None)
        gc.collect(0)
        yield Seconds(answered - start, process_time() - answered), outcome.leaks - shown
        shown |= outcome.leaks


def command_codes(cells, folder):
    text = document_from_cells(cells, folder / "a.ipynb").data.decode()
    return {each.code for each in leaklint.check_source(text, folder / "a.ipynb", fixes=False)}


def whole_check_seconds(session, folder):
    cells = [source for _, source in session]
    command_codes(cells, folder)
    start = process_time()
    command_codes(cells, folder)
    return process_time() - start


def measure(title, sessions, folder):
    seconds, whole = [], []
    for session in sessions:
        # The first check of a replay parses every cell, which a session does one at a time.
        seconds += [taken for taken, _ in replay(session, folder, first=CELLS - MEASURED)][1:]
        whole.append(whole_check_seconds(session, folder))
    checks, afterwards = zip(*seconds, strict=True)
    share = statistics.median(checks) / statistics.median(whole)
    click.echo(f"{title}: {len(seconds)} cells, median / a check of the whole history {share:.2f}")
    parts = {"check": checks, "afterwards": afterwards, "both": list(map(sum, seconds))}
    for part, taken in parts.items():
        median, p95 = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        click.echo(
            f"  {part}: median {median * 1e3:.0f} ms, p95 {p95 * 1e3:.0f} ms, "
            f"slowest {max(taken) * 1e3:.0f} ms"
        )


def compare(notebooks, folder):
    """Which rules a notebook's cells show, beside those that the command reports for it."""
    counts = Counter()
    for name, cells in notebooks.items():
        first_shown = {}
        for count, (_, leaks) in enumerate(replay(run_once([cells]), folder), start=1):
            first_shown = {leak[0]: count for leak in leaks} | first_shown
        found = command_codes(cells, folder) - LISTED_ONLY
        for code in sorted({*found, *first_shown}):
            if code not in first_shown:
                verdict = "only the command"
            elif code in found:
                verdict = "both"
            elif code in command_codes(cells[: first_shown[code]], folder):
                verdict = "the cell, and the command on the cells up to it"
            else:
                verdict = "only the cell"
            counts[verdict] += 1
            if verdict != "both":
                click.echo(f"{name}: {code}: {verdict}")
    for verdict, count in counts.most_common():
        click.echo(f"{count} pairs of notebook and rule: {verdict}")


@click.command(help=__doc__)
@click.argument("clone", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--sessions", default=10, help="How many sessions of each kind to time.")
@click.option("--compare", "comparing", is_flag=True, help="Compare findings with the command's.")
def main(clone, sessions, comparing):
    by_name = {path.name: cells for path in tuning_files(clone) if (cells := cells_of(path))}
    notebooks = list(by_name.values())
    starts = range(0, len(notebooks), len(notebooks) // sessions)[:sessions]
    longest = sorted(notebooks, key=len)[-sessions:]
    gc.disable()  # The extension's child process collects garbage between checks.
    with tempfile.TemporaryDirectory() as name, chdir(name):
        folder = Path(name)
        if comparing:
            compare(by_name, folder)
            return
        measure("Notebooks in a row", [run_once(notebooks[n:])[:CELLS] for n in starts], folder)
        measure("One notebook, rerun", [run_again(notebooks[n:])[:CELLS] for n in starts], folder)
        measure("The longest notebooks", [run_again([each])[:CELLS] for each in longest], folder)


if __name__ == "__main__":
    main()
