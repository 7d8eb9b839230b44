"""Flattens a marimo app into the code of its cells, in the order in which they run."""

import heapq
import re
import textwrap
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leaklint.source.blocks import group, keyword_of
from leaklint.source.scanner import Line, Scan
from leaklint.source.snippets import Rewrite, Snippet

_APP = re.compile(r"^(\w+) *= *(?:marimo|mo)\.App\(", re.M)
_RETURN = re.compile(r"return\b")
_WORD = re.compile(r"[^\W\d]\w*")
_PARAMETER = re.compile(r"[(,]\s*(\w+)")
_PRIVATE = re.compile(r"""(?<![\w.'"])(?<!import )_[^\W_]\w*""")
_CLOSURE = re.compile(r"\b(?:def|lambda)\b")


class _Cell(NamedTuple):
    body: Snippet
    needs: list[str]
    gives: list[str]


def marimo_cells(script: Snippet) -> list[Snippet] | None:
    """The code outside the cells, then each cell's body. None if the script is no marimo app."""
    text = script.text
    app = _APP.search(text) if ".App(" in text and "marimo" in text else None
    if not app or (scan := Scan(text)).in_long_string(app.start()):
        return None
    marker = re.compile(
        rf"(?:@|(?:async )?with ){app[1]}\.(cell|setup|function|class_definition)\b"
    )
    cells: list[_Cell] = []
    setup: list[Snippet] = []
    removed: list[Rewrite] = []
    for lines in group(text, scan.lines):
        if not (kind := marker.match(text, lines[0].first)):
            continue
        if kind[1] in ("function", "class_definition"):
            removed.append(Rewrite(lines[0].start, lines[0].end))
        elif cell := _cell(script, lines):
            removed.append(Rewrite(lines[0].start, lines[-1].end))
            if kind[1] == "setup":
                setup.append(cell.body)
            else:
                cells.append(cell)
    return [*setup, script.rewritten(removed), *_flattened(cells)]


def exported_cells(bodies: Sequence[Snippet]) -> list[Snippet]:
    """The cells of a Markdown export, where no signature says what each needs and gives."""
    return _flattened([_exported_cell(body) for body in bodies])


def _flattened(cells: Sequence[_Cell]) -> list[Snippet]:
    return list(_with_private_names([cell.body for cell in _in_run_order(cells)]))


def _exported_cell(body: Snippet) -> _Cell:
    import symtable

    # As the body of a function, the cell may await, and its own names are the local ones.
    function = "async def _cell():\n" + textwrap.indent(body.text, " ")
    try:
        with warnings.catch_warnings(action="ignore"):
            scopes = symtable.symtable(function, "cell", "exec").get_children()[-1:]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _Cell(body, [], [])
    gives = [each.get_name() for each in scopes[0].get_symbols() if each.is_local()]
    needs: list[str] = []
    for scope in scopes:
        needs += [each.get_name() for each in scope.get_symbols() if each.is_global()]
        scopes += scope.get_children()
    return _Cell(body, needs, [name for name in gives if not name.startswith("_")])


def _cell(script: Snippet, lines: Sequence[Line]) -> _Cell | None:
    text = script.text
    header = next((line for line in lines if keyword_of(text, line) != "@"), lines[-1])
    if header is lines[-1]:
        return None
    last, margin = lines[-1], lines[lines.index(header) + 1].indent
    needs = _PARAMETER.findall(text, header.first, header.end)
    if last.indent == margin and (returns := _RETURN.match(text, last.first)):
        gives = _WORD.findall(text, returns.end(), last.end)
        return _Cell(script.part(header.end, last.start), needs, gives)
    line_end = text.find("\n", last.end)
    return _Cell(script.part(header.end, line_end if line_end >= 0 else None), needs, [])


def _in_run_order(cells: Sequence[_Cell]) -> Iterator[_Cell]:
    """Each cell after those that it needs, and otherwise in file order. Cycles come last."""
    givers = defaultdict(list)
    for index, cell in enumerate(cells):
        for name in cell.gives:
            givers[name].append(index)
    waiting: dict[int, set[int]] = {}
    dependants = defaultdict(list)
    for index, cell in enumerate(cells):
        waiting[index] = {giver for name in cell.needs for giver in givers[name]} - {index}
        for giver in waiting[index]:
            dependants[giver].append(index)
    ready = [index for index, needed in waiting.items() if not needed]
    while ready:
        index = heapq.heappop(ready)
        del waiting[index]
        yield cells[index]
        for dependant in dependants[index]:
            waiting[dependant].remove(index)
            if not waiting[dependant]:
                heapq.heappush(ready, dependant)
    yield from (cells[index] for index in waiting)


def _with_private_names(bodies: Sequence[Snippet]) -> Iterator[Snippet]:
    """Keep each cell's `_names` apart.

    A cell binds them before it reads them, so only a function that outlives its cell could see
    another cell's. All other names stay as the user wrote them.
    """
    cells_using = Counter(name for body in bodies for name in set(_PRIVATE.findall(body.text)))
    for number, body in enumerate(bodies, start=1):
        names = _PRIVATE.finditer(body.text) if _CLOSURE.search(body.text) else ()
        yield body.rewritten(
            Rewrite(*name.span(), f"{name[0]}_cell{number}")
            for name in names
            if cells_using[name[0]] > 1
        )
