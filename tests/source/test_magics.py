import pytest

from tests.source.reading import calls, notebook, problems, python_of, script


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%time x = f()", "x = f()"),
        ("a, b = %time f()", "a, b = f()"),
        ("%time f(a,\n  b)", "f(a,\n  b)"),
        ("%prun -s cumulative -q f()", "f()"),
        ("%timeit -n 1 -r1 f(a=1)", "f(a=1)"),
        ("%timeit x = f()", "def _own_scope(): x = f()\n_own_scope()"),
        ("time x = f()", "x = f()"),
        ("x = !echo 'it", "x = get_ipython().getoutput()"),
        ("!echo ( \\\n  more\nf()", "f()"),
        ("for a in b:\n    %cd {a}", "for a in b:\n    pass"),
        ("%time !ls", ""),
        ("f.g??\n?f\n%time", ""),
        ("\n%%capture out\n%%time\n  x = f()", "x = f()"),
        ("%%bash\nx=$(f)", ""),
        ("%%time\n%%writefile a.py\nx = f()", ""),
        ("%sql\nSELECT f(x) = 1", ""),
        ("%%unknown\nx = f()\ny = $(g)", "x = f()"),
        (">>> if a:\n...     f()", "if a:\n    f()"),
        ("await f()", "await f()"),
    ],
)
def test_a_cell_gives_the_python_that_it_runs(cell, python):
    document = notebook(cell)
    assert (python_of(document), problems(document)) == (python, [])


@pytest.mark.parametrize("magic", ["timeit -n 1", "python"])
def test_assignments_under_some_cell_magics_stay_in_their_own_scope(magic):
    document = notebook(f"%%{magic}\nx = f()")
    assert [statement.text for statement in document.statements] == [
        "def _own_scope():\n x = f()",
        "_own_scope()",
    ]
    assert calls(document)["f()"][2:] == (2, 5, 2, 8)


@pytest.mark.parametrize(
    "line",
    [
        r"get_ipython().run_cell_magic('time', '', 'a = \'\xe9\\n\'\n%time x = f(y)\n')",
        r'get_ipython().run_cell_magic(u"capture", u"out", u"if a:\n\tx = f(y)")',
        "get_ipython().run_line_magic('time', 'x = f(y)')",
        "x = get_ipython().run_line_magic('time', 'f(y)')",
        "if a:\n    get_ipython().magic(u'time x = f(y)')",
    ],
)
def test_exported_magics_are_read_inside_their_strings(line):
    document = script(line)
    span = calls(document)["f(y)"]
    assert document.lines(None)[span.line - 1][span.column - 1 : span.end_column - 1] == "f(y)"
    assert "x = f(y)" in python_of(document)


def test_an_exported_cell_in_another_language_is_not_read():
    assert "f(y)" not in calls(script("get_ipython().run_cell_magic('bash', '', 'f(y)')"))
