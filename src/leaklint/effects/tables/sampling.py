"""Shuffles, samples and multiplies rows."""

from collections.abc import Hashable

from leaklint.domain.data import Data
from leaklint.domain.linear import ONE, ZERO
from leaklint.domain.rows import (
    Interval,
    Order,
    Resampled,
    Resampling,
    Split,
    Style,
    are_synthetic,
    counted,
    resampled,
)
from leaklint.domain.scores import Permuted
from leaklint.domain.values import NONE, Const, Derived, External, Items, Range, Table, Value
from leaklint.effects.calls.as_rows import as_data, fresh, known_data
from leaklint.effects.calls.call import Call, data_effect, effect
from leaklint.effects.tables import masks
from leaklint.effects.tables.sources import lots, made_up, rows_of_size
from leaklint.effects.values.properties import key_of, names_of, number_of, taints_of
from leaklint.library import lookup
from leaklint.library.api import Does
from leaklint.source.uses import is_shuffled_later


def seed_of(call: Call) -> Hashable:
    """What makes a random choice repeatable. A generator object does not: it moves on."""
    seed = call.arg("seed")
    if isinstance(seed, External) and lookup.find(seed.path):
        return None
    return key_of(seed) if not isinstance(seed, Table) and number_of(seed) else None


def shuffled(call: Call, data: Data, arrangement: Hashable = None) -> Data:
    if data.element:
        return data
    arrangement = arrangement or seed_of(call) or object()
    timeline = data.timeline._replace(
        order=Order.SHUFFLED, ordered_at=call.site, arrangement=("shuffled", arrangement)
    )
    return data._replace(timeline=timeline).disturbed()


def resampling(call: Call, data: Data, how: Resampled, name: str = "") -> Resampling:
    looping = call.state.settings_loop is not None
    return Resampling(call.site, name or f"`{call.name}`", how, data.rows, looping)


def with_copies(data: Data, copies: Resampling) -> Data:
    return data._replace(rows=resampled(data.rows, copies), picks=None)


def _sampled(call: Call, data: Data, size: Hashable, copies: Resampling | None) -> Data:
    seed = seed_of(call)
    split = Split(call.site, Style.RANDOM, data.timeline, seed=seed)
    cut = ("sample", data.rows, seed, size) if seed is not None else copies or split
    drawn = data._replace(rows=masks.sides(call.state, data.rows, cut, split)[0], grouping=None)
    return with_copies(drawn, copies) if copies else drawn


@data_effect(Does.SAMPLE)
def sample(call: Call, data: Data) -> Value:
    if call.along_columns:
        return Table(data.blurred())
    if data.grouping and call.constant("count") == 1:
        return Table(masks.summary_of(call.state, data, data.grouping.keys, call.site))
    replaces = call.flag("replace")
    fraction = call.constant("fraction")
    everything = fraction == 1 or rows_of_size(call.arg("count")) == data.rows
    if everything and not replaces:
        drawn = shuffled(call, data) if call.flag("shuffle") else data
        return Table(drawn._replace(grouping=None))
    copies = resampling(call, data, Resampled.BOOTSTRAP) if replaces else None
    return Table(_sampled(call, data, (fraction, key_of(call.arg("count"))), copies))


@effect(Does.RESAMPLE_ROWS)
def resample_rows(call: Call) -> Value:
    tables = [data for each in call.args if (data := as_data(call.state, each, call.site))]
    if not tables:
        return call.no_rows()
    replaces = call.flag("replace")
    how = Resampled.BOOTSTRAP if replaces else Resampled.UNDER
    copies = resampling(call, tables[0], how)
    size = key_of(call.arg("count"))
    drawn = [Table(_sampled(call, data, size, copies)) for data in tables]
    return drawn[0] if len(call.args) == 1 else Items(drawn)


@effect(Does.SHUFFLED)
def shuffle(call: Call) -> Value:
    arrangement = seed_of(call) or object()
    given = call.args[:1] if call.is_method else call.args
    found = [as_data(call.state, each, call.site) for each in given]
    results = [Table(shuffled(call, data, arrangement)) if data else Derived() for data in found]
    return results[0] if len(results) == 1 else Items(results)


@effect(Does.SHUFFLE_IN_PLACE)
def shuffle_in_place(call: Call) -> Value:
    value = call.arg(0)
    if isinstance(value, Table):
        data = value.data
        call.mutate(lots(data.rows) if _holds_constants(data) else shuffled(call, data))
    elif type(value) is Items and value.is_open:
        order = object()
        samples = tuple(_drawn_in(order, call, each) for each in value.items)
        call.state.heap.write(value, "items", samples)
    return NONE


def _drawn_in(order: Hashable, call: Call, sample: Value) -> Value:
    """One item of a shuffled list of temporal rows, or a tuple of its features and its label."""
    if type(sample) is Items and not sample.is_open:
        return Items(_drawn_in(order, call, e) if type(e) is Table else e for e in sample.items)
    if type(sample) is not Table or not sample.data.element:
        return sample
    timeline = shuffled(call, sample.data._replace(element=False), order).timeline
    is_temporal = timeline.evidence or timeline.windows
    return Table(sample.data._replace(timeline=timeline)) if is_temporal else sample


def _holds_constants(data: Data) -> bool:
    """It was allocated for some rows, and nothing of theirs was written into it."""
    is_allocated = data.array and not (data.positions or data.series or data.element)
    return is_allocated and bool(data.rows) and not (data.whole.inputs or data.taints)


def _positions(call: Call, size: Value | None) -> Data:
    """The positions `0..size`, which stand for the rows that `size` counts."""
    if isinstance(size, Range):
        size = Derived(number=size.stop)
    if isinstance(size, Table | Items) and (data := known_data(call.state, size, call.site)):
        return data
    rows = rows_of_size(size)
    return masks.positions_of(fresh(rows) if rows else made_up(call))


@effect(Does.POSITIONS)
def positions(call: Call) -> Value:
    if len(call.args) == 1 and rows_of_size(call.args[0]):
        return Table(_positions(call, call.args[0]))
    bounds = [number_of(bound) for bound in call.args[:2]]
    start, stop = (ZERO, bounds[0]) if len(bounds) == 1 else (bounds or [None, None])[:2]
    is_all = start == ZERO and len(call.args) > 1 and key_of(call.arg(2)) in (None, 1)
    if is_all and is_shuffled_later(call.site.statement, call.site.node):
        return positions(call.with_args(call.args[1]))  # A range cannot change its order.
    if start and stop and stop.terms and len(call.args) == 2:
        return Range(start, stop)
    if start and stop and stop.terms and (step := number_of(call.arg(2))):
        return Range(start, stop, step)
    numbers = _positions(call, None)
    if start and stop and len(call.args) < 3 and "step" not in call.kwargs:
        numbers.rows[0].origin.counts = Interval(start, stop)
    return Table(numbers)


def positions_in(call: Call, numbers: Range) -> Value:
    bounds = [numbers.stop] if numbers.start == ZERO else [numbers.start, numbers.stop]
    if numbers.stride != ONE:
        bounds = [numbers.start, numbers.stop, numbers.stride]
    return positions(call.with_args(*(Derived(number=each) for each in bounds)))


@effect(Does.PERMUTATION)
def permutation(call: Call) -> Value:
    data = shuffled(call, _positions(call, call.arg("population")))
    return Table(data if data.positions else data.tainted([Permuted()]))


@effect(Does.CHOICE)
def choice(call: Call) -> Value:
    size = call.arg("size")
    population = call.arg("population")
    data = _positions(call, population)
    weights = call.arg("weights")
    literals = isinstance(population, Items) and bool(names_of(population))
    # One column, or a grid of made-up numbers, gives values and not rows.
    gives_values = not data.positions and (data.series or are_synthetic(data.rows))
    if size is None or weights is not None or literals or gives_values:
        if rows := rows_of_size(size):
            drawn = lots(rows) if literals else fresh(rows, array=True)
            return Table(drawn.tainted(taints_of(*call.values)))
        return call.no_rows()
    replaces = call.flag("replace")
    copies = resampling(call, data, Resampled.BOOTSTRAP) if replaces else None
    return Table(_sampled(call, data, key_of(size), copies))


@effect(Does.SAME_LIBRARY)
def same_library(call: Call) -> Value:
    """An object whose methods are its library's functions, such as a random generator."""
    return External(".".join(filter(None, (call.package, call.constant("module"), call.name))))


@data_effect(Does.REPEAT, Does.TILE, Does.EXPLODE)
def multiply(call: Call, data: Data) -> Value:
    does, times = call.api.does, call.arg("times")
    if does is Does.TILE:
        leading = times.items[0] if isinstance(times, Items) and times.items else None
        along_rows = leading is not None and key_of(leading) != 1
    elif does is Does.REPEAT:
        flat = (data.series or data.positions) and len(call.args) == 2
        # A repeat for each row of another table only broadcasts to that table's shape.
        broadcasts = counted(number_of(times) or ZERO)
        along_rows = (call.constant("axis") == 0 or flat) and not broadcasts
    else:
        along_rows = not data.series
    invented = are_synthetic(data.rows)
    if not along_rows or data.element or (invented and data.series and not data.name):
        return Table(data)
    copies = resampling(call, data, Resampled.DUPLICATED)
    if does is Does.EXPLODE:
        if not isinstance(column := call.arg("column"), Const):
            return Table(data)
        copies.column = column.value
    return Table(with_copies(data, copies))
