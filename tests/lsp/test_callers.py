"""An open module shows the leaks that closed files cause in it."""

import asyncio

import pytest
from lsprotocol import types

from leaklint.checking.child import WorkerError
from leaklint.lsp import session
from leaklint.lsp.actions import Request, code_actions
from leaklint.lsp.callers import find_callers
from leaklint.lsp.checks import Job, diagnose
from leaklint.lsp.editor import Editor
from tests.lsp.user import CLEAN_HELPER, LEAKY, LEAKY_HELPER, MAIN, REFIT, applied
from tests.report.samples import write_notebook

pytestmark = pytest.mark.asyncio(loop_scope="module")

HARMLESS_MAIN = MAIN.replace("scale(scaler, X_test)", "scale(scaler, X_train)")


@pytest.fixture
def project(tmp_path):
    (tmp_path / "leaklint.toml").touch()
    (tmp_path / "prep.py").write_text(LEAKY_HELPER)
    (tmp_path / "main.py").write_text(MAIN)
    return tmp_path


async def test_a_closed_caller_shows_its_leak_in_the_module_and_nothing_else(user, project):
    (project / "main.py").write_text(MAIN + REFIT)
    user.open("prep.py", LEAKY_HELPER)
    (found,) = await user.sees("prep.py", "LK103")
    assert user.uri("main.py") in [step.location.uri for step in found.related_information]
    assert user.uri("main.py") not in user.client.diagnostics
    user.close("prep.py")
    await user.sees("prep.py")
    assert {path.name for path in project.iterdir()} == {"leaklint.toml", "main.py", "prep.py"}


async def test_it_follows_edits_to_the_module(user, project):
    user.open("prep.py", LEAKY_HELPER)
    await user.sees("prep.py", "LK103")
    user.edit("prep.py", CLEAN_HELPER)
    await user.sees("prep.py")
    user.edit("prep.py", "\n" + LEAKY_HELPER)
    (found,) = await user.sees("prep.py", "LK103")
    assert found.range.start.line == 2
    *_, ignore = await user.actions("prep.py", 2)
    user.edit("prep.py", applied("\n" + LEAKY_HELPER, ignore.edit.changes[user.uri("prep.py")]))
    await user.sees("prep.py")


async def test_it_follows_a_caller_on_disk_and_in_the_editor(user, project):
    user.open("prep.py", LEAKY_HELPER)
    await user.sees("prep.py", "LK103")
    user.open("main.py", MAIN)
    user.edit("main.py", HARMLESS_MAIN)
    await user.sees("prep.py")
    user.close("main.py")
    await user.sees("prep.py", "LK103")
    (project / "main.py").write_text(HARMLESS_MAIN)
    await user.sees("prep.py")


async def test_a_caller_may_come_and_go_and_call_through_another_module(user, project):
    (project / "main.py").unlink()
    user.open("prep.py", LEAKY_HELPER)
    await user.sees("prep.py")
    (project / "steps.py").write_text("from prep import scale\n")
    (project / "studies").mkdir()
    notebook = write_notebook(project / "studies/n.ipynb", [MAIN.replace("prep ", "steps ")])
    (found,) = await user.sees("prep.py", "LK103")
    steps = [(step.location.uri, step.message) for step in found.related_information]
    assert (notebook.as_uri(), "split here, in cell 1") in steps
    notebook.unlink()
    await user.sees("prep.py")


async def test_excluded_callers_are_left_out_unless_the_settings_are_broken(project):
    modules = {project / "prep.py": LEAKY_HELPER}
    (project / "leaklint.toml").write_text('exclude = ["main.py"]')
    assert find_callers(modules).paths == []
    (project / "leaklint.toml").write_text('exclud = ["main.py"]')
    assert find_callers(modules).paths == [project / "main.py"]


async def test_no_fix_edits_a_closed_file(project):
    script = project / "train.py"
    script.write_text(LEAKY)
    request = Request(Job(script, {}, "utf-16"), script.as_uri(), range(LEAKY.count("\n")))
    assert [action["title"] for action in code_actions(request)] == [
        "leaklint: Ignore LK103 for this statement"
    ]


class Staged:
    """A session whose checks run in this process, and whose closed callers wait for `gate`."""

    def __init__(self, folder):
        self.folder = folder
        self.gate = asyncio.Event()
        self.failing = None
        self.published, self.warnings = asyncio.Queue(), asyncio.Queue()
        self.editor = Editor(folder, "utf-16")
        self.session = session.Session(
            self.editor, self.published.put_nowait, self.warnings.put_nowait
        )

    def type(self, name, text, version):
        uri = (self.folder / name).as_uri()
        self.editor.open_text(types.TextDocumentItem(uri, "python", version, text))
        self.session.changed(self.editor.update_file(uri, unsaved=True))

    async def call(self, function, argument):
        if function is find_callers or argument.entry not in argument.buffers:
            await self.gate.wait()
            if function is self.failing:
                raise WorkerError("the analysis crashed")
        return function(argument)

    async def next_shown(self):
        params = await asyncio.wait_for(self.published.get(), 30)
        codes = [each["code"] for each in params["diagnostics"]]
        return params["uri"].rpartition("/")[2], params.get("version"), codes


@pytest.fixture
def stage(project, monkeypatch):
    made = []

    def stage():
        made.append(Staged(project))
        monkeypatch.setattr(session.Worker, "call", staticmethod(made[0].call))
        return made[0]

    yield stage
    made[0].session.close()


async def test_an_edit_does_not_wait_for_callers(stage, project):
    (project / "run_all.py").write_text("import train\n")
    (project / "train.py").write_text(LEAKY)
    staged = stage()
    staged.type("train.py", LEAKY, 1)
    assert await staged.next_shown() == ("train.py", 1, ["LK103"])
    staged.type("prep.py", LEAKY_HELPER, 1)
    staged.gate.set()
    while await staged.next_shown() != ("prep.py", 1, ["LK103"]):
        pass
    staged.gate.clear()
    staged.type("train.py", "\n" + LEAKY, 2)
    while await staged.next_shown() != ("train.py", 2, ["LK103"]):
        pass


async def test_a_callers_leak_does_not_blink_while_the_module_is_edited(stage):
    staged = stage()
    staged.gate.set()
    staged.type("prep.py", LEAKY_HELPER, 1)
    assert await staged.next_shown() == ("prep.py", 1, [])
    assert await staged.next_shown() == ("prep.py", 1, ["LK103"])
    staged.type("prep.py", "\n" + LEAKY_HELPER, 2)
    assert await staged.next_shown() == ("prep.py", 2, ["LK103"])


async def test_a_caller_that_cannot_be_checked_is_named(stage):
    staged = stage()
    staged.failing = diagnose
    staged.gate.set()
    staged.type("prep.py", LEAKY_HELPER, 1)
    assert await staged.next_shown() == ("prep.py", 1, [])
    assert await staged.next_shown() == ("main.py", None, ["LK001"])


async def test_a_failed_search_gives_a_warning(stage):
    staged = stage()
    staged.failing = find_callers
    staged.gate.set()
    staged.type("prep.py", LEAKY_HELPER, 1)
    assert "callers" in await asyncio.wait_for(staged.warnings.get(), 30)
