"""The benchmark's programs stay what they claim to be."""

import pytest

from benchmarks.impact import PAIRS, reported
from leaklint.core.pages import rule_page


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair.name)
def test_only_the_wrong_program_leaks_and_its_page_has_that_impact(pair):
    ((code, impact),) = reported(pair.wrong)
    assert reported(pair.right) == []
    assert impact in rule_page(code).partition("\nImpact: ")[2].partition("\n\n")[0]
