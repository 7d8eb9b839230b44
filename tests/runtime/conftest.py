import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def events():
    """Seven unsorted events of three users, few enough to work every result out by hand."""
    rows = [
        ("bo", "2024-01-09 12:00", 5.0),
        ("al", "2024-01-01 00:00", 10.0),
        ("cy", "2024-01-15 00:00", 7.0),
        ("al", "2024-01-08 00:00", 20.0),
        ("al", "2024-01-10 00:00", 40.0),
        ("bo", "2024-01-21 00:00", 1.0),
        ("bo", "2024-01-03 00:00", np.nan),
    ]
    frame = pd.DataFrame(rows, columns=["user_id", "timestamp", "price"])
    frame["timestamp"] = pd.to_datetime(frame["timestamp"])
    original = frame.copy()
    yield frame
    pd.testing.assert_frame_equal(frame, original, obj="the input, which must not be modified")


@pytest.fixture(params=range(5))
def random_events(request):
    """Draws unsorted events, with tied timestamps, between two days of 2024."""
    random = np.random.default_rng(request.param)

    def draw(size, first_day=0, last_day=60, users=12):
        days = pd.to_timedelta(random.integers(first_day, last_day + 1, size), unit="D")
        return pd.DataFrame(
            {
                "user_id": random.integers(users, size=size),
                "timestamp": pd.Timestamp("2024-01-01") + days,
                "price": random.gamma(2, 10, size),
            }
        )

    return draw
