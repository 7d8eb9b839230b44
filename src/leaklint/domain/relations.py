"""Whether two values share any rows, and which."""

from collections import Counter
from collections.abc import Hashable
from enum import auto

from leaklint.core.tags import Tag
from leaklint.domain.linear import Linear
from leaklint.domain.rows import (
    Draw,
    Interval,
    Order,
    Part,
    Rows,
    Segment,
    Side,
    Split,
    Style,
    restrict,
    union,
)


class Relation(Tag):
    DISJOINT = auto()
    OVERLAP = auto()
    UNKNOWN = auto()


def intersect(rows: Rows, chosen: Rows, *, with_copies: bool = False) -> Rows:
    """The rows that an index or a mask picks. One built on aligned data passes on its cuts."""
    shared = tuple(
        Segment(own.origin, restrict((own,), *other.path)[0].path, own.copies or other.copies)
        for other in chosen
        for own in (rows if with_copies else _ancestors(rows, other) or rows)
        if own.origin is other.origin and relate_segments(own, other) is not Relation.DISJOINT
    )
    if shared or not chosen:
        return union([shared])
    copied = next((each for each in chosen if each.copies), chosen[0])
    # Two results of unseen code, of which one indexes the other, are features and their labels.
    unseen = {part.cut for each in rows for part in each.path if part.split.style is Style.OPAQUE}
    aligned = restrict(rows, *(part for part in copied.path if part.cut not in unseen))
    return tuple(each._replace(copies=each.copies or copied.copies) for each in aligned)


def _ancestors(rows: Rows, chosen: Segment) -> Rows:
    """Of stacked segments that may overlap, the one that `chosen` was cut from."""
    return tuple(
        each
        for each in rows
        if (each.origin, each.copies) == (chosen.origin, chosen.copies)
        and each.path
        and each.path == chosen.path[: len(each.path)]
    )


def covers(outer: Rows, inner: Rows) -> bool:
    """Whether every row of `inner` is certainly in `outer`."""
    return bool(inner) and all(
        any(a.origin is b.origin and all(part in b.path for part in a.path) for a in outer)
        for b in inner
    )


def overlap(first: Rows, second: Rows) -> bool:
    return any(relate_segments(a, b) is Relation.OVERLAP for a in first for b in second)


def surely_overlap(first: Rows, second: Rows) -> bool:
    """An overlap whatever the data holds, where `overlap` takes selections to be independent."""
    cuts = Counter(part for each in first for part in each.path if _may_unstack(part))
    unstacking = {part for part, segments in cuts.items() if segments > 1}

    def surely(a: Segment, b: Segment) -> bool:
        ours, theirs = set(a.path).difference(b.path), set(b.path).difference(a.path)
        return (
            relate_segments(a, b) is Relation.OVERLAP
            and ours.isdisjoint(unstacking)
            # A category may be a period, or a block of the file.
            and all(x.cut == y.cut or _always_meet(x, y) for x in ours for y in theirs)
        )

    return any(surely(a, b) for a in first for b in second)


def _may_unstack(part: Part) -> bool:
    """A selection from stacked tables may take them apart again, unless it bounds a measure."""
    split = part.split
    return not (_scatters(part) or split.bounds_a_measure or (split.joins_tests and part.side))


def relate(first: Rows, second: Rows) -> Relation:
    relations = {relate_segments(a, b) for a in first for b in second}
    if Relation.OVERLAP in relations:
        return Relation.OVERLAP
    return Relation.UNKNOWN if Relation.UNKNOWN in relations else Relation.DISJOINT


def relate_segments(first: Segment, second: Segment) -> Relation:
    if first.origin is not second.origin:
        return Relation.DISJOINT
    if first.path == second.path:
        return Relation.OVERLAP
    shared = set(first.path).intersection(second.path)
    ours = [part for part in first.path if part not in shared]
    theirs = [part for part in second.path if part not in shared]
    relation = Relation.OVERLAP
    for a in ours:
        for b in theirs:
            if a.cut == b.cut and _relate_sides(a.side, b.side) is Relation.DISJOINT:
                return Relation.DISJOINT
            if not _must_meet(a, b):
                relation = Relation.UNKNOWN
    return relation


def separator(held_out: Segment, training: Rows) -> Part | None:
    """The part of `held_out` that sets it apart from the training rows of its origin."""
    others = {part for each in training if each.origin is held_out.origin for part in each.path}
    own = [part for part in held_out.path if part not in others]
    if not (others and own):
        return None
    cuts = {part.cut for part in others}
    return next((part for part in own if part.cut in cuts), own[-1])


def _must_meet(a: Part, b: Part) -> bool:
    if a.cut == b.cut:
        return _relate_sides(a.side, b.side) is Relation.OVERLAP
    styles = (a.split.style, b.split.style)
    # One call that is run for each of its alternatives makes several cuts, and the program one.
    is_one_call = a.split.draw is not None and a.split.site == b.split.site
    if Style.OPAQUE in styles or (is_one_call and a.split.random):
        return False
    if _may_have_one_seed(a.split, b.split):
        return _draws_meet(a, b)
    if _always_meet(a, b):
        return True
    if a.split.column is not None and a.split.column == b.split.column:
        return False
    # A filter on a category keeps rows from all over the table and from all periods.
    categories = [
        part.split.style is Style.VALUE and not isinstance(part.side, Interval) for part in (a, b)
    ]
    return any(categories) and styles[0] is not styles[1]


def _always_meet(a: Part, b: Part) -> bool:
    return _scatters(a) or _scatters(b) or (_leads(a) and _leads(b))


def _scatters(part: Part) -> bool:
    """Whether it takes some rows from every stretch of a table, at once or fold by fold."""
    return part.split.random or part.split.style is Style.BLOCKS


def _leads(part: Part) -> bool:
    """Whether it takes the first rows of a table that has kept its order."""
    is_in_order = part.split.style is Style.POSITION and part.split.timeline.arrangement is None
    return is_in_order and isinstance(part.side, Interval) and part.side.low is None


def _may_have_one_seed(first: Split, second: Split) -> bool:
    """A seed that is read from the settings may be read twice, or be spelt out in another file."""
    a, b = first.seed, second.seed
    if isinstance(a, Linear) and isinstance(b, Linear):
        return a.compare(b) in (0, None)
    if a is None or b is None:
        return False
    if isinstance(a, Linear) or isinstance(b, Linear):
        return first.site.statement.document is not second.site.statement.document
    return a == b


def _draws_meet(a: Part, b: Part) -> bool:
    """One seed shuffles the same rows alike, and the held-out side is the start of that order."""
    if a.split.draw is None or b.split.draw is None:
        return False
    ours, theirs = a.split.draw, b.split.draw
    earlier, later = sorted((ours, theirs), key=lambda draw: draw.made)
    if ours.stratified != theirs.stratified or _has_a_further_step(later, earlier):
        return True
    if ours.size is None or theirs.size is None or (ours.size < 1) != (theirs.size < 1):
        return False
    held_out, kept = (ours, theirs) if a.side is Side.HELD_OUT else (theirs, ours)
    return a.side is b.side or (held_out.size or 0) > (kept.size or 0)


def _has_a_further_step(later: Draw, earlier: Draw) -> bool:
    """Whether they draw from other rows. Steps that both have had may be two runs of one loader."""
    paths = ({part for each in draw.rows for part in each.path} for draw in (later, earlier))
    fewer, more = sorted(paths, key=len)
    if fewer < more and all(part.split.style is not Style.OPAQUE for part in more - fewer):
        return True
    ours, theirs = later.timeline, earlier.timeline
    is_reshuffled = ours.order is Order.SHUFFLED and ours.arrangement != theirs.arrangement
    return max(ours.disturbed, default=0) > earlier.made and (
        is_reshuffled or len(ours.disturbed) != len(theirs.disturbed)
    )


def _relate_sides(a: Hashable, b: Hashable) -> Relation:
    if a == b:
        return Relation.OVERLAP
    if not (isinstance(a, Interval) and isinstance(b, Interval)):
        return Relation.DISJOINT
    orders = [
        -1 if low is None or high is None else low.compare(high)
        for low, high in ((a.low, b.high), (b.low, a.high))
    ]
    if 0 in orders or 1 in orders:
        return Relation.DISJOINT
    return Relation.UNKNOWN if None in orders else Relation.OVERLAP
