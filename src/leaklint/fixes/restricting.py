"""Let a step learn from the training rows alone, and leave it where it is."""

import libcst as cst

from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.domain.rows import covers
from leaklint.fixes import editing, estimators, syntax, tables
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.estimators import APPLIES, Fit
from leaklint.fixes.splits import HoldOut


def fit_on_training_member(case: Case) -> Fix:
    """`fit(vstack([train, test]))` becomes `fit(train)`."""
    fit = _fit(case)
    require(fit.method not in APPLIES and not fit.chained)
    texts, edits = [], []
    for given in fit.data:
        value, unit = fit.scope.definition(given, fit.unit)
        member = _training_member(case, tables.stacked(value))
        if unit is not fit.unit:
            name = sure(syntax.name_of(given))
            require(fit.scope.is_steady(syntax.variables(member) - {name}, unit, fit.unit))
            require(fit.scope.readers(name, unit) == [fit.unit] and len(fit.unit.reads(name)) == 1)
            require(name not in syntax.variables(member))
            edits.append(editing.remove(unit))
        texts.append(unit.code(member))
    return Fix(f"Fit on `{texts[0]}` alone", (*edits, *_refitted(fit, texts)))


def _training_member(case: Case, members: list[cst.BaseExpression]) -> cst.BaseExpression:
    rows, facts = case.steps[0].rows, case.record.facts
    require(len(members) == len(rows))
    held_out = tuple(each for exposure in case.exposures for each in exposure.held_out)
    kept = [
        member
        for member, segment in zip(members, rows, strict=True)
        if not covers(held_out, (segment,)) and not facts.is_held_out(segment)
    ]
    require(len(kept) == 1)
    return kept[0]


def fit_on_training_side(case: Case) -> Fix:
    """After the split, `fit(X)` becomes `fit(X_train)`."""
    fit = _fit(case)
    earlier = [
        each for each in fit.scope.with_word("train_test_split") if tables.is_split(each.value)
    ]
    unit = sure(next((each for each in reversed(earlier) if each.always_precedes(fit.unit)), None))
    split = HoldOut(fit.scope, unit, cst.ensure_type(unit.value, cst.Call))
    arrays = {syntax.shape(each): each for each in split.arrays}
    texts = [split.sides(sure(arrays.get(syntax.shape(each))))[0] for each in fit.data]
    require(fit.scope.is_steady(syntax.variables(*fit.data), unit, fit.unit))
    require(fit.scope.is_steady(set(texts), fit.scope.units[unit.position + 1], fit.unit))
    return Fix(f"Fit on `{texts[0]}` alone", tuple(_refitted(fit, texts)))


def _fit(case: Case) -> Fit:
    fit = estimators.fit_of(case)
    estimators.require_fewer_rows_work(case, fit)
    # These describe the rows of the fit, of which there would be fewer than the code expects.
    own_rows = ("labels_", "embedding_", "negative_outlier_factor_")
    require(not any(map(fit.scope.has_word, own_rows)))
    return fit


def _refitted(fit: Fit, texts: list[str]) -> list[Edit]:
    """Fit on other data. What the call used to apply the estimator to, it still does."""
    unit, call = fit.unit, fit.call
    if fit.method not in APPLIES:
        return [editing.replace(unit, *each) for each in zip(fit.data, texts, strict=True)]
    edits = [editing.rename_method(unit, call, f"fit({', '.join(texts)}).{APPLIES[fit.method]}")]
    return edits + [editing.remove_argument(unit, call, each) for each in call.args[1:]]
