import asyncio
import os
import time

import pytest
from lsprotocol import types

from leaklint.checking.child import Worker, WorkerError
from leaklint.lsp import session
from leaklint.lsp.editor import Editor


@pytest.fixture
def worker():
    worker = Worker(seconds_allowed=60)
    yield worker
    worker.close()


@pytest.mark.parametrize(
    ("function", "argument", "cause"),
    [(os._exit, 3, "crashed"), (int, "x", "internal error, ValueError")],
)
async def test_a_failed_call_does_not_cost_the_next(worker, function, argument, cause):
    with pytest.raises(WorkerError, match=cause):
        await worker.call(function, argument)
    assert await worker.call(len, "abc") == 3


async def test_a_call_that_hangs_is_ended_and_names_the_limit():
    worker = Worker(seconds_allowed=0.2)
    with pytest.raises(WorkerError, match=r"limit of 0\.2 seconds"):
        await worker.call(time.sleep, 600)
    worker.close()


async def test_printing_does_not_corrupt_the_answers(worker):
    assert await worker.call(print, "noise" * 10_000) is None


async def test_the_users_modules_are_never_imported(worker, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert await worker.call(len, "abc") == 3


async def test_a_check_that_fails_is_shown_rather_than_passed_as_clean(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "diagnose", int)
    published = asyncio.Queue()
    editor = Editor(tmp_path, "utf-16")
    running = session.Session(editor, published.put_nowait, pytest.fail)
    uri = (tmp_path / "a.py").as_uri()
    editor.open_text(types.TextDocumentItem(uri, "python", 1, "x = 1"))
    running.changed(editor.update_file(uri, unsaved=False))
    (shown,) = (await asyncio.wait_for(published.get(), 60))["diagnostics"]
    running.close()
    assert shown["code"] == "LK001"
    assert "could not be checked: internal error" in shown["message"]
