"""The extension in a shell of this process, which really runs the cells."""

import gc
import random
import subprocess
import sys
import warnings

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from leaklint.ipython import checker
from tests.ipython.cells import DATA, LOAD, NO_SCALE, SCALE, STUDY

LEAK = "error[LK102]"


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(sys, "path", list(sys.path))
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))
    yield shell
    shell.extension_manager.unload_extension("leaklint")
    shell.cleanup()
    InteractiveShell.clear_instance()


@pytest.fixture
def run(shell, capsys):
    def run(*sources):
        """What the last cell prints."""
        for source in sources:
            capsys.readouterr()
            shell.run_cell(source, store_history=True)
        return capsys.readouterr().out

    return run


def test_loading_reloading_unloading_and_resetting(run):
    shown = run(DATA, SCALE, STUDY, LOAD)
    assert shown.count(LEAK) == 1
    assert "In [2], line 1" in shown
    assert "<div" not in shown
    assert LEAK not in run(LOAD) + run("%reload_ext leaklint") + run("")
    assert run("%leaklint").endswith("leaklint: 1 error.\n")
    assert run("%unload_ext leaklint", SCALE, STUDY) == ""
    assert run("get_ipython().find_magic('leaklint')") == ""
    assert run(LOAD).count(LEAK) == 1
    assert run("%reset -f", "%leaklint") == "leaklint: no findings.\n"


def test_failed_cells_count_as_far_as_they_ran(run):
    run(LOAD, DATA, NO_SCALE)
    for failure in [
        f"{SCALE}\nif",
        f"1 / 0\n{SCALE}",
        f"raise KeyboardInterrupt\n{SCALE}",
        f"%%time\n1 / 0\n{SCALE}",
        SCALE.replace("(X)", "(\n    X, 1, 2, 3\n)"),
    ]:
        assert LEAK not in run(failure, STUDY)
    for failure in [f"\n\n{SCALE}\n1 / 0", f"%%time\n{SCALE}\n1 / 0", f"%%capture\n{SCALE}"]:
        assert run(failure, STUDY).count(LEAK) == 1
    assert run(f"{SCALE}\n{STUDY}\n1 / 0").count(LEAK) == 1


def test_failures_and_resets_before_loading_are_allowed_for(run):
    run(DATA, SCALE, STUDY, "%reset -f")
    assert run(DATA, NO_SCALE, f"{SCALE}\nif", f"1 / 0\n{SCALE}", STUDY, LOAD) == ""
    assert LEAK in run("%unload_ext leaklint", f"{SCALE}\n1 / 0", STUDY, LOAD)


def test_the_kernel_is_left_as_it_was(shell, run):
    def state():
        names = {name for name in shell.user_ns if not name.startswith("_i")}
        collector = gc.isenabled(), gc.get_threshold()
        return names, sys.getrecursionlimit(), list(warnings.filters), random.getstate(), collector

    run(DATA, SCALE, STUDY)
    before = state()
    assert LEAK in run(LOAD, SCALE, STUDY)
    run("%leaklint")
    assert state() == before


def test_a_check_that_fails_is_said_once(run, monkeypatch):
    monkeypatch.setattr(checker, "answer", int)
    assert "could not be checked: internal error" in run(LOAD)
    assert run("x = 1") == ""


def test_a_check_that_hangs_pauses_the_extension(run, monkeypatch):
    monkeypatch.setattr(checker, "_SECONDS_ALLOWED", 0.01)
    assert "not checked until you run %leaklint" in run(LOAD)
    monkeypatch.setattr(checker.Worker, "run", pytest.fail)
    assert run("x = 1") == ""


def test_neither_side_imports_what_it_does_not_need():
    code = (
        "import sys, leaklint; assert 'leaklint.ipython' not in sys.modules; "
        "import leaklint.ipython.extension; assert not {'libcst', 'IPython'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
