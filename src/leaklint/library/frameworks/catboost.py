"""CatBoost. Given rows to watch, it keeps the best iteration unless it is told not to."""

from leaklint.library.api import Does, Framework, Kind, Splitter, Style, Verb, rows

_FUNCTIONS = {
    **rows(
        Kind.MODEL,
        "CatBoost CatBoostClassifier CatBoostRanker CatBoostRegressor",
        verbs=dict.fromkeys(("grid_search", "randomized_search"), Verb.FIT_OVER_GRID)
        | {"select_features": Verb.FIT},
    ),
    **rows(Does.LABELLED, "Pool"),
    **rows(Does.TRAIN, "train", "features, params, _, _"),
    **rows(
        Does.TRAIN_IN_FOLDS,
        "cv",
        "features, params, *, type as cv",
        splitter=Splitter(Style.BLOCKS),
    ),
}

CATBOOST = Framework(
    "catboost",
    _FUNCTIONS,
    keywords="""pool|dtrain as features, eval_set|evals as watched, use_best_model as keeps_best,
        early_stopping_rounds|od_wait|od_type as stops, verbose, silent""",
    used_unimported=True,
    keeps_best=True,
)
