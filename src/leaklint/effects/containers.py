"""Lists, dicts, column labels, strings and Python's built-in functions."""

from leaklint.domain.heap import UNSET
from leaklint.domain.linear import ZERO, Linear
from leaklint.domain.sites import Site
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
from leaklint.effects import operators, scoring, slicing
from leaklint.effects.calls import EFFECTS, Call, effect
from leaklint.effects.coercion import known_data
from leaklint.effects.iteration import collect, listed
from leaklint.effects.joining import join
from leaklint.effects.objects import Estimator, Partial
from leaklint.effects.reading import key_of, marks_of, names_of, number_of, settled, text_of
from leaklint.effects.sources import rows_of_size
from leaklint.effects.world import World
from leaklint.library.api import Does

_TEXT_METHODS = {"startswith": 1, "endswith": 1, "lower": 0, "upper": 0, "strip": 0}


def any_of(world: World, values: list[Value]) -> Value:
    """One of `values`, we do not know which."""
    varied = [value for value in values if not isinstance(value, Const)]
    if not varied or all(isinstance(value, Derived) for value in varied):
        return derived(marks_of(*varied))
    if all(isinstance(value, Table) and value.data.element for value in varied):
        result: Value = varied[0]
        for other in varied[1:]:
            result = join(world, result, other)
        return result
    return varied[0] if len(varied) == 1 or not isinstance(varied[0], Table) else Derived()


def item_of(world: World, items: Items, key: Value) -> Value:
    if isinstance(key, Slice):
        start, stop, step = (key_of(bound) for bound in (key.start, key.stop, key.step))
        if isinstance(start, int | None) and isinstance(stop, int | None) and not items.is_open:
            return Items(
                items.items[start : stop : step if isinstance(step, int) and step else None]
            )
        return Items(items.items, is_open=True)
    at = key_of(key)
    if isinstance(at, int) and not items.is_open and -len(items.items) <= at < len(items.items):
        return items.items[at]
    found = any_of(world, list(items.items))
    return derived(marks_of(found, key)) if isinstance(found, Derived) else found


def entry_of(world: World, entries: Entries, key: Value, site: Site) -> Value:
    stored: Value | None = entries.fields.get(key.value) if isinstance(key, Const) else None
    if stored := stored or entries.fields.get(ANY_KEY):
        return stored
    if isinstance(key, Const) or not entries.fields:
        made = Unknown(site, text_of(key))
        if isinstance(key, Const):
            entries.fields[key.value] = made
        return made
    found = any_of(world, list(entries.fields.values()))
    if isinstance(found, Derived) and isinstance(key, Table):
        return Table(key.data.marked(found.column.marks))
    return found


def set_entry(world: World, entries: Entries, key: Value, value: Value) -> None:
    if isinstance(key, Const):
        world.heap.write(entries, key.value, value)
        return
    earlier = entries.fields.get(ANY_KEY)
    if isinstance(value, Const | Derived) or (earlier and isinstance(earlier, Derived)):
        value = derived(marks_of(earlier, value, key))
    world.heap.write(entries, ANY_KEY, value)


def list_method(call: Call, items: Items) -> Value:
    world, argument = call.world, call.args[-1] if call.args else NONE
    if call.name in ("append", "add", "insert"):
        collect(world, items, argument, call.site)
    elif call.name in ("extend", "update"):
        extend(world, items, argument, call.site)
    elif call.name in ("remove", "discard"):
        kept = tuple(item for item in items.items if key_of(item) != key_of(argument))
        world.heap.write(items, "items", kept)
        world.heap.write(items, "open", items.is_open or not isinstance(argument, Const))
    elif call.name in ("copy", "tolist"):
        return Items(items.items, is_open=items.is_open)
    elif call.name == "pop":
        found = item_of(world, items, argument if call.args else Const(-1))
        world.heap.write(items, "items", tuple(item for item in items.items if item is not found))
        return found
    else:
        return derived(marks_of(items, *call.args))
    return NONE


def extend(world: World, items: Items, more: Value, site: Site) -> None:
    more = settled(more)
    if isinstance(more, Table):
        more = Items([Table(more.data._replace(element=True))], is_open=True)
    if not isinstance(more, Items):
        more = Items([derived(marks_of(more))], is_open=True)
    for item in more.items:
        collect(world, items, item, site)
    if more.is_open:
        world.heap.write(items, "open", True)


def dict_method(call: Call, entries: Entries) -> Value:
    world, fields, key = call.world, entries.fields, call.args[0] if call.args else NONE
    keys = [Derived() if name is ANY_KEY else Const(name) for name in fields]
    is_open = ANY_KEY in fields
    if call.name == "keys":
        return Items(keys, is_open=is_open)
    if call.name == "values":
        return Items(fields.values(), is_open=is_open)
    if call.name == "items":
        return Items(map(Items, zip(keys, fields.values(), strict=True)), is_open=is_open)
    if call.name == "copy":
        return Entries(dict(fields))
    if call.name == "update":
        for name, value in {
            **(key.fields if isinstance(key, Entries) else {}),
            **call.kwargs,
        }.items():
            world.heap.write(entries, name, value)
        return NONE
    missing = isinstance(key, Const) and key.value not in fields and not is_open
    if call.name == "setdefault" and len(call.args) == 2 and (missing or not fields):
        set_entry(world, entries, key, call.args[1])
    elif missing and call.name in ("get", "pop"):
        return call.args[1] if len(call.args) > 1 else NONE
    found = entry_of(world, entries, key, call.site)
    if call.name == "pop" and isinstance(key, Const):
        world.heap.write(entries, key.value, UNSET)
    return found


def labels_method(call: Call, labels: Labels) -> Value:
    gone = names_of(call.arg(0, "labels", "other"))
    if call.name in ("tolist", "to_list", "copy", "to_numpy", "unique", "sort_values"):
        return Labels(labels.data, labels.without, labels.complete, labels.marks)
    if call.name == "remove":
        labels.without, labels.complete = (
            labels.without.union(gone or ()),
            bool(gone) and labels.complete,
        )
        return NONE
    if call.name in ("drop", "difference") and gone is not None:
        return Labels(labels.data, labels.without.union(gone), labels.complete, labels.marks)
    if labels.single:
        return Derived()
    return Labels(labels.data, labels.without, False, labels.marks | marks_of(*call.values))


def text_method(call: Call, value: Const) -> Value:
    if call.name == "format" and isinstance(value.value, str):
        pieces = value.value.split("{}")
        if len(pieces) == len(call.args) + 1:
            filled = [text_of(each) or "*" for each in call.args]
            return operators.text(
                [a + b for a, b in zip(pieces, [*filled, ""], strict=True)], call.args
            )
        return operators.text([value.value, "*"], call.values)
    if isinstance(value.value, str) and all(isinstance(key_of(each), str) for each in call.args):
        if call.name in _TEXT_METHODS and len(call.args) == _TEXT_METHODS[call.name]:
            return Const(getattr(value.value, call.name)(*map(key_of, call.args)))
    if call.name == "split" and isinstance(value.value, str) and len(call.args) <= 1:
        separator = text_of(call.arg(0))
        return Items(map(Const, value.value.split(separator or None)))
    return operators.elementwise(call.world, call.args, call.site)


@effect(Does.LENGTH)
def length(call: Call) -> Value:
    value = call.arg(0) or NONE
    if (items := listed(value)) is not None:
        return Const(len(items))
    data = known_data(call.world, value, call.site)
    if data is None:
        return Derived(number=Linear.of(("length", key_of(value))))
    if data.element:
        return Table(data.holding(data.whole))
    return Derived(number=slicing.row_count(data.rows))


@effect(Does.NUMBER)
def number(call: Call) -> Value:
    value = call.arg(0) or Derived()
    if isinstance(value, Const):
        known = isinstance(value.value, int | float) and call.name == "int" and number_of(value)
        return Const(int(value.value)) if known else Derived(number=number_of(value))
    return value if isinstance(value, Derived | Unknown | Table) else call.no_rows()


@effect(Does.RANGE)
def counting(call: Call) -> Value:
    numbers = [number_of(bound) or Linear.of(bound) for bound in call.args] or [ZERO]
    start, stop = (ZERO, numbers[0]) if len(numbers) == 1 else numbers[:2]
    return Range(start, stop, strided=len(numbers) > 2 and numbers[2] != Linear(1))


@effect(Does.ZIP, Does.ENUMERATE)
def zipped(call: Call) -> Value:
    numbered = call.api.does is Does.ENUMERATE
    return Zipped(tuple(call.args[:1] if numbered else call.args), numbered)


@effect(Does.LIST, Does.SORTED)
def as_list(call: Call) -> Value:
    value = call.arg(0)
    if value is None:
        return Items()
    if call.api.does is Does.SORTED and (ranked := scoring.ranking(call, marks_of(value))):
        if not isinstance(value, Items):
            return derived(marks_of(value) | ranked)
        ordered = Items(value.items, is_open=True)
        ordered.ranking = ranked
        return ordered
    if isinstance(value, Table):
        data = value.data
        if not (data.series or data.array or data.element):
            return Labels(data)
        return Table(data._replace(array=True))
    if isinstance(value, Range) and rows_of_size(Derived(number=value.stop)):
        if value.start == ZERO and not value.strided:
            return EFFECTS[Does.POSITIONS](call.with_args(Derived(number=value.stop)))
    if isinstance(value, Items):
        return Items(value.items, is_open=value.is_open)
    if isinstance(value, Labels):
        return Labels(value.data, value.without, value.complete, value.marks)
    if isinstance(value, Zipped) and listed(value) is None:
        paired = known_data(call.world, Items(value.parts), call.site)
        return Table(paired) if paired else derived(marks_of(*value.parts))
    items = listed(value)
    return value if items is None else Items(items)


@effect(Does.DICT, Does.NAMESPACE)
def as_dict(call: Call) -> Value:
    value = call.arg(0)
    fields = dict(value.fields) if isinstance(value, Entries) else {}
    pairs = listed(value) if value and not fields else None
    for pair in pairs or ():
        if isinstance(pair, Items) and len(pair.items) == 2:
            key = pair.items[0]
            fields[key.value if isinstance(key, Const) else ANY_KEY] = pair.items[1]
    if call.name == "defaultdict" and value:
        fields[ANY_KEY] = call.world.call(value, call.site)
    elif value and not fields:
        fields[ANY_KEY] = derived(
            marks_of(*(value.parts if isinstance(value, Zipped) else [value]))
        )
    fields.update(call.kwargs)
    return Entries(fields) if call.api.does is Does.DICT else Instance(fields)


class Record(Instance, Items):
    """A named tuple."""

    def __init__(self, values: dict[str, Value]) -> None:
        Items.__init__(self, values.values())
        self.fields = {**values, **self.fields}


@effect(Does.RECORD_TYPE)
def record_type(call: Call) -> Value:
    """`namedtuple(name, fields)` returns itself with the fields bound, to be called with values."""
    if call.name == "namedtuple":
        fields = call.arg(1, "field_names") or NONE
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
    if isinstance(value, Items) and value.items:
        return value.items[0]
    if isinstance(value, Table):
        return Table(value.data._replace(element=True))
    return Unknown(call.site)


@effect(Does.MAP)
def mapped(call: Call) -> Value:
    if len(call.args) != 2:
        return call.no_rows()
    function, values = call.args[0], settled(call.args[1])
    if (items := listed(values)) is not None and len(items) <= 8:
        return Items([call.world.call(function, call.site, [item]) for item in items])
    data = known_data(call.world, values, call.site)
    if data is None:
        return call.no_rows()
    result = call.world.call_per_row(function, call.site, data)
    return Table(data.marked(marks_of(result))._replace(array=True))


@effect(Does.PARTIAL)
def partial(call: Call) -> Value:
    return Partial(call.args[0], tuple(call.args[1:]), call.kwargs) if call.args else NONE


@effect(Does.IDENTITY)
def identity(call: Call) -> Value:
    return call.arg(0, "key", "iterable") or Derived()


@effect(Does.COPY)
def copy(call: Call) -> Value:
    value = call.arg(0) or NONE
    if isinstance(value, Estimator):
        return value.copy()
    if isinstance(value, Entries):
        return Entries(dict(value.fields))
    if isinstance(value, Items):
        return Items(value.items, is_open=value.is_open)
    return Table(value.data) if isinstance(value, Table) else value


@effect(Does.GET_ATTRIBUTE, Does.SET_ATTRIBUTE)
def named_attribute(call: Call) -> Value:
    owner, name = call.arg(0), call.constant(1)
    if owner is None or not isinstance(name, str):
        return Unknown(call.site)
    if call.api.does is Does.GET_ATTRIBUTE:
        return call.world.attribute(owner, name, call.site)
    if isinstance(owner, Instance) and len(call.args) == 3:
        call.world.heap.write(owner, name, call.args[2])
    return NONE


@effect(Does.HAS_ATTRIBUTE)
def has_attribute(call: Call) -> Value:
    """It is how an object fits itself on first use."""
    owner, name = call.arg(0), call.constant(1)
    if isinstance(owner, Estimator) and str(name).endswith("_"):
        return Const(True) if owner.steps else Derived()
    stored = owner.fields.get(name) if isinstance(owner, Instance) else None
    return Derived() if isinstance(stored, Unknown | None) else Const(True)


@effect(Does.SLICE)
def make_slice(call: Call) -> Value:
    return Slice(NONE, call.args[0]) if len(call.args) == 1 else Slice(*call.args[:3])


@effect(Does.TEXT)
def as_text(call: Call) -> Value:
    """`str(x)`, and `open(path)`: a file stands for its path."""
    value = call.arg(0, "file") or NONE
    if isinstance(value, Const) and call.name == "str":
        return Const(str(value.value))
    return value if not isinstance(value, Items | Entries) else call.no_rows()
