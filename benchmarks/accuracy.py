"""Score leaklint on the labelled tuning notebooks, and list where it disagrees with the labels.

    python -m benchmarks.accuracy CLONE

CLONE is a checkout of tahh1/data-leakage-detection at 8103ad7e780c. Only the tuning files are
opened: the others are a test set that must not guide development.
"""

import csv
import hashlib
from collections import defaultdict
from pathlib import Path

import click

import leaklint

PREPROCESSING = {"LK101", "LK102", "LK103", "LK104", "LK402"}


def is_tuning(name):
    return int(hashlib.sha256(name.encode()).hexdigest(), 16) % 3 != 0


def tuning_files(clone):
    return sorted(path for path in clone.glob("data/Experiment1/*.py") if is_tuning(path.name))


def labels_of(clone):
    with (clone / "data" / "Additional Labeled Data.csv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter=";")
        return {row["File"].removesuffix(".py"): row for row in rows}


@click.command(help=__doc__)
@click.argument("clone", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(clone):
    files, labels = tuning_files(clone), labels_of(clone)
    flagged = defaultdict(list)
    for finding in leaklint.check(files, fixes=False):
        if finding.code in PREPROCESSING and finding.severity != "info":
            flagged[Path(finding.path).stem].append(f"{finding.code}:{finding.line}")
    positive = {file.stem for file in files if labels[file.stem]["preproc GT"] == "1.0"}
    for name in sorted(positive - flagged.keys()):
        click.echo(f"missed   {name}")
    for name in sorted(flagged.keys() - positive):
        click.echo(f"flagged  {name} {' '.join(flagged[name])}")
    hits = len(positive & flagged.keys())
    precision, recall = hits / len(flagged), hits / len(positive)
    click.echo(
        f"{len(files)} files, {len(positive)} labelled positive: precision {precision:.3f}, "
        f"recall {recall:.3f}, F1 {2 * precision * recall / (precision + recall):.3f}"
    )


if __name__ == "__main__":
    main()
