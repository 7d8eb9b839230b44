"""Limits on size and depth. LibCST's native parser overflows its stack on trees far past them."""

import re
from dataclasses import dataclass

from leaklint.source.strings import UNCLOSED, Fields, string_end

MAX_FILE_BYTES = 500_000_000
MAX_CODE_CHARACTERS = 2_000_000
MAX_BRACKET_DEPTH = 200
MAX_CHAIN_LENGTH = 1_000
MAX_ITEMS = 100_000
MAX_BLOCK_DEPTH = 99
MAX_ELIF_BRANCHES = 1_000

FILE_TOO_LARGE = f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes"
CODE_TOO_LONG = f"the code is longer than the limit of {MAX_CODE_CHARACTERS:,} characters"
BRACKETS_TOO_DEEP = f"brackets nest deeper than the limit of {MAX_BRACKET_DEPTH}"
CHAIN_TOO_LONG = f"an expression chains more than the limit of {MAX_CHAIN_LENGTH:,} operations"
TOO_MANY_ITEMS = f"a statement lists more than the limit of {MAX_ITEMS:,} items"
BLOCKS_TOO_DEEP = f"blocks nest deeper than the limit of {MAX_BLOCK_DEPTH}"
TOO_MANY_BRANCHES = f"`elif` is chained more than the limit of {MAX_ELIF_BRANCHES:,} times"

_TOKEN = re.compile(
    r"""[][(){},;'"]|#.*|\*\*|//|<<|>>|[-+*/%@&|^~.:]"""
    # A number may run straight into a keyword, as in `0xfor x`, so some have no left boundary.
    r"|\b(?:not|for|lambda|await|yield)\b|(?:and|or|if)\b"
)


@dataclass(slots=True)
class _Level:
    """An upper bound on the height of the tree within one pair of brackets."""

    operations: int = 0
    inner: int = 0
    tallest_item: int = 0
    # These nest across commas, so their count outlives an item.
    binders: int = 0

    @property
    def height(self) -> int:
        return self.binders + max(self.tallest_item, self.operations + self.inner)

    def end_item(self) -> None:
        self.tallest_item = max(self.tallest_item, self.operations + self.inner)
        self.operations = self.inner = 0


def line_excess(text: str, start: int, end: int) -> str | None:
    """The limit that a logical line with balanced brackets goes past, if any."""
    if end - start <= MAX_CHAIN_LENGTH and (
        sum(text.count(bracket, start, end) for bracket in "([{") <= MAX_BRACKET_DEPTH
    ):
        return None
    height, depth, items = _measure(text, start, end)
    if items > MAX_ITEMS:
        return TOO_MANY_ITEMS
    if depth > MAX_BRACKET_DEPTH:
        return BRACKETS_TOO_DEEP
    return CHAIN_TOO_LONG if height > MAX_CHAIN_LENGTH else None


def _measure(text: str, position: int, end: int) -> tuple[int, int, int]:
    """Bound the height of an expression's tree, and count its bracket depth and its commas."""
    level, depth, items = _Level(), 0, 0
    outer: list[_Level] = []
    while depth <= MAX_BRACKET_DEPTH and (token := _TOKEN.search(text, position, end)):
        position, mark = token.end(), token[0]
        if mark in ",;":
            level.end_item()
            items += 1
        elif mark in "([{":
            level.operations += 1
            outer.append(level)
            level, depth = _Level(), max(depth, len(outer))
        elif mark in ")]}" and outer:
            height, level = level.height, outer.pop()
            level.inner = max(level.inner, height)
        elif mark in "'\"":
            fields: Fields = []
            position = string_end(text, token.start(), fields)
            if position == UNCLOSED:
                break
            level.operations += 1
            for field in fields:
                height, field_depth, _ = _measure(text, *field)
                level.inner = max(level.inner, height)
                depth = max(depth, len(outer) + 1 + field_depth)
        elif mark in ("lambda", "for", "yield"):
            level.binders += 1
        elif mark[0] != "#":
            level.operations += 1
    return level.height, depth, items
