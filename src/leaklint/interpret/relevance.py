"""Tells from a statement's words that it need not be parsed, since no finding can depend on it."""

import re

from leaklint.core.hints import Hints
from leaklint.domain.values import Const, Derived, External, Items, Unknown, Value
from leaklint.interpret.frames import resolved
from leaklint.interpret.objects import Module
from leaklint.library import lookup
from leaklint.library.vocabulary import DECISIVE, may_leak
from leaklint.source.statements import Statement

_PLAIN_STRING = r"""[rR]?(?:'[^'\\\n]*'|"[^"\\\n]*")"""
_LITERAL = rf"(?:{_PLAIN_STRING}|-?\d[\d.]*|True|False|None)"
_LITERALS = rf"(?:(?:\w+\s*=\s*)?[(\[]*{_LITERAL}[)\]]*\s*,?\s*)*+"
_GLANCE = r"(?:\.(?:head|tail|info|isnull|isna|nunique|shape|columns|dtypes)(?:\(\d*\))?)*+"
_DISPLAY = re.compile(
    rf"""\s*(?:
        (?:plt|sns|print)(?:\.\w+)*\({_LITERALS}\)  # a label, or a message, with no variable in it
      | (?P<shown>\w+){_GLANCE}                     # a look at a table
    );?\s*(?:\#[^\n]*\s*)?""",
    re.VERBOSE,
)


class Relevance:
    def __init__(self, module: Module, hints: Hints) -> None:
        self._module = module
        self._hinted = frozenset(name.rpartition(".")[2] for names in hints for name in names)
        self._definitions: dict[str, Statement] = {}
        self._verdicts: dict[Statement, bool] = {}

    def is_display(self, statement: Statement) -> bool:
        found = _DISPLAY.fullmatch(statement.text)
        # A look at a value of unknown type tells us that it is a table.
        return found is not None and (
            found["shown"] is None
            or not isinstance(self._module.scope.fields.get(found["shown"]), Unknown | None)
        )

    def may_matter(self, statement: Statement) -> bool:
        """Whether a definition that nobody calls could hold a leak, or reach one."""
        if not self._definitions:
            self._definitions = {name: each for name, each, _ in self._module.definitions}
        if statement not in self._verdicts:
            self._verdicts[statement] = False
            self._verdicts[statement] = (
                may_leak(statement.text.encode(errors="replace"))
                or not self._hinted.isdisjoint(statement.names)
                or any(isinstance(star, Module) for star in self._module.star_imports)
                or any(map(self._leads_on, statement.names))
            )
        return self._verdicts[statement]

    def _leads_on(self, name: str) -> bool:
        if name in self._definitions:
            return self.may_matter(self._definitions[name])
        value: Value | None = self._module.scope.fields.get(name)
        value = value and resolved(value)
        if isinstance(value, External):
            api = lookup.find(value.path)
            return api is not None and api.does in DECISIVE
        return not isinstance(value, Const | Derived | Items | Unknown | None)
