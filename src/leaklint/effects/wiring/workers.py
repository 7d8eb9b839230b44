"""Functions that a thread, a process or a pool calls. They run where they are handed over."""

from leaklint.domain.facts import Loop
from leaklint.domain.heap import clock
from leaklint.domain.values import (
    NONE,
    Derived,
    Entries,
    External,
    Instance,
    Items,
    Unknown,
    Value,
    Zipped,
)
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.python.iteration import collect, typical_items, unrolled
from leaklint.effects.values.objects import Partial
from leaklint.effects.values.properties import settled
from leaklint.library.api import Does

_MAX_PASSES = 8


def future(result: Value) -> Value:
    getter = Partial(External("concurrent.<result>"), (result,), {})
    return Instance({"result": getter, "get": getter})


def keywords_in(value: Value | None) -> dict[str, Value]:
    fields = value.fields if isinstance(value, Entries) else {}
    return {name: each for name, each in fields.items() if isinstance(name, str)}


@effect(Does.SERVER)
def server(call: Call) -> Value:
    """Its start-up function is given the application, and may leave a model on it."""
    application = Unknown(call.site)
    if function := call.arg("function"):
        call.state.call(function, call.site, [application])
    return application


@effect(Does.CALL_IN_WORKER)
def call_in_worker(call: Call) -> Value:
    function, listed = call.arg("function"), call.arg("arguments")
    if function is None:
        return Derived()
    if call.flag("passes_its_own"):
        args, kwargs = call.args[1:], dict(call.kwargs)
    else:
        args, kwargs = (
            listed.items if isinstance(listed, Items) else (),
            keywords_in(call.arg("named")),
        )
    result = call.state.call(function, call.site, args, kwargs)
    return result if call.flag("waits") else future(result)


@effect(Does.MAP_IN_WORKERS)
def map_in_workers(call: Call) -> Value:
    state, function = call.state, call.arg("function") or NONE
    given = call.args[1:] if call.flag("zips") else [call.arg("data") or NONE]
    given = list(call.kwargs.values()) if call.flag("by_keyword") else given
    tasks, results = Zipped(tuple(map(settled, given))), Items()
    loop = Loop(call.site, next(clock))
    items = unrolled(tasks, _MAX_PASSES)
    loop.unrolled = items is not None
    items = typical_items(state, tasks, loop) if items is None else items
    state.loops.append(loop)
    for task in items:
        args = task.items if isinstance(task, Items) else (task,)
        if call.flag("unpacks") and args and isinstance(args[0], Items):
            args = args[0].items
        if call.flag("by_keyword"):
            result = state.call(function, call.site, (), dict(zip(call.kwargs, args, strict=False)))
        else:
            result = state.call(function, call.site, args)
        collect(state, results, result, call.site)
    state.loops.pop()
    return future(results) if call.flag("is_deferred") else results


@effect(Does.COLLECTOR)
def collector(call: Call) -> Value:
    """`Parallel()` lists the results of calls that `delayed` has, for us, already made."""
    return External("builtins.list")
