from textwrap import indent

import pytest

from tests.source.reading import calls, problems, script


def lines_of_calls(document):
    return [(code, span.line) for code, span in calls(document).items()]


def test_percent_script():
    document = script(
        "# %%\n# %time x = timed()\n"
        "# %%\n# %%writefile a.py\nwritten()\n"
        "# %% [markdown]\n# %time prose()\n"
        "# %%\npip install x\nif a:\n# %%\n    inside()\n"
        "s = '''\n# %%\n# %%bash\n'''\nlast()\n"
    )
    assert lines_of_calls(document) == [("timed()", 2), ("inside()", 12), ("last()", 17)]
    assert problems(document) == []


def test_a_commented_magic_in_a_plain_script_is_a_comment():
    assert calls(script("# %time f()\n")) == {}


def test_databricks():
    cells = [
        "# Databricks notebook source\n# MAGIC %md\n# MAGIC prose(1)",
        "# DBTITLE 1,A\n# MAGIC %python\n# MAGIC if a:\n# MAGIC\n# MAGIC     magic()",
        "# MAGIC %sql SELECT\n# MAGIC count(x)",
        "plain()",
    ]
    document = script("\n# COMMAND ----------\n".join(cells))
    assert lines_of_calls(document) == [("magic()", 9), ("plain()", 14)]


def test_quarto():
    document = script(
        "It's prose(1).\n```{python}\nfirst()\n```\n```python\nshown()\n```\n"
        "```{{python}}\nshown()\n```\n```{r}\nr()\n```\n```{python}\n#| eval: false\noff()\n```\n"
        "```{python a, eval=FALSE}\noff()\n```\n````md\n```{python}\nquoted()\n```\n````\n"
        "  ```{python}\n  %time last()\n  ```\n",
        "report.qmd",
    )
    assert lines_of_calls(document) == [("first()", 3), ("last()", 27)]


def test_quarto_front_matter_can_switch_cells_off():
    text = "---\nexecute:\n  eval: false\n---\n```{python}\noff()\n```\n"
    document = script(text + "```{python}\n#| eval: true\non()\n```\n", "report.qmd")
    assert list(calls(document)) == ["on()"]


def runs(front_matter="", fence="{python}", options=""):
    text = f"{front_matter}```{fence}\n{options}cell()\n```\n"
    found = [bool(calls(script(text.replace("\n", end), "a.qmd"))) for end in ("\n", "\r\n")]
    assert found[0] == found[1]
    return found[0]


@pytest.mark.parametrize(
    "options",
    [
        *(f"eval: {no}" for no in ("False", "FALSE", "no", "Off", "'false'", "!expr F")),
        *("eval : false", '"eval": false # slow', "eval:\n  false", "eval: !!bool false"),
        *("{echo: true, eval: false}", "echo: &no false\neval: *no"),
    ],
)
def test_every_spelling_of_false_switches_a_cell_or_a_document_off(options):
    assert not runs(options=indent(options, "#| ") + "\n")
    assert not runs(f"---\n{options}\n---\n")
    assert not runs(f"---\nexecute:\n\n# why\n{indent(options, '  ')}\n---\n")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ({"front_matter": "\n--- \nexecute: {eval: false}\n...\n"}, False),
        ({"front_matter": "---\nknitr: {opts_chunk: {eval: false}}\n---\n"}, False),
        ({"front_matter": "---\nformat: {html: {execute: {eval: false}}}\n---\n"}, False),
        ({"front_matter": "---\nformat: {html: default, pdf: {eval: false}}\n---\n"}, True),
        ({"front_matter": "---\neval: false\nformat: {pdf: {eval: true}}\n---\n"}, True),
        ({"front_matter": "---\nexecute:\n  other:\n    eval: false\n---\n"}, True),
        ({"front_matter": "---\neval: " + "[" * 600 + "\n---\n"}, True),
        ({"front_matter": "---\neval: no\n---\n", "fence": "{python eval=TRUE}"}, True),
        ({"fence": '{python eval="false"}'}, False),
        ({"fence": "{python, fig.cap='a}', eval = F}"}, False),
        ({"fence": '{python fig-cap="with eval=false" pre-eval=false}'}, True),
        ({"options": "# | echo=TRUE, eval=FALSE\n"}, False),
        ({"options": "#|eval: false\n"}, False),
        ({"options": "#| fig-cap: |\n#|   eval: false\n"}, True),
        ({"options": "x = 1\n#| eval: false\n"}, True),
        ({"fence": "{marimo .python}", "options": "#| eval: false\n"}, False),
        ({"fence": '{marimo .python unparsable="true"}'}, False),
        ({"fence": '{marimo .sql query="rows"}'}, False),
        ({"fence": "{.python}"}, False),
        ({"fence": '{marimo .python hide_code="true"}'}, True),
        ({"fence": "{python.marimo}"}, True),
        ({"fence": "{.python.marimo}"}, True),
        ({"fence": "python {.marimo}"}, True),
    ],
)
def test_whether_a_quarto_cell_runs(written, expected):
    assert runs(**written) is expected


def test_marimos_export_is_read_in_run_order():
    cells = [
        "await third([helper(row) for row in rows])",
        "def helper(result):\n    return second(result, np)",
        "result = fourth(helper, rows)",
        "import numpy as np\nrows = first('\\d')",
    ]
    text = "".join(f"```{{marimo .python}}\n{cell}\n```\n" for cell in cells)
    found = [(call.partition("(")[0], at) for call, at in lines_of_calls(script(text, "a.qmd"))]
    assert found == [("first", 13), ("second", 6), ("third", 2), ("helper", 2), ("fourth", 9)]


MARIMO = """import marimo
app = marimo.App()

with app.setup:
    setup()

@app.cell(hide_code=True)
async def _(
    later: "Thing",
):
    _x = third(later)
    return

@app.function
def helper():
    return 1

@app.cell
def _(first):
    _x = second(first)
    def later():
        return _x
    return (later,)

@app.cell
def _():
    first = one()
    return (first,)
"""


def test_marimo_cells_run_in_dependency_order_with_their_own_private_names():
    document = script(MARIMO)
    assert [statement.text for statement in document.statements] == [
        "setup()",
        "import marimo",
        "app = marimo.App()",
        "def helper():\n    return 1",
        "first = one()",
        "_x_cell2 = second(first)",
        "def later():\n    return _x_cell2",
        "_x = third(later)",
    ]
    assert calls(document)["second(first)"][2:] == (20, 10, 20, 23)


def test_marimo_cells_in_a_cycle_are_still_read():
    document = script(MARIMO.replace("def _():", "def _(later):"))
    assert {"one()", "second(first)", "third(later)"} <= set(calls(document))
