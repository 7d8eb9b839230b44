"""Point-in-time features, splits by time, and checks for leaks that only data can show."""

from importlib.util import find_spec

if find_spec("pandas") is None or find_spec("sklearn") is None:
    raise ModuleNotFoundError(
        "leaklint.runtime needs pandas and scikit-learn: pip install pandas scikit-learn"
    )

from leaklint.runtime.diagnostics import (
    FeatureSuspicion,
    ShuffleResult,
    shuffle_test,
    suspicious_features,
)
from leaklint.runtime.disjoint import assert_disjoint
from leaklint.runtime.errors import LeakageError
from leaklint.runtime.events import filter_events_until, point_in_time_join
from leaklint.runtime.features import compute_rfm, compute_user_features
from leaklint.runtime.lookahead import assert_point_in_time
from leaklint.runtime.selection import NestedScores, choose_splitter, nested_cv
from leaklint.runtime.snapshots import Snapshots, make_future_user_clusters, pick_snapshots
from leaklint.runtime.splits import PurgedTimeSplit, WalkForwardSplit, chronological_split

__all__ = [
    "FeatureSuspicion",
    "LeakageError",
    "NestedScores",
    "PurgedTimeSplit",
    "ShuffleResult",
    "Snapshots",
    "WalkForwardSplit",
    "assert_disjoint",
    "assert_point_in_time",
    "choose_splitter",
    "chronological_split",
    "compute_rfm",
    "compute_user_features",
    "filter_events_until",
    "make_future_user_clusters",
    "nested_cv",
    "pick_snapshots",
    "point_in_time_join",
    "shuffle_test",
    "suspicious_features",
]
