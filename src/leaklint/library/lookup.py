"""Finds the table row for a dotted name, or for a name that was never imported."""

import sys
from functools import cache

from leaklint.library.api import Api, Does, Kind, Table
from leaklint.library.arrays import NUMPY, SCIPY
from leaklint.library.boosting import CATBOOST, LIGHTGBM, XGBOOST
from leaklint.library.frames import PANDAS, POLARS
from leaklint.library.modelling import (
    GENSIM,
    IMAGES,
    MARKETS,
    OPTUNA,
    PROPHET,
    RUNTIME,
    SEABORN,
    STATSMODELS,
)
from leaklint.library.networks import KERAS, MODEL_ZOOS, TORCH
from leaklint.library.python import BUILTINS, PICKLERS, STANDARD
from leaklint.library.sklearn import SKLEARN
from leaklint.library.sklearn_extensions import CATEGORY_ENCODERS, FEATURE_ENGINE, IMBLEARN, OTHERS
from leaklint.library.spark import PYSPARK

PLOTTING = frozenset({"altair", "bokeh", "matplotlib", "missingno", "plotly", "pylab", "seaborn"})

PACKAGES: dict[str, Table] = {
    **STANDARD,
    **dict.fromkeys(PLOTTING, IMAGES),
    **dict.fromkeys(("sklearn", "cuml", "dask_ml"), SKLEARN),
    **dict.fromkeys(("numpy", "cupy", "jax"), NUMPY),
    **dict.fromkeys(("pandas", "cudf", "dask", "geopandas", "modin"), PANDAS),
    **dict.fromkeys(("keras", "scikeras", "tensorflow", "tf_keras"), KERAS),
    **dict.fromkeys(("torch", "torchvision", "timm"), TORCH),
    **dict.fromkeys(
        ("boruta", "hdbscan", "hyperopt", "kmodes", "mlxtend", "skopt", "tsfresh", "umap"), OTHERS
    ),
    **dict.fromkeys(("nsepy", "pandas_datareader", "quandl", "yfinance"), MARKETS),
    **dict.fromkeys(("cPickle", "cloudpickle", "dill", "joblib", "mlflow", "pickle"), PICKLERS),
    **dict.fromkeys(("PIL", "cv2", "imageio", "skimage"), IMAGES),
    **dict.fromkeys(("fbprophet", "prophet"), PROPHET),
    "builtins": BUILTINS,
    "catboost": CATBOOST,
    "category_encoders": CATEGORY_ENCODERS,
    "feature_engine": FEATURE_ENGINE,
    "gensim": GENSIM,
    "imblearn": IMBLEARN,
    "leaklint": RUNTIME,
    "lightgbm": LIGHTGBM,
    "nltk": {},
    "optuna": OPTUNA,
    "polars": POLARS,
    "pyspark": PYSPARK,
    "scipy": SCIPY,
    "seaborn": SEABORN,
    "statsmodels": STATSMODELS,
    "xgboost": XGBOOST,
}

# Libraries that other libraries re-export, as in `sklearn.externals.joblib`.
_VENDORED = (("joblib", "joblib"), ("lightgbm", "lightgbm"))

# What a fragment with no imports means by these names.
_CUSTOMARY = {
    "np": "numpy",
    "pd": "pandas",
    "pl": "polars",
    "plt": "matplotlib.pyplot",
    "sns": "seaborn",
    "sm": "statsmodels.api",
    "tf": "tensorflow",
    "nn": "torch.nn",
    "xgb": "xgboost",
    "lgb": "lightgbm",
    "ce": "category_encoders",
    "yf": "yfinance",
    "spark": "pyspark.session",
    "stats": "scipy.stats",
    "timedelta": "datetime.timedelta",
    **{
        name: f"sklearn.{name}"
        for name in ("decomposition", "linear_model", "metrics", "model_selection", "preprocessing")
    },
}
_UNQUALIFIED = ("sklearn", "imblearn", "xgboost", "lightgbm", "catboost", "keras", "torch")
_DISTINCTIVE = frozenset({Does.ESTIMATOR, Does.SPLITTER, Does.BATCHES})


def is_library(package: str) -> bool:
    """Whether a top-level name is never looked for among the user's modules."""
    return package in PACKAGES and package not in sys.stdlib_module_names


def is_known(path: str) -> bool:
    package = path.partition(".")[0]
    return package in PACKAGES or package in sys.stdlib_module_names


@cache
def find(path: str) -> Api | None:
    package, *middle = path.split(".")
    if not middle:
        return None
    name = middle.pop()
    package = next((inner for part, inner in _VENDORED if part in middle), package)
    if any(zoo in path for zoo in MODEL_ZOOS) and name != "preprocess_input":
        return Api(Does.ESTIMATOR, Kind.NETWORK)
    if package == "scipy" and "special" in middle:
        return Api(Does.ELEMENTWISE)
    if package == "sklearn" and "inspection" in middle:
        return Api(Does.NOTHING)
    api = PACKAGES.get(package, {}).get(name)
    return api or (Api(Does.PLOT) if package in PLOTTING else None)


def unimported(name: str, star_imports: list[str]) -> str | None:
    """The dotted name that an undefined name most likely stands for."""
    for module in reversed(star_imports):
        package = module.partition(".")[0]
        if name in PACKAGES.get("numpy" if package == "pylab" else package, ()):
            return f"numpy.{name}" if package == "pylab" else f"{module}.{name}"
    return _customary(name)


@cache
def _customary(name: str) -> str | None:
    if name in BUILTINS:
        return f"builtins.{name}"
    if name in _CUSTOMARY or name in PACKAGES:
        return _CUSTOMARY.get(name, name)
    for package in _UNQUALIFIED:
        api = PACKAGES[package].get(name)
        if api and (api.does in _DISTINCTIVE or "_" in name) and name not in ("Model", "Module"):
            return f"{package}.{name}"
    return None
