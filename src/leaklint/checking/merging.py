"""One list of findings from what each entry file showed."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from leaklint.checking.fingerprints import fingerprinted
from leaklint.checking.outcomes import Outcome
from leaklint.checking.scope import Scope, touching
from leaklint.core.findings import Finding, Severity


def merged(outcomes: Mapping[Path, Outcome], scope: Scope) -> list[Finding]:
    real = scope.real
    reviews = [(str(path), outcomes[path].review) for path in sorted(outcomes, key=str)]
    used = {(real(at.path), at[1:]) for _, review in reviews for at in review.used_ignores}
    sightings: dict[object, list[tuple[int, bool, Finding]]] = defaultdict(list)
    for entry, review in reviews:
        idle = (f for f in review.idle_ignores if (real(f.path), f.span[1:]) not in used)
        for finding in touching((*review.findings, *idle), scope.holds):
            gravity = tuple(Severity).index(finding.severity)
            place = (finding.code, real(finding.path), finding.span[1:])
            sightings[place].append((gravity, finding.path == entry, finding))
    # Of the entries that show one finding, a caller knows more of it than the module alone.
    best = (min(each, key=lambda sighting: sighting[:2])[2] for each in sightings.values())
    return fingerprinted(best)
