"""What names suggest. They decide only where the flow of data is out of sight."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import TypeVar

from leaklint.domain.rows import Role

_Meaning = TypeVar("_Meaning")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_AFFIX = r"(?:x|y|df|data|set|dataset|loader|dataloader|features|feats|raw|all|full|new)?"
_ROLES = {
    role: re.compile(f"{_AFFIX}(?:{words}){_AFFIX}")
    for role, words in {
        Role.TRAIN: "train|training|trn|trainval|trainvalid|trval",
        Role.VALIDATION: "val|vali|valid|validation|validate|dev|eval|cv|calib|calibration"
        "|conformalize",
        Role.TEST: "test|testing|tst|holdout|heldout",
    }.items()
}
# `va` alone, or beside any other word, may be a state or an alignment.
_SHORT_VALIDATION = re.compile(r"(?:x|y|idx|ds|dl)(?:va|cal)|va(?:idx|index|x|y|ds|dl|loader)")
_NOT_ROWS = frozenset(
    "size sizes ratio frac fraction pct percent len length n num count score scores acc "
    "accuracy loss losses error errors mode flag is has case cases func fn name names".split()
)
_CHECKED = frozenset({"rows", "values", "entries", "points", "pixels"})
_TIME = frozenset({"date", "dates", "datetime", "timestamp", "timestamps", "ts", "ds", "dt"})
_BIRTH = frozenset({"birth", "dob", "born", "birthday", "birthdate"})
_CALENDAR = frozenset(
    "holiday holidays weekday weekend dayofweek dow month quarter calendar year hour".split()
)
_PERIODS = frozenset(
    "time t year quarter month week day hour step period season cycle index idx seq".split()
)
_BINS = frozenset({"quarter", "month", "week", "day", "hour"})
_FOLDS = frozenset({"fold", "folds", "nfold", "nfolds", "kfold", "kfolds", "splits"})
_BOOKKEEPING = _FOLDS | frozenset(
    "batch block domain flag group id no num number origin part row set source split".split()
)
_CUTOFFS = frozenset({"asof", "cutoff"})
_MOMENT = frozenset({"t", "ts", "time", "date", "cutoff", "end", "start"})
_BOUNDS = frozenset({"begin", "cutoff", "end", "start", "stop"})
_PRESENT = frozenset({"now", "today", "present", "current"})
_START = frozenset({"start", "since", "begin", "from", "after", "first", "min"})
_SURELY_ROWS = frozenset("x y df data dataset set loader dataloader features".split())
_KINDS_OF_ROWS = frozenset(
    """all arr array batch clean copy csv dl ds feats frame full idx image images imgs index indices
    input inputs label labels matrix new norm processed raw rows sample samples scaled split
    target targets text texts""".split()
)
_LABELS = frozenset({"y", "label", "labels", "target", "targets"})
_POSITIONS = frozenset({"idx", "index", "indices", "mask"})
_SETTINGS = frozenset({"config", "cfg", "params", "args", "settings"})
_NETWORKS = frozenset({"model", "net", "network"})
_SIZES = frozenset({"dim", "len", "length", "maxlen", "num", "shape", "size"})
_NOT_MOMENTS = frozenset("path file dir url conn db df data events raw".split())
_FILTERS = frozenset({"filter", "before", "until", "cut", "history", "label", "labels"})
_SCORES = frozenset(
    """accuracy acc auc auprc auroc bleu cer dice gini iou kappa loss mae mape mcc miou mse ndcg nll
    perplexity ppl psnr rmse rmsle rouge ssim wer""".split()
)
# Predictions may be called `score` too, and a function is the `criterion`.
_METRICS = _SCORES | frozenset(
    "concordance criterion error evaluator losses metric metrics precision recall score".split()
)
_BOX_OVERLAP = re.compile(r"box(es)?_iou|iou_b?box")
_RESULTS = _SCORES | frozenset(
    "ap err f fscore hr map mrr prec precision r rank recall rsum top".split()
)
_PREPARING = frozenset("build create get load make prepare preprocess read split".split())
_OPTIMISING = ("fitness", "maximi", "minimi", "objective", "optimis", "optimiz", "tune")
_LEARNING = tuple(
    """bin cluster decompos discreti embed encod fill ica imput km normal pca pipe preproc reduc
    scal select standard svd tfidf token transform vect whiten winsor""".split()
)
_MODELS = frozenset({"model", "clf", "classifier", "regressor", "pipe", "pipeline"})
_ESTIMATORS = {
    "clusterer": "kmeans km clusterer gmm",
    "label encoder": "le lb label",
    "encoder": "encoder ohe",
    "scaler": "scaler imputer",
    "transformer": "pca svd tfidf vectorizer vectoriser",
    "oversampler": "smote ros oversampler",
    "undersampler": "rus undersampler",
}
_REGRESSORS = frozenset({"elastic", "lasso", "ols", "regression", "regressor", "ridge", "svr"})


def _of_texts(read: Callable[[str], _Meaning]) -> Callable[[Hashable], _Meaning]:
    """Only texts are cached: any other key may be a value, which would keep its whole run alive."""
    cached = lru_cache(maxsize=8192)(read)
    return lambda name: cached(name if isinstance(name, str) else "")


@_of_texts
def words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@_of_texts
def role_in(name: str) -> Role | None:
    parts = words(name)
    # `val` alone is far more often a value, and `valid_rows` the rows that passed a check.
    is_checked = len(parts) == 2 and parts[0] == "valid" and parts[1] in _CHECKED
    if parts in (("val",), ("cv",)) or is_checked or not _NOT_ROWS.isdisjoint(parts):
        return None
    found = {role for role, known in _ROLES.items() for word in parts if known.fullmatch(word)}
    if not found and _SHORT_VALIDATION.fullmatch("".join(parts)):
        return Role.VALIDATION
    if found == {Role.TRAIN, Role.VALIDATION}:
        return Role.TRAIN
    return found.pop() if len(found) == 1 else None


@lru_cache(maxsize=8192)
def role_in_path(path: str) -> Role | None:
    *folders, file = re.split(r"[/\\]", path.rstrip("/\\"))
    stem = file.partition(".")[0]
    if stem == "val" or folders[-1:] == ["val"]:
        return Role.VALIDATION
    in_folder = bool(folders) and folders[-1].lower() in ("train", "valid", "validation", "test")
    return role_in(stem) or (role_in(folders[-1]) if in_folder else None)


def is_of_held_out_rows(metric: Hashable) -> bool:
    """`val_loss`, `loss/valid`, `test_acc`."""
    parts = words(metric)
    return "val" in parts or any(role_in(word) in (Role.VALIDATION, Role.TEST) for word in parts)


def is_birth(name: Hashable) -> bool:
    return not _BIRTH.isdisjoint(words(name))


def is_time(name: Hashable) -> bool:
    parts = words(name)
    stamped = len(parts) > 1 and parts[-1] == "at"
    return (stamped or parts == ("event", "time") or not _TIME.isdisjoint(parts)) and not is_birth(
        name
    )


def is_time_bin(name: Hashable) -> bool:
    """`week_end` or `year_month`. A `month` alone may be that of any year."""
    parts = set(words(name))
    return bool(parts & _BINS and parts & {"start", "end", "ending", "year"}) or "period" in parts


def is_period(name: Hashable) -> bool:
    """Whether later rows have higher values: a time, a time bin, a `year` or a `season`."""
    # A calendar field is known by its column and its own name.
    own = name[-1] if isinstance(name, tuple) and name else name
    return is_time(own) or is_time_bin(own) or words(own) in (("year",), ("season",))


def counts_folds(code: str) -> bool:
    """`range(n_splits)`, `range(args.k_fold)`."""
    return not _FOLDS.isdisjoint(words(code))


def is_event_stamp(name: Hashable) -> bool:
    parts = words(name)
    return "event" in parts or parts in (("timestamp",), ("ts",))


def is_calendar(name: Hashable) -> bool:
    return not _CALENDAR.isdisjoint(words(name))


def may_order_time(name: Hashable) -> bool:
    return is_time(name) or not _PERIODS.isdisjoint(words(name))


@_of_texts
def is_events(name: str) -> bool:
    return "events" in words(name) or words(name)[:2] == ("event", "log")


def is_entity(name: Hashable) -> bool:
    parts = words(name)
    return len(parts) > 1 and parts[-1] == "id"


def is_own_id(name: Hashable) -> bool:
    return words(name) == ("id",)


def is_measure(column: Hashable) -> bool:
    """`age` or `price`, but no name for a row's number, period, label, side or source."""
    parts = words(column)
    is_other = may_order_time(column) or is_label(column) or role_in(column)
    return bool(parts) and not is_other and _BOOKKEEPING.isdisjoint(parts)


@_of_texts
def is_as_of(name: str) -> bool:
    return is_cutoff(name) or "snapshot" in words(name)


def is_snapshot(name: Hashable) -> bool:
    """`snapshot_date`, `t_train`."""
    return "snapshot" in words(name) or (is_moment(name) and role_in(name) is not None)


def is_label(name: Hashable) -> bool:
    return not _LABELS.isdisjoint(words(name))


def is_cutoff(name: Hashable) -> bool:
    parts = words(name)
    pairs = (a + b for a, b in zip(parts, parts[1:], strict=False))  # noqa: RUF007
    return not _CUTOFFS.isdisjoint([*parts, *pairs])


def is_moment(name: Hashable) -> bool:
    parts = words(name)
    return len(parts) > 1 and not _MOMENT.isdisjoint((parts[0], parts[-1]))


def is_bound(name: Hashable) -> bool:
    """`test_start` and `train_end` say where a side lies, and are none of its rows."""
    return not _BOUNDS.isdisjoint(words(name)[-1:])


def is_present(name: Hashable) -> bool:
    return not _PRESENT.isdisjoint(words(name))


def is_start(name: Hashable) -> bool:
    return not _START.isdisjoint(words(name))


def is_surely_of_rows(name: str) -> bool:
    """Of a name with a role: `X_val` or `testloader`, but not `valid_options`."""
    parts = words(name)
    is_joined = len(parts) == 1 and parts[0].endswith(tuple(_SURELY_ROWS))
    return is_joined or not _SURELY_ROWS.isdisjoint(parts)


def is_conventional(name: str, training_names: Iterable[str]) -> bool:
    """Whether a name for held-out rows is one that people use for nothing else.

    `X_test` and `test_df` are. `blood_test` is only beside a `blood_train`.
    """
    own = _beside_role(name)
    # `valid_features` or `target_valid` alone may be what passed a check.
    may_be_checked = "valid" in words(name)[: 1 if own & _SURELY_ROWS else None]
    is_plain = not may_be_checked and (own <= _KINDS_OF_ROWS or own & _SURELY_ROWS)
    return bool(is_plain) or any(own == _beside_role(other) for other in training_names)


def is_surely_held_out(name: str) -> bool:
    """An `eval_loader` or `cv_data` may hold training rows on purpose."""
    is_plain = any(side in word for word in words(name) for side in ("test", "val", "hold"))
    return is_plain and "eval" not in name.lower() and is_conventional(name, ())


def _beside_role(name: str) -> frozenset[str]:
    stem = re.split(r"[/\\]", name.rstrip("/\\"))[-1].partition(".")[0]
    if not role_in(stem):
        return frozenset()  # a folder called `test` gave the role
    return frozenset(word for word in words(stem) if not role_in(word) and word != "val")


def is_loader(name: Hashable) -> bool:
    return any(word == "dl" or word.endswith("loader") for word in words(name))


def is_position(name: Hashable) -> bool:
    return not _POSITIONS.isdisjoint(words(name))


def is_mask(name: Hashable) -> bool:
    return words(name)[-1:] == ("mask",)


def is_settings(name: Hashable) -> bool:
    return not _SETTINGS.isdisjoint(words(name))


def is_network(name: Hashable) -> bool:
    return not _NETWORKS.isdisjoint(words(name)[-1:])


def is_size(name: Hashable) -> bool:
    return not _SIZES.isdisjoint(words(name))


def is_metric(name: Hashable) -> bool:
    """`box_iou` matches boxes with one another, within one picture."""
    return not _METRICS.isdisjoint(words(name)) and not _BOX_OVERLAP.search("_".join(words(name)))


@_of_texts
def is_a_score(name: str) -> bool:
    """`loss`, `total_loss` or `acc_val`, but not `loss_weights`."""
    own = [word for word in words(name) if word != "val" and not role_in(word)]
    return not _SCORES.isdisjoint(own[-1:])


@_of_texts
def may_be_a_score(name: str) -> bool:
    """Of a number: `f1`, `recall` or `top1` too. Without its digits, `f` may be anything."""
    own = [word for word in words(name) if not roles_in(word)]
    is_short = own[-1:] in (["f"], ["r"], ["rank"], ["top"])
    is_bare = is_short and not re.search(r"[a-z]_?\d", str(name))
    is_joined = "".join(own[-1:]).endswith(("auc", "acc"))
    return is_joined or not (is_bare or _RESULTS.isdisjoint(own[-1:]))


@_of_texts
def roles_in(name: str) -> frozenset[Role]:
    """The sides that a name speaks of, whatever it names: `val_acc`, `run_test`."""
    found = (Role.VALIDATION if word == "val" else role_in(word) for word in words(name))
    return frozenset(filter(None, found))


@lru_cache(maxsize=8192)
def is_judging(name: str) -> bool:
    """Of a function: `evaluate`, `run_test` or `compute_accuracy`, but not `load_test_data`."""
    gives_rows = is_surely_of_rows(name) or not _PREPARING.isdisjoint(words(name))
    is_of_a_side = roles_in(name) - {Role.TRAIN} and not gives_rows
    may_judge = is_of_a_side or "evaluat" in name.lower() or is_metric(name)
    return bool(may_judge) and not is_predicting(name)


def is_reset(name: Hashable) -> bool:
    return any(word.startswith(("reset", "init", "reinit", "restore")) for word in words(name))


def is_stopper(name: Hashable) -> bool:
    return "earlystop" in (joined := "".join(words(name))) or joined == "stopper"


def is_optimising(name: Hashable) -> bool:
    """Of an optimiser, or of the function that it is given: `maximize`, `fitness_func`."""
    return any(word.startswith(_OPTIMISING) or word == "obj" for word in words(name))


def is_learning(name: Hashable) -> bool:
    """Of a transformer or its class. Many others only compute features from each row."""
    return any(word.startswith(_LEARNING) for word in words(name))


def is_fitting(name: Hashable) -> bool:
    return words(name) in (("train",), ("learn",), ("train", "model"), ("fit", "model"))


def is_predicting(name: Hashable) -> bool:
    return words(name)[:1] in (("predict",), ("classify",), ("infer",), ("inference",))


def is_scoring(name: Hashable) -> bool:
    return is_metric(name) or words(name)[:1] in (("evaluate",), ("test",))


def is_filter(name: Hashable) -> bool:
    return not _FILTERS.isdisjoint(words(name))


def may_be_moment(name: Hashable) -> bool:
    return _NOT_MOMENTS.isdisjoint(words(name))


def is_labels(name: Hashable) -> bool:
    return is_label(name) and not is_features(name)


def is_features(name: Hashable) -> bool:
    return "x" in words(name)


def estimator_in(name: Hashable) -> str | None:
    """What an estimator of unknown class is named for. A `scaler_model` is named for nothing."""
    found = set(words(name))
    if found & _MODELS and "kmeans" not in found:
        return None
    return next((kind for kind, known in _ESTIMATORS.items() if found & set(known.split())), None)


def is_regressor(name: str) -> bool:
    """Whether a library's class is named for predicting numbers."""
    found = set(words(name))
    is_classifier = not found.isdisjoint(("classifier", "logistic"))
    return not (is_classifier or found.isdisjoint(_REGRESSORS))
