"""leaklint's own JSON, for scripts."""

import json
from collections.abc import Iterable

from leaklint.core.findings import Finding, TraceStep
from leaklint.core.spans import Span
from leaklint.report.places import Places
from leaklint.report.run import Run

_VERSION = 1


def render(run: Run) -> str:
    findings = [_finding(finding, run.places) for finding in run.findings]
    models = {"models": run.coverage._asdict()} if run.coverage else {}
    report = {"version": _VERSION, "files_checked": run.files_checked, **models}
    return dumped({**report, "findings": findings}, indent=2)


def dumped(value: object, indent: int | None = None) -> str:
    """ASCII JSON, which reads the same whatever the encoding of the terminal."""
    return json.dumps(value, indent=indent) + "\n"


def _finding(finding: Finding, places: Places) -> dict[str, object]:
    return {
        "code": finding.code,
        "name": finding.name,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        **_start(finding.span, places),
        "end_line": finding.end_line,
        "end_column": finding.end_column,
        "trace": _steps(finding.trace, places),
        "impact": finding.impact,
        "assumptions": _steps(finding.assumptions, places),
        "fixable": finding.fixable,
        "fingerprint": finding.fingerprint,
    }


def _steps(steps: Iterable[TraceStep], places: Places) -> list[dict[str, object]]:
    return [{**_start(step.span, places), "message": step.message} for step in steps]


def _start(span: Span, places: Places) -> dict[str, object]:
    return {"path": places.path(span), "cell": span.cell, "line": span.line, "column": span.column}
