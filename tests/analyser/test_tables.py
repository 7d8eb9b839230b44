"""The library tables, against the installed libraries' own lists and tags."""

import ast
import inspect
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from imblearn.utils.testing import all_estimators as imblearn_estimators
from sklearn import base, model_selection
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401
from sklearn.utils import all_estimators, get_tags

import leaklint.effects
import leaklint.runtime
from leaklint.domain.rows import Style
from leaklint.effects.calls.call import EFFECTS
from leaklint.interpret import machine  # noqa: F401 (registers every effect)
from leaklint.library.api import Does, Kind
from leaklint.library.lookup import FRAMEWORKS, every_row, find, method
from leaklint.library.signatures import Parameter, parameters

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


def test_a_signature_gives_positions_keywords_and_defaults():
    assert parameters("data, _, n|k as count=5, *, seed") == {
        "data": Parameter(0, ("data",)),
        "count": Parameter(2, ("n", "k"), 5),
        "seed": Parameter(None, ("seed",)),
    }


def test_a_later_signature_adds_keywords_and_takes_over_positions():
    found = parameters("data, axis=0, how", "*, dim as axis", "data, size")
    assert found["axis"] == Parameter(None, ("dim", "axis"), 0)
    assert (found["size"].position, found["how"].position) == (1, 2)


def test_a_method_follows_its_receivers_library():
    assert method("subtract", "pyspark").does is Does.OTHER_POSITIONS
    assert method("subtract", "pandas").does is method("subtract").does is Does.ELEMENTWISE


@pytest.mark.parametrize(
    "names_in",
    [
        lambda each: each.packages.split(),
        lambda each: each.aliases,
        lambda each: each.methods,
        lambda each: " ".join(each.verbs.values()).split(),
        lambda each: " ".join(each.attributes.values()).split(),
    ],
    ids=["packages", "aliases", "methods", "verbs", "attributes"],
)
def test_no_two_frameworks_claim_one_name(names_in):
    counts = Counter(name for each in FRAMEWORKS for name in names_in(each))
    assert [name for name, count in counts.items() if count > 1] == []


def test_the_tables_give_the_roles_that_effects_ask_for():
    """A misspelt role, on either side, would silently read as a missing argument."""
    apis = [api for _, api in every_row()]
    apis += [api for each in FRAMEWORKS for api in each.graph_methods.values()]
    routines = [routine for api in apis for routine in api.routines.values()]
    signatures = [each.keywords for each in FRAMEWORKS] + [each.signature for each in routines]
    given = {role for api in apis for role in api.parameters} | parameters(*signatures).keys()
    files = Path(leaklint.effects.__file__).parent.rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    asked = {
        node.args[0].value
        for node in nodes
        if isinstance(node, ast.Call)
        and getattr(node.func, "attr", "") in ("arg", "constant", "data", "flag", "keywords")
        and isinstance(getattr(next(iter(node.args), None), "value", None), str)
    }
    mentioned = {node.value for node in nodes if isinstance(node, ast.Constant)}
    passes = [each for routine in routines for each in routine.passes]
    mentioned |= {role for each in passes for role in (each.batches, each.loader)}
    assert asked - given == {"opaque"}  # the settings give it
    assert given - mentioned == {"guesses", "needs_import"}  # read outside the effects
