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

    @property
    def special_words(self) -> tuple[str, ...]:
        """The names that may give a finding where the library tables show none."""
        apis = self.point_in_time_functions | self.splitters | self.transformers
        return tuple(sorted({api.rpartition(".")[2] for api in apis} | self.time_columns))
