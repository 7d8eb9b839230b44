import json

import pytest

from leaklint.analysis import analyse
from leaklint.core.hints import Hints
from leaklint.source.documents import read_document
from leaklint.source.modules import ModuleFinder
from tests.source.reading import INPUTS

EXPECTED = json.loads((INPUTS / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_file_gives_its_leak_and_nothing_else(name):
    findings = analyse(read_document(INPUTS / name), Hints(), ModuleFinder()).findings
    place = EXPECTED[name]
    expected = [("LK103", place["cell"], place["line"])] if place else []
    if name == "broken_cell.ipynb":
        expected.insert(0, ("LK001", 3, 1))
    assert sorted((finding.code, finding.cell, finding.line) for finding in findings) == expected
