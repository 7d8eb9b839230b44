"""Small libraries that follow scikit-learn's conventions."""

from leaklint.library.api import Does, Framework, Kind, Verb, rows

_FUNCTIONS = {
    **rows(Kind.TRANSFORMER, "UMAP"),
    **rows(Kind.SELECTOR, "BorutaPy ExhaustiveFeatureSelector SequentialFeatureSelector"),
    **rows(Kind.CLUSTERER, "HDBSCAN KMedoids KModes KPrototypes"),
    **rows(Kind.SEARCH, "BayesSearchCV"),
    **rows(Does.OPTIMISE, "fmin", result_key="loss"),
    **rows(Does.OPTIMISE, "dummy_minimize forest_minimize gbrt_minimize gp_minimize"),
    **rows(Kind.STUDY, "Optimizer", verbs={"tell": Verb.TELL}),
    **rows(Kind.MODEL, "StackingCVClassifier StackingCVRegressor"),
    **rows(Kind.MODEL, "ExplainableBoostingClassifier ExplainableBoostingRegressor"),
    **rows(Does.RESCALE, "minmax_scaling select_features standardize", "*, params as parameters"),
}

# The function `data` gives the arguments of the function `model`.
HYPERAS = Framework(
    "hyperas",
    rows(Does.OPTIMISE, "minimize", "model as function, data as supplier", result_key="loss"),
)

SKLEARN_CONTRIB = Framework(
    "boruta hdbscan hyperopt interpret kmodes mlxtend skopt tsfresh umap",
    _FUNCTIONS,
)
