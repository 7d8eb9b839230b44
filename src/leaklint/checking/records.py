"""A finding as JSON for the cache, and back."""

from typing import Any

from leaklint.core.findings import Cause, Finding, Fix, Impact, Severity, Stage, TraceStep
from leaklint.core.spans import Edit, Span

_TEXT_FIELDS = ("code", "name", "message", "help", "fingerprint")
_OTHER_FIELDS = ("severity", "impact", "span", "stage", "trace", "fix", "causes")


def finding_record(finding: Finding) -> list[Any]:
    texts = {name: getattr(finding, name) for name in _TEXT_FIELDS}
    return [texts, *(getattr(finding, name) for name in _OTHER_FIELDS)]


def finding_from(texts: Any, *others: Any) -> Finding:
    severity, impact, span, stage, trace, fix, causes = others
    return Finding(
        **texts,
        severity=Severity(severity),
        impact=Impact(impact),
        span=Span(*span),
        stage=Stage(stage),
        trace=_trace(trace),
        fix=fix and Fix(fix[0], tuple(Edit(Span(*at), text) for at, text in fix[1])),
        causes=tuple(_cause(*cause) for cause in causes),
    )


def _cause(operation: Any, trace: Any, starts: Any, others: Any, route: Any, *texts: Any) -> Cause:
    places = _spans(starts), _spans(others), _spans(route)
    return Cause(Span(*operation), _trace(trace), *places, *texts)


def _trace(steps: Any) -> tuple[TraceStep, ...]:
    return tuple(TraceStep(Span(*at), message, Stage(part)) for at, message, part in steps)


def _spans(spans: Any) -> tuple[Span, ...]:
    return tuple(Span(*span) for span in spans)
