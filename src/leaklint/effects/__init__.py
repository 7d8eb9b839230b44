"""What splitting, combining, indexing, learning, training and scoring do to abstract values."""

# Importing a module registers its effects.
from leaklint.effects import (  # noqa: F401
    builtins,
    columns,
    combining,
    estimators,
    masks,
    ordering,
    point_in_time,
    rowwise,
    sampling,
    scoring,
    sources,
    splitting,
    statistics,
    timing,
    training,
    validation,
)
