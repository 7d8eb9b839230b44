"""Draw findings from projects that leaklint has never met, and replay the labels that they got.

    python -m benchmarks.first_contact draw CLONES BATCH
    python -m benchmarks.first_contact replay CLONES

`labels/repositories.csv` lists each batch's repositories and commits. CLONES holds a checkout of
each, in a folder called `owner+name`. `draw` writes `labels/batch-BATCH.csv` with an empty verdict
for each finding: true, harmless or false, or for an info, useful or useless.
"""

import csv
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import click

import leaklint
from leaklint.domain.assumptions import Basis

LABELS = Path(__file__).parent / "labels"
PLACE = ("repository", "path", "cell", "line", "code")
COLUMNS = (*PLACE, "level", "assumptions", "verdict")
FAILING_PER_REPOSITORY, INFOS_PER_REPOSITORY = 6, 1
WORDING = {
    basis.name: re.compile(".*".join(map(re.escape, basis.value.split("{}")))) for basis in Basis
}


def read(file):
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def findings_in(clones, repository, *, with_parts=False):
    """`with_parts` adds the other lines of a step, which a finding stands for as well."""
    folder = clones.resolve() / repository.replace("/", "+")
    for finding in leaklint.check(folder, fixes=False, jobs=None):
        messages = [each.message for each in finding.assumptions]
        assumptions = (name for name, text in WORDING.items() if any(map(text.fullmatch, messages)))
        row = {"repository": repository, "code": finding.code, "level": str(finding.severity)}
        row["assumptions"] = " ".join(assumptions)
        parts = [each.operation for each in finding.causes] if with_parts else []
        for span in (finding.span, *parts):
            path = Path(span.path).resolve().relative_to(folder).as_posix()
            yield row | {"path": path, "cell": str(span.cell or ""), "line": str(span.line)}


def place(row):
    return tuple(row[column] for column in PLACE)


def share(rows, verdict="true"):
    hits = sum(row["verdict"] == verdict for row in rows)
    return f"{hits} of {len(rows)} {verdict}" + (f" ({hits / len(rows):.0%})" if rows else "")


def failing(rows):
    return [row for row in rows if row["level"] != "info"]


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("clones", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("batch")
def draw(clones, batch):
    drawn = []
    for each in read(LABELS / "repositories.csv"):
        if each["batch"] == batch:
            found = list(findings_in(clones, each["repository"]))
            random.Random(each["commit"]).shuffle(found)
            infos = [row for row in found if row["level"] == "info"]
            drawn += failing(found)[:FAILING_PER_REPOSITORY] + infos[:INFOS_PER_REPOSITORY]
    with (LABELS / f"batch-{batch}.csv").open("x", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        table.writeheader()
        table.writerows(sorted(drawn, key=place))
    click.echo(f"{len(failing(drawn))} errors and warnings, {len(drawn)} findings in all")


@main.command()
@click.argument("clones", type=click.Path(exists=True, file_okay=False, path_type=Path))
def replay(clones):
    labelled = []
    for file in sorted(LABELS.glob("batch-*.csv")):
        rows = read(file)
        infos = [row for row in rows if row["level"] == "info"]
        click.echo(f"{file.stem}, first contact: {share(failing(rows))}; {share(infos, 'useful')}")
        labelled += failing(rows)
    repositories = dict.fromkeys(row["repository"] for row in labelled)
    found = (row for each in repositories for row in findings_in(clones, each, with_parts=True))
    today = {place(row): row for row in sorted(found, key=lambda row: row["level"] != "info")}
    kept = [row | today[place(row)] for row in labelled if place(row) in today]
    before, after = (Counter(row["verdict"] for row in each) for each in (labelled, failing(kept)))
    for verdict, count in sorted(before.items()):
        click.echo(f"{after[verdict]} of {count} labelled {verdict} still fail a build")
    for row in labelled:
        if row["verdict"] == "true" and not failing([today.get(place(row), {"level": "info"})]):
            click.echo(f"  lost: {' '.join(place(row))}")

    # A kind of assumption keeps its rule's level at 90%, is an info above 50%, and else is dropped.
    groups = defaultdict(list)
    for row in labelled:
        for group in (row["code"], *(row["assumptions"].split() or ["proven"])):
            groups[group].append(row)
    for group, rows in sorted(groups.items()):
        click.echo(f"{group:20} {share(rows)} on first contact")


if __name__ == "__main__":
    main()
