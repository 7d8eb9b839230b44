"""One program for each seed."""

from collections.abc import Callable

from benchmarks.oracle.choices import Study
from benchmarks.oracle.holdout import Holdout
from benchmarks.oracle.script import Program, Script
from benchmarks.oracle.snapshots import snapshot_program
from benchmarks.oracle.stages import Stages


def generate(seed: int) -> Program:
    script = Script(seed)
    return snapshot_program(script) if script.chance(0.15) else Holdout(script).program()


FAMILIES: dict[str, Callable[[int], Program]] = {
    "pipelines": generate,
    "files": lambda seed: Stages(Script(seed)).program(),
    "choices": lambda seed: Study(Script(seed)).program(),
}
