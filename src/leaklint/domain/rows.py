"""Which rows a value holds: their origins, and the cuts and copies that led to them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import auto
from itertools import filterfalse
from typing import NamedTuple

from leaklint.core.tags import Tag
from leaklint.domain.heap import clock
from leaklint.domain.linear import Linear
from leaklint.domain.sites import Site

_MAX_SEGMENTS = 48
_MAX_POOLED_CUTS = 24
# A time of which nothing is known, so that it is never known to be later than another.
ANY_TIME = Linear.of(object())


class Role(Tag):
    TRAIN = auto()
    VALIDATION = auto()
    TEST = auto()


class Source(Tag):
    FILE = auto()
    SYNTHETIC = auto()
    SUMMARY = auto()
    UNDEFINED = auto()
    PARAMETER = auto()
    UNKNOWN = auto()


@dataclass(eq=False, slots=True)
class Origin:
    """A set of rows that shares none with any other origin."""

    source: Source
    site: Site
    role: Role | None = None
    # The name or path that suggested the role. A library that states the role leaves none.
    named: str | None = None
    events: bool = False
    # The loop that reads this file by a path that is not known, so each pass may read another.
    one_of_many: Hashable = None
    # It is read anew for each fold, or for each row of a validation set, such as a list of files.
    may_validate: bool = False
    # Stands in for the rows of a table that was filled with values that we lost track of.
    placeholder: bool = False
    # The times at which the code that gave these rows may have cut them.
    may_end_at: tuple[Linear, ...] = ()
    # For made-up numbers that count up by one, where they start and stop.
    counts: "Interval | None" = None
    summarises: "Rows" = ()
    keys: tuple[Hashable, ...] = ()
    as_of: Linear | None = None
    mentioned: set[Hashable] = field(default_factory=set)

    @property
    def has_stated_role(self) -> bool:
        """A library gave the role, and no name."""
        return self.role is not None and not self.named


class Order(Tag):
    AS_READ = auto()
    BY_TIME = auto()
    NEWEST_FIRST = auto()
    BY_OTHER_KEY = auto()
    SHUFFLED = auto()


class Windows(NamedTuple):
    """Where overlapping windows were cut. They are not sure to overlap if their step is unknown."""

    site: Site
    is_sure: bool = True


class Timeline(NamedTuple):
    """The evidence that rows are temporal, and the order that they are in."""

    evidence: Site | None = None
    order: Order = Order.AS_READ
    ordered_at: Site | None = None
    arrangement: Hashable = None
    indexed: bool = False
    windows: Windows | None = None
    # Windows that are not rows yet: those of one sample, or one that was cut along a later axis.
    inner_windows: Windows | None = None
    # Each time that rows were dropped or moved, which changes what a seeded split draws.
    disturbed: tuple[int, ...] = ()
    # The columns that became the levels of an index that has several.
    levels: tuple[Hashable, ...] = ()
    # The rows at the time when the index was last counted anew from zero.
    renumbered: "Rows" = ()

    @property
    def runs_backwards(self) -> bool:
        """Whether the rows are newest first, in the whole table or within each entity."""
        keys = self.arrangement if isinstance(self.arrangement, tuple) else ()
        return Order.NEWEST_FIRST in (self.order, *keys[-1:])


class Style(Tag):
    RANDOM = auto()
    BLOCKS = auto()  # unshuffled K-fold
    FORWARD = auto()  # each fold tests on the rows after its training rows
    POSITION = auto()
    TIME = auto()
    VALUE = auto()
    OPAQUE = auto()


class Draw(NamedTuple):
    """What decides, with its seed, which rows a random split holds out."""

    rows: "Rows"
    timeline: Timeline
    stratified: bool
    # The share or the number of rows that are held out, where the code spells it out.
    size: float | None
    made: int


@dataclass(eq=False, slots=True)
class Split:
    """One operation that cut rows, and how it chose them."""

    site: Site
    style: Style
    timeline: Timeline = field(default_factory=Timeline)
    built: Site | None = None
    column: Hashable = None
    seed: Hashable = None
    draw: Draw | None = None
    fold: bool = False
    validation: bool = False
    # The loop that cuts the rows anew on each pass.
    loop: Hashable = None
    grouped: bool = False
    ignores_groups: bool = False
    gap: float | None = 0
    looks_back_from: Linear | None = None
    # The times at which a cut that we could not follow may stop the rows.
    may_end_at: tuple[Linear, ...] = ()
    # The side that has one row for each value of `column`, if one has.
    thinned_side: bool | None = None
    tests_missing: bool = False
    # It compares a constant with a column that says nothing of where or when a row came from.
    bounds_a_measure: bool = False
    # It stands for two tests together, each of which has a cut of its own.
    joins_tests: bool = False

    @property
    def random(self) -> bool:
        return self.style is Style.RANDOM or (
            self.style is Style.POSITION and self.timeline.order is Order.SHUFFLED
        )

    @property
    def chronological(self) -> bool:
        return self.style in (Style.TIME, Style.FORWARD) or (
            self.style is Style.POSITION and self.timeline.evidence is not None and not self.random
        )


class Interval(NamedTuple):
    """Half open. A missing bound is the start or the end."""

    low: Linear | None
    high: Linear | None


class Side(Tag):
    KEPT = auto()
    HELD_OUT = auto()


class _Choice(NamedTuple):
    cut: int
    side: Hashable


class Part(_Choice):
    """One side of one cut. Equal cuts, made in different places, give equal parts."""

    split: Split

    def __new__(cls, cut: int, side: Hashable, split: Split) -> "Part":
        part = tuple.__new__(cls, (cut, side))
        part.split = split
        return part

    @property
    def is_category(self) -> bool:
        """Whether it takes the rows that hold one value of a column."""
        return self.split.style is Style.VALUE and not isinstance(self.side, bool | Interval)

    @property
    def is_a_group(self) -> bool:
        """Whether it takes the rows of the group that a loop has come to."""
        return self.side is True and self.split.style is Style.VALUE and self.split.loop is not None

    @property
    def redraws(self) -> bool:
        """Whether it takes rows from all over a table, whatever that was stacked from."""
        return self.split.style is not Style.VALUE and self.split.style is not Style.TIME


class Resampled(Tag):
    OVER = auto()
    BOOTSTRAP = auto()
    UNDER = auto()
    AUGMENTED = auto()
    DUPLICATED = auto()


@dataclass(eq=False, slots=True)
class Resampling:
    site: Site
    name: str
    how: Resampled
    rows: "Rows"
    in_loop: bool = False
    column: Hashable = None


class Segment(NamedTuple):
    origin: Origin
    path: tuple[Part, ...] = ()
    copies: tuple[Resampling, ...] = ()

    @property
    def is_split_off(self) -> bool:
        return any(part.side is Side.HELD_OUT for part in self.path)


Rows = tuple[Segment, ...]


def restrict(rows: Rows, *parts: Part) -> Rows:
    return tuple(
        Segment(origin, path + tuple(part for part in parts if part not in path), copies)
        for origin, path, copies in rows
    )


def without_cuts(rows: Rows, test: Callable[[Part], object]) -> Rows:
    """The rows as they would be if the cuts that pass a test had not been made."""
    return tuple(each._replace(path=tuple(filterfalse(test, each.path))) for each in rows)


def resampled(rows: Rows, resampling: Resampling) -> Rows:
    return tuple(Segment(origin, path, (*copies, resampling)) for origin, path, copies in rows)


def union(groups: Iterable[Rows]) -> Rows:
    segments = tuple(dict.fromkeys(segment for rows in groups for segment in rows))
    return segments if len(segments) <= _MAX_SEGMENTS else pooled(segments)


def pooled(segments: Sequence[Segment]) -> Rows:
    """One segment for each origin: some unknown part of what all of its segments have in common."""
    pools: dict[Origin, Segment] = {}
    for origin, path, copies in segments:
        pool = pools.get(origin, Segment(origin, path[:_MAX_POOLED_CUTS]))
        shared = tuple(part for part in pool.path if part in path)
        pools[origin] = Segment(origin, shared, pool.copies or copies)
    if not pools:
        return ()
    split = Split(segments[0].origin.site, Style.OPAQUE, may_end_at=(ANY_TIME,))
    return restrict(tuple(pools.values())[:_MAX_SEGMENTS], Part(-next(clock), True, split))


def are_synthetic(rows: Rows) -> bool:
    return all(segment.origin.source is Source.SYNTHETIC for segment in rows)


@dataclass(frozen=True, slots=True)
class Count:
    """The number of rows in a segment, as a term of a `Linear`."""

    segment: Segment
    order: int = field(default_factory=clock.__next__, compare=False)


@dataclass(frozen=True, slots=True)
class Extent:
    """The length of an array's later axis, as a term of a `Linear`."""

    rows: Rows
    axis: Hashable = None


@dataclass(frozen=True, slots=True)
class Latest:
    """The last time stamp of some rows, as a term of a `Linear`. With no rows, the present."""

    rows: Rows = ()


def length(rows: Rows) -> Linear:
    total = Linear()
    for segment in rows:
        total = total.plus(Linear.of(Count(segment)))
    return total


def counted(number: Linear) -> Rows:
    """The rows that `number` is exactly the length of, if any."""
    counts = [term for term, weight in number.terms if isinstance(term, Count) and weight == 1]
    if len(counts) < len(number.terms) or number.constant:
        return ()
    return tuple(count.segment for count in sorted(counts, key=lambda count: count.order))


def time_bounds(rows: Rows) -> list[tuple[Interval, Split]]:
    """The intervals of column values that every one of the rows is known to lie in."""
    return [
        (part.side, part.split)
        for part in (rows[0].path if rows else ())
        if isinstance(part.side, Interval)
        and part.split.style in (Style.TIME, Style.VALUE)
        and all(part in segment.path for segment in rows)
    ]


def periods(rows: Rows) -> list[Interval]:
    """The intervals of time that every one of the rows is known to lie in."""
    return [interval for interval, split in time_bounds(rows) if split.style is Style.TIME]


def snapshot_time(rows: Rows) -> Linear | None:
    """The time before which lie all the events that these rows describe."""
    if not rows:
        return None
    origin, ends = rows[0].origin, (each.high for each in periods(rows))
    return origin.as_of or next(filter(None, ends), None) or snapshot_time(origin.summarises)
