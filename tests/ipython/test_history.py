"""Which leaks a history shows and lists. The cells are only text here."""

import json
import re
from pathlib import Path
from random import Random
from textwrap import indent

import pytest

import leaklint
from leaklint.checking.baseline.entries import baseline_bytes
from leaklint.checking.baseline.runs import BaselineChecker
from leaklint.checking.options import Options
from leaklint.ipython.checker import Checker
from leaklint.ipython.executions import Execution
from leaklint.ipython.history import History, history_of
from leaklint.ipython.jobs import Job
from leaklint.source.documents import read_document
from tests.ipython.cells import DATA, FIT, NO_SCALE, SCALE, SCORE, SPLIT, STUDY

FIXTURES = Path(__file__).parents[2] / "fixtures"
PRINT_SCORE = "print(model.score(X_test, y_test))"


class Session:
    def __init__(self, folder, has_ids):
        self.folder, self.has_ids = folder, has_ids
        self.executions, self.checker = [], Checker()

    def run(self, source, cell=None, **more):
        """The codes shown under the cell. A cell with no name is named by its text."""
        cell_id = (cell or source) if self.has_ids else None
        self.executions.append(Execution(len(self.executions) + 1, source, cell_id, **more))
        return self._check("cell", cell_id)

    def run_all(self, *sources):
        return [self.run(source) for source in sources]

    def listed(self):
        return self._check("list", None)

    def _check(self, scope, cell_id):
        job = Job(scope, tuple(self.executions), self.folder / "study.ipynb", self.folder, False)
        self.output = self.checker.submit(job, cell_id).result()
        self.text = self.output.get("text/plain", "")
        return re.findall(r"^\w+\[(LK\d+)\]", self.text, re.MULTILINE)


@pytest.fixture(params=[True, False], ids=["ids", "no-ids"])
def session(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "leaklint.checking.child.Worker.run", lambda _, function, job: function(job)
    )
    session = Session(tmp_path, request.param)
    assert session.run(DATA) == []
    yield session
    session.checker.close()


@pytest.mark.parametrize("score", [SCORE, PRINT_SCORE])
def test_a_leak_is_shown_once_under_the_cell_that_completes_it(session, score):
    assert session.run_all(SCALE, SPLIT, FIT, score) == [[], [], [], ["LK102"]]
    assert "--> In [2], line 1" in session.text
    assert re.search(r"split here +In \[3\], line 1 +X_train", session.text)
    another = f"{FIT}\nsecond = model.score(X_test, y_test)"
    assert session.run_all("X_train.shape", another) == [[], []]
    assert session.listed() == ["LK102"]


def test_the_order_of_running_counts(session):
    session.run_all(NO_SCALE, STUDY, SCALE)
    assert session.listed() == []
    assert session.run(STUDY) == ["LK102"]


@pytest.mark.parametrize("score", [SCORE, PRINT_SCORE])
def test_a_leak_stays_until_its_stale_results_are_replaced(session, score):
    session.run_all(SCALE, SPLIT, "X_train.shape", FIT, score)
    assert session.run(NO_SCALE, cell=SCALE) == []
    assert session.listed() == ["LK102"]
    assert session.run(SPLIT) == []
    assert session.listed() == ["LK102"]
    assert session.run_all(FIT, score) == [[], []]
    assert session.listed() == []


def test_running_the_model_again_does_not_hide_its_score(session):
    session.run_all(SCALE, SPLIT, FIT, PRINT_SCORE, FIT)
    assert session.listed() == ["LK102"]


def test_a_variable_that_was_overwritten_stays_leaky_without_its_cell(session):
    overwrite = "X = StandardScaler().fit_transform(X)"
    session.run_all(overwrite, f"{NO_SCALE}\n{STUDY}")
    session.run("# scaled later", cell=overwrite)
    session.run(f"{NO_SCALE}\n{STUDY}")
    assert session.listed() == ["LK102"]
    session.run_all(DATA, f"{NO_SCALE}\n{STUDY}")
    assert session.listed() == []


def test_one_corrected_cell_may_leave_old_variables_behind(session):
    leaky = f"{SCALE}\n{SPLIT}\n{FIT}\n{PRINT_SCORE}"
    assert session.run(leaky) == ["LK102"]
    assert session.run(f"{STUDY.replace('features', 'X')}", cell=leaky) == []
    assert session.listed() == []
    session.run(f"{STUDY}\npass")
    assert session.listed() == ["LK102"]


@pytest.mark.parametrize(
    ("setup", "training"),
    [
        ("model = LogisticRegression()", f"model.fit(X_train, y_train)\n{PRINT_SCORE}"),
        (
            "model = LogisticRegression()\ndef judge(m):\n"
            "    m.fit(X_train, y_train)\n    print(m.score(X_test, y_test))",
            "judge(model)",
        ),
        ("scores = {}", f"{FIT}\nscores['plain'] = model.score(X_test, y_test)"),
        (
            "models = [LogisticRegression()]",
            f"for model in models:\n    model.fit(X_train, y_train)\n    {PRINT_SCORE}",
        ),
    ],
    ids=["refit", "function", "dictionary", "loop"],
)
def test_a_result_that_is_replaced_in_place_is_gone(session, setup, training):
    assert session.run_all(setup, SCALE, SPLIT, training).count(["LK102"]) == 1
    assert session.run(NO_SCALE, cell=SCALE) == []
    assert session.run_all(SPLIT, training) == [[], []]
    assert session.listed() == []


def test_a_leak_in_a_function_is_not_shown_again_when_it_is_called(session):
    definition = f"def study():\n{indent(SCALE, '    ')}\n{indent(STUDY, '    ')}"
    assert session.run_all(definition, "study()") == [["LK102"], []]
    assert session.listed() == ["LK102"]


def test_a_function_is_not_checked_with_globals_that_it_never_met(session):
    definition = f"def judge():\n    {FIT.replace('X_train', 'rows')}\n    {PRINT_SCORE}"
    cells = NO_SCALE, SPLIT, "rows = X_train", definition, "judge()", "rows = X"
    assert not any(session.run_all(*cells))
    assert session.listed() == []


def test_a_list_keeps_its_old_scores(session):
    append = f"{SPLIT}\n{FIT}\nscores.append(model.score(X_test, y_test))"
    session.run_all("scores = []", SCALE, append)
    session.run(NO_SCALE, cell=SCALE)
    assert session.run(append) == (["LK102"] if session.has_ids else [])
    assert session.listed() == ["LK102"]


@pytest.mark.parametrize(
    "cells",
    [
        ["df['a'] = df['a'] - df['a'].mean()"],
        ["df.fillna(df.mean(), inplace=True)"],
        ["both = [df]", "for d in both:\n    d['a'] = d['a'] - d['a'].mean()", "d = both = 0"],
        ["def centre(t):\n    t['a'] = t['a'] - t['a'].mean()", "centre(df)", "centre = 0"],
        ["df = df - df.mean()", "df.to_csv('b.csv')", "df = pd.read_csv('b.csv')"],
    ],
    ids=["column", "inplace", "alias", "function", "file"],
)
def test_a_leak_is_followed_however_it_reaches_the_table(session, cells):
    session.run_all("import pandas as pd\ndf = pd.read_csv('a.csv')", *cells)
    session.run("features, y = df[['a', 'b']], df['y']\ndf = None")
    assert session.run(STUDY) == ["LK102"]


def test_a_cell_that_is_cleared_by_running_again_shows_its_leak_again(session):
    session.run_all(SCALE, STUDY)
    assert session.run(STUDY) == (["LK102"] if session.has_ids else [])


def test_a_leak_that_is_made_again_is_shown_again(session):
    assert session.run_all(SCALE, STUDY, SCALE, STUDY) == [[], ["LK102"], [], ["LK102"]]
    assert session.listed() == ["LK102"]


def test_only_ids_tell_a_second_study_from_a_correction(session):
    session.run_all(SCALE, STUDY, STUDY.replace("features", "X"))
    assert session.listed() == (["LK102"] if session.has_ids else [])
    session.run("1", deleted_cells=frozenset({STUDY}))
    assert session.listed() == []


def test_deleting_the_results_ends_a_leak(session):
    session.run_all(SCALE, STUDY, "del features, X_train")
    assert session.listed() == ["LK102"]
    session.run("del accuracy")
    assert session.listed() == []


@pytest.mark.parametrize(("line", "shown"), [(0, []), (1, []), (2, []), (3, ["LK102"])])
def test_a_failed_cell_counts_up_to_its_failure(session, line, shown):
    session.run(f"{NO_SCALE}\n{SCALE}\nprint(missing)", failed_at=line)
    assert session.run(STUDY) == shown


@pytest.mark.parametrize("interrupted", [True, False])
def test_an_interrupted_loop_has_trained(session, interrupted):
    loop = f"for epoch in range(99):\n    {FIT}\n    {SCORE}"
    session.run_all(SCALE, SPLIT)
    shown = session.run(loop, failed_at=2, interrupted=interrupted)
    assert shown == (["LK102"] if interrupted else [])


@pytest.mark.parametrize("cell", [f"%time {SCALE}", f"%%time\n{SCALE}", f"!ls\n{SCALE}\n%who"])
def test_magics_hold_python(session, cell):
    assert session.run_all(cell, STUDY) == [[], ["LK102"]]


@pytest.mark.parametrize("cell", [f"%%timeit\n{SCALE}", f"%%writefile a.py\n{SCALE}"])
def test_some_magics_bind_nothing(session, cell):
    assert session.run_all(NO_SCALE, cell, STUDY) == [[], [], []]


def test_a_new_ignore_comment_needs_only_its_own_cell_to_run(session):
    session.run_all(SCALE, STUDY)
    assert session.run(f"# leaklint: ignore[LK102] meant\n{SCALE}", cell=SCALE) == []
    assert session.run(STUDY) == []
    assert session.listed() == []


def test_a_cell_of_comments_can_silence_the_notebook(session):
    assert session.run_all("# leaklint: ignore-file[LK1]", SCALE, STUDY) == [[], [], []]


def test_what_the_next_cell_may_settle_is_only_listed(session):
    assert session.run_all(NO_SCALE, SPLIT, FIT, "model.score(X_train, y_train)")[-1] == []
    assert session.listed() == ["LK206"]
    session.run("model.score(X_test, y_test)")
    assert session.listed() == []


def test_modules_are_read_as_they_are_now(session):
    module = session.folder / "steps.py"
    module.write_text(f"{DATA}\ndef prepare(X):\n    {SCALE}\n    return features\n")
    assert session.run_all("from steps import prepare\nfeatures = prepare(X)", STUDY)[1] == [
        "LK102"
    ]
    assert "--> steps.py:8" in session.text
    module.write_text(f"\n\n{module.read_text()}")
    assert session.run("1") == []
    module.write_text("def prepare(X):\n    return X\n")
    assert session.listed() == []


def test_settings_apply_and_a_wrong_one_is_said_once(session):
    settings = session.folder / "leaklint.toml"
    settings.write_text("ignroe = ['LK102']")
    session.run(SCALE)
    assert "did you mean `ignore`?" in session.text
    assert session.run(STUDY) == ["LK102"]
    assert "ignroe" not in session.text
    settings.write_text("[per-file-ignores]\n'study.ipynb' = ['LK102']")
    assert session.listed() == []


def test_the_notebooks_baseline_applies(session):
    notebook, known = session.folder / "study.ipynb", session.folder / "known.json"
    cells = [{"cell_type": "code", "source": each} for each in (DATA, SCALE, STUDY)]
    notebook.write_text(json.dumps({"cells": cells}))
    known.write_bytes(baseline_bytes(BaselineChecker([notebook], Options()).run().findings, known))
    assert leaklint.check(notebook)
    (session.folder / "leaklint.toml").write_text("baseline = 'known.json'")
    assert session.run_all(SCALE, STUDY, SCALE, STUDY) == [[], [], [], []]
    assert session.run_all(SCALE.replace("(X)", "(X + 1)"), STUDY) == [[], ["LK102"]]


def test_the_users_text_stays_text(session):
    session.run_all(f"{SCALE}  # <script>alert(1)</script> \x1b[2J", f"{STUDY}  # <img src=x>")
    html = session.output["text/html"]
    assert set(re.findall(r"<(\w+)", html)) == {"div", "b", "span"}
    assert "&lt;script&gt;" in html
    assert "&lt;img" in html
    assert "\x1b" not in html + session.text


def test_the_html_tells_what_the_text_tells(session):
    session.run("X_train, X_test = unseen()\nscaler = StandardScaler().fit(X_train)")
    session.run("X_test = scaler.fit_transform(X_test)\nmodel.predict(X_test)")
    shown = re.sub(r"<[^>]+>", "", session.output["text/html"])
    for remark in (r"assum\w+ ", r"(high|low) impact"):
        assert re.search(remark, session.text)[0] in shown


def test_a_history_that_is_kept_gives_the_analysis_what_a_new_one_would():
    paths, random = sorted(FIXTURES.rglob("leak_*.py")), Random(0)
    for path in random.sample(paths, 40):
        cells = list(enumerate(each.text for each in read_document(path).statements))
        executions, kept = [], None
        for count, (number, source) in enumerate([*cells, *random.choices(cells, k=5)]):
            cell_id, failed_at = random.choice([str(number), None]), random.choice([0, *[None] * 9])
            executions.append(Execution(count, source, cell_id, failed_at))
            before, kept, new = kept, history_of(executions), History()
            new.catch_up(executions)
            assert before in (None, kept)
            assert kept.around_last_cell() == new.around_last_cell()
            assert kept.current() == new.current()


def test_a_history_starts_again_when_an_earlier_execution_differs():
    history_of([Execution(1, SCALE), Execution(2, SPLIT)])
    assert history_of([Execution(1, NO_SCALE), Execution(2, SPLIT)]).current() == [NO_SCALE, SPLIT]
    assert history_of([Execution(1, NO_SCALE)]).current() == [NO_SCALE]
