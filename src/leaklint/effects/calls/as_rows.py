"""Reads a value as rows."""

from collections.abc import Sequence

from leaklint.domain import names
from leaklint.domain.assumptions import Basis
from leaklint.domain.data import BLANK, Data, mix, unseen_columns
from leaklint.domain.facts import Step, in_order, is_a_block
from leaklint.domain.relations import covers
from leaklint.domain.rows import (
    Rows,
    Source,
    Split,
    Style,
    Timeline,
    counted,
    restrict,
    union,
    without_cuts,
)
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    Instance,
    Items,
    Range,
    Table,
    Unknown,
    Value,
)
from leaklint.effects.state import State
from leaklint.effects.values.properties import column_of, settled, taints_of

_MAX_NESTING = 4


def fresh(rows: Rows, *, array: bool = False) -> Data:
    return Data(rows, {}, unseen_columns(), array=array)


def looks_like_data(value: Value) -> bool:
    """Whether to take an unknown value for rows before the code has used it as rows."""
    value = settled(value)
    if isinstance(value, Unknown):
        named = names.role_in(value.name) is not None or names.is_events(value.name)
        named = named and not (names.is_moment(value.name) or value.is_settings)
        return value.became is None and (named or value.element or bool(value.inputs))
    return isinstance(value, Table)


def known_data(state: State, value: Value | None, site: Site, depth: int = 0) -> Data | None:
    """The rows of a value that we have reason to think holds rows."""
    if value is None or type(value) is Const:
        return None
    value = settled(value)
    if isinstance(value, Table):
        return value.data
    if isinstance(value, Unknown):
        return as_table(state, value).data if looks_like_data(value) else None
    if isinstance(value, Instance):
        return state.dataset(value, site)
    if isinstance(value, Items | Entries) and depth < _MAX_NESTING:
        items = value.items if isinstance(value, Items) else tuple(value.fields.values())
        found = [data for item in items if (data := known_data(state, item, site, depth + 1))]
        if found:
            return _gathered(found, value, site, depth)
    return None


def as_data(state: State, value: Value | None, site: Site) -> Data | None:
    """The rows of a value that the code uses as rows."""
    if isinstance(value, Unknown) and value.became is None:
        return as_table(state, value).data
    return known_data(state, value, site)


def as_samples(state: State, value: Value | None, site: Site) -> Data | None:
    """What is fitted on, predicted or split holds rows, even if we lost track of them."""
    data = as_data(state, value, site)
    if data and isinstance(value, Items) and not value.is_open and not data.element:
        # The inputs of a network describe the same rows.
        first = known_data(state, value.items[0], site)
        data = data._replace(rows=first.rows, stacked=first.stacked) if first else data
    if isinstance(value, Range) and (whole := counted(value.stop)):
        return Data(whole, {None: BLANK}, series=True, array=True, positions=True)
    if data is not None or not isinstance(value, Derived | Items):
        return data and with_windows_of(value, data)
    literal = isinstance(value, Items) and not value.is_open
    rows = state.rows(Source.SYNTHETIC if literal else Source.UNKNOWN, site, value)
    return fresh(rows, array=True).tainted(taints_of(value))


def with_windows_of(parts: Value | None, data: Data) -> Data:
    """The array of a list of windows has one on each step of its first axis."""
    first = parts.items[0] if isinstance(parts, Items) and parts.is_open and parts.items else None
    if not isinstance(first, Table) or not (inner := first.data.timeline.inner_windows):
        return data
    if data.element:
        return data.in_windows(data.timeline.windows, inner)
    return data if first.data.element else data.in_windows(inner)


def as_table(state: State, value: Unknown) -> Table:
    if isinstance(value.became, Table):
        return value.became
    sources = [data for each in value.inputs if (data := known_data(state, each, value.site))]
    role = names.role_in(value.name)
    main = principal(sources)
    if main and role:
        roles = [(state.facts.role(data.rows[0]), data) for data in sources if data.rows]
        main = next((data for found, data in roles if found is role), main)
    if main:
        data = main.remade(value.taints) if not main.series else main.holding(main.remade().whole)
        data = data.tainted(value.taints)._replace(grouping=None)
        if value.maker is not None and not data.element:
            split = Split(value.site, Style.OPAQUE, may_end_at=value.given)
            part = state.part(("unseen", value.maker[0], main.rows), value.maker[1], split)
            data = data._replace(rows=restrict(data.rows, part))
    else:
        rows = state.rows(value.source, value.site, role=role)
        data = fresh(rows, array=True).tainted(value.taints)._replace(element=value.element)
        rows[0].origin.may_end_at, rows[0].origin.named = value.given, value.name
        is_one_of_several = value.maker is not None and value.maker[1] is not None
        if names.is_events(value.name) and not is_one_of_several:
            rows[0].origin.events = True
            state.facts.assume(Basis.TIME_IN_NAME, value.site, value.name)
            data = data._replace(timeline=Timeline(value.site), array=False)
    if value.name:
        state.facts.name_rows(data.rows, value.name, value.site)
    value.became = table = Table(data)
    table.born = value.born
    return table


def principal(operands: Sequence[Data]) -> Data | None:
    """The operand whose rows the result has: not a lookup table, if there is any other.

    A batch outranks a plain table of another origin, such as a network's offsets or a saved mean.
    """
    if len(operands) == 1:
        return operands[0]
    batched = {each.origin for data in operands if data.element for each in data.rows}

    def rank(data: Data) -> tuple[bool, ...]:
        if not data.rows:
            return (True, False, True, data.element)
        origin, path, _ = data.rows[0]
        is_constant = bool(batched) and not (path or origin.role or origin in batched)
        is_filler = origin.placeholder or (is_constant and data.array)
        source = origin.source
        return (source is Source.SYNTHETIC, source is Source.SUMMARY, is_filler, data.element)

    return min(operands, key=rank, default=None)


def _gathered(found: list[Data], container: Items | Entries, site: Site, depth: int) -> Data:
    """A list of rows is a table; a list of aligned arrays is the same rows with more columns."""
    first = found[0]
    collected = isinstance(container, Items) and container.is_open and not container.within_a_row
    rows = union(data.rows for data in found) if isinstance(container, Items) else first.rows
    if first.element and not collected:
        rows = (principal(found) or first).rows
    if len(found) == 1 and not depth:
        data = first.tainted(taints_of(container) - first.taints)
    else:
        data = first.having({}, mix([column_of(container), *(each.whole for each in found)]))
    if collected and not first.element:
        data = data.cleared([*_within_the_group(first), *_within_the_block(first)])
    # All the windows of one sample make one row.
    data = (data.regrouped() if collected else data).flattened()
    return data._replace(
        rows=rows,
        array=True,
        grouping=None,
        element=first.element and not collected,
        positions=first.positions,
        stacked=first.stacked or (site if len(rows) > 1 else None),
    )


def _within_the_group(piece: Data) -> list[Step]:
    """Where each whole group becomes one sample, a step on that group only describes its sample."""
    keys = {p.split.column for each in piece.rows for p in each.path if p.is_a_group}
    keys.update(piece.grouping.keys if piece.grouping else ())
    rows = without_cuts(piece.rows, lambda part: part.split.style is Style.OPAQUE)
    steps = in_order(piece.taints, Step) if keys else ()
    return [step for step in steps if keys.issubset(step.keys) and covers(rows, step.rows)]


def _within_the_block(piece: Data) -> list[Step]:
    """So does a step on the stretch of a signal that each pass of a loop cuts."""
    blocks = {part for each in piece.rows for part in each.path if is_a_block(part)}
    steps = in_order(piece.taints, Step) if blocks else ()
    return [s for s in steps if s.rows and all(blocks.intersection(e.path) for e in s.rows)]
