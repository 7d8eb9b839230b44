"""One program for each seed."""

from benchmarks.oracle.holdout import Holdout
from benchmarks.oracle.script import Program, Script
from benchmarks.oracle.snapshots import snapshot_program


def generate(seed: int) -> Program:
    script = Script(seed)
    return snapshot_program(script) if script.chance(0.15) else Holdout(script).program()
