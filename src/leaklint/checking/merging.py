"""One list of findings from what each entry file showed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from leaklint.checking.causes import attributed, joined
from leaklint.checking.fingerprints import fingerprinted
from leaklint.checking.outcomes import Outcome
from leaklint.checking.scope import FileScope, touching
from leaklint.core.catalogue import BEATS
from leaklint.core.findings import Finding


def merged(outcomes: Mapping[Path, Outcome], scope: FileScope) -> list[Finding]:
    real = scope.real
    reviews = [(str(path), outcomes[path].review) for path in sorted(outcomes, key=str)]
    used = {(real(at.path), at[1:]) for _, review in reviews for at in review.used_ignores}
    sightings: dict[object, dict[str, list[tuple[str, Finding]]]] = defaultdict(dict)
    for entry, review in reviews:
        idle = (f for f in review.idle_ignores if (real(f.path), f.span[1:]) not in used)
        read = outcomes[Path(entry)].read if scope.resources else ()
        is_reader = any(real(path) in scope.resources for path in read)
        for finding in _touching((*review.findings, *idle), entry, scope, is_reader=is_reader):
            place = (real(finding.path), finding.span[1:])
            sightings[place].setdefault(finding.code, []).append((entry, finding))
    rivals = (list(map(_as_one, by_code.values())) for by_code in sightings.values())
    return fingerprinted(chain.from_iterable(map(_most_specific, rivals)))


def _most_specific(findings: list[Finding]) -> list[Finding]:
    """Entry files may break different rules at one place. The winner takes over the causes.

    Each cause keeps its rule, so a baseline also knows it when its file is checked alone.
    """
    standing = {each.code: each for each in findings}
    for code in sorted(standing):
        loser = standing[code]
        winner = next((each for each in standing.values() if _beats(each, loser)), None)
        if winner:
            taken = (each._replace(code=each.code or code) for each in loser.causes)
            standing[winner.code] = replace(winner, causes=(*winner.causes, *taken))
            del standing[code]
    return list(standing.values())


def _beats(winner: Finding, loser: Finding) -> bool:
    is_as_grave = winner.severity.rank <= loser.severity.rank
    return is_as_grave and loser.code in BEATS.get(winner.code, ())


def _touching(
    findings: Iterable[Finding], entry: str, scope: FileScope, *, is_reader: bool
) -> Iterator[Finding]:
    """The findings with any cause that touches a named file, each with a trace that does.

    Any finding may rest on a named configuration file that its entry has read.
    """
    for finding in (attributed(each, entry) for each in findings):
        by_cause = (replace(finding, trace=cause.trace) for cause in finding.causes)
        found = touching(chain([finding], by_cause), scope.holds)
        yield from islice(chain(found, [replace(finding, fix=None)] if is_reader else ()), 1)


def _as_one(sightings: list[tuple[str, Finding]]) -> Finding:
    # Of the entries that show one finding, a caller knows more of it than the module alone.
    _, best = min(
        sightings,
        key=lambda each: (each[1].severity.rank, each[1].path == each[0]),
    )
    return replace(best, causes=joined(cause for _, each in sightings for cause in each.causes))
