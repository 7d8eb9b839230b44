"""Tells from a statement's words that it need not be parsed, since no finding can depend on it."""

import keyword
import re
from collections import defaultdict
from functools import cache, cached_property, lru_cache, reduce
from operator import or_

from leaklint.core.hints import Hints
from leaklint.domain.values import Const, Derived, Entries, External, Items, Table, Unknown, Value
from leaklint.effects.coercion import looks_like_data
from leaklint.effects.reading import is_moment, marks_of, settled
from leaklint.interpret.frames import resolved
from leaklint.interpret.objects import Module
from leaklint.library.vocabulary import Clue, clues_in, may_leak, spread
from leaklint.source.documents import Document
from leaklint.source.statements import Statement, words_in

_ROLES = Clue.TRAINING | Clue.HELD_OUT
_MAX_NESTING = 3

# Only what is surely valid Python, since a syntax error is a finding too.
_NAME = rf"(?!(?:{'|'.join(keyword.kwlist)})\b)[A-Za-z_]\w*+"
_LITERAL = r"""(?:'[^'\\\n]*'|"[^"\\\n]*"|-?(?:0|[1-9]\d*)(?:\.\d+)?|True|False|None)"""
_LITERALS = rf"(?:{_LITERAL}|\({_LITERAL}(?:,[ ]*{_LITERAL})*\))"
_ARGUMENTS = rf"(?:{_LITERALS}(?:,[ ]*|(?=\))))*(?:{_NAME}[ ]*=[ ]*{_LITERALS}(?:,[ ]*|(?=\))))*"
_GLANCE = r"(?:\.(?:head|tail|info|shape|columns|dtypes)(?:\((?:[1-9]\d*)?\))?)?"
_DISPLAY = re.compile(
    rf"""(?:(?:plt|sns)\.{_NAME}|print)\({_ARGUMENTS}\);?  # a label or a message, with no variable
      | (?P<shown>{_NAME}){_GLANCE};?                     # a look at a table
    """,
    re.VERBOSE | re.ASCII,
)


class Relevance:
    def __init__(self, module: Module, hints: Hints) -> None:
        self._module = module
        self._hinted = {name.rpartition(".")[2] for names in hints for name in names}

    def is_display(self, statement: Statement) -> bool:
        found = _DISPLAY.fullmatch(statement.text)
        # A look at another kind of value may run the user's code, or show that it is a table.
        return found is not None and (
            found["shown"] is None
            or isinstance(self._module.scope.fields.get(found["shown"]), Table)
        )

    def may_matter(self, statement: Statement) -> bool:
        """Whether a definition that nobody calls could hold a leak, or reach one."""
        clues = self._clues[statement]
        # Rows that one function names can be the counterpart of those that another names.
        return may_leak(clues) or (bool(clues & _ROLES) and _may_train(statement.document))

    @cached_property
    def _clues(self) -> dict[Statement, int]:
        module = self._module
        defined = {name: statement for name, statement, _ in module.definitions}
        own: dict[Statement, int] = {}
        users: dict[Statement, list[Statement]] = defaultdict(list)
        of_global = cache(lambda name: _clues_of_value(resolved(module.scope.fields[name])))
        sees_other_code = any(isinstance(star, Module) for star in module.star_imports)
        for statement in dict.fromkeys(statement for _, statement, _ in module.definitions):
            code = statement.without_prose
            own[statement] = clues_in(code.encode(errors="replace"))
            if sees_other_code or any(word in code for word in self._hinted):
                own[statement] |= Clue.DECISIVE
            for name in sorted(words_in(code) & module.scope.fields.keys()):
                if name in defined:
                    users[defined[name]].append(statement)
                else:
                    own[statement] |= of_global(name)
        return spread(own, users)


@lru_cache(maxsize=1)
def _may_train(document: Document) -> bool:
    return bool(clues_in(document.data) & (Clue.TRAINING | Clue.DECISIVE))


def _clues_of_value(value: Value, depth: int = 0) -> int:
    if isinstance(value, External):
        return clues_in(f"{value.path}(".encode()) & ~_ROLES
    if isinstance(value, Const):
        return clues_in(str(value.value).encode(errors="replace")) | Clue.TIME * is_moment(value)
    if isinstance(value, Items | Entries) and depth < _MAX_NESTING:
        members = value.items if isinstance(value, Items) else value.fields.values()
        return reduce(or_, (_clues_of_value(settled(each), depth + 1) for each in members), 0)
    if isinstance(value, Derived | Unknown) and not marks_of(value) and not looks_like_data(value):
        return Clue.TIME * is_moment(value)
    return Clue.DECISIVE
