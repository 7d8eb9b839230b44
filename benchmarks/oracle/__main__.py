"""Run the oracle: python -m benchmarks.oracle --programs 5000."""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click

from benchmarks.oracle.comparison import REQUIRED_SHARE, Tally, compare
from benchmarks.oracle.generator import FAMILIES


@click.command(context_settings={"show_default": True})
@click.option("--family", default="pipelines", type=click.Choice(list(FAMILIES)))
@click.option("--programs", default=5000, type=click.IntRange(1), help="How many to generate.")
@click.option("--seed", default=0, type=click.IntRange(0), help="The first program's seed.")
@click.option("--dump", default=0, type=click.IntRange(0), help="Disagreements to show, per kind.")
@click.option("--jobs", default=1, type=click.IntRange(1), help="Worker processes.")
def main(family: str, programs: int, seed: int, dump: int, jobs: int) -> None:
    """Compare leaklint with execution. Exit with 1 on a false alarm or too many missed leaks."""
    with ProcessPoolExecutor(jobs) as pool:
        outcomes = pool.map(
            partial(compare, family=family), range(seed, seed + programs), chunksize=10
        )
        hidden = not sys.stderr.isatty()
        with click.progressbar(outcomes, programs, file=sys.stderr, hidden=hidden) as progress:
            tally = Tally(progress)
    for kind, disagreements in [("false alarm", tally.false_alarms), ("missed leak", tally.missed)]:
        for outcome in disagreements[:dump]:
            click.echo(f"# {kind}\n{outcome}")
    found = len(tally.leaky) - len(tally.missed)
    click.echo(f"programs      {programs}")
    click.echo(f"false alarms  {len(tally.false_alarms)} of {len(tally.clean)} clean programs")
    click.echo(f"leaks found   {found} of {len(tally.leaky)} ({tally.share_found:.1%})")
    sys.exit(bool(tally.false_alarms) or tally.share_found < REQUIRED_SHARE)


if __name__ == "__main__":
    main()
