"""Whatever a recipe proposes is analysed first, at a cost that many findings do not multiply."""

import json

import pytest

from leaklint import fixes
from leaklint.core.findings import Fix
from leaklint.core.spans import Edit
from leaklint.source.documents import read_document
from tests.fixes.harness import codes, document, findings_in, fixed, program, settled
from tests.fixes.parts import FEATURES, MODEL, ONE_FILE, SPLIT, TWO_FILES

REFIT = """
    scaler = StandardScaler()
    X_train = scaler.fit_transform(X_train)
    X_test = scaler.fit_transform(X_test)
"""


@pytest.mark.parametrize(
    ("text", "is_offered"),
    [
        ("scaler.transform(X_test)", True),
        ("scaler.transform(X_test", False),
        ("scaler.fit(X_test).transform(X_test)", False),
        ("scaler.fit(pd.concat([X_train, X_test])).transform(X_test)", False),
        ("X_train", False),
    ],
    ids=["sound", "no parse", "finding stays", "new error", "evaluation lost"],
)
def test_a_proposal_is_offered_only_if_sound(text, is_offered, monkeypatch):
    recipes = [lambda case: Fix("Try", (Edit(case.finding.span, text),))]
    monkeypatch.setitem(fixes._RECIPES, "LK103", recipes)
    (finding,) = findings_in(document(program(FEATURES, SPLIT, REFIT, MODEL)))
    assert finding.fixable is is_offered


def test_many_fixes_share_one_journal_and_one_trial(monkeypatch):
    analyse, analysed = fixes.analyse, []
    monkeypatch.setattr(fixes, "analyse", lambda *args: analysed.append(args) or analyse(*args))
    refits = "\n".join(
        f"s{n} = StandardScaler()\n"
        f'train[["c{n}"]] = s{n}.fit_transform(train[["c{n}"]])\n'
        f'test[["c{n}"]] = s{n}.fit_transform(test[["c{n}"]])'
        for n in range(40)
    )
    text = program(TWO_FILES, refits, 'X_train, X_test = train.drop(columns="y"), test', MODEL)
    assert sum(each.fixable for each in findings_in(document(text))) == 40
    assert len(analysed) == 2


@pytest.mark.parametrize(("value", "is_offered"), [("median()", True), ("skew()", False)])
def test_neighbouring_fills_are_fixed_together_or_not_at_all(value, is_offered):
    fills = f"""
        df["a"] = df["a"].fillna(df["a"].mean())
        df["b"] = df["b"].fillna(df["b"].{value})
    """
    source = document(program(ONE_FILE, fills, 'X = df[["a", "b"]]', SPLIT, MODEL))
    (finding,) = findings_in(source)
    assert finding.fixable is is_offered
    assert not is_offered or not codes(source.edited(finding.fix.edits).data.decode())


def test_a_step_moves_across_cells_and_nothing_else_changes():
    def notebook(*sources):
        cells = [
            {"cell_type": "code", "source": source.splitlines(keepends=True), "outputs": []}
            for source in sources
        ]
        return json.dumps({"cells": cells, "nbformat": 4}, indent=1)

    start, model = (
        program(FEATURES, "# uses StandardScaler, Ridge, train_test_split"),
        program(MODEL),
    )
    before = notebook(
        start, "scaler = StandardScaler()\nX = scaler.fit_transform(X)\n", SPLIT, model
    )
    moved = "\nX_train = scaler.fit_transform(X_train)\nX_test = scaler.transform(X_test)"
    after = notebook(start, "scaler = StandardScaler()\n", SPLIT + moved, model)
    assert settled(document(before, "study.ipynb")).data.decode() == after


def test_line_ends_and_tabs_are_kept():
    body = "X = PCA(2).fit_transform(X)", SPLIT, "Ridge().fit(X_train, y_train).predict(X_test)"
    before = program(FEATURES, "if __name__ == '__main__':\n\t" + "\n\t".join(body))
    after = fixed(before.replace("\n", "\r\n"))
    assert "\r\n\tX_test = pca.transform(X_test)\r\n" in after
    assert after.count("\n") == after.count("\r\n")
    assert not codes(after)


def test_a_finding_in_another_file_gets_no_fix_from_this_one(tmp_path):
    body = "".join(f"    {line}\n" for line in program(REFIT).splitlines())
    (tmp_path / "steps.py").write_text(
        f"def scaled(X_train, X_test):\n{body}    return X_train, X_test\n"
    )
    call = "from steps import scaled\nX_train, X_test = scaled(X_train, X_test)"
    (tmp_path / "main.py").write_text(program(FEATURES, SPLIT, call, MODEL))
    (from_main,) = findings_in(read_document(tmp_path / "main.py"))
    assert from_main.path.endswith("steps.py")
    assert not from_main.fixable


@pytest.mark.parametrize(("magic", "is_fixed"), [("%store X_scaled", False), ("%store y", True)])
def test_a_magic_may_read_the_variable_that_a_move_would_remove(magic, is_fixed):
    scale = "X_scaled = StandardScaler().fit_transform(X)"
    sources = [program(FEATURES, scale, SPLIT.replace("(X,", "(X_scaled,"), MODEL), magic]
    cells = [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in sources]
    notebook = document(json.dumps({"cells": cells, "nbformat": 4}, indent=1), "study.ipynb")
    assert [each.fixable for each in findings_in(notebook)] == [is_fixed]


def test_a_function_that_nobody_in_sight_calls_is_left_to_its_callers():
    body = "".join(f"    {line}\n" for line in program(REFIT, MODEL).splitlines()[2:])
    text = program("# StandardScaler, Ridge") + f"def study(X_train, X_test, y_train):\n{body}"
    assert [(each.code, each.fixable) for each in findings_in(document(text))] == [("LK103", False)]
