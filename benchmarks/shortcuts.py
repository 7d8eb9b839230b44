"""Check that no finding depends on the code that leaklint skips, and list any that does.

python -m benchmarks.shortcuts PATH ...
"""

import sys
from contextlib import contextmanager
from unittest.mock import patch

import click

import leaklint
from leaklint.checking.graph import ImportGraph
from leaklint.interpret.relevance import Relevance


@contextmanager
def without_shortcuts():
    """Have this process analyse every file, definition and statement."""
    with (
        patch.object(ImportGraph, "worth_analysing", lambda self, entries, *_: set(entries)),
        patch.object(Relevance, "may_matter", lambda self, statement: True),
        patch.object(Relevance, "is_display", lambda self, statement: False),
    ):
        yield


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True))
def main(paths):
    quick = set(leaklint.check(paths, select="ALL", fixes=False))
    with without_shortcuts():
        plain = set(leaklint.check(paths, select="ALL", fixes=False))
    for label, findings in {"lost": plain - quick, "gained": quick - plain}.items():
        for each in sorted(findings, key=lambda each: each.span.order):
            click.echo(f"{label} {each.path}:{each.line} {each.code} {each.message}")
    click.echo(f"{len(quick)} findings with shortcuts, {len(plain)} without")
    sys.exit(quick != plain)


if __name__ == "__main__":
    main()
