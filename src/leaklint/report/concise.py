"""One line for each finding."""

from leaklint.core.findings import Finding
from leaklint.report.run import Run
from leaklint.report.text import LEVEL_STYLES, Style, headline, printable


def render(run: Run) -> str:
    return "".join(
        f"{Style.BOLD.paint(run.places.address(finding.span), run.colour)}: "
        f"{label(finding, run.colour)} {printable(headline(finding))}\n"
        for finding in run.findings
    )


def label(finding: Finding, colour: bool) -> str:
    return LEVEL_STYLES[finding.severity].paint(f"{finding.severity}[{finding.code}]", colour)
