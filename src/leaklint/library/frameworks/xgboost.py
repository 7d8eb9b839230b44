"""XGBoost: the scikit-learn wrappers and the native API. It stops on the last watched set."""

from leaklint.library.api import Does, Framework, Kind, Splitter, Style, Verb, rows

_FUNCTIONS = {
    **rows(
        Kind.MODEL, "XGBClassifier XGBModel XGBRFClassifier XGBRFRegressor XGBRanker XGBRegressor"
    ),
    **rows(Does.LABELLED, "DMatrix DeviceQuantileDMatrix QuantileDMatrix"),
    **rows(Does.LOAD_OBJECT, "Booster", "_, _, path"),
    **rows(Kind.STOPPER, "EarlyStopping", "*, data_name as watched_name"),
    **rows(Does.NOTHING, "plot_importance plot_tree"),
    **rows(Does.TRAIN, "train"),
    **rows(
        Does.TRAIN_IN_FOLDS, "cv", "params, features, _, _, _, cv", splitter=Splitter(Style.BLOCKS)
    ),
}

XGBOOST = Framework(
    "xgboost",
    _FUNCTIONS,
    keywords="""dtrain as features, eval_set|evals as watched, early_stopping_rounds as stops,
        callbacks, silent, model_file as path""",
    aliases={"xgb": "xgboost"},
    verbs={
        Verb.LOAD: "load_model",
        Verb.SAVE: "save_model",
        Verb.PREDICT: "inplace_predict",
        Verb.RETURN_SELF: "get_booster",
    },
    used_unimported=True,
)
