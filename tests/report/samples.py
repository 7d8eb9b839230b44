"""Findings placed by searching the text, so that the formats are tested without the analyser."""

import json
from dataclasses import replace

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Finding, Stage, TraceStep
from leaklint.core.spans import Span
from leaklint.report import render
from leaklint.report.places import Places
from leaklint.report.run import Run
from leaklint.source.documents import read_document

CHURN_CELLS = [
    "import pandas as pd",
    None,
    "X, y = load()",
    "# scale\nX = StandardScaler().fit_transform(X)",
    "X_train, X_test, y_train, y_test = train_test_split(X, y)",
    "model = Ridge()\nmodel.fit(X_train, y_train)\nmodel.score(X_test, y_test)",
]


def write_notebook(path, cells, indent=1):
    saved = [
        {
            "cell_type": "markdown" if source is None else "code",
            "metadata": {},
            "source": (source or "Prose").splitlines(keepends=True),
        }
        for source in cells
    ]
    notebook = {"cells": saved, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(notebook, indent=indent), encoding="utf-8")
    return path


def write_script(path, text):
    path.write_bytes(text.encode())
    return path


def span_of(path, code, cell=None):
    text = "\n".join(read_document(path).lines(cell))
    start = text.index(code)

    def place(offset):
        return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)

    return Span(str(path), cell, *place(start), *place(start + len(code)))


def finding_at(span, code="LK103", **fields):
    rule = RULES[code]
    plain = Finding(code, rule.name, rule.severity, "it leaks", "mend it", span, fingerprint="f00d")
    return replace(plain, **fields)


def churn_finding(folder, indent=1):
    path = write_notebook(folder / "churn.ipynb", CHURN_CELLS, indent)
    return finding_at(
        span_of(path, "StandardScaler().fit_transform(X)", 4),
        "LK102",
        message="StandardScaler learns from rows that are later held out",
        help="split first, then fit on `X_train` and only transform `X_test`",
        trace=(
            TraceStep(span_of(path, "train_test_split(X, y)", 5), "split here", Stage.SPLIT),
            TraceStep(span_of(path, "model.fit", 6), "model trained here", Stage.TRAIN),
            TraceStep(span_of(path, "model.score", 6), "and scored here", Stage.SCORE),
        ),
    )


def report(output_format, findings, root, **options):
    return render(output_format, Run(findings, 1, Places(read_document, root), **options))
