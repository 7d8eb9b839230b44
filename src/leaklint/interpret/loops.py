"""Loops and comprehensions. Short literal lists are unrolled; other loops run once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import libcst as cst

from leaklint.domain.facts import Loop
from leaklint.domain.heap import clock
from leaklint.domain.linear import Linear
from leaklint.domain.values import Const, Derived, Entries, Items, Labels, Value
from leaklint.effects.python import containers
from leaklint.effects.python.iteration import collect, typical_items, unrolled
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import marks_of, names_of
from leaklint.interpret.branches import decided, guarded, rejoin
from leaklint.interpret.expressions import evaluate, evaluator
from leaklint.interpret.frames import Flow, Frame
from leaklint.interpret.objects import Scope
from leaklint.interpret.targets import assign

_MAX_PASSES = 120
# A run that has taken this many steps unrolls less.
_LONG_RUN, _FEW_PASSES = 15_000, 6

Comprehension = cst.ListComp | cst.SetComp | cst.GeneratorExp | cst.DictComp


def run_loop(
    frame: Frame,
    node: cst.CSTNode,
    iterable: Value,
    body: Callable[[Value], Flow],
    block: cst.BaseSuite | None = None,
) -> Flow:
    machine = frame.machine
    loop = Loop(frame.site(node), next(clock))
    if isinstance(iterable, Estimator):
        iterable = machine.call_method(iterable, "split", loop.site, iterable.args[:1], {})
    passes = machine.passes
    items = unrolled(
        iterable, (_MAX_PASSES if machine.inliner.steps < _LONG_RUN else _FEW_PASSES) // passes
    )
    loop.unrolled = items is not None
    if items is None:
        items = typical_items(machine, iterable, loop)
        _widen(frame, block, loop)
    machine.loops.append(loop)
    machine.passes *= max(len(items), 1)
    flow = Flow.NEXT
    for item in items:
        exits = len(frame.early_exits)
        flow = body(item)
        rejoin(frame, Flow.LOOP_EXIT, exits)
        if flow is Flow.RETURN:
            break
    machine.passes = passes
    machine.loops.pop()
    return flow if flow is Flow.RETURN and loop.unrolled else Flow.NEXT


def _widen(frame: Frame, block: cst.BaseSuite | None, loop: Loop) -> None:
    """The one pass stands for all of them, so a constant that the body changes is not constant."""
    for name, counts in _assigned(block):
        value = frame.scope.fields.get(name)
        if isinstance(value, Const) and not isinstance(value.value, str):
            frame.write(name, Derived(number=Linear.of(loop) if counts else None))


def _assigned(node: object) -> Iterator[tuple[str, bool]]:
    """The names that a block assigns, and whether it only adds one to each."""
    if isinstance(node, cst.AugAssign) and isinstance(node.target, cst.Name):
        yield node.target.value, isinstance(node.value, cst.Integer) and node.value.value == "1"
    elif isinstance(node, cst.Assign):
        target = node.targets[0].target
        members = (
            [each.value for each in target.elements] if isinstance(target, cst.Tuple) else [target]
        )
        yield from ((each.value, False) for each in members if isinstance(each, cst.Name))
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
    items, entries = Items(), Entries({})

    def produce() -> Flow:
        if isinstance(node, cst.DictComp):
            key = evaluate(node.key, inner)
            containers.set_entry(machine, entries, key, evaluate(node.value, inner))
        else:
            collect(machine, items, evaluate(node.elt, inner), inner.site(node))
        return Flow.NEXT

    def clause(each: cst.CompFor | None) -> Flow:
        if each is None:
            return produce()

        def body(item: Value) -> Flow:
            assign(each.target, item, inner)
            return filtered(each, 0)

        return run_loop(inner, each, evaluate(each.iter, inner), body)

    def filtered(each: cst.CompFor, at: int) -> Flow:
        if at == len(each.ifs):
            return clause(each.inner_for_in)
        test = evaluate(each.ifs[at].test, inner)
        known = decided(inner, test)
        if known is None:
            items.fields["open"] = True
            return guarded(inner, test, each.ifs[at], True, lambda: filtered(each, at + 1))
        return filtered(each, at + 1) if known else Flow.NEXT

    clause(node.for_in)
    if isinstance(node, cst.DictComp):
        return entries
    if len(items.items) == 1 and isinstance(labels := items.items[0], Labels) and labels.single:
        return _chosen_labels(labels, node.for_in, inner)
    return items


def _chosen_labels(labels: Labels, clause: cst.CompFor, frame: Frame) -> Value:
    """`[c for c in df.columns if c not in ("id", "target")]`."""
    whole = evaluate(clause.iter, frame) if not isinstance(clause.iter, cst.Call) else labels
    complete = not isinstance(whole, Labels) or whole.complete
    without, marks = labels.without, labels.marks
    tests = [each.test for each in clause.ifs]
    while tests:
        test = tests.pop()
        if isinstance(test, cst.BooleanOperation) and isinstance(test.operator, cst.And):
            tests += [test.left, test.right]
            continue
        gone = None
        if isinstance(test, cst.Comparison) and isinstance(test.left, cst.Name):
            if isinstance(test.comparisons[0].operator, cst.NotIn | cst.NotEqual):
                excluded = evaluate(test.comparisons[0].comparator, frame)
                gone, marks = names_of(excluded), marks | marks_of(excluded)
        without, complete = without.union(gone or ()), complete and gone is not None
    return Labels(labels.data, without, complete, marks)
