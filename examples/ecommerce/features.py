"""What was known about each user at a given time."""

from leaklint.runtime import compute_user_features, filter_events_until


def user_features(events, as_of):
    """Recency, frequency, monetary value, and the mean price over the last 60 days, if any."""
    table = compute_user_features(filter_events_until(events, as_of), as_of, window=60)
    table["recent_price"] = table["recent_monetary"] / table["recent_frequency"]
    return table[["recency_days", "frequency", "monetary", "recent_price"]]
