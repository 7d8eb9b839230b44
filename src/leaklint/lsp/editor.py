"""Follows what the editor has open.

pygls keeps a copy too, but not one to rely on: under full sync it takes a ranged change for the
whole text, and VS Code sends only ranged changes for cells.
"""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import to_fs_path

from leaklint.lsp.buffers import Buffer, Kind, Part, offset_of

# JupyterLab hands servers a notebook's code as one Python text, under this folder of its root.
_JUPYTERLAB_SHADOW = ".virtual_documents"


class Editor:
    def __init__(self, root: Path, encoding: str) -> None:
        self.encoding = encoding
        self.buffers: dict[Path, Buffer] = {}
        self.parts: dict[str, Part] = {}
        self._root = root
        self._paths: dict[str, Path] = {}
        self._languages: dict[str, str] = {}
        self._serials = count()

    def open_text(self, item: types.TextDocumentItem) -> None:
        self.parts[item.uri] = Part(item.uri, item.version, item.text)
        self._languages[item.uri] = item.language_id

    def change_text(
        self,
        document: types.VersionedTextDocumentIdentifier,
        changes: Sequence[types.TextDocumentContentChangeEvent],
    ) -> None:
        text = self.parts[document.uri].text or ""
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = (
                    offset_of(text, position.line, position.character, self.encoding)
                    for position in (change.range.start, change.range.end)
                )
                text = text[:start] + change.text + text[end:]
            else:
                text = change.text
        self.parts[document.uri] = Part(document.uri, document.version, text)

    def close_text(self, uri: str) -> None:
        self.parts.pop(uri, None)
        self._languages.pop(uri, None)

    def update_file(self, uri: str, *, unsaved: bool) -> Path:
        path = self._path(uri, ".py")
        shown_as_code = path.suffix.lower() == ".ipynb" and self._languages[uri] == "python"
        kind = Kind.CELLS if shown_as_code else Kind.FILE
        self.buffers[path] = Buffer(path, kind, (self.parts[uri],), next(self._serials), unsaved)
        return path

    def update_notebook(self, notebook: types.NotebookDocument, *, unsaved: bool) -> Path:
        path = self._path(notebook.uri, ".ipynb")
        parts = tuple(
            self.parts[cell.document]
            if cell.kind == types.NotebookCellKind.Code
            and self._languages.get(cell.document) == "python"
            else Part(cell.document, None, None)
            for cell in notebook.cells
        )
        self.buffers[path] = Buffer(path, Kind.CELLS, parts, next(self._serials), unsaved)
        return path

    def close(self, uri: str) -> Path:
        path = self._paths.pop(uri)
        del self.buffers[path]
        return path

    def modules(self) -> dict[Path, str]:
        """The text of each open file that another could import."""
        return {
            path: buffer.parts[0].text or ""
            for path, buffer in self.buffers.items()
            if path.suffix == ".py" and path.stem.isidentifier()
        }

    def _path(self, uri: str, suffix: str) -> Path:
        if uri not in self._paths:
            saved = to_fs_path(uri)
            parts = Path(saved).parts if saved else ()
            path = Path(*(part for part in parts if part != _JUPYTERLAB_SHADOW))
            if not saved:
                # Untitled text, or a revision from git, must not stand in for a real module.
                path = self._root / (quote(uri, safe="") + suffix)
            elif path in self.buffers:
                # The same file in a second view, such as a notebook beside its JSON.
                path = path.with_stem(f"{path.stem} (view {next(self._serials)})")
            self._paths[uri] = path
        return self._paths[uri]
