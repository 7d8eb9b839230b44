"""Compute a statistic on the training table, in place of the held-out or stacked one."""

import re
from collections.abc import Iterator
from contextlib import suppress

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.domain.facts import Learns
from leaklint.domain.names import role_in
from leaklint.domain.rows import Role, Side, overlap
from leaklint.fixes import editing, syntax, tables
from leaklint.fixes.case import Case
from leaklint.fixes.changes import changes_before, looped_over
from leaklint.fixes.editing import UnfixableError, require, sure
from leaklint.fixes.history import Event, History, alters, history_of
from leaklint.fixes.scope import Scope, Unit
from leaklint.fixes.tables import Columns, Statistic

_HELD_OUT_WORD = re.compile(r"testing|test|tst|validation|valid|val|holdout", re.IGNORECASE)
_NEED_A_RANGE = frozenset("log log1p log2 log10 sqrt boxcox boxcox1p cut".split())


def statistics_of(case: Case) -> tuple[Scope, Unit, list[Statistic]]:
    """The plain statistics, of one table and with no grouping, that a finding stands for."""
    require(case.steps)
    found = {}
    for step in case.steps:
        require(step.learns is Learns.STATISTIC and not step.keys)
        scope, unit, call = case.call_at(step.site)
        statistic = tables.statistic_at(call, list(unit.ancestors(call)))
        # Held-out values may lie outside the training range.
        bounded = statistic.name in ("min", "max")
        require(not bounded or _NEED_A_RANGE.isdisjoint(map(syntax.callee, unit.calls)))
        found[statistic] = unit
    require(len({(unit, each.table.value) for each, unit in found.items()}) == 1)
    return scope, unit, list(found)


def use_training_statistic(case: Case) -> Fix:
    scope, unit, statistics = statistics_of(case)
    require(case.runs_once)
    edits = []
    for each in statistics:
        whole = each if each.operand is each.table else None
        table, place = training_table(case, scope, unit, each.table.value, each.columns, whole)
        if place is unit:
            edits.append(editing.replace(unit, each.table, table))
        else:
            edits += _hoisted(case, scope, unit, each, table, place)
    return Fix(f"Compute the statistic on `{table}`", tuple(dict.fromkeys(edits)))


def training_table(
    case: Case, scope: Scope, at: Unit, name: str, columns: Columns, whole: Statistic | None = None
) -> tuple[str, Unit]:
    """The training counterpart of a table, and the last statement before which it matches."""
    own = history_of(scope, name, at, columns).given_presence()
    for twin in _twins(case, scope, at, name):
        with suppress(UnfixableError):
            other = history_of(scope, twin, at, columns)
            if other != other.given_presence() and _is_shown_to_have(
                scope, twin, columns, other, at
            ):
                other = other.given_presence()
            require(other.shapes[: len(own.events)] == own.shapes)
            require(own.source is other.source or _is_training_source(case, other))
            if whole and (own.source is None or own.source is not other.source):
                # Separate tables may differ in their columns, as when only one has the target.
                require(_is_also_computed_on(scope, twin, whole))
            if len(other.events) == len(own.events):
                return twin, at
            return _before_divergence(scope, at, other.events, len(own.events))
    raise UnfixableError


def _before_divergence(
    scope: Scope, at: Unit, events: list[Event], shared: int
) -> tuple[str, Unit]:
    event = events[shared]
    place = event.unit.outermost_apart_from(at)
    require(all(each.unit.position < place.position for each in events[:shared]))
    require(scope.binding(event.name, place) is scope.binding(event.name, event.unit))
    require(place.always_precedes(at))
    return event.name, place


def hoist_out_of_loop(case: Case) -> Fix:
    """In `for each in [train, test]`, take the statistic of `train` once, before the loop."""
    scope, unit, statistics = statistics_of(case)
    name = statistics[0].table.value
    loop = sure(scope.binding(name, unit))
    members = [sure(each) for each in looped_over(scope, loop)]
    require(members and isinstance(cst.ensure_type(loop.node, cst.For).target, cst.Name))
    twin = members[0]
    first_pass = case.program.steps[case.steps[0].site.place][0]
    require(overlap(first_pass.rows, case.trained) and first_pass not in case.steps)
    listed = scope.definition(cst.ensure_type(loop.node, cst.For).iter, loop)[1]
    require(scope.binding(twin, listed) is scope.binding(twin, loop))
    edits: list[Edit] = []
    for statistic in statistics:
        columns = sure(statistic.columns)
        inside = [each for each in changes_before(scope, name, unit) if loop in each.unit.within]
        require(not any(alters(each, columns) for each in inside))
        first, *others = (history_of(scope, each, loop, columns).shapes for each in members)
        require(all(each == first for each in others))
        edits += _hoisted(case, scope, unit, statistic, twin, loop)
    return Fix(f"Compute the statistic once, on `{twin}`", tuple(dict.fromkeys(edits)))


def _twins(case: Case, scope: Scope, at: Unit, name: str) -> Iterator[str]:
    """Variables that may hold the training rows, the likeliest first."""
    facts, origins = case.record.facts, dict.fromkeys(each.origin for each in case.trained)
    swapped = [_HELD_OUT_WORD.sub(word, name) for word in ("train", "Train", "training", "trn")]
    recorded = [
        each
        for segment, each in facts.names.items()
        if segment.origin in origins and facts.role(segment) is Role.TRAIN
        if role_in(each) is Role.TRAIN or any(part.side is Side.KEPT for part in segment.path[-1:])
    ]
    sources = (scope.unit_of(each.site.statement, each.site.node) for each in origins)
    read = [target for unit in sources if unit and (target := syntax.name_of(unit.target))]
    trained = [facts.names[each] for each in case.trained if each in facts.names]
    for twin in dict.fromkeys([*swapped, *reversed(recorded), *trained, *read]):
        if twin == name or role_in(twin) in (Role.TEST, Role.VALIDATION):
            continue
        bound = [each for each in scope.bindings(twin) if each.position < at.position]
        deleted = any(isinstance(each.node, cst.Del) for each in bound)
        in_sight = any(each.always_precedes(at) for each in bound)
        used = not bound and any(each.always_precedes(at) for each in scope.mentioning(twin))
        if not deleted and (in_sight or used or twin in scope.parameters):
            yield twin


def _is_shown_to_have(
    scope: Scope, name: str, columns: Columns, history: History, at: Unit
) -> bool:
    """Whether the code reads the columns after the last statement that could remove them."""
    since = max((each.unit.position for each in history.events if each.only_chooses), default=-1)
    return columns is not None and any(
        isinstance(parent := unit.parents[node], cst.BaseExpression)
        and tables.selected(parent) == columns
        for unit in scope.mentioning(name)
        if since < unit.position and unit.always_precedes(at) and not unit.is_definition
        for node in unit.reads(name)
    )


def _is_training_source(case: Case, history: History) -> bool:
    source, sites = history.source, {each.origin.site for each in case.trained}
    return source is not None and any(
        site.statement is source.statement and site.node in source.parents for site in sites
    )


def _is_also_computed_on(scope: Scope, twin: str, statistic: Statistic) -> bool:
    wanted = syntax.shape(statistic.whole, {statistic.table.value: twin})
    nodes = (node for unit in scope.mentioning(twin) for node in unit.parents)
    return any(
        type(node) is type(statistic.whole) and syntax.shape(node) == wanted for node in nodes
    )


def _hoisted(
    case: Case, scope: Scope, unit: Unit, statistic: Statistic, table: str, place: Unit
) -> list[Edit]:
    """Name the statistic before `place`, after which the training table no longer suits."""
    others = syntax.variables(statistic.whole) - {statistic.table.value}
    require(scope.is_steady(others, place, unit))
    columns = statistic.columns or ()
    subject = next(iter(columns)) if len(columns) == 1 else table
    kind = "mode" if statistic.name == "value_counts" else statistic.name
    key = (place, syntax.shape(statistic.whole, {statistic.table.value: table}))
    name = case.program.new_name(key, subject, kind)
    code = editing.rewritten(unit, statistic.whole, {statistic.table: table})
    require("\n" not in code)
    return [
        editing.insert_before(place, [f"{name} = {code}"]),
        editing.replace(unit, statistic.whole, name),
    ]
