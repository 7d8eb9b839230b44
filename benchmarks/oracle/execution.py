"""Decide whether a program leaks by running it. Nothing here looks at its code."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, nullcontext
from dataclasses import dataclass, field
from enum import Enum
from functools import partial, wraps
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.oracle.data import (
    original_files,
    with_future_changed,
    with_labels_flipped,
    with_rows_changed,
)
from benchmarks.oracle.script import Program

Change = Callable[[pd.DataFrame], pd.DataFrame]
CLASSIFIERS = (DecisionTreeClassifier, KNeighborsClassifier, LogisticRegression, SGDClassifier)


class Verdict(Enum):
    CLEAN = "no input changes"
    TRAINED_ON_HELD_OUT = "held-out rows change what the model is trained on"
    FITTED_ON_HELD_OUT = "later held-out rows change the inputs of earlier ones"
    TRAINED_ON_FUTURE = "events after the cut-off change the features"
    CHOSEN_ON_HELD_OUT = "the labels that give the result also choose what is scored"


class Batch(NamedTuple):
    inputs: np.ndarray
    targets: np.ndarray


class Evaluation(NamedTuple):
    trained: Batch
    scored: Batch


@dataclass
class Record:
    fits: list[Batch] = field(default_factory=list)
    evaluations: list[Evaluation] = field(default_factory=list)
    printed: list[np.ndarray] = field(default_factory=list)


class Spy(RegressorMixin, BaseEstimator):
    """It stands in for Ridge. It is defined here so that a program can pickle it."""

    record = Record()

    def fit(self, inputs: Any, targets: Any) -> Self:
        self.trained_ = _batch(inputs, targets)
        self.record.fits.append(self.trained_)
        return self

    def score(self, inputs: Any, targets: Any) -> float:
        self.record.evaluations.append(Evaluation(self.trained_, _batch(inputs, targets)))
        return 0.0


def run(text: str, change: Change = pd.DataFrame.copy, earlier: Sequence[str] = ()) -> Record:
    """Run a program with a spy in place of Ridge, passing each original file through `change`."""
    record = Record()
    folder = _scratch_folder() if earlier else nullcontext()
    with patch("sklearn.linear_model.Ridge", Spy), patch.object(Spy, "record", record), folder:
        record.printed = execute([*earlier, text], change)
    if not record.fits:
        raise ValueError("the program trains no model")
    return record


def execute(scripts: Sequence[str], change: Change) -> list[np.ndarray]:
    """Run scripts that share nothing but files, and return the numbers that they print."""
    printed: list[np.ndarray] = []
    read_saved = pd.read_csv

    def read_csv(name: str, **options: Any) -> Any:
        original = original_files().get(name)
        return read_saved(name, **options) if original is None else change(original)

    def keep_numbers(*values: Any) -> None:
        printed.extend(np.array(each) for each in values if isinstance(each, int | float))

    with patch("pandas.read_csv", read_csv), warnings.catch_warnings(action="ignore"):
        for text in scripts:
            exec(text, {"__name__": "__main__", "print": keep_numbers})
    return printed


@contextmanager
def _scratch_folder() -> Iterator[None]:
    """Parquet needs a large library. A pickle keeps the same values and types."""
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        patch("pandas.DataFrame.to_parquet", pd.DataFrame.to_pickle),
        patch("pandas.read_parquet", pd.read_pickle),
    ):
        yield


def verdict(program: Program) -> Verdict:
    if program.chooses:
        return _judge_choice(program.text)
    baseline = run(program.text, earlier=program.earlier)
    if program.cutoff:
        return _judge_snapshot(program.text, program.cutoff, baseline)
    if not baseline.evaluations:
        raise ValueError("the program has neither held-out rows nor a cut-off")
    for position, evaluation in enumerate(baseline.evaluations):
        if (outcome := _judge_evaluation(program, position, evaluation)) != Verdict.CLEAN:
            return outcome
    return Verdict.CLEAN


def _judge_choice(text: str) -> Verdict:
    """One model's mean score is a sum of one term for each label, unless those labels chose it.

    So a program is clean if it predicts some set of rows whose labels all count in its result,
    and where the changes from flipping two halves add up to the change from flipping the whole.
    """
    with _predicted_rows() as predicted:
        baseline = execute([text], pd.DataFrame.copy)[-1]

    def moved_by(rows: np.ndarray) -> float:
        return float(execute([text], partial(with_labels_flipped, values_of_a=rows))[-1] - baseline)

    def is_untouched(rows: np.ndarray) -> bool:
        if any(np.isclose(moved_by(rows[[at]]), 0) for at in (0, -1)):
            return False
        whole, rng = moved_by(rows), np.random.default_rng(0)
        halves = (rng.random(len(rows)) < share for share in np.linspace(0.2, 0.8, 8))
        return all(np.isclose(moved_by(rows[h]) + moved_by(rows[~h]), whole) for h in halves)

    sets = dict.fromkeys(tuple(rows) for rows in reversed(predicted))
    untouched = any(is_untouched(np.array(rows)) for rows in sets)
    return Verdict.CLEAN if untouched else Verdict.CHOSEN_ON_HELD_OUT


@contextmanager
def _predicted_rows() -> Iterator[list[np.ndarray]]:
    """Rows are told apart by their first column, `a`."""
    predicted: list[np.ndarray] = []

    def watched(method: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        @wraps(method)
        def note_rows(model: Any, inputs: Any) -> Any:
            predicted.append(np.asarray(inputs)[:, 0])
            return method(model, inputs)

        return note_rows

    methods = [(each, "predict") for each in CLASSIFIERS] + [(LogisticRegression, "predict_proba")]
    with ExitStack() as patches:
        for owner, name in methods:
            patches.enter_context(patch.object(owner, name, watched(getattr(owner, name))))
        yield predicted


def _judge_snapshot(text: str, cutoff: str, baseline: Record) -> Verdict:
    changed = run(text, lambda file: with_future_changed(file, cutoff) if "ts" in file else file)
    # Only the features are compared: a label may come from the future.
    unchanged = all(
        same(before.inputs, after.inputs)
        for before, after in zip(baseline.fits, changed.fits, strict=True)
    )
    return Verdict.CLEAN if unchanged else Verdict.TRAINED_ON_FUTURE


def _judge_evaluation(program: Program, position: int, before: Evaluation) -> Verdict:
    def rerun(numbers: np.ndarray, direction: int) -> Evaluation:
        change = partial(with_rows_changed, numbers=numbers, direction=direction)
        return run(program.text, change, program.earlier).evaluations[position]

    held_out = before.scored.targets
    # Both directions are needed: a minimum moves only one way.
    for direction in (-1, 1):
        if not all(map(same, before.trained, rerun(held_out, direction).trained)):
            return Verdict.TRAINED_ON_HELD_OUT
    # Only later rows change, because a lag may rightly use earlier held-out rows.
    later = held_out > np.quantile(held_out, 2 / 3)
    for direction in (-1, 1):
        after = rerun(held_out[later], direction)
        if not same(before.scored.inputs[~later], after.scored.inputs[~later]):
            return Verdict.FITTED_ON_HELD_OUT
    return Verdict.CLEAN


def same(first: np.ndarray, second: np.ndarray) -> bool:
    return first.shape == second.shape and np.allclose(
        first, second, rtol=1e-9, atol=1e-9, equal_nan=True
    )


def _batch(inputs: Any, targets: Any) -> Batch:
    return Batch(np.array(inputs, dtype=float), np.array(targets, dtype=float))
