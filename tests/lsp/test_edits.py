import pytest

from leaklint.lsp.actions import ignore_edit
from leaklint.lsp.buffers import offset_of
from leaklint.source.documents import read_document
from tests.report.samples import finding_at, span_of, write_script

IGNORE = "  # leaklint: ignore[LK103]"


@pytest.mark.parametrize(
    "marked",
    [
        f"fit(a)  # noqa<{IGNORE}>\r\nb\r\n",
        f"fit(a,<{IGNORE}>\n    b)\n",
        f"x = fit(a) + \\\n    b<{IGNORE}>\n",
        f'fit(a, """one\ntwo""")<{IGNORE}>\n',
        "fit(a)  # leaklint: ignore[LK301<, LK103>] on purpose\n",
        "# leaklint: ignore[LK301<, LK103>]\nfit(a)\n",
    ],
)
def test_an_ignore_comment_goes_where_it_works(tmp_path, marked):
    before, inserted, after = marked.replace(">", "<").split("<")
    path = write_script(tmp_path / "a.py", before + after)
    document = read_document(path)
    edit = ignore_edit(finding_at(span_of(path, "fit(a")), document)
    assert document.edited([edit]).data.decode() == before + inserted + after


@pytest.mark.parametrize(("encoding", "character"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_offsets_follow_the_protocols_lines_and_units(encoding, character):
    text = "\f\u2028\r\n\r😀éx\n"
    assert text[offset_of(text, 2, character, encoding)] == "x"
    assert text[offset_of(text, 0, 99, encoding)] == "\r"
    assert offset_of(text, 9, 0, encoding) == len(text)
