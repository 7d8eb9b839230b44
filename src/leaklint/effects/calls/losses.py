"""The labels that a loss compares a network's output with."""

from collections.abc import Sequence

from leaklint.domain.data import EVERY, Data
from leaklint.domain.facts import Evaluation, in_order
from leaklint.domain.values import Table, Value
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import settled
from leaklint.library.api import Kind


def note_labels(values: Sequence[Value]) -> None:
    """A training loop shows its target only here."""
    tables = [each.data for each in map(settled, values[:2]) if isinstance(each, Table)]
    if len(tables) < 2:
        return
    output, labels = tables
    for each in in_order(output.taints, Evaluation):
        is_network = isinstance(each.model, Estimator) and each.model.kind is Kind.NETWORK
        if is_network and _label_the_rows(labels, each.features):
            each.loss_labels = labels._replace(columns={_name_of(labels): labels.whole})


def _label_the_rows(labels: Data, features: Data) -> bool:
    """A network may be given a sequence, and be asked for some later part of it."""
    if features.series or features.timeline.windows or labels.rows != features.rows:
        return False
    cells = labels.whole.inputs
    if labels.element and (labels.name is not None or any(type(e.name) is int for e in cells)):
        return False  # A cell of one row, whose other cells may have been picked in any way.
    traced = all(each.name not in (None, EVERY) and each.offset == 0 for each in cells)
    return labels.series and bool(cells) and traced


def _name_of(labels: Data) -> object:
    """A batch of labels has lost the name of its column."""
    first, *others = labels.whole.inputs
    return labels.name if others or labels.name is not None else first.name
