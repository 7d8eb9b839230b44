"""How a value was computed, in a form that is equal for two tables that were treated alike.

A term leaves out which rows it was computed on: `train["age"] * 12` and `test["age"] * 12` have
the same one.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from hashlib import blake2b

from leaklint.domain.heap import clock

Term = bytes


def term(*parts: object) -> Term:
    """A digest, so that long histories compare at once."""
    return blake2b(repr(parts).encode(), digest_size=16).digest()


def unique() -> Term:
    return term(next(clock))


AS_READ = term("as read")


class Form(Enum):
    FRAME = auto()  # of pandas
    SERIES = auto()
    ARRAY = auto()
    OTHER = auto()


@dataclass(eq=False, slots=True)
class RowOrder:
    """Shared by tables whose rows pair up by position. A stack starts with the rows of `first`."""

    first: "RowOrder | None" = None


@dataclass(frozen=True, slots=True, eq=False)
class Contents:
    # How the value was computed; in a table, each column that `columns` does not list.
    rest: Term = field(default_factory=unique)
    columns: Mapping[Hashable, Term] = field(default_factory=dict)
    dropped: frozenset[Hashable] = frozenset()
    # What chose and ordered the columns, apart from dropping those in `dropped`.
    layout: Term = AS_READ
    # The files whose own columns are still there, unnamed.
    files: frozenset[Term] = frozenset()
    # None where code out of sight may have moved the rows.
    order: RowOrder | None = None
    form: Form = Form.OTHER
    # The items of a list of constants.
    names: tuple[Hashable, ...] | None = None

    @property
    def values(self) -> Term:
        return term(self.rest, sorted(self.columns.items(), key=repr))

    @property
    def whole(self) -> Term:
        return term(self.values, self.layout, sorted(self.dropped, key=repr))

    def column(self, name: Hashable) -> Term:
        if name in self.dropped:
            return unique()
        return self.columns.get(name) or term(self.rest, name)

    def has_columns_of(self, other: "Contents") -> bool:
        return (self.layout, self.files, self.dropped) == (other.layout, other.files, other.dropped)

    def pick(self, name: Hashable) -> "Contents":
        form = Form.SERIES if self.form is Form.FRAME else Form.OTHER
        return Contents(self.column(name), order=self.order, form=form)

    def select(self, names: Sequence[Hashable]) -> "Contents":
        columns = {name: self.column(name) for name in names}
        return Contents(term(), columns, layout=term(*names), order=self.order, form=self.form)

    def drop(self, names: Iterable[Hashable]) -> "Contents":
        gone = self.dropped.union(names)
        columns = {name: each for name, each in self.columns.items() if name not in gone}
        return replace(self, columns=columns, dropped=gone)

    def assign(self, name: Hashable, value: Term, *, is_new: bool = False) -> "Contents":
        return replace(
            self,
            columns={**self.columns, name: value},
            dropped=self.dropped - {name},
            layout=term(self.layout, name) if is_new and name not in self.columns else self.layout,
        )

    def each_column(self, change: Callable[[Term], Term]) -> "Contents":
        columns = {name: change(each) for name, each in self.columns.items()}
        return replace(self, rest=change(self.rest), columns=columns, names=None)

    def with_other_rows(self) -> "Contents":
        return replace(self, order=self.order and RowOrder(), names=None)

    def or_else(self, other: "Contents", condition: Term) -> "Contents":
        """These contents if the condition holds, and the other ones if not."""
        either = _combined([self, other], lambda terms: term(condition, *terms))
        return replace(either, order=self.order if self.order is other.order else None)


def stacked(members: Sequence[Contents]) -> Contents:
    is_known = all(each.order for each in members)
    order = RowOrder(members[0].order) if is_known else None
    return replace(_combined(members, lambda terms: term("stack", *terms)), order=order)


def _combined(parts: Sequence[Contents], mixed: Callable[[list[Term]], Term]) -> Contents:
    def shared(terms: list[Term]) -> Term:
        return terms[0] if len(set(terms)) == 1 else mixed(terms)

    names = dict.fromkeys(name for each in parts for name in each.columns)
    dropped = frozenset.intersection(*(each.dropped for each in parts))
    layouts = [term(each.layout, sorted(each.dropped, key=repr)) for each in parts]
    return Contents(
        shared([each.rest for each in parts]),
        {name: shared([each.column(name) for each in parts]) for name in names},
        dropped,
        parts[0].layout if len(set(layouts)) == 1 else mixed(layouts),
        frozenset.union(*(each.files for each in parts)),
        form=parts[0].form if len({each.form for each in parts}) == 1 else Form.OTHER,
    )
