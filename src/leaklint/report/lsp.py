"""Language Server Protocol diagnostics as plain JSON values. The server publishes the same."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from leaklint.core.findings import Finding, Severity
from leaklint.core.spans import Span
from leaklint.report.json import dumped
from leaklint.report.places import Places
from leaklint.report.run import Run
from leaklint.report.text import headline

Json = dict[str, Any]

_SEVERITIES = {Severity.ERROR: 1, Severity.WARNING: 2, Severity.INFO: 3}
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def render(run: Run) -> str:
    def locate(span: Span) -> Json:
        return {"uri": saved_uri(span), "range": range_of(span, run.places, "utf-16")}

    by_uri: defaultdict[str, list[Json]] = defaultdict(list)
    for finding in run.findings:
        by_uri[saved_uri(finding.span)].append(diagnostic(finding, locate))
    return dumped([{"uri": uri, "diagnostics": found} for uri, found in by_uri.items()])


def saved_uri(span: Span) -> str:
    """Only an editor has URIs for cells, so elsewhere a fragment names the cell."""
    return Path(span.path).as_uri() + ("" if span.cell is None else f"#cell-{span.cell}")


def diagnostic(finding: Finding, locate: Callable[[Span], Json]) -> Json:
    """`locate` gives a span's LSP Location."""
    return {
        "range": locate(finding.span)["range"],
        "severity": _SEVERITIES[finding.severity],
        "code": finding.code,
        "source": "leaklint",
        "message": f"{headline(finding)}\nhelp: {finding.help}",
        "relatedInformation": [
            {"location": locate(step.span), "message": step.message} for step in finding.trace
        ],
    }


def range_of(span: Span, places: Places, encoding: str) -> Json:
    def position(line: int, column: int) -> Json:
        before = places.line(span, line)[: column - 1]
        return {"line": line - 1, "character": code_units(before, encoding)}

    return {
        "start": position(span.line, span.column),
        "end": position(span.end_line, span.end_column),
    }


def code_units(text: str, encoding: str) -> int:
    codec, unit_size = _CODECS[encoding]
    return len(text.encode(codec, "surrogatepass")) // unit_size
