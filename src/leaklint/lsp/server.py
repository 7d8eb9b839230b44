"""The protocol's messages, each handed to the editor's state or to the session."""

import logging
from pathlib import Path
from urllib.parse import unquote

import click
from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import default_converter

from leaklint.core.version import VERSION
from leaklint.lsp.editor import Editor
from leaklint.lsp.hover import page_at
from leaklint.lsp.protocol import AnsweringProtocol
from leaklint.lsp.session import DEBOUNCE_SECONDS, Session
from leaklint.report.lsp import Json

_CONVERTER = default_converter()  # type: ignore[no-untyped-call]
# With no `cells` filter the editor sends every cell, so cell numbers match the command's.
_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    notebook_selector=[types.NotebookDocumentFilterWithNotebook(notebook="jupyter-notebook")],
    save=True,
)


class Server(LanguageServer):
    editor: Editor
    session: Session

    def publish(self, params: Json) -> None:
        text_document = self.client_capabilities.text_document
        wanted = text_document and text_document.publish_diagnostics
        shown = [_with_openable_trace(each) for each in params["diagnostics"]]
        if not (wanted and wanted.related_information):
            shown = [_trace_in_message(each, params["uri"]) for each in shown]
        params = {**params, "diagnostics": shown}
        self.text_document_publish_diagnostics(
            _CONVERTER.structure(params, types.PublishDiagnosticsParams)
        )

    def warn(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def notebook_changed(self, uri: str, *, unsaved: bool) -> None:
        if notebook := self.workspace.get_notebook_document(notebook_uri=uri):
            path = self.editor.update_notebook(notebook, unsaved=unsaved)
            self.session.changed(path, DEBOUNCE_SECONDS if unsaved else 0)

    def file_changed(self, uri: str, *, unsaved: bool) -> None:
        path = self.editor.update_file(uri, unsaved=unsaved)
        self.session.changed(path, DEBOUNCE_SECONDS if unsaved else 0)


def _with_openable_trace(diagnostic: Json) -> Json:
    """The cells of a closed notebook have no URIs, so a step there names its cell in words."""
    steps = []
    for step in diagnostic["relatedInformation"]:
        uri, _, cell = step["location"]["uri"].partition("#cell-")
        if cell and uri.startswith("file:"):
            location = {**step["location"], "uri": uri}
            step = {"location": location, "message": f"{step['message']}, in cell {cell}"}
        steps.append(step)
    return {**diagnostic, "relatedInformation": steps}


def _trace_in_message(diagnostic: Json, uri: str) -> Json:
    plain = dict(diagnostic)
    for step in plain.pop("relatedInformation"):
        place = step["location"]
        file = "line " if place["uri"] == uri else unquote(place["uri"].rpartition("/")[2]) + ":"
        plain["message"] += f"\n- {step['message']} ({file}{place['range']['start']['line'] + 1})"
    return plain


server = Server(
    "leaklint",
    VERSION,
    text_document_sync_kind=types.TextDocumentSyncKind.Full,
    notebook_document_sync=_NOTEBOOKS,
    protocol_cls=AnsweringProtocol,
    converter_factory=lambda: _CONVERTER,
)


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted, as editors may pass it.")
@click.version_option(VERSION, prog_name="leaklint-lsp")
def serve() -> None:
    """leaklint's language server, on standard input and output."""
    # pygls complains of each ranged change to a cell, which `Editor` applies.
    logging.getLogger("pygls.workspace.text_document").disabled = True
    try:
        server.start_io()
    finally:
        if hasattr(server, "session"):
            server.session.close()


@server.feature(types.INITIALIZE)
def initialize(ls: Server, params: types.InitializeParams) -> None:
    encoding = types.PositionEncodingKind(ls.workspace.position_encoding or "utf-16")
    ls.editor = Editor(Path(ls.workspace.root_path or Path.cwd()), encoding.value)
    ls.session = Session(ls.editor, ls.publish, ls.warn)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def open_file(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.editor.open_text(params.text_document)
    ls.file_changed(params.text_document.uri, unsaved=False)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def change_file(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.editor.change_text(params.text_document, params.content_changes)
    ls.file_changed(params.text_document.uri, unsaved=True)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def save_file(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    if params.text_document.uri in ls.editor.parts:
        ls.file_changed(params.text_document.uri, unsaved=False)
    ls.session.disk_changed()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def close_file(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    if params.text_document.uri in ls.editor.parts:
        ls.editor.close_text(params.text_document.uri)
        ls.session.closed(ls.editor.close(params.text_document.uri))


@server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
def open_notebook(ls: Server, params: types.DidOpenNotebookDocumentParams) -> None:
    for cell in params.cell_text_documents:
        ls.editor.open_text(cell)
    ls.notebook_changed(params.notebook_document.uri, unsaved=False)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
def change_notebook(ls: Server, params: types.DidChangeNotebookDocumentParams) -> None:
    cells = params.change.cells
    if cells is None:
        return
    if cells.structure:
        # A cell whose language changes is closed and opened again under one URI.
        for closed in cells.structure.did_close or ():
            ls.editor.close_text(closed.uri)
        for opened in cells.structure.did_open or ():
            ls.editor.open_text(opened)
    for content in cells.text_content or ():
        ls.editor.change_text(content.document, content.changes)
    ls.notebook_changed(params.notebook_document.uri, unsaved=True)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_SAVE)
def save_notebook(ls: Server, params: types.DidSaveNotebookDocumentParams) -> None:
    ls.notebook_changed(params.notebook_document.uri, unsaved=False)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
def close_notebook(ls: Server, params: types.DidCloseNotebookDocumentParams) -> None:
    for cell in params.cell_text_documents:
        ls.editor.close_text(cell.uri)
    ls.session.closed(ls.editor.close(params.notebook_document.uri))


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def change_on_disk(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.session.disk_changed()


@server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def change_configuration(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    ls.session.disk_changed()


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix]),
)
async def offer_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    # A request for `source.fixAll` on save gets nothing: a fix changes the user's scores.
    if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
        return []
    start, end = params.range.start, params.range.end
    ends_before_a_line = end.line > start.line and end.character == 0
    actions = await ls.session.actions(
        params.text_document.uri,
        range(start.line, end.line + (not ends_before_a_line)),
        asked=params.context.trigger_kind != types.CodeActionTriggerKind.Automatic,
    )
    return [_CONVERTER.structure(action, types.CodeAction) for action in actions]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    uri, at = params.text_document.uri, params.position
    text = ls.editor.parts[uri].text if uri in ls.editor.parts else None
    page = page_at(at.line, at.character, text or "", ls.session.shown(uri), ls.editor.encoding)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, page)) if page else None
