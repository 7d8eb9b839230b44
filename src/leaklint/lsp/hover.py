"""A rule's page, over its diagnostic or over its code in an ignore comment."""

import re
from collections.abc import Sequence

from leaklint.core.catalogue import RULES
from leaklint.core.pages import rule_page
from leaklint.lsp.buffers import editor_lines, index_in_line
from leaklint.report.lsp import Json

_CODE = re.compile(r"\bLK\d{3}\b", re.IGNORECASE)


def page_at(
    line: int, character: int, text: str, diagnostics: Sequence[Json], encoding: str
) -> str | None:
    codes = [
        each["code"]
        for each in diagnostics
        if _place(each["range"]["start"]) <= (line, character) <= _place(each["range"]["end"])
    ]
    lines = editor_lines(text)
    if line < len(lines) and "leaklint" in lines[line].lower():
        index = index_in_line(lines[line], character, encoding)
        words = _CODE.finditer(lines[line])
        codes += [word[0].upper() for word in words if word.start() <= index <= word.end()]
    pages = [rule_page(code) for code in dict.fromkeys(codes) if code in RULES]
    return "\n\n---\n\n".join(pages) or None


def _place(position: Json) -> tuple[int, int]:
    return position["line"], position["character"]
