"""LK401. Features that hold the target, or all that it was made from."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.data import DUMMIES
from leaklint.lineage.features import forbidden_column, giveaways
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    causes: set[object] = set()
    for training in lineage.facts.trainings:
        features, target = training.features, training.target or training.loss_labels
        if not training.supervised or training.may_choose_columns:
            continue
        table = lineage.name(features.rows, "the features")
        if forbidden := forbidden_column(lineage, features):
            message = f"the features hold `{forbidden}`, which the settings forbid"
            yield Report(training.site, Stage.TRAIN, message, f"drop `{forbidden}` from {table}")
        elif target and (columns := giveaways(features, target, training.name)):
            if (cause := (target.whole.inputs, *columns)) in causes:
                continue
            causes.add(cause)
            name = f"the target `{target.name}`" if isinstance(target.name, str) else "the target"
            listed = ", ".join(dict.fromkeys(map(_shown, columns)))
            itself = target.name in columns
            yield Report(
                training.site,
                Stage.TRAIN,
                f"the features hold {name}" if itself else f"{name} can be computed from {listed}",
                f"drop {listed} from {table}",
                [
                    Note(each.origin.site, "columns come from here", Stage.SOURCE)
                    for each in features.rows[:1]
                ],
            )


def _shown(column: object) -> str:
    if isinstance(column, tuple) and column[:1] == (DUMMIES,):
        return f"the dummies of `{column[-1]}`"
    if isinstance(column, int):
        return "the last column" if column == -1 else f"the column at position {column}"
    return f"`{column}`" if isinstance(column, str) else "an unnamed column"
