"""The rules' codes, names and default levels."""

from typing import NamedTuple

from leaklint.core.findings import Severity


class Rule(NamedTuple):
    code: str
    name: str
    severity: Severity
    summary: str
    on_by_default: bool = True


_ERROR, _WARNING, _INFO = Severity.ERROR, Severity.WARNING, Severity.INFO

RULES: dict[str, Rule] = {
    rule.code: rule
    for rule in (
        Rule("LK001", "unreadable-code", _WARNING, "Code that could hold a leak could not be read"),
        Rule("LK002", "unused-ignore", _INFO, "An ignore comment silences nothing"),
        Rule(
            "LK003",
            "model-not-followed",
            _INFO,
            "A model could not be followed from its data to its score",
            on_by_default=False,
        ),
        Rule(
            "LK101",
            "fit-on-combined",
            _ERROR,
            "A step learns from training and held-out rows stacked together",
        ),
        Rule(
            "LK102", "fit-before-split", _ERROR, "A step learns from rows that are later held out"
        ),
        Rule("LK103", "fit-on-test", _ERROR, "A step is fitted on held-out rows"),
        Rule(
            "LK104",
            "fit-outside-cv",
            _WARNING,
            "A step learns from all the folds of a cross-validation",
        ),
        Rule(
            "LK105",
            "cluster-refit",
            _ERROR,
            "A clusterer is fitted again on held-out or later rows",
        ),
        Rule(
            "LK106",
            "refit-at-inference",
            _ERROR,
            "A step is refitted on the input of a loaded model",
        ),
        Rule("LK107", "categories-from-test", _INFO, "Categories are learned with held-out rows"),
        Rule(
            "LK201",
            "resample-before-split",
            _ERROR,
            "Rows are oversampled or augmented before the split",
        ),
        Rule("LK202", "resample-test", _WARNING, "Held-out rows are resampled"),
        Rule(
            "LK203",
            "train-test-overlap",
            _ERROR,
            "A model is scored on held-out rows that it was trained on",
        ),
        Rule("LK204", "group-overlap", _WARNING, "One entity's rows fall on both sides of a split"),
        Rule(
            "LK205",
            "duplicates-across-split",
            _WARNING,
            "Copies of a row fall on both sides of a split",
        ),
        Rule(
            "LK206",
            "scored-on-train-only",
            _INFO,
            "A model's only score comes from its training rows",
        ),
        Rule(
            "LK301", "shuffled-time-split", _ERROR, "Temporal data is split without regard to time"
        ),
        Rule("LK302", "unfiltered-events", _ERROR, "A point-in-time computation sees later events"),
        Rule("LK303", "future-feature", _ERROR, "A feature reads later rows"),
        Rule("LK304", "overlapping-windows", _ERROR, "Windows or label horizons cross the split"),
        Rule(
            "LK305",
            "unsorted-time-split",
            _WARNING,
            "A split by position cuts rows that are not in time order",
        ),
        Rule("LK401", "target-in-features", _ERROR, "The features hold the target"),
        Rule(
            "LK402",
            "target-encoding-leak",
            _ERROR,
            "Target statistics are learned with held-out rows",
        ),
        Rule(
            "LK501",
            "tuned-on-test",
            _WARNING,
            "The test set makes a choice and also gives the score",
        ),
        Rule("LK502", "non-nested-cv", _INFO, "The folds that tuned a model also give its score"),
        Rule(
            "LK503",
            "best-fold-reported",
            _WARNING,
            "The best fold or seed is reported in place of the mean",
        ),
        Rule(
            "LK504",
            "test-set-reused",
            _INFO,
            "Several models are scored on the only held-out set",
            on_by_default=False,
        ),
    )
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
