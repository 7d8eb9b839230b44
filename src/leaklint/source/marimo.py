"""Flattens a marimo app into the code of its cells, in the order in which they run."""

import heapq
import re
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
    bodies = [cell.body for cell in _in_run_order(cells)]
    return [*setup, script.rewritten(removed), *_with_private_names(bodies)]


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
    givers = {name: index for index, cell in enumerate(cells) for name in cell.gives}
    waiting: dict[int, set[int]] = {}
    dependants = defaultdict(list)
    for index, cell in enumerate(cells):
        waiting[index] = {givers[name] for name in cell.needs if name in givers} - {index}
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
