"""LK401. Features that hold the target, or all that it was made from."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.data import DUMMIES, EVERY, Data, Reach
from leaklint.domain.facts import (
    Learns,
    Step,
)
from leaklint.domain.rows import Source
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import (
    Note,
)
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    causes: set[object] = set()
    for training in lineage.facts.trainings:
        features, target = training.features, training.target
        if not training.supervised or training.may_choose_columns:
            continue
        table = lineage.name(features.rows, "the features")
        if forbidden := _forbidden(lineage, features):
            message = f"the features hold `{forbidden}`, which the settings forbid"
            yield Report(training.site, Stage.TRAIN, message, f"drop `{forbidden}` from {table}")
        elif target and target.series and (columns := _giveaways(features, target)):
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
        column = column[-1]
    return f"`{column}`" if isinstance(column, str | int) else "an unnamed column"


def _forbidden(lineage: Lineage, features: Data) -> str | None:
    read = {each.name for each in features.whole.inputs}
    for name in sorted(lineage.hints.forbidden_features):
        in_rest = lineage.mentioned(features.rows, frozenset([name])) and any(
            features.holds(each._replace(name=name))
            for each in features.whole.inputs
            if each.name is EVERY
        )
        if name in features.columns or name in read or in_rest:
            return name
    return None


def _giveaways(features: Data, target: Data) -> list[object]:
    """The features that give the target away."""
    label = target.whole
    clustered = any(isinstance(m, Step) and m.learns is Learns.CLUSTERS for m in label.marks)
    # A program that makes up its data makes up the label from the features on purpose.
    invented = all(each.origin.source is Source.SYNTHETIC for each in features.rows) and not any(
        each.name == target.name for each in label.inputs
    )
    # What one key gives may be a matrix, of which the features and the target are different parts.
    one_key = {each.name for each in features.whole.inputs | label.inputs} == {target.name}
    if (
        clustered
        or invented
        or set(features.rows) != set(target.rows)
        or (features.series and (features.whole == label or (features.array and one_key)))
    ):
        return []
    if target.name is not None and features.columns.get(target.name) == label:
        return [target.name]
    needed = [each for each in label.inputs if each.offset not in (Reach.STATISTIC, Reach.GROUP)]
    traced = all(isinstance(each.offset, int) and each.name not in (None, EVERY) for each in needed)
    if not needed or not traced or not all(map(features.holds, needed)):
        return []
    named = [
        name
        for name, column in features.columns.items()
        if name is not None and column.inputs.intersection(needed)
    ]
    return named or sorted({each.name for each in needed}, key=str)
