"""XGBoost, LightGBM and CatBoost: the scikit-learn wrappers and the native APIs."""

from leaklint.library.api import Api, Does, Kind, Table, arg, rows

_TRAIN = Api(Does.TRAIN, Kind.MODEL, features=arg(1, "dtrain", "train_set"))
_FOLDS = _TRAIN._replace(does=Does.TRAIN_IN_FOLDS)
_POOL = arg(0, "pool", "dtrain")

XGBOOST: Table = {
    **rows(Kind.MODEL, "XGBClassifier XGBRFClassifier XGBRFRegressor XGBRanker XGBRegressor"),
    **rows(Does.LABELLED, "DMatrix QuantileDMatrix"),
    **rows(Does.LOAD_OBJECT, "Booster"),
    **rows(Kind.STOPPER, "EarlyStopping"),
    **rows(Does.NOTHING, "plot_importance plot_tree"),
    "train": _TRAIN,
    "cv": _FOLDS,
}

LIGHTGBM: Table = {
    **rows(Kind.MODEL, "LGBMClassifier LGBMModel LGBMRanker LGBMRegressor"),
    **rows(Does.LABELLED, "Dataset"),
    **rows(Does.LOAD_OBJECT, "Booster"),
    **rows(Kind.STOPPER, "early_stopping"),
    **rows(Does.NOTHING, "log_evaluation plot_importance"),
    "train": _TRAIN,
    "cv": _FOLDS,
}

CATBOOST: Table = {
    **rows(Kind.MODEL, "CatBoost CatBoostClassifier CatBoostRanker CatBoostRegressor"),
    **rows(Does.LABELLED, "Pool"),
    "train": _TRAIN._replace(features=_POOL),
    "cv": _FOLDS._replace(features=_POOL),
}

# Keywords of a fit that give it rows to watch, and those that make it stop or choose on them.
WATCHED_ROWS = ("validation_data", "eval_set", "evals", "valid_sets")
STOPPING_OPTIONS = (
    "early_stopping_rounds",
    "early_stopping_round",
    "od_wait",
    "od_type",
    "use_best_model",
)
