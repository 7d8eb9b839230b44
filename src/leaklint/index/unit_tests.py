"""Knows pytest and unittest tests by their content."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from leaklint.source.documents import Document
from leaklint.source.statements import Statement

_FRAMEWORK = re.compile(
    rb"(?:import|from) +(?:pytest|unittest|nose|hypothesis)\b(?![. ]+(?:import )?mock)"
)
_MAY_TEST = re.compile(rb"def test|fixture|pytest|unittest|import nose")
_TEST_CASE = re.compile(r"\(.*TestCase\b")
_STARTS_A_RUNNER = re.compile(
    r"""^[^#'"\n]*\b(?:pytest|unittest|nose)\.(?:main|run|TextTestRunner)\(""", re.M
)
_ASSERTS = re.compile(r"(?<![a-zA-Z0-9])assert|\bpytest\.")
_CALLED = re.compile(r"\b(\w+)\(")
_FIXTURE = re.compile(r"@(?:pytest\.)?fixture\b")
_TEST_CLASS = re.compile(r"class\s+Test|class.*Test(?:s|Case|Base|Mixin)?\b", re.S)
_STARTS_A_PROGRAM = re.compile(r"if\s*\(?__name__|print\b")
_RUNS_TESTS = re.compile(
    r"\b(?:pytest|unittest|nose|test)\.\w+\(|\b(?:run_\w*(?:tests?|suite)|test_main)\("
)
_ONLY_CALLS_TESTS = re.compile(r"if\s*\(?__name__.*(?:\n(?:test_\w+\(\)|print\(.*))+")


class UnitTests(NamedTuple):
    # The tests and fixtures: what a test runner calls, and the file itself does not.
    names: Sequence[str] = ()
    # All else in the file only serves them. A study, too, may have a test or two inside.
    fill_the_file: bool = False


def unit_tests_in(document: Document) -> UnitTests:
    if not _MAY_TEST.search(document.data):
        return UnitTests()
    code = [each for each in document.statements if not _runs_tests_by_hand(each, document)]
    has_framework = _FRAMEWORK.search(document.data) is not None
    names = _names(code, has_framework)
    # Tests that are inherited or generated have no definition here, and a runner finds them.
    has_runner = has_framework and any(map(_calls_on_a_runner, code))
    is_program = document.path.suffix != ".py" or any(map(_starts_a_program, code))
    return UnitTests(sorted(names), (bool(names) or has_runner) and not is_program)


def _runs_tests_by_hand(statement: Statement, document: Document) -> bool:
    """A `__main__` block that stands in for pytest. A study would end in a result instead."""
    if statement.defines or not _ONLY_CALLS_TESTS.fullmatch(statement.without_prose.strip()):
        return False
    called = set(_CALLED.findall(statement.without_prose))
    tests = [each for each in document.statements if each.defines in called]
    return bool(tests) and all(map(_ends_in_an_assertion, tests))


def _ends_in_an_assertion(function: Statement) -> bool:
    return _asserts([line for line in function.logical_lines if not line.startswith("print(")][-1])


def _names(statements: Sequence[Statement], has_framework: bool) -> set[str]:
    found = {each.defines for each in statements if _is_test(each, has_framework)}
    # Tests may build on each other. Only where no runner is in sight may helpers be their callers.
    callers = (
        each
        for each in (statements if found else ())
        if each.defines not in found and not (each.defines and has_framework)
    )
    return found.difference(*(_CALLED.findall(each.without_prose) for each in callers))


def _calls_on_a_runner(statement: Statement) -> bool:
    """It starts a runner, or is a class that any runner collects."""
    if statement.is_class:
        return _TEST_CASE.search(statement.header.without_prose) is not None
    return not statement.defines and _STARTS_A_RUNNER.search(statement.text) is not None


def _starts_a_program(statement: Statement) -> bool:
    code = "" if statement.defines else statement.text
    return bool(_STARTS_A_PROGRAM.match(code)) and not _RUNS_TESTS.search(code)


def _is_test(statement: Statement, has_framework: bool) -> bool:
    if statement.is_class:
        if not any(member.defines.startswith("test") for member in statement.members):
            return False
        code = statement.text
        is_named = _TEST_CLASS.search(statement.header.without_prose) is not None
        return "self.assert" in code or (is_named and (has_framework or _asserts(code)))
    if statement.defines.startswith("test"):
        return has_framework or _asserts(statement.text)
    return bool(has_framework and statement.defines and _FIXTURE.search(statement.header.text))


def _asserts(code: str) -> bool:
    return _ASSERTS.search(code) is not None
