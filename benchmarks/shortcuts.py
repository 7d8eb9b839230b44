"""Check that no finding depends on the code that leaklint skips, and list any that does.

python -m benchmarks.shortcuts PATH ...
"""

import math
import sys
from contextlib import contextmanager
from unittest.mock import patch

import click

import leaklint
from leaklint.checking.entry_points import EntryPoints
from leaklint.interpret import inlining, modules, programs, samples
from leaklint.source.statements import Statement

CHOSEN = EntryPoints.of


class Everything(frozenset):
    """It is false where the index chose nothing: in such a file, LK001 is not reported."""

    def __contains__(self, name):
        return name not in self.unit_tests


def every_entry_point(self, path, *, loads_a_stage):
    starts = Everything(CHOSEN(self, path, loads_a_stage=loads_a_stage) or ())
    starts.unit_tests, is_test_module = self._unit_tests(path)
    return None if is_test_module else starts


@contextmanager
def without_shortcuts():
    """Have this process parse and run every file, definition and call, but for the unit tests."""
    with (
        patch.object(EntryPoints, "of", every_entry_point),
        patch.object(inlining, "STEPS_BEFORE_SUMMARIES", math.inf),
        patch.object(inlining, "STEPS_BEFORE_FEW_REPEATS", math.inf),
        patch.object(samples, "STEPS_WORTH_REUSING", math.inf),
        patch.object(programs, "is_display", lambda statement, module: False),
        patch.object(modules, "_variables_bound", lambda code: None),
        patch.object(Statement, "methods", property(lambda self: {})),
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
