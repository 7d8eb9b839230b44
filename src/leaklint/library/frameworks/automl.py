"""Libraries that search for a model, or for its settings, by themselves."""

from leaklint.library.api import Does, Framework, Kind, Splitter, Style, rows

AUTOGLUON = Framework(
    "autogluon",
    {
        **rows(Kind.MODEL, "TabularPredictor", "label as target_column"),
        **rows(Does.READ_TABLE, "TabularDataset"),
    },
    keywords="train_data as data, tuning_data as watched_data",
    keeps_best=True,
)
FLAML = Framework(
    "flaml",
    rows(Kind.MODEL, "AutoML"),
    keywords="X_train as data, y_train as target, X_val as watched_data, y_val as watched_target",
    keeps_best=True,
)
_SETUP = rows(
    Does.TRAIN_IN_FOLDS,
    "setup",
    "data as features, *, test_data as cv, data_split_shuffle as shuffle=True",
    splitter=Splitter(Style.POSITION),
    splits=1,
)
PYCARET = Framework("pycaret", modules={".classification.": _SETUP, ".regression.": _SETUP})
RAY = Framework("ray", modules={".tune.": rows(Does.TELL_TUNER, "report")})
NNI = Framework("nni", rows(Does.TELL_TUNER, "report_final_result"), may_be_own=True)
