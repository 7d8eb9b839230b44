import inspect

import libcst
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider

from leaklint.core.recent import Recent
from leaklint.source import parsing
from leaklint.source.cells import line_starts
from leaklint.source.positions import Positions
from tests.source.reading import calls, notebook, problems, python_of, script

STATEMENTS = [
    "a = 1; b = 2",
    "@first\n@second(1)\nasync def f():\n    return 1",
    "if a:\n    b\nelif c:\n    d\nelse:\n    e",
    "try: a\nexcept* E: b\nfinally: c",
    "match a:\n    case [b]:\n        c",
    "match = a[1:]",
    "x = [\n1,  # )\n\n2]",
    "x = a \\\n% b",
    "x = (a\n!= b)",
    'x = """\nif a:\n%time (\n# kept\n"""',
    "x = 'it\\'s (', r'\\'', \"#\", ''",
    'x = f"{a["(k"]!r:>{w}} {{ {b:#x} {c:\'>3}"',
    "x = f'{\n    a  # it's\n}'",
    "x = a if'{'else b",
    "print('a=%d' % b)",
]


def test_a_script_is_cut_into_its_statements():
    document = script("\n\n# between\n".join(STATEMENTS))
    assert [statement.text for statement in document.statements] == STATEMENTS
    assert all(statement.parse() for statement in document.statements)
    assert problems(document) == []


def test_positions_are_those_of_libcst():
    code = "\n".join([*STATEMENTS, inspect.getsource(parsing)])
    module, starts = libcst.parse_module(code), line_starts(code)
    expected = dict(MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider))
    del expected[module]
    positions = Positions(module.body, module.default_indent)
    assert positions.code == code
    for node, place in expected.items():
        ends = (place.start, place.end)
        assert positions.range(node) == tuple(starts[at.line - 1] + at.column for at in ends)


def test_comments_are_dropped_without_moving_places():
    document = script("def f():  # a\n\n# b\n    g(1,\n      2)  # c\n")
    assert document.statements[0].text == "def f():\n    g(1,\n      2)"
    assert calls(document)["g(1,\n      2)"][2:] == (4, 5, 5, 9)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("a\rf()\r", (2, 1)),
        ("a = '\u2028\f'\n\ff()", (2, 2)),
        ("\\\nf()", (2, 1)),
        ("a\n\ufefff()", (2, 2)),
        ("if a:\n\tif b:\n\t\tf()", (3, 3)),
        ("try: a\nexcept E  : f()", (2, 13)),
        ("a = '\ud800'; f()", (1, 10)),
    ],
)
def test_places_count_code_points_and_real_line_ends(text, place):
    assert calls(script(text))["f()"][2:4] == place


def test_equal_text_is_parsed_once_but_keeps_its_own_place():
    first, second = notebook("f(x)", None, "\nf(x)  # again").statements
    (node,) = first.parse()
    assert second.parse()[0] is node
    assert (first.span(node)[1:3], second.span(node)[1:3]) == ((1, 1), (3, 2))
    assert (second.cell, second.line, second.names) == (3, 2, {"f", "x"})


def test_the_cache_forgets_old_text(monkeypatch):
    monkeypatch.setattr(parsing, "_trees", Recent(10))
    before = script("older = 1").statements[0].parse()[0]
    script("newer = 2").statements[0].parse()
    assert script("older = 1").statements[0].parse()[0] is not before


def test_a_foreign_node_has_no_place():
    with pytest.raises(KeyError):
        script("a").statements[0].span(libcst.Name("a"))


@pytest.mark.parametrize(
    "broken",
    [
        "x = f(a,",
        "x = f(a,\n    b",
        "x = f('a)",
        'x = """a',
        "x = f(a]",
        "f(a))",
        "x = f'{a'",
        "x =",
    ],
)
@pytest.mark.parametrize("margin", ["", "    "])
def test_half_typed_code_costs_one_statement(broken, margin):
    lines = ["before()", *broken.split("\n"), "after()"]
    document = script("def run():\n" * bool(margin) + "".join(f"{margin}{x}\n" for x in lines))
    assert list(calls(document)) == ["before()", "after()"]
    assert [line for line, _ in problems(document)] == [3 if margin else 2]


def test_a_stray_triple_quote_does_not_turn_later_docstrings_inside_out():
    document = script('a = """half\nf()\ndef g():\n    """\n    Doc.\n    """\n    h()\n')
    assert list(calls(document)) == ["f()", "h()"]


@pytest.mark.parametrize(
    "text",
    [
        "if f(a:\n    kept()\nelse:\n    also()",
        "for x in range(3)\n    kept()\nalso()",
        "try:\n    kept()\nalso()",
        "if a:\nkept()\nalso()",
        "else:\n    kept()\n    also()",
        "def f():\n        kept()\n    also()",
        "def f():\n    kept()\n        also()",
        "def f():\n\tkept()\n        also()",
        "class A:\n  @wrap\n  def f(a b):\n    lost()\n  def g():\n    kept(), also()",
        "match a:\n    case f(+):\n        kept()\n    case _:\n        also()",
    ],
)
def test_a_broken_block_keeps_the_code_around_it(text):
    assert set(calls(script(text))) == {"kept()", "also()"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("print m.score(X, y)", "print(m.score(X, y))"),
        ("print 'a; b', f(x),", "print('a; b', f(x),)"),
        ("if a: print f(x); g()", "if a: print(f(x)); g()"),
        ("x = f(0777, 10L, 0.05, ur'a') <> 1", "x = f(777, 10, 0.05, r'a') != 1"),
        ("(a): int = f()", "a: int = f()"),
        ("x =\u00a0f()", "x = f()"),
    ],
)
def test_other_spellings_are_read(old, new):
    document = script(old)
    assert (python_of(document), problems(document)) == (new, [])


def test_a_python_2_print_in_a_function_keeps_its_place():
    document = script("def f():\n\tprint 'score', m.score(X)\n")
    assert calls(document)["m.score(X)"][2:] == (2, 17, 2, 27)


@pytest.mark.parametrize(
    "text",
    [
        "pip install a==1",
        "cd ../data",
        "Now we fit(the) model",
        "df.",
        "[1, 2",
        "f(x)?",
        "---",
        "It's",
    ],
)
def test_what_cannot_hold_a_leak_is_no_problem(text):
    document = script(f"{text}\nf()")
    assert (list(calls(document)), problems(document)) == (["f()"], [])


def test_a_problem_is_recorded_once_and_only_after_parsing():
    document = script("x = = f()")
    assert document.statements and not document.problems
    assert document.statements[0].parse() == ()
    assert len(problems(document)) == 1


@pytest.mark.parametrize(
    "text",
    ["a, b, c, d = split(X,", "x: int = f(", "retrun f(x)", "def f:\n    g()", "print f(x) g"],
)
def test_lost_code_that_could_hold_a_leak_is_a_problem(text):
    assert [line for line, _ in problems(script(text))] == [1]
