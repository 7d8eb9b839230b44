"""Explicit splits: `train_test_split`, splitter objects and their kin."""

from collections.abc import Hashable, Iterable
from itertools import accumulate

from leaklint.domain.data import Data
from leaklint.domain.heap import clock
from leaklint.domain.linear import Linear
from leaklint.domain.rows import Draw, Order, Part, Side, Source, Split, Style, restrict
from leaklint.domain.values import Const, Derived, Entries, Items, Table, Unknown, Value
from leaklint.effects.calls.as_rows import principal
from leaklint.effects.calls.call import NOT_CONSTANT, Call, data_effect, effect
from leaklint.effects.python.iteration import listed
from leaklint.effects.tables import masks, row_ranges
from leaklint.effects.tables.sampling import seed_of
from leaklint.effects.tables.sources import made_up
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import key_of, number_of, settled
from leaklint.library.api import Does, Splitter
from leaklint.library.protocol import SPLIT_METHOD

_DEFAULT_TEST_SIZE = 0.25


def _register(call: Call, split: Split, data: Data, cut: Hashable) -> tuple[Part, Part]:
    call.state.facts.splits.append((split, data))
    kept, held_out = (call.state.part(cut, side, split) for side in Side)
    return kept, held_out


def _side(data: Data, part: Part) -> Data:
    timeline = data.timeline
    if part.split.style is Style.RANDOM:
        timeline = timeline._replace(arrangement=part.cut)
    return data._replace(rows=restrict(data.rows, part), timeline=timeline, picks=None)


def _with_evidence(tables: list[Data]) -> Data:
    """The arrays of one split are aligned, so what shows one to be temporal holds for all."""
    main = principal(tables) or tables[0]
    for data in tables:
        main = main.temporal(data.timeline.evidence)
        if data.timeline.windows:
            main = main._replace(timeline=main.timeline._replace(windows=data.timeline.windows))
    return main


def _held_out_size(held_out: Hashable, kept: Hashable) -> float | None:
    if held_out is None:
        return 1 - kept if isinstance(kept, float) else None if kept else _DEFAULT_TEST_SIZE
    return held_out if isinstance(held_out, int | float) else None


@effect(Does.SPLIT_IN_TWO, Does.SPLIT_BY_TIME)
def split_in_two(call: Call) -> Value:
    by_time = call.api.does is Does.SPLIT_BY_TIME
    given = call.args[:1] if by_time or call.is_method or call.flag("one_table") else call.args
    found = [call.samples(at) for at in range(len(given))]
    tables = [data for data in found if data and data.rows]
    if not tables:
        return Items(call.no_rows() for _ in range(2 * len(given)))
    main, seed = _with_evidence(tables), seed_of(call)
    if call.flag("of_panels") and main.timeline.levels:
        # Each series of the index is cut on its own.
        main = main._replace(timeline=main.timeline._replace(order=Order.BY_TIME))
    shuffle = call.constant("shuffle")
    style = Style.RANDOM if shuffle else Style.POSITION
    if by_time or shuffle is NOT_CONSTANT or call.flag("opaque"):
        style = Style.TIME if by_time else Style.OPAQUE
    split = Split(call.site, style, main.timeline, seed=seed)
    split.loop = call.state.settings_loop if seed is None or isinstance(seed, Linear) else None
    split.gap = None if call.arg("gap") else 0
    sizes = [key_of(call.arg(role)) for role in ("held_out", "kept", "cutoff")]
    stratified, timeline = call.arg("stratify") is not None, main.timeline
    split.draw = Draw(main.rows, timeline, stratified, _held_out_size(*sizes[:2]), next(clock))
    options = (*sizes, stratified, timeline.arrangement, split.random and timeline.disturbed)
    fixed = seed is not None or style is not Style.RANDOM
    parts = _register(call, split, main, (style, main.rows, seed, options) if fixed else split)
    pieces = [
        Table(_side(data if data.rows else data._replace(rows=main.rows), part))
        if data
        else Derived()
        for data in found
        for part in parts
    ]
    return (
        Entries(dict(zip(("train", "test"), pieces, strict=False)))
        if call.is_method and not by_time
        else Items(pieces)
    )


def _next_draw(call: Call) -> Hashable:
    """A seeded generator repeats a split only if as many were drawn from it before."""
    generator = call.arg("generator")
    if isinstance(generator, Estimator) and isinstance(
        draws := generator.fields.get("<draws>"), Items
    ):
        call.state.heap.write(generator, "<draws>", Items([*draws.items, Const(None)]))
        return key_of(draws)
    return seed_of(call)


@data_effect(Does.SPLIT_AT_RANDOM)
def split_at_random(call: Call, data: Data) -> Value:
    sizes = listed(call.arg("sizes") or Derived())
    split = Split(call.site, Style.RANDOM, data.timeline)
    seed = _next_draw(call)
    split.loop = call.state.settings_loop if seed is None else None
    cut = (
        split
        if seed is None
        else (data.rows, seed, key_of(call.arg("sizes")), data.timeline.arrangement)
    )
    kept, held_out = _register(call, split, data, cut)
    pieces = [_side(data, kept), _side(data, held_out)]
    for at in range(2, len(sizes or ())):
        inner = Split(call.site, Style.RANDOM, data.timeline)
        first, second = (call.state.part((cut, at), at + side, inner) for side in (0, 1))
        pieces[-1:] = [_side(pieces[-1], first), _side(pieces[-1], second)]
    return Items(map(Table, pieces))


@data_effect(Does.SPLIT_AT_POSITIONS)
def split_at_positions(call: Call, data: Data) -> Value:
    positions = listed(call.arg("sections") or Derived())
    if call.constant("axis") != 0 or data.element:
        return Items([Table(data.blurred())], is_open=True)
    if positions is None and call.flag("by_sizes"):
        return Items([Table(data)], is_open=True)  # batches of one size
    if positions is None:
        return row_ranges.Blocks(call.state, data, key_of(call.arg("sections")), call.site)
    bounds = [None, *map(number_of, positions), None]
    if call.flag("by_sizes"):
        sizes = (size or Linear.of((call.site, at)) for at, size in enumerate(bounds[1:-2]))
        bounds = [None, *accumulate(sizes, Linear.plus), None]
    return Items(
        Table(row_ranges.between(call.state, data, bounds[at], bounds[at + 1], call.site))
        for at in range(len(bounds) - 1)
    )


def groups_of(call: Call, target: Data | None) -> Value | None:
    """The classes, given as groups too, name no entities to keep apart."""
    groups = call.arg("groups")
    if groups is None or target is None:
        return groups
    is_target = isinstance(given := settled(groups), Table) and given.data == target
    return None if is_target else groups


def folds(call: Call, cv: Value | None, data: Data, groups: Value | None) -> tuple[Data, Data]:
    """One symbolic pass of a cross-validation: its training rows and its held-out rows."""
    if isinstance(cv, Items) and cv.items and isinstance(pair := cv.items[0], Items):
        selectors = [item.data for item in pair.items if isinstance(item, Table)]
        if len(selectors) == 2:
            training, held_out = (masks.selected(call.state, data, s, call.site) for s in selectors)
            return training, held_out
    default = cv is None or isinstance(cv, Const)
    split = Split(call.site, Style.BLOCKS if default else Style.OPAQUE, data.timeline, fold=True)
    cut: Hashable = split
    if isinstance(cv, Estimator) and cv.api.splitter:
        _describe(split, call.construction(cv))
        if split.style is not Style.RANDOM or split.seed is not None:
            cut = (cv, data.rows, data.timeline.arrangement)
    may_be_none = isinstance(groups, Unknown) and groups.source is Source.PARAMETER
    if groups is not None and not may_be_none and split.style is not Style.OPAQUE:
        split.column = groups.data.name if isinstance(groups, Table) else None
        split.ignores_groups = not split.grouped and split.style is not Style.FORWARD
    kept, held = _register(call, split, data, cut)
    # A backtest forecasts the end of a series, so of stacked periods it surely scores the last.
    scored = data._replace(rows=data.rows[-1:]) if call.api.does is Does.BACKTEST else data
    return _side(data, kept), _side(scored, held)


def note_splitters(call: Call, given: Iterable[Value], data: Data) -> None:
    """A splitter that is handed over with some rows cuts them, whatever then uses the folds."""
    for each in given:
        if isinstance(each, Estimator) and each.api.splitter:
            folds(call, each, data, None)


def _describe(split: Split, built: Call) -> None:
    known = built.api.splitter or Splitter(Style.OPAQUE)
    split.style, split.grouped, split.built = known.style, known.grouped, built.site
    shuffle = built.constant("shuffle")
    if shuffle is True or shuffle is NOT_CONSTANT:
        split.style = Style.RANDOM if shuffle is True else Style.OPAQUE
    if known.cuts_by_time:
        split.timeline = split.timeline._replace(order=Order.BY_TIME)
    gap = number_of(built.arg("gap")) or Linear()
    split.gap = (
        None
        if gap.terms or (known.cuts_by_time and "gap" in built.api.parameters)
        else gap.constant
    )
    split.seed = seed_of(built)
    split.fold = built.constant("splits") != 1


def split_by(call: Call, cv: Value) -> Value:
    """`splitter.split(X, y, groups)`, or a loop over a splitter of the old kind."""
    call = call.read_as(SPLIT_METHOD)
    tables = [data for role in ("data", "target") if (data := call.data(role)) and data.rows]
    data = _with_evidence(tables) if tables else made_up(call)
    sides = folds(call, cv, data, groups_of(call, call.data("target")))
    pair = Items(Table(masks.positions_of(side)) for side in sides)
    return Items([pair], is_open=True)
