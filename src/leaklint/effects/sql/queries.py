"""Calls that run a query, or give a table a name that queries can use."""

import re

from leaklint.domain.rows import ANY_TIME
from leaklint.domain.values import NONE, Const, Derived, Entries, Table, Value
from leaklint.effects.calls.call import Call, effect
from leaklint.effects.sql.templates import pieces_of, template_of
from leaklint.effects.tables import sources
from leaklint.effects.values.properties import text_of
from leaklint.library.api import Does

_STATEMENT = re.compile(
    r"(?:\s|\\n|\(|--[^\n]*\n|/\*.*?\*/)*+(?:select|with|from|create|insert|delete|update)\s",
    re.IGNORECASE | re.DOTALL,
)
_TABLE = re.compile(r"\b(?:from|join)\s+([a-z_]\w*)", re.IGNORECASE)


def is_query(value: Value | None) -> bool:
    if not (pieces := pieces_of(value)):
        return False
    start = "".join(str(each.value) for each in pieces[:3] if isinstance(each, Const))
    return _STATEMENT.match(start) is not None


def names_after_from(query: Value) -> list[str]:
    texts = (str(each.value) for each in pieces_of(query) if isinstance(each, Const))
    return [name for text in texts for name in _TABLE.findall(text)]


@effect(Does.READ_QUERY)
def read_query(call: Call) -> Value:
    query = call.arg("path")
    if is_query(query):
        from leaklint.effects.sql.statements import run

        given = [Entries(dict(call.kwargs)), call.arg("parameters") or NONE]
        result = run(call, template_of(query, given, call.site))
        if isinstance(result, Table):
            data = result.data._replace(library=call.api.framework.name)
            return sources.with_dates(call, data)
        if result:
            return result
    table = sources.read(call)
    # The text of a query says nothing of the role of its rows. Only a table's name is uncut.
    is_name = (text_of(query) or "").replace(".", "_").isidentifier()
    for segment in table.data.rows if isinstance(table, Table) and not is_name else ():
        segment.origin.role, segment.origin.may_end_at = None, (ANY_TIME,)
    return table


@effect(Does.NAME_TABLE)
def name_table(call: Call) -> Value:
    name, data = call.constant("name"), call.data()
    if isinstance(name, str) and data:
        call.state.singletons["table", name.lower()] = Table(data)
    return NONE


@effect(Does.QUERY_PARAMETER)
def query_parameter(call: Call) -> Value:
    return Entries({call.constant("name"): call.arg("value") or Derived()})
