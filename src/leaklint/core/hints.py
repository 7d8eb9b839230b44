"""The settings that change what the analyser understands."""

from typing import NamedTuple


class Hints(NamedTuple):
    """What code cannot show. APIs are named by their bare or dotted name."""

    time_columns: frozenset[str] = frozenset()
    group_columns: frozenset[str] = frozenset()
    forbidden_features: frozenset[str] = frozenset()
    point_in_time_functions: frozenset[str] = frozenset()
    event_filters: frozenset[str] = frozenset()
    splitters: frozenset[str] = frozenset()
    transformers: frozenset[str] = frozenset()
    stateless: frozenset[str] = frozenset()
