"""Set leaklint's findings beside the verdict of execution."""

from collections.abc import Iterable
from dataclasses import dataclass

import leaklint
from benchmarks.oracle.execution import Verdict, verdict
from benchmarks.oracle.generator import generate
from benchmarks.oracle.script import Program

COVERED = frozenset(
    {"LK101", "LK102", "LK103", "LK104", "LK105", "LK201", "LK203", "LK205"}
    | {"LK302", "LK303", "LK402"}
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
            f"# leaklint: {', '.join(self.findings) or 'nothing'}\n"
            + "".join(
                f"{number:3} {line}".rstrip() + "\n"
                for number, line in enumerate(self.program.text.splitlines(), 1)
            )
        )


def compare(seed: int) -> Outcome:
    program = generate(seed)
    try:
        findings = leaklint.check_source(program.text, "pipeline.py", fixes=False)
        if unread := [finding.message for finding in findings if finding.code == "LK001"]:
            raise ValueError(unread[0])
        covered = [f"{f.code} at line {f.line}" for f in findings if f.code in COVERED]
        return Outcome(program, verdict(program), tuple(covered))
    except Exception as error:
        error.add_note(f"in the program of seed {seed}:\n{program.text}")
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
