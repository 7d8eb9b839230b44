"""Runs the statements of a query on abstract tables."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from sqlglot import exp

from leaklint.domain import names
from leaklint.domain.data import Data, Grouping, Input, unseen_columns
from leaklint.domain.facts import AsOf
from leaklint.domain.rows import ANY_TIME, Source
from leaklint.domain.values import NONE, Const, Derived, Items, Table, Value
from leaklint.effects.calls.as_rows import as_data, fresh
from leaklint.effects.calls.call import Call
from leaklint.effects.sql.expressions import QueryScope, Relation
from leaklint.effects.sql.parsing import parse
from leaklint.effects.sql.templates import HOLE, Template
from leaklint.effects.tables import combining, masks, sources
from leaklint.effects.tables.table_writes import with_column
from leaklint.effects.time.point_in_time import are_events
from leaklint.effects.values.properties import column_of, number_of
from leaklint.library.api import Does

_NO_ROWS = Data((), {})
# Clauses that keep some rows, by a rule that is not followed.
_THINNING = ("having", "qualify", "limit", "offset", "sample")


def run(call: Call, template: Template) -> Value | None:
    """The result of the last statement, or None if the query cannot be read."""
    facts, result = call.state.facts, None
    steps, as_ofs = len(facts.steps), len(facts.as_ofs)
    statements = parse(template.sql, call.constant("dialect"))
    # A value that is pasted in where an alias would stand is a whole clause, such as a `WHERE`.
    if any(
        HOLE.search(alias.name) for each in statements for alias in each.find_all(exp.TableAlias)
    ):
        return None
    for statement in statements:
        result = _Query(call, template).statement(statement)
    cutoffs = {
        number: name or ""
        for name, value in template.parameters.values()
        if (number := number_of(value))
        and (names.is_as_of(name) or names.is_as_of(facts.time_names.get(number)))
    }
    for moment, name in cutoffs.items() if len(cutoffs) == 1 else ():
        measured = {each.aggregate for each in facts.as_ofs[as_ofs:]}
        for step in facts.steps[steps:]:
            if step.keys and step not in measured and are_events(step.data):
                facts.as_ofs.append(AsOf(call.site, step, moment))
        for each in facts.as_ofs[as_ofs:]:
            each.parameters += (name,) * (each.moment == moment)
    return result


@dataclass
class _Query:
    call: Call
    template: Template
    common_tables: dict[str, Relation] = field(default_factory=dict)

    def statement(self, node: exp.Expr) -> Value | None:
        if isinstance(node, exp.Query):
            found = self.relation(node)
            if found.data:
                return Table(found.data)
            scalars = list(found.scalars.values())
            return scalars[0] if len(scalars) == 1 else None
        if target := node.find(exp.Table):
            made = isinstance(node, exp.Create) and isinstance(node.expression, exp.Query)
            data = self.relation(node.expression).data if made else None
            self.call.state.singletons["table", target.name.lower()] = Table(
                data or self._unknown()
            )
        return Derived()

    def relation(self, node: exp.Expr) -> Relation:
        inner = replace(self, common_tables=dict(self.common_tables))
        for each in node.ctes if isinstance(node, exp.Query) else ():
            inner.common_tables[each.alias.lower()] = inner.relation(each.this)
        if isinstance(node, exp.Select):
            return inner._select(node)
        if isinstance(node, exp.Subquery):
            return inner.relation(node.this)
        if isinstance(node, exp.Table):
            return self._table(node)
        if isinstance(node, exp.Union):
            parts = [
                data for each in (node.left, node.right) if (data := inner.relation(each).data)
            ]
            if parts:
                # Each side may select other rows by a rule that is not followed.
                apart = [self._scope(data).thinned().data for data in parts]
                return Relation(combining.stack(self.call.state, apart, self.call.site))
        return Relation(self._unknown())

    def _unknown(self) -> Data:
        rows = self.call.state.rows(Source.UNKNOWN, self.call.site)
        rows[0].origin.may_end_at = (ANY_TIME,)
        return fresh(rows)

    def _scope(self, data: Data) -> QueryScope:
        return QueryScope(self.call, self.template, self.relation, data)

    def _table(self, node: exp.Table) -> Relation:
        call, name = self.call, node.name
        if isinstance(node.this, exp.Func):  # such as `read_parquet('events.parquet')`
            path = node.this.find(exp.Literal, exp.Column)
            function = node.this.name if isinstance(node.this, exp.Anonymous) else node.this.key
            if path is None or not function.lower().startswith("read"):
                return Relation(self._unknown())
            name = path.name
        if name.lower() in self.common_tables:
            return self.common_tables[name.lower()]
        given = self.template.parameters[name].value if name in self.template.parameters else None
        known = call.state.singletons.get(("table", name.lower()))
        variable = call.kwargs.get(f"@{name}") if call.constant("dialect") == "duckdb" else None
        table: Value | None = next(
            (each for each in (known, variable, given) if isinstance(each, Table)), None
        )
        if table is None:
            if given is None and HOLE.search(f"{node.catalog} {node.db} {name}"):
                return Relation(self._unknown())
            # Two databases may each have a table of one name.
            place = Items([call.arg("connection") or NONE, Const(node.db)])
            portion: dict[str, Value] = {"key": place} if call.arg("connection") or node.db else {}
            reading = replace(call, args=[given or Const(name)], kwargs=portion)
            table = sources.read(reading.read_as(Does.READ_TABLE))
        data = as_data(call.state, table, call.site) or self._unknown()
        return Relation(self._scope(data).thinned().data if node.args.get("sample") else data)

    def _select(self, node: exp.Select) -> Relation:
        scope = self._joined(node)
        if where := node.args.get("where"):
            scope = scope.where(where.this)
        scope.windows = {each.name: each for each in node.args.get("windows") or ()}
        keys, rows = _group_keys(node), scope.data
        if keys:
            scope.data = rows._replace(grouping=Grouping(keys, inside=True))
            rows = masks.summary_of(self.call.state, rows, keys, self.call.site)
        elif not rows.rows or any(map(_aggregates, node.expressions)):
            return Relation(
                None, {each.output_name: scope.value(each) for each in node.expressions}
            )
        result = rows.having({})._replace(dropped=frozenset())
        for each in node.expressions:
            result = self._with_output(scope, result, each)
        scope = self._scope(result)
        if any(node.args.get(clause) for clause in _THINNING):
            scope = scope.thinned()
        if node.args.get("distinct"):
            scope.data = (
                as_data(
                    self.call.state, scope.do(Does.DEDUPLICATE, Table(scope.data)), self.call.site
                )
                or scope.data
            )
        if order := node.args.get("order"):
            by = Items(Const(each.this.name or None) for each in order.expressions)
            descending = Items(Const(bool(each.args.get("desc"))) for each in order.expressions)
            ordered = scope.do(Does.SORT, Table(scope.data), by, descending=descending)
            scope.data = as_data(self.call.state, ordered, self.call.site) or scope.data
        return Relation(scope.data)

    def _joined(self, node: exp.Select) -> QueryScope:
        scope, start = self._scope(_NO_ROWS), node.args.get("from_")
        for clause in [start, *(node.args.get("joins") or ())] if start else ():
            source = self.relation(clause.this)
            scope.sources[clause.this.alias_or_name.lower()] = source
            if source.data and scope.data.rows:
                how = Const(clause.text("side").lower() or "inner")
                joined = scope.do(Does.MERGE, Table(scope.data), Table(source.data), how)
                scope.data = as_data(self.call.state, joined, self.call.site) or scope.data
            elif source.data:
                scope.data = source.data
            condition = clause.args.get("on")
            tests = condition.flatten() if isinstance(condition, exp.And) else [condition]
            for test in filter(None, tests):
                if not (isinstance(test, exp.EQ) and isinstance(test.expression, exp.Column)):
                    scope = scope.where(test)
        return scope

    def _with_output(self, scope: QueryScope, result: Data, node: exp.Expr) -> Data:
        if node.is_star:
            source = scope.sources.get(node.text("table").lower())
            star = node if isinstance(node, exp.Star) else node.this
            data = (source and source.data) or scope.data
            data = data.drop(each.name for each in star.args.get("except_") or ())
            joined = combining.side_by_side([result, data], result)
            return joined._replace(rows=result.rows)
        value, name = scope.value(node), node.output_name or f"<column {len(result.columns)}>"
        if HOLE.search(name):  # a list of columns that is pasted in
            return result._replace(rest=unseen_columns())
        scope.aliases[name] = value
        column = column_of(value)
        if isinstance(value, Const):
            column = column._replace(constants=((result.rows, value.value),))
        elif not isinstance(value, Table):
            column = column._replace(inputs=column.inputs | {Input(object(), name)})
        given = value.data if isinstance(value, Table) and not result.grain else None
        return with_column(self.call.state, result, name, column, given, self.call.site)


def _aggregates(node: exp.Expr) -> bool:
    """Whether an expression reduces the rows of its own query."""
    inner = node.walk(prune=lambda each: isinstance(each, exp.Window | exp.Query))
    return any(isinstance(each, exp.AggFunc) for each in inner)


def _group_keys(node: exp.Select) -> tuple[Hashable, ...]:
    group = node.args.get("group")
    if group is None:
        return ()
    outputs = node.expressions
    keys = group.expressions or [each for each in outputs if not _aggregates(each)]
    by_position = {str(at): each for at, each in enumerate(outputs, 1)}
    keys = [by_position.get(key.name, key) if key.is_int else key for key in keys]
    return tuple(key.output_name or _inner_name(key) for key in keys) or (None,)


def _inner_name(node: exp.Expr) -> str | None:
    column = node.find(exp.Column)
    return column.name if column else None
