import re
import subprocess
import sys

import pytest

from leaklint.core.catalogue import RULES
from leaklint.core.findings import Fix, Severity, Stage, TraceStep
from leaklint.core.spans import Span
from leaklint.report import FORMATS
from leaklint.report.places import Places
from leaklint.report.tables import render_lineage, render_rules, render_statistics
from leaklint.source.documents import read_document
from tests.report.samples import churn_finding, finding_at, report, span_of, write_script


def excerpt_of(tmp_path, text, code):
    path = write_script(tmp_path / "a.py", text)
    return report("full", [finding_at(span_of(path, code))], tmp_path).split("\n")[3:-5]


def test_full_shows_code_trace_help_and_summary(tmp_path):
    assert report("full", [churn_finding(tmp_path)], tmp_path).split("\n") == [
        "error[LK102] StandardScaler learns from rows that are later held out",
        "  --> churn.ipynb:cell 4:2:5",
        "   |",
        " 2 | X = StandardScaler().fit_transform(X)",
        "   |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^",
        "   = split here         cell 5:1  X_train, X_test, y_train, y_test = "
        "train_test_split(X, y)",
        "   = model trained here cell 6:2  model.fit(X_train, y_train)",
        "   = and scored here    cell 6:3  model.score(X_test, y_test)",
        "   = high impact",
        "help: split first, then fit on `X_train` and only transform `X_test` "
        "(leaklint --explain LK102)",
        "",
        "Checked 1 file: 1 error.",
        "",
    ]


@pytest.mark.parametrize(
    ("text", "code", "indent", "carets"),
    [
        ("\tx = fit(a)", "fit(a)", 8, 6),
        ("数据 = fit(测试)", "fit(测试)", 7, 9),
        ("f('😀', fit(a))", "fit(a)", 8, 6),
        ("e\u0301 = fit(a,\tb)", "fit(a,\tb)", 4, 12),
        ("f('\x1b', fit(a))", "fit(a)", 10, 6),
    ],
)
def test_carets_lie_under_the_code_as_a_terminal_draws_it(tmp_path, text, code, indent, carets):
    assert excerpt_of(tmp_path, text, code)[1] == "   | " + " " * indent + "^" * carets


def test_a_span_of_several_lines_is_marked_on_each(tmp_path):
    assert excerpt_of(tmp_path, "x = fit(\r\n    a,\r\n) + 1\r\n", "fit(\n    a,\n)") == [
        " 1 | x = fit(",
        "   |     ^^^^",
        " 2 |     a,",
        "   |     ^^",
        " 3 | ) + 1",
        "   | ^",
    ]


def test_a_tall_span_keeps_its_head_and_its_last_line(tmp_path):
    code = "fit(\n" + "    a,\n" * 200 + ")"
    gutters = [line.split("|")[0].strip() for line in excerpt_of(tmp_path, code, code)]
    assert list(filter(None, gutters)) == ["1", "2", "3", "4", "..", "202"]


def test_a_huge_line_is_cut_around_the_span(tmp_path):
    code, carets = excerpt_of(tmp_path, "a = 1; " * 5000 + "fit(a)" + "; b" * 5000, "fit(a)")
    assert len(code) < 200
    assert code.index("fit(a)") == carets.index("^")


def test_a_trace_names_other_files_only(tmp_path):
    main = write_script(tmp_path / "main.py", "a, b = split(d)\n")
    helper = write_script(tmp_path / "prep.py", "s = Scaler()\ns.fit(b)\n")
    trace = (
        TraceStep(span_of(main, "split(d)"), "split", Stage.SPLIT),
        TraceStep(span_of(helper, "Scaler()"), "built", Stage.STEP),
    )
    text = report("full", [finding_at(span_of(helper, "s.fit(b)"), trace=trace)], tmp_path)
    assert "   = split main.py:1  a, b = split(d)\n   = built line 1     s = Scaler()\n" in text


def test_the_summary_counts_levels_and_fixes(tmp_path):
    error = churn_finding(tmp_path)
    findings = [
        finding_at(error.span, fix=Fix("mend", ())),
        error,
        finding_at(error.span, severity=Severity.INFO),
    ]
    assert "Checked 1 file: 2 errors, 1 info. 1 can be fixed" in report("full", findings, tmp_path)
    assert report("full", [], tmp_path) == "Checked 1 file: no findings.\n"
    assert report("full", [], tmp_path, summary=False) == ""


def test_concise_is_one_line_with_a_path_relative_to_the_root(tmp_path):
    finding = finding_at(churn_finding(tmp_path).span)
    line = "churn.ipynb:cell 4:2:5: error[LK103] it leaks (high impact)\n"
    assert report("concise", [finding], tmp_path) == line
    assert report("concise", [finding], tmp_path / "elsewhere") == f"{tmp_path.as_posix()}/{line}"


@pytest.mark.parametrize("output_format", ["full", "concise"])
def test_colour_adds_nothing_but_colour(tmp_path, output_format):
    findings = [churn_finding(tmp_path)]
    coloured, plain = (report(output_format, findings, tmp_path, colour=on) for on in (True, False))
    assert coloured != plain
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain


@pytest.mark.parametrize("output_format", FORMATS)
def test_control_characters_never_reach_the_output(tmp_path, output_format):
    odd = "\x1b[2J\r\u202e\x9b"
    path = write_script(tmp_path / "a\x1b.py", "fit(a)  # \x1b[2J\u202e\n")
    span = span_of(path, "fit(a)")
    trace = (TraceStep(span, odd, Stage.SPLIT),)
    finding = finding_at(span, message=odd + "\ud800", help=odd, trace=trace)
    assert report(output_format, [finding], tmp_path).replace("\n", "").isprintable()


@pytest.mark.parametrize("output_format", FORMATS)
@pytest.mark.parametrize(("name", "cell"), [("gone.py", None), ("gone.ipynb", 3)])
def test_a_file_that_cannot_be_read_is_still_reported(tmp_path, output_format, name, cell):
    finding = finding_at(Span(str(tmp_path / name), cell, 1, 1, 1, 1), "LK001")
    assert name in report(output_format, [finding], tmp_path)


def test_a_format_is_imported_only_when_asked_for():
    program = (
        "import sys, leaklint.report as report\n"
        "report.render('concise', report.Run([], 0, None))\n"
        "print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in FORMATS if f"leaklint.report.{name}" in imported] == ["concise"]
    assert not {"libcst", "pygls"} & set(imported)


def test_the_rule_table_lists_every_rule_with_its_level():
    rows = {line.split()[0]: line.split()[1:3] for line in render_rules().splitlines()}
    assert rows.keys() == RULES.keys()
    assert rows["LK102"] == ["fit-before-split", "error"]
    assert rows["LK504"] == ["test-set-reused", "off"]


def test_statistics_put_the_most_frequent_rule_first(tmp_path):
    finding = churn_finding(tmp_path)
    assert render_statistics([finding, *[finding_at(finding.span)] * 10]) == (
        "10  LK103  fit-on-test\n 1  LK102  fit-before-split\n"
    )
    assert render_statistics([]) == ""


def test_lineage_gives_each_step_with_its_code(tmp_path):
    steps = churn_finding(tmp_path).trace[1:]
    assert render_lineage("a", [steps], Places(read_document, tmp_path)).splitlines() == [
        "a: study 1 of 1",
        "churn.ipynb:cell 6:2:1  train  model trained here",
        "    model.fit(X_train, y_train)",
        "churn.ipynb:cell 6:3:1  score  and scored here",
        "    model.score(X_test, y_test)",
    ]
