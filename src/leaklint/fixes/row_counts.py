"""Whether later code bears a table with another number of rows."""

from collections.abc import Callable, Sequence

import libcst as cst

from leaklint.domain.values import Const, Derived, Items, Range
from leaklint.fixes.editing import require
from leaklint.interpret.journal.entries import Event
from leaklint.interpret.journal.results import constant
from leaklint.library.api import Does
from leaklint.source import nodes

_TESTS = (cst.Assert, cst.If, cst.While)
_PAIR_ROWS = (None, Does.FRAME, Does.ASSIGN, Does.METRIC, Does.PLOT, Does.SET_INDEX)


def require_rows_may_change(events: Sequence[Event], is_changed: Callable[[Event], bool]) -> None:
    """No code pairs a table by position with something else, or spells out its rows."""
    for event in events:
        others = [each for each in event.operands if not is_changed(each)]
        if len(others) < len(event.operands):
            require(_takes_any_rows(event, others))
        if is_changed(event):
            require(event.held.escaped is None and not isinstance(event.run.node, _TESTS))
            targets = [] if event.consumer else nodes.targets(event.run.node)
            if not all(isinstance(each, cst.Name) for each in targets):
                sides = (each for each in event.run.events if each.consumer is None)
                require(all(is_changed(e) or isinstance(e.value, Const | Derived) for e in sides))


def _takes_any_rows(event: Event, others: list[Event]) -> bool:
    if event.is_followed or event.does is Does.NOTHING or isinstance(event.node, cst.Tuple):
        return True
    if isinstance(event.node, cst.Subscript):
        owner = event.operands[0]
        if owner in others:
            return owner.code.endswith(".loc")
        return bool(event.picked) or (not others and len(event.operands) > 1) or not owner.data
    if event.does is Does.MERGE:
        how = event.argument(1 if event.operands[0].data else 2, "how")
        return event.name == "merge" and constant(how, "inner") == "inner"
    if event.does is Does.IS_IN or event.does is Does.REINDEX:
        return event.does is Does.IS_IN or event.receiver in others
    is_spelled_out = any(isinstance(each.value, Items | Range) for each in others)
    pairs = any(each.data for each in others) or (is_spelled_out and event.does in _PAIR_ROWS)
    return not (pairs or event.name in ("reshape", "sample"))
