"""Up to what time some rows are known to reach."""

from collections.abc import Iterator

from leaklint.domain import names
from leaklint.domain.data import Data
from leaklint.domain.facts import Facts
from leaklint.domain.linear import Linear
from leaklint.domain.relations import covers, overlap
from leaklint.domain.rows import ANY_TIME, Latest, Role, Rows, Segment, Source, Style, periods
from leaklint.domain.values import Unknown


def reaches_past(facts: Facts, data: Data, moment: Linear) -> bool:
    """Whether nothing, seen or unseen, keeps the events after `moment` out of these values."""
    rows, taints = data.rows, data.taints
    if not rows or _is_end_of_data(facts, moment, rows):
        return False
    unseen = (
        time
        for stage in stages(rows)
        for segment in stage
        for time in _possible_ends(segment, moment)
    )
    # A test that chose no rows may have blanked or weighted the later ones.
    origins = {segment.origin for stage in stages(rows) for segment in stage}
    masked = (
        test.bound
        for test in facts.time_tests
        if (test in taints or test.of_one_row) and any(each.origin in origins for each in test.rows)
    )
    return all(is_later(time, moment) for time in (*ends(rows), *unseen, *masked))


def stages(rows: Rows) -> list[Rows]:
    """The rows, the rows that they summarise, and so on back to the events."""
    earlier = rows[0].origin.summarises if len(rows) == 1 else ()
    return [rows, *(stages(earlier) if earlier else ())]


def ends(rows: Rows) -> list[Linear]:
    """Times before which all the events behind these rows lie."""
    return [each.high for stage in stages(rows) for each in periods(stage) if each.high]


def start(rows: Rows) -> Linear | None:
    """The latest time that all of these rows are known to follow."""
    found = None
    for each in periods(rows):
        if each.low and not (found and is_later(found, each.low)):
            found = each.low
    return found


def is_later(first: Linear, second: Linear) -> bool:
    """Of two times that are out of sight, the one named for testing is the later."""
    roles = [
        names.role_in(term.name) if isinstance(term, Unknown) else None
        for time in (first, second)
        for term, _ in time.terms
    ]
    return first.compare(second) == 1 or roles in (
        [Role.TEST, Role.TRAIN],
        [Role.VALIDATION, Role.TRAIN],
    )


def is_before_the_last_event(moment: Linear, rows: Rows) -> bool:
    """Whether the moment is counted back from the last of these rows."""
    return any(
        isinstance(term, Latest)
        and covers(term.rows, rows)
        and moment.compare(Linear.of(term)) == -1
        for term, _ in moment.terms
    )


def _is_end_of_data(facts: Facts, moment: Linear, rows: Rows) -> bool:
    return names.is_present(facts.time_names.get(moment)) or any(
        isinstance(term, Latest)
        # Data that is loaded daily ends yesterday.
        and moment.compare(Linear.of(term).moved(0 if term.rows else -1)) != -1
        and (covers(term.rows, rows) or not overlap(term.rows, rows))
        for term, _ in moment.terms
    )


def _possible_ends(segment: Segment, moment: Linear) -> Iterator[Linear]:
    """The times at which something that we could not follow may have cut the rows."""
    origin = segment.origin
    yield from origin.may_end_at
    # A caller may have cut what it passes, but not at a time that is then worked out from it.
    if origin.source is Source.PARAMETER and not is_before_the_last_event(moment, (segment,)):
        yield ANY_TIME
    for part in segment.path:
        yield from part.split.may_end_at
        if part.split.style in (Style.POSITION, Style.FORWARD):
            yield ANY_TIME
