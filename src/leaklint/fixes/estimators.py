"""Calls that fit a transformer or a clusterer, and whether it copes with rows it has not seen."""

import re
from typing import NamedTuple

import libcst as cst

from leaklint.domain.facts import Learns, Step
from leaklint.domain.names import words
from leaklint.domain.sites import Site
from leaklint.fixes import syntax
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.scope import Scope, Unit
from leaklint.library import lookup
from leaklint.library.api import Kind

APPLIES = {"fit_transform": "transform", "fit_predict": "predict"}
_FITS = frozenset({"fit", "partial_fit", "fit_on_texts", "adapt", *APPLIES})
_ONLY_FOR_ITS_OWN_ROWS = frozenset(
    """AgglomerativeClustering ClassicalMDS DBSCAN HDBSCAN MDS OPTICS SpectralBiclustering
    SpectralClustering SpectralCoclustering SpectralEmbedding TSNE KernelCenterer""".split()
)
NEED_NON_NEGATIVE = ("chi2", "CategoricalNB", "MultinomialNB", "ComplementNB", "NMF")
_WIDTHS = ("n_components", "k", "n_features_to_select", "n_clusters")
_FIXED_WIDTH = re.compile(
    r"input_(dim|shape)\s*=\s*[(\[]?\s*\d|(Input|Linear)\(\s*(shape\s*=\s*)?[(\[]?\s*\d"
    r"|reshape\(.*\b\d\d+"
)
_NAMES = {
    "Scaler": "scaler",
    "Imputer": "imputer",
    "Vectorizer": "vectorizer",
    "Select": "selector",
    "KMeans": "kmeans",
}


class Fit(NamedTuple):
    scope: Scope
    unit: Unit
    call: cst.Call
    estimator: cst.BaseExpression
    method: str
    data: list[cst.BaseExpression]

    @property
    def variable(self) -> str | None:
        return syntax.name_of(self.estimator)

    @property
    def constructor(self) -> cst.BaseExpression:
        """The expression that made the estimator, without a `.fit(...)` chained to it."""
        made = self.scope.definition(self.estimator, self.unit)[0]
        return sure(syntax.receiver(made)) if syntax.callee(made) in _FITS else made

    @property
    def chained(self) -> cst.Call | None:
        """The `transform` in `fit(X).transform(X)`."""
        around = list(self.unit.ancestors(self.call))[1:2]
        return next(
            (
                each
                for each in around
                if isinstance(each, cst.Call) and syntax.receiver(each) is self.call
            ),
            None,
        )


def fit_at(case: Case, site: Site) -> Fit:
    scope, unit, call = case.call_at(site)
    method, data = sure(syntax.callee(call)), syntax.positional(call)
    require(method in _FITS and data and len(data) == len(call.args) <= 2)
    return Fit(scope, unit, call, sure(syntax.receiver(call)), method, data)


def fit_of(case: Case) -> Fit:
    """The one call behind a finding, which must not also run on other rows."""
    require(case.is_one_call)
    return fit_at(case, case.steps[0].site)


def steps_of(case: Case, fit: Fit) -> list[Step]:
    return case.program.steps.get((fit.unit.statement, fit.call), [])


def require_new_rows_work(case: Case, fit: Fit) -> None:
    """An encoder raises on a category that it has not seen, unless it is told otherwise."""
    steps = steps_of(case, fit)
    require(_ONLY_FOR_ITS_OWN_ROWS.isdisjoint(step.name for step in steps))
    encoders = [
        step for step in steps if step.learns is Learns.CATEGORIES and step.name != "DictVectorizer"
    ]
    made = [node for node in syntax.walk(fit.constructor) if isinstance(node, cst.Call)]
    policies = [syntax.string_of(syntax.argument(call, None, "handle_unknown")) for call in made]
    require(len(encoders) <= sum(policy not in (None, "error") for policy in policies))
    if any(step.name == "MinMaxScaler" for step in steps):
        require(not any(fit.scope.uses_word(each, fit.unit) for each in NEED_NON_NEGATIVE))


def require_fewer_rows_work(case: Case, fit: Fit) -> None:
    """Fitted on fewer rows, a vectoriser gives fewer columns, and the code may count on them."""
    require_new_rows_work(case, fit)
    if not _has_fixed_width(case, fit):
        statements = case.program.document.statements
        require(not any(_FIXED_WIDTH.search(each.text) for each in statements))
        listed = (syntax.argument(call, None, "columns") for call in fit.unit.calls)
        require(not any(isinstance(each, cst.List) for each in listed))


def keeps_columns(case: Case, fit: Fit) -> bool:
    apis = [lookup.find(f"sklearn.{step.name}") for step in steps_of(case, fit)]
    return all(api and api.kind is Kind.SCALER for api in apis)


def _has_fixed_width(case: Case, fit: Fit) -> bool:
    made = fit.constructor
    if keeps_columns(case, fit) or not isinstance(made, cst.Call):
        return keeps_columns(case, fit)
    return isinstance(syntax.argument(made, 0, *_WIDTHS), cst.Integer)


def name_for(case: Case, unit: Unit, constructor: cst.BaseExpression) -> str:
    """A variable for an estimator that had none."""
    kind = sure(syntax.callee(constructor))
    usual = next((name for word, name in _NAMES.items() if word in kind), "_".join(words(kind)))
    return case.program.new_name((unit, constructor), usual)


def refits(unit: Unit, name: str) -> bool:
    methods = (
        syntax.callee(c) or "" for c in unit.calls if syntax.name_of(syntax.receiver(c)) == name
    )
    return unit.binds(name) or any("fit" in each or each == "set_params" for each in methods)
