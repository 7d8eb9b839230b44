"""What a model's features hold that they must not: its target, or values from later rows."""

from collections.abc import Hashable, Iterator

from leaklint.domain.column_names import encoded_in
from leaklint.domain.data import DUMMIES, EVERY, RECODED, Column, Data, Input, NumbersOf, Reach
from leaklint.domain.facts import Learns, Lookahead, Step, Training, in_order
from leaklint.domain.names import is_regressor
from leaklint.domain.rows import Role, are_synthetic
from leaklint.domain.sites import Site
from leaklint.lineage.record import Lineage


def model_inputs(lineage: Lineage) -> Iterator[tuple[Training, Data]]:
    """The features that each model learns from, and those of the held-out rows that score it."""
    for training in lineage.facts.trainings:
        yield training, training.features
    for each in lineage.assessments:
        if each.scores and each.held_out and not each.evaluation.features.series:
            for training in each.trainings[:1]:
                # The held-out rows get their label from a run of their own through the same line.
                known = training.features.taints.union(
                    t for t in each.target_taints if t.needs_proof
                )
                places = {ahead.site.place for ahead in in_order(known, Lookahead)}
                features = each.evaluation.features
                again = [a for a in in_order(features.taints, Lookahead) if a.site.place in places]
                yield training, features.cleared(again)


def lookaheads(
    lineage: Lineage, training: Training, features: Data
) -> Iterator[tuple[Lookahead, Site]]:
    """What reads later rows for the features, each with the evidence that the rows are temporal."""
    target = training.target
    # A model of one series has only a target.
    if not training.supervised or (target is None and features.series):
        return
    temporal = features.timeline.evidence or lineage.time_in_columns(features.rows)
    for taint in in_order(features.taints, Lookahead):
        alters_the_series = taint.fills_gaps or taint.smooths
        if taint.starts_a_window and (target is None or target.looking_ahead):
            continue  # The label follows the window.
        if taint.smooths and not (taint.evidence or _is_forecast(taint, features, target)):
            continue
        if (evidence := taint.evidence or temporal) and (
            alters_the_series or target is None or not _only_labels(taint, features, target)
        ):
            yield taint, evidence


def awaiting_a_model(lineage: Lineage) -> Iterator[tuple[Data, Lookahead, Site]]:
    """Fills from later rows in a training side that no model in sight learns from."""
    facts = lineage.facts
    trained = {each.origin for training in facts.trainings for each in training.features.rows}
    for data in facts.kept:
        fills = [each for each in in_order(data.taints, Lookahead) if each.fills_gaps]
        if (
            fills
            and data.rows
            and all(
                each.path and each.origin not in trained and facts.role(each) is Role.TRAIN
                for each in data.rows
            )
        ):
            for fill in fills:
                if evidence := fill.evidence or data.timeline.evidence:
                    yield data, fill, evidence


def _is_forecast(smoother: Lookahead, features: Data, target: Data | None) -> bool:
    """The target is read from the series that was smoothed. A recording is filtered to label it."""
    if target is None:
        return False
    smoothed = (each for each in features.parts if smoother in each.taints)
    columns = {
        cell[:2] for each in smoothed for cell in each.inputs if cell.name not in (None, EVERY)
    }
    return smoother in target.taints or any(cell[:2] in columns for cell in target.whole.inputs)


def _only_labels(ahead: Lookahead, features: Data, target: Data) -> bool:
    """It is taken for the label's alone, unless a column that it made is a feature by name."""
    if ahead not in target.taints:
        return False
    named = [ahead in each.taints for name, each in features.columns.items() if type(name) is str]
    # Unseen code that was given the whole table leaves the label's taint on every column.
    is_listed = features.rest is None and any(named) and not all(named)
    return not (is_listed and target.series) or bool(giveaways(features, target))


def forbidden_column(lineage: Lineage, features: Data) -> str | None:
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


def giveaways(features: Data, target: Data, model: str = "") -> list[object]:
    """The features from which the target can be computed, row by row."""
    if not _is_observed(features, target) or not _is_another_column(features, target):
        return []
    # Two windows of one column look alike, and need not hold the same rows.
    is_placed = all(each.offset is not Reach.WINDOW for each in target.whole.inputs)
    if is_placed and target.name is not None and features.columns.get(target.name) == target.whole:
        return [target.name]
    if dummies := _other_dummies(features, target):
        return [dummies]
    needed = _made_from(target.whole)
    if not needed:
        return []
    if is_regressor(model) and _is_among_the_numbers(features, target):
        return [target.name]
    if not all(map(features.holds, needed)):
        windows = {each.in_window for each in needed}
        return [name for name, column in features.columns.items() if windows <= column.inputs]
    named = [
        name
        for name, column in features.columns.items()
        if name is not None and column.inputs.intersection(needed)
    ]
    found = named or sorted({each.name for each in needed}, key=str)
    # A key that the code computes, such as a month, may pick another column each time.
    is_certain = target.name in found or all(
        isinstance(each.name, str | int) or isinstance(each.table, Step) for each in needed
    )
    return found if is_certain else []


def _other_dummies(features: Data, target: Data) -> Hashable:
    """The target is one of a column's full set of dummies, and the only one that was dropped."""
    key = DUMMIES, (source := encoded_in(target.name))
    gone = [name for name in features.dropped if str(name).startswith(f"{source}_")]
    is_full = all(key in each.origin.mentioned for each in target.rows)
    is_kept = gone == [target.name] and features.columns.get(key) == target.whole
    return key if is_full and is_kept else None


def _is_among_the_numbers(features: Data, target: Data) -> bool:
    """A column that a regressor can learn as it stands holds numbers."""
    is_recoded = any((RECODED, target.name) in each.origin.mentioned for each in target.rows)
    return not (target.taints or is_recoded) and all(
        each.name == target.name and features.holds(each._replace(table=NumbersOf(each.table)))
        for each in target.whole.inputs
    )


def _is_observed(features: Data, target: Data) -> bool:
    """Cluster ids, and the labels of made-up data, are computed from the features on purpose."""
    label = target.whole
    if any(isinstance(taint, Step) and taint.learns is Learns.CLUSTERS for taint in label.taints):
        return False
    made_up = are_synthetic(features.rows)
    return not made_up or any(each.name == target.name for each in label.inputs)


def _is_another_column(features: Data, target: Data) -> bool:
    """Whether the target is one column of the same rows, and not the features themselves."""
    if not target.series or set(features.rows) != set(target.rows):
        return False
    if isinstance(target.name, int) and any(isinstance(name, str) for name in features.dropped):
        return False  # the column at that position may be one that was dropped by name
    # What one key gives may be a matrix, of which the features and the target are different parts.
    one_key = {each.name for each in features.whole.inputs | target.whole.inputs} == {target.name}
    return not features.series or not (
        features.whole == target.whole or (features.array and one_key)
    )


def _made_from(label: Column) -> list[Input]:
    """The cells that decide a row's label, if all of them are known."""
    cells = [
        each for each in label.inputs if isinstance(each.offset, int) or each.offset is Reach.WINDOW
    ]
    traced = all(isinstance(each.offset, int) and each.name not in (None, EVERY) for each in cells)
    return cells if traced else []
