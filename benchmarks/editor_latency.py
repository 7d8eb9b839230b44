"""How long the language server takes to answer an edit, once its debounce has passed.

    python benchmarks/editor_latency.py [--edits N] [FILE ...]

Each edit makes a statement in the middle of the code into one that the server has not seen.
Without files it uses a generated 1,000-line script and a generated 100-cell notebook.
"""

import argparse
import asyncio
import statistics
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from leaklint.lsp.session import DEBOUNCE_SECONDS
from leaklint.source.documents import read_document
from leaklint.source.notebooks import read_cells

IMPORTS = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

SEED = 0

"""
# Five cells of ten lines. Every fourth study leaks.
STUDY = """\
# Study {n}
df{n} = pd.read_csv("sales_{n}.csv")
df{n} = df{n}.dropna(subset=["price"])
df{n}["log_area"] = np.log1p(df{n}["area"])
df{n}["ratio"] = df{n}["rooms"] / df{n}["area"]

print(df{n}.shape)
print(df{n}.describe())
print(df{n}["price"].mean())

---
figure, axes = plt.subplots(1, 2, figsize=(8, 3))
axes[0].hist(df{n}["price"], bins=30)
axes[1].scatter(df{n}["area"], df{n}["price"])

for axis in axes:
    axis.set_title("Study {n}")
    axis.grid(True)

plt.show()

---
def features_{n}(table):
    table = table.drop(columns=["price"])
    table["large"] = table["area"] > {n}
    return table


X{n} = features_{n}(df{n})
y{n} = df{n}["price"]
X_train, X_test, y_train, y_test = train_test_split(X{n}, y{n}, random_state=SEED)

---
scaler{n} = StandardScaler()
train{n} = scaler{n}.fit_transform(X_train)
test{n} = scaler{n}.{method}(X_test)

# A linear baseline
model{n} = Ridge(alpha=1.0)
model{n}.fit(train{n}, y_train)

print(model{n}.coef_)

---
predicted{n} = model{n}.predict(test{n})
score{n} = r2_score(y_test, predicted{n})
print(f"study {n}: {{score{n}:.3f}}")

residuals{n} = y_test - predicted{n}
plt.plot(predicted{n}, residuals{n}, ".")
plt.xlabel("prediction")
plt.ylabel("residual")
plt.show()

"""


def generated_cells():
    cells = [IMPORTS]
    for n in range(20):
        method = "transform" if n % 4 else "fit_transform"
        cells += STUDY.format(n=n, method=method).split("---\n")
    return [cells[0] + cells[1], *cells[2:]]


class Typist:
    def __init__(self):
        self.client = LanguageClient("editor-latency", "1")
        self.published = asyncio.Queue()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def receive(params):
            self.published.put_nowait((perf_counter(), params))

    async def seconds_until(self, uri, version):
        start = perf_counter()
        while True:
            arrived, params = await asyncio.wait_for(self.published.get(), 60)
            if (params.uri, params.version) == (uri, version):
                return arrived - start

    def open_script(self, path, text):
        uri = path.as_uri()
        item = types.TextDocumentItem(uri, "python", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        middle = text.find("\nprint(", len(text) // 2) + 1

        def edit(version, line):
            whole = text[:middle] + line + text[middle:]
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(version, uri),
                    [types.TextDocumentContentChangeWholeDocument(whole)],
                )
            )

        return uri, edit

    def open_notebook(self, path, cells):
        notebook = path.as_uri()
        items = [
            types.TextDocumentItem(f"cell:{path.name}#{n}", "python", 0, text)
            for n, text in enumerate(cells)
        ]
        listed = [types.NotebookCell(types.NotebookCellKind.Code, item.uri) for item in items]
        self.client.notebook_document_did_open(
            types.DidOpenNotebookDocumentParams(
                types.NotebookDocument(notebook, "jupyter-notebook", 0, listed), items
            )
        )
        middle = items[len(items) // 2]

        def edit(version, line):
            content = types.NotebookDocumentCellContentChanges(
                types.VersionedTextDocumentIdentifier(version, middle.uri),
                [types.TextDocumentContentChangeWholeDocument(f"{middle.text}\n{line}")],
            )
            changes = types.NotebookDocumentCellChanges(text_content=[content])
            self.client.notebook_document_did_change(
                types.DidChangeNotebookDocumentParams(
                    types.VersionedNotebookDocumentIdentifier(version, notebook),
                    types.NotebookDocumentChangeEvent(cells=changes),
                )
            )

        return middle.uri, edit


async def measure(path, code, edits):
    typist = Typist()
    client = typist.client
    await client.start_io(sys.executable, "-c", "from leaklint.lsp import main; main()")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    is_script = isinstance(code, str)
    uri, edit = (typist.open_script if is_script else typist.open_notebook)(path, code)
    first = await typist.seconds_until(uri, 0)
    waits = []
    for version in range(1, edits + 1):
        edit(version, f"edited = np.mean([1, {version}])\n")
        waits.append(await typist.seconds_until(uri, version) - DEBOUNCE_SECONDS)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    size = f"{code.count(chr(10)):,} lines" if is_script else f"{len(code)} cells"
    figures = (first, statistics.median(waits), statistics.quantiles(waits, n=20)[-1])
    print(f"| {path.name}, {size} | " + " | ".join(f"{s * 1000:.0f} ms" for s in figures) + " |")


def code_of(path):
    if path.suffix == ".ipynb":
        cells = read_cells(path.read_text(encoding="utf-8-sig"))
        return [cell.source for cell in cells if cell.is_python]
    return "\n".join(read_document(path).lines(None))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--edits", type=int, default=100)
    arguments = parser.parse_args()
    print("| File | Opening | Edit, median | Edit, p95 |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        cells = generated_cells()
        subjects = [(path.absolute(), code_of(path)) for path in arguments.files] or [
            (Path(folder, "script.py"), "".join(cells)),
            (Path(folder, "notebook.ipynb"), cells),
        ]
        for path, code in subjects:
            asyncio.run(measure(path, code, arguments.edits))


if __name__ == "__main__":
    main()
