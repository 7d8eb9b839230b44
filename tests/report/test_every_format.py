"""What each format must tell, and how the two for people arrange it."""

from dataclasses import replace

import pytest

from leaklint.core.findings import Impact, Stage, TraceStep
from leaklint.report import FORMATS
from tests.report.samples import churn_finding, finding_at, report, span_of, write_script

FOR_PEOPLE = ["full", "html"]


@pytest.mark.parametrize("impact", Impact)
@pytest.mark.parametrize("output_format", FORMATS)
def test_the_impact_is_shown(tmp_path, output_format, impact):
    text = report(output_format, [replace(churn_finding(tmp_path), impact=impact)], tmp_path)
    assert (f'"impact": "{impact}"' if output_format == "json" else f"{impact} impact") in text


@pytest.mark.parametrize("output_format", FORMATS)
def test_an_assumption_is_shown(tmp_path, output_format):
    proven = churn_finding(tmp_path)
    guess = TraceStep(proven.trace[0].span, "assumed from its name: it is held", Stage.ASSUMPTION)
    text = report(output_format, [replace(proven, trace=(*proven.trace, guess))], tmp_path)
    assert ("; assumed)" if output_format == "concise" else guess.message) in text


def test_an_assumption_does_not_widen_the_trace(tmp_path):
    proven = churn_finding(tmp_path)
    guess = TraceStep(proven.trace[0].span, "assumed from a word in its name", Stage.ASSUMPTION)
    before, after = (
        report("full", [each], tmp_path).splitlines()
        for each in (proven, replace(proven, trace=(*proven.trace, guess)))
    )
    assert [line for line in after if line not in before] == [f"   = {guess.message} (cell 5:1)"]


def leak_in(path, text="s.fit(b)", **fields):
    return finding_at(span_of(write_script(path, text), "s.fit("), **fields)


@pytest.mark.parametrize("output_format", FOR_PEOPLE)
def test_high_impact_comes_before_low_across_files(tmp_path, output_format):
    slight = leak_in(tmp_path / "a.py", message="a slight one", impact=Impact.LOW)
    grave = leak_in(tmp_path / "b.py", message="a grave one")
    text = report(output_format, [slight, grave], tmp_path)
    assert text.index("a grave one") < text.index("a slight one")


@pytest.mark.parametrize("output_format", FOR_PEOPLE)
def test_a_pasted_leak_is_shown_once_with_its_other_places(tmp_path, output_format):
    findings = [
        leak_in(tmp_path / "a.py"),
        leak_in(tmp_path / "b.py", "if b:\n    s.fit( b )"),
        leak_in(tmp_path / "c.py", "s.fit(other)"),
        leak_in(tmp_path / "d.py"),
    ]
    text = report(output_format, findings, tmp_path)
    assert text.count("it leaks") == 2
    assert "b.py:2:5" in text
    assert "d.py:1:1" in text
    assert "4 errors" in text
    assert report("concise", findings, tmp_path).count("it leaks") == 4


def test_copies_within_one_file_each_keep_their_trace(tmp_path):
    first = leak_in(tmp_path / "a.py", "s.fit(b)\ns.fit(b)\n")
    second = replace(first, span=first.span._replace(line=2, end_line=2))
    assert report("full", [first, second], tmp_path).count("it leaks") == 2
