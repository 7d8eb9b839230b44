"""The columns that a key chooses from a table: by name, by position, or by a partly known list."""

from collections.abc import Hashable, Sequence

from leaklint.domain import names
from leaklint.domain.column_names import history_in, is_the_target
from leaklint.domain.data import (
    BuiltName,
    Column,
    Data,
    SomeName,
    Taints,
)
from leaklint.domain.facts import Learns, Lookahead, Step, in_order
from leaklint.domain.relations import covers
from leaklint.domain.values import (
    MAX_ITEMS,
    Const,
    Derived,
    Items,
    Labels,
    Slice,
    Value,
)
from leaklint.effects.calls.applying import note_applied
from leaklint.effects.values.labels import spliced
from leaklint.effects.values.properties import (
    key_of,
    names_of,
    taints_of,
    text_of,
)

_MAX_LISTED_COLUMNS = 64


def choose_columns(data: Data, key: Value, *, by_position: bool = False) -> Data:
    if data.series or (isinstance(key, Slice) and key.is_everything):
        return data
    if by_position and isinstance(key, Slice) and not any(isinstance(n, str) for n in data.columns):
        start, stop = key_of(key.start) or 0, key_of(key.stop)
        if isinstance(start, int) and isinstance(stop, int) and key_of(key.step) is None:
            if 0 <= start < stop <= _MAX_LISTED_COLUMNS and data.rest:
                return data.having(dict(enumerate(map(data.column, range(start, stop)))))
        if isinstance(start, int) and start > 0 and key_of(key.stop) is key_of(key.step) is None:
            if data.rest and not data.element:
                return data.blurred().assign(-1, data.column(-1))
    wanted = names_of(key)
    if wanted is not None:
        if by_position and not all(isinstance(n, str) or n in data.columns for n in wanted):
            data = _by_position(data, wanted)
        data.mention(wanted)
        if isinstance(key, Const):
            return data.holding(data.column(key.value), key.value)
        return data.select(wanted)
    key = spliced(key)
    note_applied(taints_of(key), data)
    sure = key.held if isinstance(key, Labels) else frozenset()
    if isinstance(key, Labels) and key.has_no_others:
        return data.select(sorted(sure, key=str)).tainted(key.taints)
    if isinstance(key, Labels):
        other = key.data
        data = data if other.rows == data.rows else aligned(data)
        absent = key.without | (other.dropped - other.columns.keys())
        if other.rest is None and not key.single:
            data = data.select(name for name in other.columns if name not in absent)
        data = data.drop(absent).tainted(key.taints)
        added_since = data.columns.keys() - other.columns.keys()
        if key.complete and other.rest in (None, data.rest) and not added_since:
            return data
        typed = key.of_type
        if key.complete and typed and typed.every and typed.whole.rest == data.rest:
            if not (added_since or key.taints):
                return data.numbers(sure)
        if key.all_but and not added_since:
            return data.blurred(sure).tainted(taints_of(key) | _surely_kept(data, key.all_but))
    for taint in data.taints - (data.rest.taints if data.rest else frozenset()):
        if isinstance(taint, Step):
            taint.may_be_left_out = True
    chosen = _at_most(data, key).blurred(sure).tainted(smoothing_all(data.parts))
    for member in key.items if isinstance(key, Items) else (key,):
        # A list that is only partly known still holds the columns that it spells out.
        for name in _spelt_out(data, member):
            if ahead := looking_ahead(data.column(name).taints):
                chosen = chosen.assign(name, chosen.column(name).tainted(ahead))
    if is_the_target(key):
        # Whichever column it is, it is one of the table's own.
        cells = data.column(SomeName(key)).inputs
        return data.holding(Column(chosen.taints, cells), SomeName(key))
    return chosen.tainted(taints_of(key))


def _at_most(data: Data, key: Value) -> Data:
    """`[c for c in wanted if c in df]` may lack some of the names, and holds no others."""
    if isinstance(key, Items) and key.has_no_others and len(key.items) < MAX_ITEMS:
        listed = [each.value for each in key.items if type(each) is Const]
        if listed and len(listed) == len(key.items) and all(type(n) is str for n in listed):
            return data.select(listed)
    return data


def _spelt_out(data: Data, key: Value) -> list[Hashable]:
    if isinstance(key, Labels):
        return [name for name in key.sure - key.without if name not in data.columns]
    if built := built_name(key):
        return [built, *(name for name in history_in(data) if built.fits(name, surely=True))]
    return [text] if (text := text_of(key)) else []


def built_name(key: Value | None) -> BuiltName | None:
    text = text_of(key) or ""
    return (
        BuiltName(text) if isinstance(key, Derived) and "*" in text and names.words(text) else None
    )


def looking_ahead(taints: Taints) -> list[Lookahead]:
    return [taint for taint in in_order(taints, Lookahead) if taint.needs_proof]


def smoothing_all(columns: Sequence[Column]) -> list[Lookahead]:
    """What smoothed every one of some columns, such as the modes of a series, is in any of them."""
    first = looking_ahead(columns[0].taints) if columns else ()
    return [each for each in first if each.smooths and all(each in c.taints for c in columns)]


def _surely_kept(data: Data, dropped: int) -> set[Lookahead]:
    """Of more columns that look ahead than are dropped, one stays."""
    ahead = [found for each in data.columns.values() if (found := looking_ahead(each.taints))]
    # The place is certain only if one line made them all.
    one_place = len({taint.site.place for taints in ahead for taint in taints}) == 1
    return {ahead[0][0]} if len(ahead) > dropped and one_place else set()


def aligned(data: Data) -> Data:
    """Dummy columns that are made to match another table's have learned nothing of their own."""
    own = {
        taint
        for taint in data.taints
        if isinstance(taint, Step)
        and taint.learns is Learns.DUMMIES
        and covers(data.rows, taint.rows)
    }
    return data.cleared(own)


def _by_position(data: Data, positions: list[Hashable]) -> Data:
    """Any named column may be the one at a position."""
    if data.rest is None and all(isinstance(name, str) for name in data.columns):
        known = list(data.columns.values())
        if all(isinstance(at, int) and -len(known) <= at < len(known) for at in positions):
            return data.having({at: known[at] for at in positions if isinstance(at, int)})
    named: dict[Hashable, Column] = {n: c for n, c in data.columns.items() if isinstance(n, str)}
    if not named and data.rest:
        return data
    vague = data.having(named, data.rest).blurred().remade()
    numbered = {name: each for name, each in data.columns.items() if name not in named}
    return vague._replace(columns=numbered)
