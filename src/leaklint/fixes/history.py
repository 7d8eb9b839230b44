"""What has been done to a table's values since they were read.

A statistic of one table suits another only if the same has been done to both: the mode of a
column that is already encoded cannot fill a column that is not.
"""

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from leaklint.domain.names import role_in
from leaklint.fixes import syntax, tables
from leaklint.fixes.changes import Change, changes_before, changes_on_earlier_passes
from leaklint.fixes.editing import require
from leaklint.fixes.scope import Scope, Unit
from leaklint.fixes.tables import Columns

_KEEP_VALUES = frozenset(
    "copy dropna drop_duplicates reset_index sort_values sort_index sample query head tail".split()
)
_ANY_TABLE = "<table>"


class Event(NamedTuple):
    """A statement that changes the values, and the variable that held them just before it."""

    unit: Unit
    name: str
    shape: tuple[str, ...]
    # It may remove the columns, but leaves the values of those that it keeps.
    only_chooses: bool = False


class History(NamedTuple):
    """`source` is where the values were read, or None if that is out of sight."""

    source: Unit | None
    events: list[Event]

    @property
    def shapes(self) -> list[tuple[str, ...]]:
        return [event.shape for event in self.events]

    def given_presence(self) -> "History":
        """The history of columns that are known to be there at its end."""
        return self._replace(events=[each for each in self.events if not each.only_chooses])


def history_of(scope: Scope, name: str, at: Unit, columns: Columns) -> History:
    require(not any(alters(each, columns) for each in changes_on_earlier_passes(scope, name, at)))
    events: list[Event] = []
    while True:
        for change in changes_before(scope, name, at, columns):
            if change.rebinds:
                break
            if alters(change, columns):
                events.append(_event(name, change, columns))
        else:
            return History(None, events[::-1])
        unit = change.unit
        value = _assigned(unit, name)
        parent = _parent(scope, value, unit) if value else None
        require(unit.always_precedes(at) or parent == name)
        if value is None or parent is None:
            return History(unit, events[::-1])
        if not keeps(value, columns):
            chooses = bool(columns) and _only_chooses(value, columns)
            events.append(Event(unit, parent, _shape(value, name, parent), chooses))
        name, at = parent, unit


def alters(change: Change, columns: Columns) -> bool:
    """Whether a statement changes any of the columns, other than by filling gaps."""
    unit, write = change
    if write is None:
        return True
    touched = tables.columns_in(write.target)
    if columns and touched and columns.isdisjoint(touched):
        return False
    value = unit.value
    if value is None or syntax.root_name(value) != write.name:
        return True
    if write.in_place and unit.target is not None:
        own = tables.columns_in(value) == touched and syntax.callee(value) == "fillna"
        return not (own and len(syntax.chain(value)) == 3 and tables.holds_statistic(value))
    if isinstance(unit.node, cst.Expr) and syntax.callee(value) == "fillna":
        return not tables.holds_statistic(value)
    return not keeps(value, columns)


def keeps(value: cst.BaseExpression, columns: Columns) -> bool:
    """Whether an expression is a table with the columns as they were, for some or all rows."""
    first, *links = syntax.chain(value)
    for at, link in enumerate(links):
        if isinstance(link, cst.Call) and (members := tables.stacked(link)):
            return (
                bool(columns) and keeps(members[0], columns) and _all_keep(links[at + 1 :], columns)
            )
    return isinstance(first, cst.Name) and _all_keep(links, columns)


def _all_keep(links: list[cst.BaseExpression], columns: Columns) -> bool:
    return all(keeps_link(link, columns) for link in links)


def keeps_link(link: cst.BaseExpression, columns: Columns) -> bool:
    if isinstance(link, cst.Call):
        if tables.drops_columns(link):
            gone = syntax.strings_of(tables.dropped(link))
            return bool(columns and gone and columns.isdisjoint(gone))
        name = syntax.callee(link)
        if name == "fillna":
            return tables.holds_statistic(link)
        if name == "join":
            return bool(columns) and len(link.args) == 1
        return name == "drop" or (name in _KEEP_VALUES and not syntax.keyword(link, "axis"))
    if not isinstance(link, cst.Subscript):
        return syntax.attribute_of(link) in ("loc", "iloc")
    index = syntax.index_of(link)
    if isinstance(index, cst.List):
        return bool(columns and columns <= (syntax.strings_of(index) or frozenset()))
    picks_rows = index is None or isinstance(
        index, cst.Comparison | cst.UnaryOperation | cst.BinaryOperation
    )
    by_rows = picks_rows or syntax.attribute_of(link.value) in ("loc", "iloc")
    return by_rows and len(link.slice) == 1


def _assigned(unit: Unit, name: str) -> cst.BaseExpression | None:
    """The expression that a variable comes from. For one side of a split, what was split."""
    value = unit.value
    if isinstance(unit.target, cst.Name) or value is None:
        return value
    targets = [syntax.name_of(each) for each in syntax.elements_of(unit.target)]
    if name not in targets:
        return None
    sources = syntax.elements_of(value)
    if isinstance(value, cst.Call) and tables.is_split(value):
        sources = [each for each in syntax.positional(value) for _ in range(2)]
    return sources[targets.index(name)] if len(sources) == len(targets) else None


def _parent(scope: Scope, value: cst.BaseExpression, at: Unit) -> str | None:
    """The table that an expression is made from."""
    return next((name for name in _candidates(value) if _is_data(scope, name, at)), None)


def _candidates(value: cst.BaseExpression) -> Iterator[str]:
    first, *links = syntax.chain(value)
    call = next((each for each in (first, *links) if isinstance(each, cst.Call)), None)
    name = syntax.callee(call) or ""
    if call and (tables.is_function(call) or name in ("transform", "fit_transform")):
        given = None if name.startswith(("read", "load")) else syntax.argument(call, 0, "data")
        if given:
            yield from _candidates(next(iter(syntax.elements_of(given)), given))
    elif isinstance(first, cst.BinaryOperation):
        yield from _candidates(first.left)
    elif isinstance(first, cst.Name):
        yield first.value


def _is_data(scope: Scope, name: str, at: Unit) -> bool:
    earlier = scope.changes(name, 0, at.position)
    return not any(isinstance(each.node, cst.Import | cst.ImportFrom) for each in earlier)


def _event(name: str, change: Change, columns: Columns) -> Event:
    unit = change.unit
    written = change.write.name if change.write else name
    value = unit.value if isinstance(unit.node, cst.Expr) and change.write else None
    chooses = bool(columns and value and _only_chooses(value, columns))
    return Event(unit, name, _shape(unit.node, name, written), chooses)


def _only_chooses(value: cst.BaseExpression, columns: Columns) -> bool:
    first, *links = syntax.chain(value)
    return isinstance(first, cst.Name) and all(
        keeps_link(link, columns)
        or syntax.callee(link) in ("drop", "select_dtypes")
        or (isinstance(link, cst.Subscript) and isinstance(syntax.index_of(link), cst.Name))
        for link in links
    )


def _shape(node: cst.CSTNode, *own: str) -> tuple[str, ...]:
    sided = [name for name in syntax.variables(node) if role_in(name)]
    tokens = syntax.shape(node, dict.fromkeys([*own, *sided], _ANY_TABLE))
    return tuple("transform" if token == "fit_transform" else token for token in tokens)
