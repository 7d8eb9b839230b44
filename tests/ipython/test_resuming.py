"""A check that resumes from a checkpoint finds what a check from scratch finds."""

from pathlib import Path
from random import Random

import pytest

from leaklint.checking.single import check_document
from leaklint.domain.facts import Facts
from leaklint.domain.values import Const, Entries
from leaklint.interpret import checkpoints
from leaklint.interpret.snapshots import Snapshot
from leaklint.ipython import checks
from leaklint.ipython.executions import Execution
from leaklint.ipython.jobs import Job, answer, get_ready
from leaklint.source.documents import document_from_bytes, read_document
from leaklint.source.modules import ModuleFinder
from tests.ipython.cells import DATA, NO_SCALE, SCALE, STUDY

SCRIPTS = sorted((Path(__file__).parents[2] / "fixtures").glob("**/leak_*.py"))


class Session:
    """Compares every check with one of a new document on a new machine."""

    def __init__(self, folder):
        self.folder, self.executions, self.shown = folder, [], frozenset()

    def run(self, source, cell_id=None, scope="cell", *, has_time=True):
        self.executions.append(Execution(len(self.executions) + 1, source, cell_id))
        job = Job(scope, self.executions, self.folder / "a.ipynb", self.folder, False, self.shown)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(checks, "check_document", self._afresh)
            expected = answer(job)
            patch.setattr(checks, "check_document", self._resumed)
            outcome = answer(job)
        assert outcome == expected
        self.shown |= outcome.leaks
        if has_time:
            get_ready(None)
        return {leak[0] for leak in outcome.leaks}

    def _afresh(self, document, settings, finder, earlier):
        new = document_from_bytes(document.data, document.path)
        self._expected = check_document(new, settings, ModuleFinder(finder.roots))
        return self._expected

    def _resumed(self, document, settings, finder, earlier):
        def unworded(findings):
            return [(each.code, each.severity, each.span, each.causes) for each in findings]

        findings = check_document(document, settings, finder, earlier=earlier)
        assert unworded(findings) == unworded(self._expected)
        return findings


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Session(tmp_path)


@pytest.mark.parametrize("seed", range(20))
def test_a_random_session(session, seed):
    random, ran = Random(seed), []
    for script in random.sample(SCRIPTS, 4):
        texts = [statement.text for statement in read_document(script).statements]
        while texts:
            size = random.randint(1, 3)
            ran.append(("\n".join(texts[:size]), str(len(ran)) if seed % 2 else None))
            del texts[:size]
            again = random.choices(ran, k=random.random() < 0.2)
            for source, cell_id in (ran[-1], *again):
                scope = random.choices(["cell", "list"], [5, 1])[0]
                session.run(source, cell_id, scope, has_time=random.random() < 0.8)


def test_only_the_new_cell_is_interpreted(session, monkeypatch):
    session.run(f"{DATA}\n{SCALE}\n{STUDY}")
    ran = []
    monkeypatch.setattr(checkpoints, "run_statements", lambda _, new: ran.extend(new))
    session.run("size = 3", has_time=False)
    assert [each.text for each in ran] == ["size = 3"]


@pytest.mark.parametrize("before", [None, NO_SCALE])
def test_a_module_that_changes_on_disk_is_run_again(session, before):
    def write(line):
        imports = "from sklearn.preprocessing import StandardScaler"
        code = f"{imports}\ndef made(X):\n    {line}\n    return features\n"
        (session.folder / "prepare.py").write_text(code)

    if before:
        write(before)
    assert not session.run(f"{DATA}\nfrom prepare import made\nfeatures = made(X)\n{STUDY}")
    write(SCALE)
    assert session.run("size = 3") == {"LK102"}


def test_settings_that_change_apply_to_the_earlier_cells(session):
    own = SCALE.replace("StandardScaler().fit_transform", "acme.whiten")
    assert not session.run(f"{DATA}\nimport acme\n{own}\n{STUDY}")
    (session.folder / "leaklint.toml").write_text('transformers = ["whiten"]')
    assert session.run("size = 3") == {"LK102"}


def test_a_snapshot_refuses_what_it_cannot_put_back():
    with pytest.raises(TypeError, match="cannot restore a list_iterator"):
        Snapshot({"items": iter([1])})


def test_a_snapshot_puts_every_kind_of_state_back_in_place():
    facts, constant, entries, count = Facts(), Const(1), Entries({"a": 1}), 0

    def counted():
        nonlocal count
        count += 1
        return count

    snapshot = Snapshot((facts, constant, entries, counted))
    for _ in range(2):
        assert counted() == 1
        facts.steps.append(None)
        facts.plotted.add(None)
        constant.value, entries.fields["b"], entries.is_open = 2, 2, True
        snapshot.restore()
        assert facts == Facts()
        assert (constant.value, entries.fields, entries.is_open) == (1, {"a": 1}, False)
