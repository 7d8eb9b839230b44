"""GitHub Actions workflow commands, which annotate a pull request."""

from leaklint.core.findings import Finding, Severity
from leaklint.report.places import Places
from leaklint.report.run import Run
from leaklint.report.text import headline, printable

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def render(run: Run) -> str:
    return "".join(_command(finding, run.places) for finding in run.findings)


def _command(finding: Finding, places: Places) -> str:
    span = finding.span
    properties: dict[str, str | int] = {
        "title": f"leaklint {finding.code} ({finding.name})",
        "file": printable(places.path(span)),
        "line": places.raw_line(span),
    }
    if span.cell is None:
        properties["endLine"] = span.end_line
        if span.line == span.end_line:  # GitHub takes no columns on a range of several lines.
            properties |= {"col": span.column, "endColumn": span.end_column}
    # The job's log shows the message alone, so it repeats the place.
    lines = [
        f"{places.address(span)}: {finding.code} {headline(finding)}",
        *(f"{step.message}: {places.seen_from(span, step.span)}" for step in finding.trace),
        f"help: {finding.help}",
    ]
    listed = ",".join(
        f"{key}={str(value).translate(_PROPERTY_ESCAPES)}" for key, value in properties.items()
    )
    message = "\n".join(map(printable, lines)).translate(_MESSAGE_ESCAPES)
    return f"::{_COMMANDS[finding.severity]} {listed}::{message}\n"
