"""Which calls a long function that nobody calls may leave to the analysis of another file.

A function there is analysed with unknown parameters anyway. To call it with arguments of which
nothing is known shows no more, unless the caller goes on to split or judge the rows itself. If it
does, it runs again with every call followed.
"""

from collections.abc import Sequence
from functools import lru_cache

from leaklint.domain import names
from leaklint.domain.data import Data
from leaklint.domain.facts import Facts
from leaklint.domain.values import Unknown
from leaklint.effects.values.objects import Estimator
from leaklint.index.outlines import kinds_in_code
from leaklint.interpret.objects import Function
from leaklint.interpret.signatures import OUT_OF_SIGHT, Signature
from leaklint.library.vocabulary import FactKind

_OF_A_STUDY = FactKind.TRAINING | FactKind.SPLIT | FactKind.READ | FactKind.POINT_IN_TIME


def is_defined_elsewhere(function: Function) -> bool:
    """Whether it is another file's, and has no sign of a study in its own lines."""
    is_imported = function.scope.module.name != "__main__"
    return is_imported and not _is_study(function.statement.without_prose)


@lru_cache(maxsize=1 << 14)
def _is_study(code: str) -> bool:
    return bool(kinds_in_code(code) & _OF_A_STUDY)


def holds_nothing_known(given: Signature, facts: Facts) -> bool:
    for value in given.values:
        if isinstance(value, Estimator) and value.fields:
            return False
        if isinstance(value, Function) and value.scope.module.name == "__main__":
            return False
        if isinstance(value, Unknown) and (value.loaded or names.role_in(value.name)):
            return False
    return not any(_is_known(data, facts) for data in given.tables)


def _is_known(data: Data, facts: Facts) -> bool:
    return bool(data.marks) or any(
        each.origin.source not in OUT_OF_SIGHT or facts.role(each) for each in data.rows
    )


def counts(facts: Facts) -> tuple[int, int, int]:
    return len(facts.splits), len(facts.trainings), len(facts.evaluations)


def shows_a_study(facts: Facts, before: Sequence[int]) -> bool:
    """Whether rows were split, or one table served in two ways, since `counts` gave `before`."""
    trainings, evaluations = facts.trainings[before[1] :], facts.evaluations[before[2] :]
    trained = {each.origin for training in trainings for each in training.features.rows}
    others = [each.target for each in trainings] + [each.features for each in evaluations]
    return len(facts.splits) > before[0] or any(
        each.origin in trained or facts.role(each) for data in others if data for each in data.rows
    )
