"""Every rule page is a proof: its programs are linted, run, and compared with what it says."""

import re

import pytest

import leaklint
from leaklint.core.catalogue import RULES
from leaklint.core.pages import rule_page

SECTIONS = ["What it reports", "Why it matters", "Wrong", "Right", "What stays silent"]
LEAK_RULES = [code for code in RULES if not code.startswith("LK0")]
SCORE = re.compile(r"-?\d+\.\d\d\b")
# Library versions may break ties differently, which moves a score by a few rows.
TOLERANCE = {"abs": 0.03, "rel": 0.03}
SMALL_EFFECT = 0.05


def block(code, section, language):
    text = rule_page(code).split(f"\n## {section}\n")[1].split("\n## ")[0]
    (found,) = re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
    return found


def scores(output):
    return [float(score) for score in SCORE.findall(output)]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", RULES)
def test_page_matches_the_catalogue_and_fits_a_terminal(code):
    rule, page = RULES[code], rule_page(code)
    level = rule.severity if rule.on_by_default else "off"
    assert page.startswith(f"# {code}: {rule.name}\n\n{rule.summary}.\n\nLevel: {level}")
    assert re.findall(r"^## (.*)", page, re.MULTILINE) == SECTIONS
    assert max(map(len, page.splitlines())) < 80


@pytest.mark.parametrize("section", ["Wrong", "Right"])
@pytest.mark.parametrize("code", RULES)
def test_only_the_wrong_program_is_reported(code, section):
    program = block(code, section, "python")
    findings = leaklint.check_source(program, "program.py", extend_select=[code], fixes=False)
    assert [finding.code for finding in findings] == ([code] if section == "Wrong" else [])


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored by KFold")
@pytest.mark.parametrize("section", ["Wrong", "Right"])
@pytest.mark.parametrize("code", LEAK_RULES)
def test_program_prints_what_the_page_shows(code, section, capsys):
    exec(block(code, section, "python"), {"__name__": "__main__"})
    printed, shown = capsys.readouterr().out, block(code, section, "text")
    assert SCORE.sub("", printed) == SCORE.sub("", shown)
    assert scores(printed) == pytest.approx(scores(shown), **TOLERANCE)


@pytest.mark.parametrize("code", LEAK_RULES)
def test_page_says_when_the_effect_is_small(code):
    wrong, right = (max(scores(block(code, side, "text"))) for side in ("Wrong", "Right"))
    assert ("The effect is small" in rule_page(code)) == (abs(wrong - right) < SMALL_EFFECT)
