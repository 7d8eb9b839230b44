import json
import random
import subprocess
import sys

import pytest

from benchmarks import fuzz
from leaklint.source.documents import read_document
from tests.source.reading import INPUTS, calls, problems

EXPECTED = json.loads((INPUTS / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_the_leaky_call_is_read_at_its_place(name):
    document = read_document(INPUTS / name)
    span = calls(document).get("scaler.fit_transform(X_test)")
    assert (span and {"cell": span.cell, "line": span.line}) == EXPECTED[name]
    assert len(problems(document)) == (name == "broken_cell.ipynb")
    if span:
        line = document.lines(span.cell)[span.line - 1]
        assert line[span.column - 1 : span.end_column - 1] == "scaler.fit_transform(X_test)"
        assert b"fit_transform(X_test)" in document.data.split(b"\n")[document.raw_line(span) - 1]


def test_nothing_but_parsing_imports_libcst():
    code = (
        "import sys, pathlib, leaklint.source.imports, leaklint.source.modules as modules\n"
        "document = modules.read_document(pathlib.Path(sys.argv[1]))\n"
        "assert document.statements[0].names and not document.ignores\n"
        "print('libcst' in sys.modules)"
    )
    command = [sys.executable, "-c", code, INPUTS / "all_magics.ipynb"]
    assert subprocess.check_output(command, text=True).strip() == "False"


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_the_fuzzer_s_assertions_hold_on_its_first_seeds(target):
    for seed in range(150):
        fuzz.TARGETS[target](random.Random(seed))
