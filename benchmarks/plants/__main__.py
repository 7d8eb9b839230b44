"""Plant leaks one at a time in public projects, and count how many leaklint finds.

    python -m benchmarks.plants CLONES --part unread

`projects.csv` lists the repositories and commits. CLONES holds a checkout of each, in a folder
called `owner+name`. The checkouts are only read: plants go into a temporary copy.
"""

import csv
import difflib
import gc
from collections import Counter, defaultdict
from pathlib import Path

import click

from benchmarks.plants.drawing import drawn
from benchmarks.plants.scripts import Project
from benchmarks.plants.trials import outcomes

PROJECTS = Path(__file__).with_name("projects.csv")


def difference(folder, plant):
    original = (folder / plant.path).read_text("utf-8-sig", "replace")
    lines = difflib.unified_diff(original.splitlines(), plant.text.splitlines(), lineterm="")
    return "\n".join(list(lines)[2:])


@click.command(help=__doc__)
@click.argument("clones", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--part", type=click.Choice(["tuning", "unread"]), default="tuning")
@click.option("--show", is_flag=True, help="Print each plant as a diff, and check nothing.")
def main(clones, part, show):
    gc.set_threshold(100_000)  # The analyser allocates much and frees little.
    with PROJECTS.open(encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if row["part"] == part]
    tallies = defaultdict(Counter)
    for row in rows:
        folder = clones / row["repository"].replace("/", "+")
        if not folder.is_dir():
            raise click.ClickException(f"{folder} is missing")
        plants = drawn(Project.at(folder), row["commit"])
        results = (
            [difference(folder, each) for each in plants] if show else outcomes(folder, plants)
        )
        for plant, result in zip(plants, results, strict=True):
            click.echo(f"{row['repository']} {plant.path}:{plant.line} {plant.kind} {result}")
            for group in (
                () if show else (f"plant: {plant.kind}", f"project: {row['kind']}", "total")
            ):
                tallies[group][result] += 1
    for group, tally in sorted(tallies.items()):
        found, total = tally["found"], tally.total()
        click.echo(
            f"{group:35} {found} of {total} ({found / total:.0%}), and {tally['info']} infos"
        )


if __name__ == "__main__":
    main()
