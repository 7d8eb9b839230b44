"""Set leaklint's findings beside the verdict of execution."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import leaklint
from benchmarks.oracle.execution import Verdict, verdict
from benchmarks.oracle.generator import FAMILIES
from benchmarks.oracle.script import Program

COVERED = frozenset(
    {"LK101", "LK102", "LK103", "LK104", "LK105", "LK106", "LK201", "LK203", "LK205"}
    | {"LK302", "LK303", "LK402", "LK501", "LK503"}
)
"""The rules whose findings claim a dependence that execution can confirm."""

REQUIRED_SHARE = 0.98


@dataclass(frozen=True)
class Outcome:
    program: Program
    verdict: Verdict
    findings: tuple[str, ...]

    @property
    def leaks(self) -> bool:
        return self.verdict != Verdict.CLEAN

    def __str__(self) -> str:
        return (
            f"# seed {self.program.seed}\n"
            f"# execution: {self.verdict.value}\n"
            f"# leaklint: {', '.join(self.findings) or 'nothing'}\n" + _listing(self.program)
        )


def _listing(program: Program) -> str:
    lines = []
    for name, text in program.files.items():
        lines += [f"# {name}", *(f"{at:3} {line}" for at, line in enumerate(text.splitlines(), 1))]
    return "".join(line.rstrip() + "\n" for line in lines)


def _findings(program: Program) -> list[leaklint.Finding]:
    if not program.earlier:
        return leaklint.check_source(program.text, "pipeline.py", fixes=False)
    with TemporaryDirectory() as folder:
        for name, text in {**program.files, "pyproject.toml": ""}.items():
            Path(folder, name).write_text(text)
        return leaklint.check(folder, fixes=False)


def compare(seed: int, family: str = "pipelines") -> Outcome:
    program = FAMILIES[family](seed)
    try:
        findings = _findings(program)
        if unread := [finding.message for finding in findings if finding.code == "LK001"]:
            raise ValueError(unread[0])
        covered = [
            f"{f.code} at {Path(f.path).name}:{f.line}" for f in findings if f.code in COVERED
        ]
        return Outcome(program, verdict(program), tuple(covered))
    except Exception as error:
        error.add_note(f"in the program of seed {seed}:\n{_listing(program)}")
        raise


class Tally:
    """Outcomes by kind, the smallest program first."""

    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        ordered = sorted(outcomes, key=lambda outcome: len(outcome.program.text))
        self.leaky = [outcome for outcome in ordered if outcome.leaks]
        self.clean = [outcome for outcome in ordered if not outcome.leaks]
        self.missed = [outcome for outcome in self.leaky if not outcome.findings]
        self.false_alarms = [outcome for outcome in self.clean if outcome.findings]

    @property
    def share_found(self) -> float:
        return 1 - len(self.missed) / len(self.leaky) if self.leaky else 1.0
