"""A finding as JSON for the cache, and back."""

from typing import Any

from leaklint.core.findings import Finding, Fix, Severity, Stage, TraceStep
from leaklint.core.spans import Edit, Span


def finding_record(finding: Finding) -> list[Any]:
    texts = {name: getattr(finding, name) for name in _TEXT_FIELDS}
    return [texts, finding.severity, finding.span, finding.stage, finding.trace, finding.fix]


_TEXT_FIELDS = ("code", "name", "message", "help", "fingerprint")


def finding_from(texts: Any, severity: str, span: Any, stage: str, trace: Any, fix: Any) -> Finding:
    return Finding(
        **texts,
        severity=Severity(severity),
        span=Span(*span),
        stage=Stage(stage),
        trace=tuple(TraceStep(Span(*at), message, Stage(part)) for at, message, part in trace),
        fix=fix and Fix(fix[0], tuple(Edit(Span(*at), text) for at, text in fix[1])),
    )
