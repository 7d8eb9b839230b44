"""Findings as text, for people and for other programs. A format is imported when asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.core.findings import Finding, TraceStep
from leaklint.core.models import Coverage
from leaklint.report.places import Places
from leaklint.report.run import Run
from leaklint.report.tables import lineage_table, render_rules, render_statistics
from leaklint.report.text import Style, printable

if TYPE_CHECKING:
    from leaklint.source.documents import Document

__all__ = ["FORMATS", "render", "render_lineage", "render_rules", "render_statistics"]

FORMATS: tuple[str, ...] = ("full", "concise", "json", "lsp", "sarif", "github", "gitlab", "html")


def render(
    output_format: str,
    findings: Sequence[Finding],
    *,
    files_checked: int,
    read: Callable[[Path], Document],
    root: Path,
    colour: bool = False,
    summary: bool = True,
    coverage: Coverage | None = None,
) -> str:
    """The whole report, which ends in a newline unless it is empty.

    Paths under `root` are shown relative to it. `summary` is the last line of `full`.
    """
    if output_format not in FORMATS:
        raise ValueError(f"unknown output format {output_format!r}")
    render_run: Callable[[Run], str] = import_module(f"{__name__}.{output_format}").render
    return render_run(Run(findings, files_checked, Places(read, root), colour, summary, coverage))


def render_lineage(
    name: str,
    studies: Sequence[Sequence[TraceStep]],
    *,
    read: Callable[[Path], Document],
    root: Path,
    colour: bool = False,
) -> str:
    places = Places(read, root)
    return "\n".join(
        Style.BOLD.paint(f"{printable(name)}: study {number} of {len(studies)}", colour)
        + f"\n{lineage_table(steps, places, colour)}"
        for number, steps in enumerate(studies, 1)
    )
