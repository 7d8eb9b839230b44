"""Exact copies of a row that a random split leaves on both sides."""

from collections.abc import Iterator

from leaklint.domain.relations import overlap
from leaklint.domain.rows import Resampled
from leaklint.domain.sites import Site
from leaklint.lineage.assessments import Assessment
from leaklint.lineage.copies import Crossing, copies_across
from leaklint.lineage.record import Lineage


def duplicates_across(lineage: Lineage) -> Iterator[Crossing]:
    dropped = {c for _, rows in lineage.facts.deduplications for each in rows for c in each.copies}
    for crossing in copies_across(lineage):
        copies, split = crossing.copies, crossing.cut.split
        if copies.how is Resampled.DUPLICATED and copies not in dropped:
            if (split.random or split.fold) and not _differ_in_a_feature(crossing):
                yield crossing


def _differ_in_a_feature(crossing: Crossing) -> bool:
    """Rows that `explode` made differ in the exploded column, if the model sees it."""
    column = crossing.copies.column
    if column is None or crossing.assessment is None:
        return column is not None
    features = crossing.assessment.evaluation.features
    read = any(each.name == column for each in features.whole.inputs)
    return read or (features.rest is not None and column not in features.dropped)


def dropped_within_each_side(lineage: Lineage, assessment: Assessment) -> Site | None:
    """Where the held-out side loses its duplicates, if each side does and the whole never did."""
    seen = [
        (site, overlap(rows, assessment.trained), overlap(rows, assessment.held_out))
        for site, rows in lineage.facts.deduplications
    ]
    kinds = {(training, held_out) for _, training, held_out in seen} - {(False, False)}
    if kinds != {(True, False), (False, True)}:
        return None
    return next(site for site, _, held_out in seen if held_out)
