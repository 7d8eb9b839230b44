"""Tells slices that overlap from one pass of a loop to the next, and marks what is made of them."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from leaklint.domain.data import Data
from leaklint.domain.facts import Loop, counters_in, factors_of
from leaklint.domain.linear import ONE, Linear, product
from leaklint.domain.rows import Windows
from leaklint.domain.sites import Site
from leaklint.domain.values import Range, Slice, Value
from leaklint.effects.state import State
from leaklint.effects.values.properties import key_of, number_of

# Narrower slices of one sample are mostly the n-grams of a text.
_NARROWEST = 8


class _Moving(NamedTuple):
    """A bound that is `start`, and `rate` times a loop's counter."""

    rate: Linear
    start: Linear


def _moving(bound: Linear, loop: Loop) -> _Moving | None:
    """`(i + 6) * rate` is multiplied out."""
    rate, start = Linear(), Linear(bound.constant)
    for term, weight in bound.terms:
        factors = sorted(factors_of(term), key=lambda each: loop not in counters_in(each))
        if term is loop:
            rate = rate.moved(weight)
        elif not factors or loop not in counters_in(factors[0]):
            start = start.plus(Linear.of(term).times(weight))
        elif _is_scaled(term, factors, loop) and (inner := _moving(factors[0], loop)):
            rate = rate.plus(product(inner.rate, factors[1]).times(weight))
            start = start.plus(product(inner.start, factors[1]).times(weight))
        else:
            return None
    return _Moving(rate, start)


def _is_scaled(term: Hashable, factors: list[Linear], loop: Loop) -> bool:
    is_product = type(term) is tuple and term[0] == "*" and len(factors) == 2
    return is_product and loop not in counters_in(factors[1])


def overlaps(step: Linear, width: Linear) -> bool | None:
    """None if the step and the width are two settings, of which the code relates neither."""
    if step == ONE:
        return width != ONE
    if step.sign() == -1 or step.compare(width) in (0, 1):
        return False
    # Strided slices that reach one row further, for their labels, do not count as overlapping.
    if (order := width.compare(step.moved(1))) is not None:
        return order == 1
    is_a_share = len(step.terms) == 1 and any(width in factors_of(term) for term, _ in step.terms)
    return is_a_share or None


def note_slices(state: State, data: Data, keys: Iterable[Value], site: Site) -> None:
    """Tells a loop that it slides a window along one of the axes of `data`."""
    for key in keys:
        if isinstance(key, Range):
            note_bounds(state, data, key.start, key.stop, site)
        elif isinstance(key, Slice) and key_of(key.step) in (None, 1):
            if (low := number_of(key.start)) and low.terms and (high := number_of(key.stop)):
                note_bounds(state, data, low, high, site)


def note_bounds(state: State, data: Data, low: Linear, high: Linear, site: Site) -> None:
    for loop in counters_in(low) if state.loops else ():
        # A loop that has ended listed the starts of the windows, for another to cut them.
        cutting = loop if loop in state.loops else state.loops[-1]
        is_sure = not cutting.windows and _slides_with(loop, low, high)
        # A random split of rows that are known to be temporal leaks, whatever the step.
        if is_sure or (is_sure is None and not data.timeline.evidence):
            cutting.windows, cutting.slides_over = Windows(site, bool(is_sure)), data.rows


def is_a_window(key: Value) -> bool:
    low, high = (
        (number_of(key.start), number_of(key.stop)) if isinstance(key, Slice) else (None, None)
    )
    return bool(low and high and any(_slides_with(loop, low, high) for loop in counters_in(low)))


def _slides_with(loop: Loop, low: Linear, high: Linear) -> bool | None:
    first, last = _moving(low, loop), _moving(high, loop)
    if not (first and last and first.rate == last.rate):
        return False
    width = last.start.minus(first.start)
    if counters_in(width) or (not width.terms and width.constant < _NARROWEST):
        return False
    return overlaps(product(loop.stride, first.rate), width)


def windows_of(data: Data, loops: Iterable[Loop]) -> Windows | None:
    """The windows that one of the loops slides over the origin of `data`."""
    origins = {each.origin for each in data.rows}
    sliding = (loop for loop in loops if any(e.origin in origins for e in loop.slides_over))
    return next((loop.windows for loop in sliding), None)
