"""The files that generated programs read, and their perturbed versions."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd

COMPLETE = ("a", "b", "c", "d")
GAPPY = ("g", "h")
ROWS = 300

Files = Mapping[str, pd.DataFrame]


@cache
def original_files() -> Files:
    """Each row's target is its number, which is how the spy tells the rows apart."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.normal(1, 2, ROWS) for name in COMPLETE + GAPPY})
    for name in GAPPY:
        table.loc[rng.random(ROWS) < 0.35, name] = np.nan
    table["kind"] = rng.integers(0, 4, ROWS)
    table["site"] = rng.integers(0, 3, ROWS)
    table["target"] = np.arange(ROWS, dtype=float)
    start, users = pd.Timestamp("2024-01-01"), 8
    events = {
        "user_id": rng.integers(0, users, ROWS),
        "ts": start + pd.to_timedelta(np.arange(ROWS) * 18, unit="h"),
        "amount": rng.normal(20, 15, ROWS),
    }
    return {
        "table.csv": table,
        "series.csv": table.assign(date=pd.date_range(start, periods=ROWS)),
        "train.csv": table.iloc[:200],
        "test.csv": table.iloc[200:].reset_index(drop=True),
        "classes.csv": table[list(COMPLETE)].assign(label=_labels(table)),
        "events.csv": pd.DataFrame(events),
        "labels.csv": pd.DataFrame({"user_id": range(users), "target": rng.random(users)}),
    }


def _labels(table: pd.DataFrame) -> pd.Series:
    noise = np.random.default_rng(2).normal(0, 2, ROWS)
    return (table["a"] + table["b"] - table["c"] / 2 + noise > 1.5).astype(int)


def with_labels_flipped(table: pd.DataFrame, values_of_a: np.ndarray) -> pd.DataFrame:
    return table.assign(label=table["label"].mask(table["a"].isin(values_of_a), 1 - table["label"]))


def with_rows_changed(table: pd.DataFrame, numbers: np.ndarray, direction: int) -> pd.DataFrame:
    """Move the rows' values far enough to shift any statistic. Keys and gaps stay put."""
    names = [*COMPLETE, *GAPPY, "target"]
    chosen = np.isin(table["target"], numbers)[:, np.newaxis]
    noise = np.random.default_rng(1).uniform(50, 150, (len(table), len(names)))
    values = table[names].to_numpy() + direction * chosen * noise
    return table.assign(**dict(zip(names, values.T, strict=True)))


def with_future_changed(events: pd.DataFrame, cutoff: str) -> pd.DataFrame:
    future = events["ts"] >= cutoff
    return events.assign(
        ts=events["ts"].mask(future, events["ts"] + pd.Timedelta(days=3)),
        amount=events["amount"].mask(future, events["amount"] + 100),
    )
