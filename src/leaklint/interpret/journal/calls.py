"""What a call changes, and which objects its result may share."""

from dataclasses import replace
from functools import lru_cache

import libcst as cst

from leaklint.domain.values import (
    Code,
    Const,
    Derived,
    Entries,
    External,
    Instance,
    Items,
    Labels,
    Unknown,
)
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import settled
from leaklint.interpret.journal import results
from leaklint.interpret.journal.contents import Contents, Form, RowOrder, term, unique
from leaklint.interpret.journal.entries import Event, Tracked
from leaklint.interpret.journal.memory import Memory, reach
from leaklint.interpret.journal.results import constant
from leaklint.interpret.journal.tracking import Inside, lost, made_by, plain, unseen
from leaklint.interpret.objects import Class, Function, Module, Object, Super
from leaklint.library import guarantees, lookup, protocol
from leaklint.library.api import Does, Verb
from leaklint.source.nodes import walk

_USES = (Verb.TRANSFORM, Verb.UNDO, Verb.PREDICT, Verb.SCORE, Verb.EVALUATE, Verb.SPLIT)
_PLAIN_DECORATORS = frozenset({"classmethod", "property", "staticmethod"})
_FOLLOWED = frozenset({"__call__", "__init__", "__len__", "__post_init__", "__repr__", "__str__"})


def call(memory: Memory, event: Event, inside: Inside) -> Tracked:
    node = cst.ensure_type(event.node, cst.Call)
    if not event.operands or isinstance(event.value, Super):
        return made_by(memory, event, Contents())
    head = event.operands[0]
    target = settled(head.value)
    method = node.func.attr.value if isinstance(node.func, cst.Attribute) else None
    event.name = method or ""
    if isinstance(target, External):
        path = f"{target.path}.{method}" if method else target.path
        return _library_function(memory, event, path, inside)
    if isinstance(target, Code | Instance | Module | Super) or method == "pipe":
        return followed(memory, event, inside) or unseen(memory, event)
    if method is None or isinstance(target, Unknown):
        return unseen(memory, event)
    if isinstance(target, Estimator):
        return _estimator_method(memory, event, head, target, inside)
    if isinstance(target, Items | Entries):
        return _container_method(memory, event, head)
    api = lookup.method(method)
    event.does = api.does if api else None
    accessor = head.node.attr.value if isinstance(head.node, cst.Attribute) else None
    only_reads = method in guarantees.READ_ONLY or accessor in guarantees.READ_ONLY_ACCESSORS
    if accessor in guarantees.READ_ONLY_ACCESSORS:
        event.does = Does.PLOT if accessor == "plot" else Does.APPLY_ELEMENTS
    if api or only_reads or isinstance(target, Const | Labels) or _is_scalar(head):
        return _library_call(memory, event, head, "", inside)
    memory.change(head.held, Contents(), event.run)
    for each in event.operands[1:]:
        memory.escape(each.held)
    return made_by(memory, event, Contents(), [head.held])


def _is_scalar(event: Event) -> bool:
    """A value that is no table, and no view of one."""
    return isinstance(event.value, Derived) and not event.held.bases


def followed(memory: Memory, event: Event, inside: Inside) -> Tracked | None:
    """The result of the user's code, if the interpreter ran just that code on these objects."""
    is_record = isinstance(event.value, Instance) and isinstance(event.operands[0].value, Class)
    if is_record and not inside.calls and isinstance(event.value, Object):
        # A class with a base that is out of sight may do anything with its arguments.
        is_record = bool(event.value.of.record_fields) or not event.value.of.bases
    if len(inside.calls) != 1 and not (is_record and not inside.calls):
        return None
    received = inside.calls[0].parameters if inside.calls else [event.value]
    passed = {each for value in received for each in reach(value)}
    for each in event.operands[0 if event.name == "pipe" else 1 :]:
        if isinstance(each.value, Const | Code):
            continue
        is_same = settled(each.value) in passed and memory.find(each.value) is each.held
        if not is_same or event.is_starred:
            return None
        memory.keep(each.held)
    if inside.calls and not inside.calls[0].function.decorators <= _PLAIN_DECORATORS:
        memory.escape_value(inside.calls[0].function, is_unseen=True)
        return None
    is_lazy = any(_is_lazy(each.function.node) for each in inside.calls)
    if is_lazy or (isinstance(event.value, Object) and _acts_unasked(event.value.of)):
        plain(memory, event.value, event)
        return None
    event.is_followed = True
    results = inside.calls[0].results if inside.calls else []
    if is_record or not results:
        return plain(memory, event.value, event)
    if len(results) == 1 and results[0] and settled(results[0].value) is event.value:
        return results[0].held
    for result in filter(None, results):
        memory.escape(result.held)
    return lost(memory, event)


@lru_cache(maxsize=256)
def _is_lazy(function: cst.FunctionDef | cst.Lambda) -> bool:
    """A generator or a coroutine runs later than its call, if at all."""
    is_async = isinstance(function, cst.FunctionDef) and function.asynchronous is not None
    return is_async or any(isinstance(each, cst.Yield) for each in walk(function))


def _acts_unasked(kind: Class) -> bool:
    """Whether `with`, an operator or an assignment may run a method that the interpreter skips."""
    methods = [e for owner in kind.lineage() for e in owner.scope.fields.values()]
    return any(
        "setter" in each.statement.names
        or (each.name.startswith("__") and each.name.endswith("__") and each.name not in _FOLLOWED)
        for each in methods
        if isinstance(each, Function)
    )


def _library_function(memory: Memory, event: Event, path: str, inside: Inside) -> Tracked:
    package, api = path.partition(".")[0], lookup.find(path)
    event.name, event.does = path.rpartition(".")[2], api.does if api else None
    if event.does in (Does.SET_ATTRIBUTE, Does.GET_ATTRIBUTE, Does.PARTIAL, Does.MAP):
        return unseen(memory, event)
    if not (api or lookup.is_library(package)):
        return unseen(memory, event)
    subject = event.argument(0, "X", "x", "data", "a", "objs", "filepath_or_buffer")
    if event.does in (Does.ESTIMATOR, Does.SPLITTER):
        _run_callbacks(memory, event, inside)
        return made_by(memory, event, Contents(term(path, results.options(event, ()))))
    made = _library_call(memory, event, subject, package, inside)
    if event.does is Does.SPLIT_IN_TWO and isinstance(event.value, Items):
        sides = [each for each in event.arguments for _ in range(2)]
        if len(sides) == len(event.value.items) and not event.is_starred:
            orders = [RowOrder(), RowOrder()] * len(event.arguments)
            for side, given, order in zip(event.value.items, sides, orders, strict=True):
                contents = replace(given.contents, order=given.contents.order and order, names=None)
                memory.track(side, contents, event.run.guards).made = event
    return made


def _library_call(
    memory: Memory, event: Event, subject: Event | None, package: str, inside: Inside
) -> Tracked:
    is_pure = _run_callbacks(memory, event, inside)
    how = results.options(event, [subject] if subject else [], inside.variables)
    contents = results.of_function(event, subject, package, how) if is_pure else Contents()
    if event.does is Does.SAVE:
        memory.saved.update(each.contents.whole for each in event.operands)
    elif event.does in guarantees.READ_DATA and contents.files & memory.saved:
        contents = replace(contents, rest=unique())
    keywords = event.keywords
    shares = constant(keywords.get("copy"), True) is not True or "deep" in keywords
    spoiled = [each for each in event.operands if settled(each.value) in inside.written]
    spoiled += [keywords["out"]] if "out" in keywords else []
    if package == "numpy" and event.does is Does.ELEMENTWISE and len(event.arguments) > 1:
        # `np.log(X, X)` writes to its last argument.
        spoiled += [each for each in event.arguments[1:] if each.data][-1:]
    if subject and constant(keywords.get("inplace"), False) is True:
        memory.change(subject.held, contents, event.run, _only_change(subject.contents, contents))
        spoiled = [each for each in spoiled if each is not subject]
    elif subject and (shares or "inplace" in keywords or "**" in keywords or _writes(event)):
        is_read = constant(keywords.get("inplace")) is False or event.does is Does.PLOT
        spoiled += [] if is_read else [subject]
    for each in spoiled:
        memory.change(each.held, Contents(), event.run)
    copies = event.does in guarantees.MAKE_COPIES or event.name in guarantees.COPYING_NAMES
    # `max(tables, key=len)` gives one of the tables.
    copies = event.does in guarantees.READ_DATA or (copies and not _picks_an_item(event, package))
    inputs = [each for each in event.operands if not isinstance(each.value, Const | External)]
    views = [held for each in inputs for held in (each.held, *memory.within(each.value))]
    return made_by(memory, event, contents, [] if copies and not shares else views)


def _picks_an_item(event: Event, package: str) -> bool:
    is_shallow = package in ("builtins", "copy") and event.name in ("copy", "max", "min", "sum")
    return is_shallow and not (len(event.arguments) == 1 and event.arguments[0].data)


def _writes(event: Event) -> bool:
    in_place = event.name in guarantees.IN_PLACE and event.does is not Does.SHUFFLED
    is_copy = event.name == "sort" and isinstance(event.operands[0].value, External)
    return (in_place and not is_copy) or event.name.endswith("_")


def _only_change(old: Contents, new: Contents) -> object:
    changed = [name for name, each in new.columns.items() if old.columns.get(name) != each]
    is_one = len(changed) == 1 and (old.rest, old.order) == (new.rest, new.order)
    return changed[0] if is_one else None


def _run_callbacks(memory: Memory, event: Event, inside: Inside) -> bool:
    """Whether the library calls none of the user's code, beyond what the interpreter ran."""
    ran = {each.function for each in inside.calls}
    given = (value for each in event.operands for value in reach(each.value))
    unrun = [each for each in given if isinstance(each, Code | Object) and each not in ran]
    if event.does in (Does.NOTHING, Does.SAVE, Does.LENGTH):
        return True
    for each in unrun:
        memory.escape_value(each, is_unseen=True)
    is_kept = event.does in (Does.ESTIMATOR, Does.SPLITTER)
    for operand in event.operands if unrun and not is_kept else ():
        # The function may be handed any of them, or a view of one.
        if operand.data and operand.contents.form is not Form.SERIES:
            memory.escape(operand.held)
    return not unrun


def _estimator_method(
    memory: Memory, event: Event, owner: Event, estimator: Estimator, inside: Inside
) -> Tracked:
    if not estimator.api.framework.name:
        return unseen(memory, event)
    parts = [each for each in reach(estimator) if isinstance(each, Estimator)]
    in_place = any(
        not (isinstance(option, Const) and option.value)
        for each in parts
        for name, option in each.options.items()
        if name in ("copy", "copy_X", "copy_x")
    )
    calls_back = any(isinstance(each, Code | Object | Unknown) for each in estimator.children)
    is_pure = _run_callbacks(memory, event, inside) and not (calls_back or inside.calls)
    verb = protocol.VERBS.get(event.name)
    if in_place or "copy" in event.keywords or not is_pure:
        for each in event.operands[1:]:
            memory.escape(each.held)
    if verb not in _USES and not event.name.startswith("get_"):
        for held in dict.fromkeys([owner.held, *filter(None, map(memory.find, parts))]):
            memory.change(held, Contents(), event.run)
    if event.value is estimator:
        return owner.held
    return made_by(memory, event, results.of_estimator(event, owner, estimator))


def _container_method(memory: Memory, event: Event, owner: Event) -> Tracked:
    if event.name in guarantees.CONTAINER_READS:
        return made_by(memory, event, Contents(), memory.within(owner.value))
    memory.change(owner.held, Contents(), event.run)
    for held in (*memory.within(owner.value), *(each.held for each in event.operands[1:])):
        memory.escape(held)
    return made_by(memory, event, Contents())
