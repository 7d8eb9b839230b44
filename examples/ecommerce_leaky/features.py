"""Each user's recency, frequency and monetary value."""

import pandas as pd


def compute_rfm(events, as_of):
    users = events.groupby("user_id")
    recent = events[events["timestamp"] >= as_of - pd.Timedelta(days=60)]
    return pd.DataFrame(
        {
            "recency_days": (as_of - users["timestamp"].max()).dt.days,
            "frequency": users.size(),
            "monetary": users["price"].sum(),
            "recent_price": recent.groupby("user_id")["price"].mean(),
        }
    )
