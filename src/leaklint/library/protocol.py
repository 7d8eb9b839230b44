"""The method names by which any estimator is understood, whatever its class."""

from enum import Enum, auto


class Verb(Enum):
    FIT = auto()
    FIT_MORE = auto()
    FIT_TRANSFORM = auto()
    FIT_PREDICT = auto()
    RESAMPLE = auto()
    TRANSFORM = auto()
    UNDO = auto()
    PREDICT = auto()
    SCORE = auto()
    SPLIT = auto()
    FLOW = auto()
    LOAD = auto()
    OPTIMISE = auto()


VERBS: dict[str, Verb] = {
    name: verb
    for verb, names in {
        Verb.FIT: "adapt build_vocab fit fit_generator fit_regularized",
        Verb.FIT_MORE: "fit_on_texts partial_fit train_on_batch",
        Verb.FIT_TRANSFORM: "fit_transform",
        Verb.FIT_PREDICT: "fit_predict",
        Verb.RESAMPLE: "fit_resample fit_sample",
        Verb.TRANSFORM: "doc2bow infer_vector texts_to_matrix texts_to_sequences transform",
        Verb.UNDO: "inverse_transform",
        Verb.PREDICT: """decision_function forecast get_forecast get_prediction predict
            predict_classes predict_generator predict_log_proba predict_on_batch predict_proba
            score_samples staged_predict""",
        Verb.SCORE: "evaluate evaluate_generator score test_on_batch",
        Verb.SPLIT: "split",
        Verb.FLOW: "flow flow_from_dataframe flow_from_directory",
        Verb.LOAD: "load_model load_state_dict load_weights",
        Verb.OPTIMISE: "optimize",
    }.items()
    for name in names.split()
}

# Methods that only an estimator has, so that an object of unknown class is taken for one.
TELLING_VERBS = frozenset(
    name
    for name, verb in VERBS.items()
    if verb not in (Verb.SPLIT, Verb.FLOW, Verb.OPTIMISE, Verb.LOAD)
)
RETURN_SELF = frozenset(
    {"cpu", "cuda", "double", "eval", "float", "set_output", "set_params", "to", "train"}
)
RESETS = frozenset({"apply", "load_state_dict", "load_weights", "set_weights"})
WINNER = frozenset({"bestModel", "best_estimator_"})
WINNING_SETTINGS = frozenset({"best_params_"})
WINNING_SCORE = frozenset({"best_score_"})
IMPORTANCES = frozenset({"coef_", "feature_importance", "feature_importances_"})
