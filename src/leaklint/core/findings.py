"""What a check reports."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from leaklint.core.spans import Edit, Span


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    @property
    def rank(self) -> int:
        """0 for the gravest."""
        return list(Severity).index(self)


class Impact(StrEnum):
    """How far a leak can move a score. It does not change the finding's level."""

    HIGH = "high"
    LOW = "low"


class Stage(StrEnum):
    """The part that a place plays on the way from data to score."""

    SOURCE = "source"
    COMBINE = "combine"
    TIME = "time"
    SPLIT = "split"
    STEP = "step"
    RESAMPLE = "resample"
    CALL = "call"
    TRAIN = "train"
    SCORE = "score"
    CHOICE = "choice"
    ASSUMPTION = "assumption"


class TraceStep(NamedTuple):
    span: Span
    message: str
    stage: Stage


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]


class Cause(NamedTuple):
    """One operation that leaks, reached by one chain of calls. A baseline records these."""

    operation: Span
    trace: tuple[TraceStep, ...] = ()
    # For each file whose own code sets off some part of the leak, a place where it does.
    starts: tuple[Span, ...] = ()
    # Where an earlier release may have put the finding, likeliest first.
    other_places: tuple[Span, ...] = ()
    # Those of them that belong to this cause alone: the calls that lead to it, and former places.
    route: tuple[Span, ...] = ()
    # Of the operation's code and its enclosing function.
    digest: str = ""
    # The checked file that leaks this way. None if that file only imports a module that does.
    entry: str | None = None
    # The finding's level in that file's own check. A merged finding has the gravest of them.
    severity: Severity | None = None
    # The rule that this file broke, where another file's more specific finding stands for it.
    code: str | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    name: str
    severity: Severity
    message: str
    help: str
    span: Span
    stage: Stage = Stage.STEP
    trace: tuple[TraceStep, ...] = ()
    fingerprint: str = ""
    fix: Fix | None = None
    impact: Impact = Impact.HIGH
    causes: tuple[Cause, ...] = field(default=(), repr=False, compare=False)
    in_baseline: bool = field(default=False, repr=False, compare=False)

    @property
    def assumptions(self) -> tuple[TraceStep, ...]:
        """The steps of the trace that are guesses. A proven finding has none."""
        return tuple(step for step in self.trace if step.stage is Stage.ASSUMPTION)

    @property
    def evidence(self) -> tuple[TraceStep, ...]:
        """The steps of the trace that are no guesses."""
        return tuple(step for step in self.trace if step.stage is not Stage.ASSUMPTION)

    @property
    def is_leak(self) -> bool:
        """The LK0 rules are about the check itself."""
        return not self.code.startswith("LK0")

    @property
    def fixable(self) -> bool:
        return self.fix is not None

    @property
    def path(self) -> str:
        return self.span.path

    @property
    def cell(self) -> int | None:
        return self.span.cell

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    @property
    def end_line(self) -> int:
        return self.span.end_line

    @property
    def end_column(self) -> int:
        return self.span.end_column
