import json
import subprocess
import sys

import pytest
from lsprotocol import converters, types

import leaklint
from leaklint.core.pages import rule_page
from tests.lsp.user import (
    CLEAN,
    CLEAN_HELPER,
    FIT,
    IMPORTS,
    LEAKY,
    LEAKY_HELPER,
    MAIN,
    REFIT,
    REFIT_LINE,
    REUSE,
    SPLIT,
    User,
    applied,
    between,
)
from tests.report.samples import report, write_notebook

pytestmark = pytest.mark.asyncio(loop_scope="module")

CELLS = [IMPORTS, None, SPLIT, FIT, "# \f\u2028😀\n" + REFIT]


async def test_diagnostics_follow_unsaved_text_and_clear_on_close(user):
    (user.folder / "a.py").write_text(CLEAN)
    user.open("a.py", LEAKY)
    (found,) = await user.sees("a.py", "LK103")
    assert found.range == between(REFIT_LINE, 4, REFIT_LINE, 32)
    assert 2 in [step.location.range.start.line for step in found.related_information]
    user.edit("a.py", CLEAN)
    await user.sees("a.py")
    user.edit("a.py", LEAKY)
    await user.sees("a.py", "LK103")
    user.close("a.py")
    await user.sees("a.py")


async def test_the_lsp_format_prints_what_the_server_publishes(user):
    path = user.folder / "données 1.py"
    path.write_text(LEAKY.replace("b =", "b = '😀',"), encoding="utf-8")
    user.open(path.name, path.read_text(encoding="utf-8"))
    shown = await user.sees(path.name, "LK103")
    (printed,) = json.loads(report("lsp", leaklint.check([path]), user.folder))
    assert printed == {
        "uri": user.uri(path.name),
        "diagnostics": converters.get_converter().unstructure(list(shown)),
    }


async def test_positions_and_traces_suit_the_client(plain_utf8_client, tmp_path):
    user = User(plain_utf8_client, tmp_path)
    user.open("a.py", "# \f\u2028\r\n" + LEAKY.replace("b =", "b = '😀',"))
    (found,) = await user.sees("a.py", "LK103")
    assert found.range.start == types.Position(REFIT_LINE + 1, len("b = '😀', ".encode()))
    assert found.related_information is None
    assert "(line 4)" in found.message


async def test_untitled_text_is_checked(user):
    user.open("untitled:Untitled-1", LEAKY)
    assert await user.sees("untitled:Untitled-1", "LK103")


async def test_a_leak_in_a_module_follows_its_buffer_and_its_file(user):
    (user.folder / "prep.py").write_text(LEAKY_HELPER)
    user.open("main.py", MAIN)
    user.open("other.py", MAIN)
    (found,) = await user.sees("prep.py", "LK103")
    assert user.uri("main.py") in [step.location.uri for step in found.related_information]
    user.open("prep.py", LEAKY_HELPER)
    user.edit("prep.py", CLEAN_HELPER)
    await user.sees("prep.py")
    user.close("prep.py")
    await user.sees("prep.py", "LK103")
    (user.folder / "prep.py").write_text(CLEAN_HELPER)
    await user.sees("prep.py")


async def test_a_module_that_appears_is_read(user):
    user.open("main.py", MAIN)
    await user.sees("main.py")
    (user.folder / "prep.py").write_text(LEAKY_HELPER)
    assert await user.sees("prep.py", "LK103")


async def test_settings_apply_without_a_restart(user):
    def configure(text):
        (user.folder / "leaklint.toml").write_text(text)
        user.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([]))

    user.open("a.py", LEAKY)
    await user.sees("a.py", "LK103")
    configure('ignore = ["LK1"]')
    await user.sees("a.py")
    configure('ignor = ["LK1"]')
    await user.sees("a.py", "LK103")
    assert "ignor" in user.client.messages[-1].message
    configure('exclude = ["a.py"]')
    await user.sees("a.py")


async def test_the_baseline_in_the_settings_hides_what_it_knows(user):
    (user.folder / "leaklint.toml").write_text('baseline = "known.json"')
    (user.folder / "a.py").write_text(LEAKY)
    user.open("a.py", LEAKY)
    await user.sees("a.py", "LK103")
    assert "known.json" in user.client.messages[-1].message
    command = [sys.executable, "-m", "leaklint", "--write-baseline", "known.json"]
    subprocess.run(command, cwd=user.folder, check=True, capture_output=True)
    await user.sees("a.py")
    user.edit("a.py", LEAKY + REFIT)
    await user.sees("a.py", "LK103")


async def test_half_typed_code_gives_one_lk001_until_it_is_saved(user):
    user.open("a.py", LEAKY)
    user.edit("a.py", LEAKY + "model.fit(X_train y)\n" * 3)
    await user.sees("a.py", "LK103", "LK001")
    user.save("a.py")
    assert await user.sees("a.py", "LK103", "LK001", "LK001", "LK001")


@pytest.mark.parametrize(
    "expression",
    ["+".join(["a"] * 20_000), "a" + ".f()" * 5_000, "[" * 5_000 + "]" * 5_000],
    ids=["sum", "chain", "lists"],
)
async def test_code_past_a_limit_costs_only_its_statement(user, expression):
    user.open("a.py", f"{LEAKY}model.fit({expression})\n")
    _, unread = await user.sees("a.py", "LK103", "LK001")
    assert "limit" in unread.message


async def test_the_quick_fix_removes_the_leak(user):
    user.open("a.py", LEAKY)
    fix, _ = await user.actions("a.py", REFIT_LINE)
    assert fix.is_preferred
    assert applied(LEAKY, fix.edit.changes[user.uri("a.py")]) == CLEAN


async def test_no_action_is_offered_elsewhere_or_on_save(user):
    user.open("a.py", LEAKY)
    assert not await user.actions("a.py", 0)
    assert not await user.actions("a.py", REFIT_LINE, only=[types.CodeActionKind.SourceFixAll])


async def test_the_ignore_action_follows_the_latest_text(user):
    user.open("a.py", LEAKY)
    await user.actions("a.py", REFIT_LINE)
    user.edit("a.py", "\n" + LEAKY)
    *_, ignore = await user.actions("a.py", REFIT_LINE + 1)
    text = applied("\n" + LEAKY, ignore.edit.changes[user.uri("a.py")])
    assert text.endswith("(X_test)  # leaklint: ignore[LK103]\n")
    user.edit("a.py", text)
    await user.sees("a.py")


async def test_hover_shows_the_rules_page(user):
    user.open("a.py", LEAKY + "# leaklint: ignore-file[LK504]\n")
    await user.sees("a.py", "LK103")
    assert await user.hover("a.py", REFIT_LINE, 10) == rule_page("LK103")
    assert await user.hover("a.py", REFIT_LINE + 1, 26) == rule_page("LK504")
    assert await user.hover("a.py", 0, 0) is None


async def test_a_notebook_is_checked_across_cells_as_they_change(user):
    notebook = user.uri("n.ipynb")
    uris = [f"vscode-notebook-cell:{user.folder}/n.ipynb#W{n}%3D" for n in range(len(CELLS))]
    kinds = types.NotebookCellKind
    cells = [
        types.NotebookCell(kinds.Code if text else kinds.Markup, uri)
        for uri, text in zip(uris, CELLS, strict=True)
    ]
    items = [
        types.TextDocumentItem(uri, "python" if text else "markdown", 0, text or REFIT)
        for uri, text in zip(uris, CELLS, strict=True)
    ]

    def change(**changes):
        user.client.notebook_document_did_change(
            types.DidChangeNotebookDocumentParams(
                types.VersionedNotebookDocumentIdentifier(1, notebook),
                types.NotebookDocumentChangeEvent(
                    cells=types.NotebookDocumentCellChanges(**changes)
                ),
            )
        )

    def replace_in_last_cell(where, text):
        partial = types.TextDocumentContentChangePartial(where, text)
        content = types.NotebookDocumentCellContentChanges(user.versioned(uris[-1]), [partial])
        change(text_content=[content])

    user.client.notebook_document_did_open(
        types.DidOpenNotebookDocumentParams(
            types.NotebookDocument(notebook, "jupyter-notebook", 0, cells), items
        )
    )
    (found,) = await user.sees(uris[-1], "LK103")
    assert found.range == between(1, 4, 1, 32)
    assert uris[2] in [step.location.uri for step in found.related_information]
    *_, ignore = await user.actions(uris[-1], 1)
    assert list(ignore.edit.changes) == [uris[-1]]

    replace_in_last_cell(between(1, 11, 1, 15), "")
    await user.sees(uris[-1])
    replace_in_last_cell(between(1, 11, 1, 11), "fit_")
    await user.sees(uris[-1], "LK103")

    moved = types.TextDocumentItem(uris[-1] + "new", "python", 0, REFIT + REUSE)
    change(
        structure=types.NotebookDocumentCellChangeStructure(
            types.NotebookCellArrayChange(4, 1, [types.NotebookCell(kinds.Code, moved.uri)]),
            did_open=[moved],
            did_close=[types.TextDocumentIdentifier(uris[-1])],
        )
    )
    await user.sees(uris[-1])
    await user.sees(moved.uri, "LK103")

    user.client.notebook_document_did_close(
        types.DidCloseNotebookDocumentParams(
            types.NotebookDocumentIdentifier(notebook),
            [types.TextDocumentIdentifier(uri) for uri in (*uris[:-1], moved.uri)],
        )
    )
    await user.sees(moved.uri)


async def test_a_notebook_opened_as_json_is_marked_on_its_raw_line(user):
    text = write_notebook(user.folder / "n.ipynb", CELLS).read_text()
    user.open("n.ipynb", text, "json")
    (found,) = await user.sees("n.ipynb", "LK103")
    assert "fit_transform(X_test)" in text.split("\n")[found.range.start.line]
    assert not await user.actions("n.ipynb", found.range.start.line)


async def test_jupyterlabs_text_for_a_notebook_finds_the_notebooks_modules(user):
    (user.folder / "study").mkdir()
    (user.folder / "study/prep.py").write_text(LEAKY_HELPER)
    user.open(".virtual_documents/study/n.ipynb", MAIN + REFIT)
    await user.sees("study/prep.py", "LK103")
    (found,) = await user.sees(".virtual_documents/study/n.ipynb", "LK103")
    assert found.range.start.line == MAIN.count("\n")
