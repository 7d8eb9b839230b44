"""What two values have in common, for one to stand for both."""

from collections.abc import Hashable

from leaklint.domain.data import MYSTERY, Column, Data, Nature
from leaklint.domain.rows import Order
from leaklint.domain.values import Const, Derived, Unknown


def information(value: object) -> int:
    if isinstance(value, Const):
        return int(value.value is not None)
    return 2 if isinstance(value, Unknown) else 3 if isinstance(value, Derived) else 4


def form_of(data: Data) -> Hashable:
    line = data.timeline
    shape = (data.element, data.series, data.positions, data.picks, data.grouping)
    disorder = None if line.order in (Order.AS_READ, Order.BY_TIME) else line.order
    return (*shape, disorder, line.windows is None)


def merge_tables(yes: Data, no: Data) -> Data:
    if yes.series or no.series:
        name = yes.name if yes.name == no.name else None
        merged = yes.holding(_either(yes.whole, no.whole), name)._replace(
            positions=yes.positions and no.positions, picks=yes.picks
        )
    else:
        dropped = yes.dropped | no.dropped
        columns = {
            name: _either(yes.columns.get(name), no.columns.get(name))
            for name in {**yes.columns, **no.columns}
            if name not in dropped or (name in yes.columns and name in no.columns)
        }
        rest = _either(yes.rest, no.rest) if yes.rest or no.rest else None
        label = _either(yes.label, no.label) if yes.label or no.label else None
        merged = yes._replace(columns=columns, rest=rest, dropped=dropped, label=label)
    timeline = yes.timeline._replace(
        indexed=yes.timeline.indexed or no.timeline.indexed,
        disturbed=max(yes.timeline.disturbed, no.timeline.disturbed),
    )
    if timeline.arrangement != no.timeline.arrangement:
        timeline = timeline._replace(
            arrangement=frozenset((timeline.arrangement, no.timeline.arrangement))
        )
    return merged._replace(
        array=yes.array or no.array, stacked=yes.stacked or no.stacked, timeline=timeline
    ).temporal(no.timeline.evidence)


def _either(a: Column | None, b: Column | None) -> Column:
    if a is None or b is None or a is b:
        return a or b or MYSTERY
    inputs = a.inputs & b.inputs
    if inputs != a.inputs or inputs != b.inputs:
        inputs |= MYSTERY.inputs
    return Column(a.taints | b.taints, inputs, common_nature(a, b))


def common_nature(a: Column, b: Column) -> Nature:
    """A column that one arm parses as dates holds dates in the other too."""
    known = {a.nature, b.nature} - {Nature.PLAIN}
    return known.pop() if len(known) == 1 else Nature.PLAIN
