"""Findings as text, for people and for other programs. A format is imported when asked for."""

from collections.abc import Callable
from importlib import import_module

from leaklint.report.run import Run

FORMATS: tuple[str, ...] = ("full", "concise", "json", "lsp", "sarif", "github", "gitlab", "html")


def render(output_format: str, run: Run) -> str:
    """The whole report, which ends in a newline unless it is empty."""
    if output_format not in FORMATS:
        raise ValueError(f"unknown output format {output_format!r}")
    render_run: Callable[[Run], str] = import_module(f"{__name__}.{output_format}").render
    return render_run(run)
