"""Where a string literal ends, even an f-string that holds its own kind of quote."""

import re

UNCLOSED = -1
_MAX_FIELD_DEPTH = 50

_REST = {
    "'": re.compile(r"[^'\\\n]*+(?:\\.[^'\\\n]*+)*'", re.S),
    '"': re.compile(r'[^"\\\n]*+(?:\\.[^"\\\n]*+)*"', re.S),
    "'''": re.compile(r"[^'\\]*+(?:(?:\\.|'(?!''))[^'\\]*+)*'''", re.S),
    '"""': re.compile(r'[^"\\]*+(?:(?:\\.|"(?!""))[^"\\]*+)*"""', re.S),
}
_FORMAT_PREFIX = re.compile(r"(?<!\w)(?:[ft]r?|r[ft])\Z", re.I)
_IN_LITERAL = re.compile(r"""\\[^{]|\{\{|[{'"\n]""")
_IN_FIELD = re.compile(r"""[][(){}'":]|#.*""")
_IN_FORMAT_SPEC = re.compile(r"[{}]")

Fields = list[tuple[int, int]]


def string_end(text: str, start: int, fields: Fields | None = None, depth: int = 0) -> int:
    """The offset after the string whose opening quote is at `start`, or UNCLOSED.

    The ranges of an f-string's own expressions are added to `fields`.
    """
    quote = text[start] * 3 if text.startswith(text[start] * 3, start) else text[start]
    position = start + len(quote)
    if not _FORMAT_PREFIX.search(text, max(start - 2, 0), start):
        rest = _REST[quote].match(text, position)
        return rest.end() if rest else UNCLOSED
    while token := _IN_LITERAL.search(text, position):
        position = token.end()
        if text.startswith(quote, token.start()):
            return token.start() + len(quote)
        if token[0] == "{":
            position = _field_end(text, position, fields, depth + 1)
        if position == UNCLOSED or (token[0] == "\n" and len(quote) == 1):
            break
    return UNCLOSED


def _field_end(text: str, start: int, fields: Fields | None, depth: int) -> int:
    position, brackets = start, 0
    while depth <= _MAX_FIELD_DEPTH and (token := _IN_FIELD.search(text, position)):
        position, mark = token.end(), token[0]
        if mark in "'\"":
            position = string_end(text, token.start(), None, depth)
        elif mark in "([{":
            brackets += 1
        elif mark in "}:" and not brackets:
            if fields is not None:
                fields.append((start, token.start()))
            return position if mark == "}" else _format_spec_end(text, position, fields, depth)
        elif mark in ")]}":
            brackets -= 1
        if position == UNCLOSED or brackets < 0:
            break
    return UNCLOSED


def _format_spec_end(text: str, position: int, fields: Fields | None, depth: int) -> int:
    while position != UNCLOSED and (token := _IN_FORMAT_SPEC.search(text, position)):
        if token[0] == "}":
            return token.end()
        position = _field_end(text, token.end(), fields, depth + 1)
    return UNCLOSED
