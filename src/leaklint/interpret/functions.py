"""Calls of the user's functions and classes, inlined at each call site."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain.rows import Source
from leaklint.domain.sites import Site
from leaklint.domain.values import NONE, Const, Entries, External, Items, Unknown, Value
from leaklint.effects.joining import join
from leaklint.effects.python.builtins import Record
from leaklint.effects.time.point_in_time import judge_call
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import marks_of
from leaklint.interpret.branches import rejoin
from leaklint.interpret.expressions import evaluate
from leaklint.interpret.frames import Flow, Frame
from leaklint.interpret.objects import Class, Function, Object, Scope
from leaklint.interpret.statements import execute
from leaklint.library import lookup
from leaklint.library.api import Does

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine


def invoke(
    machine: "Machine",
    function: Function,
    site: Site | None,
    args: Sequence[Value],
    kwargs: Mapping[str, Value],
) -> Value:
    """With no `site`, nobody calls the function, and its parameters are unknown."""
    function.was_called = True
    node, facts = function.node, machine.facts
    scope = Scope(function.scope.module, function.scope)
    frame = Frame(machine, scope, function.statement, site, function, args[0] if args else None)
    _bind(frame, node.params, args, kwargs)
    arguments = dict(scope.fields)
    steps, as_ofs, scores = len(facts.steps), len(facts.as_ofs), len(facts.scores)
    if isinstance(node, cst.Lambda):
        return evaluate(node.body, frame)
    frame.yielded = Items()
    execute(node.body.body, frame)
    rejoin(frame, Flow.RETURN)
    if site and len(facts.steps) > steps:
        judge_call(
            machine, site, function.name, arguments, facts.steps[steps:], facts.as_ofs[as_ofs:]
        )
    if site and len(facts.scores) > scores:
        # A function that is handed predictions is a metric, and its caller takes the score.
        given = marks_of(*arguments.values())
        for score in facts.scores[scores:]:
            score.site = site if score.evaluation in given else score.site
    if frame.yielded.items:
        return frame.yielded
    result: Value = frame.returned[0] if frame.returned else NONE
    for other in frame.returned[1:]:
        result = join(machine, result, other)
    return result


def _bind(
    frame: Frame, params: cst.Parameters, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> None:
    fields, named = frame.scope.fields, dict(kwargs)
    positional = [*params.posonly_params, *params.params]
    for at, param in enumerate([*positional, *params.kwonly_params]):
        name = param.name.value
        value = args[at] if at < min(len(args), len(positional)) else named.pop(name, None)
        if value is None and param.default is not None and "**" not in named:
            value = evaluate(param.default, frame)
            if frame.caller is None and isinstance(value, Const) and value.value is None:
                value = None
        fields[name] = value or Unknown(frame.site(param), name, Source.PARAMETER)
    if isinstance(params.star_arg, cst.Param):
        fields[params.star_arg.name.value] = Items(
            args[len(positional) :], is_open=not frame.caller
        )
    if params.star_kwarg:
        fields[params.star_kwarg.name.value] = Entries(named)


def instantiate(
    machine: "Machine", of: Class, site: Site, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> Value:
    made = blank_object(of, site)
    fields = [name for each in reversed(of.lineage()) for name in each.record_fields]
    if fields and of.member("__init__") is None:
        made.fields.update(dict(zip(fields, args, strict=False)) | dict(kwargs))
        if of.is_tuple:
            return Record({name: made.fields.get(name) or NONE for name in fields})
        args, kwargs = (), {}
    if start := machine.own_method(made, "__init__") or machine.own_method(made, "__post_init__"):
        machine.call(start, site, args, kwargs)
    return made


def blank_object(of: Class, site: Site) -> Object:
    made = Object(of)
    for base in (base for each in of.lineage() for base in each.bases):
        api = lookup.find(base.path) if isinstance(base, External) else None
        if api and api.does is Does.ESTIMATOR and made.core is None:
            made.core = Estimator(api, of.name, site)
    return made
