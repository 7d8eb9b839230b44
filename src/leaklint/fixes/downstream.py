"""Whether the code that later uses a value can bear what a fix does to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Flag, auto

import libcst as cst

from leaklint.domain.facts import Step
from leaklint.domain.values import Const, Derived, External, Instance, Items, Range
from leaklint.effects.values.objects import Estimator
from leaklint.fixes.case import Program
from leaklint.fixes.editing import require
from leaklint.interpret.journal import syntax
from leaklint.interpret.journal.entries import Event, Tracked
from leaklint.interpret.journal.memory import reach
from leaklint.interpret.journal.results import constant
from leaklint.library import guarantees
from leaklint.library.api import Does, Kind


class Shift(Flag):
    """How a fix changes a value."""

    GAPS = 0  # only the numbers that fill its gaps
    NUMBERS = auto()
    RANGE = auto()  # it leaves a range that it was sure to lie in
    SIZE = auto()  # it has other columns, or another number of rows


def require_bearable(program: Program, steps: Iterable[Step], shift: Shift) -> None:
    shaped_by = frozenset(steps)
    for escape in program.journal.memory.escapes:
        if escape.is_unseen or shift & (Shift.RANGE | Shift.SIZE):
            require(shaped_by.isdisjoint(escape.taints))
    require_uses_bear(program, lambda each: not shaped_by.isdisjoint(each.taints), shift)


def require_uses_bear(program: Program, is_changed: Callable[[Event], bool], shift: Shift) -> None:
    summaries: set[Tracked] = set()

    def is_affected(event: Event) -> bool:
        return is_changed(event) or event.held in summaries

    for event in users(program, is_affected):
        require(_bears(event, is_affected, shift))
        if event.does in (Does.STATISTIC, Does.TOTAL) or not summaries.isdisjoint(
            each.held for each in event.operands if isinstance(event.node, cst.BinaryOperation)
        ):
            summaries.add(event.held)
    for run in program.journal.runs if shift else ():
        node = run.node
        if isinstance(node, cst.AugAssign) and any(map(is_affected, run.events)):
            require(not isinstance(node.operator, cst.PowerAssign) and Shift.SIZE not in shift)
    if Shift.SIZE in shift:
        # A target of fixed size: `a, b = X.T`, `df[["p", "q"]] = X` or `X.columns = names`.
        for event in filter(is_changed, program.journal.events):
            targets = syntax.targets(event.run.node) if event.consumer is None else []
            require(not event.data or all(isinstance(each, cst.Name) for each in targets))
            require(not event.data or len(targets) <= 1)


def users(program: Program, is_changed: Callable[[Event], bool]) -> Iterator[Event]:
    """The expressions that take a changed value, apart from those that pick other columns."""
    for event in program.journal.events:
        if any(map(is_changed, event.operands)) and (is_changed(event) or not event.picked):
            yield event


def _bears(event: Event, is_changed: Callable[[Event], bool], shift: Shift) -> bool:
    node = event.node
    if shift is Shift.GAPS or event.is_followed:
        return True
    is_asserted = isinstance(event.run.node, cst.Assert) and not event.code.endswith(".shape")
    if is_asserted or event.name.startswith("assert"):
        return False
    given = [value for each in event.operands for value in reach(each.value)]
    names = {event.name, *map(_name, given)}
    estimators = [each for each in given if isinstance(each, Estimator)]
    # To an estimator, `"sqrt"` and `"log"` are settings and not functions.
    called = names - {"log", "log2", "sqrt"} if estimators else names
    if called & guarantees.PARTIAL_FUNCTIONS or _is_root(event):
        return False
    if shift is Shift.NUMBERS or isinstance(node, cst.List | cst.Tuple | cst.FormattedString):
        return True
    resized = Shift.SIZE in shift
    if Shift.RANGE in shift and names & guarantees.NEED_A_RANGE:
        return False
    if isinstance(node, cst.BinaryOperation):
        return not resized
    if isinstance(node, cst.Attribute):
        return not (resized and event.picked)
    if isinstance(node, cst.Subscript):
        owner, *key = event.operands
        takes_rows = len(node.slice) == 1 and isinstance(node.slice[0].slice, cst.Slice)
        is_free = not resized or takes_rows or isinstance(owner.value, Items)
        return is_free and not any(map(is_changed, key))
    if any(isinstance(each, Instance) for each in given):
        return False
    if resized and not all(_takes_any_size(each, event) for each in estimators):
        return False
    if event.receiver and isinstance(event.receiver.value, Estimator):
        return bool(event.receiver.value.api.framework.name)
    if event.name == "reshape":
        return not resized
    is_sized = event.does is Does.FRAME and len(event.operands) > 2
    casts = event.name == "astype" and "float" not in event.code
    return event.does in guarantees.TAKE_ANY_TABLE and not (casts or (resized and is_sized))


def _takes_any_size(estimator: Estimator, call: Event) -> bool:
    is_the_step = call.receiver is not None and call.receiver.value is estimator
    if is_the_step and not any(each.taints for each in call.arguments):
        return True
    is_sized = estimator.kind in (Kind.NETWORK, Kind.UNION, Kind.SELECTOR, Kind.UNKNOWN)
    counts = estimator.kind is Kind.TRANSFORMER and estimator.name != "TfidfTransformer"
    return not (is_sized or counts)


def _is_root(event: Event) -> bool:
    node = event.node
    is_power = isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Power)
    return is_power and not isinstance(constant(event.operands[-1]), int)


def _name(value: object) -> object:
    if isinstance(value, External):
        return value.path.rpartition(".")[2]
    if isinstance(value, Const) and isinstance(value.value, str):
        return value.value.removeprefix("neg_")
    return value.name if isinstance(value, Estimator) else None


def require_labels_may_vanish(program: Program, steps: Iterable[Step]) -> None:
    """A cluster may get none of the new rows, so no code may look one up in a tally."""
    shaped_by = frozenset(steps)
    tallies: set[Tracked] = set()
    for event in program.journal.events:
        if event.operands and event.operands[0].held in tallies:
            if isinstance(event.node, cst.Subscript):
                keys = (each.contents.names or (None,) for each in event.operands[1:])
                require(all(isinstance(name, str) for names in keys for name in names))
            tallies.add(event.held)
        elif event.does in guarantees.TALLY:
            if any(not shaped_by.isdisjoint(each.taints) for each in event.operands):
                tallies.add(event.held)


def require_rows_may_change(events: Sequence[Event], is_changed: Callable[[Event], bool]) -> None:
    """No code pairs a table by position with something else, or spells out its rows."""
    for event in events:
        others = [each for each in event.operands if not is_changed(each)]
        if len(others) < len(event.operands):
            require(_takes_any_rows(event, others))
        if is_changed(event):
            require(event.held.escaped is None)
            targets = [] if event.consumer else syntax.targets(event.run.node)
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
        return event.name == "merge" and constant(event.argument(None, "how"), "inner") == "inner"
    if event.does is Does.IS_IN or (event.does is Does.REINDEX and event.receiver in others):
        return True
    is_spelled_out = any(isinstance(each.value, Items | Range) for each in others)
    pairs = event.does in (None, Does.FRAME, Does.ASSIGN, Does.METRIC, Does.SET_INDEX)
    return not (
        event.name == "reshape" or any(e.data for e in others) or (is_spelled_out and pairs)
    )
