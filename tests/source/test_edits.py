import json
from pathlib import Path

import pytest

from leaklint.core.spans import Edit, Span
from leaklint.source.documents import EditError, document_from_bytes, read_document
from tests.source.reading import INPUTS, calls, notebook, script

EXPECTED = json.loads((INPUTS / "expected.json").read_text())
LEAK = "scaler.fit_transform(X_test)"


def edit(document, cell, *place_and_text):
    *place, text = place_and_text
    return Edit(Span(str(document.path.absolute()), cell, *place), text)


@pytest.mark.parametrize("name", [n for n in EXPECTED if EXPECTED[n] and "nbconvert" not in n])
def test_an_edit_changes_only_its_own_bytes(name):
    document = read_document(INPUTS / name)
    edited = document.edited([Edit(calls(document)[LEAK], "scaler.transform(X_test)")])
    assert edited.data == document.data.replace(LEAK.encode(), b"scaler.transform(X_test)")
    assert "scaler.transform(X_test)" in calls(edited)


def test_new_lines_take_the_file_s_encoding_and_line_ends():
    document = document_from_bytes(b"# coding: latin-1\r\na\r\nb", Path("a.py"))
    edits = [edit(document, None, 4, 1, 4, 1, "c\n"), edit(document, None, 2, 1, 3, 1, "é\nd\n")]
    assert document.edited(edits).data == b"# coding: latin-1\r\n\xe9\r\nd\r\nb\r\nc\r\n"
    with pytest.raises(EditError, match="cannot be written"):
        document.edited([edit(document, None, 2, 1, 2, 1, "🚀")])


@pytest.mark.parametrize(
    ("place_and_text", "source"),
    [
        ((2, 1, 2, 1, "n\n"), ["a\n", "n\n", "b\n", "c"]),
        ((2, 1, 3, 1, ""), ["a\n", "c"]),
        ((3, 1, 4, 1, ""), ["a\n", "b\n"]),
        ((3, 2, 3, 2, '\n"n"'), ["a\n", "b\n", "c\n", '"n"']),
        ((1, 1, 3, 2, ""), []),
    ],
)
@pytest.mark.parametrize("indent", [None, 1])
def test_a_notebook_keeps_its_layout(place_and_text, source, indent):
    def saved(lines):
        cells = [{"cell_type": "code", "source": lines, "outputs": ["é"]}]
        return json.dumps({"cells": cells}, indent=indent)

    document = script(saved(["a\n", "b\n", "c"]), "a.ipynb")
    assert document.edited([edit(document, 1, *place_and_text)]).data.decode() == saved(source)


@pytest.mark.parametrize("source", [r'["\u0061\/\n" , "b"]', r'"\u0061\/\nb"'])
def test_untouched_lines_keep_their_escapes(source):
    text = '{"cells": [{"cell_type": "code", "source": ' + source + "}]}"
    document = script(text, "a.ipynb")
    assert document.edited([edit(document, 1, 2, 1, 2, 2, "z")]).data.decode() == text.replace(
        "b", "z"
    )


def test_edits_that_would_damage_a_file_are_refused():
    exported, marimo = (read_document(INPUTS / n) for n in ("nbconvert_export.py", "marimo_app.py"))
    plain, timed = script("abc"), notebook("%%time\nf()")
    for document, edits, reason in [
        (exported, [Edit(calls(exported)[LEAK], "x")], "inside a string"),
        (marimo, [edit(marimo, None, 18, 1, 19, 1, "")], "marimo"),
        (timed, [edit(timed, 1, 1, 1, 1, 1, "import a\n")], "cell magic"),
        (plain, [edit(plain, None, 1, 1, 1, 3, ""), edit(plain, None, 1, 2, 1, 4, "")], "overlap"),
        (plain, [edit(plain, None, 1, 9, 1, 9, "x")], "no line 1, column 9"),
        (plain, [edit(timed, 1, 1, 1, 1, 1, "x")], "not in this file"),
    ]:
        with pytest.raises(EditError, match=reason):
            document.edited(edits)
