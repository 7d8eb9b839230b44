"""The command as a real process: signals, pipes and terminals."""

import os
import signal
import sys
from contextlib import suppress

import pytest

from tests.command.samples import LEAKY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="patches reach only forked workers")

FILES = {f"{name}.py": LEAKY for name in "abcd"}


def before_each_job(code):
    return (
        "import os, signal, time\nfrom leaklint.checking.outcomes import Job\nrun = Job.run\n"
        f"def patched(job, sources):\n    {code}\n    return run(job, sources)\nJob.run = patched"
    )


def test_a_worker_that_dies_costs_one_file(project):
    project.write(FILES)
    crash = before_each_job("if job.path.stem in 'bd': os.kill(os.getpid(), signal.SIGKILL)")
    process = project.start("--jobs=2", "--output-format=concise", before=crash)
    out, err = process.communicate()
    assert process.returncode == 2
    assert [line[:4] for line in out.splitlines()] == [b"a.py", b"c.py"]
    assert [line.split()[2] for line in err.splitlines()] == [b"b.py:", b"d.py:"]


@pytest.mark.parametrize(("ending", "send"), [(signal.SIGINT, "killpg"), (signal.SIGTERM, "kill")])
def test_an_interrupt_ends_quietly_with_no_stray_worker(project, ending, send):
    project.write(FILES)
    stall = before_each_job("os.write(1, b'.'); time.sleep(60)")
    stall += "\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    process = project.start("--jobs=2", "-o", "report", before=stall, start_new_session=True)
    assert process.stdout.read(2) == b".."
    getattr(os, send)(process.pid, ending)
    assert process.communicate() == (b"", b"")
    assert process.returncode == 128 + ending
    assert not (project.root / "report").exists()
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


def test_a_closed_pipe_ends_quietly(project):
    project.write(FILES)
    project.run()
    reader, writer = os.pipe()
    os.close(reader)
    process = project.start(stdout=writer, env={**os.environ, "PYTHONUNBUFFERED": ""})
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 1)


def test_a_terminal_that_is_not_utf_8(project):
    project.write({"é數.py": LEAKY})
    project.run()
    process = project.start(env={**os.environ, "PYTHONIOENCODING": "latin-1"})
    out, err = process.communicate()
    assert "é\\u6578.py".encode("latin-1") in out
    assert (err, process.returncode) == (b"", 1)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour(project, no_color):
    project.write(FILES)
    ours, terminal = os.openpty()
    at_once = "from leaklint.cli import console\nconsole._SECONDS_BEFORE_PROGRESS = 0"
    environment = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    process = project.start(before=at_once, stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert process.wait() == 1
    assert b"1/4 files" in shown
    assert (b"\x1b[" in shown) == (not no_color)
