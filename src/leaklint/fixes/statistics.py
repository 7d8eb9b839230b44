"""Compute a statistic on the training rows, in place of the held-out or stacked ones."""

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.domain.facts import Learns, Step
from leaklint.domain.relations import overlap
from leaklint.domain.values import External, Table
from leaklint.fixes import editing, figures
from leaklint.fixes.case import Case
from leaklint.fixes.downstream import require_bearable
from leaklint.fixes.editing import UnfixableError, require, sure
from leaklint.fixes.restricting import leading_rows
from leaklint.fixes.tolerances import Shift, name_of
from leaklint.interpret.journal.contents import Contents, Form
from leaklint.interpret.journal.entries import Event, Run, Tracked
from leaklint.interpret.journal.results import filled
from leaklint.library import guarantees
from leaklint.library.api import Does

# Filling a column's gaps with one of these leaves that statistic as it was.
_CENTRES = frozenset({"mean", "median", "mode", "nanmean", "nanmedian"})
_SPREADS = frozenset({"nanstd", "percentile", "quantile", "std", "var"})
_KEEP_VALUES = frozenset({"astype", "dropna", "to_numpy"})


class Statistic(NamedTuple):
    """In `df["a"].dropna().mode()[0]`, `table` is `df`, `subject` is `df["a"]`, `whole` is all."""

    call: Event
    table: Event
    subject: Event
    whole: Event


def is_plain(step: Step) -> bool:
    """A statistic of whole columns, with no grouping."""
    is_known = step.name in _CENTRES | _SPREADS | guarantees.BOUND_THEIR_ROWS
    return step.learns is Learns.STATISTIC and is_known and not step.keys


def statistics_of(case: Case) -> list[list[Statistic]]:
    """For each statistic on the finding's line, every time that it is computed."""
    require(case.steps and all(map(is_plain, case.steps)))
    sites = {step.site.place: step.site for step in case.steps}
    found = [list(map(_statistic, case.program.evaluations(site))) for site in sites.values()]
    require(len({each.call.run.scope for every in found for each in every}) == 1)
    steps = [step for step in case.record.facts.steps if step.site.place in sites]
    shift, proved = Shift.GAPS, set[Event]()
    for statistic in (each for every in found for each in every):
        require(not _has_strict_type(case, statistic) and _works_on_training_rows(case, statistic))
        applied = figures.applications(case, statistic.call)
        shift |= applied.shift
        proved |= applied.proved
    if shift is Shift.NUMBERS and all(step.fills_gaps for step in steps):
        shift = Shift.GAPS
    if shift and any(step.name in guarantees.BOUND_THEIR_ROWS for step in steps):
        shift |= Shift.RANGE
    require_bearable(case.program, steps, shift, proved)
    return found


def _works_on_training_rows(case: Case, statistic: Statistic) -> bool:
    """A gap that only the training rows have would spoil `np.median`, or a cast on the way."""
    call, subject = statistic.call, statistic.subject
    if overlap(sure(subject.data).rows, case.trained) or figures.twins(case, call):
        return True
    links = [each for each in call.tree() if subject in each.tree() and each not in (call, subject)]
    is_method = call.receiver is not None and call.receiver.data is not None
    is_pandas = bool(subject.picked) or subject.contents.form in (Form.FRAME, Form.SERIES)
    # No array has `fillna`.
    is_pandas |= (fill := _fill(statistic)) is not None and fill.operands[0].held is subject.held
    skips_gaps = is_method or call.name in guarantees.SKIP_GAPS or bool(links)
    is_plain_call = all(each.name == "dropna" for each in links) and "skipna" not in call.keywords
    return is_pandas and skips_gaps and is_plain_call


def _has_strict_type(case: Case, statistic: Statistic) -> bool:
    """Categories, or nullable or narrow integers, may not bear another table's statistic."""
    columns = set(statistic.subject.picked)
    for event in case.program.journal.events:
        word = name_of(event.value) or event.name
        if word not in guarantees.STRICT_TYPES:
            continue
        # Any column can be made into categories later, but not into integers.
        if event.time > statistic.call.time and "Int" not in word:
            continue
        picked = {name for each in event.run.events for name in each.picked}
        named = {name for each in event.run.events for name in each.contents.names or ()}
        if not (picked and columns) or columns & (picked | named):
            return True
    return False


def _statistic(call: Event) -> Statistic:
    require(call.does in (Does.STATISTIC, Does.QUANTILE))
    parts = [each for each in call.tree() if each is not call]
    tables = [each for each in parts if isinstance(each.node, cst.Name) and each.data]
    require(len(tables) == 1 and not call.is_starred)
    table = subject = tables[0]
    if sure(table.consumer).picked:
        subject = sure(table.consumer)
    link = sure(subject.consumer)
    while link is not call:
        require(link.name in _KEEP_VALUES or link.code.endswith(".values"))
        link = sure(link.consumer)
    whole, user = call, call.consumer
    while (
        user and isinstance(user.node, cst.Subscript | cst.Attribute) and whole is user.operands[0]
    ):
        whole, user = user, user.consumer
    return Statistic(call, table, subject, whole)


def _fill(statistic: Statistic) -> Event | None:
    """The call of `fillna` that takes the statistic."""
    user = statistic.whole.consumer
    user = user.consumer if user and isinstance(user.node, cst.Dict) else user
    return user if user and user.does is Does.FILL and user.name == "fillna" else None


def take_from_leading_rows(case: Case) -> Fix:
    edits = []
    for every in statistics_of(case):
        texts = {editing.atom(each.subject) + leading_rows(case, each.subject) for each in every}
        require(len(texts) == 1)
        edits.append(editing.replace(every[0].subject, texts.pop()))
    return Fix("Compute the statistic on the training rows of the stack", tuple(edits))


def take_from_training_table(case: Case) -> Fix:
    edits: list[Edit] = []
    for every in statistics_of(case):
        first = every[0]
        if name := _standing_twin(case, every):
            edits.append(editing.replace(first.table, name))
            continue
        name, place = _earlier_twin(case, every)
        code = editing.rewritten(first.whole, first.table, name)
        subject = first.subject.picked[0] if len(first.subject.picked) == 1 else name
        variable = case.program.new_name((place, code), str(subject), first.call.name)
        edits.append(editing.insert_before(place, [f"{variable} = {code}"]))
        edits.append(editing.replace(first.whole, variable))
    return Fix(f"Compute the statistic on `{name}`", tuple(dict.fromkeys(edits)))


def _standing_twin(case: Case, every: list[Statistic]) -> str | None:
    """A variable whose training rows suit the statistic, each time that it is computed."""
    program = case.program
    for name, twin in _training_tables(case, every[0].call.run):
        if all(
            program.holder(name, each.call.run) is twin
            and _suits(case, twin, each.call.start, each, may_be_filled=True)
            for each in every
        ):
            return name
    return None


def _earlier_twin(case: Case, every: list[Statistic]) -> tuple[str, Run]:
    """The last statement before which a training table still suited the statistic."""
    program, first = case.program, every[0]
    run = first.call.run
    require(len({each.whole.contents.whole for each in every}) == 1)
    others = (
        e for e in first.whole.tree() if isinstance(e.node, cst.Name) and e is not first.table
    )
    require(all(isinstance(each.value, External) for each in others))
    for place in reversed(program.journal.runs):
        if place.scope is not run.scope or not place.always_precedes(run):
            continue
        is_beside = place.parent is run.parent or place.parent is (run.parent and run.parent.parent)
        if not is_beside or (place.parent and isinstance(place.parent.node, cst.For)):
            continue
        for name, twin in _training_tables(case, place):
            if _suits(case, twin, place.start, first, may_be_filled=False):
                libraries = (e.code for e in first.whole.tree() if isinstance(e.node, cst.Name))
                require(all(program.is_bound(e, place) for e in libraries if e != first.table.code))
                return name, place
    raise UnfixableError


def _training_tables(case: Case, run: Run) -> Iterator[tuple[str, Tracked]]:
    for name, held in case.program.variables(run):
        if isinstance(held.value, Table) and case.is_training_table(held.value.data):
            yield name, held


def _suits(
    case: Case, twin: Tracked, time: int, statistic: Statistic, *, may_be_filled: bool
) -> bool:
    """Whether the training table has the statistic's columns, in the same units."""
    theirs, ours, names = twin.at(time), statistic.table.contents, statistic.subject.picked
    if theirs.form is not ours.form or not _has_latest_rows(case, theirs, statistic.call):
        return False
    if not names:
        wanted = {ours.values}
        if may_be_filled and (fill := _fill(statistic)) and statistic.call.name in _CENTRES:
            wanted.add(fill.contents.values)
        return theirs.values in wanted and theirs.has_columns_of(ours)
    for name in names:
        wanted = {ours.column(name)}
        if may_be_filled and _fill(statistic) and statistic.call.name in _CENTRES:
            wanted.add(filled(ours.column(name), statistic.whole.contents.values))
        if theirs.column(name) not in wanted or not _has_column(case, theirs, ours, name):
            return False
    return True


def _has_latest_rows(case: Case, table: Contents, call: Event) -> bool:
    """Rows that were dropped from the training table, such as outliers, must stay out."""
    tables = (held.at(call.start) for _, held in _training_tables(case, call.run))
    latest = next((each for each in tables if each.form is not Form.SERIES), None)
    return latest is table or bool(latest and latest.order and latest.order is table.order)


def _has_column(case: Case, theirs: Contents, ours: Contents, name: object) -> bool:
    if name in theirs.columns or (theirs.files and theirs.files == ours.files):
        return True
    for event in case.program.journal.events:
        table = event.operands[0].contents if name in event.picked else None
        if table and table.files and table.files <= theirs.files and name not in table.columns:
            return True
    # A model that takes the column from the held-out table was trained on it too.
    features = [each.assessment.evaluation.features for each in case.exposures if each.assessment]
    return theirs.form is Form.FRAME and any(
        name in each.columns and not each.columns[name].taints.isdisjoint(case.steps)
        for each in features
    )
