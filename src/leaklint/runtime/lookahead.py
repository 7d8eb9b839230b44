"""Testing a feature function by changing the future."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from leaklint.runtime.errors import LeakageError
from leaklint.runtime.inputs import Moment, as_times, column, described, timeline

_UTC_OFFSET = re.compile(r"(?:Z|[+-][\d:]+)$")


def assert_point_in_time(
    feature_fn: Callable[[pd.DataFrame, Any], "pd.DataFrame | pd.Series[Any]"],
    events: pd.DataFrame,
    as_of: Moment,
    *,
    user_col: str = "user_id",
    time_col: str = "timestamp",
) -> None:
    """Raise `LeakageError` if events at or after `as_of` affect `feature_fn(events, as_of)`.

    The function gets copies of the events: with the future removed, as given, and with the future
    altered. Rows of its results are matched by index, and floats to nine digits.
    """
    times, moment = timeline(events, time_col, as_of)
    future = times >= moment
    if future.all() or not future.any():
        raise ValueError(f"the check needs events both before as_of ({moment}) and from then on")

    def features(given: pd.DataFrame) -> pd.DataFrame:
        result = feature_fn(given.copy(), as_of)
        if not isinstance(result, pd.DataFrame | pd.Series):
            raise TypeError(
                f"feature_fn must return a pandas frame or series, not {described(result)}"
            )
        return pd.DataFrame(result)

    past = events[~future]
    honest = features(past)
    if changes := _changes([features(past)], honest):
        raise ValueError(f"feature_fn is not repeatable: {changes} between equal calls; seed it")
    altered = _alter(events, future, user_col, time_col)
    _start_future_at(moment, altered, times, time_col)
    if changes := _changes([features(events), features(altered)], honest):
        raise LeakageError(
            f"{changes} with the events at or after {moment}; "
            "start the function with filter_events_until(events, as_of)"
        )


def _alter(
    events: pd.DataFrame, future: npt.NDArray[np.bool_], user_col: str, time_col: str
) -> pd.DataFrame:
    """Give later events other values, drawn from their own columns so that they stay valid."""
    random = np.random.default_rng(0)
    later = np.flatnonzero(future)
    altered = events.copy()
    for position, (name, values) in enumerate(events.items()):
        if name != time_col:
            drawn = values.array.take(random.integers(len(events), size=len(later)))
            is_amount = name != user_col and pd.api.types.is_float_dtype(values)
            altered.iloc[later, position] = drawn * 2 + 1 if is_amount else drawn
    return altered


def _start_future_at(
    moment: pd.Timestamp, events: pd.DataFrame, times: pd.DatetimeIndex, time_col: str
) -> None:
    """Move the first later events to exactly `moment`, which exposes a cut made with `<=`.

    No event passes another, so a sorted index stays sorted.
    """
    rows = np.asarray(times == times[times >= moment].min())
    levels = [events.index.get_level_values(level) for level in range(events.index.nlevels)]
    for place, level in enumerate(levels):
        if (level.name == time_col and time_col not in events) or _holds(level, times):
            levels[place] = _moved(level, rows, moment)
            events.index = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else levels[0]
    if time_col in events:
        moved = _moved(column(events, time_col), rows, moment)
        events[time_col] = pd.Series(moved, index=events.index, dtype=moved.dtype)


def _holds(level: pd.Index, times: pd.DatetimeIndex) -> bool:
    with suppress(TypeError, ValueError):
        return as_times(level[:1], "")[0] == times[0] and bool((as_times(level, "") == times).all())
    return False


def _moved(values: pd.Index, rows: npt.NDArray[np.bool_], moment: pd.Timestamp) -> pd.Index:
    old = values[int(rows.argmax())]
    new = _written_like(old, moment)
    if isinstance(values, pd.CategoricalIndex) and new not in values.categories:
        array: Any = pd.Categorical(values).rename_categories({old: new})
    else:
        array = values.array.copy()
        array[rows] = new
    moved: pd.Index = pd.Index(array, dtype=array.dtype, name=values.name)
    return moved


def _written_like(sample: Any, moment: pd.Timestamp) -> Any:
    """The moment in the type, zone and layout of a later time, and never rounded down."""
    stamp = pd.Timestamp(sample)
    if stamp.tz:
        moment = moment.tz_convert(stamp.tz)
    if isinstance(sample, str):
        digits = iter(f"{moment:%Y%m%d%H%M%S%f}{moment.nanosecond:03}")
        local = _UTC_OFFSET.sub("", sample) if stamp.tz else sample
        text = re.sub(r"\d", lambda _: next(digits, "0"), local) + sample[len(local) :]
        with suppress(ValueError):
            return text if pd.Timestamp(text) == moment else sample
        return sample
    if isinstance(sample, pd.Timestamp | np.datetime64):
        return _round_up(moment, stamp.unit)
    if isinstance(sample, datetime):
        return _round_up(moment, "us").to_pydatetime()
    return moment.ceil("D").date()


def _round_up(moment: pd.Timestamp, unit: Any) -> pd.Timestamp:
    rounded = moment.as_unit(unit)
    return rounded if rounded >= moment else rounded + pd.Timedelta(1, unit=unit)


def _changes(results: list[pd.DataFrame], honest: pd.DataFrame) -> str:
    """What differs from the honest result, in words; empty if nothing does."""
    columns: dict[Hashable, None] = {}
    rows_differ = False
    for result in results:
        expected, n_rows = honest, len(result)
        if not result.index.equals(honest.index):
            if not (result.index.is_unique and honest.index.is_unique):
                rows_differ = True
                continue
            expected, result = honest.align(result, join="inner", axis="index")
            rows_differ |= len(expected) < max(len(honest), n_rows)
        for name in expected.columns.union(result.columns, sort=False):
            if not (
                name in expected and name in result and _same(expected[[name]], result[[name]])
            ):
                columns[name] = None
    parts = [f"columns {list(columns)} change"] if columns else []
    return " and ".join([*parts, "the set of rows changes"] if rows_differ else parts)


def _same(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    try:
        pd.testing.assert_frame_equal(
            first.reset_index(drop=True),
            second.reset_index(drop=True),
            check_dtype=False,
            check_categorical=False,
            check_exact=all(side.dtypes.iloc[0].kind in "iu" for side in (first, second)),
            rtol=1e-9,
            atol=1e-12,
        )
    except AssertionError:
        return False
    return True
