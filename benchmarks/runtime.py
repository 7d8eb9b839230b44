"""The cost of leaklint.runtime: RFM against plain pandas, and how each function grows with rows.

Usage: python benchmarks/runtime.py [--rows N] [--repeats N] [NAME]...

Times are the least CPU time of the repeats, so that other work on the machine counts for little.
"""

import argparse
import math
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from leaklint import runtime

START = pd.Timestamp("2024-01-01")
CUT, END = START + pd.Timedelta(days=300), START + pd.Timedelta(days=365)
EVENTS_PER_USER = 20
GROWTH = 10

Job = Callable[[], object]


def make_events(rows: int) -> pd.DataFrame:
    """Unsorted events over one year."""
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "user_id": rng.integers(rows // EVENTS_PER_USER, size=rows),
            "timestamp": START + pd.to_timedelta(rng.integers(365 * 86_400, size=rows), unit="s"),
            "price": rng.gamma(2, 20, rows),
        }
    )


def plain_rfm(events: pd.DataFrame) -> pd.DataFrame:
    table = events.groupby("user_id").agg(
        recency_days=("timestamp", "max"), frequency=("price", "size"), monetary=("price", "sum")
    )
    table["recency_days"] = (END - table["recency_days"]) / pd.Timedelta(days=1)
    return table


def rfm_before(events: pd.DataFrame, as_of: pd.Timestamp) -> pd.DataFrame:
    return runtime.compute_rfm(runtime.filter_events_until(events, as_of), as_of)


def jobs(events: pd.DataFrame) -> dict[str, Job]:
    """One call of each function, after two of plain pandas to compare with."""
    sample = rfm_before(events[:10_000], CUT)
    scaler = StandardScaler().fit(sample)
    kmeans = KMeans(4, random_state=0).fit(scaler.transform(sample))
    before, after = events[events["timestamp"] < CUT], events[events["timestamp"] >= CUT]
    model, X, y = LinearRegression(), events[["price", "user_id"]].to_numpy(), events["price"]
    return {
        "pandas groupby": lambda: plain_rfm(events),
        "pandas sort_values": lambda: events.sort_values("timestamp", kind="stable"),
        "filter_events_until": lambda: runtime.filter_events_until(events, CUT),
        "compute_rfm": lambda: runtime.compute_rfm(events, END),
        "compute_user_features": lambda: runtime.compute_user_features(events, END),
        "pick_snapshots": lambda: runtime.pick_snapshots(events, 30),
        "make_future_user_clusters": lambda: runtime.make_future_user_clusters(
            events, CUT, 30, scaler=scaler, clusterer=kmeans
        ),
        "point_in_time_join": lambda: runtime.point_in_time_join(after, before),
        "chronological_split": lambda: runtime.chronological_split(events),
        "WalkForwardSplit": lambda: list(runtime.WalkForwardSplit().split(events)),
        "PurgedTimeSplit": lambda: list(runtime.PurgedTimeSplit(horizon=7).split(events)),
        "assert_point_in_time": lambda: runtime.assert_point_in_time(rfm_before, events, CUT),
        "assert_disjoint": lambda: runtime.assert_disjoint(before, after, time_col="timestamp"),
        "assert_disjoint near": lambda: runtime.assert_disjoint(before, after, near=1e-6),
        "nested_cv": lambda: runtime.nested_cv(model, {"fit_intercept": [True]}, X, y, cv=2),
        "shuffle_test": lambda: runtime.shuffle_test(model, X, y, cv=2, n_permutations=1),
        "suspicious_features": lambda: runtime.suspicious_features(model, X, y, cv=2),
    }


def cpu_seconds(contenders: list[Job], repeats: int) -> list[float]:
    """Contenders take turns, so that a busy spell slows all of them."""
    best = [math.inf] * len(contenders)
    for _ in range(repeats):
        for position, job in enumerate(contenders):
            start = time.process_time()
            job()
            best[position] = min(best[position], time.process_time() - start)
    return best


def peak_megabytes(job: Job) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def compare_rfm(events: pd.DataFrame) -> None:
    contenders: list[Job] = [partial(runtime.compute_rfm, events, END), partial(plain_rfm, events)]
    pd.testing.assert_frame_equal(*(job() for job in contenders))
    print(f"| {len(events):,} events | compute_rfm | pandas groupby | Ratio |\n|---|---|---|---|")
    for label, (ours, plain) in {
        "CPU seconds": cpu_seconds(contenders, repeats=5),
        "Peak extra MB": [peak_megabytes(job) for job in contenders],
    }.items():
        print(f"| {label} | {ours:.3g} | {plain:.3g} | {ours / plain:.2f} |", flush=True)


def compare_growth(events: pd.DataFrame, names: list[str], repeats: int) -> None:
    rows = len(events)
    small, large = jobs(make_events(rows // GROWTH)), jobs(events)
    print(f"\nn log n grows {GROWTH * math.log(rows) / math.log(rows // GROWTH):.1f} times.\n")
    print(f"| CPU seconds | {rows // GROWTH:,} rows | {rows:,} rows | Growth |\n|---|---|---|---|")
    for name in names or large:
        few, many = cpu_seconds([small[name], large[name]], repeats)
        print(f"| {name} | {few:.3f} | {many:.3f} | {many / few:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="rows of the growth table; by default all")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    events = make_events(options.rows)
    with threadpool_limits(1):
        compare_rfm(events)
        compare_growth(events, options.names, options.repeats)


if __name__ == "__main__":
    main()
