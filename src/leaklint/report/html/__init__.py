"""One self-contained page for a reviewer. It has no script and loads nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding, Impact, Severity
from leaklint.core.version import VERSION
from leaklint.report.digest import Entry, digest
from leaklint.report.excerpts import excerpt
from leaklint.report.html.flow import picture, stage_title
from leaklint.report.places import Places, within_file
from leaklint.report.run import Run
from leaklint.report.text import counted, impact_label, printable

_CONTEXT_LINES = 2
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render(run: Run) -> str:
    by_section: defaultdict[tuple[Impact, str], list[Entry]] = defaultdict(list)
    for entry in digest(run.findings, run.places):
        by_section[entry.finding.impact, run.places.path(entry.finding.span)].append(entry)
    codes = sorted({finding.code for finding in run.findings})
    totals = "".join(f'<b class="tag {level}">{text}</b>' for level, text in run.totals().items())
    sections = "".join(
        _section(number, path, entries, run.places)
        for number, ((_, path), entries) in enumerate(by_section.items())
    )
    page = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>leaklint: {counted(len(run.findings), "finding")}</title>
<style>
{files(__name__).joinpath("style.css").read_text(encoding="utf-8")}{_filter_styles(codes)}</style>
</head>
<body>
<header><h1>Data leakage report</h1>{totals}
<span>{counted(run.files_checked, "file")} checked by leaklint {VERSION}</span>
<p>{run.understood()}</p></header>
{_index(run, list(by_section.values())) if len(run.findings) > 1 else ""}
<main>
{sections or '<p class="clean">No findings.</p>'}
</main>
</body>
</html>
"""
    # As ASCII, the page survives a redirect from a terminal of any encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _filter_styles(codes: Sequence[str]) -> str:
    """Choosing a rule hides whatever is filed under other rules only."""
    return "".join(
        f"body:has(#only-{code}:checked) .filed:not(.{code}) {{ display: none }}\n"
        for code in codes
    )


def _index(run: Run, sections: Sequence[Sequence[Entry]]) -> str:
    """A file links to the first section that shows a finding of it, perhaps as a copy."""
    findings = run.findings
    by_file: dict[str, tuple[int, list[Finding]]] = {}
    for number, entries in enumerate(sections):
        for finding in (each for entry in entries for each in (entry.finding, *entry.copies)):
            by_file.setdefault(run.places.path(finding.span), (number, []))[1].append(finding)
    by_rule: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_rule[finding.code].append(finding)
    rules = "".join(
        f'<label title="{escape(RULES[code].summary)}">'
        f'<input type="radio" name="rule" id="only-{code}">'
        f"<span><b>{code}</b> {RULES[code].name}</span>{_counts(found)}</label>\n"
        for code, found in sorted(by_rule.items())
    )
    links = "".join(
        f'<a class="{_filed_under(found)}" href="#file-{number}" title="{_text(path)}">'
        f"<span><bdi>{_text(path)}</bdi></span>{_counts(found)}</a>\n"
        for path, (number, found) in by_file.items()
    )
    return (
        '<nav><h2>Rules</h2><label><input type="radio" name="rule" checked>'
        f"<span>All rules</span>{_counts(findings)}</label>\n{rules}<h2>Files</h2>{links}</nav>"
    )


def _counts(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return "".join(
        f'<b class="tag {level}" title="{level}">{counts[level]}</b>'
        for level in Severity
        if counts[level]
    )


def _filed_under(findings: Sequence[Finding]) -> str:
    return " ".join(["filed", *sorted({finding.code for finding in findings})])


def _section(number: int, path: str, entries: Sequence[Entry], places: Places) -> str:
    findings = [entry.finding for entry in entries]
    return (
        f'<section id="file-{number}" class="{_filed_under(findings)}"><h2>{_text(path)}</h2>\n'
        f"{''.join(_card(*entry, places) for entry in entries)}</section>\n"
    )


def _card(finding: Finding, copies: Sequence[Finding], places: Places) -> str:
    code = "".join(_code_lines(finding, places))
    trace = "".join(
        f"<tr><th>{stage_title(step.stage, finding)}</th><td>{_prose(step.message)}</td>"
        f'<td class="where">{escape(places.seen_from(finding.span, step.span))}</td>'
        f'<td class="quote">{escape(places.quote(step.span))}</td></tr>'
        for step in finding.evidence
    )
    assumptions = "".join(
        f'<p class="assumed">{_prose(step.message)} '
        f'<span class="where">({escape(places.seen_from(finding.span, step.span))})</span></p>'
        for step in finding.assumptions
    )
    label = impact_label(finding)
    impact = label and f'<span class="impact {finding.impact}">{label}</span>'
    others = "".join(f"<li>{escape(places.address(copy.span))}</li>" for copy in copies)
    fix = "<span>\u00b7 fixable with <code>--fix</code></span>" if finding.fixable else ""
    parts = [
        f'<article class="{_filed_under([finding])} {finding.severity}">',
        f'<p class="rule"><b class="tag">{finding.severity}</b><b>{finding.code}</b> '
        f"{_text(finding.name)}{impact}{fix}"
        f'<span class="where">{within_file(finding.span)}</span></p>',
        f"<h3>{_prose(finding.message)}</h3>",
        picture(finding),
        code and f"<pre>{code}</pre>",
        trace and f'<div class="trace"><table>{trace}</table></div>',
        assumptions,
        f'<p class="help"><b>Help:</b> {_prose(finding.help)}</p>',
        others and f'<div class="copies"><b>Also at:</b><ul>{others}</ul></div>',
        "</article>\n",
    ]
    return "".join(parts)


def _code_lines(finding: Finding, places: Places) -> Iterator[str]:
    for line in excerpt(finding.span, places, _CONTEXT_LINES):
        if line is None:
            yield "<span><i>\u22ee</i></span>"
        else:
            marked = line.marked and f"<mark>{escape(line.marked)}</mark>"
            yield f"<span><i>{line.number}</i>{escape(line.before)}{marked}"
            yield f"{escape(line.after)}</span>"


def _text(text: str) -> str:
    return escape(printable(text))


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", _text(text))
