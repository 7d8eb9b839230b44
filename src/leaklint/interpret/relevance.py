"""Tells from a statement's words that it need not be parsed, since no finding can depend on it."""

import keyword
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from leaklint.core.hints import Hints
from leaklint.domain.values import Const, Derived, Entries, External, Items, Table, Unknown, Value
from leaklint.effects.calls.as_rows import looks_like_data
from leaklint.effects.values.properties import is_moment, marks_of
from leaklint.interpret.frames import resolved
from leaklint.interpret.objects import Class, Function, Module
from leaklint.library.lookup import is_known
from leaklint.library.vocabulary import Clue, clues_in, may_leak, spread
from leaklint.source.documents import Document
from leaklint.source.imports import imported_names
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


# What a definition's code leads to: clues, or another definition and its module.
_Lead = int | tuple[Statement, Module]


class Relevance:
    def __init__(self, module: Module, hints: Hints) -> None:
        self._module = module
        self._hinted = {name.rpartition(".")[2] for names in hints for name in names}
        self._definitions = cache(lambda home: {name: each for name, each, _ in home.definitions})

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
        own: dict[Statement, int] = {}
        users: dict[Statement, list[Statement]] = defaultdict(list)
        waiting = [(statement, self._module) for _, statement, _ in self._module.definitions]
        while waiting:
            statement, home = waiting.pop()
            if statement in own:
                continue
            own[statement] = 0
            for lead in self._leads(statement.without_prose, home):
                if isinstance(lead, tuple):
                    users[lead[0]].append(statement)
                    waiting.append(lead)
                else:
                    own[statement] |= lead
                    if own[statement] & Clue.DECISIVE:
                        break
        return spread(own, users)

    def _leads(self, code: str, home: Module) -> Iterator[_Lead]:
        data, words = code.encode(errors="replace"), words_in(code)
        imports = imported_names(data) if "import" in words else ()
        if (
            any(word in code for word in self._hinted)
            or any(isinstance(star, Module) for star in home.star_imports)
            or any(level or not is_known(name) for name, level in imports)
        ):
            yield Clue.DECISIVE
        yield clues_in(data)
        for name in sorted(words & home.scope.fields.keys()):
            if name in self._definitions(home):
                yield self._definitions(home)[name], home
            else:
                yield from self._leads_of(home.scope.fields[name])

    def _leads_of(self, value: Value, depth: int = 0) -> Iterator[_Lead]:
        value = resolved(value)
        if isinstance(value, External):
            yield clues_in(f"{value.path}(".encode()) & ~_ROLES
        elif isinstance(value, Const):
            yield clues_in(str(value.value).encode(errors="replace")) | Clue.TIME * is_moment(value)
        elif isinstance(value, Derived | Unknown) and not looks_like_data(value):
            yield Clue.DECISIVE if marks_of(value) else Clue.TIME * is_moment(value)
        elif isinstance(value, Items | Entries) and depth < _MAX_NESTING:
            for each in value.items if isinstance(value, Items) else value.fields.values():
                yield from self._leads_of(each, depth + 1)
        elif isinstance(value, Function | Class):
            home = value.scope.module
            statement = self._definitions(home).get(value.name)
            yield (statement, home) if statement else Clue.DECISIVE
        else:
            yield Clue.DECISIVE


@lru_cache(maxsize=1)
def _may_train(document: Document) -> bool:
    return bool(clues_in(document.data) & (Clue.TRAINING | Clue.DECISIVE))
