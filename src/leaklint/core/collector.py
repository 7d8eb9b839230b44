"""The pace of garbage collection. A run builds large trees that live long, and little garbage."""

import gc

_OBJECTS_NEVER_COLLECTED = 500_000
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def collect_seldom() -> None:
    """For a process of our own. Its first objects are left alone, and a small run has no others."""
    gc.set_threshold(_OBJECTS_NEVER_COLLECTED)
    gc.callbacks.append(_skip_the_first)


def _skip_the_first(phase: str, details: object) -> None:
    gc.callbacks.remove(_skip_the_first)
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


def collect_last_job() -> None:
    """What a job made is still in the processor's cache, so this is the cheapest moment."""
    if _skip_the_first not in gc.callbacks:
        gc.collect(0)
