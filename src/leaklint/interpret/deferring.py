"""Which calls a long function that nobody calls may pass over.

A callee that holds no part of a study, given arguments of which nothing is known, shows no more
than the analysis of its own file. That changes if the caller goes on to split or judge the rows, so
such a caller is run again with every call followed.
"""

from collections.abc import Sequence

from leaklint.domain import names
from leaklint.domain.data import Data, Taints
from leaklint.domain.facts import Facts, Lookahead, Step
from leaklint.domain.rows import Role
from leaklint.domain.values import Derived, Unknown
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import is_moment, taints_of
from leaklint.interpret.objects import Class, Function, Object
from leaklint.interpret.signatures import OUT_OF_SIGHT, Signature
from leaklint.source.modules import ModuleFinder


def may_study(function: Function, given: Signature, finder: ModuleFinder) -> bool:
    """Whether the index leaves it possible that a call reads, splits, trains or predicts."""
    reached = (each.of if isinstance(each, Object) else each for each in given.values)
    passed = {_key(each) for each in reached if isinstance(each, Class | Function)}
    # No other analysis comes to a function of the entry file, so it must have nothing to report.
    is_own = function.scope.module.name == "__main__"
    return finder.may_study((_key(function), *sorted(passed)), is_own)


def _key(code: Function | Class) -> tuple[str, str]:
    """The index knows a nested function or a lambda only as a part of the code around it."""
    path = str(code.scope.module.path)
    if isinstance(code, Class):
        return path, code.name
    if code.owner:
        return path, f"{code.owner.name}.{code.name}"
    return path, code.statement.full_name


def holds_nothing_known(given: Signature, facts: Facts) -> bool:
    for value in given.values:
        if isinstance(value, Estimator) and value.fields:
            return False
        if isinstance(value, Unknown) and (value.loaded or _holds_out(names.role_in(value.name))):
            return False
        if isinstance(value, Derived | Unknown) and (
            is_moment(value) or _is_predicted(taints_of(value))
        ):
            return False
    return not any(_is_known(data, facts) for data in given.tables)


def _is_known(data: Data, facts: Facts) -> bool:
    return _is_predicted(data.taints) or any(
        each.origin.source not in OUT_OF_SIGHT or facts.is_held_out(each) for each in data.rows
    )


def _is_predicted(taints: Taints) -> bool:
    return not all(isinstance(taint, Step | Lookahead) for taint in taints)


def _holds_out(role: Role | None) -> bool:
    return role in (Role.VALIDATION, Role.TEST)


def counts(facts: Facts) -> tuple[int, int, int]:
    return len(facts.splits), len(facts.trainings), len(facts.evaluations)


def shows_a_study(facts: Facts, before: Sequence[int]) -> bool:
    """Whether, since `counts` gave `before`, rows were split or served a model in two ways."""
    trainings, evaluations = facts.trainings[before[1] :], facts.evaluations[before[2] :]
    trainers = {each.site.outermost.statement for each in trainings}
    trained = {each.origin for training in trainings for each in training.features.rows}
    others = [each.target for each in trainings] + [each.features for each in evaluations]
    rows = [segment for data in others if data for segment in data.rows]
    return (
        len(facts.splits) > before[0]
        or any(each.site.outermost.statement in trainers for each in evaluations)
        or any(each.origin in trained or facts.is_held_out(each) for each in rows)
    )
