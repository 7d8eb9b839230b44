"""Splits that cut by timestamp, whatever the order of the rows."""

import math
import warnings
from collections.abc import Iterator
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_consistent_length

from leaklint.runtime.inputs import Duration, Moment, as_duration, as_times, time_column, timeline

Positions = npt.NDArray[np.intp]


def chronological_split(
    data: pd.DataFrame,
    test_size: float | None = None,
    *,
    cutoff: Moment | None = None,
    gap: Duration = 0,
    time_col: str = "timestamp",
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The earlier rows and the later rows, each sorted by time.

    The test side starts at `cutoff`, or holds the last `test_size` share of the rows (by default a
    quarter) with any that tie with its first. Training rows within `gap` of its start are dropped.
    """
    if cutoff is None:
        times, start = time_column(data, time_col), None
    elif test_size is None:
        times, start = timeline(data, time_col, cutoff, "cutoff")
    else:
        raise ValueError("give test_size or cutoff, not both")
    order = times.argsort(kind="stable")
    if start is None:
        start = times[int(order[-_test_rows(len(times), 0.25 if test_size is None else test_size)])]
    end = start - as_duration(gap, "gap", allow_zero=True)
    train, test = order[: (times < end).sum()], order[(times < start).sum() :]
    if not len(train):
        raise ValueError(f"no row is before {end}, so the training side is empty")
    if not len(test):
        raise ValueError(f"no row is at or after {start}, so the test side is empty")
    return data.take(train), data.take(test)


def _test_rows(rows: int, share: float) -> int:
    if not 0 < share < 1:
        raise ValueError(f"test_size must be between 0 and 1, not {share!r}")
    if not rows:
        raise ValueError("there are no rows to split")
    # Rounding first keeps 0.07 * 100 = 7.000000000000001 from becoming 8 rows.
    return max(1, math.ceil(round(share * rows, 6)))


class WalkForwardSplit(BaseCrossValidator):  # type: ignore[misc]
    """Test on each of `n_splits` consecutive periods, and train on the rows before it.

    Training expands, or rolls over the last `window` if that is given. The periods hold equal
    numbers of distinct timestamps. A row's time comes from `times`, else from the `time_col`
    column of X, else from X's DatetimeIndex.
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        window: Duration | None = None,
        times: Any = None,
        time_col: str = "timestamp",
    ) -> None:
        if not isinstance(n_splits, Integral) or n_splits < 1:
            raise ValueError(f"n_splits must be a positive integer, not {n_splits!r}")
        self.n_splits: int = n_splits
        self.window: pd.Timedelta | None = None if window is None else as_duration(window, "window")
        self.times: Any = times
        self.time_col: str = time_col

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Positions, Positions]]:
        """The positions of each fold's training and test rows, in time order."""
        if groups is not None:
            warnings.warn(f"The groups parameter is ignored by {type(self).__name__}", stacklevel=2)
        times = self._times_of(X)
        order = times.argsort(kind="stable")
        times = times[order]
        bounds = self._period_bounds(times)
        for first, stop in pairwise(bounds):
            end = self._training_end(times[first])
            earliest = 0 if self.window is None else (times < end - self.window).sum()
            train = order[earliest : (times < end).sum()]
            if not len(train):
                raise ValueError(
                    f"the fold that starts at {times[first]} has no training rows; "
                    "use fewer splits, a longer window, or a shorter horizon or gap"
                )
            yield train.copy(), order[first:stop].copy()

    def _training_end(self, test_start: pd.Timestamp) -> pd.Timestamp:
        return test_start

    def _period_bounds(self, times: pd.DatetimeIndex) -> list[int]:
        """Where each test period starts in the sorted times, and where the last one stops."""
        firsts = np.flatnonzero(np.r_[True, times[1:] != times[:-1]][: len(times)])
        size = len(firsts) // (self.n_splits + 1)
        if not size:
            raise ValueError(
                f"{self.n_splits} splits need at least {self.n_splits + 1} distinct timestamps, "
                f"and there are {len(firsts)}"
            )
        return [*firsts[-self.n_splits * size :: size].tolist(), len(times)]

    def _times_of(self, X: Any) -> pd.DatetimeIndex:
        if self.times is not None:
            times = as_times(self.times, "times")
            self._check_times_match(X)
            return times
        names = (
            [*X.columns, *X.index.names]
            if isinstance(X, pd.DataFrame)
            else getattr(X, "columns", ())
        )
        if self.time_col in names:
            return time_column(X, self.time_col)
        if isinstance(X, pd.DataFrame | pd.Series) and isinstance(X.index, pd.DatetimeIndex):
            return as_times(X.index, "the index of X")
        raise ValueError(
            f"X has no {self.time_col!r} column and no DatetimeIndex; "
            f"pass each row's time as {type(self).__name__}(times=...)"
        )

    def _check_times_match(self, X: Any) -> None:
        try:
            check_consistent_length(X, self.times)
        except ValueError as error:
            raise ValueError(
                "times and X differ in length; to split part of the rows, as nested "
                "cross-validation does, leave times out and give X a DatetimeIndex"
            ) from error
        labelled = isinstance(self.times, pd.Series) and isinstance(X, pd.DataFrame | pd.Series)
        if labelled and not X.index.equals(self.times.index):
            raise ValueError(
                "times and X have different indexes; pass times.loc[X.index], "
                "or times.array if the rows match by position"
            )


class PurgedTimeSplit(WalkForwardSplit):
    """A `WalkForwardSplit` that drops training rows whose label reaches the test period.

    A row at `t`, whose label looks `horizon` ahead, trains only if `t + horizon + gap` is
    strictly before the first test time.
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        horizon: Duration = 0,
        gap: Duration = 0,
        window: Duration | None = None,
        times: Any = None,
        time_col: str = "timestamp",
    ) -> None:
        super().__init__(n_splits, window=window, times=times, time_col=time_col)
        self.horizon = as_duration(horizon, "horizon", allow_zero=True)
        self.gap = as_duration(gap, "gap", allow_zero=True)

    def _training_end(self, test_start: pd.Timestamp) -> pd.Timestamp:
        return test_start - self.horizon - self.gap
