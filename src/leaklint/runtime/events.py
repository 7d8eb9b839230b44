"""Selecting and joining only what was known at the time."""

import numpy as np
import pandas as pd

from leaklint.runtime.inputs import (
    Duration,
    Moment,
    as_duration,
    column,
    comparable,
    time_column,
    timeline,
)
from leaklint.runtime.matching import id_codes, take_rows


def filter_events_until(
    events: pd.DataFrame, as_of: Moment, inclusive: bool = False, *, time_col: str = "timestamp"
) -> pd.DataFrame:
    """A copy of the events strictly before `as_of`, or up to it if `inclusive`."""
    times, moment = timeline(events, time_col, as_of)
    return events.take(np.flatnonzero(times <= moment if inclusive else times < moment))


def point_in_time_join(
    left: pd.DataFrame,
    right: pd.DataFrame,
    *,
    user_col: str | None = "user_id",
    time_col: str = "timestamp",
    right_time_col: str | None = None,
    tolerance: Duration | None = None,
    suffix: str = "_right",
) -> pd.DataFrame:
    """Add to each left row the same user's latest right row strictly before it.

    Neither side need be sorted, and the result has the order and index of `left`. Of right rows
    with equal times the last wins. Rows older than `tolerance` do not match, nor do missing users.
    With `user_col=None` the match is by time alone. Clashing right columns get `suffix`.
    """
    left_times, right_times = comparable(
        time_column(left, time_col),
        time_column(right, right_time_col or time_col),
        "the left and right time columns",
    )
    users = (
        np.zeros(len(left) + len(right), dtype=np.intp)
        if user_col is None
        else id_codes(column(left, user_col), column(right, user_col), "the user column")
    )
    # One table gives both sides the same time unit, which merge_asof requires.
    keys = pd.DataFrame({"time": left_times.append(right_times), "user": users})
    asked = keys.iloc[: len(left)].sort_values("time", kind="stable")
    known = keys.iloc[len(left) :].assign(row=np.arange(len(right)))
    matches = pd.merge_asof(
        asked,
        known[known["user"] >= 0].sort_values("time", kind="stable"),
        on="time",
        by="user",
        allow_exact_matches=False,
        tolerance=None if tolerance is None else as_duration(tolerance, "tolerance"),
    )
    rows = np.empty(len(left), dtype=np.intp)
    rows[asked.index] = matches["row"].fillna(-1)
    added = take_rows(right.loc[:, right.columns != user_col], rows)
    added = added.rename(columns={name: f"{name}{suffix}" for name in left.columns})
    return pd.concat([left, added.set_axis(left.index)], axis="columns", verify_integrity=True)
