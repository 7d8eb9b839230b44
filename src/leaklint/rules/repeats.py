"""Neighbouring statements that do the same work, such as filling one column each, are one cause."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from leaklint.core.findings import Stage
from leaklint.domain.sites import Site
from leaklint.lineage.traces import Note
from leaklint.rules.report import Report

_MAX_LINES_APART = 10


def as_one(reports: list[tuple[str, Report]]) -> list[tuple[str, Report]]:
    """Each repeat moves to the first of its neighbours, and keeps its own operation."""
    alike: dict[object, list[int]] = defaultdict(list)
    for at, (code, report) in enumerate(reports):
        if report.work is not None:
            alike[code, report.severity, report.work, report.site.body].append(at)
    moved: dict[int, Report] = {}
    for members in alike.values():
        for run in _neighbours({at: reports[at][1].site for at in members}):
            moved |= zip(run, _at_the_first([reports[at][1] for at in run]), strict=True)
    return [(code, moved.get(at, report)) for at, (code, report) in enumerate(reports)]


def as_one_choice(reports: list[tuple[str, Report]]) -> list[tuple[str, Report]]:
    """The scores whose best values one line takes move to the one that is fewest calls away."""
    by_line: dict[object, list[int]] = defaultdict(list)
    for at, (code, report) in enumerate(reports):
        if report.stage is Stage.SCORE and (choice := report.operation):
            by_line[code, choice.body, choice.span.line].append(at)
    merged = list(reports)
    for members in by_line.values():
        nearest = min((reports[at][1].site for at in members), key=_depth)
        for at in members:
            code, report = reports[at]
            if report.site.span.line != nearest.span.line:
                former = [*report.former_sites, report.site]
                merged[at] = code, report._replace(site=nearest, former_sites=former)
    return merged


def _depth(site: Site) -> int:
    return 1 + _depth(site.caller) if site.caller else 0


def _neighbours(sites: dict[int, Site]) -> list[list[int]]:
    runs: list[list[int]] = []
    for at in sorted(sites, key=lambda at: sites[at].span.order):
        if not runs or sites[at].span.line - sites[runs[-1][-1]].span.end_line > _MAX_LINES_APART:
            runs.append([])
        runs[-1].append(at)
    return runs


def _at_the_first(run: list[Report]) -> Iterator[Report]:
    first = run[0].site
    others = continuation(first, (each.site for each in run))
    for each in run:
        is_repeat = each.site.span.line != first.span.line
        yield each._replace(
            site=first if is_repeat else each.site,
            operation=each.operation or each.site,
            notes=[*others, *each.notes],
        )


def continuation(first: Site, sites: Iterable[Site]) -> list[Note]:
    """A note on each further line of a step."""
    by_line = {site.span.line: site for site in sites if site.span.line != first.span.line}
    return [Note(site, "the step goes on here", Stage.STEP) for site in by_line.values()]
