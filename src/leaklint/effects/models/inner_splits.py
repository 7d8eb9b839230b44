"""Splits that a user's estimator makes of the rows that it is given to learn from."""

from collections.abc import Iterable, Sequence

from leaklint.domain.assumptions import Basis
from leaklint.domain.facts import Evaluation, Facts
from leaklint.domain.rows import Source
from leaklint.domain.values import Table, Value
from leaklint.effects.values.properties import settled
from leaklint.library.api import Verb
from leaklint.library.protocol import VERBS

_FITS = (Verb.FIT, Verb.FIT_MORE, Verb.FIT_TRANSFORM)


def note_inner_splits(
    facts: Facts,
    method: str,
    given: Iterable[Value],
    evaluations: Sequence[Evaluation],
) -> None:
    """They tune or stop the fit. The caller holds the test set that gives the reported score.

    A method called `train` often runs a whole study, so only its libraries' own splits count.
    """
    is_fit = VERBS.get(method) in _FITS
    if not (is_fit or method == "train"):
        return
    rows = [
        each for value in map(settled, given) if type(value) is Table for each in value.data.rows
    ]
    origins, outer = {each.origin for each in rows}, {part for each in rows for part in each.path}
    for evaluation in evaluations:
        parts = (
            part
            for each in evaluation.features.rows
            if each.origin in origins
            or (is_fit and origins and each.origin.source is Source.UNKNOWN)
            for part in each.path
        )
        for part in parts:
            if part not in outer and (is_fit or part.split.validation or evaluation.in_search):
                facts.assume(Basis.INNER_SPLIT, part.split.site, method)
