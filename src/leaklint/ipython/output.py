"""Findings as a cell's output.

Front ends strip style sheets and know different themes, so every style is inline, text takes the
page's own colour, and backgrounds are translucent.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from pathlib import Path

from leaklint.core.findings import Finding, Severity, TraceStep
from leaklint.core.spans import Span
from leaklint.ipython.jobs import Output
from leaklint.report import full
from leaklint.report.digest import digest
from leaklint.report.excerpts import excerpt
from leaklint.report.places import Places
from leaklint.report.run import Run
from leaklint.report.text import impact_label, printable
from leaklint.source.documents import Document

_RGB = {Severity.ERROR: "229,72,77", Severity.WARNING: "214,148,0", Severity.INFO: "56,139,253"}
_CODE = "font-family:monospace;white-space:pre-wrap"
_FAINT = "opacity:0.75"
# JupyterLab reads the text between two dollar signs as mathematics.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"


class SessionPlaces(Places):
    """Names a cell by its prompt, since the kernel cannot see the cell's place in the notebook."""

    def __init__(self, read: Callable[[Path], Document], root: Path, counts: Sequence[int]) -> None:
        super().__init__(read, root)
        self._counts = counts

    def address(self, span: Span) -> str:
        if span.cell is None:
            return f"{printable(self.path(span))}:{span.line}"
        return f"In [{self._counts[span.cell - 1]}], line {span.line}"

    def seen_from(self, home: Span, span: Span) -> str:
        return self.address(span)


def render(findings: Sequence[Finding], places: Places, *, colour: bool, summary: bool) -> Output:
    run = Run(findings, 1, places, colour, summary=False)
    ordered = (
        each for entry in digest(findings, places) for each in (entry.finding, *entry.copies)
    )
    text, html = full.render(run), "".join(_card(finding, places) for finding in ordered)
    if summary:
        totals = f"leaklint: {', '.join(run.totals().values()) or 'no findings'}."
        text, html = f"{text}\n{totals}".lstrip("\n"), f"{html}<div>{totals}</div>"
    return {"text/plain": text.rstrip("\n"), "text/html": html} if text else {}


def _card(finding: Finding, places: Places) -> str:
    rgb = _RGB[finding.severity]
    trace = "".join(_trace_line(step, places) for step in finding.evidence)
    assumptions = "".join(
        f"<div><i>{_prose(step.message)}</i> "
        f'<span style="{_FAINT}">({escape(places.address(step.span))})</span></div>'
        for step in finding.assumptions
    )
    facts = " \u00b7 ".join(filter(None, [places.address(finding.span), impact_label(finding)]))
    return (
        f'<div class="leaklint {_NO_MATHS}" style="margin:6px 0;padding:8px 12px;line-height:1.5;'
        f'border-left:4px solid rgb({rgb});background-color:rgba({rgb},0.08)">'
        f"<div><b>{finding.severity}[{finding.code}] {_prose(finding.message)}</b></div>"
        f'<div style="{_FAINT}">{escape(facts)}</div>'
        f'<div style="{_CODE};margin:4px 0 6px;padding:4px 8px;'
        f'background-color:rgba(128,128,128,0.12)">{"<br>".join(_code(finding, places))}</div>'
        f"{trace}{assumptions}"
        f'<div style="margin-top:6px"><b>Help:</b> {_prose(finding.help)} '
        f'<span style="{_FAINT}">(leaklint --explain {finding.code})</span></div></div>'
    )


def _code(finding: Finding, places: Places) -> Iterator[str]:
    mark = f"background-color:rgba({_RGB[finding.severity]},0.28)"
    for line in excerpt(finding.span, places):
        if line is None:
            yield "\u22ee"
        else:
            marked = f'<span style="{mark}">{escape(line.marked)}</span>'
            yield f"{escape(line.before)}{marked}{escape(line.after)}"


def _trace_line(step: TraceStep, places: Places) -> str:
    return (
        f'<div><span style="display:inline-block;min-width:11em">{_prose(step.message)}</span> '
        f'<span style="display:inline-block;min-width:7em;{_FAINT}">'
        f"{escape(places.address(step.span))}</span> "
        f'<span style="{_CODE}">{escape(places.quote(step.span))}</span></div>'
    )


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", rf'<span style="{_CODE}">\1</span>', escape(printable(text)))
