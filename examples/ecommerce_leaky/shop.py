"""A year of synthetic orders."""

import numpy as np
import pandas as pd

DAYS = 365


def make_events(n_users: int = 1000, seed: int = 0) -> pd.DataFrame:
    """One row per order. Users differ in when they join and leave, and in pace and budget."""
    rng = np.random.default_rng(seed)
    joined = rng.uniform(0, 0.8 * DAYS, n_users)
    active_days = np.minimum(rng.exponential(250, n_users), DAYS - joined)
    orders = 1 + rng.poisson(rng.gamma(2, 0.03, n_users) * active_days)
    budget = rng.lognormal(3.3, 0.6, n_users)

    user = np.repeat(np.arange(n_users), orders)
    day = joined[user] + rng.random(len(user)) * active_days[user]
    events = pd.DataFrame(
        {
            "user_id": user,
            "timestamp": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, unit="D"),
            "price": (budget[user] * rng.lognormal(0, 0.3, len(user))).round(2),
        }
    )
    return events.sort_values("timestamp", ignore_index=True)
