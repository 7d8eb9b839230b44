"""The library tables, against the installed libraries' own lists and tags."""

import inspect

import numpy as np
import pytest
from imblearn.utils.testing import all_estimators as imblearn_estimators
from sklearn import base, model_selection
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401
from sklearn.utils import all_estimators, get_tags

import leaklint.runtime
from leaklint.domain.rows import Style
from leaklint.effects.calls.call import EFFECTS
from leaklint.interpret import machine  # noqa: F401 (registers every effect)
from leaklint.library.api import Does, Kind
from leaklint.library.lookup import find

STEPS = {Kind.SCALER, Kind.TRANSFORMER, Kind.SELECTOR, Kind.ENCODER, Kind.TARGET_ENCODER}
FITTED_ON_NOTHING = {Kind.STATELESS, Kind.FUNCTION}
HOLDERS = {Kind.PIPELINE, Kind.UNION, Kind.SEARCH, Kind.FROZEN}


def tags_of(estimator):
    try:
        return get_tags(estimator())
    except (TypeError, AttributeError):  # it wraps an estimator that must be given
        return None


@pytest.mark.filterwarnings("ignore:.*is deprecated:FutureWarning")
@pytest.mark.parametrize(("name", "estimator"), all_estimators())
def test_scikit_learn_estimator(name, estimator):
    kind, tags = find(f"sklearn.{name}").kind, tags_of(estimator)
    if kind in HOLDERS:
        assert {"estimator", "steps", "transformers", "transformer_list"} & set(
            inspect.signature(estimator).parameters
        )
    elif issubclass(estimator, base.ClassifierMixin | base.RegressorMixin):
        assert kind is Kind.MODEL
    elif issubclass(estimator, base.OutlierMixin):
        assert kind is Kind.DETECTOR
    elif name == "FeatureAgglomeration":  # it clusters columns
        assert kind is Kind.TRANSFORMER
    elif issubclass(estimator, base.ClusterMixin):
        assert kind is Kind.CLUSTERER
    elif hasattr(estimator, "fit_transform"):
        assert kind in STEPS | FITTED_ON_NOTHING or hasattr(estimator, "predict")
        if tags and not tags.requires_fit:
            assert kind in FITTED_ON_NOTHING
        if tags and tags.target_tags.required and not find(f"sklearn.{name}").takes_labels:
            assert kind in (Kind.SELECTOR, Kind.TARGET_ENCODER)
    else:
        assert kind in (Kind.MODEL, Kind.CLUSTERER, Kind.DETECTOR)


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, estimator in all_estimators()
        if find(f"sklearn.{name}").kind is Kind.STATELESS
        and (tags := tags_of(estimator))
        and tags.input_tags.two_d_array
        and name != "MissingIndicator"  # it has no columns without missing values
    ],
)
def test_a_stateless_transformer_learns_nothing_from_values(name):
    estimator = dict(all_estimators())[name]
    options = {"random_state": 0, "n_components": 2}
    options = {k: v for k, v in options.items() if k in inspect.signature(estimator).parameters}
    first, second, new = np.random.default_rng(0).uniform(size=(3, 20, 4))
    results = [estimator(**options).fit(rows).transform(new) for rows in (first, second * 9)]
    np.testing.assert_array_equal(*results)


@pytest.mark.parametrize(("name", "estimator"), imblearn_estimators())
def test_imbalanced_learn_estimator(name, estimator):
    family = estimator.__module__.split(".")[1]
    expected = {
        "over_sampling": Kind.OVERSAMPLER,
        "combine": Kind.OVERSAMPLER,
        "under_sampling": Kind.UNDERSAMPLER,
        "base": Kind.UNDERSAMPLER,
        "ensemble": Kind.MODEL,
        "pipeline": Kind.PIPELINE,
        "metrics": None,
    }[family]
    api = find(f"imblearn.{name}")
    assert (api and api.kind) is expected


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, value in vars(model_selection).items()
        if hasattr(value, "get_n_splits") and not name.startswith("Base")
    ],
)
def test_splitter(name):
    api = find(f"sklearn.model_selection.{name}")
    splitter = api.splitter
    assert splitter.grouped == ("Group" in name or name == "PredefinedSplit")
    if not splitter.grouped:
        parameters = inspect.signature(getattr(model_selection, name)).parameters
        assert ("shuffle" in api.parameters) == ("shuffle" in parameters)
        always_shuffles = "random_state" in parameters and "shuffle" not in parameters
        assert (splitter.style is Style.RANDOM) == always_shuffles


def test_old_module_names():
    assert find("sklearn.cross_validation.train_test_split").does is Does.SPLIT_IN_TWO
    assert find("sklearn.grid_search.GridSearchCV").kind is Kind.SEARCH
    assert find("sklearn.externals.joblib.load").does is Does.LOAD_OBJECT


def test_the_runtime_library_is_known():
    exported = {name: getattr(leaklint.runtime, name) for name in leaklint.runtime.__all__}
    callables = [n for n, v in exported.items() if inspect.isfunction(v) or hasattr(v, "split")]
    assert [name for name in callables if not find(f"leaklint.runtime.{name}")] == []


def test_every_effect_has_a_handler():
    assert set(Does) == set(EFFECTS)
