"""Turns IPython's syntax into the Python that it runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from leaklint.source.imports import with_runs_as_imports
from leaklint.source.scanner import COMMAND_TARGET, Line, Scan
from leaklint.source.snippets import Rewrite, Snippet

_SHARED_SCOPE = frozenset({"time", "capture", "prun", "lprun", "mprun", "memit", "debug"})
_OWN_SCOPE = frozenset({"timeit", "python", "python2", "python3", "pypy"})
PYTHON_MAGICS = _SHARED_SCOPE | _OWN_SCOPE
_PYTHON_LINE_MAGICS = (_SHARED_SCOPE - {"capture"}) | {"timeit"}
FOREIGN_MAGICS = frozenset(
    {
        *("bash", "sh", "shell", "script", "system", "sx", "cmd", "powershell", "!"),
        *("sql", "bigquery", "sparksql", "html", "HTML", "javascript", "js", "svg", "SVG"),
        *("latex", "markdown", "md", "writefile", "file", "perl", "ruby", "R", "julia"),
        *("octave", "scala", "cython", "fortran", "dot", "skip"),
    }
)

_BLANK_OR_COMMENT = r"(?>(?:[ \t]*+(?:#.*+)?\n)*)[ \t]*+"
_CELL_MAGIC = re.compile(_BLANK_OR_COMMENT + r"(?P<line>%%(?P<name>\w+|!).*)")
# Databricks names a cell's language with a single percent sign.
_LANGUAGE_MAGIC = re.compile(_BLANK_OR_COMMENT + r"%(?:md|scala|r|sh|fs|sql(?=[ \t]*\n))(?!\w)")
_LINE_MAGIC = re.compile(
    rf"(?P<target>{COMMAND_TARGET})?(?:%(?P<name>\w+)[ \t]++"
    r"(?:-[nrplsTDfu][ \t]*+\S++[ \t]++|--?[a-z][\w-]*+[ \t]++)*(?=[^\s#]))?"
)
_PROMPT = re.compile(r"^[ \t]*+(?:>>>|In \[\d+\]:|\.\.\.:?)(?: |$)", re.M)
_FIRST_PROMPT = re.compile(r"\s*+(?:>>>|In \[\d+\]:) ")
_ASSIGNMENT = re.compile(COMMAND_TARGET + "(?!=)")
_SCOPE = "_own_scope"


class CellBody(NamedTuple):
    snippet: Snippet
    # False under a magic that we do not know, whose body may be in any language.
    surely_python: bool
    # The range of the user's text that runs up to the end of the cell magics.
    header: tuple[int, int] | None


def cell_body(cell: Snippet) -> CellBody | None:
    """The part of a cell that runs as Python, once its cell magics have had their say."""
    if _FIRST_PROMPT.match(cell.text):
        cell = cell.rewritten(Rewrite(*prompt.span()) for prompt in _PROMPT.finditer(cell.text))
    names, headers, position = set(), [], 0
    while magic := _CELL_MAGIC.match(cell.text, position):
        names.add(magic["name"])
        headers.append(Rewrite(*magic.span("line")))
        position = magic.end()
    if names & FOREIGN_MAGICS or _LANGUAGE_MAGIC.match(cell.text):
        return None
    header = cell.origin(0, position) if headers else None
    cell = cell.rewritten(headers)
    if names & _OWN_SCOPE:
        cell = _in_own_scope(cell)
    return CellBody(cell, names <= PYTHON_MAGICS, header)


def _in_own_scope(body: Snippet) -> Snippet:
    """Wrap code in a function, so that its effects count but its assignments are lost."""
    lines = Scan(body.text).lines
    if not lines:
        return body
    return body.rewritten(
        [
            Rewrite(0, 0, f"def {_SCOPE}():\n"),
            *(Rewrite(line.start, line.first, " " * (line.indent + 1)) for line in lines),
            Rewrite(len(body.text), len(body.text), f"\n\n{_SCOPE}()"),
        ]
    )


def command_rewrites(text: str, line: Line) -> Iterator[Rewrite]:
    """Python for a line magic, a shell command or a call for help."""
    magic = _LINE_MAGIC.match(text, line.first, line.end)
    assert magic is not None
    if magic["target"] and text[magic.end("target")] in "%!":
        if magic["name"] == "time":
            yield Rewrite(magic.end("target"), magic.end())
        else:
            yield Rewrite(magic.end("target"), line.end, "get_ipython().getoutput()")
    elif magic["name"] not in _PYTHON_LINE_MAGICS:
        code = with_runs_as_imports(text[line.first : line.end])
        yield Rewrite(line.first, line.end, code if code.startswith("from ") else "pass")
    elif magic["name"] in _OWN_SCOPE and _assigns(text, magic.end(), line.end):
        yield Rewrite(line.first, magic.end(), f"def {_SCOPE}(): ")
        yield Rewrite(line.end, line.end, f"\n{text[line.start : line.first]}{_SCOPE}()")
    else:
        yield Rewrite(line.first, magic.end())


def _assigns(text: str, start: int, end: int) -> bool:
    target = _ASSIGNMENT.match(text, start, end)
    return target is not None and target[0].count("(") == target[0].count(")")
