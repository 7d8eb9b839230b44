"""The tables of the libraries that are light enough to install, against those libraries."""

import inspect
import warnings
from functools import cache
from importlib import import_module
from pkgutil import resolve_name
from typing import NamedTuple

import pytest
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401

from leaklint.library import lookup
from leaklint.library.signatures import parameters


class Library(NamedTuple):
    """Each field is a list of names. `modules` are those below the package that export rows."""

    modules: str = ""
    # Classes whose methods the table lists as functions, such as `DataFrame.from_dict`.
    namespaces: str = ""
    # Classes whose methods are methods of tables.
    tables: str = ""
    # Names of earlier releases, of look-alikes and of plug-ins.
    elsewhere: str = ""


LIBRARIES = {
    "category_encoders": Library("glmm wrapper"),
    "feature_engine": Library(
        """creation datasets datetime discretisation encoding imputation outliers pipeline
        preprocessing scaling selection text timeseries.forecasting transformation wrappers""",
        elsewhere="PRatioEncoder",
    ),
    "imblearn": Library("combine ensemble metrics over_sampling pipeline under_sampling"),
    "lightgbm": Library(),
    "numpy": Library("fft lib.stride_tricks linalg random", "random.Generator", elsewhere="in1d"),
    "pandas": Library(
        "api.indexers plotting tseries.offsets",
        "DataFrame Timestamp",
        "DataFrame",
        "from_csv read_gbq value_counts",
    ),
    "polars": Library(tables="DataFrame Expr LazyFrame"),
    "pywt": Library(),
    "scipy": Library(
        "cluster.hierarchy cluster.vq io ndimage optimize signal sparse special stats stats.mstats"
    ),
    "sklearn": Library(
        """calibration cluster compose covariance cross_decomposition datasets decomposition
        discriminant_analysis dummy ensemble feature_extraction feature_extraction.image
        feature_extraction.text feature_selection frozen gaussian_process impute isotonic
        kernel_approximation kernel_ridge linear_model manifold metrics mixture model_selection
        multiclass multioutput naive_bayes neighbors neural_network pipeline preprocessing
        random_projection semi_supervised svm tree utils""",
        "metrics.ConfusionMatrixDisplay",
        elsewhere="""GMM Imputer LDA LabelKFold LeaveOneLabelOut LeavePLabelOut QDA RandomizedPCA
        fetch_mldata jaccard_similarity_score load_boston plot_confusion_matrix
        plot_precision_recall_curve plot_roc_curve safe_indexing""",
    ),
    "statsmodels": Library(
        """api formula.api graphics.tsaplots nonparametric.smoothers_lowess
        stats.outliers_influence tools.eval_measures tsa.api tsa.ar_model tsa.arima_model
        tsa.filters.api tsa.forecasting.theta tsa.seasonal""",
        "api.OLS",
    ),
    "yaml": Library(elsewhere="YAML round_trip_load"),
}
STANDARD_LIBRARY = {
    "argparse": Library(namespaces="ArgumentParser _SubParsersAction", elsewhere="ArgParser"),
    "collections": Library(),
    "concurrent": Library("futures", "futures.Executor"),
    "copy": Library(),
    "csv": Library(),
    "datetime": Library(namespaces="datetime"),
    "glob": Library(),
    "itertools": Library(namespaces="chain"),
    "json": Library(),
    "math": Library(),
    "multiprocessing": Library("pool", "pool.Pool"),
    "os": Library("path"),
    "random": Library(),
    "shutil": Library(),
    "statistics": Library(),
    "textwrap": Library(),
    "threading": Library(),
}
EVERY_LIBRARY = LIBRARIES | STANDARD_LIBRARY
# Nobody gives a later argument by its position.
CUSTOMARY_POSITIONS = 4

# One row stands for callables that disagree.
SHARED_ROWS = {
    "DataFrame.groupby: level is at 2",  # Spark has a second key there
    "rankdata: axis is at 1",  # only in `mstats`
}

each_library = pytest.mark.parametrize("package", EVERY_LIBRARY)


def members(owner):
    with warnings.catch_warnings(action="ignore"):
        return [
            (name, each) for name in dir(owner) if (each := getattr(owner, name, None)) is not None
        ]


def within(package, names):
    return [resolve_name(f"{package}.{name}") for name in names.split()]


@cache
def exported(package):
    library = EVERY_LIBRARY[package]
    owners = [import_module(package), *within(package, f"{library.modules} {library.namespaces}")]
    return [(owner, name, each) for owner in owners for name, each in members(owner)]


def rows_and_callables(package):
    for owner, name, each in exported(package):
        # A class is asked only for what it offers without an instance.
        if inspect.ismodule(owner) or inspect.ismethod(each):
            yield name, lookup.find(f"{getattr(owner, '__name__', package)}.{name}"), each
    for owner in within(package, EVERY_LIBRARY[package].tables):
        for name, each in members(owner):
            yield f"{owner.__name__}.{name}", lookup.method(name, package), each


def disagreements(api, function):
    try:
        real = inspect.signature(function).parameters
    except (TypeError, ValueError):  # it is written in C, or is no function
        return
    in_order = [name for name, each in real.items() if each.kind <= each.POSITIONAL_OR_KEYWORD]
    own = parameters(api.does.signature, api.kind.signature, api.signature)
    for role in own.keys() - api.fixed.keys() - {"data"}:
        position, keywords, default = api.parameters[role]
        named = [keyword for keyword in keywords if keyword in real]
        if position is not None and position < len(in_order):
            if in_order[position] not in keywords and (named or role == "axis"):
                yield f"{role} is not at {position}, where {in_order[position]} is"
        elif found := [each for each in named if each in in_order[:CUSTOMARY_POSITIONS]]:
            yield f"{role} is at {in_order.index(found[0])}"
        for each in (real[keyword].default for keyword in named):
            if default is not None and isinstance(each, int | str) and each != default:
                yield f"{role} defaults to {each!r}"


@each_library
def test_each_name_exists(package):
    (framework,) = (each for each in lookup.FRAMEWORKS if each.name == package)
    present = {name for _, name, _ in exported(package)}
    listed = {name for name in framework.functions if name.isidentifier()}
    assert listed - present <= set(EVERY_LIBRARY[package].elsewhere.split())


@each_library
def test_positions_and_defaults_agree(package):
    rows = [(name, api, each) for name, api, each in rows_and_callables(package) if api]
    assert len(rows) > (5 if package in LIBRARIES else 0)
    wrong = {f"{name}: {fault}" for name, api, each in rows for fault in disagreements(api, each)}
    assert sorted(wrong - SHARED_ROWS) == []


@each_library
def test_each_transformer_sampler_and_splitter_is_known(package):
    """One with no row would be taken to learn from its rows, whether or not it does."""
    unknown = {
        name
        for name, api, each in rows_and_callables(package)
        if inspect.isclass(each)
        and any(hasattr(each, verb) for verb in ("fit_transform", "fit_resample", "get_n_splits"))
        and each.__module__.startswith(package)
        and not (api or inspect.isabstract(each) or name.startswith("Base") or "Mixin" in name)
    }
    assert not unknown
