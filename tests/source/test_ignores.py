import pytest

from tests.source.reading import calls, notebook, script


def covered(document):
    found = calls(document).items()
    return {code[0] for code, span in found if any(i.covers(span) for i in document.ignores)}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a()\nb()  IGNORE\nc()", "b"),
        ("a()\nIGNORE\n\n# more\nb()\nc()", "b"),
        ("a(\n  b(),  IGNORE\n  c())\nd()", "abc"),
        ("a(\n  IGNORE\n  b())\nc()", "ab"),
        ("a(\n  b())  IGNORE\nc()", "ab"),
        ("for x in a():  IGNORE\n    b()", "a"),
        ("if a():\n    IGNORE\n    b()\n    c()", "b"),
        ("IGNORE\n@a()\ndef f(x=b()):\n    c()", "ab"),
        ("a('IGNORE')\nb('''\nIGNORE\n''')", ""),
        ("a()\nIGNORE", ""),
        ("%time a()  IGNORE\nb()", "a"),
        ("get_ipython().run_cell_magic('time', '', 'a()\\nb()')  IGNORE\nc()", "ab"),
        ("get_ipython().run_cell_magic('time', '', 'a()  IGNORE\\nb()')\nc()", "a"),
    ],
)
def test_what_a_comment_covers(text, names):
    assert covered(script(text.replace("IGNORE", "# leaklint: ignore[LK1]"))) == set(names)


@pytest.mark.parametrize(
    ("comment", "selectors"),
    [
        ("# leaklint: ignore", ()),
        ("#leaklint:ignore [ lk102 ,fit-on-test, ] why [not]", ("lk102", "fit-on-test")),
        ("# noqa # leaklint: ignore[LK1", ("LK1",)),
    ],
)
def test_selectors_are_kept_as_typed(comment, selectors):
    (ignore,) = script(f"a()  {comment}").ignores
    assert (ignore.selectors, ignore.whole_file) == (selectors, False)


def test_other_words_are_not_ignore_comments():
    assert not script("a()  # leaklint: ignored\nb()  # leaklint: ignore-next").ignores


def test_only_a_file_comment_reaches_other_cells():
    assert covered(notebook("a()  # leaklint: ignore", "b()")) == {"a"}
    document = notebook("a()", "# leaklint: ignore-file[LK3]")
    assert covered(document) == {"a"}
    assert not document.ignores[0].covers(calls(script("a()"))["a()"])


def test_a_comment_can_silence_a_half_typed_statement():
    document = script("x = f(a,  # leaklint: ignore[LK001]\ng()")
    assert covered(document) == set()
    assert document.ignores[0].covers(document.problems[0].span)
