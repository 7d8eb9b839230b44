"""What a file may import, found without scanning or parsing it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from leaklint.source.notebooks import read_cells
from leaklint.source.problems import UnreadableError

_NOTEBOOK = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_IMPORT = re.compile(r"import\b(?=[ \t]*+(\((?:[^()#]++|#.*+)*|[\w., \t]*+))")
_FROM = re.compile(r"\bfrom\b(?P<dots>[. \t]*+)(?P<module>[\w. \t]*)\Z")
_COMMENT = re.compile(r"#.*")
_NAME = re.compile(r"(?:^|[,(])\s*+(\w++(?: *+\. *+\w++)*)")
_LONGEST_FROM = 500


def imported_names(data: bytes) -> list[tuple[str, int]]:
    """A superset of the modules that a script or notebook imports: dotted name, relative level.

    `from a import b` gives both `a` and `a.b`, and `import a.b` does too.
    """
    text = data.decode(errors="replace")
    if _NOTEBOOK.match(data):
        with suppress(UnreadableError):
            cells = read_cells(text.removeprefix("\ufeff"))
            text = "\n".join(cell.source for cell in cells if cell.is_python)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "# MAGIC" in text or "get_ipython" in text:
        text = text.replace("# MAGIC", "").replace("\\n", "\n")
    return list(dict.fromkeys(_names(text.replace("\\\n", " "))))


def _names(text: str) -> Iterator[tuple[str, int]]:
    for statement in _IMPORT.finditer(text):
        end = statement.start()
        if text[end - 1 : end].isalnum():
            continue
        reach = max(end - _LONGEST_FROM, 0)
        source = _FROM.search(text, max(text.rfind("\n", reach, end), reach), end)
        package = "".join(source["module"].split()) if source else ""
        level = source["dots"].count(".") if source else 0
        names = [name.replace(" ", "") for name in _NAME.findall(_COMMENT.sub("", statement[1]))]
        if level:
            yield "", level
        for name in [package, *(f"{package}.{name}" for name in names)] if package else names:
            parts = name.split(".")
            for length in range(1, len(parts) + 1):
                yield ".".join(parts[:length]), level
