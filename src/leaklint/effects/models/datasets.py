"""The data sets of deep-learning frameworks: named splits, subsets, folders and streams."""

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from leaklint.domain import names
from leaklint.domain.data import Data
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Role, Side, Source, Split, Style, restrict, union
from leaklint.domain.values import Derived, Entries, Items, Table, Unknown, Value
from leaklint.effects.calls.as_rows import fresh, known_data
from leaklint.effects.calls.call import EFFECTS, NOT_CONSTANT, Call, data_effect, effect
from leaklint.effects.tables import masks, row_ranges, saved
from leaklint.effects.tables.combining import stack
from leaklint.effects.tables.sampling import shuffled
from leaklint.effects.tables.table_subscripts import choose_rows
from leaklint.effects.values.objects import CALLABLE, Method
from leaklint.effects.values.properties import key_of, taints_of, text_of
from leaklint.library import lookup
from leaklint.library.api import Does

_USUAL_SPLITS = ("train", "validation", "test")
# `train`, `train[:800]` or `train[80%:]`.
_SPLIT = re.compile(r"(\w+)(?:\[(-?\d{1,18}%?)?:(-?\d{1,18}%?)?\])?")


@effect(Does.READ_SPLITS)
def read_splits(call: Call) -> Value:
    return Items([_splits(call), Derived()]) if call.flag("with_info") else _splits(call)


def _splits(call: Call) -> Value:
    """A dict of splits by name, or the splits that an expression such as `train+test` asks for."""
    wanted, files = call.arg("split"), call.arg("files")
    if isinstance(wanted, Items):
        return Items(_asked_for(call, each) for each in wanted.items)
    if wanted:
        return _asked_for(call, wanted)
    if isinstance(files, Entries) and all(isinstance(name, str) for name in files.fields):
        return Entries({name: Table(_split(call, name)) for name in files.fields})
    listed = _USUAL_SPLITS[:1] if text_of(files) else _USUAL_SPLITS
    return Entries({name: Table(_split(call, name)) for name in listed})


def _asked_for(call: Call, wanted: Value) -> Value:
    pieces = []
    for text in (text_of(wanted) or "").replace(" ", "").split("+"):
        if not (found := _SPLIT.fullmatch(text)):
            return Unknown(call.site)
        data = _split(call, found[1])
        low, high = (_bound(each, data) for each in found.group(2, 3))
        pieces.append(row_ranges.between(call.state, data, low, high, call.site))
    return Table(stack(call.state, pieces, call.site))


def _bound(text: str | None, data: Data) -> Linear | None:
    if text and text.endswith("%"):
        return row_ranges.row_count(data.rows).times(int(text[:-1]) / 100)
    return Linear(int(text)) if text else None


def _split(call: Call, name: str) -> Data:
    files = call.arg("files")
    role = Role.VALIDATION if name == "val" else names.role_in(name)
    if isinstance(files, Entries):
        if data := _saved_at(call, files.fields.get(name)):
            call.state.facts.name_rows(data.rows, name, call.site, shown=False)
            return data._replace(array=True, library=call.api.framework.name)
        key: Hashable = (key_of(files.fields.get(name)) or name,)
    else:
        key = (*(key_of(call.arg(each)) for each in ("path", "name", "folder", "files")), name)
    # A lone file or folder is called `train` whatever it holds.
    path = text_of(files) or (text_of(call.arg("folder")) if name == "train" else None)
    role = names.role_in_path(path) if path else role
    rows = call.state.rows(Source.FILE, call.site, ("split", key), role)
    rows[0].origin.named = path
    return fresh(rows, array=True)._replace(library=call.api.framework.name)


def _saved_at(call: Call, given: Value | None) -> Data | None:
    """The table that was saved at a path, or those at all of a list of paths."""
    found = [saved.at(call, e) for e in (given.items if isinstance(given, Items) else [given])]
    tables = [each.data for each in found if isinstance(each, Table) and each.data.rows]
    return stack(call.state, tables, call.site) if found and len(tables) == len(found) else None


@effect(Does.NAME_SPLITS)
def name_splits(call: Call) -> Value:
    given = call.arg(0)
    splits = {**(given.fields if isinstance(given, Entries) else {}), **call.kwargs}
    for name, value in splits.items():
        if isinstance(name, str) and isinstance(value, Table):
            call.state.facts.name_rows(value.data.rows, f"{name} split", call.site, shown=False)
    return Entries(splits)


def on_each_split(call: Call, splits: Entries) -> Value | None:
    """A dict of data sets passes the methods that no dict has on to each of them."""
    tables = splits.fields
    if hasattr(dict, call.name) or not tables or not all(type(t) is Table for t in tables.values()):
        return None
    state, site = call.state, call.site
    api = lookup.method(call.name, next(iter(tables.values())).data.library)
    if api and api.does is Does.SAVE:
        return EFFECTS[api.does](replace(call, api=api, args=[splits, *call.args]))
    methods = {name: Method(table, call.name) for name, table in tables.items()}
    return Entries({n: state.call(m, site, call.args, call.kwargs) for n, m in methods.items()})


@effect(Does.GENERATED)
def generated(call: Call) -> Value:
    function, given = call.arg("function"), call.arg("args")
    if not isinstance(function, CALLABLE):
        return Unknown(call.site)
    samples = call.state.call(function, call.site, given.items if isinstance(given, Items) else ())
    if (data := known_data(call.state, samples, call.site)) is None:
        return Unknown(call.site)
    rows, library = row_ranges.visited_rows(data), call.api.framework.name
    return Table(data.remade()._replace(rows=rows, element=False, array=True, library=library))


@data_effect(Does.MAP_ROWS)
def map_rows(call: Call, data: Data) -> Value:
    function = call.arg("function")
    if isinstance(function, CALLABLE):
        function = call.state.call_per_row(function, call.site, data)
    return Table(data.blurred().tainted(taints_of(function) - data.taints))


@data_effect(Does.FILTER_ROWS)
def filter_rows(call: Call, data: Data) -> Value:
    test = call.arg("function") or Derived()
    return Table(masks.unseen_selection(call.state, data, test, call.site))


class Subset(Table):
    """Some rows of a data set, which it still holds whole, beside their positions."""

    def __init__(self, call: Call, part: Table) -> None:
        super().__init__(part.data)
        rows, whole = part.data.rows, call.data() or part.data
        if call.state.facts.held_out(rows):
            # Whoever reads this side's whole table still means to hold some of it out.
            rest = masks.without(call.state, whole, rows)[1]
            whole = whole._replace(rows=union([rest, rows]))
        self.attributes: dict[str, Value] = {
            call.constant("whole_attribute"): Table(whole),
            call.constant("positions_attribute"): Table(masks.positions_of(part.data)),
        }


@data_effect(Does.GATHER)
def gather(call: Call, data: Data) -> Value:
    if call.constant("axis") != 0:
        return Table(data.blurred())
    positions = call.arg("indices") or Derived()
    return Table(choose_rows(call.state, data, positions, call.site, by_label=False))


@effect(Does.SUBSET, Does.RANDOM_SUBSETS)
def subsets(call: Call) -> Value:
    made = EFFECTS[Does.GATHER if call.api.does is Does.SUBSET else Does.SPLIT_AT_RANDOM](call)
    if isinstance(made, Items):
        return Items(Subset(call, each) if isinstance(each, Table) else each for each in made.items)
    return Subset(call, made) if isinstance(made, Table) else made


@effect(Does.READ_AND_SPLIT_FOLDER)
def read_and_split_folder(call: Call) -> Value:
    """Two calls give the two sides of one split only if they shuffle the files alike."""
    subset = call.constant("side")
    if subset is NOT_CONSTANT:
        return Unknown(call.site)
    whole = EFFECTS[Does.READ_FOLDER](
        Call(call.state, call.site, call.name, call.api, [call.arg("path") or Derived()], {})
    )
    data = known_data(call.state, whole, call.site)
    if data is None:
        return whole
    data = data._replace(library=call.api.framework.name)
    if subset is None:
        return _redrawn(call, data) if call.flag("anew") else Table(data)
    shuffles = call.constant("shuffle")
    draw = (shuffles, shuffles and call.constant("seed"), call.constant("share"))
    style = Style.OPAQUE if NOT_CONSTANT in draw else Style.RANDOM if shuffles else Style.POSITION
    split = Split(call.site, style, validation=True)
    kept, held_out = (
        Table(data._replace(rows=restrict(data.rows, call.state.part((data.rows, draw), s, split))))
        for s in Side
    )
    return (
        Items([kept, held_out]) if subset == "both" else kept if subset == "training" else held_out
    )


class _Redrawn(NamedTuple):
    """The order of a stream that is shuffled anew each time that it is read."""

    order: Hashable


@data_effect(Does.SHUFFLE_STREAM)
def shuffle_stream(call: Call, data: Data) -> Value:
    return _redrawn(call, data) if call.flag("anew") else Table(shuffled(call, data))


def _redrawn(call: Call, data: Data) -> Table:
    data = shuffled(call, data)
    return Table(_arranged(data, _Redrawn(data.timeline.arrangement)))


@data_effect(Does.READ_STREAM)
def read_stream(call: Call, data: Data) -> Value:
    """`take`, `skip` and `cache` each see a draw of their own."""
    if isinstance(data.timeline.arrangement, _Redrawn):
        data = _arranged(data, object())
    does = call.constant("then")
    return EFFECTS[does](call.with_args(Table(data), *call.args[1:]).read_as(does))


def _arranged(data: Data, arrangement: Hashable) -> Data:
    return data._replace(timeline=data.timeline._replace(arrangement=arrangement))
