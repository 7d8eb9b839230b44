"""`relate` and `covers`, against the sets of row numbers that the cuts would really give."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from leaklint.domain.linear import Linear
from leaklint.domain.relations import Relation, covers, relate
from leaklint.domain.rows import Interval, Origin, Part, Segment, Side, Source, Split, Style

ROWS = 4000
ORIGIN = Origin(Source.FILE, None)
SIZE = Linear.of("size")


def random_part(seed, side):
    drawn = set(random.Random(seed).sample(range(ROWS), ROWS // 2))
    part = Part(seed, side, Split(None, Style.RANDOM, seed=seed))
    return part, drawn if side is Side.KEPT else set(range(ROWS)) - drawn


def slice_part(bounds):
    (low, start), (high, stop) = sorted(bounds, key=lambda bound: bound[1])
    return Part(0, Interval(low, high), Split(None, Style.POSITION)), set(range(start, stop))


BOUNDS = [(Linear(at), at) for at in (200, 1000, 3000)]
BOUNDS += [(SIZE.times(share), int(ROWS * share)) for share in (0.25, 0.5, 0.8)]
BOUNDS += [(SIZE.moved(-400), ROWS - 400)]
slices = st.lists(st.sampled_from(BOUNDS), min_size=2, max_size=2, unique_by=lambda b: b[1])
draws = st.builds(random_part, st.integers(1, 3), st.sampled_from(Side))


@st.composite
def segments(draw):
    cuts = draw(st.lists(draws, max_size=2, unique_by=lambda cut: cut[0].cut))
    cuts += draw(st.lists(slices.map(slice_part), max_size=1))
    rows = set(range(ROWS)).intersection(*(rows for _, rows in cuts))
    return (Segment(ORIGIN, tuple(part for part, _ in cuts)),), rows


@settings(derandomize=True, max_examples=200, deadline=None)
@given(segments(), segments())
def test_a_definite_relation_is_true(first, second):
    relation = relate(first[0], second[0])
    assert relation is relate(second[0], first[0])
    if relation is not Relation.UNKNOWN:
        assert bool(first[1] & second[1]) == (relation is Relation.OVERLAP)
    if covers(first[0], second[0]):
        assert second[1] <= first[1]


def test_other_origins_share_no_rows():
    other = Origin(Source.FILE, None)
    assert relate((Segment(ORIGIN),), (Segment(other),)) is Relation.DISJOINT


def test_a_literal_bound_and_a_fraction_cannot_be_ordered():
    head, _ = slice_part([BOUNDS[0], BOUNDS[1]])
    tail, _ = slice_part([BOUNDS[4], BOUNDS[5]])
    assert relate((Segment(ORIGIN, (head,)),), (Segment(ORIGIN, (tail,)),)) is Relation.UNKNOWN
