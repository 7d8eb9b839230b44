"""Loops and comprehensions. Short literal lists are unrolled; other loops run once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import libcst as cst
from libcst.helpers import get_full_name_for_node

from leaklint.domain import names
from leaklint.domain.alternatives import Condition, chosen, members
from leaklint.domain.data import BLANK, Column, Nature
from leaklint.domain.facts import Loop
from leaklint.domain.heap import clock
from leaklint.domain.linear import ZERO, Linear, product
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    Const,
    Derived,
    Entries,
    Instance,
    Items,
    Labels,
    Unknown,
    Value,
    Zipped,
)
from leaklint.effects.calls.as_rows import looks_like_data
from leaklint.effects.python.iteration import collect, typical_items, unrolled
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import is_moment, number_of, taints_of
from leaklint.interpret.branches import decided, guarded, rejoin, under_each_outcome
from leaklint.interpret.column_filters import chosen_labels
from leaklint.interpret.expressions import evaluate, evaluator
from leaklint.interpret.forks import for_each_case, undecided_in
from leaklint.interpret.frames import Conditional, Flow, Frame
from leaklint.interpret.objects import Scope
from leaklint.interpret.targets import assign

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

_MAX_PASSES = 120
_STEPS_BEFORE_FEW_PASSES, _FEW_PASSES = 15_000, 6
# In steps, over all the passes so far.
_COSTLY_PASSES, _VERY_COSTLY_PASS = 500, 5_000

Comprehension = cst.ListComp | cst.SetComp | cst.GeneratorExp | cst.DictComp


def run_loop(
    frame: Frame,
    node: cst.CSTNode,
    iterable: Value,
    body: Callable[[Value], Flow],
    block: cst.BaseSuite | None = None,
) -> Flow:
    machine = frame.machine
    if condition := undecided_in(machine, lambda: _read_through(iterable)):
        again = partial(run_loop, frame, node, iterable, body, block)
        return under_each_outcome(frame, condition, again)
    iterable = chosen(iterable)
    loop = Loop(frame.site(node), next(clock))
    iterable = _as_folds(machine, iterable, loop.site)
    passes = machine.passes
    most = _MAX_PASSES if machine.inliner.steps < _STEPS_BEFORE_FEW_PASSES else _FEW_PASSES
    items = unrolled(iterable, most // passes)
    loop.unrolled = items is not None
    if items is None:
        items = typical_items(machine, iterable, loop)
        _widen(frame, block, loop)
    machine.loops.append(loop)
    machine.passes *= max(len(items), 1)
    flow, returns = Flow.NEXT, len(frame.returns)
    for item in _worth_a_pass(machine, items):
        exits, decided = len(frame.early_exits), len(machine.decisions.taken)
        guards = len(machine.guards)
        flow = body(item)
        del machine.guards[guards:]
        rejoin(frame, Flow.LOOP_EXIT, exits, decided)
        if flow is Flow.RETURN:
            break
    machine.passes = passes
    machine.loops.pop()
    if flow is Flow.RETURN and not loop.unrolled:
        # The loop may have no pass, and then the code after it returns.
        frame.returns[returns:] = [Conditional(Condition(), frame.returns[returns:], [])]
    return flow if flow is Flow.RETURN and loop.unrolled else Flow.NEXT


def _as_folds(machine: "Machine", iterable: Value, site: Site) -> Value:
    """A splitter of scikit-learn's first API is itself the list of its folds."""
    if isinstance(iterable, Zipped):
        parts = tuple(_as_folds(machine, each, site) for each in iterable.parts)
        return iterable if parts == iterable.parts else Zipped(parts, iterable.numbered)
    if isinstance(iterable, Estimator):
        iterable = chosen(machine.call_method(iterable, "split", site, iterable.args[:1], {}))
    return iterable


def _worth_a_pass(machine: "Machine", items: Sequence[Value]) -> Iterator[Value]:
    """In a long run, costly passes over plain settings stand for the later ones."""
    start = machine.inliner.steps
    for at, item in enumerate(items):
        cost = machine.inliner.steps - start if machine.inliner.is_long else 0
        # Two passes show that there are candidates. The very costly get one, as other loops do.
        if cost < (_COSTLY_PASSES if at > 1 else _VERY_COSTLY_PASS) or not _is_a_setting(item):
            yield item


def _is_a_setting(item: Value) -> bool:
    """A seed, a size or a name that gives rows no role."""
    if type(item) is Items:
        return all(isinstance(each, Const) and _is_a_setting(each) for each in item.stored("items"))
    return isinstance(item, Const) and not names.role_in_path(str(item.value))


def _read_through(iterable: Value) -> None:
    iterable = chosen(iterable)
    taints_of(*(iterable.parts if isinstance(iterable, Zipped) else [iterable]))


def _widen(frame: Frame, block: cst.BaseSuite | None, loop: Loop) -> None:
    """The one pass stands for all of them, so a constant that the body changes is not constant."""
    leads = _leads(frame, block)
    for name, increment in _assigned_in(block):
        value = frame.scope.fields.get(name)
        is_time = isinstance(value, Derived) and is_moment(value)
        lead = leads.pop(name, None)
        if not (lead or (is_time and increment)) and not any(
            isinstance(each, Const) and not isinstance(each.value, str) for each in members(value)
        ):
            continue
        step = _step_size(frame, increment)
        counter = product(Linear.of(loop), step).plus(lead or ZERO) if step else None
        frame.write(name, Derived(Column(nature=Nature.TIME) if is_time else BLANK, counter))


def _leads(frame: Frame, block: cst.BaseSuite | None) -> dict[str, Linear]:
    """How far a counter stays ahead of one that takes the same steps, as a window's end does."""
    assigned = _assigned_in(block)
    counters = [
        (name, increment, value)
        for name, increment in assigned
        if increment and sum(name == other for other, _ in assigned) == 1
        if isinstance(value := frame.scope.fields.get(name), Const | Derived | Unknown)
        if not (taints_of(value) or looks_like_data(value))
    ]
    return {
        name: start
        for name, increment, value in counters
        if (start := number_of(value)) and start != ZERO
        if any(number_of(at) == ZERO and increment.deep_equals(step) for _, step, at in counters)
    }


def _step_size(frame: Frame, increment: cst.BaseExpression | None) -> Linear | None:
    """What is added on each pass, where that is safe to work out early."""
    number = (
        number_of(evaluate(increment, frame)) if increment and _is_ready(frame, increment) else None
    )
    return None if number == ZERO else number


def _is_ready(frame: Frame, node: cst.BaseExpression) -> bool:
    if isinstance(node, cst.Name):
        return any(node.value in each.fields for each in (frame.scope, frame.scope.module.scope))
    if isinstance(node, cst.BinaryOperation):
        return _is_ready(frame, node.left) and _is_ready(frame, node.right)
    if isinstance(node, cst.Attribute):
        return isinstance(node.value, cst.Name) and isinstance(
            frame.scope.fields.get(node.value.value), Instance
        )
    if isinstance(node, cst.Call):
        is_duration = str(get_full_name_for_node(node)).lower().endswith("timedelta")
        return is_duration and all(_is_ready(frame, each.value) for each in node.args)
    return isinstance(node, cst.Integer | cst.SimpleString)


@lru_cache(maxsize=512)
def _assigned_in(block: cst.BaseSuite | None) -> list[tuple[str, cst.BaseExpression | None]]:
    return list(_assigned(block))


def _assigned(node: object) -> Iterator[tuple[str, cst.BaseExpression | None]]:
    """The names that a block assigns, each with what it adds to them."""
    if isinstance(node, cst.AugAssign) and isinstance(node.target, cst.Name):
        yield node.target.value, node.value if isinstance(node.operator, cst.AddAssign) else None
    elif isinstance(node, cst.Assign):
        target, total = node.targets[0].target, node.value
        increment = None
        if isinstance(total, cst.BinaryOperation) and isinstance(total.operator, cst.Add):
            increment = total.right if total.left.deep_equals(target) else None
        members = (
            [each.value for each in target.elements] if isinstance(target, cst.Tuple) else [target]
        )
        yield from ((each.value, increment) for each in members if isinstance(each, cst.Name))
    elif node is not None and not isinstance(node, cst.FunctionDef | cst.ClassDef):
        body = getattr(node, "body", None)
        for child in (
            *(body if isinstance(body, Sequence) else [body]),
            getattr(node, "orelse", None),
        ):
            yield from _assigned(child)


@evaluator(cst.ListComp, cst.SetComp, cst.GeneratorExp, cst.DictComp)
def _comprehension(node: Comprehension, frame: Frame) -> Value:
    machine = frame.machine
    inner = replace(frame, scope=Scope(frame.scope.module, frame.scope), outer_names={})
    items, entries, is_listed = Items(), Entries({}), True
    iterables: dict[cst.CompFor, Value] = {}

    def produce() -> Flow:
        if isinstance(node, cst.DictComp):
            key = evaluate(node.key, inner)
            machine.set_item(entries, key, evaluate(node.value, inner), inner.site(node))
        else:
            for_each_case(
                machine, collect, machine, items, evaluate(node.elt, inner), inner.site(node)
            )
        return Flow.NEXT

    def clause(each: cst.CompFor | None) -> Flow:
        if each is None:
            return produce()

        def body(item: Value) -> Flow:
            assign(each.target, item, inner)
            return filtered(each, 0)

        nonlocal is_listed
        iterable = iterables[each] = evaluate(each.iter, inner)
        is_listed &= type(iterable) is Items and iterable.stored("open") is False
        return run_loop(inner, each, iterable, body)

    def filtered(each: cst.CompFor, at: int) -> Flow:
        if at == len(each.ifs):
            return clause(each.inner_for_in)
        test = evaluate(each.ifs[at].test, inner)
        known = decided(inner, test)
        if known is None:
            items.has_no_others |= not items.is_open
            items.fields["open"] = True
            return guarded(inner, chosen(test), each.ifs[at], True, lambda: filtered(each, at + 1))
        return filtered(each, at + 1) if known else Flow.NEXT

    clause(node.for_in)
    items.has_no_others &= is_listed
    if isinstance(node, cst.DictComp):
        return entries
    if len(items.items) == 1 and isinstance(labels := items.items[0], Labels) and labels.single:
        return chosen_labels(labels, chosen(iterables[node.for_in]), node.for_in, inner)
    return items
