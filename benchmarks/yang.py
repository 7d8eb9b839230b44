"""Compare leaklint with the expected results of Yang et al.'s test inputs, file by file.

    python -m benchmarks.yang CLONE

CLONE is a checkout of malusamayo/leakage-analysis.
"""

import re
from pathlib import Path

import click

import leaklint

FAMILIES = {
    "preprocessing": {"LK101", "LK102", "LK103", "LK104", "LK402"},
    "overlap": {"LK201", "LK203", "LK205", "LK206"},
}
EXPECTATION = re.compile(r'^\s*template\("([^"]+)",\s*\[\s*(\]?)', re.MULTILINE)


@click.command(help=__doc__)
@click.argument("clone", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(clone):
    for family, codes in FAMILIES.items():
        tests = (clone / "tests" / f"test_{family}.py").read_text(encoding="utf-8")
        expectations = EXPECTATION.findall(tests)
        agreed = 0
        for name, is_empty in expectations:
            found = leaklint.check(clone / "tests" / "inputs" / name, select=["ALL"], fixes=False)
            reported = sorted({finding.code for finding in found} & codes)
            if bool(reported) == bool(is_empty):
                click.echo(f"{family}: {name} gives {', '.join(reported) or 'nothing'}")
            else:
                agreed += 1
        click.echo(f"{family}: {agreed} of {len(expectations)} files agree")


if __name__ == "__main__":
    main()
