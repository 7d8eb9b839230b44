"""Keep the future out: split in time order, and cut events at the as-of time."""

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.domain.data import Nature
from leaklint.domain.facts import AsOf, Step
from leaklint.domain.names import is_as_of, is_events, is_time
from leaklint.domain.rows import Order, time_bounds
from leaklint.domain.sites import Site
from leaklint.fixes import editing, syntax, tables
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.scope import Scope, Unit

_RANDOM_FOLDS = frozenset(
    "KFold StratifiedKFold ShuffleSplit StratifiedShuffleSplit RepeatedKFold".split()
)
# These need every row to be held out exactly once, which the earliest rows never are.
_NEED_A_PARTITION = ("cross_val_predict", "StackingClassifier", "StackingRegressor")
_FILTER = "filter_events_until"
_ALIGNERS = ("reindex", "merge", "join", "isin", "map", "loc")


def split_in_time_order(case: Case) -> Fix:
    found = [
        each for each in case.record.splits if (each.built or each.site).span == case.finding.span
    ]
    require(found and all(each.timeline.order is Order.BY_TIME for each in found))
    scope, unit, call = case.call_at(found[0].built or found[0].site)
    if tables.is_split(call):
        return Fix("Hold out the latest rows", tuple(_unshuffled(unit, call)))
    require(not any(map(scope.has_word, _NEED_A_PARTITION)))
    for split in found:
        require(syntax.callee(split.site.node) != "split")
    edits = editing.imported(scope, unit, "sklearn.model_selection", "TimeSeriesSplit")
    return Fix("Use `TimeSeriesSplit`", (*edits, _forward_folds(scope, unit, call)))


def _unshuffled(unit: Unit, call: cst.Call) -> list[Edit]:
    names = ("shuffle", "random_state", "stratify")
    options = [each for each in call.args if syntax.name_of(each.keyword) in names]
    if not options:
        return [editing.add_argument(unit, call, "shuffle=False")]
    first, *rest = options
    edits = [editing.replace_argument(unit, first, "shuffle=False")]
    return edits + [editing.remove_argument(unit, call, each) for each in rest]


def _forward_folds(scope: Scope, unit: Unit, call: cst.Call) -> Edit:
    if syntax.callee(call) in _RANDOM_FOLDS:
        count = syntax.argument(call, 0, "n_splits")
        value = scope.module_level(count, unit) if count else None
        require(count is None or (isinstance(value, cst.Integer) and value.evaluated_value > 1))
        require(not syntax.keyword(call, "n_folds"))
        given = f"n_splits={unit.code(count)}" if count else ""
        return editing.replace(unit, call, f"TimeSeriesSplit({given})")
    require(syntax.callee(call) != "fit")
    folds = syntax.argument(call, None, "cv")
    if folds is None:
        require(
            syntax.callee(call) in ("cross_val_score", "cross_validate") and len(call.args) <= 3
        )
        return editing.add_argument(unit, call, "cv=TimeSeriesSplit()")
    require(isinstance(scope.module_level(folds, unit), cst.Integer))
    return editing.replace(unit, folds, f"TimeSeriesSplit(n_splits={unit.code(folds)})")


def cut_events(case: Case) -> Fix:
    found = [each for each in case.record.facts.as_ofs if each.site.span == case.finding.span]
    require(found and len({each.moment for each in found}) == 1)
    as_of = found[0]
    is_inline = as_of.function is None
    require(not is_inline or len({each.aggregate for each in found}) == 1)
    site = as_of.aggregate.site if is_inline else as_of.site
    scope, unit, call = case.call_at(site)
    events, moment = (_inline if is_inline else _given)(case, as_of, unit, call)
    require(not _also_looks_ahead(case, site))
    require(not _counts_on_every_entity(scope, unit, events))
    name = unit.code(events)
    if function := _filter_function(case, scope, as_of.aggregate):
        cut = f"{function}({name}, {moment})"
    else:
        column = sure(_time_column(case, as_of.aggregate))
        cut = f"{name}[{name}[{editing.quoted(unit, column)}] < {moment}]"
    return Fix(f"Keep only the events before `{moment}`", (editing.replace(unit, events, cut),))


def _inline(case: Case, as_of: AsOf, unit: Unit, call: cst.Call) -> tuple[cst.BaseExpression, str]:
    """The events and the time in `t - events.groupby(user).time.max()`."""
    grouping = sure(next((e for e in syntax.chain(call) if syntax.callee(e) == "groupby"), None))
    events = sure(syntax.receiver(grouping))
    require(_is_dotted(events) and syntax.variables(grouping) == syntax.variables(events))
    require(syntax.callee(call) != "transform")
    scope, used = case.program.locate(as_of.site)
    difference = as_of.site.node
    require(isinstance(difference, cst.BinaryOperation) and _is_dotted(difference.left))
    require(used is unit or (unit in scope.units and unit.always_precedes(used)))
    require(scope.is_steady(syntax.variables(difference.left), unit, used))
    return events, used.code(difference.left)


def _given(case: Case, as_of: AsOf, unit: Unit, call: cst.Call) -> tuple[cst.BaseExpression, str]:
    """The events and the time among a call's arguments."""
    facts = case.record.facts
    names = {facts.names.get(each) for each in as_of.aggregate.rows}
    given = {each.value: unit.code(each.value) for each in call.args if _is_dotted(each.value)}
    events = [node for node, code in given.items() if code in names]
    events = events or [node for node, code in given.items() if is_events(code)]
    times = [each.value for each in call.args if is_as_of(syntax.name_of(each.keyword))]
    moment = facts.time_names.get(as_of.moment)
    times = times or [node for node, code in given.items() if code == moment]
    require(len(events) == len(times) == 1 and times[0] in given)
    return events[0], given[times[0]]


def _is_dotted(node: cst.BaseExpression) -> bool:
    return all(isinstance(each, cst.Name | cst.Attribute) for each in syntax.chain(node))


def _also_looks_ahead(case: Case, site: Site) -> bool:
    """Whether the call also makes labels from later events, which a cut would empty."""
    trainings = case.record.facts.trainings
    targets = frozenset().union(*(each.target.marks for each in trainings if each.target))
    for step in case.record.facts.steps:
        caller = step.site.caller
        while caller and caller.place != site.place:
            caller = caller.caller
        if caller and (step in targets or _starts_late(step)):
            return True
    return False


def _starts_late(step: Step) -> bool:
    return any(each.low and not split.looks_back_from for each, split in time_bounds(step.rows))


def _counts_on_every_entity(scope: Scope, unit: Unit, events: cst.BaseExpression) -> bool:
    """Entities with no earlier event drop out, which the code that follows must allow for."""
    result = syntax.name_of(unit.target) or ""
    for reader in scope.readers(result, unit):
        for node in reader.reads(result):
            lookup = list(reader.ancestors(node))[1:2]
            if syntax.attribute_of(reader.parents[node]) == "loc" and lookup:
                rows = syntax.index_of(lookup[0]) if isinstance(lookup[0], cst.Subscript) else None
                if rows and result not in syntax.variables(rows):
                    return True
    others = (each for each in scope.mentioning(syntax.root_name(events) or "") if each is not unit)
    groupings = (
        syntax.receiver(call)
        for each in others
        if not each.is_definition
        for call in each.calls
        if syntax.callee(call) == "groupby"
    )
    grouped = any(each and syntax.shape(each) == syntax.shape(events) for each in groupings)
    return grouped and not any(map(scope.has_word, _ALIGNERS))


def _filter_function(case: Case, scope: Scope, step: Step) -> str | None:
    """A filter that the file already has, if it can be called with just events and a time."""
    for name in (*sorted(case.record.hints.event_filters), _FILTER):
        bound = scope.module.changes(name)
        is_ours = any(editing.source_of(each).startswith("leaklint") for each in bound)
        if is_ours and _time_column(case, step) not in (None, "timestamp"):
            continue
        uses = [
            c for u in scope.module.with_word(name) for c in u.calls if syntax.callee(c) == name
        ]
        in_reach = not any(each.within for each in bound)
        if in_reach and (uses or is_ours) and all(len(each.args) == 2 for each in uses):
            return name
    return None


def _time_column(case: Case, step: Step) -> str | None:
    """The one column that stamps the events."""
    mentioned = {name for each in step.rows for name in each.origin.mentioned}
    configured = case.record.hints.time_columns
    parsed = {name for name, each in step.data.columns.items() if each.nature is Nature.TIME}
    named = {name for name in {*mentioned, *step.data.columns} if is_time(name)}
    found = (configured & {*mentioned, *parsed}) or parsed or named
    name = next(iter(found)) if len(found) == 1 else None
    return name if isinstance(name, str) and name.replace(" ", "_").isidentifier() else None
