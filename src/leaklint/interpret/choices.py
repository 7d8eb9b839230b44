"""Tells when an `if` chooses by a score."""

import libcst as cst

from leaklint.domain.alternatives import members
from leaklint.domain.data import Marks
from leaklint.domain.facts import Chosen, have_rivals
from leaklint.domain.heap import Changes
from leaklint.domain.values import Derived
from leaklint.effects import scoring
from leaklint.effects.values.properties import marks_of
from leaklint.interpret.frames import Frame


def note_choice(frame: Frame, node: cst.CSTNode, marks: Marks, changes: Changes) -> None:
    """`if score > best: best = score` chooses with the score."""
    scores = scoring.scores_in(marks) if marks else []
    if not scores or _ranks_nothing(node):
        return
    kept = marks_of(
        *(each for value in changes.values() for each in members(value) if type(each) is Derived)
    )
    if (changes and have_rivals(scores)) or (frame.machine.settings_loop and kept & marks):
        scoring.choose(frame.machine, frame.site(node), Chosen.BEST_SO_FAR, marks, scores)


def _ranks_nothing(test: cst.CSTNode) -> bool:
    if not isinstance(test, cst.Comparison):
        return False
    first = test.comparisons[0]
    fixed = any(isinstance(each, cst.Integer | cst.Float) for each in (test.left, first.comparator))
    return fixed or isinstance(first.operator, cst.In | cst.NotIn | cst.Is | cst.IsNot)
