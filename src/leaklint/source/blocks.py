"""Groups logical lines into statements by their indentation."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from leaklint.source import limits
from leaklint.source.scanner import Line
from leaklint.source.snippets import Rewrite, Snippet

CLAUSES = frozenset({"elif", "else", "except", "finally"})
_KEYWORD = re.compile(
    r"@|(?:async\s+)?(if|elif|else|for|while|try|except|finally|with|def|class)\b"
)
_SOFT_KEYWORD = re.compile(r"(match|case)\b")


def keyword_of(text: str, line: Line) -> str:
    """The word that makes a line part of a compound statement, `@` for a decorator, or nothing."""
    found = _KEYWORD.match(text, line.first)
    if not found and text[line.end - 1] == ":":
        found = _SOFT_KEYWORD.match(text, line.first)
    return (found[1] or "@") if found else ""


def group(text: str, lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """The lines of each outermost statement, with its decorators and clauses."""
    index = 0
    while index < len(lines):
        begin, indent = index, lines[index].indent
        keyword = keyword_of(text, lines[index])
        index += 1
        while keyword and index < len(lines):
            if lines[index].indent <= indent:
                following = keyword_of(text, lines[index])
                if following not in (("@", "def", "class") if keyword == "@" else CLAUSES):
                    break
                keyword = following
            index += 1
        yield lines[begin:index]


def extract(snippet: Snippet, lines: Sequence[Line]) -> Snippet:
    """One statement's code alone: unindented, and without the comments between its lines."""
    base, margin = lines[0].first, lines[0].indent
    if len(lines) == 1:
        return snippet.part(base, lines[0].end)
    rewrites = []
    for previous, line in pairwise(lines):
        if margin:
            gap = "\n" + " " * (line.indent - margin)
            rewrites.append(Rewrite(previous.end - base, line.first - base, gap))
        elif line.start - previous.end > 1:
            rewrites.append(Rewrite(previous.end - base, line.start - base, "\n"))
    return snippet.part(base, lines[-1].end).rewritten(rewrites)


def block_excess(text: str, lines: Sequence[Line]) -> str | None:
    """The limit on nested blocks or chained branches that a statement goes past, if any."""
    if len(lines) <= limits.MAX_BLOCK_DEPTH:
        return None
    # For each open block: its indentation, and the `elif` branches that lead to this point.
    blocks = [(-1, 0)]
    for line in lines:
        while blocks[-1][0] > line.indent:
            blocks.pop()
        keyword, branches = keyword_of(text, line), blocks[-1][1]
        if blocks[-1][0] == line.indent:
            blocks.pop()
        branches = branches + (keyword == "elif") if keyword in CLAUSES else blocks[-1][1]
        blocks.append((line.indent, branches))
        if branches > limits.MAX_ELIF_BRANCHES:
            return limits.TOO_MANY_BRANCHES
        if len(blocks) - 2 > limits.MAX_BLOCK_DEPTH:
            return limits.BLOCKS_TOO_DEEP
    return None


def is_safe_to_parse(text: str, lines: Sequence[Line]) -> bool:
    """Whether the scanner followed all of a statement, and found it within the limits."""
    for line in lines:
        if line.is_command or line.syntax_error or line.excess:
            return False
    return block_excess(text, lines) is None
