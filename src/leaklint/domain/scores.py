"""Scores, and the choices that are made with them.

A score is any value that is computed from a model's predictions and their labels. A choice is a
comparison or an extreme of scores. `lineage/choices.py` says which choices decide something.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import auto
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from leaklint.core.tags import Tag
from leaklint.domain.assumptions import Assumption
from leaklint.domain.data import Taint, Taints
from leaklint.domain.heap import clock
from leaklint.domain.sites import Site

if TYPE_CHECKING:
    from leaklint.domain.facts import Evaluation, Loop


@dataclass(frozen=True, slots=True)
class Residual(Taint):
    """Predictions compared with other values: any total of it is a score."""

    evaluation: "Evaluation"


@dataclass(frozen=True, slots=True)
class Permuted(Taint):
    """Values that were put in random order. On labels alone, that makes a model of chance."""


@dataclass(frozen=True, slots=True)
class Turned(Taint):
    """A score that was negated or subtracted from a number, so that its best end is the other."""

    score: "Score"


@dataclass(frozen=True, slots=True)
class Rate(Taint):
    """One count of a confusion matrix, divided by another."""


class Better(Tag):
    HIGHER = auto()
    LOWER = auto()
    EITHER = auto()
    CURVE = auto()  # one point for each threshold
    NEITHER = auto()


class Shown(Tag):
    """How a score reaches the user."""

    REPORTED = auto()  # the program asked for it
    LOGGED = auto()  # a fit printed it while it ran
    NEVER = auto()


@dataclass(eq=False, slots=True)
class Score(Taint):
    site: Site
    evaluation: "Evaluation"
    better: Better = Better.EITHER
    # The loop that computes it anew for each setting, epoch or fold.
    loop: "Loop | None" = None
    shown: Shown = Shown.REPORTED
    # It was seen to be printed, or handed to a log.
    is_printed: bool = False
    # How many loops of any kind were running.
    depth: int = 0
    # The earlier scores that it was computed with, as through a threshold that they chose.
    inputs: tuple["Score", ...] = ()
    # Several models' predictions were scored as one, as in a blend.
    is_pooled: bool = False
    # The dict keys that it was stored under. They tell it from others in a table of results.
    # Each says whether it stood there without predictions.
    keys: dict[Hashable, bool] = field(default_factory=dict)
    # All the keys of the records that hold it, whether they are those of scores or not.
    beside: set[str] = field(default_factory=set)
    order: int = field(default_factory=clock.__next__)
    # `site` moves to the caller of a function that is handed the predictions. This stays.
    computed_at: Site = field(init=False)

    def __post_init__(self) -> None:
        self.computed_at = self.site

    @property
    def assumption(self) -> Assumption | None:
        """What it rests on, if no model was seen to give it."""
        return self.evaluation.model if isinstance(self.evaluation.model, Assumption) else None


@dataclass(frozen=True, slots=True)
class Presumed(Taint):
    """A value whose flow was lost. If it is used as a score, it is this one."""

    score: Score


@dataclass(frozen=True, slots=True)
class Averaged(Taint):
    score: Score


@dataclass(frozen=True, slots=True)
class Ranked(Taint):
    """Values that were sorted by these scores: the one at either end is an extreme."""

    descending: bool
    scores: tuple[Score, ...]


@dataclass(frozen=True, slots=True)
class Compared(Taint):
    """The outcome of asking whether one value is above another."""

    scores: tuple[Score, ...]
    # Neither side is a fixed number or a setting.
    both_vary: bool


@dataclass(eq=False, slots=True)
class Extreme(Taint):
    """The highest or the lowest of some scores."""

    highest: bool
    scores: tuple[Score, ...]
    # It gives the position or the owner of that score, and not the score.
    says_whose: bool = False


class Chosen(Tag):
    EXTREME = auto()
    COMPARISON = auto()
    EARLY_STOP = auto()
    OBJECTIVE = auto()


class Choice(NamedTuple):
    site: Site
    how: Chosen
    scores: tuple[Score, ...]
    # Where each score stood when the choice was made. A function's caller may take it over later.
    scored_at: tuple[Site, ...]
    of_averages: bool = False
    # Set if all that it gives is the winning score.
    extreme: Extreme | None = None


def scores_in(taints: Taints) -> list[Score]:
    found = {
        m.score if isinstance(m, Averaged) else m for m in taints if isinstance(m, Score | Averaged)
    }
    return sorted(found, key=lambda each: (each.evaluation.order, each.order))


def presumed_in(taints: Taints) -> list[Score]:
    found = (taint.score for taint in taints if isinstance(taint, Presumed))
    return sorted(found, key=lambda each: each.order)


def surest(scores: Iterable[Score]) -> list[Score]:
    """A presumed score may be one of the others again."""
    found = list(scores)
    return [each for each in found if not each.assumption] or found


def have_rivals(scores: Iterable[Score]) -> bool:
    evaluations = {score.evaluation for score in surest(scores)}
    return any(a.rivals(b) for a, b in combinations(evaluations, 2))
