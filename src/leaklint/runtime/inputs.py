"""Columns, times and durations as callers give them, turned into one form or refused."""

from datetime import date, timedelta
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

Moment = pd.Timestamp | date | np.datetime64 | str
Duration = pd.Timedelta | timedelta | np.timedelta64 | float

_ENDS_IN_UTC_OFFSET = r"[T ]\d\d.*(?:Z|[+-]\d\d(?::?\d\d)?)$"
_LARGEST_EXACT_FLOAT = 2**53
# These are names that `infer_dtype` gives.
_NOT_TIMES = frozenset(
    "integer integer-na floating mixed-integer mixed-integer-float decimal boolean period".split()
)


def column(frame: pd.DataFrame, name: str) -> pd.Index:
    """The values of a column, or of the index level of that name."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"expected a pandas DataFrame, not {described(frame)}")
    if name in frame.columns:
        return _index(frame[name])
    if name in frame.index.names:
        return frame.index.get_level_values(name)
    raise KeyError(f"no column {name!r}; the columns are {list(frame.columns)}")


def _index(values: Any) -> pd.Index:
    dtype = values.dtype if isinstance(values, pd.Series | pd.Index) else None
    index: pd.Index = pd.Index(values, dtype=dtype, copy=False)
    return index


def described(value: object) -> str:
    """A value's type with its library, since several libraries have a `DataFrame`."""
    library, name = type(value).__module__.partition(".")[0], type(value).__name__
    advice = "; convert it with .to_pandas()" * hasattr(type(value), "to_pandas")
    return name if library == "builtins" else f"{library}.{name}{advice}"


def as_frame(rows: Any) -> pd.DataFrame:
    """Any table. `pd.DataFrame` alone would lose the names and types of polars' columns."""
    if hasattr(type(rows), "get_columns"):
        return pd.DataFrame({values.name: values.to_list() for values in rows.get_columns()})
    return pd.DataFrame(rows)


def decoded(values: pd.Index) -> pd.Index:
    """The values that a categorical stands for."""
    if not isinstance(values, pd.CategoricalIndex):
        return values
    categories = values.categories
    if not values.hasnans:
        return categories.take(values.codes)
    exact = categories.astype(object) if categories.dtype.kind in "iub" else categories
    return exact.take(values.codes, allow_fill=True, fill_value=np.nan)


def exceeds_float(values: "pd.Index | pd.Series[Any]") -> bool:
    """Whether these are integers of which a float would round some."""
    if values.dtype.kind not in "iu" or (known := values.dropna()).empty:
        return False
    return max(int(known.max()), -int(known.min())) > _LARGEST_EXACT_FLOAT


def as_times(values: Any, what: str) -> pd.DatetimeIndex:
    """Datetimes or ISO 8601 strings, none missing. Strings with an offset become UTC."""
    if isinstance(values, str) or len(getattr(values, "shape", ())) > 1:
        raise TypeError(f"{what} must be one column of times, not {described(values)}")
    index = decoded(_index(values))
    is_datetime = pd.api.types.is_datetime64_any_dtype(index)
    times = pd.DatetimeIndex(index) if is_datetime or index.empty else _parse(index, what)
    if missing := np.count_nonzero(times.isna()):
        raise ValueError(
            f"{what} is missing in {missing} of {len(times)} rows, so they are "
            "neither before nor after any time; drop or fill them first"
        )
    return times


def _parse(values: pd.Index, what: str) -> pd.DatetimeIndex:
    known = values.dropna()
    if known.empty:
        return pd.DatetimeIndex([pd.NaT] * len(values))
    if (kind := pd.api.types.infer_dtype(known)) in _NOT_TIMES:
        raise TypeError(
            f"{what} holds {kind} values, not points in time; convert them first, "
            "for example with pd.to_datetime(..., unit='s')"
        )
    text = values.astype("string")
    zoned = text.dropna().str.contains(_ENDS_IN_UTC_OFFSET)
    if zoned.any() and not zoned.all():
        raise ValueError(f"{what} mixes times with and without a time zone")
    # pandas reads these two words as the clock's time, even where the format is ISO 8601.
    if text.isin(["now", "today"]).any():
        raise ValueError(
            f"{what} holds 'now' or 'today', which differ from run to run; give a time"
        )
    try:
        return pd.to_datetime(text, format="ISO8601", utc=bool(zoned.any()))
    except ValueError as error:
        # Guessing whether 01/02 is January or February could move an event across the cut-off.
        raise ValueError(
            f"{what} holds text that is not an ISO 8601 time such as '2024-01-31 09:00'; "
            "convert it first with pd.to_datetime(..., format=...)"
        ) from error


def time_column(frame: pd.DataFrame, name: str) -> pd.DatetimeIndex:
    return as_times(column(frame, name), f"column {name!r}")


def comparable(
    first: pd.DatetimeIndex, second: pd.DatetimeIndex, what: str
) -> tuple[pd.DatetimeIndex, pd.DatetimeIndex]:
    """Both in the time zone of the first. A naive time is never given a zone by guess."""
    if first.empty:
        return second[:0], second
    if second.empty:
        return first, first[:0]
    if (first.tz is None) != (second.tz is None):
        raise ValueError(f"only one of {what} has a time zone; give the other one with tz_localize")
    return first, second if first.tz is None else second.tz_convert(first.tz)


def timeline(
    frame: pd.DataFrame, time_col: str, moment: Moment, name: str = "as_of"
) -> tuple[pd.DatetimeIndex, pd.Timestamp]:
    """The frame's times and one moment, ready to compare."""
    times, moments = comparable(
        time_column(frame, time_col), as_times([moment], name), f"column {time_col!r} and {name}"
    )
    return times, moments[0]


def as_duration(value: Duration, name: str, *, allow_zero: bool = False) -> pd.Timedelta:
    """A timedelta, or a number of days."""
    if isinstance(value, timedelta | np.timedelta64):
        duration = pd.Timedelta(value)
    elif isinstance(value, Real) and not isinstance(value, bool):
        duration = pd.to_timedelta(float(value), unit="D")
    else:
        raise TypeError(f"{name} must be a Timedelta or a number of days, not {value!r}")
    if not (duration > pd.Timedelta(0) or (allow_zero and duration == pd.Timedelta(0))):
        raise ValueError(f"{name} must be {'zero or ' * allow_zero}positive, not {value!r}")
    return duration
