"""A single statistic becomes a learned step when it is applied to rows.

It may shift, scale, fill, clip, bin, compare or choose them. One that is only stored, gathered or
given as a size is a score, a seed or a shape, wherever its value goes afterwards.
"""

from collections.abc import Iterable, Sequence

from leaklint.domain.data import Data, Nature, Reach, Taint
from leaklint.domain.facts import Step
from leaklint.domain.rows import Rows, Source
from leaklint.domain.values import Table, Value, derived
from leaklint.effects.calls.as_rows import looks_like_data, principal
from leaklint.effects.state import State
from leaklint.effects.values.properties import settled, taints_of

# Any other table may be a grid of settings, or of their results.
_GIVEN = (Source.FILE, Source.PARAMETER, Source.UNDEFINED)


def note_applied(taints: Iterable[Taint], to: Data | None, *, operator: str = "") -> None:
    """`to` is None for rows that are known only by their name."""
    for step in taints:
        if isinstance(step, Step) and not step.is_applied and (not to or _are_data(to.rows, step)):
            # What one sample lacks of a width is its padding.
            shifts = operator == "-" and step.data.whole.nature is not Nature.LENGTH
            rescales = operator == "/" or (shifts and not (to and to.element))
            step.is_applied = rescales or step.fills_gaps or not step.may_be_a_size


def note_operands(state: State, operands: Sequence[Value], *, operator: str = "") -> None:
    """One operation takes rows and other values. What the rows carry already is not applied."""
    if state.facts.steps and any(map(looks_like_data, operands)):
        values = [settled(each) for each in operands]
        main = principal([each.data for each in values if isinstance(each, Table)])
        others = (v for v in values if not (isinstance(v, Table) and _are_rows_of(v.data, main)))
        note_applied(taints_of(*others), main, operator=operator)


def without_results(function: Value) -> Value:
    """A function that we lost may have been chosen by a loss, and is not seen to apply it."""
    taints = taints_of(function)
    unapplied = {each for each in taints if isinstance(each, Step) and not each.is_applied}
    return derived(taints - unapplied) if unapplied else function


def _are_data(rows: Rows, step: Step) -> bool:
    return _share_an_origin(rows, step.rows) or any(
        origin.role or origin.source in _GIVEN for origin, _, _ in rows
    )


def _are_rows_of(data: Data, main: Data | None) -> bool:
    """Otherwise it is a table of statistics, or a column that repeats one."""
    inputs = data.whole.inputs if data.series else ()
    if main is None or (inputs and all(each.offset is Reach.STATISTIC for each in inputs)):
        return False
    return _share_an_origin(data.rows, main.rows)


def _share_an_origin(first: Rows, second: Rows) -> bool:
    return not {each.origin for each in first}.isdisjoint(each.origin for each in second)
