"""The arguments that a framework gives to a function which the code calls without them."""

import re
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.alternatives import chosen
from leaklint.domain.sites import Site
from leaklint.domain.values import NONE, Const, Entries, External, Items, Unknown, Value
from leaklint.effects.calls.call import EFFECTS, Call
from leaklint.effects.python.iteration import unpack
from leaklint.effects.values.properties import text_of
from leaklint.effects.wiring import options
from leaklint.effects.wiring.pipelines import loaded_copy
from leaklint.interpret.calls import arguments
from leaklint.interpret.expressions import evaluate
from leaklint.interpret.frames import Frame, resolved
from leaklint.interpret.objects import Function
from leaklint.library import lookup
from leaklint.library.api import Does
from leaklint.library.protocol import FED_BY
from leaklint.source.nodes import name_of

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

_SUPPLIERS = (Does.COMMAND_OPTION, Does.COMPOSE, Does.ASSET)
_DECORATORS = frozenset(name for name, api in lookup.every_row() if api.does in _SUPPLIERS)


def by_decorators(frame: Frame, parameters: list[str]) -> dict[str, Value]:
    """Values for those of `parameters` that the decorators of the running function fill."""
    found: dict[str, Value] = {}
    assert frame.function is not None
    for call in _decorators(frame.machine, frame.function) if parameters else ():
        if call.api.does is Does.COMPOSE:
            found[parameters[0]] = EFFECTS[Does.COMPOSE](call)
        elif call.api.does is Does.COMMAND_OPTION:
            found.update([options.declared(call)])
        else:
            upstream = {name: _asset(frame, _source_of(call, name)) for name in parameters}
            found |= {name: loaded_copy(value) for name, value in upstream.items() if value}
    return found


def by_hooks(machine: "Machine", function: Function) -> list[Value]:
    """The first arguments of a handler, where other functions of its module make them."""
    site = Site(function.statement, function.node)
    fields = function.scope.fields
    hooks = [resolved(fields.get(name, NONE)) for name in FED_BY.get(function.name, ())]
    return [
        machine.call(hook, site) if isinstance(hook, Function) else Unknown(site) for hook in hooks
    ]


def context(frame: Frame) -> list[Unknown]:
    """Dagster gives an op its `context` ahead of the arguments that the job writes."""
    assert frame.function is not None
    calls = _decorators(frame.machine, frame.function)
    return [Unknown(call.site, "context") for call in calls if call.api.does is Does.ASSET][:1]


def _decorators(machine: "Machine", function: Function) -> list[Call]:
    if _DECORATORS.isdisjoint(function.decorators) or isinstance(function.node, cst.Lambda):
        return []
    frame, found = Frame(machine, function.scope, function.statement), []
    for node in (each.decorator for each in function.node.decorators):
        if (name := name_of(node)) in _DECORATORS:
            callee = chosen(evaluate(node.func if isinstance(node, cst.Call) else node, frame))
            api = lookup.find(callee.path) if isinstance(callee, External) else None
            if api and api.does in _SUPPLIERS:
                args, kwargs = arguments(node.args if isinstance(node, cst.Call) else (), frame)
                named = {key: chosen(each) for key, each in kwargs.items()}
                found.append(
                    Call(machine, frame.site(node), name, api, [*map(chosen, args)], named)
                )
    return found


def _source_of(asset: Call, parameter: str) -> str:
    inputs = asset.arg("inputs")
    given = inputs.fields.get(parameter) if isinstance(inputs, Entries) else None
    return (
        text_of(given.items[-1] if isinstance(given, Items) and given.items else given) or parameter
    )


def _asset(frame: Frame, name: str) -> Value | None:
    """An asset's parameter is named after another asset of its module, which runs first."""
    assert frame.function is not None
    machine, module = frame.machine, frame.function.scope.module
    written = [each for _, at, each in module.definitions if at.text[0] == "@" and name in at.names]
    for function in map(resolved, filter(None, [module.scope.fields.get(name), *written])):
        if not isinstance(function, Function) or function in machine.inliner.running:
            continue
        for call in _decorators(machine, function):
            outputs = call.arg("outputs")
            keys = list(outputs.fields) if isinstance(outputs, Entries) else []
            alone = text_of(call.arg("name")) or function.name
            if call.api.does is Does.ASSET and name in (keys or [alone]):
                if function not in machine.singletons:
                    machine.singletons[function] = Unknown(call.site)  # A cycle ends here.
                    machine.singletons[function] = machine.call(function, call.site)
                result = machine.singletons[function]
                if not keys:
                    return result
                return unpack(chosen(result), keys)[keys.index(name)]
    return None


def when_left_open(frame: Frame, name: str, default: Value) -> Value | None:
    """A parameter that callers out of sight may set. Its default must not hide a branch."""
    if not isinstance(default, Const):
        return default
    if isinstance(default.value, str):
        tested = rf"\b{name}(?:\.\w+\(\))?\s*(?:[=!]=|(?:not )?in\b)|\bmatch {name}\b"
        if not re.search(tested, frame.statement.text):
            return default
    return None if default.value is None else options.overridable(default, name) or default
