"""Cuts Python or IPython text into logical lines, without parsing it.

Half-typed code is contained: a line with an unclosed bracket or quote ends where the next
statement seems to begin.
"""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from leaklint.core.recent import Recent
from leaklint.source.limits import MAX_BRACKET_DEPTH, line_excess
from leaklint.source.strings import UNCLOSED, string_end

# Atomic groups stand in for possessive repeats of a group, which early Python 3.11 gets wrong.
_PLAIN = r"""[^][(){}'"#\\\n]++"""
_SHORT_STRING = r"""(?<![fFtT])(?<![fFtT][rR])(?:'[^'\\\n]++'|"[^"\\\n]++")"""
_BLOCK_WORD = r"[ \t]*+(?:def|class|import|return|while|try|with|elif|except|raise)[ :]"
_FLAT = rf"(?>(?:{_PLAIN}|{_SHORT_STRING}|\n(?!{_BLOCK_WORD}))*)"
_UNEVENTFUL = re.compile(rf"(?:{_PLAIN}|\({_FLAT}\)|\[{_FLAT}\]|{_SHORT_STRING})*")

COMMAND_TARGET = r"(?>(?:[\w.,()* \t]++|\[[^]\n=#]*+\])+)=[ \t]*+"
_LINE_START = re.compile(
    r"(?>(?:[ \t\f\ufeff]*+(?:#.*+|\\)?\n)*)(?P<indent>[ \t\f\ufeff]*+)"
    rf"(?P<command>(?:[%!?]|{COMMAND_TARGET}[%!]|[\w.*]++\?\??(?=[ \t]*+\n))(?:.*\\\n)*.*)?"
)
_NEVER_IN_BRACKETS = re.compile(_BLOCK_WORD)
_NEXT_CODE = re.compile(r"\n([ \t]*+)(?=[^\s#)\]}])")
_HEADER = re.compile(r"(?:if|elif|for|while|with|except)\b.*:[ \t]*$", re.M)
_OPENS_A_STRING = re.compile(r"""(?::\n[ \t]*|[=(] ?)[rf]?(?:'''|\"\"\")\Z|(?:'''|\"\"\")\w""")
_CLOSER = {"(": ")", "[": "]", "{": "}"}
_UNCLOSED_STRING = "a string is never closed"
_scans = Recent["Scan"](8_000_000)


class Line(NamedTuple):
    """A logical line. Its code runs from `first` to `end`, and its indentation from `start`."""

    start: int
    first: int
    end: int
    indent: int
    is_command: bool = False
    syntax_error: str | None = None
    excess: str | None = None


@lru_cache(maxsize=256)
def _width(indentation: str) -> int:
    return len(indentation.rpartition("\f")[2].replace("\ufeff", "").expandtabs())


def _within(ranges: list[tuple[int, int]], offset: int) -> bool:
    index = bisect_right(ranges, offset, key=lambda found: found[0])
    return index > 0 and offset < ranges[index - 1][1]


class Scan:
    """The logical lines of a text. All that lies between them is blank or a comment."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._padded = text + "\n\n"
        self._scan(stray_quote=None)
        if (stray_quote := self._stray_triple_quote()) is not None:
            self._scan(stray_quote)

    def in_long_string(self, offset: int) -> bool:
        return _within(self._long_strings, offset)

    def in_comment(self, offset: int) -> bool:
        return self.between_lines(offset) or _within(self._inner_comments, offset)

    def between_lines(self, offset: int) -> bool:
        index = self.line_index(offset)
        return index == len(self.lines) or offset < self.lines[index].first

    def line_index(self, offset: int) -> int:
        """The index of the line that holds an offset, or else of the next one."""
        return bisect_right(self.lines, offset, key=lambda line: line.end)

    def _scan(self, stray_quote: int | None) -> None:
        self.lines: list[Line] = []
        self._long_strings: list[tuple[int, int]] = []
        self._inner_comments: list[tuple[int, int]] = []
        # Remembering brackets that never close keeps a file full of them linear to scan.
        self._hopeless = {} if stray_quote is None else {stray_quote: _UNCLOSED_STRING}
        position, size = 0, len(self.text)
        while head := _LINE_START.match(self._padded, position):
            start, first = head.span("indent")
            if first >= size:
                break
            indent = _width(head["indent"]) if first > start else 0
            if head.lastgroup == "command":
                line = Line(start, first, min(head.end(), size), indent, is_command=True)
            else:
                line = self._python_line(start, first, indent)
            self.lines.append(line)
            position = line.end

    def _python_line(self, start: int, first: int, indent: int) -> Line:
        text, position, size = self._padded, first, len(self.text)
        openers: list[int] = []
        while True:
            position = _UNEVENTFUL.match(text, position).end()  # type: ignore[union-attr]
            mark = text[position]
            if mark in "\n#" and not openers:
                end = min(position, size)
                while text[end - 1] in " \t\f":
                    end -= 1
                excess = line_excess(text, first, end) if end - first > MAX_BRACKET_DEPTH else None
                return tuple.__new__(Line, (start, first, end, indent, False, None, excess))
            if error := self._hopeless.get(position):
                break
            after = position + 1
            if mark in "([{":
                openers.append(position)
            elif mark in ")]}":
                if not openers or _CLOSER[text[openers[-1]]] != mark:
                    error = f"`{mark}` matches no opening bracket"
                    break
                openers.pop()
            elif mark == "\n":
                if position >= size or _NEVER_IN_BRACKETS.match(text, after):
                    error = f"`{text[openers[0]]}` is never closed"
                    break
            elif mark == "#":
                after = text.index("\n", position)
                self._inner_comments.append((position, after))
            elif mark == "\\":
                if text[after] != "\n":
                    error = "a backslash is not at the end of its line"
                    break
                after += 1
            else:
                after = string_end(text, position)
                if after == UNCLOSED:
                    error = _UNCLOSED_STRING
                    break
                if text.find("\n", position, after) >= 0:
                    self._long_strings.append((position, after))
            position = after
        self._hopeless.update(dict.fromkeys(openers, error))
        end = self._end_of_broken_line(first, openers[0] if openers else position, indent)
        return Line(start, first, end, indent, syntax_error=error)

    def _end_of_broken_line(self, first: int, trouble: int, indent: int) -> int:
        text, end = self.text, len(self.text)
        if (header := _HEADER.match(text, first)) and header.end() > trouble:
            end = header.end()
        else:
            for following in _NEXT_CODE.finditer(text, trouble):
                if _width(following[1]) <= indent and not self.in_long_string(following.start()):
                    end = following.start()
                    break
        # Comments after the last code belong to the next statement.
        while (newline := text.rfind("\n", trouble, end)) >= 0 and (
            text[newline:end].strip()[:1] in ("", "#")
        ):
            end = newline
        if (comment := text.find("#", max(trouble, text.rfind("\n", first, end)), end)) > first:
            end = comment
        for ranges in (self._long_strings, self._inner_comments):
            while ranges and ranges[-1][0] >= end:
                ranges.pop()
        return end

    def _stray_triple_quote(self) -> int | None:
        """Find a half-typed triple quote that has turned the strings after it inside out."""
        unclosed = [line.end for line in self.lines if line.syntax_error == _UNCLOSED_STRING]
        for start, end in self._long_strings if unclosed else ():
            if end < unclosed[-1] and (
                _OPENS_A_STRING.search(self.text, max(start + 3, end - 80), end)
                or _OPENS_A_STRING.match(self.text, end - 3)
            ):
                return start
        return None


def scanned(text: str) -> Scan:
    """The index, the analysis and each importer read the same file in turn."""
    return _scans.get(text, len(text), lambda: Scan(text))
