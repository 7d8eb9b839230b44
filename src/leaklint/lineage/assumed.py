"""Gathers what a piece of evidence assumes."""

from collections.abc import Iterable, Iterator
from itertools import chain

from leaklint.domain import names
from leaklint.domain.assumptions import Assumption, Assumptions, Basis
from leaklint.domain.facts import Facts
from leaklint.domain.relations import covers
from leaklint.domain.rows import Interval, Role, Rows, Segment, Side
from leaklint.domain.sites import Site
from leaklint.source.statements import File

_FUNCTIONS_OF_A_FRAGMENT = 4


def at_sites(facts: Facts, sites: Iterable[Site]) -> Iterator[Assumption]:
    """What the facts at these sites assume, and that the code around them runs at all."""
    for site in sites:
        # What unseen code keeps matters only to the rows that pass through it: see `between`.
        assumed = facts.assumed.get(site, {}).values()
        yield from (each for each in assumed if each.basis is not Basis.UNSEEN_CODE)
        start = site.outermost
        for function, name in facts.uncalled.get(start.statement, ()):
            if function.span.line <= start.span.line <= function.span.end_line:
                heading = function._replace(node=function.node.name)
                yield Assumption(Basis.UNCALLED_FUNCTION, heading, name)
                if not _is_a_fragment(start.statement.document):
                    yield Assumption(Basis.NO_FRAGMENT, heading, name)


def across(facts: Facts, sites: Iterable[Site], splits: list[Site]) -> Iterator[Assumption]:
    """A search trains where it splits, and that split casts no doubt on a leak across another."""
    for each in at_sites(facts, sites):
        if each.basis is not Basis.INNER_SPLIT or not splits or each.site in splits:
            yield each


def _is_a_fragment(file: File) -> bool:
    """A few functions that stand alone. Those of a longer module may be left over, or unused."""
    functions = sum(
        each.is_class * len(each.members) or 1 for each in file.statements if each.defines
    )
    return functions <= _FUNCTIONS_OF_A_FRAGMENT


def between(facts: Facts, first: Rows, second: Rows) -> Assumptions:
    """The unseen code that some of these rows passed through and the others did not.

    Whatever it keeps of a side that a split had held out is held out too.
    """
    ours, theirs = (
        [part for each in rows for part in each.path[: _held_out_after(each) if whole else None]]
        for rows, whole in ((first, False), (second, covers(first, second)))
    )
    apart = [part for part in ours + theirs if (part in ours) != (part in theirs)]
    found = (facts.assumed.get(part.split.site, {}).get(Basis.UNSEEN_CODE) for part in apart)
    return tuple(filter(None, found))


def _held_out_after(segment: Segment) -> int | None:
    sides = [part.side for part in segment.path]
    return sides.index(Side.HELD_OUT) + 1 if Side.HELD_OUT in sides else None


def of_roles(facts: Facts, rows: Rows) -> Assumptions:
    """The name for which these rows count as held out, unless a split shows that some are."""
    found = [_of_role(facts, segment) for segment in rows if facts.is_held_out(segment)]
    named = [each for each in found if each]
    if len(named) < len(found):
        return ()
    return tuple(sorted(named, key=lambda each: each.basis is Basis.ROLE_IN_NAME)[:1])


def of_shared_rows(facts: Facts, trained: Rows, shared: Rows) -> Assumptions:
    """One piece of code that names the training rows, and holds out later ones, means a split."""
    calls = facts.naming_calls
    for segment in shared:
        starts = [part.side.low for part in segment.path if isinstance(part.side, Interval)]
        ours = calls.get((segment, facts.role(segment) or Role.TEST), set())
        wholes = (each for each in trained if covers((each,), (segment,)))
        if any(starts) and any(ours & calls.get((each, Role.TRAIN), set()) for each in wholes):
            return ()
    return of_roles(facts, shared)


def _of_role(facts: Facts, segment: Segment) -> Assumption | None:
    origin, path, _ = segment
    if segment.is_split_off or origin.has_stated_role:
        return None
    given = {origin.named: origin.site} if origin.role and origin.named else {}
    for each in (*(Segment(origin, path[:depth]) for depth in range(len(path) + 1)), segment):
        given |= facts.role_names.get(each, {})
    held_out = {
        name: site for name, site in given.items() if names.role_in_path(name) is not Role.TRAIN
    }
    if not held_out:
        return _of_role(facts, origin.summarises[0]) if origin.summarises else None
    for name, site in held_out.items():
        if names.is_conventional(name, _training_names(facts)):
            return Assumption(Basis.CONVENTIONAL_NAME, site, name)
    name, site = next(iter(held_out.items()))
    return Assumption(Basis.ROLE_IN_NAME, site, name)


def _training_names(facts: Facts) -> Iterator[str]:
    given = chain.from_iterable(facts.role_names.values())
    for name in chain(given, (each.named for each in facts.origins)):
        if name and names.role_in_path(name) is Role.TRAIN:
            yield name
