"""Per-user features as they stood at one time."""

from collections.abc import Hashable, Iterable, Set
from numbers import Integral

import pandas as pd

from leaklint.runtime.errors import LeakageError
from leaklint.runtime.inputs import Duration, Moment, as_duration, column, timeline
from leaklint.runtime.matching import positions_in


def compute_rfm(
    events: pd.DataFrame,
    as_of: Moment,
    *,
    user_col: str = "user_id",
    time_col: str = "timestamp",
    price_col: str = "price",
) -> pd.DataFrame:
    """`recency_days`, `frequency` and `monetary`, indexed by user.

    Recency is the time since the last event in fractional days, frequency counts events, and
    monetary sums their prices; a missing price adds nothing. Raises `LeakageError` if an event is
    at or after `as_of`.
    """
    return _rfm(*_history(events, as_of, user_col, time_col, price_col), user_col)


def compute_user_features(
    events: pd.DataFrame,
    as_of: Moment,
    *,
    window: Duration = 30,
    users: Iterable[Hashable] | None = None,
    user_col: str = "user_id",
    time_col: str = "timestamp",
    price_col: str = "price",
) -> pd.DataFrame:
    """`compute_rfm`, plus `recent_frequency` and `recent_monetary` in `[as_of - window, as_of)`.

    With `users`, the result has one row for each of them. A user with no history has a missing
    `recency_days` and zero in the other columns.
    """
    history, moment = _history(events, as_of, user_col, time_col, price_col)
    rfm = _rfm(history, moment, user_col)
    recent = _rfm(
        history[history["time"] >= moment - as_duration(window, "window")], moment, user_col
    )
    totals = ["frequency", "monetary"]
    recent = recent[totals].reindex(rfm.index, fill_value=0).add_prefix("recent_")
    features = pd.concat([rfm, recent], axis="columns")
    if users is None:
        return features
    index = user_index(users, user_col)
    rows = positions_in(rfm.index, index, f"{user_col!r}, in users and in the events,")
    features = features.reset_index(drop=True)
    recency = features.pop("recency_days").reindex(rows)
    return pd.concat(
        [recency.set_axis(index), features.reindex(rows, fill_value=0).set_axis(index)],
        axis="columns",
    )


def user_index(users: Iterable[Hashable], name: str) -> pd.Index:
    """Each user once, in the given order; a set has none, so it is sorted."""
    if isinstance(users, str | bytes):
        raise TypeError(f"users must be a collection, such as [{users!r}]")
    if len(getattr(users, "shape", ())) > 1:
        raise TypeError(f"users must be one column, such as users[{name!r}], not a whole table")
    if isinstance(users, pd.Index | pd.Series):
        return pd.Index(users, name=name).unique()
    ids = list(users)
    index = pd.Index(ids, name=name)
    if index.dtype.kind == "f" and any(isinstance(each, Integral) for each in ids):
        index = pd.Index(ids, name=name, dtype=object)  # Floats would round large integers.
    return index.sort_values() if isinstance(users, Set) else index.unique()


def _history(
    events: pd.DataFrame, as_of: Moment, user_col: str, time_col: str, price_col: str
) -> tuple[pd.DataFrame, pd.Timestamp]:
    times, moment = timeline(events, time_col, as_of)
    if late := (times >= moment).sum():
        raise LeakageError(
            f"{late} of {len(times)} events are at or after as_of ({moment}), the latest at "
            f"{times.max()}; pass filter_events_until(events, as_of) instead"
        )
    users, prices = column(events, user_col), column(events, price_col)
    if not pd.api.types.is_numeric_dtype(prices):
        try:
            prices = prices.astype(float)
        except (TypeError, ValueError) as error:
            raise TypeError(f"column {price_col!r} must hold numbers: {error}") from error
    columns = {"user": users.array, "time": times.array, "price": prices.array}
    return pd.DataFrame(columns, copy=False), moment


def _rfm(history: pd.DataFrame, moment: pd.Timestamp, user_col: str) -> pd.DataFrame:
    by_user = history.groupby("user", observed=True)
    frequency = by_user.size()
    if anonymous := len(history) - frequency.sum():
        raise ValueError(
            f"column {user_col!r} is missing in {anonymous} of {len(history)} rows; "
            "drop or fill them first"
        )
    idle: pd.Series[pd.Timedelta] = moment - by_user["time"].max()
    columns = {
        "recency_days": idle / pd.Timedelta(days=1),
        "frequency": frequency,
        "monetary": by_user["price"].sum().astype(float),
    }
    return pd.DataFrame(columns, copy=False).rename_axis(user_col)
