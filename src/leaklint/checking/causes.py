"""Which checked file each cause of a finding belongs to."""

from collections.abc import Iterable
from dataclasses import replace

from leaklint.core.findings import Cause, Finding, Stage, TraceStep


def attributed(finding: Finding, entry: str) -> Finding:
    """The finding as the file `entry` shows it, with the causes that its own code takes part in."""

    def owned(cause: Cause) -> Cause:
        start = next((span for span in cause.starts if span.path == entry), None)
        if start is None:
            return cause
        trace = cause.trace
        if all(span.path != entry for span in (finding.span, *(step.span for step in trace))):
            trace = (*trace, TraceStep(start, "reached from here", Stage.CALL))
        return cause._replace(entry=entry, trace=trace, severity=finding.severity)

    return replace(finding, causes=joined(map(owned, finding.causes)))


def joined(causes: Iterable[Cause]) -> tuple[Cause, ...]:
    """A cause that belongs to no file stays only if nothing else stands for its operation."""
    causes = list(causes)
    owned = [cause for cause in causes if cause.entry]
    covered = {cause.operation for cause in owned}
    others = {cause.operation: cause for cause in causes if cause.operation not in covered}
    return (*owned, *others.values())
