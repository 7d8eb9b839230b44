"""Knows the statements that only show something. No finding depends on them, so none is parsed."""

import keyword
import re

from leaklint.domain.values import Table
from leaklint.interpret.objects import Module
from leaklint.source.statements import Statement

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


def is_display(statement: Statement, module: Module) -> bool:
    found = None if statement.defines else _DISPLAY.fullmatch(statement.text)
    # A look at another kind of value may run the user's code, or show that it is a table.
    return found is not None and (
        found["shown"] is None or isinstance(module.scope.fields.get(found["shown"]), Table)
    )
