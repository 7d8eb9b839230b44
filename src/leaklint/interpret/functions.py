"""Calls of the user's functions and classes, inlined at each call site."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.domain import names
from leaklint.domain.alternatives import OneOf, members
from leaklint.domain.facts import Facts
from leaklint.domain.rows import Source
from leaklint.domain.sites import Site
from leaklint.domain.values import (
    NONE,
    Const,
    Derived,
    Entries,
    Items,
    Option,
    Table,
    Unknown,
    Value,
)
from leaklint.effects.calls.as_rows import looks_like_data
from leaklint.effects.models.inner_splits import note_inner_splits
from leaklint.effects.python.builtins import Record
from leaklint.effects.time.point_in_time import judge_call
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import key_of, taints_of, text_of
from leaklint.effects.wiring.options import overridable
from leaklint.interpret import supplied
from leaklint.interpret.branches import rejoin, returned
from leaklint.interpret.expressions import evaluate
from leaklint.interpret.forks import holding
from leaklint.interpret.frames import Flow, Frame
from leaklint.interpret.objects import Class, Function, Object, Scope
from leaklint.interpret.statements import execute
from leaklint.library import lookup
from leaklint.library.api import Does, Kind
from leaklint.library.protocol import ENTRY_POINTS

if TYPE_CHECKING:
    from leaklint.interpret.machine import Machine

_PLAIN_DECORATORS = frozenset("cache contextmanager jit lru_cache njit no_grad wraps".split())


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
    if site is None and not _is_registered(function):
        facts.uncalled.setdefault(function.statement, []).append((frame.site(node), function.name))
    _bind(frame, node.params, args, kwargs)
    arguments = dict(scope.fields)
    before = _counts(facts)
    studied = len(facts.splits), len(facts.trainings)
    decisions = machine.decisions
    restarts, decisions.restartable_since, decided = (
        decisions.restartable_since,
        0,
        len(decisions.taken),
    )
    if isinstance(node, cst.Lambda):
        frame.returns.append(evaluate(node.body, frame))
    else:
        frame.yielded = Items()
        execute(node.body.body, frame)
        rejoin(frame, Flow.RETURN, 0, decided)
        if _counts(facts) != before:
            _judge(frame, site, arguments, before)
        if (
            len(facts.steps) > before[0]
            and len(args) + len(kwargs) > 1
            and function.fits_a_transformer
        ):
            _note_own_fit(facts, site, before[0], *studied)
    result = returned(frame, frame.returns) if frame.returns else NONE
    if frame.yielded and frame.yielded.stored("items"):
        result = frame.yielded
    decisions.restartable_since = restarts
    return result


def _counts(facts: Facts) -> tuple[int, ...]:
    return len(facts.steps), len(facts.as_ofs), len(facts.scores), len(facts.evaluations)


def _note_own_fit(facts: Facts, call: Site | None, steps: int, splits: int, trainings: int) -> None:
    """A fit that splits its rows or trains a model is a study, with its leaks inside it."""
    if len(facts.splits) == splits and not any(e.supervised for e in facts.trainings[trainings:]):
        for step in facts.steps[steps:]:
            step.own_fit = call or step.own_fit


def _is_registered(function: Function) -> bool:
    """Whether something out of sight surely calls it: a framework, a dispatcher, a script."""
    return function.owner is None and (
        function.was_handed_on
        or function.name in ENTRY_POINTS
        or not function.decorators <= _PLAIN_DECORATORS
    )


def _judge(
    frame: Frame, site: Site | None, arguments: dict[str, Value], before: tuple[int, ...]
) -> None:
    """Relate what a call recorded to what it was given. `before` counts the earlier facts."""
    assert frame.function is not None
    machine, function, facts = frame.machine, frame.function, frame.machine.facts
    steps, as_ofs, scores, evaluations = before
    if machine.decisions.has_alternatives:
        arguments = {
            name + " " * at: member
            for name, value in arguments.items()
            for at, member in enumerate(members(value))
            if not at or isinstance(member, Table)
        }
    if function.owner and len(facts.evaluations) > evaluations:
        note_inner_splits(facts, function.name, arguments.values(), facts.evaluations[evaluations:])
    if site and len(facts.steps) > steps:
        judge_call(
            machine, site, function.name, arguments, facts.steps[steps:], facts.as_ofs[as_ofs:]
        )
    if site and len(facts.scores) > scores:
        # A function that is handed predictions is a metric, and its caller takes the score.
        given = taints_of(*arguments.values())
        for score in facts.scores[scores:]:
            score.site = site if score.evaluation in given else score.site


def _bind(
    frame: Frame, params: cst.Parameters, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> None:
    fields, named = frame.scope.fields, dict(kwargs)
    positional = [*params.posonly_params, *params.params]
    if frame.function and frame.function.decorators:
        if positional and positional[0].name.value == "context":
            args = [*supplied.context(frame), *args]
        missing = [each.name.value for each in (*positional[len(args) :], *params.kwonly_params)]
        missing = [name for name in missing if name not in named]
        named |= supplied.by_decorators(frame, missing)
    for at, param in enumerate([*positional, *params.kwonly_params]):
        name = param.name.value
        value = args[at] if at < min(len(args), len(positional)) else named.pop(name, None)
        if value is None and param.default is not None:
            value = evaluate(param.default, frame)
            if "**" in named:
                value = value if isinstance(value, Option) else overridable(value, name)
            elif frame.caller is None:
                value = supplied.when_left_open(frame, name, value)
        fields[name] = value or Unknown(frame.site(param), name, Source.PARAMETER)
        frame.note_binding(name, fields[name], frame.site(param.name), is_given=True)
    if type(params.star_arg) is cst.Param:
        rest = args[len(positional) :]
        fields[params.star_arg.name.value] = holding(Items(rest, is_open=not frame.caller), rest)
    if params.star_kwarg:
        fields[params.star_kwarg.name.value] = holding(Entries(named), list(named.values()))


def instantiate(
    machine: "Machine", of: Class, site: Site, args: Sequence[Value], kwargs: Mapping[str, Value]
) -> Value:
    made = blank_object(of, site)
    made.side = _side_asked_for(of, [*args, *kwargs.values()])
    fields = of.all_record_fields
    if fields and of.member("__init__") is None:
        values = dict(zip(fields, args, strict=False)) | dict(kwargs)
        holding(made, list(values.values())).fields.update(values)
        if of.is_tuple:
            record = Record({name: values.get(name) or NONE for name in fields})
            return holding(record, list(values.values()))
        args, kwargs = (), {}
    if start := machine.own_method(made, "__init__") or machine.own_method(made, "__post_init__"):
        machine.call(start, site, args, kwargs)
    elif made.core or of.library_data_set:
        machine.call_method(made, "__init__", site, args, kwargs)
    if made.core and made.core.kind is Kind.NETWORK:
        _adopt_layers(made, made.core)
    return made


def _adopt_layers(module: Object, network: Estimator) -> None:
    held = [each for name in module.fields for each in members(module.stored(name))]
    lists = (each.stored("items") for each in held if isinstance(each, Items))
    listed = (item for each in lists for items in members(each) for item in items)
    network.adopt([*held, *listed])


def _side_asked_for(of: Class, given: list[Value]) -> Hashable:
    """Of the other arguments, only texts and tables say which rows are meant."""
    texts = [text_of(each) for each in given if type(each) in (Const, Derived, Option)]
    if not any(names.role_in_path(each) for each in texts if each):
        return None
    rows = (
        each for each in given if isinstance(each, Table | Items | OneOf) or looks_like_data(each)
    )
    return of, *(key_of(each) for each in given if text_of(each)), *rows


def blank_object(of: Class, site: Site) -> Object:
    made = Object(of)
    for base in of.library_bases:
        api = lookup.find(base.path)
        if api and api.does is Does.ESTIMATOR and made.core is None:
            made.core = Estimator(api, of.name, site)
    return made
