"""Every acceptance case: a `leak_` one gives its marked findings, and an `ok_` one is silent."""

import re
from pathlib import Path

import pytest

import leaklint
from leaklint.core.catalogue import RULES
from leaklint.source.documents import read_document
from tests.projects import as_project

FIXTURES = Path(__file__).parents[2] / "fixtures"
HARD = FIXTURES / "hard-cases"
MARKER = re.compile(r"(LK\d{3})(?: \((error|warning|info)\))?")


def cases():
    for path in sorted([*FIXTURES.glob("*/LK*/leak_*"), *FIXTURES.glob("*/LK*/ok_*")]):
        yield pytest.param(path, id=path.relative_to(FIXTURES).as_posix())


def expected_in(case):
    files = sorted(case.rglob("*.py")) if case.is_dir() else [case]
    return {
        (code, level or RULES[code].severity, file.name, number)
        for file in files
        for number, line in enumerate(read_document(file).lines(None), 1)
        for code, level in MARKER.findall(line.partition("# expect:")[2])
    }


@pytest.mark.parametrize("case", list(cases()))
def test_case(case, tmp_path):
    rule, leaks = case.parent.name, case.name.startswith("leak_")
    findings = leaklint.check(as_project(case, tmp_path), select="ALL", fixes=False)
    failing = [each for each in findings if each.severity != "info"]
    if case.parent.parent == HARD:
        # A hard case's marker gives the place only roughly.
        assert {each.code for each in failing} <= ({rule} if leaks else set())
        assert not leaks or rule in {each.code for each in findings}
        assert leaks or "LK206" not in {each.code for each in findings}
        return
    expected = expected_in(case)
    assert bool(expected) == leaks
    places = {
        each: (each.code, each.severity, Path(each.path).name, each.line) for each in findings
    }
    assert expected == {
        place
        for each, place in places.items()
        if each in failing or place in expected or (each.code == rule and not leaks)
    }
