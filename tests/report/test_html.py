import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Stage, TraceStep
from leaklint.report.html.flow import picture
from tests.report.samples import churn_finding, finding_at, report, span_of, write_script


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def drawn(finding):
    """The picture's boxes from left to right, and the leaking edge in angle brackets."""
    marks = {"leak": "<{}>", "own": "[{}]", "implied": "({})", "box": "{}"}
    return " ".join(
        marks[group.get("class")].format(group.findtext("text"))
        for group in ElementTree.fromstring(picture(finding))
        if group.get("class") != "edge"
    )


@pytest.mark.parametrize(
    ("code", "stage", "expected"),
    [
        ("LK102", Stage.STEP, "(Data) <held-out rows> [Learned step] Split Model Score"),
        ("LK103", Stage.STEP, "(Data) Split <held-out rows> [Learned step] Model Score"),
        ("LK201", Stage.RESAMPLE, "(Data) [Resample] <copies of rows> Split Model Score"),
        ("LK501", Stage.CHOICE, "(Data) Split Model Score <the test set> [Choice]"),
    ],
)
def test_the_picture_marks_the_leaking_edge(tmp_path, code, stage, expected):
    churn = churn_finding(tmp_path)
    assert drawn(finding_at(churn.span, code, stage=stage, trace=churn.trace)) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("LK501", "(Data) [Score] <the test set> Choice"),
        ("LK502", "(Data) Choice <tuning folds> [Score]"),
    ],
)
def test_a_score_may_feed_a_choice_or_follow_it(tmp_path, code, expected):
    span = churn_finding(tmp_path).span
    trace = (TraceStep(span, "chosen here", Stage.CHOICE),)
    assert drawn(finding_at(span, code, stage=Stage.SCORE, trace=trace)) == expected


def test_a_score_is_never_drawn_before_the_step_that_shaped_it(tmp_path):
    span = churn_finding(tmp_path).span
    trace = (TraceStep(span, "scored", Stage.SCORE), TraceStep(span, "stacked", Stage.COMBINE))
    assert drawn(finding_at(span, "LK101", trace=trace)).endswith("[Learned step] Score")


def test_every_leak_has_one_leaking_edge_even_without_a_trace(tmp_path):
    span = churn_finding(tmp_path).span
    for code in RULES:
        edges = picture(finding_at(span, code)).count('class="leak"')
        assert edges == (0 if code.startswith("LK0") else 1)


def test_the_page_shows_code_in_context_and_names_as_code(tmp_path):
    html = report("html", [churn_finding(tmp_path)], tmp_path)
    assert "<i>1</i># scale" in html
    assert "X = <mark>StandardScaler().fit_transform(X)</mark>" in html
    assert "fit on <code>X_train</code>" in html


def test_the_users_text_stays_text(tmp_path):
    markup = "<script src=x>é\"'&amp;"
    path = write_script(tmp_path / "<img>\"'.py", f"# {markup}\nfit(a)  # {markup}\n")
    other = write_script(tmp_path / "<img>.py", f"split(a)  # {markup}\n")
    trace = (TraceStep(span_of(other, "split(a)"), markup, Stage.SPLIT),)
    finding = finding_at(span_of(path, "fit(a)"), message=markup, help=f"`{markup}`", trace=trace)
    html = report("html", [finding, finding], tmp_path)
    page = Page(html)
    assert html.isascii()
    assert not {"script", "img"} & set(page.tags)
    assert page.text.count(markup) == 2 * 6
    assert ("title", path.name) in page.attributes


def test_the_page_loads_nothing_and_its_links_lead_somewhere(tmp_path):
    script = write_script(tmp_path / "a.py", "fit(a)\n")
    html = report("html", [finding_at(span_of(script, "fit")), churn_finding(tmp_path)], tmp_path)
    attributes = Page(html).attributes
    links = [value for name, value in attributes if name in ("href", "src")]
    assert len(links) == 2
    assert all(("id", link.removeprefix("#")) in attributes for link in links)
    assert not re.search(r"url\(|@import|https?:", html)


def test_a_clean_run_says_so(tmp_path):
    assert "No findings." in Page(report("html", [], tmp_path)).text
