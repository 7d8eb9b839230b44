"""Evaluates the expressions of a query to columns and scalars."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from math import inf

from sqlglot import exp

from leaklint.domain import names
from leaklint.domain.data import MYSTERY, Column, Data, Grouping, Nature, Reach, mix
from leaklint.domain.facts import Learns, Step
from leaklint.domain.linear import ONE
from leaklint.domain.rows import Style
from leaklint.domain.values import Const, Derived, Items, Table, Value
from leaklint.effects.calls.call import EFFECTS, Call
from leaklint.effects.sql.templates import HOLE, Template
from leaklint.effects.tables import masks, operators, statistics
from leaklint.effects.time import moments, time_series
from leaklint.effects.time.time_series import EARLIER, TRAILING, Frame
from leaklint.effects.values.properties import column_of, is_moment, number_of
from leaklint.library.api import Does

_OPERATORS: dict[type, str] = {
    **{exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.And: "&", exp.Or: "|"},
    **{exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">=", exp.EQ: "==", exp.NEQ: "!="},
}
# Each aggregate, as the method of tables that does the same.
_AGGREGATES: dict[type, str] = {
    **{exp.Max: "max", exp.Min: "min", exp.Avg: "mean", exp.Median: "median", exp.Sum: "sum"},
    **{exp.Count: "count", exp.CountIf: "count", exp.ApproxDistinct: "count"},
}
_TO_TIME = (
    *(exp.Date, exp.Timestamp, exp.Datetime, exp.DateTrunc, exp.TimestampTrunc, exp.StrToDate),
    *(exp.StrToTime, exp.TsOrDsToDate, exp.TsOrDsToTimestamp, exp.TimeStrToTime),
)
_NOW = (exp.CurrentDate, exp.CurrentTimestamp, exp.CurrentDatetime)
_DIFFERENCES = (exp.DateDiff, exp.TimestampDiff, exp.DatetimeDiff, exp.MonthsBetween)
_LATER = (exp.DateAdd, exp.TimestampAdd, exp.DatetimeAdd, exp.TsOrDsAdd)
_EARLIER = (exp.DateSub, exp.TimestampSub, exp.DatetimeSub)
_CALENDAR = (exp.Extract, exp.Year, exp.Month, exp.Week, exp.Day, exp.DayOfWeek, exp.TimeToStr)


@dataclass
class Relation:
    """A query's result. One with no rows of its own, such as `SELECT max(ts)`, is its scalars."""

    data: Data | None
    scalars: dict[Hashable, Value] = field(default_factory=dict)


@dataclass
class QueryScope:
    """The rows that an expression is evaluated on, and the names that it can use."""

    call: Call
    template: Template
    subquery: Callable[[exp.Expr], Relation]
    data: Data
    sources: dict[str, Relation] = field(default_factory=dict)
    aliases: dict[Hashable, Value] = field(default_factory=dict)
    windows: dict[str, exp.Expr] = field(default_factory=dict)

    def do(self, does: Does, *args: Value, **kwargs: Value) -> Value:
        return EFFECTS[does](replace(self.call.read_as(does), args=args, kwargs=kwargs))

    def binary(self, symbol: str, left: Value, right: Value) -> Value:
        return operators.binary(self.call.state, symbol, left, right, self.call.site)

    def where(self, condition: exp.Expr) -> "QueryScope":
        """The scope with only the rows for which the condition holds."""
        condition = condition.unnest()
        if isinstance(condition, exp.And):
            return self.where(condition.left).where(condition.right)
        mask, state, site = self.value(condition), self.call.state, self.call.site
        if isinstance(mask, Const):
            return self
        if isinstance(mask, Table) and (mask.data.picks or isinstance(condition, exp.Like)):
            return replace(self, data=masks.selected(state, self.data, mask.data, site))
        return self.thinned()

    def thinned(self) -> "QueryScope":
        """The scope with some of its rows, we do not know which."""
        data = masks.unseen_selection(self.call.state, self.data, Derived(), self.call.site)
        return replace(self, data=data)

    def value(self, node: exp.Expr | None) -> Value:
        if node is None or isinstance(node, exp.Null | exp.Star):
            return Const(None)
        if isinstance(node, exp.Column | exp.Literal | exp.Var) and HOLE.search(node.name):
            return self._parameter(node.name)
        if isinstance(node, exp.Column):
            return self._column(node)
        if isinstance(node, exp.Literal | exp.Boolean):
            return Const(_literal(node))
        if isinstance(node, exp.Subquery | exp.Exists):
            return self._of_subquery(node)
        if isinstance(node, exp.Paren | exp.Alias | exp.Ordered | exp.IgnoreNulls):
            return self.value(node.this)
        if isinstance(node, exp.Window):
            return self._window(node)
        if isinstance(node, exp.Filter):
            return self.where(node.expression.this).value(node.this)
        if isinstance(node, exp.AggFunc):
            return self._aggregate(node)
        return self._operation(node) or self._time(node) or self._rowwise(node)

    def _parameter(self, text: str) -> Value:
        if text not in self.template.parameters:
            return Derived()  # it is only a part of a string or of a name
        name, value = self.template.parameters[text]
        return self._as_time(value) if names.is_as_of(name) else value

    def _column(self, node: exp.Column) -> Value:
        name, named = node.name, self.sources.get(node.table.lower())
        for source in [named] if named else self.sources.values():
            if name in source.scalars:
                return source.scalars[name]
            if source.data and (named or name in source.data.columns):
                return self._series(source.data.column(name), name)
        return self.aliases.get(name) or self._series(self.data.column(name), name)

    def _series(self, column: Column, name: Hashable = None) -> Table:
        self.data.mention([name])
        return Table(self.data.holding(column, name))

    def _of_subquery(self, node: exp.Expr) -> Value:
        found = self.subquery(node.this)
        if found.data is None:
            return next(iter(found.scalars.values()), Derived())
        return Derived(found.data.whole.reaching(Reach.GROUP).tainted([self._lookup(found.data)]))

    def _lookup(self, data: Data) -> Step:
        """Being among the rows of a subquery is a summary of those rows."""
        return Step(self.call.site, "a subquery", Learns.DESCRIPTION, data)

    def _operation(self, node: exp.Expr) -> Value | None:
        if symbol := _OPERATORS.get(type(node)):
            left, right = self.value(node.this), self.value(node.expression)
            if symbol == "-" and is_moment(left) and _is_column(right):
                right = self._as_time(right)
            return self._compared(symbol, left, right)
        if isinstance(node, exp.Not | exp.Neg):
            symbol = "~" if isinstance(node, exp.Not) else "-"
            return operators.unary(self.call.state, symbol, self.value(node.this), self.call.site)
        if isinstance(node, exp.Between):
            column, low, high = (self.value(node.args[key]) for key in ("this", "low", "high"))
            ends = self._compared(">=", column, low), self._compared("<=", column, high)
            return self.binary("&", *ends)
        if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
            does = Does.IS_PRESENT if node.args.get("negate") else Does.IS_MISSING
            tested = self.value(node.this)
            result = self.do(does, tested)
            # After an outer join, a missing value tells that the other table had no such row.
            taints = column_of(tested).taints
            return Table(result.data.tainted(taints)) if isinstance(result, Table) else result
        if isinstance(node, exp.In):
            listed = [
                self.value(each) for each in (node.args.get("query"), *node.expressions) if each
            ]
            return self.do(Does.IS_IN, self.value(node.this), Items(listed))
        return None

    def _compared(self, symbol: str, left: Value, right: Value) -> Value:
        result = self.binary(symbol, left, right)
        picks = result.data.picks if isinstance(result, Table) and symbol[0] in "<>" else None
        scalar, is_upper = (
            (right, symbol[0] == "<") if isinstance(left, Table) else (left, symbol[0] == ">")
        )
        # A column's name need not show that it holds times, and its type is out of sight.
        if picks and is_upper and not isinstance(scalar, Const) and (bound := number_of(scalar)):
            for part in picks[0][0].path[-1:] if picks[0] else ():
                if part.split.style is Style.VALUE:
                    part.split.may_end_at += (bound,)
        return result

    def _time(self, node: exp.Expr) -> Value | None:
        function = node.name.lower() if isinstance(node, exp.Anonymous) else ""
        if isinstance(node, _NOW) or function in ("now", "getdate"):
            return self.do(Does.NOW)
        if function in ("julianday", "datetime") and len(node.expressions) == 1:
            return self._as_time(self.value(node.expressions[0]))
        if isinstance(node, exp.Cast):
            value = self.value(node.this)
            return self._as_time(value) if node.to.is_type(*exp.DataType.TEMPORAL_TYPES) else value
        if isinstance(node, exp.Date) and (node.args.get("zone") or node.expressions):
            return moments.moment(None)  # SQLite's modifiers move the date
        if isinstance(node, _TO_TIME):
            return self._as_time(self.value(node.this))
        if isinstance(node, exp.Interval):
            return self._duration(node.this, node)
        if isinstance(node, _DIFFERENCES):
            end, start = (self._as_time(self.value(each)) for each in (node.this, node.expression))
            return self.binary("-", end, start)
        if isinstance(node, _LATER + _EARLIER):
            amount = self._duration(node.expression, node)
            days = number_of(amount)
            if days and days.sign() == -1 and isinstance(node, _LATER):
                amount = self.binary("*", amount, Const(-1))
                return self.binary("-", self._as_time(self.value(node.this)), amount)
            symbol = "+" if isinstance(node, _LATER) else "-"
            return self.binary(symbol, self._as_time(self.value(node.this)), amount)
        return None

    def _duration(self, amount: exp.Expr, node: exp.Expr) -> Value:
        value = self.value(amount)
        if isinstance(amount, exp.Interval):
            return value
        if isinstance(value, Const) and str(value.value).removeprefix("-").isdecimal():
            value = Const(float(value.value))
        return self.do(Does.DURATION, value, Const(node.text("unit") or "days"))

    def _as_time(self, value: Value) -> Value:
        if isinstance(value, Derived) and value.column.taints:
            return replace(value, column=value.column._replace(nature=Nature.TIME))
        if isinstance(value, Derived) and is_moment(value):
            return value
        return self.do(Does.TO_TIME, value)

    def _rowwise(self, node: exp.Expr) -> Value:
        operands = [self.value(each) for each in node.iter_expressions()]
        result = operators.elementwise(self.call.state, operands, self.call.site)
        if isinstance(result, Table) and isinstance(node, _CALENDAR):
            field = result.data.whole.reaching(Reach.WINDOW)._replace(nature=Nature.CALENDAR)
            return self._series(field)
        return result

    def _aggregate(self, node: exp.Expr) -> Value:
        scope, argument = self, node.this
        if isinstance(argument, exp.Distinct):
            argument = argument.expressions[0]
        # `sum(CASE WHEN ts < t THEN x END)` reads only the rows of its one case.
        cases = argument.args.get("ifs") or [argument] if isinstance(argument, exp.Expr) else []
        if isinstance(node, exp.CountIf):
            scope, argument = self.where(argument), None
        elif len(cases) == 1 and isinstance(cases[0], exp.If) and _has_blank_default(argument):
            scope, argument = self.where(cases[0].this), cases[0].args["true"]
        value = scope.value(argument if isinstance(argument, exp.Expr) else None)
        series = value if isinstance(value, Table) else scope._series(column_of(value))
        rows = Table(series.data._replace(rows=scope.data.rows, grouping=scope.data.grouping))
        method = statistics.as_method(self.call, _AGGREGATES.get(type(node), "std"))
        if type(node) not in _AGGREGATES:
            method = replace(method, name=node.key)
        return statistics.statistic(method.with_args(rows))

    def _window(self, node: exp.Window) -> Value:
        clauses = {
            **self.windows.get(node.alias, node).args,
            **{k: v for k, v in node.args.items() if v},
        }
        function, order = node.this, clauses.get("order")
        function = function.this if isinstance(function, exp.IgnoreNulls) else function
        frame = self._frame(clauses.get("spec"), TRAILING if order else (-inf, inf))
        shifts = isinstance(function, exp.Lag | exp.Lead)
        if frame == (-inf, inf) and not shifts:
            keys = tuple(each.name or None for each in clauses.get("partition_by") or ())
            grouping = Grouping(keys, inside=True) if keys else None
            return replace(self, data=self.data._replace(grouping=grouping)).value(function)
        argument = function.this if isinstance(function.this, exp.Expr) else None
        series = self._series(column_of(self.value(argument)), argument and argument.name).data
        key = order.expressions[0] if order else None
        if key is None or not self._orders_time(key):
            return self._series(mix([series.whole.reaching(Reach.WINDOW), MYSTERY]))
        site, backwards = self.call.site, bool(key.args.get("desc"))
        if shifts:
            periods = number_of(self.value(function.args.get("offset"))) or ONE
            periods = periods.times(-1 if isinstance(function, exp.Lead) != backwards else 1)
            series = time_series.shifted(series, periods, site, f"`{function.key.upper()}`")
        elif not isinstance(function, exp.FirstValue) or backwards:
            own_row = time_series.holds_own_row(frame) and not (
                isinstance(function, exp.Count) or _excludes_rows(clauses.get("spec"))
            )
            column = series.whole.windowed(own_row=own_row)
            series = (
                time_series.looking_ahead(series.holding(column), frame, site, backwards=backwards)
                if argument
                else series
            )
        else:
            series = series.holding(series.whole.reaching(Reach.WINDOW))
        return Table(series.holding(series.whole).temporal(site))

    def _orders_time(self, key: exp.Expr) -> bool:
        value = self.value(key)
        name = value.data.name if isinstance(value, Table) else None
        timelike = masks.is_timelike(self.call.state, column_of(value), name)
        return timelike or names.may_order_time(name)

    def _frame(self, spec: exp.Expr | None, default: Frame) -> Frame:
        if spec is None:
            return default
        start, end = (self._bound(spec, side) for side in ("start", "end"))
        return EARLIER if start is None or end is None else (start, end)

    def _bound(self, spec: exp.Expr, which: str) -> float | None:
        bound = spec.args.get(which)
        sign = -1 if str(spec.args.get(f"{which}_side")).upper() == "PRECEDING" else 1
        if not isinstance(bound, exp.Expr):
            return sign * inf if str(bound).upper() == "UNBOUNDED" else 0
        number = number_of(self.value(bound))
        return None if number is None else sign * (inf if number.terms else number.constant)


def _literal(node: exp.Expr) -> object:
    if isinstance(node, exp.Boolean) or node.is_string:
        return node.this
    try:
        return float(node.name)
    except ValueError:
        return node.name


def _is_column(value: Value) -> bool:
    """Whether it is read from the rows, and so is no interval."""
    column = column_of(value)
    return bool(column.inputs) and column.nature is not Nature.DURATION


def _has_blank_default(case: exp.Expr) -> bool:
    default = case.args.get("default") or case.args.get("false")
    is_simple_case = isinstance(case, exp.Case) and case.this is not None
    return not is_simple_case and isinstance(default, exp.Literal | exp.Null | exp.Boolean | None)


def _excludes_rows(spec: exp.Expr | None) -> bool:
    return spec is not None and spec.args.get("exclude") is not None
