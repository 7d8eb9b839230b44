"""Python's built-in functions, and their kin in the standard library."""

from leaklint.domain.data import NO_TAINTS, Nature
from leaklint.domain.linear import ONE, ZERO, Linear
from leaklint.domain.rows import Count
from leaklint.domain.values import (
    ANY_KEY,
    NONE,
    Const,
    Derived,
    Entries,
    External,
    Instance,
    Items,
    Labels,
    Range,
    Slice,
    Table,
    Unknown,
    Value,
    Zipped,
    derived,
)
from leaklint.effects import rankings, scoring
from leaklint.effects.calls.applying import note_applied
from leaklint.effects.calls.as_rows import known_data
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.python.containers import extend
from leaklint.effects.python.iteration import listed
from leaklint.effects.tables import row_ranges
from leaklint.effects.tables.operators import text
from leaklint.effects.tables.sampling import positions
from leaklint.effects.values.objects import Estimator, Partial, note_resets
from leaklint.effects.values.properties import (
    column_of,
    is_moment,
    key_of,
    names_of,
    number_of,
    settled,
    taints_of,
    text_of,
)
from leaklint.library.api import Does


@effect(Does.LENGTH)
def length(call: Call) -> Value:
    value = call.arg(0) or NONE
    if isinstance(value, row_ranges.Shape) and not value.lists_all:
        return Derived()
    if (items := listed(value)) is not None:
        return Const(len(items))
    data = known_data(call.state, value, call.site)
    if data is None or not data.rows:  # An array that is only allocated has no rows yet.
        return Derived(number=Linear.of(("length", key_of(value))))
    if data.element:
        return Table(data.holding(data.whole._replace(nature=Nature.LENGTH)))
    return Derived(number=row_ranges.row_count(data.rows))


@effect(Does.NUMBER)
def number(call: Call) -> Value:
    value = call.arg(0) or Derived()
    if isinstance(value, Const):
        known = isinstance(value.value, int | float) and call.flag("truncates") and number_of(value)
        return Const(int(value.value)) if known else Derived(number=number_of(value))
    if isinstance(value, Derived) and value.text is not None:
        return Derived(value.column, value.number)  # `float(f"{score:.2f}")` is no text
    return value if isinstance(value, Derived | Unknown | Table) else call.no_rows()


@effect(Does.RANGE)
def counting(call: Call) -> Value:
    numbers = [number_of(bound) or Linear.of(bound) for bound in call.args] or [ZERO]
    start, stop = (ZERO, numbers[0]) if len(numbers) == 1 else numbers[:2]
    return Range(start, stop, *numbers[2:3])


@effect(Does.ZIP, Does.ENUMERATE)
def zipped(call: Call) -> Value:
    numbered = call.api.does is Does.ENUMERATE
    if not numbered and len(call.args) == 1 and isinstance(pairs := call.args[0], Table):
        if pairs.data.timeline.windows and not pairs.data.element:
            return Table(pairs.data.remade())  # `zip(*pairs)` parts windows from their labels.
    return Zipped(tuple(call.args[:1] if numbered else call.args), numbered)


@effect(Does.LIST, Does.SORTED)
def as_list(call: Call) -> Value:
    value = call.arg(0)
    if value is None:
        return Items()
    candidates = rankings.candidates_in(value) if call.api.does is Does.SORTED else NO_TAINTS
    if (candidates or call.arg("key")) and (ranked := rankings.ranking(call, candidates)):
        if not isinstance(value, Items):
            return derived(candidates | ranked)
        ordered = Items(value.items, is_open=True)
        ordered.ranking = ranked
        return ordered
    if isinstance(value, Table):
        data = value.data
        if not (data.series or data.array or data.element):
            return Labels(data)
        return Table(data._replace(array=True))
    if isinstance(value, Range) and any(isinstance(term, Count) for term, _ in value.stop.terms):
        if value.start == ZERO and value.stride == ONE:
            return positions(call.with_args(Derived(number=value.stop)))
    if isinstance(value, Items):
        return value.copy()
    if isinstance(value, Labels):
        return value.less()
    if isinstance(value, Zipped) and listed(value) is None:
        paired = known_data(call.state, Items(value.parts), call.site)
        return Table(paired) if paired else derived(taints_of(*value.parts))
    items = listed(value)
    return value if items is None else Items(items)


@effect(Does.DICT, Does.NAMESPACE)
def as_dict(call: Call) -> Value:
    value = call.arg(0)
    if isinstance(value, Items) and value.ranking:
        return derived(taints_of(value) | value.ranking)  # it keeps the order of its scores
    fields = dict(value.fields) if isinstance(value, Entries) else {}
    pairs = listed(value) if value and not fields else None
    for pair in pairs or ():
        if isinstance(pair, Items) and len(pair.items) == 2:
            key = pair.items[0]
            fields[key.value if isinstance(key, Const) else ANY_KEY] = pair.items[1]
    if call.flag("takes_factory") and value:
        fields[ANY_KEY] = call.state.call(value, call.site)
    elif isinstance(value, Unknown) and value.loaded and not call.kwargs:
        return value
    elif value and not fields:
        fields[ANY_KEY] = derived(
            taints_of(*(value.parts if isinstance(value, Zipped) else [value]))
        )
    fields.update(call.kwargs)
    if call.state.facts.scores:
        scoring.note_keys(call.kwargs)
    if call.api.does is Does.NAMESPACE:
        return Instance(fields)
    return value.copy(fields) if isinstance(value, Entries) else Entries(fields)


class Record(Instance, Items):
    """A named tuple."""

    def __init__(self, values: dict[str, Value]) -> None:
        Items.__init__(self, values.values())
        self.fields = {**values, **self.fields}


@effect(Does.RECORD_TYPE)
def record_type(call: Call) -> Value:
    """`namedtuple(name, fields)` returns itself with the fields bound, to be called with values."""
    if call.flag("makes_class"):
        fields = call.arg("fields") or NONE
        return Partial(External("collections.<record>"), (fields,), {})
    given = call.args[0]
    keys = (
        names_of(given)
        if isinstance(given, Items)
        else (text_of(given) or "").replace(",", " ").split()
    )
    values = dict(zip(map(str, keys or ()), call.args[1:], strict=False)) | dict(call.kwargs)
    return Record({key: values[key] for key in map(str, keys or values) if key in values})


@effect(Does.NEXT)
def next_item(call: Call) -> Value:
    value = call.arg(0)
    if value and call.state.facts.scores:
        rankings.note_end_taken(call.state, call.site, value, first=True)
    if isinstance(value, Items) and value.items:
        return value.items[0]
    if isinstance(value, Zipped):
        parts = [next_item(call.with_args(settled(each))) for each in value.parts]
        return Items([Derived(), *parts] if value.numbered else parts)
    if data := known_data(call.state, value, call.site):
        return Table(data._replace(element=True))
    return Unknown(call.site)


@effect(Does.MAP)
def mapped(call: Call) -> Value:
    if len(call.args) != 2:
        return call.no_rows()
    function, values = call.args[0], settled(call.args[1])
    if (items := listed(values)) is not None and len(items) <= 8:
        return Items([call.state.call(function, call.site, [item]) for item in items])
    data = known_data(call.state, values, call.site)
    if data is None:
        return call.no_rows()
    result = call.state.call_per_row(function, call.site, data)
    note_applied(taints_of(result) - data.taints, data)
    if column_of(result).nature is Nature.LENGTH:
        data = data.holding(column_of(result))
    return Table(data.tainted(taints_of(result))._replace(array=True))


@effect(Does.CHAIN)
def chained(call: Call) -> Value:
    parts = call.args
    if call.flag("nested") and parts and isinstance(parts[0], Items):
        parts = parts[0].items
    whole = Items()
    for part in parts:
        data = None if isinstance(part, Items) else known_data(call.state, part, call.site)
        extend(call.state, whole, Table(data) if data else part, call.site)
    return whole


@effect(Does.PARTIAL)
def partial(call: Call) -> Value:
    return Partial(call.args[0], tuple(call.args[1:]), call.kwargs) if call.args else NONE


@effect(Does.IDENTITY)
def identity(call: Call) -> Value:
    if call.flag("variadic") and len(call.args) > 1:
        return Items(call.args)
    return call.arg("data") or Derived()


@effect(Does.COPY)
def copy(call: Call) -> Value:
    value = call.arg(0) or NONE
    note_resets([value], call.state.loops)
    if isinstance(value, Estimator | Entries | Items):
        return value.copy()
    if isinstance(value, Instance):
        return value.twin()
    return Table(value.data) if isinstance(value, Table) else value


@effect(Does.HAS_ATTRIBUTE)
def has_attribute(call: Call) -> Value:
    """An object that fits itself on first use asks `hasattr` whether it has been fitted."""
    owner, name = call.arg(0), call.constant(1)
    if isinstance(owner, Estimator) and str(name).endswith("_"):
        return Const(True) if owner.steps else Derived()
    stored = owner.fields.get(name) if isinstance(owner, Instance) else None
    return Derived() if isinstance(stored, Unknown | None) else Const(True)


@effect(Does.SLICE)
def make_slice(call: Call) -> Value:
    """`islice` is given what to slice before the bounds."""
    bounds = call.args[1:] if call.flag("of_first") else call.args
    key = Slice(NONE, bounds[0]) if len(bounds) == 1 else Slice(*bounds[:3])
    if not call.flag("of_first"):
        return key
    data = known_data(call.state, call.arg(0), call.site)
    if data is None:
        return call.arg(0) or Derived()
    return Table(row_ranges.sliced(call.state, data, key, call.site))


@effect(Does.TEXT)
def as_text(call: Call) -> Value:
    value = call.arg("data") or NONE
    if isinstance(value, Const):
        return Const(str(value.value))
    if isinstance(value, Derived) and value.text is None and not is_moment(value):
        return text(["*"], [value])
    return value if not isinstance(value, Items | Entries) else call.no_rows()
