"""Count the models that are followed from data to score, and the causes for which others are not.

python -m benchmarks.models_followed PROJECT ...
"""

import re
from collections import Counter
from pathlib import Path

import click

from leaklint.checking.checker import Checker
from leaklint.checking.options import Options


@click.command(help=__doc__)
@click.argument("projects", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--list", "listed", is_flag=True, help="Print each model that was not followed.")
def main(projects, listed):
    seen, followed, causes = 0, 0, Counter()
    for project in projects:
        result = Checker([project], Options(select=["LK003"], ignore=["LK001"])).run()
        seen, followed = seen + result.coverage.seen, followed + result.coverage.followed
        click.echo(f"{result.coverage.followed:>5} of {result.coverage.seen:<5} {project.name}")
        for finding in result.findings:
            causes[re.sub("`.*`|this code", "X", finding.message.partition(": ")[2])] += 1
            if listed:
                click.echo(
                    f"  {finding.path}:{finding.cell or ''}:{finding.line} {finding.message}"
                )
        for failure in result.failures:
            click.echo(f"  {failure.path}: {failure.cause}")
    click.echo(f"{followed} of {seen} models followed ({followed / max(seen, 1):.0%})")
    for cause, count in causes.most_common():
        click.echo(f"{count:>5} {cause}")


if __name__ == "__main__":
    main()
