"""A group-by that is written by hand: a loop that masks a table with each value of a column."""

from collections.abc import Hashable

from leaklint.domain.data import Data, mix
from leaklint.domain.relations import covers
from leaklint.domain.rows import Interval, Split, Style, without_cuts
from leaklint.domain.sites import Site
from leaklint.effects.state import State
from leaklint.effects.tables.masks import sides


def mask_of_group(state: State, data: Data, own: Data, site: Site) -> Data | None:
    """`data == own`, in a loop over all the rows of `data` or over their distinct values."""
    if data.element or not (data.series and data.name is not None and own.element and own.series):
        return None
    loop = next((e for e in state.loops[::-1] if e.over and e.over.rows == own.rows), None)
    source = own.rows
    if len(source) == 1 and not source[0].path:
        source = source[0].origin.summarises or source
    source = without_cuts(source, lambda part: part.split.tests_missing)
    # A loop over some of the values may choose one side of a split.
    if loop is None or not covers(source, data.rows):
        return None
    # A range of the loop's rows may be those that come before the item.
    known = {part for each in source for part in each.path}
    if any(isinstance(p.side, Interval) and p not in known for e in data.rows for p in e.path):
        return None
    # The two arms of a test take different groups.
    cut = ("group", data.name, loop, own.whole.inputs, *state.guards)
    split = Split(site, Style.VALUE, column=data.name, loop=loop)
    picks = sides(state, data.rows, cut, split)
    return data.holding(mix([data.whole, own.whole]))._replace(picks=picks)


def group_keys(state: State, data: Data) -> tuple[Hashable, ...]:
    """The columns whose groups a computation across the rows of `data` is made for, one by one."""
    if data.grouping:
        return data.grouping.keys
    keys = []
    for part in data.rows[0].path[::-1] if data.rows else ():
        if part.split.style is not Style.VALUE:
            break  # The group is a data set of its own, which has been split since.
        if part.is_a_group and part.split.loop in state.loops:
            keys.append(part.split.column)
    return tuple(dict.fromkeys(keys[::-1]))
