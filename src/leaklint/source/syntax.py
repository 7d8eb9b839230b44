"""The only door to LibCST's parser, which sees no text that the scanner has not passed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from leaklint.source.blocks import is_safe_to_parse
from leaklint.source.scanner import Scan

if TYPE_CHECKING:
    import libcst


class Tree(NamedTuple):
    nodes: Sequence[libcst.SimpleStatementLine | libcst.BaseCompoundStatement]
    # Of a block that does not state its own.
    indent: str = ""


def parse_scanned(text: str) -> Tree | str:
    """The tree of text that is known to be within the limits, or else what is wrong with it."""
    import libcst

    try:
        # The cheaper entry point forgets how blocks are indented, so it serves only single lines.
        if "\n" not in text:
            return Tree((libcst.parse_statement(text + "\n"),))
        module = libcst.parse_module(text + "\n")
        return Tree(module.body, module.default_indent)
    except libcst.ParserSyntaxError as error:
        reason = error.message.removeprefix("parser error: ").partition(" at byte range")[0]
    except RecursionError:
        reason = "too deeply nested for the parser"
    except (libcst.CSTValidationError, libcst.CSTLogicError, SyntaxError, ValueError) as error:
        reason = str(error)
    reason = reason.strip().partition("\n")[0][:120]
    return reason[:1].lower() + reason[1:]


def parse_unscanned(text: str) -> Tree | str:
    if is_safe_to_parse(text, Scan(text).lines):
        return parse_scanned(text)
    return "this is not Python"
