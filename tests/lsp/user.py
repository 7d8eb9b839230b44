"""Someone at an editor, driving the real server through pytest-lsp."""

import asyncio
import sys
from itertools import count

from lsprotocol import types
from pytest_lsp import ClientServerConfig

SERVER = ClientServerConfig(
    server_command=[sys.executable, "-c", "from leaklint.lsp import main; main()"]
)

IMPORTS = """\
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
"""
SPLIT = "X_train, X_test = train_test_split(X)\n"
FIT = "scaler = StandardScaler()\na = scaler.fit_transform(X_train)\n"
REFIT = "b = scaler.fit_transform(X_test)\n"
REUSE = "b = scaler.transform(X_test)\n"
LEAKY = IMPORTS + SPLIT + FIT + REFIT
CLEAN = IMPORTS + SPLIT + FIT + REUSE
REFIT_LINE = 5
MAIN = IMPORTS + "from prep import scale\n" + SPLIT + FIT + "b = scale(scaler, X_test)\n"
LEAKY_HELPER = "def scale(scaler, held_out):\n    return scaler.fit_transform(held_out)\n"
CLEAN_HELPER = LEAKY_HELPER.replace("fit_", "")


def between(line, character, end_line, end_character):
    return types.Range(types.Position(line, character), types.Position(end_line, end_character))


def applied(text, edits):
    """For ASCII text with LF line ends."""
    lines = text.splitlines(keepends=True)
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end = (
            len("".join(lines[: position.line])) + position.character
            for position in (edit.range.start, edit.range.end)
        )
        text = text[:start] + edit.new_text + text[end:]
    return text


class User:
    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        self._versions = count(1)
        self._open = set()

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def open(self, name, text, language="python"):
        item = types.TextDocumentItem(self.uri(name), language, next(self._versions), text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self._open.add(name)

    def edit(self, name, text):
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(self.versioned(name), [change])
        )

    def save(self, name):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self._named(name)))

    def close(self, name):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._named(name)))
        self._open.remove(name)

    def close_all(self):
        for name in list(self._open):
            self.close(name)

    def versioned(self, name):
        return types.VersionedTextDocumentIdentifier(next(self._versions), self.uri(name))

    async def sees(self, name, *codes):
        """Wait until exactly these codes are shown there, and give the diagnostics."""
        for _ in range(3000):
            shown = self.client.diagnostics.get(self.uri(name))
            if shown is not None and tuple(each.code for each in shown) == codes:
                return shown
            await asyncio.sleep(0.01)
        raise AssertionError(f"{name} shows {shown}, not {codes}")

    async def actions(self, name, line, **context):
        return await self.client.text_document_code_action_async(
            types.CodeActionParams(
                self._named(name), between(line, 0, line, 0), types.CodeActionContext([], **context)
            )
        )

    async def hover(self, name, line, character):
        params = types.HoverParams(self._named(name), types.Position(line, character))
        hover = await self.client.text_document_hover_async(params)
        return hover and hover.contents.value

    def _named(self, name):
        return types.TextDocumentIdentifier(self.uri(name))
