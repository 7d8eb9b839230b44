"""Every acceptance case: a `leak_` one gives its marked findings, and an `ok_` one is silent."""

import re
from pathlib import Path

import pytest

from leaklint.analysis import analyse
from leaklint.core.settings import settings_for
from leaklint.source.documents import read_document
from leaklint.source.modules import ModuleFinder

FIXTURES = Path(__file__).parents[2] / "fixtures"
CASES = sorted(path for pattern in ("leak_*", "ok_*") for path in FIXTURES.glob(f"*/LK*/{pattern}"))


def files_of(case):
    return sorted(case.rglob("*.py")) if case.is_dir() else [case]


def expected_in(case):
    return {
        (code, str(file), number)
        for file in files_of(case)
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
        for code in re.findall(r"LK\d{3}", line.partition("# expect:")[2])
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case.relative_to(FIXTURES)))
def test_case(case):
    rule, expected = case.parent.name, expected_in(case)
    assert bool(expected) == case.name.startswith("leak_")
    found = {
        (finding.code, finding.path, finding.line)
        for file in files_of(case)
        for finding in analyse(
            read_document(file), settings_for(file).hints, ModuleFinder()
        ).findings
        if finding.severity != "info"
        or (finding.code, finding.path, finding.line) in expected
        or (finding.code == rule and not expected)
    }
    assert found == expected
