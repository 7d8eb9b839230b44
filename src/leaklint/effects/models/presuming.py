"""Scores whose flow was lost, and that are presumed from what surrounds them.

A number that may be a score gets a `Presumed` taint, which means nothing by itself. It becomes a
score once it is named as one, or is held against the best so far.
"""

from collections.abc import Callable, Hashable

from leaklint.domain import names
from leaklint.domain.assumptions import Assumption
from leaklint.domain.data import Taints
from leaklint.domain.facts import Evaluation, Loop
from leaklint.domain.rows import Role, Rows, Source
from leaklint.domain.scores import Presumed, Score, scores_in
from leaklint.domain.sites import Site
from leaklint.domain.values import Const, Derived, Entries, Items, Table, Unknown, Value, derived
from leaklint.effects.calls.as_rows import fresh
from leaklint.effects.scoring import with_taints
from leaklint.effects.state import State
from leaklint.effects.values.properties import settled, taints_of

_MAX_NESTING = 2


def unseen_rows(state: State, site: Site, role: Role) -> Rows:
    """The program's test set or its validation set, where only a name shows it."""
    folds = [each for each in state.loops if each.over_folds or _counts_folds(each)]
    rows = state.rows(Source.UNKNOWN, site, (Presumed, role, *folds), role)
    rows[0].origin.may_validate |= bool(folds)
    return rows


def _counts_folds(loop: Loop) -> bool:
    return names.counts_folds(loop.site.statement.code(loop.site.node))


def presumed(state: State, loop: Loop, rows: Rows, assumption: Assumption) -> Presumed:
    facts, site = state.facts, assumption.site
    trainings = tuple(each for each in facts.trainings if each.order > state.loops[0].born)
    # The assumption stands in for the model. No list of evaluations holds this one.
    evaluation = Evaluation(site, assumption, loop.site, trainings, fresh(rows), loop=loop)
    facts.scores.append(Score(site, evaluation, loop=loop, depth=len(state.loops)))
    return Presumed(facts.scores[-1])


def is_lost(state: State, value: Value) -> bool:
    """Whether a value may be a number, of which the flow does not say what it scores."""
    if isinstance(value, Const):
        return type(value.value) in (int, float)
    if not (isinstance(value, Table | Unknown) or (type(value) is Derived and not value.text)):
        return False
    return not any(_is_placed(state, each.evaluation) for each in scores_in(taints_of(value)))


def _is_placed(state: State, evaluation: Evaluation) -> bool:
    rows = evaluation.features.rows
    return evaluation.backpropagated or any(state.facts.is_held_out(each) for each in rows)


def each_number(
    value: Value, change: Callable[[Value, Hashable], Value], key: Hashable = None, depth: int = 0
) -> Value:
    """Change a result, or each part of a tuple or a dict of results, given its key."""
    value = settled(value)
    if type(value) is Items and depth < _MAX_NESTING:
        items = tuple(each_number(each, change, key, depth + 1) for each in value.items)
        return value if items == value.items else Items(items, is_open=value.is_open)
    if type(value) is Entries and depth < _MAX_NESTING:
        old = dict(value.fields)
        fields = {k: each_number(each, change, k, depth + 1) for k, each in old.items()}
        return value if fields == old else value.copy(fields)
    return change(value, key)


def marked(value: Value, taints: Taints) -> Value:
    """`value`, with what is presumed of it replaced by these."""
    kept = frozenset(each for each in taints_of(value) if not isinstance(each, Presumed))
    if isinstance(value, Unknown):
        value.taints = kept | taints
    elif isinstance(value, Const) and taints:
        return derived(taints)
    return with_taints(value, kept | taints)


def is_for_other_rows(name: Hashable, role: Role | None) -> bool:
    return bool((roles := names.roles_in(name)) and role not in roles)
