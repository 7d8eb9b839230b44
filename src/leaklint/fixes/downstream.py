"""Follows the values that a fix changes. Every use of one must be known to be safe."""

from collections.abc import Callable, Container, Iterable

import libcst as cst

from leaklint.domain.facts import Step
from leaklint.domain.values import Const, Instance, Items
from leaklint.effects.values.objects import Estimator
from leaklint.fixes import tolerances
from leaklint.fixes.case import Program
from leaklint.fixes.editing import require
from leaklint.fixes.tolerances import Shift, estimators_in
from leaklint.interpret.journal.contents import Form
from leaklint.interpret.journal.entries import Event, Tracked
from leaklint.interpret.journal.memory import reach
from leaklint.interpret.journal.results import constant
from leaklint.library import guarantees, protocol
from leaklint.library.api import Does, Kind, Verb
from leaklint.source import nodes

_HOLDERS = (cst.List, cst.Tuple, cst.Dict, cst.FormattedString, cst.ConcatenatedString)
_PLAIN_STATEMENTS = (cst.Assign, cst.AnnAssign, cst.Expr, cst.Return, cst.For, cst.Del)
_DIVISIONS = ("Divide", "FloorDivide", "Modulo", "div", "divide")
_PREDICTORS = (Kind.MODEL, Kind.NETWORK, Kind.SEARCH)


def operation_on(use: Event) -> str:
    """The operator, or the library's name for the call, that takes a value."""
    node = use.consumer.node if use.consumer else use.run.node
    if isinstance(node, cst.BinaryOperation | cst.AugAssign):
        return type(node.operator).__name__.removesuffix("Assign")
    return use.consumer.name if use.consumer else ""


def is_divisor(use: Event) -> bool:
    if operation_on(use) not in _DIVISIONS:
        return False
    if use.consumer is None:
        return use.node is cst.ensure_type(use.run.node, cst.AugAssign).value
    first = next(each for each in use.consumer.operands if each.code not in ("np", "numpy"))
    return use is not first and not isinstance(constant(first), str)


def require_bearable(
    program: Program, steps: Iterable[Step], shift: Shift, proved: Container[Event] = ()
) -> None:
    """Later code bears a change in all that the steps have shaped."""
    shaped_by = frozenset(steps)
    for escape in program.journal.memory.escapes:
        if escape.is_unseen or shift & (Shift.RANGE | Shift.SIZE | Shift.CLASSES):
            require(shaped_by.isdisjoint(escape.taints))
    require_uses_bear(program, lambda each: not shaped_by.isdisjoint(each.taints), shift, proved)


def require_uses_bear(
    program: Program,
    is_source: Callable[[Event], bool],
    shift: Shift,
    proved: Container[Event] = (),
) -> None:
    """`proved` are the uses that the caller has shown to be safe."""
    if shift is Shift.GAPS:
        # A gap gets a value like the rest of its column, but that value or the spread may be zero.
        for use in (e for e in program.journal.events if is_divisor(e) and e not in proved):
            made = use.held.made
            summarised = made.operands if made and made.does is Does.STATISTIC else []
            require(not any(map(is_source, [use] if use.picked else summarised)))
        return
    flow = _Flow(is_source, shift)
    for event in program.journal.events:
        flow.follow(event, proved)


class _Flow:
    def __init__(self, is_source: Callable[[Event], bool], shift: Shift) -> None:
        self._is_source, self._shift = is_source, shift
        self._changed: set[Tracked] = set()
        # These have an entry for each value or group that occurs, so an entry may come or go.
        self._tallies: set[Tracked] = set()
        # Models, predictions and scores, which every fix is meant to change.
        self._outcomes: set[Tracked] = set()
        self._unchanged: set[Tracked] = set()

    def follow(self, event: Event, proved: Container[Event]) -> None:
        uses = [each for each in event.operands if self._is_changed(each)]
        if uses and not self._leaves_the_change_out(event, uses):
            require(all(each in proved or self._is_safe(each, event) for each in uses))
            self._record(event, uses)
        elif event.held.made is event and uses:
            self._unchanged.add(event.held)
        elif event.held.made is event and any(e.held in self._outcomes for e in event.operands):
            self._outcomes.add(event.held)
        if event.consumer is None and self._is_changed(event):
            require(event in proved or self._suits_its_statement(event))

    def _is_changed(self, event: Event) -> bool:
        held = event.held
        if held in self._outcomes or held in self._unchanged:
            is_written_to = event.data is not None and event.contents is not held.history[0][1]
            return is_written_to and self._is_source(event)
        # What is unpacked from a value or looped over has that value for its base.
        wholes = [held] if held.made else [held, *(base for base, _ in held.bases)]
        return self._is_source(event) or not self._changed.isdisjoint(wholes)

    def _leaves_the_change_out(self, event: Event, uses: list[Event]) -> bool:
        owner = event.operands[0]
        if uses != [owner] and event.does is not Does.LENGTH:
            return False
        if event.picked or event.does is Does.DROP:
            is_plain = owner.held not in self._tallies and self._is_source(owner)
            return is_plain and not self._is_source(event)
        if isinstance(event.node, cst.Attribute) and owner.held not in self._tallies:
            name = event.node.attr.value
            return name == "index" or (name in guarantees.LAYOUT and Shift.SIZE not in self._shift)
        if event.does is Does.LENGTH:
            return uses[0].held not in self._tallies and uses[0].data is not None
        return event.code.endswith(".shape[0]") and owner.held not in self._tallies

    def _record(self, event: Event, uses: list[Event]) -> None:
        held, parts = event.held, estimators_in(event.receiver.value) if event.receiver else []
        kinds = {each.kind for each in parts}
        verb = protocol.VERBS.get(event.name)
        varies = Shift.CLASSES in self._shift
        is_tally = event.does in guarantees.TALLY or (varies and tolerances.is_by_class(event))
        is_tally &= not (event.does is Does.GROUP and Shift.ENTITIES in self._shift)
        if is_tally or any(each.held in self._tallies for each in uses):
            self._tallies.add(held)
        if event.does in guarantees.GIVE_OUTCOMES and not is_tally:
            self._outcomes.add(held)
        elif kinds.intersection(_PREDICTORS) and verb not in (Verb.TRANSFORM, Verb.FIT_TRANSFORM):
            # A model has a weight for each column.
            is_sized = Shift.SIZE in self._shift and isinstance(event.value, Estimator)
            (self._changed if is_sized else self._outcomes).add(held)
        elif not event.is_followed:
            self._changed.add(held)
            if varies and Kind.ENCODER in kinds:
                self._shift |= Shift.SIZE

    def _suits_its_statement(self, event: Event) -> bool:
        """No test or assertion depends on the value, and no target counts on its size."""
        node = event.run.node
        if isinstance(node, cst.AugAssign):
            return self._is_safe_arithmetic(event, None)
        targets = nodes.targets(node)
        is_sized = Shift.SIZE in self._shift and not isinstance(event.value, Items)
        if is_sized or event.held in self._tallies:
            if len(targets) > 1 or not all(isinstance(each, cst.Name) for each in targets):
                return False
        return isinstance(node, _PLAIN_STATEMENTS)

    def _is_safe(self, use: Event, user: Event) -> bool:
        node = user.node
        if user.is_followed or isinstance(node, _HOLDERS) or _is_formatting(user):
            return True
        if user.does in (Does.NOTHING, Does.PLOT, Does.SAVE):
            return not (Shift.CLASSES in self._shift and user.name in guarantees.NEED_TWO_CLUSTERS)
        if use.held in self._tallies:
            is_grouped = use.held.made is not None and use.held.made.does is Does.GROUP
            return (is_grouped and bool(user.picked)) or user.does in guarantees.TAKE_ANY_TALLY
        if isinstance(node, cst.Attribute):
            return not (Shift.SIZE in self._shift and user.picked)
        if isinstance(node, cst.Subscript):
            return use is user.operands[0] and self._is_safe_key(node, user)
        if isinstance(node, cst.Comparison | cst.UnaryOperation):
            has_constant = any(isinstance(each.value, Const) for each in user.operands)
            names_a_cluster = Shift.NUMBERING in self._shift and has_constant
            return Shift.SIZE not in self._shift and not names_a_cluster
        if isinstance(node, cst.BinaryOperation) or user.does is Does.ELEMENTWISE:
            return self._is_safe_arithmetic(use, user)
        return isinstance(node, cst.Call) and self._is_safe_call(use, user)

    def _is_safe_arithmetic(self, use: Event, user: Event | None) -> bool:
        operation = operation_on(use)
        if self._shift & (Shift.SIZE | Shift.NUMBERING) or use.held in self._tallies:
            return False
        if operation == "Power" and user:
            exponent = constant(user.operands[-1])
            return isinstance(exponent, int) and exponent > 0
        is_total = operation in guarantees.TOTAL_OPERATIONS
        return is_total or (operation in _DIVISIONS and not is_divisor(use))

    def _is_safe_key(self, node: cst.Subscript, user: Event) -> bool:
        owner, *keys = user.operands
        takes_rows = len(node.slice) == 1 and isinstance(node.slice[0].slice, cst.Slice)
        if takes_rows or isinstance(owner.value, Items):
            return True
        is_by_label = owner.code.endswith((".loc", ".at")) or owner.contents.form is Form.SERIES
        is_spelled_out = any(isinstance(each.value, Const | Items) for each in keys[:1])
        may_be_gone = is_by_label and is_spelled_out and not user.picked
        return Shift.SIZE not in self._shift and not (Shift.CLASSES in self._shift and may_be_gone)

    def _is_safe_call(self, use: Event, call: Event) -> bool:
        shift, does = self._shift, call.does
        if any(isinstance(v, Instance) for each in call.operands for v in reach(each.value)):
            return False
        if call.receiver and isinstance(call.receiver.value, Estimator):
            given = call.argument(0, "X", "x")
            if given is None or self._is_changed(given) or use is not call.receiver:
                return tolerances.call_bears(call, shift if given else Shift.NUMBERS)
            # A changed step takes its usual input, but a model may now want other columns.
            is_model = any(each.kind in _PREDICTORS for each in estimators_in(use.value))
            return not (is_model and Shift.SIZE in shift)
        if does in (Does.CROSS_VALIDATE, Does.CROSS_PREDICT, Does.SCORE_MODEL, Does.METRIC):
            return tolerances.call_bears(call, shift)
        if does is Does.SPLIT_IN_TWO:
            return use is not call.argument(None, "stratify")
        if call.name == "astype":
            wanted = "".join(each.code for each in call.operands[1:])
            is_whole = "int" in wanted and "uint" not in wanted and Shift.RANGE not in shift
            return "float" in wanted or is_whole
        if does is Does.DUMMIES:
            # Of a whole frame, only the columns of text are encoded.
            is_frame = use.contents.form is Form.FRAME and "columns" not in call.keywords
            return call.name == "get_dummies" and is_frame and Shift.CLASSES not in shift
        if does in (Does.FILL, Does.DROP_MISSING):
            # `replace` spells out values, which the fix may change.
            is_spelled_out = call.name == "replace" and use is call.receiver
            return not (is_spelled_out or shift & (Shift.DIVISOR | Shift.SIZE))
        if does is Does.AGGREGATE:
            return Shift.ENTITIES in shift
        if does is Does.WHERE:
            return len(call.arguments) == 3
        if call.name == "reshape" or does in (Does.DROP, Does.RENAME, Does.ASSIGN):
            return Shift.SIZE not in shift
        if does is Does.FRAME:
            return Shift.SIZE not in shift or len(call.operands) <= 2
        return does in guarantees.TAKE_ANY_TABLE and call.name not in guarantees.REFUSE_SOME_NUMBERS


def _is_formatting(event: Event) -> bool:
    is_text = isinstance(constant(event.operands[0]), str)
    return is_text and (event.name == "format" or isinstance(event.node, cst.BinaryOperation))
