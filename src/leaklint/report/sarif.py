"""SARIF 2.1.0, as GitHub code scanning reads it."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding, Severity
from leaklint.core.pages import rule_page
from leaklint.core.spans import Span
from leaklint.core.version import VERSION
from leaklint.report.flow import flow
from leaklint.report.json import dumped
from leaklint.report.places import Places, naming_cell
from leaklint.report.run import Run
from leaklint.report.text import headline

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# GitHub computes `primaryLocationLineHash` itself, and warns of a value that differs.
_FINGERPRINT_KEY = "leaklintFingerprint/v1"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_LINK_LOOKALIKE = re.compile(r"\[([^\[\]]*)\]\(")


def render(run: Run) -> str:
    codes = sorted({finding.code for finding in run.findings})
    results = [
        {
            "ruleId": finding.code,
            "ruleIndex": codes.index(finding.code),
            "level": _LEVELS[finding.severity],
            "message": {"text": _message(finding)},
            "locations": [_location(finding.span, run.places)],
            "partialFingerprints": {_FINGERPRINT_KEY: finding.fingerprint},
            "properties": {
                "impact": finding.impact,
                "assumptions": [step.message for step in finding.assumptions],
            },
            **_evidence(finding, run.places),
        }
        for finding in run.findings
    ]
    driver = {"name": "leaklint", "version": VERSION, "rules": [_rule(code) for code in codes]}
    only_run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return dumped({"$schema": _SCHEMA, "version": "2.1.0", "runs": [only_run]})


def _rule(code: str) -> dict[str, object]:
    rule, page = RULES[code], rule_page(code)
    return {
        "id": code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary}. See `leaklint --explain {code}`."},
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"tags": ["correctness", "data-leakage"]},
    }


def _message(finding: Finding) -> str:
    """GitHub shows a related location only if the message links to it."""
    lines = [_literal(naming_cell(finding.span, headline(finding)))]
    if finding.trace:
        labels = (re.sub(r"[\[\]\\]", r"\\\g<0>", _braced(step.message)) for step in finding.trace)
        lines.append(", ".join(f"[{label}]({link})" for link, label in enumerate(labels, 1)))
    return "\n".join([*lines, _literal(f"help: {finding.help}")])


def _literal(text: str) -> str:
    return _LINK_LOOKALIKE.sub(r"\\[\1\\](", _braced(text))


def _braced(text: str) -> str:
    """A single brace would open a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")


def _evidence(finding: Finding, places: Places) -> dict[str, object]:
    if not finding.trace:
        return {}
    steps, _ = flow(finding)
    thread = [{"location": _location(step.span, places, step.message)} for step in steps]
    return {
        "relatedLocations": [
            {"id": link, **_location(step.span, places, step.message)}
            for link, step in enumerate(finding.trace, 1)
        ],
        "codeFlows": [{"threadFlows": [{"locations": thread}]}],
    }


def _location(span: Span, places: Places, message: str = "") -> dict[str, object]:
    region = {"startLine": places.raw_line(span)}
    if span.cell is None:
        region.update(startColumn=span.column, endLine=span.end_line, endColumn=span.end_column)
    path = places.path(span)
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))
    location: dict[str, object] = {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}
    }
    if message:
        location["message"] = {"text": _literal(naming_cell(span, message))}
    return location
