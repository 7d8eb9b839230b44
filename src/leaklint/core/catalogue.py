"""The rules' codes, names and default levels."""

from typing import NamedTuple

from leaklint.core.findings import Severity

# Code, name, default level and summary.
_TABLE = """
LK001 unreadable-code         warning Code that could hold a leak could not be read
LK002 unused-ignore           info    An ignore comment silences nothing
LK003 model-not-followed      info    A model could not be followed from its data to its score
LK101 fit-on-combined         error   A step learns from training and held-out rows stacked together
LK102 fit-before-split        error   A step learns from rows that are later held out
LK103 fit-on-test             error   A step is fitted on held-out rows
LK104 fit-outside-cv          warning A step learns from all the folds of a cross-validation
LK105 cluster-refit           error   A clusterer is fitted again on held-out or later rows
LK106 refit-at-inference      error   A step is refitted on the input of a loaded model
LK107 categories-from-test    info    Categories are learned with held-out rows
LK201 resample-before-split   error   Rows are oversampled or augmented before the split
LK202 resample-test           warning Held-out rows are resampled
LK203 train-test-overlap      error   A model is scored on held-out rows that it was trained on
LK204 group-overlap           warning One entity's rows fall on both sides of a split
LK205 duplicates-across-split warning Copies of a row fall on both sides of a split
LK206 scored-on-train-only    info    A model's only score comes from its training rows
LK301 shuffled-time-split     error   Temporal data is split without regard to time
LK302 unfiltered-events       error   A point-in-time computation sees later events
LK303 future-feature          error   A feature reads later rows
LK304 overlapping-windows     error   Windows or label horizons cross the split
LK305 unsorted-time-split     warning A split by position cuts rows that are not in time order
LK401 target-in-features      error   The features hold the target
LK402 target-encoding-leak    error   Target statistics are learned with held-out rows
LK501 tuned-on-test           warning The test set makes a choice and also gives the score
LK502 non-nested-cv           info    The folds that tuned a model also give its score
LK503 best-fold-reported      warning The best fold or seed is reported in place of the mean
LK504 test-set-reused         info    Several models are scored on the only held-out set
"""
_OFF_BY_DEFAULT = ("LK003", "LK504")


class Rule(NamedTuple):
    code: str
    name: str
    severity: Severity
    summary: str
    on_by_default: bool


RULES: dict[str, Rule] = {
    code: Rule(code, name, Severity(level), summary, code not in _OFF_BY_DEFAULT)
    for code, name, level, summary in (row.split(maxsplit=3) for row in _TABLE.strip().split("\n"))
}

# Of the rules that report one cause, the most specific wins.
_GENERAL_STEPS = ("LK101", "LK102", "LK103", "LK104")
BEATS = {
    "LK101": ("LK102", "LK104"),
    "LK102": ("LK104",),
    "LK103": ("LK102", "LK104", "LK107"),
    "LK105": _GENERAL_STEPS,
    "LK106": (*_GENERAL_STEPS, "LK105", "LK107"),
    "LK201": ("LK205",),
    "LK203": ("LK206",),
    "LK301": ("LK204",),
    "LK302": _GENERAL_STEPS,
    "LK304": ("LK204", "LK301", "LK305"),
    "LK305": ("LK204", "LK301"),
    "LK402": (*_GENERAL_STEPS, "LK302", "LK401"),
    "LK501": ("LK203", "LK206", "LK504"),
    "LK503": ("LK501", "LK504"),
}
