"""The values that the interpreter passes around."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from leaklint.domain import names
from leaklint.domain.data import BLANK, NO_TAINTS, Column, Data, Taints
from leaklint.domain.heap import Mutable
from leaklint.domain.linear import ONE, Linear
from leaklint.domain.rows import Source
from leaklint.domain.sites import Site

MAX_ITEMS = 500


class Value:
    __slots__ = ()


@dataclass(eq=False, slots=True)
class Const(Value):
    value: Any


NONE = Const(None)


@dataclass(eq=False, slots=True)
class Derived(Value):
    """Not rows: a number, a time, a statistic, a score, or text that is only partly known."""

    column: Column = BLANK
    number: Linear | None = None
    looks_back_from: Linear | None = None
    text: str | None = None
    # The constants and the other values that the text was put together from, in order.
    pieces: tuple[Value, ...] = ()


class Option(Derived):
    """A text or a switch that whoever runs the program may set. The first value is its default.

    A test of it has no known outcome. Where it names a file, a column or a class, its values count.
    """

    __slots__ = ("is_listed", "name", "origin", "values")

    def __init__(self, values: Sequence[Any], name: str | None, *, is_listed: bool = False) -> None:
        self.values, self.name, self.origin = tuple(values), name, object()
        # Its values are all that the project offers, so no other class is looked for.
        self.is_listed = is_listed
        text = values[0] if isinstance(values[0], str) else None
        Derived.__init__(self, number=Linear.of(self.origin), text=text)

    def changed(self, values: Sequence[Any], how: Hashable) -> "Option":
        """What an operation makes of each of the values."""
        made = Option(values, self.name, is_listed=self.is_listed)
        made.origin, made.number = self.origin, Linear.of((self.number, how))
        return made


def derived(taints: Taints) -> Derived:
    return Derived(Column(taints))


class Table(Value, Mutable):
    """A reference to data. `view_of` is the table and column that writes also go to.

    A column of `EVERY` is one that we cannot name.
    """

    def __init__(self, data: Data, view_of: "tuple[Table, Hashable] | None" = None) -> None:
        Mutable.__init__(self, {"data": data})
        self.view_of = view_of

    @property
    def data(self) -> Data:
        data: Data = self.fields["data"]
        return data


class OfType(Table):
    """The columns of `whole` that hold numbers, or else those that do not.

    Unless `every` is set, they may be those of one type of number only.
    """

    def __init__(self, whole: Data, *, numbers: bool, every: bool = False) -> None:
        sure = whole.looking_ahead if numbers else ()
        self.whole, self.numbers, self.every = whole, numbers, numbers and every
        super().__init__(whole.numbers(sure) if self.every else whole.blurred(sure))


class Items(Value, Mutable):
    """A list, tuple or set. In an open one, each item stands for any number like it."""

    within_a_row = False
    # It is open only in that some of its items may be missing.
    has_no_others = False
    ranking = NO_TAINTS

    def __init__(self, items: Iterable[Value] = (), *, is_open: bool = False) -> None:
        kept = tuple(items)
        Mutable.__init__(
            self, {"items": kept[:MAX_ITEMS], "open": is_open or len(kept) > MAX_ITEMS}
        )

    @property
    def items(self) -> tuple[Value, ...]:
        items: tuple[Value, ...] = self.fields["items"]
        return items

    @property
    def is_open(self) -> bool:
        return bool(self.fields["open"])

    def copy(self) -> "Items":
        return Items(self.items, is_open=self.is_open)


ANY_KEY = object()


class Entries(Value, Mutable):
    """A dict. What is stored under keys that we do not know is under `ANY_KEY`."""

    # It may have other keys too, each with a value of its own.
    is_open = False

    def copy(self, fields: dict[Any, Any] | None = None) -> "Entries":
        twin = Entries(dict(self.fields) if fields is None else fields)
        twin.is_open = self.is_open
        return twin


class Instance(Value, Mutable):
    """An object with attributes, such as one of the user's own classes."""

    def twin(self) -> "Instance":
        return self


class Code(Value):
    """A function, method or class of the user's."""

    @property
    def function_name(self) -> str | None:
        """None for a class."""
        return None


@dataclass(eq=False, slots=True)
class Labels(Value):
    """Column names of `data`: all but `without` if `complete`, else some of those."""

    data: Data
    without: frozenset[Hashable] = frozenset()
    complete: bool = True
    taints: Taints = NO_TAINTS
    single: bool = False
    # They lack, besides `without`, at most this many columns that we cannot name. 0 is any number.
    all_but: int = 0
    # The columns that are known to be among them, though others may not be.
    sure: frozenset[Hashable] = frozenset()
    of_type: "OfType | None" = None
    # They are those in `sure`, and no others.
    has_no_others: bool = False

    def less(self, gone: Iterable[Hashable] = ()) -> "Labels":
        without = self.without.union(gone)
        return replace(self, without=without, sure=self.sure - without, single=False, all_but=0)

    @property
    def held(self) -> frozenset[Hashable]:
        """The columns that they surely name, of those that look ahead or were spelt out."""
        return (self.data.looking_ahead if self.complete else self.sure) - self.without

    @property
    def lacking(self) -> frozenset[Hashable]:
        """The columns that they surely do not name."""
        if self.of_type and not self.of_type.numbers:
            return self.without | self.of_type.whole.looking_ahead
        return self.without


class TypeSelector(Derived):
    """It picks the columns that hold numbers, or else the others, from any table."""

    __slots__ = ("numbers",)

    def __init__(self, *, numbers: bool) -> None:
        Derived.__init__(self)
        self.numbers = numbers


@dataclass(eq=False, slots=True)
class Slice(Value):
    start: Value = NONE
    stop: Value = NONE
    step: Value = NONE

    @property
    def is_everything(self) -> bool:
        bounds = (self.start, self.stop, self.step)
        return all(isinstance(bound, Const) and not bound.value for bound in bounds)


@dataclass(eq=False, slots=True)
class Range(Value):
    start: Linear
    stop: Linear
    stride: Linear = ONE


@dataclass(eq=False, slots=True)
class Zipped(Value):
    parts: tuple[Value, ...]
    numbered: bool = False


@dataclass(eq=False, slots=True)
class External(Value):
    """Something that a library, or a module that is out of sight, defines."""

    path: str


@dataclass(eq=False, slots=True)
class Indexer(Value):
    table: Table
    by_position: bool


class Unknown(Value, Mutable):
    """A value out of sight. Its first use as data or as an estimator decides what it `became`."""

    def __init__(
        self,
        site: Site,
        name: str | None = None,
        source: Source = Source.UNKNOWN,
        inputs: tuple[Value, ...] = (),
    ) -> None:
        Mutable.__init__(self, {})
        self.site = site
        self.name = name
        self.source = source
        self.inputs = inputs
        self._number: Linear | None = None
        self.became: Value | None = None
        self.taints = NO_TAINTS
        self.loaded = False
        # What a loader returned is an object, though its attributes may be anything.
        self.is_object = False
        self.element = False
        self.is_a_section = False
        # Tells apart the results of code that may have kept only some of its inputs' rows.
        self.maker: tuple[Hashable, Hashable] | None = None
        self.given: tuple[Linear, ...] = ()

    @property
    def number(self) -> Linear:
        """Its own is not stored: a value that holds itself is freed only by the collector."""
        return self._number or Linear.of(self)

    @number.setter
    def number(self, number: Linear | None) -> None:
        self._number = number

    @property
    def is_settings(self) -> bool:
        return self.is_a_section or names.is_settings(self.name)
