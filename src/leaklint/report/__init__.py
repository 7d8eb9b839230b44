"""Findings as text, for people and for other programs. A format is imported when asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from leaklint.core.findings import Finding, TraceStep
from leaklint.report.places import Places
from leaklint.report.run import Run
from leaklint.report.tables import lineage_table, render_rules, render_statistics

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
) -> str:
    """The whole report, which ends in a newline unless it is empty.

    Paths under `root` are shown relative to it. `summary` is the last line of `full`.
    """
    if output_format not in FORMATS:
        raise ValueError(f"unknown output format {output_format!r}")
    render_run: Callable[[Run], str] = import_module(f"{__name__}.{output_format}").render
    return render_run(Run(findings, files_checked, Places(read, root), colour, summary))


def render_lineage(
    steps: Sequence[TraceStep],
    *,
    read: Callable[[Path], Document],
    root: Path,
    colour: bool = False,
) -> str:
    return lineage_table(steps, Places(read, root), colour)
