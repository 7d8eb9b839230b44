"""Follows a statistic, and the figures made from it, to where they are applied to rows."""

from typing import NamedTuple

import libcst as cst

from leaklint.domain.values import Const, External
from leaklint.fixes.case import Case
from leaklint.fixes.downstream import is_divisor, operation_on
from leaklint.fixes.editing import require
from leaklint.fixes.surroundings import require_same_draws
from leaklint.fixes.tolerances import Shift
from leaklint.interpret.journal.entries import Event
from leaklint.library import guarantees
from leaklint.library.api import Does
from leaklint.source import nodes

_STATISTICS = (Does.STATISTIC, Does.QUANTILE)
_KEEP_THE_FIGURE = frozenset({"Divide", "float", "int", "item", "to_dict", "to_numpy"})


class Applications(NamedTuple):
    shift: Shift
    # The uses that will get the very number that the training side already gives them.
    proved: set[Event]


def applications(case: Case, statistic: Event) -> Applications:
    """Any other use, such as a print or a test, takes the figure for a fact about its own rows."""
    shift, proved = Shift.GAPS, set[Event]()
    figures = [statistic.held]
    for figure in figures:
        require(figure.escaped is None)
        for use in figure.uses:
            user = use.consumer
            if is_divisor(use) or (user and user.does is Does.RANDOM_NUMBERS):
                # A spread may be zero in the training rows alone.
                require(any(_is_used_alike(each, use) for each in twins(case, use)))
                proved.add(use)
                shift |= Shift.DIVISOR if is_divisor(use) else Shift.GAPS
            if user is None:
                shift |= _by_statement(use)
            elif user.does is Does.RANDOM_NUMBERS:
                require_same_draws(case.program, user)
            elif user.is_followed:
                continue
            elif any(map(_has_rows, user.operands)):
                shift |= _on_rows(use, user)
            else:
                is_part = isinstance(user.node, cst.Subscript | cst.Attribute | cst.Dict)
                require(
                    is_part or operation_on(use) in _KEEP_THE_FIGURE | guarantees.TOTAL_OPERATIONS
                )
                figures += [] if user.held in figures else [user.held]
    return Applications(shift, proved)


def _by_statement(use: Event) -> Shift:
    node = use.run.node
    if isinstance(node, cst.AugAssign):
        target = use.run.event(node.target)
        require(target and _has_rows(target))
        return Shift.NUMBERS
    require(isinstance(node, cst.Assign | cst.AnnAssign | cst.Return))
    if not all(isinstance(each, cst.Name) for each in nodes.targets(node)):
        # A column with gaps holds fractions. One of integers would refuse them.
        require(any(each.does is Does.IS_MISSING for each in use.run.events))
    return Shift.GAPS


def _on_rows(use: Event, user: Event) -> Shift:
    if user.name == "fillna":
        return Shift.GAPS
    if isinstance(user.node, cst.Comparison):
        # Besides its work in the step, it may divide the rows for some other purpose.
        require(len(use.held.uses) <= 2)
        # All the held-out rows may fall on one side of a threshold.
        return Shift.NUMBERS | Shift.CLASSES
    is_arithmetic = operation_on(use) in {"Divide", "div", "divide", *guarantees.TOTAL_OPERATIONS}
    require(is_arithmetic or user.does in (Does.FILL, Does.WHERE))
    return Shift.NUMBERS


def _has_rows(event: Event) -> bool:
    return event.data is not None and _summarised(event) is None


def _summarised(event: Event) -> list[Event] | None:
    """The tables whose statistics a value is made of, or None if it is made of anything else."""
    if isinstance(event.value, Const | External):
        return []
    made = event.held.made
    if made is None or made.does in guarantees.READ_DATA:
        return None
    if made.does in _STATISTICS:
        return [each for each in made.operands if each.data]
    parts = list(map(_summarised, made.operands))
    tables = [each for part in parts for each in part or ()]
    return None if None in parts or not tables else tables


def twins(case: Case, figure: Event) -> list[Event]:
    """Where the program is sure to compute the same figure from the training rows."""
    whole = figure.contents.whole
    return [
        each
        for each in case.program.journal.events
        if type(each.value) is type(figure.value)
        and each.run.guards <= figure.run.guards
        and each.contents.whole == whole
        and (tables := _summarised(each))
        and all(table.data and case.is_training_table(table.data) for table in tables)
    ]


def _is_used_alike(twin: Event, use: Event) -> bool:
    if is_divisor(use):
        return is_divisor(twin)
    places = [e.consumer.operands.index(e) if e.consumer else None for e in (twin, use)]
    return operation_on(twin) == operation_on(use) and places[0] == places[1]
