"""Values from two tables, brought to one form in which equal values match and no others do."""

from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from leaklint.runtime.inputs import comparable, decoded, exceeds_float

_KINDS = {"text": (str,), "times": (date, np.datetime64), "periods": (pd.Period,)}


def matchable(first: pd.Index, second: pd.Index, what: str) -> tuple[pd.Index, pd.Index]:
    """Refuses to match "7" against 7, which would find nothing and look like a result."""
    if first.dtype == second.dtype and first.dtype.kind != "O":
        return first, second
    if first.dtype != second.dtype:
        first, second = decoded(first), decoded(second)
    examples = [value for side in (first, second) for value in side.dropna()[:1]]
    for kind, types in _KINDS.items():
        if len({isinstance(value, types) for value in examples}) > 1:
            raise TypeError(f"{what} holds {kind} on one side only, so nothing could match")
    kinds = {first.dtype.kind, second.dtype.kind}
    if len(examples) < 2:
        return first, second
    if isinstance(examples[0], _KINDS["times"]):
        return comparable(_instants(first, what), _instants(second, what), f"the sides of {what}")
    if "f" in kinds and any(isinstance(value, Decimal) for value in examples):
        return _floats(first), _floats(second)
    # pandas would turn signed and unsigned integers into floats.
    if kinds == {"i", "u"} and (exceeds_float(first) or exceeds_float(second)):
        return first.astype(object), second.astype(object)
    return first, second


def id_codes(first: pd.Index, second: pd.Index, what: str) -> npt.NDArray[np.intp]:
    """One integer for each id across both sides, the first side's first. A missing id gets -1."""
    first, second = matchable(first, second, what)
    sides = [side for side in (first, second) if len(side)]
    if len(sides) < 2:
        return pd.factorize(sides[0] if sides else first)[0]
    kinds = {first.dtype.kind, second.dtype.kind}
    if kinds in ({"f", "i"}, {"f", "u"}):
        _refuse_rounded(first if first.dtype.kind == "f" else second, what)
    if first.dtype == object or second.dtype == object:
        # Appending would infer a type, and could choose floats.
        return pd.factorize(np.concatenate([side.astype(object) for side in sides]))[0]
    return pd.factorize(first.append(second))[0]


def positions_in(known: pd.Index, asked: pd.Index, what: str) -> npt.NDArray[np.intp]:
    """Where each asked id is among the known ones, or -1."""
    codes = id_codes(known, asked, what)
    positions = np.full(len(codes) + 1, -1, dtype=np.intp)
    positions[codes[: len(known)]] = np.arange(len(known))
    positions[-1] = -1
    return positions[codes[len(known) :]]


def take_rows(table: pd.DataFrame, positions: npt.NDArray[np.intp]) -> pd.DataFrame:
    """The rows at these positions, with missing values for -1. No integer is rounded for that."""
    table = table.reset_index(drop=True)
    if (positions < 0).any():
        for place, (_, values) in enumerate(table.items()):
            if isinstance(values.dtype, np.dtype) and exceeds_float(values):
                table.isetitem(place, pd.array(values.to_numpy()))
    return table.reindex(positions)


def _refuse_rounded(ids: pd.Index, what: str) -> None:
    numbers = ids.dropna().to_numpy()
    if (np.spacing(np.abs(numbers[np.isfinite(numbers)])) > 1).any():
        raise TypeError(
            f"{what} holds floats on one side that are too large to tell ids apart; "
            "read the ids as 'Int64' or as text"
        )


def _floats(values: pd.Index) -> pd.Index:
    if values.dtype.kind == "f":
        return values
    floats: pd.Index = pd.Index(values.to_numpy(object, na_value=np.nan).astype(float))
    return floats


def _instants(values: pd.Index, what: str) -> pd.DatetimeIndex:
    """Dates and datetimes of any type and year. A date stands for its midnight."""
    if isinstance(values, pd.DatetimeIndex):
        return values
    codes, distinct = pd.factorize(values)
    stamps = [pd.Timestamp(value) for value in distinct]
    if len({stamp.tz is None for stamp in stamps}) > 1:
        raise ValueError(f"{what} mixes times with and without a time zone")
    instants: Any = np.array(
        [*(stamp.to_datetime64() for stamp in stamps), np.datetime64("NaT", "s")]
    )
    return pd.DatetimeIndex(instants[codes], tz=None if stamps[0].tz is None else "UTC")
