"""Decide whether a program leaks by running it. Nothing here looks at its code."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from typing import Any, NamedTuple, Self
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

from benchmarks.oracle.data import original_files, with_future_changed, with_rows_changed
from benchmarks.oracle.script import Program


class Verdict(Enum):
    CLEAN = "no input changes"
    TRAINED_ON_HELD_OUT = "held-out rows change what the model is trained on"
    FITTED_ON_HELD_OUT = "later held-out rows change the inputs of earlier ones"
    TRAINED_ON_FUTURE = "events after the cut-off change the features"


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


def run(text: str, change: Callable[[pd.DataFrame], pd.DataFrame] = pd.DataFrame.copy) -> Record:
    """Run a program with a spy in place of Ridge, passing each file it reads through `change`."""
    record = Record()

    class Spy(RegressorMixin, BaseEstimator):
        def fit(self, inputs: Any, targets: Any) -> Self:
            self.trained_ = _batch(inputs, targets)
            record.fits.append(self.trained_)
            return self

        def score(self, inputs: Any, targets: Any) -> float:
            record.evaluations.append(Evaluation(self.trained_, _batch(inputs, targets)))
            return 0.0

    def read_csv(name: str, **_: Any) -> pd.DataFrame:
        return change(original_files()[name])

    def keep_numbers(*values: Any) -> None:
        record.printed += [np.array(each) for each in values if isinstance(each, int | float)]

    with (
        patch("pandas.read_csv", read_csv),
        patch("sklearn.linear_model.Ridge", Spy),
        warnings.catch_warnings(action="ignore"),
    ):
        exec(text, {"__name__": "__main__", "print": keep_numbers})
    if not record.fits:
        raise ValueError("the program trains no model")
    return record


def verdict(program: Program) -> Verdict:
    baseline = run(program.text)
    if program.cutoff:
        return _judge_snapshot(program.text, program.cutoff, baseline)
    if not baseline.evaluations:
        raise ValueError("the program has neither held-out rows nor a cut-off")
    for position, evaluation in enumerate(baseline.evaluations):
        if (outcome := _judge_evaluation(program.text, position, evaluation)) != Verdict.CLEAN:
            return outcome
    return Verdict.CLEAN


def _judge_snapshot(text: str, cutoff: str, baseline: Record) -> Verdict:
    changed = run(text, lambda file: with_future_changed(file, cutoff) if "ts" in file else file)
    # Only the features are compared: a label may come from the future.
    unchanged = all(
        same(before.inputs, after.inputs)
        for before, after in zip(baseline.fits, changed.fits, strict=True)
    )
    return Verdict.CLEAN if unchanged else Verdict.TRAINED_ON_FUTURE


def _judge_evaluation(text: str, position: int, before: Evaluation) -> Verdict:
    def rerun(numbers: np.ndarray, direction: int) -> Evaluation:
        change = partial(with_rows_changed, numbers=numbers, direction=direction)
        return run(text, change).evaluations[position]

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
