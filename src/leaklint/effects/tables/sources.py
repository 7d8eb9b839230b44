"""Where data comes from, and where it goes."""

import posixpath
from collections.abc import Hashable

from leaklint.domain import names
from leaklint.domain.data import (
    BLANK,
    MYSTERY,
    Column,
    Data,
    Input,
    Nature,
    SomeName,
    unseen_columns,
)
from leaklint.domain.facts import Lookahead, Step, in_order
from leaklint.domain.rows import (
    ANY_TIME,
    Order,
    Role,
    Rows,
    Source,
    Split,
    Style,
    Timeline,
    counted,
    restrict,
)
from leaklint.domain.values import (
    NONE,
    Const,
    Derived,
    Entries,
    External,
    Instance,
    Items,
    Option,
    Table,
    Unknown,
    Value,
)
from leaklint.effects.calls.as_rows import fresh, known_data
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.scoring import note_printed
from leaklint.effects.state import State
from leaklint.effects.tables import saved
from leaklint.effects.tables.combining import stack
from leaklint.effects.tables.ordering import indexed_by
from leaklint.effects.tables.table_writes import is_event_time
from leaklint.effects.values.properties import key_of, names_of, number_of, taints_of, text_of
from leaklint.library.api import Does
from leaklint.library.signatures import ABSENT


def _name_of(call: Call, path: Value | None) -> str | None:
    """The path itself, unless only the option or the setting that holds it shows a role."""
    written = text_of(path)
    if written and names.role_in_path(written):
        return written
    holder = path.name if isinstance(path, Unknown | Option) else call.state.path_names.get(written)
    return holder if names.role_in(holder) or not written else written


def _portion(call: Call) -> tuple[Hashable, ...]:
    given, (position, keywords, _) = (
        call.keywords("portion"),
        call.api.parameters.get("portion", ABSENT),
    )
    if position and (value := call.arg(position)):
        given = {keywords[0]: value, **given}
    return tuple((name, key_of(given[name])) for name in sorted(given))


def _as_read(call: Call, data: Data) -> Data:
    """A text file keeps the rows and the values, and not the kind of object that held them."""
    if portion := _portion(call):
        some = call.state.part((data.rows, portion), True, Split(call.site, Style.OPAQUE))
        data = data._replace(rows=restrict(data.rows, some))
    is_array = call.api.does is Does.READ_ARRAY
    if call.flag("keeps_type") or is_array:
        return data._replace(array=data.array or is_array)
    if data.series and data.name is None:
        data = data.having({}, data.whole)
    return data._replace(array=False, series=False, label=None)


def _file_rows(call: Call, path: Value | None, role: Role | None = None) -> Rows:
    """Reading one file twice gives the same rows, unless the reads take different parts of it."""
    written = text_of(path)
    named = None if role else _name_of(call, path)
    role = role or (names.role_in_path(named) if named else None)
    portion = _portion(call)
    key = (
        ("file", key_of(saved.normalised(path) if type(path) is Const else path), role, portion)
        if path
        else None
    )
    rows = call.state.rows(Source.FILE, call.site, key, role)
    rows[0].origin.named = named
    varies = call.state.loops and "*" in posixpath.basename(written or "*")
    rows[0].origin.one_of_many = call.state.loops[-1] if varies else None
    if written and names.is_events(written.rpartition("/")[2]):
        rows[0].origin.events = True
    return rows


@effect(Does.READ_TABLE, Does.READ_ARRAY)
def read(call: Call) -> Value:
    path, library = call.arg("path"), call.api.framework.name
    found = saved.at(call, path)
    if isinstance(found, Table) and found.data.rows:
        return with_dates(call, _as_read(call, found.data)._replace(library=library))
    if found is not None:
        return saved.snapshot(found)
    data = fresh(_file_rows(call, path), array=call.api.does is Does.READ_ARRAY)
    data, origin = data._replace(library=library), data.rows[0].origin
    if path and isinstance(like := call.state.load_like(path), Table) and like.data.looking_ahead:
        data = _with_columns_of(like.data, data)
    if call.arg("filters"):
        origin.may_end_at = (ANY_TIME,)
    return with_dates(call, data)


def _with_columns_of(sibling: Data, data: Data) -> Data:
    """Files that one line writes, such as one for each shop, share their columns and no rows."""
    known = sibling.cleared(each for each in sibling.taints if not isinstance(each, Lookahead))
    return data._replace(columns=known.columns, rest=known.rest, dropped=known.dropped)


def with_dates(call: Call, data: Data) -> Value:
    dates, index = call.arg("dates"), call.arg("index")
    parsed = list(dates.fields) if isinstance(dates, Entries) else names_of(dates) or []
    for name in parsed:
        if not isinstance(name, bool):
            data = data.assign(name, data.column(name)._replace(nature=Nature.TIME))
            data = data.temporal(call.site if is_event_time(call.state, data, name) else None)
    data.mention(parsed)
    for name in names_of(index) or []:
        if name is not False:
            if any(each is True for each in parsed) or (parsed and name == 0):
                data = data.assign(name, data.column(name)._replace(nature=Nature.TIME))
            data = indexed_by(call, data, name).drop([name])
    return Table(data)


def note_lines(call: Call, path: Value, file: Value) -> None:
    """A text file that is named for a side has a row on each line. Any other may hold anything."""
    if names.role_in_path(_name_of(call, path) or "") and not names.is_settings(text_of(path)):
        lines = fresh(_file_rows(call, path), array=True)
        call.state.heap.write(call.state.files, (file, "lines"), Table(lines))


def lines_of(state: State, file: Value | None) -> Table | None:
    lines = state.files.fields.get((file, "lines"))
    return lines and Table(lines.data)


@effect(Does.READ_ITEM)
def read_item(call: Call) -> Value:
    """One image, say. A path from a list of paths keeps its place among the rows."""
    path = call.arg("path")
    data = known_data(call.state, path, call.site)
    over = data or next((loop.over for loop in reversed(call.state.loops) if loop.over), None)
    rows = over.rows if over else _file_rows(call, path)
    return Table(fresh(rows, array=True)._replace(element=True))


@effect(Does.READ_FOLDER)
def read_folder(call: Call) -> Value:
    flag = call.constant("for_training")
    role = (Role.TRAIN if flag else Role.TEST) if isinstance(flag, bool) else None
    role = role or names.role_in(call.constant("portion"))
    path = call.arg("path") or Const(call.name)
    if isinstance(path, Table) and path.data.rows and not path.data.element:
        return Table(fresh(path.data.rows, array=True))  # a list of files stands for their rows
    if call.flag("shares_root"):
        path = Items([Const(call.name), path, call.arg("name") or NONE])
    elif found := _saved_in_folder(call, path):
        return found
    return Table(fresh(_file_rows(call, path, role), array=True))


def _saved_in_folder(call: Call, path: Value) -> Value | None:
    """The files that the program has put there: one for each row, or each a table."""
    pattern = text_of(path) or "*"
    if not call.flag("is_pattern"):
        pattern += f"/{text_of(call.arg('pattern')) or '*'}"
    paths = saved.under(call.state, pattern)
    found = [each.data for each in map(call.state.load, paths) if isinstance(each, Table)]
    if not found or call.arg("portion"):
        return None
    if all((text_of(each) or "").endswith("/*") for each in paths):
        return Table(stack(call.state, found, call.site))
    return Items(paths) if call.flag("is_pattern") or call.flag("lists_paths") else None


def _features_and_target(rows: Rows) -> list[Value]:
    features = fresh(rows, array=True)
    return [Table(features), Table(features.holding(unseen_columns(), "target"))]


@effect(Does.DATASET)
def dataset(call: Call) -> Value:
    role = names.role_in(call.constant("portion"))
    name = Items([Const(call.name), call.arg("name") or NONE])
    rows = _file_rows(call, name, role)
    if call.constant("as_pair"):
        return Items(_features_and_target(rows))
    if not call.flag("as_bunch"):
        return Table(fresh(rows))
    features, target = _features_and_target(rows)
    frame = fresh(rows)
    if call.flag("as_frame"):
        # The frame holds the target, under a name that differs from one data set to the next.
        target = Table(frame.holding(frame.column(SomeName(name)), SomeName(name)))
    fields = {"data": features, "images": features, "target": target, "frame": Table(frame)}
    return Instance({**fields, "feature_names": Derived(), "target_names": Derived()})


@effect(Does.DATASET_IN_TWO)
def dataset_in_two(call: Call) -> Value:
    halves = (
        call.state.rows(Source.FILE, call.site, role=role) for role in (Role.TRAIN, Role.TEST)
    )
    return Items(Items(_features_and_target(rows)) for rows in halves)


@effect(Does.PRICES)
def prices(call: Call) -> Value:
    """The arguments of a ticker's method do not say whose prices these are."""
    key = None if call.flag("of_ticker") else ("prices", tuple(map(key_of, call.values)))
    data = fresh(call.state.rows(Source.FILE, call.site, key))
    order = Order.NEWEST_FIRST if call.constant("order") == "desc" else Order.BY_TIME
    return Table(data._replace(timeline=Timeline(call.site, order, call.site, indexed=True)))


@effect(Does.SYNTHESISE)
def synthesise(call: Call) -> Value:
    if call.flag("as_pair"):
        return Items(_features_and_target(call.state.rows(Source.FILE, call.site)))
    return Table(made_up(call))


def made_up(call: Call, column: Column = MYSTERY) -> Data:
    return Data(call.state.rows(Source.SYNTHETIC, call.site), {}, column, array=True)


def rows_of_size(size: Value | None) -> Rows:
    """The rows that a size or a shape was taken from."""
    if isinstance(size, Items) and size.items:
        size = size.items[0]
    number = number_of(size)
    return counted(number) if number else ()


@effect(Does.ALLOCATE)
def allocate(call: Call) -> Value:
    like = call.arg("shape")
    rows = like.data.rows if isinstance(like, Table) else rows_of_size(like)
    return Table(Data(rows, {}, BLANK, array=True))


@effect(Does.RANDOM_NUMBERS)
def random_numbers(call: Call) -> Value:
    given = taints = taints_of(*call.values)
    if call.constant("centre") == 0:
        # A statistic that only sizes noise tells a model nothing of its rows.
        taints = given.difference(each for each in in_order(given, Step) if each.is_statistic)
    column = unseen_columns(taints)._replace(nature=Nature.RANDOM)
    sizes = [rows for value in call.values if (rows := rows_of_size(value))]
    if call.flag("single") or not call.values or (given and not sizes):
        return Derived(column)
    # Whole numbers below a count of rows are positions, as in a bootstrap.
    is_per_row = len(sizes) == 1 and rows_of_size(call.arg("size"))
    if sizes and (is_per_row or not call.flag("integers")):
        return Table(lots(sizes[0]).tainted(taints))
    return Table(made_up(call, column))


def lots(rows: Rows) -> Data:
    """A random value for each row."""
    column = Column(inputs=frozenset({Input(object(), object())}), nature=Nature.RANDOM)
    return Data(rows, {None: column}, series=True, array=True)


@effect(Does.PLOT)
def plot(call: Call) -> Value:
    call.state.facts.plotted.update(taints_of(*call.values))
    return CANVAS


@effect(Does.NOTHING)
def nothing(call: Call) -> Value:
    """Only `any` and `all` of constants have a value that we know."""
    if call.flag("ignores_ids"):
        call.state.facts.rated.append(taints_of(*call.values))
    decisive, given = call.constant("decided_by"), call.arg(0)
    if decisive is None:
        note_printed(call)
    elif isinstance(given, Items) and (known := names_of(given)):
        return Const(decisive if decisive in map(bool, known) else not decisive)
    return Derived()


# What a plotting call returns: anything that is called on it plots too.
CANVAS = External("matplotlib.figure")
