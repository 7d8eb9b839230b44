"""leaklint's own runtime library."""

from leaklint.library.api import Does, Framework, Splitter, Style, rows, splitters

_FUNCTIONS = {
    **rows(Does.FILTER_EVENTS, "filter_events_until"),
    **rows(Does.POINT_IN_TIME, "compute_rfm compute_user_features"),
    **rows(Does.SNAPSHOTS, "pick_snapshots"),
    **rows(Does.FUTURE_LABELS, "make_future_user_clusters"),
    **rows(Does.MERGE_AS_OF, "point_in_time_join"),
    **rows(Does.SPLIT_BY_TIME, "chronological_split"),
    **splitters(Splitter(Style.FORWARD, cuts_by_time=True), "WalkForwardSplit"),
    **splitters(
        Splitter(Style.FORWARD, cuts_by_time=True), "PurgedTimeSplit", "*, gap|horizon as gap"
    ),
    **splitters(Splitter(Style.OPAQUE), "choose_splitter"),
    **rows(Does.CROSS_VALIDATE, "nested_cv", "model, _, features, target"),
    **rows(Does.NOTHING, "assert_disjoint assert_point_in_time shuffle_test suspicious_features"),
}

LEAKLINT = Framework("leaklint", _FUNCTIONS, keywords="df|events as data")
