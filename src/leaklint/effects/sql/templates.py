"""Turns a query's text and its parameters into plain SQL, with a name for each value in it."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from leaklint.domain.sites import Site
from leaklint.domain.values import Const, Derived, Entries, Items, Unknown, Value
from leaklint.effects.values.properties import settled

HOLE = re.compile(r"__value_\d+__")
_BRACES = r"\{\{\s*(?P<jinja>[\w.]+)\s*\}\}|\$?\{(?P<braced>\w+)\}"
_PLACEHOLDER = re.compile(
    rf"""(?P<text>'[^']*')|(?P<comment>--[^\n]*)|{_BRACES}
    |(?<![:\w])[:$@](?P<named>\w+)|%\((?P<percent>\w+)\)s|\?|%s""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"""\\(?:[nt\n]|(?=['"]))""")


class Parameter(NamedTuple):
    name: str | None
    value: Value


class Template(NamedTuple):
    """`sql` has an identifier that matches `HOLE` in place of each parameter."""

    sql: str
    parameters: dict[str, Parameter]


def pieces_of(query: Value | None) -> tuple[Value, ...]:
    if isinstance(query, Const) and isinstance(query.value, str):
        return (query,)
    return query.pieces if isinstance(query, Derived) else ()


def template_of(query: Value | None, given: list[Value], site: Site) -> Template:
    """`given` are the dicts and lists that hold the values of the placeholders."""
    parameters: dict[str, Parameter] = {}
    pieces = pieces_of(query)
    bound = dict(_bindings([*given, *(each for each in pieces if isinstance(each, Entries))]))
    positions = count(1)

    def hole(name: str | None, value: Value) -> str:
        identifier = f"__value_{len(parameters)}__"
        parameters[identifier] = Parameter(name, settled(value))
        return identifier

    def fill(found: re.Match[str]) -> str:
        if found.lastgroup == "text":
            return re.sub(_BRACES, fill, found[0])
        if found.lastgroup == "comment":
            return ""
        name = found[found.lastgroup] if found.lastgroup else str(next(positions))
        return hole(name, bound.setdefault(name, Unknown(site, name)))

    text = "".join(
        _ESCAPE.sub(" ", str(piece.value))
        if isinstance(piece, Const)
        else hole(piece.name if isinstance(piece, Unknown) else None, piece)
        for piece in pieces
        if not isinstance(piece, Entries)
    )
    return Template(_PLACEHOLDER.sub(fill, text), parameters)


def _bindings(given: list[Value]) -> Iterator[tuple[str, Value]]:
    for each in given:
        if isinstance(each, Entries):
            yield from ((key, value) for key, value in each.fields.items() if isinstance(key, str))
        elif isinstance(each, Items):
            yield from ((str(at), value) for at, value in enumerate(each.items, 1))
            yield from _bindings([item for item in each.items if isinstance(item, Entries)])
