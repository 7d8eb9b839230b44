"""The project as the editor sees it: unsaved text first, then the disk."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from leaklint.core.spans import Span
from leaklint.lsp.buffers import Buffer, Kind, editor_lines
from leaklint.report.lsp import Json, code_units, range_of, saved_uri
from leaklint.report.places import Places
from leaklint.source.documents import (
    Document,
    document_from_cells,
    document_from_text,
    read_document,
)


class Stamp(NamedTuple):
    """Changes whenever a path is edited, saved, created or deleted."""

    serial: int | None
    on_disk: tuple[int, int] | None


def stamp_of(path: Path, buffers: Mapping[Path, Buffer]) -> Stamp:
    serial = buffers[path].serial if path in buffers else None
    try:
        status = path.stat()
    except (OSError, ValueError):
        return Stamp(serial, None)
    return Stamp(serial, (status.st_mtime_ns, status.st_size))


def any_changed(stamps: Mapping[Path, Stamp], buffers: Mapping[Path, Buffer]) -> bool:
    return any(stamp != stamp_of(path, buffers) for path, stamp in stamps.items())


class Snapshot:
    """Reads each file once, and remembers in `stamps` what its answers rest on."""

    def __init__(self, buffers: Mapping[Path, Buffer], encoding: str) -> None:
        self.stamps: dict[Path, Stamp] = {}
        self._buffers = buffers
        self._encoding = encoding
        self._documents: dict[Path, Document] = {}
        self._places = Places(self.read, Path())

    def watch(self, path: Path) -> None:
        """Call it before reading: a write in between then shows as a change."""
        if path not in self.stamps:
            self.stamps[path] = stamp_of(path, self._buffers)

    def read(self, path: Path) -> Document:
        if path not in self._documents:
            self.watch(path)
            buffer = self._buffers.get(path)
            self._documents[path] = read_document(path) if buffer is None else _document(buffer)
        return self._documents[path]

    def is_editable(self, span: Span) -> bool:
        """A notebook's code is so only through its cells, not through its JSON."""
        buffer = self._buffers.get(Path(span.path))
        return span.cell is None or (buffer is not None and buffer.kind is Kind.CELLS)

    def locate(self, span: Span) -> Json:
        """The span as an LSP Location."""
        buffer = self._buffers.get(Path(span.path))
        if buffer is not None and buffer.kind is Kind.FILE and span.cell is not None:
            return {"uri": buffer.parts[0].uri, "range": self._json_line(buffer, span)}
        uri = saved_uri(span) if buffer is None else buffer.parts[(span.cell or 1) - 1].uri
        return {"uri": uri, "range": range_of(span, self._places, self._encoding)}

    def _json_line(self, notebook: Buffer, span: Span) -> Json:
        line = self._places.raw_line(span) - 1
        text = editor_lines(notebook.parts[0].text or "")[line]
        return {
            "start": {"line": line, "character": len(text) - len(text.lstrip(" \t"))},
            "end": {"line": line, "character": code_units(text, self._encoding)},
        }


def _document(buffer: Buffer) -> Document:
    if isinstance(content := buffer.content, str):
        return document_from_text(content, buffer.path)
    return document_from_cells(content, buffer.path)
