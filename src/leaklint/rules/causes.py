"""Reports of the same work, such as filling one column after another, are one finding."""

from collections.abc import Hashable, Iterator

from leaklint.domain.sites import Site
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report


def as_one(reports: list[tuple[str, Report]]) -> Iterator[tuple[str, Report]]:
    """Each report moves to the one that leads its group, and keeps its own operation."""
    for group in _groups(reports):
        members = sorted((reports[at][1] for at in group), key=_precedence)
        lead = members[0].site
        others = {each.site.line: each for each in members if each.site.line != lead.line}
        notes = [Note(it.site, "the same leak goes on here", it.stage) for it in others.values()]
        for at in group:
            code, report = reports[at]
            moved = report._replace(
                site=lead if report.site.line in others else report.site,
                operation=report.operation or report.site,
                former_sites=[*report.former_sites, report.site],
                notes=[*notes, *report.notes],
            )
            yield code, moved if others else report


def _groups(reports: list[tuple[str, Report]]) -> list[list[int]]:
    """The positions of the reports of one rule that share some work, directly or through others."""
    links = list(range(len(reports)))

    def first_of(at: int) -> int:
        while links[at] != at:
            at = links[at]
        return at

    seen: dict[Hashable, int] = {}
    for at, (code, report) in enumerate(reports):
        for work in report.works:
            earlier, later = sorted(map(first_of, (at, seen.setdefault((code, work), at))))
            links[later] = earlier
    groups: dict[int, list[int]] = {}
    for at in range(len(reports)):
        groups.setdefault(first_of(at), []).append(at)
    return list(groups.values())


def _precedence(report: Report) -> tuple[object, ...]:
    """The gravest leads, then the one that is fewest calls away, then the first to run."""
    way = _way_to(report.site)
    return report.severity and report.severity.rank, len(way), [each.span.order for each in way]


def _way_to(site: Site) -> list[Site]:
    call = site.body[0]
    return [*_way_to(call), site] if call else [site]
