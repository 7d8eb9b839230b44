"""Fix one program with the real command, and compare its runs."""

import contextlib
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from click.testing import CliRunner
from sklearn.model_selection import KFold

import leaklint
from benchmarks.oracle.comparison import COVERED
from benchmarks.oracle.data import original_files
from benchmarks.oracle.execution import Record, Verdict, run, same, verdict
from benchmarks.oracle.fixes.generator import Regrouped, generate
from benchmarks.oracle.fixes.hazards import HELPERS
from benchmarks.oracle.script import Program
from leaklint.cli.command import command

# Each run gets the two modules afresh, since they keep state.
_FORGET = "import sys\nfor name in ('helpers', 'vendor'):\n    sys.modules.pop(name, None)\n"


@dataclass(frozen=True)
class Trial:
    before: Program
    after: Program
    has_finding: bool
    fault: str | None

    def __str__(self) -> str:
        heading = f"# seed {self.before.seed}: {self.fault}"
        return "\n".join([heading, self.before.text, "# fixed:", self.after.text])


def try_fixes(seed: int) -> Trial:
    before = generate(seed)
    with project() as script:
        is_reported, after = has_finding(script, before), fixed_in(script, before)
        if after == before:
            return Trial(before, after, is_reported, None)
        fault = fault_of(before, after, is_silent=not has_finding(script, after))
    return Trial(before, after, is_reported, fault)


def fixed_in(script: Path, program: Program) -> Program:
    script.write_text(program.text, encoding="utf-8")
    done = CliRunner().invoke(command, ["--fix", "--no-cache", "--jobs=1", str(script)])
    if done.exit_code not in (0, 1):
        raise RuntimeError(f"--fix failed on seed {program.seed}: {done.output}")
    return replace(program, text=script.read_text(encoding="utf-8"))


@contextlib.contextmanager
def project() -> Iterator[Path]:
    """The place for a script, beside `helpers` and away from `vendor`."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, name) for name in ("project", "installed")]
        for folder, name in zip(folders, ("helpers.py", "vendor.py"), strict=True):
            folder.mkdir()
            (folder / name).write_text(HELPERS, encoding="utf-8")
        with patch.object(sys, "path", [*map(str, folders), *sys.path]):
            yield folders[0] / "pipeline.py"
        exec(_FORGET, {})


def has_finding(script: Path, program: Program) -> bool:
    script.write_text(program.text, encoding="utf-8")
    return any(each.code in COVERED | {"LK301"} for each in leaklint.check(script, fixes=False))


def fault_of(before: Program, after: Program, *, is_silent: bool) -> str | None:
    """`is_silent` says that leaklint reports no leak in the fixed program."""
    before, after = (replace(each, text=_FORGET + each.text) for each in (before, after))
    regroups = isinstance(before, Regrouped)
    original = run(before.text)
    expected = original.printed if regroups else _run_on_twins(before)
    try:
        fixed = run(after.text)
        found = fixed.printed if regroups else _run_on_twins(after)
    except Exception as error:
        return f"it crashes: {error!r}"
    if _gaps(fixed) > _gaps(original):
        return "it gives the model, or prints, more NaN"
    if len(expected) != len(found) or not all(map(same, expected, found)):
        return "it computes something else"
    return "it still leaks" if is_silent and _leaks(after, fixed) else None


def _leaks(program: Program, record: Record) -> bool:
    if isinstance(program, Regrouped) and program.follows_time:
        # A row's target is its place in time.
        return any(e.trained.targets.max() > e.scored.targets.min() for e in record.evaluations)
    return verdict(program) is not Verdict.CLEAN


def _computed(record: Record) -> list[np.ndarray]:
    batches = [*record.fits, *(each.scored for each in record.evaluations)]
    return [*(array for batch in batches for array in batch), *record.printed]


def _gaps(record: Record) -> int:
    return sum(not np.isfinite(each).all() for each in _computed(record))


def _run_on_twins(program: Program) -> list[np.ndarray]:
    """A run in which every held-out row is a copy of a training row, and no event is late."""

    def twinned(table: pd.DataFrame) -> pd.DataFrame:
        rows = original_files()["table.csv"][:100]
        if program.cutoff:
            return table[table["ts"] < program.cutoff].copy() if "ts" in table else table.copy()
        is_whole = len(table) == len(original_files()["table.csv"])
        return rows.loc[rows.index.repeat(2 if is_whole else 1)].reset_index(drop=True)

    def by_parity(*tables: Any, **_: Any) -> list[Any]:
        return [table[side::2].copy() for table in tables for side in (0, 1)]

    def folds(_: Any, table: Any, *__: Any, **___: Any) -> list[tuple[np.ndarray, np.ndarray]]:
        rows = np.arange(len(table))
        return [(rows[::2], rows[1::2]), (rows[1::2], rows[::2])]

    with (
        patch("sklearn.model_selection.train_test_split", by_parity),
        patch.object(KFold, "split", folds),
    ):
        return _computed(run(program.text, twinned))
