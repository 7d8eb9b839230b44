"""What a library call gives, in terms of what it was given."""

from collections.abc import Sequence
from dataclasses import replace

import libcst as cst

from leaklint.domain.values import Const, Entries, Items
from leaklint.effects.values.objects import Estimator
from leaklint.effects.values.properties import is_moment
from leaklint.interpret.journal.contents import (
    AS_READ,
    Contents,
    Form,
    RowOrder,
    Term,
    stacked,
    term,
    unique,
)
from leaklint.interpret.journal.entries import Event
from leaklint.library import guarantees, protocol
from leaklint.library.api import Does, Kind, Verb

_FORMS = {"pandas": Form.FRAME, "numpy": Form.ARRAY}
_SAME_CALL = {"fit_transform": "transform", "fit_predict": "predict"}
# Options that change no value.
_INCIDENTAL = frozenset({"inplace", "copy", "random_state", "n_jobs", "verbose"})


def constant(event: Event | None, default: object = None) -> object:
    """The value of an argument that is surely a constant, and else the argument itself."""
    if event is None:
        return default
    return event.value.value if isinstance(event.value, Const) and event.contents.names else event


def options(call: Event, skipping: Sequence[Event], outside: Sequence[Term] = ()) -> Term:
    """`outside` are the variables that a function given to the call has read."""
    given = [each.contents.whole for each in call.arguments if each not in skipping]
    named = sorted(
        (name, each.contents.whole)
        for name, each in call.keywords.items()
        if name not in _INCIDENTAL and each not in skipping
    )
    return term(_SAME_CALL.get(call.name, call.name), given, named, outside)


def of_function(call: Event, subject: Event | None, package: str, how: Term) -> Contents:
    """`subject` is the receiver of a method, or the first argument of a function."""
    does = call.does
    if does in guarantees.READ_DATA:
        # Options such as `decimal=` or `usecols=` may change the values and the columns.
        form = _FORMS.get(package, Form.OTHER) if does is not Does.DATASET else Form.OTHER
        form = Form.OTHER if "chunksize" in call.keywords else form
        path = subject.contents.whole if subject else unique()
        rest = AS_READ if len(call.arguments) + len(call.keywords) <= 1 else how
        return Contents(rest, files=frozenset({path}), order=RowOrder(), form=form)
    if subject is None:
        return Contents(order=RowOrder())
    table = subject.contents
    first = int(subject is not call.receiver)
    across = constant(call.argument(None, "axis"), 0) not in (0, "index")
    if does in guarantees.STACK_ROWS and (stack := _stack(call, subject, package, across=across)):
        return stack
    if does in guarantees.CHOOSE_ROWS and not across and call.name != "filter":
        if does is not Does.DROP_MISSING or not call.arguments:
            sorts = does is Does.SORT
            return replace(table, order=RowOrder()) if sorts else table.with_other_rows()
    if does is Does.DROP and subject is call.receiver:
        return _dropped(call, table, how, across=across)
    if call.name in ("copy", "deepcopy"):
        return table
    if does in (Does.RESET_INDEX, Does.SET_INDEX):
        is_plain = does is Does.RESET_INDEX and constant(call.argument(None, "drop")) is True
        return table if is_plain else replace(table, layout=term(table.layout, how))
    if does is Does.FILL and call.name == "fillna":
        return _filled(call, table, how)
    if does is Does.GROUP:
        return replace(table.each_column(lambda old: term(old, how)), order=RowOrder())
    if does in guarantees.KEEP_COLUMNS or (does is Does.ARRAY and call.name != "reshape"):
        result = table.each_column(lambda old: term(old, how))
        # A scikit-learn function gives an array, and a NumPy one may give either.
        keeps_form = not first and does is not Does.ARRAY and not call.name.startswith("to")
        is_array = does is Does.ARRAY and package != "scipy" and "list" not in call.name
        form = table.form if keeps_form or does is Does.TO_TIME else Form.OTHER
        return replace(result, form=Form.ARRAY if is_array else form)
    return _reshaped(call, table, package, how)


def _reshaped(call: Event, table: Contents, package: str, how: Term) -> Contents:
    does = call.does
    layout = unique() if does in guarantees.DATA_DECIDES_COLUMNS else term(table.layout, how)
    if does is Does.DUMMIES and table.form is Form.FRAME:
        return replace(table, layout=layout)
    if call.name == "get_dummies" and table.form is Form.SERIES:
        return Contents(term("0 or 1"), layout=layout, order=table.order, form=Form.FRAME)
    if does is Does.MERGE and table.form is Form.FRAME and call.receiver and call.arguments:
        return _beside(table, [call.arguments[0].contents], layout)
    keeps_rows = does in guarantees.KEEP_ROWS and does is not Does.REINDEX
    keeps_rows |= does is Does.FRAME and table.order is not None
    form = Form.ARRAY if package == "numpy" and does is Does.ARRAY else Form.OTHER
    if call.name == "DataFrame" and package == "pandas":
        form = Form.FRAME
    elif call.receiver and does in (Does.ASSIGN, Does.RENAME, Does.SOME_COLUMNS, Does.ARRAY):
        form = table.form
    # A table made from lists or numbers is where its rows begin.
    is_known = does is not None and (table.order or does is Does.FRAME)
    order = table.order if keeps_rows else RowOrder() if is_known else None
    # Unlike a mean, a count or a sum is in proportion to the rows.
    is_total = does in (Does.LENGTH, Does.TOTAL) and call.data is None
    is_unknown = does is None or is_total or does in guarantees.VARY
    rest = unique() if is_unknown else term(table.whole, how, _filters(call))
    return Contents(rest, layout=layout, files=table.files, order=order, form=form)


def _filters(call: Event) -> list[object]:
    """The mean of the rows that pass one test is not that of the rows that pass another."""
    data = next((each.data for each in call.operands if each.data), None)
    if data is None or data.grouping or call.does not in (Does.STATISTIC, Does.QUANTILE):
        return []
    parts = (part for segment in data.rows for part in segment.path)
    return [(part.cut, hash(part.side)) for part in parts if not part.split.random]


def _beside(table: Contents, others: Sequence[Contents], layout: Term) -> Contents:
    """A column that `table` does not list may now be one of the others'."""
    rest = term(table.rest, [each.values for each in others])
    files = table.files.union(*(each.files for each in others))
    return replace(table.with_other_rows(), rest=rest, layout=layout, files=files)


def _stack(call: Event, subject: Event, package: str, *, across: bool) -> Contents | None:
    listed = subject.held.made
    if subject is call.receiver:
        call.members = [subject, *call.arguments[:1]]
    elif len(call.arguments) == 1 and listed and isinstance(listed.node, cst.List | cst.Tuple):
        is_plain = all(type(each) is cst.Element for each in listed.node.elements)
        # The list may have been made before its tables last changed.
        fresh = all(each.held.now is each.contents for each in (listed, *listed.operands))
        call.members = listed.operands if is_plain and (fresh or listed is subject) else []
    if across and package == "pandas" and call.members and "keys" not in call.keywords:
        first, *others = (each.contents for each in call.members)
        call.members = []
        layout = term([each.whole for each in (first, *others)])
        return _beside(first, others, layout) if first.form is Form.FRAME else None
    if across or call.name == "stack" or "join" in call.keywords or "keys" in call.keywords:
        call.members = []
    if not call.members:
        return None
    stack = stacked([each.contents for each in call.members])
    is_pandas = package == "pandas" or subject is call.receiver
    return stack if is_pandas else replace(stack, form=_FORMS.get(package, Form.OTHER))


def _dropped(call: Event, table: Contents, how: Term, *, across: bool) -> Contents:
    across |= constant(call.argument(1), 0) != 0 or "columns" in call.keywords
    if not across:
        return table.with_other_rows()
    labels = call.argument(0, "columns", "labels")
    if labels and labels.contents.names and "index" not in call.keywords:
        return table.drop(labels.contents.names)
    changed = table.each_column(lambda old: term(old, how))
    changed = changed.with_other_rows() if "index" in call.keywords else changed
    return replace(changed, layout=term(table.layout, how))


def _filled(call: Event, table: Contents, how: Term) -> Contents:
    """`df.fillna({"a": v})` and `df["a"].fillna(v)` do the same to that column."""
    filler = call.argument(0, "value")
    if filler is None or len(call.arguments) + len(call.keywords.keys() - _INCIDENTAL) > 1:
        return table.each_column(lambda old: term(old, how))
    if isinstance(filler.value, Entries) and filler.contents.rest == term():
        for name, value in filler.contents.columns.items():
            table = table.assign(name, filled(table.column(name), value))
        return table
    return table.each_column(lambda old: filled(old, filler.contents.values))


def filled(column: Term, filler: Term) -> Term:
    return term("fillna", column, filler)


def of_estimator(call: Event, owner: Event, estimator: Estimator) -> Contents:
    """A fit is left out of the term: tables that one kind of step scaled are in the same units."""
    data = call.argument(0, "X", "x")
    if data is None or protocol.VERBS.get(call.name) not in _GIVE_ROWS:
        return Contents()
    made = owner.held.history[0][1].whole
    how = term(made, _SAME_CALL.get(call.name, call.name))
    table = data.contents
    if estimator.kind is Kind.SCALER or estimator.api.takes_labels:
        return replace(table.each_column(lambda old: term(old, how)), form=Form.ARRAY)
    # What the columns mean, and how many there are, depends on the fit.
    fit = owner.held.now.whole
    return Contents(term(table.whole, how, fit), layout=fit, order=table.order)


_GIVE_ROWS = frozenset({Verb.FIT_TRANSFORM, Verb.FIT_PREDICT, Verb.TRANSFORM, Verb.PREDICT})


def of_operator(symbol: str, operands: Sequence[Event]) -> Contents:
    tables = [each for each in operands if each.data or each.contents.order]
    if len(tables) == 1 and symbol != "MatrixMultiply" and not isinstance(tables[0].value, Items):
        # The days since each row's stamp are in the same units as of any moment.
        is_age = symbol == "Subtract" and is_moment(operands[0].value)
        terms = [None if is_age or each is tables[0] else each.contents.whole for each in operands]
        return tables[0].contents.each_column(lambda old: term(old, symbol, terms))
    rest = term(symbol, [each.contents.whole for each in operands])
    if not tables:
        return Contents(rest)
    # pandas aligns two tables by their labels, which may reorder the rows.
    first = tables[0].contents
    orders = [each.contents.order for each in tables]
    is_paired = all(each is first.order for each in orders)
    order = first.order if is_paired else RowOrder() if all(orders) else None
    return Contents(rest, layout=first.layout, files=first.files, order=order, form=first.form)
