"""A table, array or series: its rows, and what shaped each of its columns."""

import re
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from dataclasses import dataclass
from enum import auto
from typing import NamedTuple

from leaklint.core.tags import Tag
from leaklint.domain.heap import clock
from leaklint.domain.rows import Rows, Timeline, Windows
from leaklint.domain.sites import Site


class Taint:
    """Something that happened to values, and that travels with all that is computed from them."""

    __slots__ = ()

    @property
    def needs_proof(self) -> bool:
        """Whether the taint counts only on a column that is certainly there."""
        return False


@dataclass(frozen=True, slots=True)
class Listed(Taint):
    """Values whose categories or bins are given, so that their dummies learn none from the rows."""


@dataclass(frozen=True, slots=True)
class Variants(Taint):
    """Several results for one sample, one under another, such as a clip's and its noisy copy's."""


Taints = frozenset[Taint]
NO_TAINTS: Taints = frozenset()


class Reach(Tag):
    """How a value reads a column, other than from one row at a fixed offset."""

    WINDOW = auto()
    STATISTIC = auto()
    GROUP = auto()


class InWindow(NamedTuple):
    """A cell that a window's value holds, among those of other rows."""

    offset: int


class Input(NamedTuple):
    """A column as it was first seen. A name of `EVERY` stands for all of its table's columns."""

    table: Hashable
    name: Hashable
    offset: int | Reach | InWindow = 0

    @property
    def in_window(self) -> "Input":
        return self._replace(offset=InWindow(self.offset)) if isinstance(self.offset, int) else self


class BuiltName(NamedTuple):
    """The key of the columns that the code names with a text such as `lag_*`."""

    text: str

    def fits(self, name: Hashable, *, surely: bool) -> bool:
        """It is sure if the last unknown part is a number, such as a lag or a window's width."""
        head, _, tail = re.escape(self.text).rpartition(r"\*")
        pattern = head.replace(r"\*", ".+") + (r"\d+" if surely else ".+") + tail
        return isinstance(name, str) and re.fullmatch(pattern, name) is not None


class SomeName(NamedTuple):
    """The key of a column whose name is a value out of sight, so that it may be any column."""

    value: Hashable


class NumbersOf(NamedTuple):
    """As the table of an input, it says that the column is there only if it holds numbers."""

    table: Hashable


EVERY = object()
# With a name, the key of the dummy columns that were made from that column. Among the dropped
# names, it says that any column may have been encoded under a longer name.
DUMMIES = "<dummies>"
INDEX = "<index>"
# With a name, among the mentioned ones: the code recodes that column, which may so hold text.
RECODED = "<recoded>"
_SOME_POSITION = "<some position>"
UNTRACED = Input(None, None)


class Nature(Tag):
    PLAIN = auto()
    TIME = auto()
    DURATION = auto()
    CALENDAR = auto()
    MISSING = auto()
    FILLED_FORWARD = auto()
    RANDOM = auto()
    LENGTH = auto()


class Column(NamedTuple):
    taints: Taints = NO_TAINTS
    inputs: frozenset[Input] = frozenset()
    nature: Nature = Nature.PLAIN
    constants: tuple[tuple[Rows, Hashable], ...] = ()
    # After a first write to some rows: the inputs that stand for what the other rows may hold.
    unwritten: frozenset[Input] = frozenset()

    def tainted(self, taints: Iterable[Taint]) -> "Column":
        return Column(self.taints.union(taints), self.inputs, self.nature, self.constants)

    def reaching(self, reach: Reach) -> "Column":
        inputs = frozenset(Input(table, name, reach) for table, name, _ in self.inputs)
        return Column(self.taints, inputs, self.nature)

    def windowed(self, *, own_row: bool) -> "Column":
        """A value computed over a window of this column, which may hold the row itself."""
        column = self.reaching(Reach.WINDOW)
        own = [each.in_window for each in self.inputs if own_row and isinstance(each.offset, int)]
        return column._replace(inputs=column.inputs.union(own))

    def identified(self, name: Hashable) -> "Column":
        """A column that is made in part from what we did not trace is an input in its own right."""
        vague = {i for i in self.inputs if i.name in (None, EVERY) or i.offset is Reach.WINDOW}
        if not vague:
            return self
        return self._replace(inputs=(self.inputs - vague) | {Input(object(), name)})

    def shifted(self, steps: int) -> "Column":
        inputs = frozenset(
            Input(table, name, offset + steps if isinstance(offset, int) else offset)
            for table, name, offset in self.inputs
            if not (steps and isinstance(offset, InWindow))
        )
        return Column(self.taints, inputs, self.nature)


BLANK = Column()
MYSTERY = Column(inputs=frozenset({UNTRACED}))


def mix(columns: Iterable[Column]) -> Column:
    """A column that is computed from all of `columns`."""
    taints: set[Taint] = set()
    inputs: set[Input] = set()
    for column in columns:
        taints |= column.taints
        inputs |= column.inputs
    return Column(frozenset(taints), frozenset(inputs)) if taints or inputs else BLANK


def unseen_columns(taints: Taints = NO_TAINTS) -> Column:
    return Column(taints, frozenset({Input(object(), EVERY)}))


class Grouping(NamedTuple):
    """`inside` is set on the one group that a function or a loop body is looking at."""

    keys: tuple[Hashable, ...]
    inside: bool = False
    by_time: bool = False
    window: bool = False
    holds_own_row: bool = False
    # The first and the last row of a window that is being defined, counted from the row itself.
    frame: tuple[float, float] | None = None


class Data(NamedTuple):
    rows: Rows
    columns: Mapping[Hashable, Column]
    rest: Column | None = None
    dropped: frozenset[Hashable] = frozenset()
    series: bool = False
    array: bool = False
    # One row, batch or window at a time: a statistic of it does not compute across the table.
    element: bool = False
    transposed: bool = False
    # The values are the positions of the rows, fit to index aligned data with.
    positions: bool = False
    # A mask: the rows where it holds, and those where it does not.
    picks: tuple[Rows, Rows] | None = None
    grouping: Grouping | None = None
    grain: tuple[Hashable, ...] = ()
    timeline: Timeline = Timeline()
    stacked: Site | None = None
    label: Column | None = None
    # The framework whose table this is, where that is known.
    library: str = ""

    @property
    def name(self) -> Hashable:
        return next(iter(self.columns), None) if self.series else None

    @property
    def parts(self) -> list[Column]:
        return [*self.columns.values(), self.rest] if self.rest else [*self.columns.values()]

    @property
    def has_times(self) -> bool:
        return any(column.nature is Nature.TIME for column in self.parts)

    @property
    def whole(self) -> Column:
        parts = self.parts
        return parts[0] if len(parts) == 1 else mix(parts)

    @property
    def taints(self) -> Taints:
        taints = self.rest.taints if self.rest else NO_TAINTS
        for column in self.columns.values():
            if column.taints and column.taints is not taints:
                taints = taints | column.taints if taints else column.taints
        return taints

    def column(self, name: Hashable) -> Column:
        known = self.columns.get(name)
        if known is None and isinstance(name, str):
            known = self.columns.get((DUMMIES, name.rpartition("_")[0]))
        if known is not None:
            return known
        if self.rest is None:
            return Column(self.taints, MYSTERY.inputs)
        built = [self.columns[each].taints for each in self._built_like(name, surely=True)]
        inputs = frozenset(
            Input(each.table, name, each.offset) if each.name is EVERY else each
            for each in self.rest.inputs
            if each.name is EVERY or each.offset is Reach.GROUP
        )
        inputs = inputs or frozenset({Input(self.rest.inputs, name)})
        return Column(self.rest.taints.union(*built), inputs, self.rest.nature)

    def may_have(self, name: Hashable) -> bool:
        return name in self.columns or (self.rest is not None and name not in self.dropped)

    def _built_like(self, name: Hashable, *, surely: bool = False) -> list[Hashable]:
        return [n for n in self.columns if type(n) is BuiltName and n.fits(name, surely=surely)]

    @property
    def looking_ahead(self) -> frozenset[Hashable]:
        """The columns with a taint that counts only while they are certainly there."""
        ahead = {taint for taint in self.taints if taint.needs_proof}
        if not ahead:
            return frozenset()
        return frozenset(name for name, each in self.columns.items() if ahead & each.taints)

    def holding(self, column: Column, name: Hashable = None) -> "Data":
        """A series over the same rows."""
        return self.flattened()._replace(
            columns={name: column},
            rest=None,
            dropped=frozenset(),
            series=True,
            positions=False,
            picks=None,
            label=None,
        )

    def having(self, columns: Mapping[Hashable, Column], rest: Column | None = None) -> "Data":
        """A frame over the same rows."""
        return self._replace(
            columns=columns, rest=rest, series=False, positions=False, picks=None, label=None
        )

    def select(self, names: Iterable[Hashable]) -> "Data":
        return self.having({name: self.column(name) for name in names})

    def assign(self, name: Hashable, column: Column) -> "Data":
        return self._replace(columns={**self.columns, name: column}, series=False, picks=None)

    def drop(self, names: Iterable[Hashable]) -> "Data":
        gone = frozenset(names)
        gone = gone.union(*map(self._built_like, gone))
        columns = {name: each for name, each in self.columns.items() if name not in gone}
        if DUMMIES in self.dropped:
            # A name that we do not know may be that of a known column's encoding.
            others = " ".join(str(name) for name in gone if name not in self.columns)
            columns |= self.select(n for n in columns if str(n) in others).blurred().columns
        if any(isinstance(name, str) and name not in self.columns for name in gone):
            # Any column that is known only by its position may be the one that went.
            gone |= {name for name in columns if isinstance(name, int)} | {_SOME_POSITION}
            moved = [columns.pop(name) for name in list(columns) if isinstance(name, int)]
            columns |= {(_SOME_POSITION, at): Column(c.taints) for at, c in enumerate(moved)}
        return self._replace(columns=columns, dropped=self.dropped | gone)

    def each_column(self, change: Callable[[Column], Column]) -> "Data":
        columns = {name: change(column) for name, column in self.columns.items()}
        return self._replace(columns=columns, rest=self.rest and change(self.rest))

    def tainted(self, taints: Iterable[Taint]) -> "Data":
        added = frozenset(taints)
        return self.each_column(lambda column: column.tainted(added)) if added else self

    def cleared(self, taints: Iterable[Taint]) -> "Data":
        gone = frozenset(taints)
        return self.each_column(lambda column: column._replace(taints=column.taints - gone))

    def blurred(self, but: Container[Hashable] = ()) -> "Data":
        """Some of the columns, we do not know which: only those in `but` are proved to be there."""
        table = object()
        columns = {
            name: column
            if name in but
            else column._replace(
                taints=frozenset(taint for taint in column.taints if not taint.needs_proof),
                inputs=frozenset(
                    {Input(table, name), *(i for i in column.inputs if i.offset is Reach.GROUP)}
                ),
            )
            for name, column in self.columns.items()
        }
        rest = Column(
            self.rest.taints if self.rest else NO_TAINTS, frozenset({Input(table, EVERY)})
        )
        return self._replace(columns=columns, rest=rest, series=False, picks=None)

    def numbers(self, but: Container[Hashable] = ()) -> "Data":
        """All the columns that hold numbers, of which only those in `but` are known."""

        def if_numbers(name: Hashable, was: Column | None, vague: Column) -> Column:
            if was is None or name in but or any(each[1:] != (name, 0) for each in was.inputs):
                return vague
            cells = frozenset(Input(NumbersOf(each.table), name) for each in was.inputs)
            return vague._replace(inputs=cells or vague.inputs)

        data = self.blurred(but)
        columns = {n: if_numbers(n, self.columns[n], each) for n, each in data.columns.items()}
        rest = data.rest and if_numbers(EVERY, self.rest, data.rest)
        return data._replace(columns=columns, rest=rest)

    def encoded(self, taints: Iterable[Taint]) -> "Data":
        """Each column as it was or in an encoded form, we do not know which."""
        rest = (self.rest or unseen_columns()).tainted(taints)
        return self._replace(rest=rest, dropped=self.dropped | {DUMMIES}, series=False, picks=None)

    def remade(self, taints: Taints = NO_TAINTS) -> "Data":
        """New columns, each computed from all of the old ones."""
        whole = self.whole
        kept = frozenset(each for each in whole.inputs if each.offset is Reach.GROUP)
        rest = unseen_columns(whole.taints | taints)
        return self.flattened().having({}, rest._replace(inputs=rest.inputs | kept))

    def blended(self, taints: Taints) -> "Data":
        """As `remade`, where no old column is left out of the new ones."""
        cells = frozenset(each for each in self.whole.inputs if each.offset == 0)
        data = self.remade(taints)._replace(dropped=self.dropped.union(self.columns))
        return data.each_column(lambda column: column._replace(inputs=column.inputs | cells))

    def holds(self, wanted: Input) -> bool:
        """Whether a column is certainly among these, or was used to compute one of them."""
        if any(wanted in column.inputs for column in self.parts):
            return True
        return (
            self.rest is not None
            and wanted._replace(name=EVERY) in self.rest.inputs
            and wanted.name not in self.dropped
            and not (isinstance(wanted.name, int) and _SOME_POSITION in self.dropped)
            and wanted.name not in self.columns
            and not self._may_have_lost(wanted.name)
        )

    def _may_have_lost(self, name: Hashable) -> bool:
        """Whether a column that went may be this one under another name, or its encoding."""
        if isinstance(name, SomeName):
            return bool(self.dropped - {DUMMIES})
        gone = self.dropped if DUMMIES in self.dropped else ()
        return any(str(name) in str(each) for each in gone)

    def temporal(self, evidence: Site | None) -> "Data":
        if evidence is None or self.timeline.evidence is not None:
            return self
        return self._replace(timeline=self.timeline._replace(evidence=evidence))

    def in_windows(self, windows: Windows | None, inner: Windows | None = None) -> "Data":
        if (windows, inner) == (self.timeline.windows, self.timeline.inner_windows):
            return self
        return self._replace(timeline=self.timeline._replace(windows=windows, inner_windows=inner))

    def flattened(self) -> "Data":
        """Its first axis may no longer count the windows that it was made of."""
        return self.in_windows(self.timeline.windows) if self.timeline.inner_windows else self

    def regrouped(self) -> "Data":
        """Its first axis has become an inner one. Only rows that are temporal still overlap."""
        return self if self.element or self.timeline.evidence else self.in_windows(None)

    def disturbed(self) -> "Data":
        """The table after rows were dropped or moved, by something that is no split."""
        times = (*self.timeline.disturbed, next(clock))
        return self._replace(timeline=self.timeline._replace(disturbed=times))

    def mention(self, names: Iterable[Hashable]) -> None:
        for segment in self.rows:
            segment.origin.mentioned.update(names)
