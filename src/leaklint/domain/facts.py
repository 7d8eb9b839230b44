"""What the interpreter records, for the rules to ask about afterwards."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import auto
from operator import attrgetter
from typing import Any, TypeVar

from leaklint.core.tags import Tag
from leaklint.domain.alternatives import Condition
from leaklint.domain.assumptions import Assumption, Basis
from leaklint.domain.bindings import Bindings
from leaklint.domain.data import Data, Taint, Taints
from leaklint.domain.heap import clock
from leaklint.domain.linear import ONE, Linear
from leaklint.domain.names import is_bound, role_in, words
from leaklint.domain.rows import (
    Interval,
    Origin,
    Part,
    Role,
    Rows,
    Segment,
    Side,
    Split,
    Style,
    Windows,
)
from leaklint.domain.scores import Choice, Extreme, Score
from leaklint.domain.sites import Site
from leaklint.source.statements import Statement


class Learns(Tag):
    STATISTIC = auto()
    # A summary that says nothing of the other rows, such as a group's first value.
    DESCRIPTION = auto()
    SCALE = auto()  # a fitted step that keeps each column as a column
    TRANSFORM = auto()
    # An object of unknown class. It is a transformer once it transforms, and may be a model.
    UNDECIDED = auto()
    CLUSTERS = auto()
    CATEGORIES = auto()  # an encoder object
    DUMMIES = auto()  # a mapping made on the spot, with no object to reuse
    TARGET_MEANS = auto()


@dataclass(eq=False, slots=True)
class Step(Taint):
    """Something computed across rows. It is a learned step once it is applied to rows."""

    site: Site
    name: str
    learns: Learns
    data: Data
    saw_target: bool = False
    # For a table of correlations, the columns that were looked up in it.
    looked_up: set[Hashable] | None = None
    keys: tuple[Hashable, ...] = ()
    variable: str | None = None
    takes_labels: bool = False
    # Columns that we cannot name were chosen from a table, of which it shaped only some.
    may_be_left_out: bool = False
    # It went into columns that we cannot name, so any column may carry it.
    spread: bool = False
    # The rows that it had shaped when they were stacked with rows that it had not.
    confined_to: Rows = ()
    # The call that fits the user's own transformer, if the step is a part of that.
    own_fit: Site | None = None
    fills_gaps: bool = False
    # It is a model, whose predictions are a feature of another.
    is_first_stage: bool = False
    # It is computed anew for each of the files that a loop reads.
    per_file: bool = False
    # A single statistic has to be seen to meet rows: see `effects/calls/applying.py`.
    is_applied: bool = True
    # A maximum, or any statistic of lengths, is mostly a width, a count or an offset.
    may_be_a_size: bool = False
    order: int = field(default_factory=clock.__next__)

    @property
    def rows(self) -> Rows:
        return self.data.rows

    @property
    def is_learned(self) -> bool:
        return self.is_applied and self.learns not in (Learns.DESCRIPTION, Learns.UNDECIDED)

    @property
    def is_statistic(self) -> bool:
        return self.learns in (Learns.STATISTIC, Learns.DESCRIPTION)

    @property
    def by_hand(self) -> bool:
        """Whether it was computed on the spot, with no fitted object."""
        return self.is_statistic or self.learns is Learns.DUMMIES

    @property
    def identity(self) -> object:
        return (self.site, self.data)


@dataclass(eq=False, slots=True)
class Lookahead(Taint):
    """A value read from later rows. `steps` is how far, where that is known."""

    site: Site
    name: str
    steps: int | None = None
    fills_gaps: bool = False
    # It blends later values into the series itself, whose lags then hold them too.
    smooths: bool = False
    evidence: Site | None = None
    # It is one of a loop's shifts, which start at the row itself: a window that is laid forwards.
    starts_a_window: bool = False
    order: int = field(default_factory=clock.__next__)

    @property
    def needs_proof(self) -> bool:
        return not self.fills_gaps


@dataclass(eq=False, slots=True)
class Elapsed(Taint):
    """The time from each row's stamp to a moment."""

    moment: Linear
    order: int = field(default_factory=clock.__next__)


@dataclass(eq=False, slots=True)
class AsOf:
    """An aggregate that is meant to describe a moment."""

    site: Site
    aggregate: Step
    moment: Linear
    function: str | None = None
    # The parameters that took the moment, the innermost first.
    parameters: tuple[str, ...] = ()


@dataclass(eq=False, slots=True)
class TimeTest(Taint):
    """A comparison of time stamps with a bound. It taints the mask that it gives."""

    split: Split
    rows: Rows
    bound: Linear
    # Python code tests one row at a time, and may do anything with the answer.
    of_one_row: bool = False


@dataclass(eq=False, slots=True)
class Loop:
    site: Site
    born: int
    unrolled: bool = False
    over: Data | None = None
    # Of a list that was joined from several tables, `over` is only one.
    also_over: Rows = ()
    over_folds: bool = False
    counts: tuple[Linear, Linear] | None = None
    # How far the counter moves on each pass.
    stride: Linear = ONE
    # Slices of some rows overlap from one pass to the next.
    windows: Windows | None = None
    slides_over: Rows = ()


def loops_in(number: Linear | None) -> list[Loop]:
    """The loops whose counters a number is computed from, the outermost first."""
    loops = [term for term, _ in number.terms if isinstance(term, Loop)] if number else []
    return sorted(loops, key=attrgetter("born"))


def factors_of(term: Hashable) -> tuple[Linear, ...]:
    return tuple(term[1]) if type(term) is tuple and term[0] in ("*", "/", "//") else ()


def counters_in(number: Linear) -> set[Loop]:
    """As `loops_in`, with the counters that a setting multiplies."""
    inner = (counters_in(each) for term, _ in number.terms for each in factors_of(term))
    return set(loops_in(number)).union(*inner)


def is_a_block(part: Part) -> bool:
    """Whether both bounds of a slice follow a loop's counter, by a step of any size."""
    return isinstance(part.side, Interval) and all(each and counters_in(each) for each in part.side)


def moves_with_a_loop(part: Part) -> bool:
    """Whether either bound of a slice follows a loop's counter."""
    return isinstance(part.side, Interval) and any(map(loops_in, part.side))


def is_of_one_pass(part: Part) -> bool:
    """Whether both bounds do, as those of a batch or a window."""
    return isinstance(part.side, Interval) and all(map(loops_in, part.side))


@dataclass(eq=False, slots=True)
class Training:
    site: Site
    name: str
    features: Data
    target: Data | None
    supervised: bool = True
    loop: Loop | None = None
    varies: bool = False
    out_of_bag: bool = False
    may_choose_columns: bool = False
    # A model of unknown class was given more than features and labels.
    may_choose_rows: bool = False
    # What a training loop's loss was given. It is no `target`: the loss may read only some rows.
    loss_labels: Data | None = None
    tuned_by: Taints = frozenset()
    # Trainings that share one of these, such as a network or a loss, make one model together.
    ties: tuple[Hashable, ...] = ()
    order: int = field(default_factory=clock.__next__)

    @property
    def identity(self) -> object:
        return (self.site, self.features.rows, self.features.taints)


@dataclass(eq=False, slots=True)
class Evaluation(Taint):
    """A model's predictions for some rows."""

    site: Site
    model: Hashable
    # Where the model was constructed, which its clones share.
    built: Site
    trainings: tuple[Training, ...]
    features: Data
    target: Data | None = None
    loaded: bool = False
    backpropagated: bool = False
    loss_labels: Data | None = None
    in_search: bool = False
    # The loop over epochs, settings or folds that was running.
    loop: Loop | None = None
    # It was asked about periods, and has no rows until it is compared with some.
    is_forecast: bool = False
    # The outcomes that it rests on, of conditions whose arms left different rows.
    case: Mapping[Condition, bool] = field(default_factory=dict)
    order: int = field(default_factory=clock.__next__)

    def rivals(self, other: "Evaluation") -> bool:
        """Whether they come from different trainings of one run."""
        return self.trainings != other.trainings and not self.excludes(other)

    def excludes(self, other: "Evaluation") -> bool:
        """Whether no run of the program makes both."""
        return any(other.case.get(each, holds) != holds for each, holds in self.case.items())


@dataclass(eq=False, slots=True)
class Search(Taint):
    site: Site
    name: str
    data: Data
    best_score_reads: list[Site] = field(default_factory=list)
    order: int = field(default_factory=clock.__next__)


_Recorded = TypeVar("_Recorded", Step, Lookahead, Elapsed, Evaluation, Score, Search)


def in_order(taints: Iterable[Taint], kind: type[_Recorded]) -> list[_Recorded]:
    """The taints of one kind, oldest first. A set's own order depends on memory addresses."""
    return sorted([taint for taint in taints if isinstance(taint, kind)], key=attrgetter("order"))


@dataclass(slots=True)
class Facts:
    origins: list[Origin] = field(default_factory=list)
    splits: list[tuple[Split, Data]] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    as_ofs: list[AsOf] = field(default_factory=list)
    trainings: list[Training] = field(default_factory=list)
    evaluations: list[Evaluation] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    extremes: list[Extreme] = field(default_factory=list)
    # The scores whose mean or sum was taken.
    averaged: set[Score] = field(default_factory=set)
    # What set the limits of an axis, or the wording of a message.
    layout: set[Taint] = field(default_factory=set)
    searches: list[Search] = field(default_factory=list)
    revalidations: list[tuple[Site, Search, Data]] = field(default_factory=list)
    deduplications: list[tuple[Site, Rows]] = field(default_factory=list)
    repeats: dict[Origin, tuple[Hashable, Site]] = field(default_factory=dict)
    time_tests: list[TimeTest] = field(default_factory=list)
    compared: list[Taints] = field(default_factory=list)
    # What went to a measure of cluster quality, to which the clusters' numbers mean nothing.
    rated: list[Taints] = field(default_factory=list)
    plotted: set[Taint] = field(default_factory=set)
    # Data that outlives the code that we saw: left in a global, returned to nobody, or saved.
    kept: list[Data] = field(default_factory=list)
    saved: list[Data] = field(default_factory=list)
    # When each value of any kind was saved, and its taints.
    saves: list[tuple[int, Taints]] = field(default_factory=list)
    # By the place of a training, the first call out of sight that was given its model.
    handed_over: dict[object, Site] = field(default_factory=dict)
    # The tables that code out of sight was given, by their rows and taints.
    given_to_unseen: dict[tuple[Rows, Taints], Data] = field(default_factory=dict)
    bindings: Bindings = field(default_factory=lambda: defaultdict(list))
    names: dict[Segment, str] = field(default_factory=dict)
    _name_ranks: dict[Segment, tuple[bool, ...]] = field(default_factory=dict)
    named_roles: dict[Segment, Role] = field(default_factory=dict)
    # Each name that gave some rows a role, with its place.
    role_names: dict[Segment, dict[str, Site]] = field(default_factory=dict)
    # The calls in which some rows were named for each role. None is the top level.
    naming_calls: dict[tuple[Segment, Role], set[Site | None]] = field(default_factory=dict)
    time_names: dict[Linear, str] = field(default_factory=dict)
    # What the facts that were recorded at each site assume.
    assumed: dict[Site, dict[Basis, Assumption]] = field(default_factory=dict)
    # The functions that were run although nothing calls them, by the statement that holds them.
    uncalled: dict[Statement, list[tuple[Site, str]]] = field(default_factory=dict)
    # The places of the tests whose outcome was not known, by the statement that led to them.
    undecided: dict[Statement, set[object]] = field(default_factory=lambda: defaultdict(set))
    # The lists that an operation adds to, and that are cut back if it starts again.
    logs: tuple[list[Any], ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.logs = (
            *(self.splits, self.steps, self.as_ofs, self.trainings, self.evaluations),
            *(self.scores, self.choices, self.searches, self.time_tests),
        )

    def assume(self, basis: Basis, site: Site, subject: object = None) -> None:
        self.assumed.setdefault(site, {}).setdefault(basis, Assumption(basis, site, subject))

    def checkpoint(self) -> list[tuple[list[Any], int]]:
        return [(log, len(log)) for log in self.logs]

    def name_rows(
        self, rows: Rows, name: str, site: Site, *, is_table: bool = True, shown: bool = True
    ) -> None:
        """Rows keep their first name, unless a later one is a table's or tells their role."""
        role = None if is_bound(name) else role_in(name)
        rank = (len(rows) == 1, is_table and words(name)[:1] != ("y",), role is not None)
        for segment in rows:
            if shown and rank > self._name_ranks.get(segment, ()):
                self.names[segment], self._name_ranks[segment] = name, rank
            if role and (len(rows) == 1 or segment.path):
                self.named_roles.setdefault(segment, role)
                self.role_names.setdefault(segment, {}).setdefault(name, site)
                self.naming_calls.setdefault((segment, role), set()).add(site.caller)

    def role(self, segment: Segment) -> Role | None:
        """What the rows were set aside for, before we know what any model did with them."""
        origin, path, _ = segment
        role = origin.role or self.named_roles.get(Segment(origin))
        if role is None and origin.summarises:
            role = self.role(origin.summarises[0])
        for depth, part in enumerate(path, 1):
            named = self.named_roles.get(Segment(origin, path[:depth]))
            named = named or (self.named_roles.get(segment) if depth == len(path) else None)
            held_out = role in (Role.VALIDATION, Role.TEST)
            if part.side is Side.HELD_OUT:
                validation = part.split.fold or part.split.validation or named is Role.VALIDATION
                role = Role.VALIDATION if validation else Role.TEST
            elif part.side is Side.KEPT and part.split.style is not Style.OPAQUE:
                role = (named or role) if held_out else Role.TRAIN
            elif named is Role.TEST and role is Role.VALIDATION:
                role = role if self._is_batch(origin, path[:depth]) else named
            elif named:
                role = named
        return role

    def _is_batch(self, origin: Origin, path: tuple[Part, ...]) -> bool:
        """A slice of validation rows is no test set unless another part is named for tuning."""
        return path[-1].split.style is Style.POSITION and not any(
            role is not Role.TEST
            and other.origin is origin
            and other.path[:-1] == path[:-1]
            and len(other.path) == len(path)
            for other, role in self.named_roles.items()
        )

    def held_out(self, rows: Rows) -> Rows:
        """The held-out rows among these. Tables that are pooled and cut anew lose their roles."""
        mixed = {each.path[-1] for each in rows if each.path and self.role(each) is Role.TRAIN}
        return tuple(
            each
            for each in rows
            if self.is_held_out(each)
            and not (each.path and each.path[-1] in mixed and each.path[-1].redraws)
        )

    def is_for_validation(self, loop: Loop) -> bool:
        rows = loop.over.rows if loop.over else ()
        return loop.over_folds or any(self.role(each) is Role.VALIDATION for each in rows[:1])

    def is_held_out(self, segment: Segment) -> bool:
        return self.role(segment) in (Role.VALIDATION, Role.TEST)
