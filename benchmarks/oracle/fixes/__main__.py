"""Run the oracle on fixes: python -m benchmarks.oracle.fixes --programs 4000."""

import sys
from concurrent.futures import ProcessPoolExecutor

import click

from benchmarks.oracle.fixes.trial import try_fixes


@click.command(context_settings={"show_default": True})
@click.option("--programs", default=4000, type=click.IntRange(1), help="How many to generate.")
@click.option("--seed", default=0, type=click.IntRange(0), help="The first program's seed.")
@click.option("--dump", default=0, type=click.IntRange(0), help="Wrong fixes to show.")
@click.option("--jobs", default=1, type=click.IntRange(1), help="Worker processes.")
def main(programs: int, seed: int, dump: int, jobs: int) -> None:
    """Run programs before and after --fix. Exit with 1 if any fix is wrong."""
    with ProcessPoolExecutor(jobs) as pool:
        trials = list(pool.map(try_fixes, range(seed, seed + programs), chunksize=10))
    wrong = sorted((each for each in trials if each.fault), key=lambda each: len(each.before.text))
    for trial in wrong[:dump]:
        click.echo(trial)
    click.echo(f"programs        {programs}")
    click.echo(f"with a finding  {sum(each.has_finding for each in trials)}")
    click.echo(f"edited          {sum(each.after != each.before for each in trials)}")
    click.echo(f"wrong           {len(wrong)}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
