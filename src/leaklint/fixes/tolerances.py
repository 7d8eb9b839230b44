"""Which changes in their input a library's estimators and scores are known to bear."""

from enum import Flag, auto

from leaklint.domain.values import Const, Entries, External, Unknown, Value
from leaklint.effects.values.objects import Estimator
from leaklint.interpret.journal.entries import Event
from leaklint.interpret.journal.memory import reach
from leaklint.interpret.journal.results import constant
from leaklint.library import guarantees
from leaklint.library.api import Does, Kind

# The fewest training rows that a fix counts on.
ASSUMED_ROWS = 10
_TAKE_ANY_NUMBERS = frozenset(
    Kind[name]
    for name in """CLUSTERER DETECTOR MODEL NETWORK PIPELINE SCALER SEARCH SELECTOR SPLITTER
    STATELESS STOPPER TRANSFORMER UNION OVERSAMPLER UNDERSAMPLER""".split()
)
_TAKE_ANY_WIDTH = _TAKE_ANY_NUMBERS - {Kind.NETWORK, Kind.UNION, Kind.SELECTOR, Kind.TRANSFORMER}


class Shift(Flag):
    """How a fix changes a value."""

    GAPS = 0  # only the numbers that fill its gaps
    NUMBERS = auto()
    RANGE = auto()  # it leaves a range that it was sure to lie in
    SIZE = auto()  # it has other columns
    CLASSES = auto()  # a class, a category or a row's label may be missing, or new
    FEWER_ROWS = auto()
    ENTITIES = auto()  # its groups are the rows of a table, which may be fewer
    NUMBERING = auto()  # its clusters have other numbers
    DIVISOR = auto()  # it is infinite wherever the training side divides zero by zero


def estimators_in(*values: Value) -> list[Estimator]:
    return [each for value in values for each in reach(value) if isinstance(each, Estimator)]


def call_bears(call: Event, shift: Shift) -> bool:
    """For a method of an estimator, a validation or a metric."""
    given = [value for each in call.operands for value in reach(each.value)]
    estimators = [each for each in given if isinstance(each, Estimator)]
    if Shift.RANGE in shift and guarantees.NEED_A_RANGE.intersection(map(name_of, given)):
        return False
    if Shift.FEWER_ROWS in shift and any(map(_may_count_on_rows, given)):
        return False
    scorings = [each.options["scoring"] for each in estimators if "scoring" in each.options]
    scorings += [each.value for name, each in call.keywords.items() if name == "scoring"]
    scores = {name_of(each) for value in scorings for each in reach(value)} - {""}
    scores |= {call.name} if call.does in (Does.METRIC, Does.SCORE_MODEL) else set()
    known = guarantees.SCORE_ANY_ROWS
    if Shift.CLASSES not in shift:
        known |= guarantees.SCORE_EVERY_CLASS
    elif not {"target_names", "display_labels"}.isdisjoint(call.keywords):
        return False
    return known.issuperset(map(_score, scores)) and all(_bears(e, shift) for e in estimators)


def _bears(estimator: Estimator, shift: Shift) -> bool:
    kind, name = estimator.kind, estimator.name
    if not estimator.api.framework.name or (Shift.DIVISOR in shift and "Imputer" in name):
        return False
    if kind is Kind.ENCODER:
        return takes_new_categories(estimator)
    if Shift.CLASSES in shift and kind in (Kind.OVERSAMPLER, Kind.UNDERSAMPLER):
        # Every sampler raises on a single class.
        return False
    if Shift.SIZE in shift:
        return kind in _TAKE_ANY_WIDTH or name == "TfidfTransformer"
    return kind in _TAKE_ANY_NUMBERS


def is_by_class(call: Event) -> bool:
    """Whether a metric has an entry for each class that occurs."""
    is_listed = constant(call.argument(None, "average"), "") is None
    return call.does is Does.METRIC and (is_listed or call.name in guarantees.SCORE_BY_CLASS)


def takes_new_categories(encoder: Estimator) -> bool:
    """`unknown_value=np.nan` would hand the model gaps, and a category to drop must occur."""
    chosen = settings(encoder)
    return (
        chosen.get("handle_unknown") in ("ignore", "infrequent_if_exist", "use_encoded_value")
        and isinstance(chosen.get("unknown_value", 0), int)
        and isinstance(chosen.get("drop"), str | None)
    )


def samples_any_classes(sampler: Estimator) -> bool:
    """Other samplers need neighbours within a class. A count or a ratio may be out of reach."""
    chosen = settings(sampler)
    return (
        sampler.name in guarantees.SAMPLE_ANY_CLASSES
        and not sampler.args
        and chosen.keys() <= {"random_state", "replacement", "sampling_strategy"}
        and isinstance(chosen.get("sampling_strategy", ""), str)
    )


def needs_many_rows(estimator: Estimator) -> bool:
    counts = [estimator.options[e] for e in guarantees.ROW_OPTIONS if e in estimator.options]
    if estimator.kind in (Kind.TRANSFORMER, Kind.CLUSTERER) or "Neighbors" in estimator.name:
        counts += estimator.args[:1]
    return not all(
        isinstance(each, int | float | None) and (each or 0) <= ASSUMED_ROWS
        for each in map(setting, counts)
    )


def _may_count_on_rows(value: Value) -> bool:
    """For an estimator, or a grid of its options."""
    if isinstance(value, Entries):
        return any(str(key).endswith(guarantees.ROW_OPTIONS) for key in value.fields)
    return isinstance(value, Estimator) and needs_many_rows(value)


def settings(estimator: Estimator) -> dict[str, object]:
    return {name: setting(each) for name, each in estimator.options.items()}


def setting(value: Value) -> object:
    return value.value if isinstance(value, Const) else Unknown


def name_of(value: Value) -> str:
    if isinstance(value, External):
        return value.path.rpartition(".")[2]
    if isinstance(value, Const) and isinstance(value.value, str):
        return value.value
    return value.name if isinstance(value, Estimator) else ""


def _score(name: str) -> str:
    """The one name of `f1_score` and `"f1_macro"`."""
    spare = ("neg", "score", "macro", "micro", "weighted", "ovr", "ovo")
    return "_".join(word for word in name.split("_") if word not in spare)
