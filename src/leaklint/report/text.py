"""Making the user's text safe to show, and measuring and colouring it."""

import unicodedata
from collections.abc import Sequence
from enum import StrEnum

from leaklint.core.findings import Finding, Severity

# Controls, invisible and bidirectional marks, lone surrogates, line and paragraph separators.
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


def printable(text: str) -> str:
    """One line of text that can neither drive a terminal nor reorder what follows it."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE_CATEGORIES else char
        for char in text
    )


def width(text: str) -> int:
    """The terminal columns that printable text takes."""
    return len(text) if text.isascii() else sum(map(_char_width, text))


def _char_width(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in ("W", "F") else 1


def aligned(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The rows, with every column but the last padded to one width."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)][:-1]
    return [
        [cell + " " * (size - width(cell)) for cell, size in zip(row, widths, strict=False)]
        + [row[-1]]
        for row in rows
    ]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def impact_label(finding: Finding) -> str:
    return f"{finding.impact} impact" if finding.is_leak else ""


def headline(finding: Finding, *, spell_out: bool = False) -> str:
    """The message with its impact, and with whether it assumes anything or, spelt out, what."""
    assumed = [step.message if spell_out else "assumed" for step in finding.assumptions]
    remarks = "; ".join(filter(None, dict.fromkeys([impact_label(finding), *assumed])))
    return f"{finding.message} ({remarks})" if remarks else finding.message


class Style(StrEnum):
    """Each value is an ANSI select-graphic-rendition parameter."""

    BOLD = "1"
    DIM = "2"
    RED = "1;31"
    GREEN = "1;32"
    YELLOW = "1;33"
    BLUE = "1;34"
    CYAN = "1;36"

    def paint(self, text: str, colour: bool) -> str:
        return f"\x1b[{self}m{text}\x1b[0m" if colour else text


LEVEL_STYLES = {
    Severity.ERROR: Style.RED,
    Severity.WARNING: Style.YELLOW,
    Severity.INFO: Style.CYAN,
}
