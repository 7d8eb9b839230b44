"""How long the language server takes to answer an edit, once its debounce has passed.

    python benchmarks/editor_latency.py [--edits N] [FILE ...]

Each edit puts a statement that the server has not seen at one place. "Early" and "late" are before
the first and the last statement outside all definitions, imports apart, and "middle" is halfway
down, at any depth. In a notebook they are the first, middle and last cell. "Comment" adds a line of
comment at the early place, which moves all that follows. Each kind shows its median. The p95 is
that of the early, middle and late edits together, the first at each place included.
Without files it uses a generated 1,000-line script and a generated 100-cell notebook.
"""

import argparse
import asyncio
import statistics
import sys
import tempfile
from itertools import product
from math import ceil
from pathlib import Path
from textwrap import indent
from time import perf_counter

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from leaklint.lsp.session import DEBOUNCE_SECONDS
from leaklint.source.blocks import group, keyword_of
from leaklint.source.documents import read_document
from leaklint.source.notebooks import read_cells
from leaklint.source.scanner import Scan

KINDS = ("early", "middle", "late", "comment")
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


def places_in(text):
    """The line before which each kind of edit goes."""

    def simple(lines):
        others = ("import ", "from ", '"', "'")
        plain = (line for line in lines if not keyword_of(text, line))
        return [line for line in plain if not text.startswith(others, line.first)]

    lines = Scan(text).lines
    outside = [
        line
        for statement in group(text, lines)
        if keyword_of(text, statement[0]) not in ("@", "def", "class")
        for line in simple(statement)
    ] or [lines[0], list(group(text, lines))[-1][0]]
    middle = min(simple(lines) or lines, key=lambda line: abs(line.start - len(text) // 2))
    return dict(zip(KINDS, (outside[0], middle, outside[-1], outside[0]), strict=True))


def edited(text, places, typed):
    """`typed` holds the new lines of each kind."""
    for kind in sorted(typed, key=places.get, reverse=True):
        start, first, *_ = places[kind]
        text = text[:start] + indent(typed[kind], text[start:first]) + text[start:]
    return text


def new_lines(kind, count):
    return (
        "# A remark\n" * count if kind == "comment" else f"{kind}{count} = np.mean([1, {count}])\n"
    )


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
        places, typed = places_in(text), {}

        def edit(version, kind, lines):
            typed[kind] = lines
            whole = edited(text, places, typed)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(version, uri),
                    [types.TextDocumentContentChangeWholeDocument(whole)],
                )
            )
            return uri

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
        places = dict(zip(KINDS, (0, len(items) // 2, len(items) - 1, 0), strict=True))
        typed = {}

        def edit(version, kind, lines):
            typed[kind], item = lines, items[places[kind]]
            added = "".join(typed[each] for each in typed if places[each] == places[kind])
            content = types.NotebookDocumentCellContentChanges(
                types.VersionedTextDocumentIdentifier(version, item.uri),
                [types.TextDocumentContentChangeWholeDocument(f"{item.text}\n{added}")],
            )
            changes = types.NotebookDocumentCellChanges(text_content=[content])
            self.client.notebook_document_did_change(
                types.DidChangeNotebookDocumentParams(
                    types.VersionedNotebookDocumentIdentifier(version, notebook),
                    types.NotebookDocumentChangeEvent(cells=changes),
                )
            )
            return item.uri

        return items[0].uri, edit


async def measure(path, code, edits):
    typist = Typist()
    client = typist.client
    await client.start_io(sys.executable, "-c", "from leaklint.lsp import main; main()")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    is_script = isinstance(code, str)
    uri, edit = (typist.open_script if is_script else typist.open_notebook)(path, code)
    first = await typist.seconds_until(uri, 0)
    size = f"{code.count(chr(10)):,} lines" if is_script else f"{len(code)} cells"
    waits = {kind: [] for kind in KINDS}
    for version, (kind, count) in enumerate(product(KINDS, range(1, edits + 1)), start=1):
        uri = edit(version, kind, new_lines(kind, count))
        waits[kind].append(await typist.seconds_until(uri, version) - DEBOUNCE_SECONDS)
    of_code = sorted(each for kind in KINDS if kind != "comment" for each in waits[kind])
    p95 = of_code[ceil(0.95 * len(of_code)) - 1]
    figures = (first, *map(statistics.median, waits.values()), p95)
    shown = " | ".join(f"{seconds * 1000:.0f} ms" for seconds in figures)
    print(f"| {path.name}, {size} | {shown} |")
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


def code_of(path):
    if path.suffix == ".ipynb":
        cells = read_cells(path.read_text(encoding="utf-8-sig"))
        return [cell.source for cell in cells if cell.is_python]
    return "\n".join(read_document(path).lines(None))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--edits", type=int, default=10, help="of each kind")
    arguments = parser.parse_args()
    print("| File | Opening | Early | Middle | Late | Comment | p95 |\n" + "|---" * 7 + "|")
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
