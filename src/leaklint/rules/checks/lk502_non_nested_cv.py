"""LK502. An estimate that comes from the folds that tuned the model."""

from collections.abc import Iterator

from leaklint.core.findings import Stage
from leaklint.domain.facts import Search
from leaklint.domain.relations import overlap
from leaklint.domain.sites import Site
from leaklint.lineage.estimates import only_best_scores
from leaklint.lineage.record import Lineage
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report


def check(lineage: Lineage) -> Iterator[Report]:
    for search, site in only_best_scores(lineage):
        yield _report(
            site, search, "`best_score_` is the only estimate, and it is the best of many"
        )
    for site, search, data in lineage.facts.revalidations:
        tested = any(assessment.scores for assessment in lineage.untouched_tests(search.data.rows))
        if overlap(data.rows, search.data.rows) and not tested:
            yield _report(
                site, search, "the tuned model is cross-validated on the rows that tuned it"
            )


def _report(site: Site, search: Search, message: str) -> Report:
    return Report(
        site,
        Stage.SCORE,
        message,
        f"cross-validate the {search.name} itself, or score its winner on an untouched test set",
        [Note(search.site, "tuned here", Stage.CHOICE)],
    )
