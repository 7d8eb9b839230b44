"""The tables of `--list-rules`, `--statistics` and `--show-lineage`."""

from collections import Counter
from collections.abc import Sequence

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding, TraceStep
from leaklint.report.places import Places
from leaklint.report.text import Style, aligned, printable


def render_rules() -> str:
    return _table(
        [
            (rule.code, rule.name, rule.severity if rule.on_by_default else "off", rule.summary)
            for rule in RULES.values()
        ]
    )


def render_statistics(findings: Sequence[Finding]) -> str:
    """How often each rule was reported, most frequent first."""
    counts = Counter((finding.code, finding.name) for finding in findings)
    digits = len(str(max(counts.values(), default=0)))
    ranked = sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
    return _table([(f"{count:>{digits}}", code, name) for (code, name), count in ranked])


def render_lineage(
    name: str, studies: Sequence[Sequence[TraceStep]], places: Places, *, colour: bool = False
) -> str:
    return "\n".join(
        Style.BOLD.paint(f"{printable(name)}: study {number} of {len(studies)}", colour)
        + f"\n{_study(steps, places, colour)}"
        for number, steps in enumerate(studies, 1)
    )


def _study(steps: Sequence[TraceStep], places: Places, colour: bool) -> str:
    rows = [(places.address(step.span), step.stage, printable(step.message)) for step in steps]
    return "".join(
        f"{address}  {Style.BLUE.paint(stage, colour)}  {message}\n"
        f"{Style.DIM.paint('    ' + places.quote(step.span), colour)}\n"
        for (address, stage, message), step in zip(aligned(rows), steps, strict=True)
    )


def _table(rows: Sequence[Sequence[str]]) -> str:
    return "".join("  ".join(row) + "\n" for row in aligned(rows))
