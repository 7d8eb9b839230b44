"""Whatever `--fix` does to a hostile script, the script still does what it did."""

import re

import pytest

from benchmarks.oracle.execution import run
from benchmarks.oracle.fixes.trial import fault_of, fixed_in, has_finding, project
from benchmarks.oracle.script import IMPORTS, Program
from tests.fixes.hostile import SAME_ON_TWINS, SAME_OUTPUT


def program(body):
    words = set(re.findall(r"\w+", body))
    return Program(
        0, "".join(f"{line}\n" for name, line in IMPORTS.items() if name in words) + body
    )


@pytest.mark.parametrize("name", SAME_ON_TWINS)
def test_a_fix_changes_nothing_but_the_leak(name):
    before = program(SAME_ON_TWINS[name])
    with project() as script:
        assert has_finding(script, before)
        after = fixed_in(script, before)
        assert fault_of(before, after, is_silent=not has_finding(script, after)) is None, after.text


@pytest.mark.parametrize("name", SAME_OUTPUT)
def test_a_fixed_script_runs_and_prints_the_same(name):
    before = program(SAME_OUTPUT[name])
    with project() as script:
        assert has_finding(script, before)
        expected = run(before.text).printed
        after = fixed_in(script, before)
        assert run(after.text).printed == expected, after.text
