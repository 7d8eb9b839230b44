"""Each finding with its code, its trace and its help, for a terminal."""

from collections.abc import Iterator

from leaklint.report.concise import label
from leaklint.report.digest import Entry, digest
from leaklint.report.excerpts import excerpt
from leaklint.report.run import Run
from leaklint.report.text import (
    LEVEL_STYLES,
    Style,
    aligned,
    counted,
    impact_label,
    printable,
    width,
)


def render(run: Run) -> str:
    blocks = ["\n".join(_block(entry, run)) + "\n" for entry in digest(run.findings, run.places)]
    if run.summary:
        blocks.append(_summary(run) + "\n")
    return "\n".join(blocks)


def _block(entry: Entry, run: Run) -> Iterator[str]:
    finding = entry.finding
    colour, span = run.colour, finding.span
    lines = excerpt(span, run.places)
    digits = max([2, *(len(str(line.number)) for line in lines if line)])

    def gutter(number: int | str, sign: str) -> str:
        return Style.BLUE.paint(f"{number:>{digits}}{sign}", colour)

    yield f"{label(finding, colour)} {Style.BOLD.paint(printable(finding.message), colour)}"
    yield f"{gutter('', '-->')} {run.places.address(span)}"
    if lines:
        yield gutter("", " |")
    for line in lines:
        if line is None:
            yield gutter("..", " |")
            continue
        yield f"{gutter(line.number, ' |')} {line.before}{line.marked}{line.after}".rstrip()
        if line.marked or line.number == span.line:
            carets = LEVEL_STYLES[finding.severity].paint("^" * (width(line.marked) or 1), colour)
            yield f"{gutter('', ' |')} {' ' * width(line.before)}{carets}"

    trace = [
        (printable(message), run.places.seen_from(span, place), run.places.quote(place))
        for place, message, _ in finding.evidence
    ]
    for message, where, code in aligned(trace):
        yield f"{gutter('', ' =')} {message} {Style.DIM.paint(where, colour)}  {code}".rstrip()
    for place, message, _ in finding.assumptions:
        where = Style.DIM.paint(f"({run.places.seen_from(span, place)})", colour)
        yield f"{gutter('', ' =')} {printable(message)} {where}"
    if impact := impact_label(finding):
        yield f"{gutter('', ' =')} {impact}"
    for copy in entry.copies:
        yield f"{gutter('', ' =')} also at {run.places.address(copy.span)}"

    advice = f"{printable(finding.help)} (leaklint --explain {finding.code})".lstrip()
    yield f"{Style.GREEN.paint('help:', colour)} {advice}"


def _summary(run: Run) -> str:
    totals = [LEVEL_STYLES[level].paint(text, run.colour) for level, text in run.totals().items()]
    summary = f"Checked {counted(run.files_checked, 'file')}: {', '.join(totals) or 'no findings'}."
    summary = f"{summary} {run.understood()}".rstrip()
    if fixable := sum(finding.fixable for finding in run.findings):
        summary += f" {fixable:,} can be fixed: preview with --diff, apply with --fix."
    return summary
