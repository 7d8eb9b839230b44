"""Whether two tables hold the same rows in the same order.

The analyser follows sides of a split, to which `dropna` or a sort makes no difference. Picking
rows by position needs more, so only operations known to keep every row in place are passed.
"""

from functools import lru_cache
from typing import NamedTuple

import libcst as cst

from leaklint.fixes import syntax, tables
from leaklint.fixes.changes import Change, changes_before, changes_on_earlier_passes, changes_to
from leaklint.fixes.editing import require, sure
from leaklint.fixes.scope import Scope, Unit

_ROW_BY_ROW_METHODS = frozenset(
    """abs apply applymap as_matrix assign astype bfill clip copy ffill fillna insert interpolate
    map mask pop rename replace reset_index round select_dtypes set_index to_frame to_list
    to_numpy toarray todense tolist where""".split()
)
_ROW_BY_ROW_FUNCTIONS = frozenset(
    """DataFrame Series array asarray exp get_dummies list log log1p minmax_scale nan_to_num
    normalize pad_sequences scale sqrt to_categorical""".split()
)
_TRANSFORMS = frozenset({"transform", "fit_transform", "texts_to_sequences"})
_SIDE_BY_SIDE = frozenset({"hstack", "column_stack"})
_FLATTENERS = frozenset({"ravel", "flatten", "reshape"})
_MAX_DEPTH = 160


class Placed(NamedTuple):
    node: cst.BaseExpression
    unit: Unit


class Layout(NamedTuple):
    """The rows that `node` gave at `unit`, or only the first `limit` of them."""

    unit: Unit | None
    node: cst.CSTNode | str
    limit: Placed | None = None

    @property
    def whole(self) -> "Layout":
        return self._replace(limit=None)

    @property
    def key(self) -> tuple["Layout", object]:
        """Equal for two slices that end at the same literal."""
        end = self.limit and self.limit.node
        return self.whole, end.value if isinstance(end, cst.Integer) else self.limit

    @property
    def members(self) -> list[cst.BaseExpression]:
        """The tables that were stacked to make these rows."""
        return tables.stacked(self.node) if isinstance(self.node, cst.BaseExpression) else []


def layout_of(scope: Scope, node: cst.BaseExpression, at: Unit) -> Layout:
    try:
        return _tracer_of(scope).of(node, at)
    except Exception:
        # What a tracer concluded on the way may rest on the very thing that it failed to show.
        _tracer_of.cache_clear()
        raise


@lru_cache(maxsize=4)
def _tracer_of(scope: Scope) -> "_Tracer":
    return _Tracer(scope)


def leading_member(scope: Scope, stack: Layout) -> Layout | None:
    members = stack.members
    return layout_of(scope, members[0], stack.unit) if members and stack.unit else None


def counted_rows(scope: Scope, number: cst.BaseExpression, at: Unit) -> Layout | None:
    """The rows that `len(table)`, `table.shape[0]` or a variable holding one counts."""
    number, at = scope.definition(number, at)
    if isinstance(number, cst.Call) and syntax.name_of(number.func) == "len" and number.args:
        return layout_of(scope, number.args[0].value, at)
    if isinstance(number, cst.Subscript) and isinstance(number.value, cst.Attribute):
        index = syntax.index_of(number)
        if number.value.attr.value == "shape" and isinstance(index, cst.Integer):
            return layout_of(scope, number.value.value, at) if index.value == "0" else None
    return None


class _Tracer:
    def __init__(self, scope: Scope, depth: int = 0) -> None:
        self._scope = scope
        self._known: dict[Placed, Layout] = {}
        self._behind: dict[tuple[str, Change], Change | None] = {}
        self._looped: set[tuple[str, Unit]] = set()
        require(depth < _MAX_DEPTH)
        self._depth = depth

    def of(self, node: cst.BaseExpression, at: Unit) -> Layout:
        if (key := Placed(node, at)) not in self._known:
            self._depth += 1
            require(self._depth < _MAX_DEPTH)
            self._known[key] = self._traced(node, at) or Layout(at, node)
            self._depth -= 1
        return self._known[key]

    def _traced(self, node: cst.BaseExpression, at: Unit) -> Layout | None:
        if isinstance(node, cst.Name):
            return self._of_variable(node.value, at)
        if isinstance(node, cst.Attribute):
            return None if node.attr.value in ("T", "columns") else self.of(node.value, at)
        if isinstance(node, cst.Subscript):
            return self._of_subscript(node, at)
        if isinstance(node, cst.BinaryOperation):
            scales = isinstance(node.operator, cst.Subtract | cst.Divide)
            return self.of(node.left, at) if scales else None
        sources = self._sources(node) if isinstance(node, cst.Call) else []
        layouts = {self.of(each, at) for each in sources}
        return layouts.pop() if len(layouts) == 1 else None

    def _of_variable(self, name: str, at: Unit) -> Layout:
        found = self._on_first_pass(name, at)
        if at.loops and (key := (name, at.loops[0])) not in self._looped:
            # If no pass changes the rows, given that the earlier ones did not, then none does.
            self._looped.add(key)
            for change in changes_on_earlier_passes(self._scope, name, at):
                if change.rebinds:
                    require(self.of(sure(value_for(change.unit, name)), change.unit) == found)
                else:
                    require(self._keeps_rows(change))
        return found

    def _on_first_pass(self, name: str, at: Unit) -> Layout:
        change = self._last_to_matter(name, at)
        if change is None:
            return Layout(None, name)
        unit = change.unit
        value = value_for(unit, name) if change.rebinds else None
        if value is None:
            return Layout(unit, name)
        found = self.of(value, unit)
        certain = unit.always_precedes(at) or found == self._of_variable(name, unit)
        return found if certain else Layout(unit, name)

    def _last_to_matter(self, name: str, at: Unit) -> Change | None:
        """The latest change that binds a variable anew or may move its rows."""
        passed, found = [], None
        for change in changes_before(self._scope, name, at):
            if (name, change) in self._behind:
                found = self._behind[name, change]
                break
            if change.rebinds or not self._keeps_rows(change):
                found = change
                break
            passed.append((name, change))
        self._behind.update(dict.fromkeys(passed, found))
        return found

    def _keeps_rows(self, change: Change) -> bool:
        unit, write = change
        if write is None:
            helpers = [call for call in unit.calls if isinstance(call.func, cst.Name)]
            return all(self._helper_keeps_rows(call, returned=False) for call in helpers)
        target = write.target
        calls = [call for call in unit.calls if syntax.receiver(call) is target]
        if calls:
            return all(self._sources(call) == [target] for call in calls)
        if isinstance(unit.node, cst.AugAssign) and isinstance(target, cst.Name):
            return isinstance(unit.node.operator, cst.SubtractAssign | cst.DivideAssign)
        if isinstance(unit.node, cst.Del):
            return bool(tables.selected(target))
        # `df.loc[label] = row` may add a row.
        if isinstance(target, cst.Subscript) and syntax.attribute_of(target.value) == "loc":
            return len(target.slice) > 1 or isinstance(syntax.index_of(target), cst.Comparison)
        return not isinstance(unit.node, cst.Expr)

    def _helper_keeps_rows(self, call: cst.Call, *, returned: bool) -> bool:
        """Whether a function of this file leaves the rows of its first argument in place."""
        definitions = self._scope.module.changes(syntax.name_of(call.func) or "")
        if len(definitions) != 1 or not isinstance(
            function := definitions[0].node, cst.FunctionDef
        ):
            return False
        if function.decorators or not function.params.params or not syntax.positional(call):
            return False
        inner = self._scope.module.inner(definitions[0].statement, function)
        tracer = _Tracer(inner, self._depth + _MAX_DEPTH // 4)
        changes = [c for name in inner.parameters for c in changes_to(inner, name) if not c.rebinds]
        if not all(map(tracer._keeps_rows, changes)):
            return False
        given = Layout(None, function.params.params[0].name.value)
        results = [(u.node.value, u) for u in inner.units if isinstance(u.node, cst.Return)]
        same = [value is not None and tracer.of(value, unit) == given for value, unit in results]
        return not returned or (bool(same) and all(same))

    def _of_subscript(self, node: cst.Subscript, at: Unit) -> Layout | None:
        rows = node.slice[0].slice
        if isinstance(rows, cst.Slice):
            starts = rows.lower is None or (
                isinstance(rows.lower, cst.Integer) and rows.lower.value == "0"
            )
            if not starts or rows.step:
                return None
            found = self.of(node.value, at)
            if rows.upper is None:
                return found
            by_label = syntax.attribute_of(node.value) == "loc"
            if by_label or found.limit:
                return None
            first = leading_member(self._scope, found)
            if first and first == counted_rows(self._scope, rows.upper, at):
                return first
            return found._replace(limit=Placed(rows.upper, at))
        index = syntax.index_of(node)
        plain = syntax.attribute_of(node.value) not in ("loc", "iloc") and len(node.slice) == 1
        return self.of(node.value, at) if plain and index and self._are_labels(index, at) else None

    def _are_labels(self, node: cst.BaseExpression, at: Unit) -> bool:
        """Whether an index names columns, as against being a mask or positions."""
        if isinstance(node, cst.Name):
            unit = self._scope.binding(node.value, at)
            if unit and isinstance(unit.node, cst.For):
                return self._are_labels(unit.node.iter, unit)
            value = value_for(unit, node.value) if unit else None
            return bool(unit and value and self._are_labels(value, unit))
        if isinstance(node, cst.ListComp):
            plain = isinstance(node.elt, cst.Name)
            return plain and self._are_labels(node.for_in.iter, at)
        if isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Add):
            return self._are_labels(node.left, at)
        if isinstance(node, cst.Call) and syntax.name_of(node.func) == "list" and node.args:
            return self._are_labels(node.args[0].value, at)
        if items := syntax.elements_of(node):
            return all(syntax.string_of(each) is not None for each in items)
        links = map(syntax.attribute_of, syntax.chain(node))
        return syntax.string_of(node) is not None or "columns" in links

    def _sources(self, call: cst.Call) -> list[cst.BaseExpression]:
        """The tables whose rows a call keeps, provided that they all have the same."""
        name, owner = syntax.callee(call), syntax.receiver(call)
        first = syntax.argument(call, 0, "data")
        if tables.is_function(call):
            stacks = name in ("concat", "concatenate")
            if name in _SIDE_BY_SIDE or (stacks and tables.is_across_columns(call)):
                return syntax.elements_of(first)
            keeps = name in _ROW_BY_ROW_FUNCTIONS
            if self._scope.module.defines(name or ""):
                keeps = self._helper_keeps_rows(call, returned=True)
            return [first] if first and keeps else []
        if owner is None:
            return []
        if name in _TRANSFORMS:
            return [first] if first else []
        if name == "join":
            return [owner, first] if first and len(call.args) == 1 else []
        if name in _FLATTENERS:
            columns = tables.columns_in(owner)
            sizes = [syntax.shape(each)[-1] for each in syntax.positional(call)]
            return [owner] if columns and len(columns) == 1 and sizes in ([], ["1", "1"]) else []
        by_column = name == "dropna" and tables.is_across_columns(call, 0)
        keeps = name in _ROW_BY_ROW_METHODS or by_column or tables.drops_columns(call)
        return [owner] if keeps else []


def value_for(unit: Unit, name: str) -> cst.BaseExpression | None:
    if isinstance(unit.target, cst.Name):
        return unit.value
    targets, values = syntax.elements_of(unit.target), syntax.elements_of(unit.value)
    pairs = zip(targets, values, strict=True) if len(targets) == len(values) else ()
    return next((value for target, value in pairs if syntax.name_of(target) == name), None)
