"""Give held-out rows the codes that a `LabelEncoder` gave the training rows.

`transform` would raise on a category that training never saw; a look-up gives it -1.
"""

from leaklint.core.findings import Fix
from leaklint.fixes import editing, estimators, syntax, tables
from leaklint.fixes.case import Case
from leaklint.fixes.editing import require, sure
from leaklint.fixes.estimators import NEED_NON_NEGATIVE, Fit
from leaklint.fixes.history import history_of
from leaklint.fixes.reusing import training_fits
from leaklint.fixes.scope import Unit

_REFUSE_MINUS_ONE = (
    *NEED_NON_NEGATIVE,
    *("OneHotEncoder", "Embedding", "to_categorical", "inverse_transform", "bincount"),
)


def reuse_codes(case: Case) -> Fix:
    later = estimators.fit_of(case)
    scope, unit = later.scope, later.unit
    require([step.name for step in case.steps] == ["LabelEncoder"])
    require(later.method == "fit_transform" and len(later.data) == 1 and not unit.loops)
    require(not any(scope.uses_word(each, unit) for each in _REFUSE_MINUS_ONE))
    column = _column(later)
    earlier = sure(
        next((e for e in training_fits(case, later) if _is_twin(e, later, column)), None)
    )
    encoder = sure(earlier.variable)
    if later.variable:
        next_use = scope.readers(later.variable, unit)[:1]
        require(not any(_relies_on_fit(each, later.variable) for each in next_use))

    name = case.program.new_name((earlier.unit, "classes"), column, "classes")
    pandas = sure(editing.alias_of(scope, earlier.unit, "pandas"))
    line = f"{name} = {pandas}.Index({encoder}.classes_)"
    edits = (
        editing.insert_after(earlier.unit, [line]),
        editing.replace(unit, later.call, f"{name}.get_indexer({unit.code(later.data[0])})"),
    )
    return Fix("Use the training rows' codes, and -1 for a new category", edits)


def _column(fit: Fit) -> str:
    return sure(tables.one_column(fit.data[0]) if len(syntax.chain(fit.data[0])) == 2 else None)


def _is_twin(earlier: Fit, later: Fit, column: str) -> bool:
    if len(syntax.chain(earlier.data[0])) != 2 or tables.one_column(earlier.data[0]) != column:
        return False
    first, second = (
        history_of(fit.scope, sure(syntax.root_name(fit.data[0])), fit.unit, frozenset({column}))
        for fit in (earlier, later)
    )
    alone = earlier.unit.value is earlier.call
    return alone and first.given_presence().shapes == second.given_presence().shapes


def _relies_on_fit(unit: Unit, encoder: str) -> bool:
    used = {syntax.attribute_of(unit.parents[each]) for each in unit.reads(encoder)}
    return not used <= {"fit", "fit_transform"}
