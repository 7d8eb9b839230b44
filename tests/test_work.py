"""Work that a run must not repeat, and memory that it must not keep. Nothing here is timed."""

import gc
import subprocess
import sys
import weakref
from collections import Counter

import pytest

import leaklint
from leaklint.checking import outcomes
from leaklint.domain import names
from leaklint.domain.facts import Facts
from leaklint.domain.values import Entries, Unknown
from leaklint.interpret import choices, inlining
from leaklint.interpret.modules import Modules
from leaklint.lineage import unjudged

PANDAS = "import pandas as pd\n"


@pytest.fixture
def calls(monkeypatch):
    """How often each of the user's functions was followed."""
    counts, invoke = Counter(), inlining.invoke

    def counted(machine, function, *rest):
        counts[function.name] += 1
        return invoke(machine, function, *rest)

    monkeypatch.setattr(inlining, "invoke", counted)
    return counts


def codes(text):
    return [finding.code for finding in leaklint.check_source(PANDAS + text, fixes=False)]


def test_an_object_of_its_own_class_is_built_once_for_all_alternatives(calls):
    text = """
class Series:
    def __init__(self, rows):
        self.rows = rows
    def like(self, rows):
        return self.__class__(rows)
rows = pd.read_csv("train.csv") if flag else pd.read_csv("test.csv")
scaler.fit(X_train)
StandardScaler().fit_transform(Series(None).like(rows).rows)
"""
    assert codes(text) == ["LK103"]
    assert calls["__init__"] == 2


PIPELINE = """
from sklearn.pipeline import make_pipeline
class Own:
    def fit(self, X, y):
        print(len(X), len(y))
rows = pd.read_csv("a.csv") if flag else pd.read_csv("b.csv")
make_pipeline(Own()).fit(rows, rows["y"])
scaler.fit(X_train)
if not flag:
    scaler.fit_transform(X_test)
"""


@pytest.mark.parametrize(("late", "costly", "fits"), [(0, 2, 1), (0, 500, 2), (500, 2, 2)])
def test_a_very_long_run_does_costly_work_for_one_alternative(
    late, costly, fits, calls, monkeypatch
):
    monkeypatch.setattr(inlining, "STEPS_BEFORE_FEW_REPEATS", late)
    monkeypatch.setattr(inlining, "_STEPS_OF_A_COSTLY_ALTERNATIVE", costly)
    assert codes(PIPELINE) == ["LK103"]
    assert calls["fit"] == fits


@pytest.mark.parametrize("ask", [names.words, names.role_in, names.is_a_score])
def test_a_key_that_is_no_text_is_not_kept_alive(ask):
    key = Entries({})
    left = weakref.ref(key)
    assert not ask(key)
    del key
    assert left() is None


@pytest.mark.parametrize("was_on", [True, False])
def test_garbage_is_collected_only_between_files(was_on, tmp_path, monkeypatch):
    during, run = [], outcomes.Job.run
    monkeypatch.setattr(
        outcomes.Job, "run", lambda *given: (during.append(gc.isenabled()), run(*given))[1]
    )
    (tmp_path / "a.py").write_text(PANDAS + PIPELINE, encoding="utf-8")
    (gc.enable if was_on else gc.disable)()
    try:
        assert leaklint.check(tmp_path, fixes=False)
        assert (during, gc.isenabled()) == ([False], was_on)
    finally:
        gc.enable()


def test_the_command_collects_no_garbage_in_a_small_project(tmp_path):
    for name in ("a.py", "b.py"):
        (tmp_path / name).write_text(PANDAS + PIPELINE, encoding="utf-8")
    program = """
import atexit, gc, leaklint.cli
gc.collect()
before = gc.get_stats()
atexit.register(lambda: print(gc.get_stats() == before))
leaklint.cli.main()
"""
    command = [sys.executable, "-c", program, "--no-cache", "--jobs=1", str(tmp_path)]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    assert "LK103" in output and output.endswith("True\n")


def test_a_test_that_reads_no_list_is_not_searched_for_earlier_scores(monkeypatch):
    asked, is_a_score = [], choices._is_a_score
    monkeypatch.setattr(choices, "_is_a_score", lambda it: asked.append(it) or is_a_score(it))
    text = """
for depth in depths:
    score = Ridge().fit(X_train, y_train).score(X_val, y_val)
    scores.append(score)
    if verbose:
        print(score)
scaler.fit_transform(X_test)
"""
    assert codes(text) == ["LK103"]
    assert not asked


def test_the_named_tables_are_gathered_once_for_all_steps(monkeypatch):
    asked, tables = [], unjudged._tables
    monkeypatch.setattr(unjudged, "_tables", lambda it: asked.append(it) or tables(it))
    fits = "".join(f"v{n} = StandardScaler().fit_transform(both)\n" for n in range(3))
    codes(f"both = pd.concat([X_train, X_val])\n{fits}")
    assert len(asked) == 1


def test_a_run_is_freed_without_the_collector():
    def left_over():
        kinds = Facts, Unknown, Modules
        return Counter(type(each) for each in gc.get_objects() if type(each) in kinds)

    gc.collect()
    before = left_over()
    gc.disable()
    try:
        assert codes(PIPELINE) == ["LK103"]
        after = left_over()
    finally:
        gc.enable()
    assert after == before


CLASSES = """
import abc, numbers, typing, numpy as np, torch
from collections.abc import Sized
from inhouse import Unseen
class Base(abc.ABC): pass
class Heir(Base): pass
class Other(object): pass
class Net(torch.nn.Module): pass
class Lost(Unseen): pass
class Fits(typing.Protocol): pass
def yes(): pass
def no(): pass
"""


@pytest.mark.parametrize(
    ("arguments", "arms"),
    [
        ("Heir(), Base", "yes"),
        ("Heir(), (Unseen, Base)", "yes"),
        ("Heir() if flag else Base(), Base", "yes"),
        ("'a.csv', str", "yes"),
        ("1, (int, float)", "yes"),
        ("Base(), Heir", "no"),
        ("Net(), Base", "no"),
        ("Heir(), (Other, tuple, np.ndarray)", "no"),
        ("Other(), dict", "no"),
        ("'a.csv', pd.DataFrame", "no"),
        ("1, Base", "no"),
        ("Heir() if flag else Other(), Base", "yes no"),
        ("Heir(), (Other, Unseen)", "yes no"),
        ("Heir(), Fits", "yes no"),
        ("Heir(), Sized", "yes no"),
        ("Heir(), object", "yes no"),
        ("None, list", "yes no"),
        ("Lost(), Base", "yes no"),
        ("Net(), torch.nn.Module", "yes no"),
        ("1, numbers.Integral", "yes no"),
        ("1, np.integer", "yes no"),
        ("pd.read_csv('a.csv'), Base", "yes no"),
    ],
)
def test_a_known_class_takes_one_arm(arguments, arms, calls):
    codes(f"{CLASSES}yes() if isinstance({arguments}) else no()\nscaler.fit_transform(X_test)\n")
    assert list(calls) == arms.split()
