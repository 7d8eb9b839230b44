"""Checking that the two sides of a split have nothing in common."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from sklearn.neighbors import KDTree

from leaklint.runtime.errors import LeakageError
from leaklint.runtime.inputs import Duration, as_duration, as_frame, column, comparable, time_column
from leaklint.runtime.matching import matchable, positions_in

Mask = npt.NDArray[np.bool_]


def assert_disjoint(
    train: Any,
    test: Any,
    *,
    columns: Sequence[Hashable] | None = None,
    near: float | None = None,
    group_col: str | None = None,
    time_col: str | None = None,
    gap: Duration = 0,
) -> None:
    """Raise `LeakageError`, naming every fault, if a test row is also a training row.

    Rows are compared by their values in `columns` (by default all), not by index. On request, it
    also refuses rows whose numbers are all within `near` training standard deviations and whose
    other values are equal; a `group_col` value on both sides; and a test row that is not later in
    `time_col` than every training row by more than `gap`.
    """
    train, test = _table(train, "train"), _table(test, "test")
    margin = as_duration(gap, "gap", allow_zero=True)
    if margin and time_col is None:
        raise ValueError("gap needs time_col")
    if near is not None and not near > 0:
        raise ValueError(f"near must be positive, not {near!r}")
    if isinstance(columns, str):
        raise TypeError(f"columns must be a list, such as [{columns!r}]")
    if columns is None and (
        odd := train.columns.symmetric_difference(test.columns, sort=False).tolist()
    ):
        raise ValueError(f"only one side has the columns {odd}; name those to compare in columns")
    names = list(train.columns if columns is None else columns)
    rows = _stack(train[names], test[names])

    shared = _shared(rows, len(train))
    faults = {"are also training rows": shared}
    if near is not None:
        faults["are near-duplicates of training rows"] = _near(rows, len(train), near) & ~shared
    if group_col is not None:
        known, tested = column(train, group_col), column(test, group_col)
        seen = positions_in(known, tested, f"column {group_col!r}") >= 0
        faults[f"share their {group_col!r} with a training row"] = seen
    if time_col is not None:
        earlier, later = comparable(
            time_column(train, time_col), time_column(test, time_col), "train and test"
        )
        limit = earlier.max() + margin
        faults[f"are not later than {limit}"] = later <= limit
    messages = [
        f"{mask.sum()} of {len(test)} test rows {fault}, such as {test.index[mask][:3].tolist()}"
        for fault, mask in faults.items()
        if mask.any()
    ]
    if messages:
        raise LeakageError("; ".join(messages))


def _table(rows: Any, side: str) -> pd.DataFrame:
    if getattr(rows, "ndim", 1) > 2:
        rows = np.reshape(rows, (len(rows), -1))
    if hasattr(rows, "toarray"):
        raise TypeError(f"{side} is sparse; compare the rows that it was computed from")
    table = as_frame(rows)
    if table.empty:
        raise ValueError(f"{side} is empty, so there is nothing to compare")
    return table


def _stack(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Both sides in one table, where a value equals its copy at single precision."""
    stacked = {}
    for name in train.columns:
        sides = matchable(column(train, name), column(test, name), f"column {name!r}")
        parts = [pd.Series(side, dtype=side.dtype, copy=False) for side in sides]
        values = pd.concat(parts, ignore_index=True)
        is_single = any(
            side.dtype.kind == "f" and side[:0].to_numpy().itemsize == 4 for side in sides
        )
        stacked[name] = values.astype("float32") if is_single else values
    return pd.DataFrame(stacked, copy=False)


def _shared(rows: pd.DataFrame, n_train: int) -> Mask:
    """Which test rows equal a training row."""
    # Sorted hashes rule most rows out at a fraction of the cost of comparing them exactly.
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for _, values in rows.items():
        if pd.api.types.is_numeric_dtype(values):
            numbers = values.to_numpy(float, na_value=0) + 0.0  # the sum turns -0.0 into 0.0
            hashes = hashes * 31 + pd.util.hash_array(numbers)
    known, tested = np.sort(hashes[:n_train]), np.sort(hashes[n_train:])
    common = tested[known.take(known.searchsorted(tested), mode="clip") == tested]
    candidates = np.flatnonzero(pd.Index(hashes).isin(common))

    ids, is_test = _row_ids(rows.take(candidates)), candidates >= n_train
    shared = np.zeros(len(rows), dtype=bool)
    shared[candidates[is_test]] = np.isin(ids[is_test], ids[~is_test])
    return shared[n_train:]


def _row_ids(rows: pd.DataFrame) -> npt.NDArray[np.intp]:
    """One integer per distinct row; missing values equal each other."""
    # groupby().ngroup() gives the same, but also builds an index of the groups, which is slow.
    ids = np.zeros(len(rows), dtype=np.intp)
    for _, values in rows.items():
        codes, distinct = pd.factorize(values)
        ids = pd.factorize(ids * (len(distinct) + 1) + codes)[0]
    return ids


def _near(rows: pd.DataFrame, n_train: int, near: float) -> Mask:
    numbers = rows.select_dtypes("number", exclude="timedelta").astype(float)
    if numbers.columns.empty:
        raise ValueError("near needs a numeric column")
    finite = numbers.where(np.isfinite(numbers))
    spread = finite.iloc[:n_train].std(ddof=0)
    scaled = (finite / spread.where(spread > 0)).astype(float)
    # What has no distance must be equal, so rows that differ there are put out of reach.
    exact = pd.concat(
        [rows.drop(columns=numbers.columns), numbers.where(scaled.isna()), scaled.isna()],
        axis="columns",
        ignore_index=True,
    )
    points = np.column_stack([scaled.fillna(0), _row_ids(exact) * 2.0 * near])
    tree = KDTree(points[:n_train], metric="chebyshev")
    return np.asarray(tree.query_radius(points[n_train:], near, count_only=True) > 0)
