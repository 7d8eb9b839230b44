"""LightGBM: the scikit-learn wrappers and the native API."""

from leaklint.library.api import Attribute, Does, Framework, Kind, Splitter, Style, rows

_FUNCTIONS = {
    **rows(Kind.MODEL, "LGBMClassifier LGBMModel LGBMRanker LGBMRegressor"),
    **rows(Does.LABELLED, "Dataset"),
    **rows(Does.LOAD_OBJECT, "Booster", "_, _, path"),
    **rows(Kind.STOPPER, "early_stopping", "stopping_rounds as patience"),
    **rows(Does.NOTHING, "log_evaluation plot_importance"),
    **rows(Does.TRAIN, "train"),
    **rows(
        Does.TRAIN_IN_FOLDS,
        "cv",
        "params, features, _, cv, _, _, shuffle",
        splitter=Splitter(Style.BLOCKS),
    ),
}

LIGHTGBM = Framework(
    "lightgbm",
    _FUNCTIONS,
    keywords="""train_set as features, eval_set|valid_sets as watched, eval_X as watched_data,
        eval_y as watched_target, callbacks, model_file as path,
        early_stopping_rounds|early_stopping_round|early_stopping|n_iter_no_change as stops,
        boosting_type|boosting|boost as booster""",
    aliases={"lgb": "lightgbm"},
    methods=rows(Does.LABELLED, "create_valid", "_, data, label as target"),
    attributes={Attribute.IMPORTANCES: "feature_importance", Attribute.TRAINED_MODEL: "booster_"},
    used_unimported=True,
    re_exported=True,
    stops_on_every_set=True,
    boosters_that_never_stop="dart",
)
