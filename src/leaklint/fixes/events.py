"""Cut events at the time that their features are meant to describe."""

from collections.abc import Hashable

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.domain.data import Nature
from leaklint.domain.facts import AsOf, Step
from leaklint.domain.relations import covers
from leaklint.domain.rows import time_bounds
from leaklint.domain.values import Const, Entries, Items
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import column_of, is_moment, number_of
from leaklint.fixes import editing
from leaklint.fixes.case import Case, Program
from leaklint.fixes.downstream import require_uses_bear
from leaklint.fixes.editing import require, sure
from leaklint.fixes.row_counts import require_rows_may_change
from leaklint.fixes.tolerances import Shift
from leaklint.interpret.journal.contents import Form
from leaklint.interpret.journal.entries import Event, Tracked
from leaklint.interpret.journal.memory import reach
from leaklint.library import guarantees
from leaklint.library.api import Does

_SUMMARIES = (Does.AGGREGATE, Does.HEAD, Does.STATISTIC, Does.TOTAL)
_FEWER_ENTITIES = Shift.CLASSES | Shift.ENTITIES | Shift.FEWER_ROWS
_FOLLOW_ENTITIES = (Does.MERGE, Does.IS_IN, Does.REINDEX, Does.SET_INDEX)


def cut_events(case: Case) -> Fix:
    program = case.program
    found = [each for each in case.record.facts.as_ofs if each.site.span == case.finding.span]
    require(found and len({each.moment for each in found}) == 1)
    as_of = found[0]
    call, events, moment = (_given if as_of.function else _inline)(program, as_of)
    for each in (events, moment):
        require(all(isinstance(e.node, cst.Name | cst.Attribute) for e in each.tree()))
        program.require_same_at(each, call.run)
    # The caller may count on what the function does to its events, which a cut would copy.
    require(events.contents.form is Form.FRAME and events.held.at(call.time) is events.contents)
    # pandas refuses to compare its time stamps with a `date`.
    made = moment.held.made
    require(is_moment(moment.value) and not (made and made.name in ("date", "today")))

    inside = [e for e in program.journal.events if call.start <= e.time <= call.time]
    require(not any(map(_converts_times, inside)))
    require(all(guarantees.SET_TIME_ZONE.isdisjoint((e.name, *e.keywords)) for e in inside))
    places = {(each.run.statement, each.node) for each in inside}
    steps = [each for each in case.record.facts.steps if each.site.place in places]
    require(not any(_looks_ahead(case, each) for each in steps))
    _require_entities_may_drop_out(program, call, events)
    column = editing.quoted(call.run, _time_column(case, events))
    cut = f"{events.code}[{events.code}[{column}] < {moment.code}]"
    return Fix(f"Keep only the events before `{moment.code}`", (editing.replace(events, cut),))


def _given(program: Program, as_of: AsOf) -> tuple[Event, Event, Event]:
    """A call of the user's function, and the events and the time among its arguments."""
    call = program.only_evaluation(as_of.site)
    given = [*call.arguments, *call.keywords.values()]
    tables = [each for each in given if each.data]
    times = [each for each in given if not each.data and number_of(each.value) == as_of.moment]
    require(call.is_followed and len(tables) == len(times) == 1)
    require(covers(sure(tables[0].data).rows, as_of.aggregate.rows))
    return call, tables[0], times[0]


def _inline(program: Program, as_of: AsOf) -> tuple[Event, Event, Event]:
    """The same in `t - events.groupby(user).time.max()`."""
    difference = program.only_evaluation(as_of.site)
    require(isinstance(difference.node, cst.BinaryOperation))
    moment, aggregate = difference.operands
    require(program.only_evaluation(as_of.aggregate.site) is aggregate)
    grouping = sure(next((each for each in aggregate.tree() if each.does is Does.GROUP), None))
    require(aggregate.name != "transform" and all(e.contents.names for e in grouping.operands[1:]))
    return difference, sure(grouping.receiver), moment


def _looks_ahead(case: Case, step: Step) -> bool:
    """Whether a step makes labels from later events, which a cut would empty."""
    trainings = case.record.facts.trainings
    starts_late = any(e.low and not split.looks_back_from for e, split in time_bounds(step.rows))
    return starts_late or any(each.target and step in each.target.taints for each in trainings)


def _time_column(case: Case, events: Event) -> str:
    """The one column of parsed times."""
    columns = sure(events.data).columns
    parsed: set[Hashable] = {name for name, each in columns.items() if each.nature is Nature.TIME}
    found = parsed & case.record.hints.time_columns or parsed
    require(len(found) == 1)
    return str(found.pop())


def _require_entities_may_drop_out(program: Program, call: Event, events: Event) -> None:
    """An entity with no earlier event loses its row, so other tables must follow the index."""
    summary = {segment.origin for segment in sure(call.data).rows}
    require(summary.isdisjoint(each.origin for each in sure(events.data).rows))
    later = [each for each in program.journal.events if each.time >= events.time]
    shrunk: set[Tracked] = set()
    makers: set[Event] = set()

    def is_shrunk(event: Event) -> bool:
        return event.held in shrunk or (event.held is events.held and event.time < call.time)

    for event in later:
        if any(map(is_shrunk, event.operands)):
            makers.add(event)
        if event.held.made in makers and not isinstance(event.value, Estimator):
            shrunk.add(event.held)
    require_rows_may_change(later, is_shrunk)
    uses = [each for event in later for each in event.operands if is_shrunk(each)]
    users = {sure(each.consumer) for each in uses}
    groupings = [each for each in users if each.does is Does.GROUP]
    summaries = (e for e in users if e.time <= call.time and e.does in _SUMMARIES)
    require(all(map(_suits_any_group, summaries)))
    # Summaries of differently filtered events would leave gaps where they are put together.
    may_filter = len(groupings) == 1
    proved = {
        each
        for each in uses
        if _is_plain_on_events(each, may_filter=may_filter and each.time < call.time)
    }
    require_uses_bear(program, is_shrunk, _FEWER_ENTITIES, proved)


def _suits_any_group(summary: Event) -> bool:
    """The spread of an entity's one remaining event, for example, would be a gap."""
    if summary.does is not Does.AGGREGATE:
        return summary.name in guarantees.SUMMARISE_ANY_GROUP
    functions = [each.value for each in summary.arguments]
    for each in summary.keywords.values():
        functions += each.value.items[1:] if isinstance(each.value, Items) else [each.value]
    return all(
        isinstance(each, Items | Entries)
        or (isinstance(each, Const) and each.value in guarantees.SUMMARISE_ANY_GROUP)
        for function in functions
        for each in reach(function)
    )


def _is_plain_on_events(use: Event, *, may_filter: bool) -> bool:
    user = sure(use.consumer)
    if isinstance(user.node, cst.Subscript):
        return may_filter or bool(user.picked)
    # `require_rows_may_change` has allowed only the merges and lookups that follow the index.
    return user.does in _FOLLOW_ENTITIES


def _converts_times(event: Event) -> bool:
    """After `tz_localize` or `to_period`, the moment need not be comparable with the column."""
    subject = event.receiver if event.receiver and event.receiver.data else event.argument(0)
    is_time = subject is not None and column_of(subject.value).nature is Nature.TIME
    return is_time and event.does in (Does.SAME, Does.TO_TIME, Does.APPLY_ELEMENTS)
