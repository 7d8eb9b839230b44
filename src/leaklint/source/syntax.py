"""The only door to LibCST's parser, which sees no text that the scanner has not passed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leaklint.source.blocks import is_safe_to_parse
from leaklint.source.scanner import Scan

if TYPE_CHECKING:
    import libcst


def parse_scanned(text: str) -> libcst.Module | str:
    """The tree of text that is known to be within the limits, or else what is wrong with it."""
    import libcst

    try:
        return libcst.parse_module(text + "\n")
    except libcst.ParserSyntaxError as error:
        reason = error.message.removeprefix("parser error: ").partition(" at byte range")[0]
    except (libcst.CSTValidationError, libcst.CSTLogicError, SyntaxError, ValueError) as error:
        reason = str(error)
    reason = reason.strip().partition("\n")[0][:120]
    return reason[:1].lower() + reason[1:]


def parse_unscanned(text: str) -> libcst.Module | str:
    if is_safe_to_parse(text, Scan(text).lines):
        return parse_scanned(text)
    return "this is not Python"
