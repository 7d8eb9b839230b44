"""After any edits, the diagnostics are those of a server that has only seen the latest text."""

from itertools import count
from pathlib import Path
from random import Random
from textwrap import indent

import pytest

from leaklint.checking import surroundings
from leaklint.checking.single import check_document
from leaklint.core.hints import Hints
from leaklint.interpret import checkpoints, inlining
from leaklint.interpret.programs import run_statements
from leaklint.lsp import checks
from leaklint.lsp.buffers import Buffer, Kind, Part
from leaklint.lsp.snapshot import Snapshot
from leaklint.source.documents import document_from_text
from tests.ipython.cells import DATA, SCALE, STUDY
from tests.projects import as_project

CASES = sorted((Path(__file__).parents[2] / "fixtures").glob("*/LK*/leak_*"))
SCRIPTS = [case for case in CASES if case.suffix == ".py"]
PROJECTS = [case for case in CASES if any(case.glob("*.py"))]
LEAK = f"{DATA}\n{SCALE}\n{STUDY}\n"


class Typist:
    """Compares every check with one that remembers nothing."""

    def __init__(self):
        self.buffers, self._serials = {}, count()

    def type(self, path, content):
        kind, texts = (Kind.FILE, [content]) if isinstance(content, str) else (Kind.CELLS, content)
        parts = tuple(Part(f"{path.as_uri()}#{n}", 0, text) for n, text in enumerate(texts))
        self.buffers[path] = Buffer(path, kind, parts, next(self._serials), unsaved=False)

    def check(self, path, content=None):
        if content is not None:
            self.type(path, content)
        job = checks.Job(path, self.buffers, "utf-16")

        def afresh(_, settings, finder, **__):
            return check_document(Snapshot(job.buffers, job.encoding).read(path), settings, finder)

        outcome = checks.diagnose(job)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(checkpoints, "checkpoints_of", checkpoints.Checkpoints)
            patch.setattr(checks, "check_document", afresh)
            patch.setattr(surroundings, "_answers", {})
            expected = checks.diagnose(job)
        assert outcome.diagnostics == expected.diagnostics
        assert outcome.stamps.keys() >= expected.stamps.keys()
        return {each["code"] for found in outcome.diagnostics.values() for each in found}


@pytest.fixture
def typist(monkeypatch):
    monkeypatch.setattr(checks, "STEPS_WORTH_A_CHECKPOINT", 1)
    return Typist()


def edits_of(text, random):
    """Edits stay near one place for a while, and most of those that break the code are undone."""
    lines, at = text.split("\n"), 0
    while True:
        at = random.randrange(len(lines)) if random.random() < 0.4 else min(at, len(lines) - 1)
        line = lines[at]
        margin = line.removesuffix(line.lstrip())
        harmless = [["", line], ["# note", line], [f"{line}  # note"], [f"{margin}n = {at}", line]]
        harmful = [
            [line, line],
            [""],
            [f"    {line}"],
            [line[: random.randint(0, len(line))]],
            [f"{line}  # leaklint: ignore"],
            [margin + random.choice(lines).lstrip(), line],
        ]
        new = random.choice(harmless if random.random() < 0.6 else harmful)
        edited = [*lines[:at], *new, *lines[at + 1 :]]
        yield "\n".join(edited)
        if new in harmless or random.random() < 0.3:
            lines = edited


@pytest.mark.parametrize("seed", range(18))
def test_random_edits_of_a_script_or_a_notebook(typist, tmp_path, seed):
    random, is_notebook = Random(seed), seed % 3 == 0
    path = tmp_path / ("a.ipynb" if is_notebook else "a.py")
    texts = edits_of("\n".join(each.read_text() for each in random.sample(SCRIPTS, 2)), random)
    for _ in range(25):
        text = next(texts)
        typist.check(path, text.split("\n\n\n") if is_notebook else text)


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_of_a_project(typist, tmp_path, seed):
    random = Random(seed)
    files = sorted(as_project(random.choice(PROJECTS), tmp_path).rglob("*.py"))
    files = random.sample(files, min(len(files), 3))
    texts = {path: edits_of(path.read_text(), random) for path in files}
    for path in files:
        typist.type(path, path.read_text())
    for path in random.choices(files, k=15):
        text = next(texts[path])
        if random.random() < 0.3:
            path.write_text(text)
        typist.type(path, text)
        for each in files:
            typist.check(each)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda text: f"# note\n\n{text}", []),
        (lambda text: text.replace("return 1", "size = 2\n    return size"), []),
        (lambda text: text.replace("last = 2", "last = 3"), ["last = 3"]),
    ],
)
def test_only_what_an_edit_can_change_is_interpreted(typist, tmp_path, monkeypatch, edit, expected):
    path, text, ran = tmp_path / "a.py", f"def unused():\n    return 1\n{LEAK}last = 2\n", []
    typist.check(path, text.replace("last = 2", "last = 1"))
    typist.check(path, text)
    monkeypatch.setattr(checkpoints, "run_statements", lambda _, new: ran.extend(new))
    assert typist.check(path, edit(text)) == {"LK102"}
    assert [each.text for each in ran] == expected


def test_a_limit_moves_with_its_statement(typist, tmp_path, monkeypatch):
    monkeypatch.setattr(inlining, "MAX_CALL_DEPTH", 0)
    text = f"def f():\n    return 1\nf()\n{LEAK}"
    for above in ("", "\n", "\n\n"):
        assert "LK001" in typist.check(tmp_path / "a.py", above + text)


def test_a_limit_moves_with_its_method(typist, tmp_path, monkeypatch):
    monkeypatch.setattr(inlining, "MAX_CALL_DEPTH", 1)
    method = "    def f(self):\n        def g():\n            h()\n"
    helpers = "def k():\n    pass\ndef h():\n    k()\n"
    for above in ("", "\n", "\n\n"):
        text = f"{LEAK}{helpers}def run():\n    A().f()\n    SVC().fit(X_test, y)\n"
        text += f"class A:\n    n = 1\n{above}{method}"
        assert "LK001" in typist.check(tmp_path / "a.py", text)


@pytest.mark.parametrize(
    "broken", ["x = = 1", "class A:\n    n = 1\n    def f(s): s = = 1\nA().f()"]
)
def test_a_syntax_error_moves_with_its_statement(typist, tmp_path, broken):
    for above in ("", "\n", "\n\n"):
        assert "LK001" in typist.check(tmp_path / "a.py", f"{above}{broken}\n{LEAK}")


def test_a_decorator_can_make_a_function_that_never_ran_an_asset(typist, tmp_path):
    scale, study = (indent(each, "    ") for each in (SCALE, STUDY))
    text = (
        f"from dagster import asset\n{DATA}\n"
        f"def prepare():\n{scale}\n    return features\n"
        f"@asset\ndef judged(features):\n{study}\n"
        "judged()\n"
    )
    assert not typist.check(tmp_path / "a.py", text)
    text = text.replace("def prepare", "@asset(name='features')\ndef prepare")
    assert typist.check(tmp_path / "a.py", text) == {"LK102"}


def test_settings_and_configuration_apply_above_a_checkpoint(typist, tmp_path):
    own = SCALE.replace("StandardScaler().fit_transform", "acme.whiten")
    chosen = f"features = X\nif json.load(open('run.json'))['whiten']:\n    {own}"
    path, text = tmp_path / "a.py", f"import acme, json\n{DATA}\n{chosen}\n{STUDY}\n"
    typist.type(path, text)
    for n, (name, content, expected) in enumerate(
        [
            ("run.json", '{"whiten": true}', set()),
            ("leaklint.toml", 'transformers = ["whiten"]', {"LK102"}),
            ("run.json", '{"whiten": false}', set()),
            ("run.json", '{"whiten": true}', {"LK102"}),
            ("leaklint.toml", 'transformers = ["whiten"]\nignore = ["LK102"]', set()),
        ]
    ):
        (tmp_path / name).write_text(content)
        assert typist.check(path) == expected
        assert typist.check(path, f"{text}last = {n}") == expected


def test_edits_all_down_a_file_leave_few_checkpoints(typist, tmp_path):
    lines = [f"n{n} = 1" for n in range(20)]
    for n in range(20):
        lines[n] += "0"
        typist.check(tmp_path / "a.py", LEAK + "\n".join(lines))
    kept = checkpoints.checkpoints_of(tmp_path / "a.py", Hints(), (), 1)
    assert len(kept._saved) == 1 + checkpoints._EDITED_PLACES_KEPT


def test_a_state_that_cannot_be_saved_is_still_checked(typist, tmp_path, monkeypatch):
    def with_an_iterator(machine, statements):
        machine.strange = iter(())
        run_statements(machine, statements)

    monkeypatch.setattr(checkpoints, "run_statements", with_an_iterator)
    for n in range(3):
        assert typist.check(tmp_path / "a.py", f"{LEAK}last = {n}") == {"LK102"}


def test_a_function_further_down_can_make_a_dict_a_registry(typist, tmp_path, monkeypatch):
    path, text, ran = tmp_path / "a.py", f"steps = {{}}\n{LEAK}def f():\n    pass\n", []
    typist.check(path, text)
    typist.check(path, text.replace("def f", "def g"))
    monkeypatch.setattr(checkpoints, "run_statements", lambda _, new: ran.extend(new))
    typist.type(path, text.replace("def f", "def register"))
    checks.diagnose(checks.Job(path, typist.buffers, "utf-16"))
    assert ran[0].text == "steps = {}"


def test_a_program_that_starts_to_save_a_file_is_its_producer(typist, tmp_path):
    (tmp_path / "setup.cfg").touch()
    path, text = tmp_path / "a.py", f"{DATA}\nfeatures = pd.read_csv('scaled.csv')\n{STUDY}\n"
    path.write_text(text)
    saves = f"{DATA}\n{SCALE}\npd.DataFrame(features).to_csv('scaled.csv')\n"
    assert not typist.check(path, text)
    for name, expected in [("scaled", {"LK102"}), ("other", set()), ("scaled", {"LK102"})]:
        (tmp_path / "prepare.py").write_text(saves.replace("scaled", name))
        assert typist.check(path) == expected


def test_the_producers_follow_whether_the_edited_file_saves(tmp_path):
    def producers(code):
        found = surroundings.Surroundings(document_from_text(text + code, path)).producers()
        return [Path(each.path).name for each in found["rows.csv"]]

    path, text = tmp_path / "a.py", f"{DATA}\nimport pandas as pd\nname = 'rows.csv'\n{STUDY}\n"
    (tmp_path / "setup.cfg").touch()
    (tmp_path / "b.py").write_text(f"{text}pd.DataFrame(X).to_csv(name)")
    path.write_text(text)
    assert producers("") == ["b.py"]
    assert producers("pd.DataFrame(X).to_csv(name)") == ["a.py", "b.py"]
